"""Checks that a pack's logic and formulas are small enough for the weakest phone."""

from collections import Counter
from collections.abc import Iterator, Mapping

from packs.base.findings import Finding
from packs.engine.specs import TIERS, Effect
from packs.gate.report import Check, Row
from packs.model.content import BoundBlock, Content
from packs.model.formula import Formula
from packs.model.graph import cap_usage, check_logic_caps
from packs.model.traversal import walk

_MAX_USERS_NAMED = 5


def check_logic(content: Content) -> Check:
    """Check the size of the logic graph against the profile's caps."""
    wires = content.document.wires
    if not content.nodes and not wires:
        return Check.of("logic", "There is no logic graph.")
    limits = content.profile.section("limits")
    used = cap_usage(content.nodes, wires)
    rows = [{"cap": cap, "used": count, "limit": limits[cap]} for cap, count in used.items()]
    summary = f"Nodes: {used['logicNodes']}. Wires: {used['wires']}. Bytes of state: {used['stateBytes']}."
    return Check.with_fault("logic", summary, check_logic_caps(content.nodes, wires, limits), rows)


def check_formulas(content: Content) -> Check:
    """Check the number of formula nodes against the budgets for `sim` and for `look`.

    Pinned packs count too, since a skin and its film are on the screen together.
    """
    nodes_by_effect, paths = _count_formula_nodes(content)
    if not paths:
        return Check.of("formulas", "There are no formulas.")
    budgets = content.profile.section("budgets")
    look_budgets = budgets["lookFormulaNodes"]
    weakest_tier = min(TIERS, key=look_budgets.get)
    budget_by_effect = {"sim": budgets["simFormulaNodes"], "look": look_budgets[weakest_tier]}
    period_by_effect = {"sim": "a step", "look": f"a frame on the {weakest_tier} tier"}

    rows: list[Row] = []
    amounts = []
    findings = []
    for effect, nodes in nodes_by_effect.items():
        budget = budget_by_effect[effect]
        rows.append({"effect": effect, "nodes": nodes.total(), "budget": budget})
        amounts.append(f"{nodes.total():,} of {budget:,} `{effect}` nodes")
        if nodes.total() > budget:
            unit = f"`{effect}` nodes {period_by_effect[effect]}"
            findings.append(_over_budget_finding(nodes, budget, unit, paths))
    return Check.of("formulas", f"Formulas use {' and '.join(amounts)}.", findings, rows)


def _count_formula_nodes(content: Content) -> tuple[dict[Effect, Counter[str]], dict[str, str]]:
    """Return how many nodes of each effect each user of formulas has, and the JSON Pointer to each user.

    A user is one of the pack's own blocks, named by its id, or a whole pinned pack, named by its item.
    """
    nodes_by_effect: dict[Effect, Counter[str]] = {"sim": Counter(), "look": Counter()}
    paths = {}
    for pack in content.closure():
        for block in pack.blocks:
            if pack is content:
                user = block.id
                path = block.path
            else:
                user = pack.item
                path = "/deps"
            for effect, formula in _formulas_of(block):
                nodes_by_effect[effect][user] += len(formula.nodes)
                paths[user] = path
    return nodes_by_effect, paths


def _formulas_of(block: BoundBlock) -> Iterator[tuple[Effect, Formula]]:
    """Yield each formula in a block's parameters, with whether it changes play or only the look."""
    for name, param in block.spec.params.items():
        for leaf, value, _ in walk({name: param}, {name: block.p[name]}, ""):
            if isinstance(value, Formula):
                yield leaf.effect or param.effect or block.spec.effect, value


def _over_budget_finding(nodes: Counter[str], budget: int, unit: str, paths: Mapping[str, str]) -> Finding:
    largest = nodes.most_common(_MAX_USERS_NAMED)
    largest_user, _ = largest[0]
    named = ", ".join(f"{user} ({count})" for user, count in largest)
    return Finding(
        rule="formula-budget",
        path=paths[largest_user],
        found=f"Formulas work out {nodes.total():,} {unit}. The most are in {named}",
        allowed=f"at most {budget:,}",
        hint=f"Save {nodes.total() - budget:,} nodes: shorten formulas, or put plain values in place of some.",
    )
