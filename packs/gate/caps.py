"""Logic and formulas stay small enough for the weakest phone."""

from collections import Counter
from collections.abc import Iterator, Mapping

from packs.base.findings import Finding
from packs.engine.specs import TIERS, Effect
from packs.gate.report import Check
from packs.model.content import BoundBlock, Content
from packs.model.formula import Formula, formulas_in
from packs.model.graph import over_caps, usage
from packs.model.traversal import walk


def check_logic(content: Content) -> Check:
    limits, wires = content.profile.section("limits"), content.document.wires
    if not (content.nodes or wires):
        return Check.of("logic", "There is no logic graph.")
    used = usage(content.nodes, wires)
    rows = [{"cap": cap, "used": count, "limit": limits[cap]} for cap, count in used.items()]
    summary = f"Nodes: {used['logicNodes']}. Wires: {used['wires']}. Bytes of state: {used['stateBytes']}."
    return Check.with_fault("logic", summary, over_caps(content.nodes, wires, limits), rows)


def has_formulas(content: Content) -> bool:
    return any(any(formulas_in(part.p)) for pack in content.closure() for part in pack.blocks)


def check_formulas(content: Content) -> Check:
    """Pinned packs count too: a skin and its film are on the screen together."""
    found = [(pack, *each) for pack in content.closure() for part in pack.blocks for each in _formulas(part)]
    if not found:
        return Check.of("formulas", "There are no formulas.")
    nodes: dict[Effect, Counter[str]] = {"sim": Counter(), "look": Counter()}
    paths = {}
    for pack, part, effect, formula in found:
        name = part.id if pack is content else pack.item
        nodes[effect][name] += len(formula.nodes)
        paths[name] = part.path if pack is content else "/deps"
    budgets = content.profile.section("budgets")
    look_tier = min(TIERS, key=budgets["lookFormulaNodes"].get)
    allowed = {"sim": budgets["simFormulaNodes"], "look": budgets["lookFormulaNodes"][look_tier]}
    per = {"sim": "a step", "look": f"a frame on the {look_tier} tier"}
    rows = [
        {"effect": effect, "nodes": used.total(), "budget": allowed[effect]} for effect, used in nodes.items()
    ]
    findings = [
        _over_budget(f"`{effect}` nodes {per[effect]}", used, allowed[effect], paths)
        for effect, used in nodes.items()
        if used.total() > allowed[effect]
    ]
    summary = " and ".join(f"{row['nodes']:,} of {row['budget']:,} `{row['effect']}` nodes" for row in rows)
    return Check.of("formulas", f"Formulas use {summary}.", findings, rows)


def _formulas(part: BoundBlock) -> Iterator[tuple[BoundBlock, Effect, Formula]]:
    for name, param in part.spec.params.items():
        for leaf, value, _ in walk({name: param}, {name: part.p[name]}, ""):
            if isinstance(value, Formula):
                yield part, leaf.effect or param.effect or part.spec.effect, value


def _over_budget(what: str, used: Counter[str], budget: int, paths: Mapping[str, str]) -> Finding:
    heaviest = used.most_common(5)
    return Finding(
        rule="formula-budget",
        path=paths[heaviest[0][0]],
        found=f"Formulas work out {used.total():,} {what}. The most are in "
        + ", ".join(f"{name} ({count})" for name, count in heaviest),
        allowed=f"at most {budget:,}",
        hint=f"Save {used.total() - budget:,} nodes: shorten formulas, or put plain values in place of some.",
    )
