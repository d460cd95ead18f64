"""Runs every check that applies to a pack."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from packs.analysis.extreme_draws import Extreme, at_extreme
from packs.analysis.step_budget import Budget
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.caps import check_formulas, check_logic, has_formulas
from packs.gate.cost import check_cost
from packs.gate.files import check_assets, check_dependencies
from packs.gate.glyphs import check_glyphs
from packs.gate.look_only import check_shared
from packs.gate.report import Check, Report, Status
from packs.gate.size import check_size
from packs.model.content import Content
from packs.model.scenario import Scenario
from packs.runtime.variation import with_draws

# Raised whenever a change to the gate can change a report.
GATE_VERSION = 1
NEED_THE_GAME = (
    Check("frame-time", "not checked", "Frame times on a reference phone need the real game."),
    Check(
        "builtin-match", "not checked", "An exact match with the game's built-in content needs the real game."
    ),
)
_EXTREMES: tuple[tuple[Extreme, str], ...] = (
    ("low", "On the low tier, with every random draw at its lowest"),
    ("high", "On the high tier, with every random draw at its highest"),
)


def run_gate(content: Content, scenarios: Sequence[Scenario] = ()) -> Report:
    assets = check_assets(content)
    checks = [
        check_size(content),
        assets,
        check_dependencies(content),
        check_cost(content),
        check_logic(content),
        check_formulas(content),
        *check_shared(content),
    ]
    if assets.findings:
        checks.append(
            Check(content.document.kind, "not checked", "The other checks need assets that decode.")
        )
    else:
        checks += (check_glyphs(content), *_played_every_way(content, scenarios))
    return Report(
        item=content.item,
        pack=content.hash,
        gate_version=GATE_VERSION,
        checks=(*checks, *NEED_THE_GAME),
        not_modelled=tuple(_not_modelled(content)),
    )


def _played_every_way(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Check]:
    """The checks of the content's kind: as written, with formulas off, and with random draws at their ends."""
    drawn = with_draws(content)
    # One budget for all the runs, so that no content multiplies the work that a map may take.
    checks_of_kind = partial(_checks_of_kind, budget=Budget())
    usual = checks_of_kind(drawn, scenarios, formulas=True)
    yield from usual
    if has_formulas(content):
        runs = [("With formulas off", checks_of_kind(drawn, scenarios, formulas=False))]
        yield _again("formulas-off", "with every formula at its `else`", usual, runs)
    else:
        yield Check.of("formulas-off", "There are no formulas to switch off.")
    if any(any(content.having(varying)) for varying in ("noise", "variance", "condition")):
        # A scenario expects what one seed gives, so it has no say here.
        runs = [
            (when, checks_of_kind(at_extreme(content, end), (), formulas=True)) for end, when in _EXTREMES
        ]
        yield _again(
            "variations", "on the weakest phone and the best, with every draw at an extreme", usual, runs
        )


def _checks_of_kind(
    content: Content, scenarios: Sequence[Scenario], *, formulas: bool, budget: Budget
) -> list[Check]:
    if content.document.kind == "map":
        from packs.gate.maps.checks import checks as of_map

        return list(of_map(content, scenarios, formulas=formulas, budget=budget))
    from packs.gate.figures.checks import checks as of_figures

    return list(of_figures(content, scenarios, formulas=formulas))


def _again(name: str, how: str, usual: Iterable[Check], runs: Iterable[tuple[str, list[Check]]]) -> Check:
    """Further runs as one check. What the usual run found too is not said twice."""
    known = {(finding.rule, finding.path) for check in usual for finding in check.findings}
    findings: list[Finding] = []
    rows = []
    for when, checks in runs:
        for check in checks:
            rows.append({"run": when, "check": check.name, "status": check.status})
            fresh = [finding for finding in check.findings if (finding.rule, finding.path) not in known]
            findings += (
                replace(finding, found=f"{when}: {finding.found or check.summary}") for finding in fresh
            )
            known |= {(finding.rule, finding.path) for finding in fresh}
    status: Status = "fail" if any(row["status"] == "fail" for row in rows) else "pass"
    failed = dict.fromkeys(row["check"] for row in rows if row["status"] == "fail")
    summary = f"The checks above, again {how}." + (f" These fail: {listed(failed)}." if failed else "")
    return Check(name, status, summary, tuple(findings), tuple(rows))


def _not_modelled(content: Content) -> Iterator[str]:
    written = {block.id: block.p for block in (*content.document.blocks, *content.document.nodes)}
    for part in (*content.blocks, *content.nodes):
        if part.spec.status == "checked-only":
            yield part.id
        else:
            yield from (
                f"{part.id}.{name}"
                for name in sorted(written[part.id])
                if not part.spec.params[name].modelled
            )
