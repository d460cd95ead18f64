"""The three checks of what players see on a map."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from packs.analysis.navigation.graph import Graph
from packs.base.findings import Finding, Refusal
from packs.base.hints import listed
from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.flashes import FlashFinder
from packs.gate.maps.sight.hidden_fighters import find_hidden_fighters
from packs.gate.maps.sight.hidden_hazards import find_hidden_hazards
from packs.gate.maps.sight.scenery import Scenery, find_sceneries
from packs.gate.maps.sight.watching import Moment
from packs.gate.maps.wording import first_findings, percent, seconds
from packs.gate.report import Check
from packs.runtime.values import Env


class _Result(NamedTuple):
    finding: Finding
    is_warning: bool = False


def sight_checks(graph: Graph) -> Iterator[Check]:
    """Yield the checks of flashes, of art that hides fighters, and of hazards that cannot be seen."""
    model = graph.model
    limits = model.limits
    # To spend its budget only gives a warning, so that a map does not fail merely for having much to look at.
    sceneries = list(find_sceneries(graph, budget_name="sight"))

    summary = "Every hazard must stand out, and be in front of the art and the ground."
    yield _run_check("hazards-visible", summary, sceneries, _hidden_hazard_results)
    summary = "Art in front of the fighters must not hide them."
    yield _run_check("fighters-visible", summary, sceneries, _hidden_fighter_results)
    # This one comes last, because it is the likeliest to spend the whole budget.
    max_flashes = model.content.profile.section("limits")["flashesPerSecond"]
    summary = (
        f"No second of a {seconds(limits['matchTicks'])} match may have more than {max_flashes} flashes "
        f"over {percent(limits['flashShare'])} of the screen."
    )
    yield _run_check("flashes", summary, sceneries, _flash_results)


def _run_check(
    name: str, summary: str, sceneries: Sequence[Scenery], find: Callable[[Scenery], Iterable[_Result]]
) -> Check:
    """Run one check at each gore level, tier and language. A fault that is at several is reported once."""
    results: dict[tuple[str, str | None], _Result] = {}
    try:
        for scenery in sceneries:
            for finding, is_warning in find(scenery):
                result = _Result(with_player_settings(finding, scenery), is_warning)
                results.setdefault((finding.rule, finding.path), result)
    except Refusal:
        # The budget is spent, or the painter refuses a picture with so much in it.
        results["visibility-not-checked", "/blocks"] = _Result(too_much_work_finding(name), is_warning=True)
    findings = [result.finding for result in results.values() if not result.is_warning]
    warnings = [result.finding for result in results.values() if result.is_warning]
    return Check.of(name, summary, first_findings(findings), warnings=first_findings(warnings))


def _flash_results(scenery: Scenery) -> Iterator[_Result]:
    """Yield a map's strobe. If it has none, warn of large art that no match showed, since it was not judged."""
    finder = FlashFinder(scenery)
    if not finder.can_flash(scenery.changing):
        return
    strobe = finder.find()
    if strobe:
        yield _Result(strobe.finding, is_warning=strobe.needs_frantic_players)
        return
    never_shown = _find_art_never_shown(scenery)
    if finder.can_flash(never_shown):
        yield _Result(_never_shown_finding(never_shown), is_warning=True)


def _hidden_fighter_results(scenery: Scenery) -> Iterator[_Result]:
    return map(_Result, find_hidden_fighters(scenery))


def _hidden_hazard_results(scenery: Scenery) -> Iterator[_Result]:
    return map(_Result, find_hidden_hazards(scenery))


def _find_art_never_shown(scenery: Scenery) -> list[ArtLayer]:
    """Return the art whose wire may be able to turn on, though it did so in no match that was watched."""
    moments: list[Moment] = []
    for recording in scenery.watcher.recordings():
        moments += recording.moments
    never_shown = []
    for index, layer in enumerate(scenery.changing):
        if isinstance(layer, ArtLayer) and all(moment.looks[index] is None for moment in moments):
            never_shown.append(layer)
    return never_shown


def with_player_settings(finding: Finding, scenery: Scenery) -> Finding:
    """Return the finding, with the language, gore level and tier in which it was found, unless they are usual."""
    if scenery.language:
        finding = replace(finding, found=f"In {scenery.language}: {finding.found}")
    env = scenery.env
    usual = Env()
    if (env.gore, env.tier) == (usual.gore, usual.tier):
        return finding
    return replace(finding, found=f"At {env.gore} gore on the {env.tier} tier: {finding.found}")


def _never_shown_finding(art: Sequence[ArtLayer]) -> Finding:
    names = listed([layer.block.id for layer in art])
    return Finding(
        rule="visibility-not-checked",
        path=art[0].block.path,
        found=f"No match that the gate tried showed {names}, so it may flash or hide something",
        hint='Remove it, or mend the logic that is wired to its "show" port. If a rare match does show it, look at it '
        'with a script such as `studio play DOC --commands "1s:press:SWITCH;2s:screenshot:shown.png"`.',
    )


def too_much_work_finding(check_name: str) -> Finding:
    """Return the warning for a check that ran out of steps."""
    return Finding(
        rule="visibility-not-checked",
        path="/blocks",
        found=f"The map has too much to look at, so the check {check_name} did not finish",
        hint="Use less large art that changes, or simpler logic to show it. Or watch it in `studio preview`.",
    )
