"""Every check on a map, in the order in which an author would mend them."""

from collections.abc import Iterator, Sequence

from packs.analysis.block_facts import slot_pointer
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, build_graph
from packs.analysis.step_budget import Budget
from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import counted, quoted
from packs.gate.maps import playthrough
from packs.gate.maps.contrast import check_contrast
from packs.gate.maps.fairness import check_fairness
from packs.gate.maps.ground_warnings import check_ground_warnings
from packs.gate.maps.hazard_warnings import check_hazard_warnings
from packs.gate.maps.pits import check_pits
from packs.gate.maps.reachability import check_reachability, check_reachability_without_hazards
from packs.gate.maps.reachable_ground import check_reachable_ground
from packs.gate.maps.routes import Routes
from packs.gate.maps.sight.checks import sight_checks
from packs.gate.maps.spawns import check_spawns
from packs.gate.maps.tile_sheets import find_sheet_faults
from packs.gate.maps.wording import first_findings, seconds
from packs.gate.report import Check
from packs.gate.scenarios import check_scenarios
from packs.model.content import Content
from packs.model.scenario import Scenario
from packs.playtest.map_commands import MapScenarioHost
from packs.playtest.match import Match
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.shapes import TILE_CHARACTERS

# The length in ticks of each of the two matches that the determinism check plays.
_SHORT_MATCH_TICKS = 180
_DIGEST_DIGITS_SHOWN = 16


def checks(
    content: Content,
    scenarios: Sequence[Scenario],
    *,
    formulas: bool,
    budget: Budget | None = None,
    replay_budget: Budget | None = None,
) -> Iterator[Check]:
    """Yield every check of a map. If the map cannot be modelled, a failed check says so and the rest are left out.

    The playthrough spends from `replay_budget`, and is left out if there is none.
    """
    try:
        model = MapModel(content, formulas=formulas, budget=budget)
        yield _check_shapes(model)
        graph = build_graph(model)
        spawns_check, good_spawns = check_spawns(graph.surface_map)
        yield spawns_check
        way_checks = list(_check_ways(graph, good_spawns))
        yield from way_checks
        if replay_budget:
            yield _check_replays(graph, [spawns_check, *way_checks], replay_budget)
        yield check_hazard_warnings(graph.surface_map)
        yield check_ground_warnings(graph)
        yield check_contrast(graph)
        yield from sight_checks(graph)
        yield _check_determinism(graph)
    except Refusal as refusal:
        summary = "The map cannot be modelled, so its other checks did not run."
        yield Check.of("model", summary, refusal.findings)
        return
    # A scenario may be about what a formula does, so it is run only with formulas on.
    if formulas:
        yield check_scenarios(MapScenarioHost(content), scenarios)


def _check_shapes(model: MapModel) -> Check:
    """Check that every tile of every grid is a known one, and that each image can be cut as the map says."""
    blocks = counted(len(model.having("shape")), "part")
    summary = f"A {model.size} map, with {blocks} that fighters can meet."
    findings = [*_unknown_tile_findings(model), *find_sheet_faults(model.content)]
    return Check.with_fault("shapes", summary, first_findings(findings))


def _unknown_tile_findings(model: MapModel) -> Iterator[Finding]:
    """Yield a finding for the first unknown tile in each row of each grid."""
    for block in model.having("shape"):
        rows = block.slots["shape"]["rows"] or ()
        for number, row in enumerate(rows):
            from_first_unknown = row.lstrip(TILE_CHARACTERS)
            if not from_first_unknown:
                continue
            yield Finding(
                rule="unknown-tile",
                path=slot_pointer(block, "shape", "rows") + pointer(number),
                found=f"Row {number} of {block.id} holds {quoted(from_first_unknown[0])}, which is no tile",
                allowed="# = / \\ . and space",
                hint='Write "#" for a solid tile, "=" for a one-way ledge, "/" or "\\\\" for a ramp, and "." for none.',
            )


def _check_ways(graph: Graph, spawns: Sequence[Spawn]) -> Iterator[Check]:
    """Yield the checks of where fighters can go. One that would only repeat an earlier failure is not made."""
    if len(spawns) < 2:
        for name in ("reachability", "hazards-off", "pits", "fairness", "reachable-ground"):
            yield Check(name, "not checked", "It needs two sound spawns.")
        return
    routes = Routes(graph)
    reachability = check_reachability(routes, spawns)
    yield reachability
    if reachability.findings:
        for name in ("hazards-off", "fairness", "reachable-ground"):
            yield Check(name, "not checked", "It needs spawns that reach each other.")
    else:
        routes_without_hazards = routes
        if _can_a_hazard_make_a_way(graph.model):
            routes_without_hazards = Routes(build_graph(graph.model, hazards=False))
        yield check_reachability_without_hazards(routes_without_hazards, spawns)
        yield check_fairness(routes.timed_graph, spawns)
        yield check_reachable_ground(graph)
    yield check_pits(routes)


def _check_replays(graph: Graph, earlier_checks: Sequence[Check], budget: Budget) -> Check:
    """Play the map through, unless the analysis has already proved that a fighter cannot."""
    for check in earlier_checks:
        if check.name in ("spawns", "reachability") and check.status != "pass":
            return Check(playthrough.NAME, "not checked", "It needs sound spawns that reach each other.")
    return playthrough.check_playthrough(graph, budget)


def _can_a_hazard_make_a_way(model: MapModel) -> bool:
    """Return whether any hazard carries a fighter or drives the logic. Any other hazard can only be in the way."""
    ids_driving_wires = {wire.source.owner for wire in model.content.document.wires}
    for block in model.blocks:
        is_hazard = "hazard" in block.slots or block.only_a_hazard
        if is_hazard and ("force" in block.slots or block.id in ids_driving_wires):
            return True
    return False


def _check_determinism(graph: Graph) -> Check:
    """Check that two short matches with one seed end in the same digest."""
    first_digest = _play_short_match(graph)
    second_digest = _play_short_match(graph)
    findings = []
    if first_digest != second_digest:
        findings.append(
            Finding(
                rule="not-deterministic",
                found="Two runs with one seed gave different digests",
                hint="This is a fault in Packhouse. Report it with the map.",
            )
        )
    digest = first_digest[:_DIGEST_DIGITS_SHOWN]
    summary = f"Two runs of {seconds(_SHORT_MATCH_TICKS)} with one seed end in the digest {digest}."
    return Check.with_fault("determinism", summary, findings)


def _play_short_match(graph: Graph) -> str:
    """Play a short match with bots, and return its digest."""
    match = Match(graph.model.content, graph=graph)
    graph.model.budget.spend(_SHORT_MATCH_TICKS * len(match.world.running))
    match.run_to(_SHORT_MATCH_TICKS)
    return match.digest
