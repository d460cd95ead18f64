"""Runs every check that applies to a pack."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from packs.analysis.content_facts import (
    formulas_of,
    written_params,
)
from packs.analysis.extreme_draws import Extreme, at_extreme
from packs.analysis.step_budget import Budget
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.bundles import check_bundles
from packs.gate.caps import check_formulas, check_logic
from packs.gate.cost import check_cost
from packs.gate.files import check_assets, check_dependencies
from packs.gate.glyphs import check_glyphs
from packs.gate.kinds import CHECKS_BY_KIND, GateRun
from packs.gate.languages import check_languages
from packs.gate.look_only import check_look_only
from packs.gate.report import Check, Report, Row, Status
from packs.gate.size import check_size
from packs.model.content import Content
from packs.model.formula import formulas_in
from packs.model.scenario import Scenario
from packs.runtime.variation import with_draws

# Raise this whenever a change to the gate can change a report.
GATE_VERSION = 2
_CHECKS_THAT_NEED_THE_GAME = (
    Check("frame-time", "not checked", "Frame times on a reference phone need the real game."),
    Check(
        "builtin-match", "not checked", "An exact match with the game's built-in content needs the real game."
    ),
)
# The behaviours that make a pack differ from phone to phone, or from seed to seed.
_VARYING_BEHAVIOURS = ("noise", "variance", "condition")
_EXTREME_RUN_NAMES: Mapping[Extreme, str] = {
    "low": "On the low tier, with every random draw at its lowest",
    "high": "On the high tier, with every random draw at its highest",
}


def run_gate(content: Content, scenarios: Sequence[Scenario] = ()) -> Report:
    """Run every check on a pack, and return the report."""
    assets_check = check_assets(content)
    checks = [
        check_size(content),
        assets_check,
        *check_bundles(content),
        check_dependencies(content),
        check_cost(content),
        check_logic(content),
        check_formulas(content),
    ]
    checks.extend(check_look_only(content))
    checks.extend(check_languages(content))
    if assets_check.findings:
        checks.append(
            Check(content.document.kind, "not checked", "The other checks need assets that decode.")
        )
    else:
        checks.append(check_glyphs(content))
        checks.extend(_checks_of_every_run(content, scenarios))
    checks.extend(_CHECKS_THAT_NEED_THE_GAME)
    return Report(
        item=content.item,
        pack=content.hash,
        gate_version=GATE_VERSION,
        checks=tuple(checks),
        not_modelled=tuple(_find_not_modelled(content)),
    )


def _checks_of_every_run(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Check]:
    """Yield the checks of the content's kind: as it is written, with formulas off, and at the extremes of chance."""
    # All the runs share their budgets, so that no content can multiply the work that a map may take.
    first_run = GateRun(
        content=with_draws(content),
        scenarios=scenarios,
        formulas=True,
        budget=Budget(),
        replay_budget=Budget(),
    )
    first_checks = _run_checks_of_kind(first_run)
    yield from first_checks
    rerun = first_run
    if not _formulas_change_play(content):
        rerun = replace(first_run, replay_budget=None)

    if any(any(formulas_of(pack)) for pack in content.closure()):
        reruns = {"With formulas off": _run_checks_of_kind(replace(rerun, formulas=False))}
        yield _summarise_reruns("formulas-off", "with every formula at its `else`", first_checks, reruns)
    else:
        yield Check.of("formulas-off", "There are no formulas to switch off.")

    if _can_vary(content):
        reruns = {}
        for extreme, run_name in _EXTREME_RUN_NAMES.items():
            # A scenario expects what one seed gives, so it is not run here.
            run = replace(rerun, content=at_extreme(content, extreme), scenarios=())
            reruns[run_name] = _run_checks_of_kind(run)
        how = "on the weakest phone and the best, with every draw at an extreme"
        yield _summarise_reruns("variations", how, first_checks, reruns)


def _run_checks_of_kind(run: GateRun) -> list[Check]:
    """Run the checks that belong to the content's kind, once."""
    checks_of_kind = CHECKS_BY_KIND[run.content.kind.name]
    return list(checks_of_kind(run))


def _formulas_change_play(content: Content) -> bool:
    """Return whether a block that affects play has a formula. If none has, every run of a map plays alike."""
    for block in content.blocks:
        if block.spec.effect == "sim" and any(formulas_in(block.p)):
            return True
    return False


def _can_vary(content: Content) -> bool:
    """Return whether a pack has a random draw or a condition."""
    for behaviour in _VARYING_BEHAVIOURS:
        if any(content.having(behaviour)):
            return True
    return False


def _summarise_reruns(
    name: str, how: str, first_checks: Iterable[Check], reruns: Mapping[str, Sequence[Check]]
) -> Check:
    """Return further runs, given by their names, as one check. What an earlier check found is not said again."""
    reported: set[tuple[str, str | None]] = set()
    for check in first_checks:
        reported.update(_rules_and_paths(check))

    findings: list[Finding] = []
    warnings: list[Finding] = []
    rows: list[Row] = []
    failed_names = []
    for run_name, checks in reruns.items():
        for check in checks:
            rows.append({"run": run_name, "check": check.name, "status": check.status})
            if check.status == "fail" and check.name not in failed_names:
                failed_names.append(check.name)
            findings += _not_yet_reported(check.findings, reported, run_name, check)
            warnings += _not_yet_reported(check.warnings, reported, run_name, check)
            reported.update(_rules_and_paths(check))

    status: Status = "pass"
    summary = f"The checks above, again {how}."
    if failed_names:
        status = "fail"
        summary += f" These fail: {listed(failed_names)}."
    return Check(name, status, summary, tuple(findings), tuple(rows), tuple(warnings))


def _not_yet_reported(
    findings: Iterable[Finding], reported: set[tuple[str, str | None]], run_name: str, check: Check
) -> Iterator[Finding]:
    """Yield the findings that no earlier run had, each saying which run it comes from."""
    for finding in findings:
        if (finding.rule, finding.path) not in reported:
            yield replace(finding, found=f"{run_name}: {finding.found or check.summary}")


def _rules_and_paths(check: Check) -> list[tuple[str, str | None]]:
    """Return the rule and the path of each finding and warning. Two findings that share both are the same fault."""
    return [(finding.rule, finding.path) for finding in check.findings + check.warnings]


def _find_not_modelled(content: Content) -> Iterator[str]:
    """Yield what the content uses that only the game can show: a block's id, or "id.parameter"."""
    written = written_params(content)
    for block in (*content.blocks, *content.nodes):
        if block.spec.status == "checked-only":
            yield block.id
            continue
        for name in sorted(written[block.id]):
            if not block.spec.params[name].modelled:
                yield f"{block.id}.{name}"
