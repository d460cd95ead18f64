"""Every check on a map, in the order in which an author would mend them."""

from collections.abc import Iterator, Sequence

from packs.analysis.block_facts import slot_pointer
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, navigate
from packs.analysis.step_budget import Budget
from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import counted, quoted
from packs.gate.maps.balance import check_fairness, check_ground
from packs.gate.maps.contrast import check_contrast
from packs.gate.maps.hazards import check_warnings
from packs.gate.maps.reach import Routes, check_pits, check_reach, check_reach_without_hazards
from packs.gate.maps.spawns import check_spawns
from packs.gate.maps.wording import first_of, seconds
from packs.gate.report import Check
from packs.gate.scenarios import check_scenarios
from packs.model.content import Content
from packs.model.scenario import Scenario
from packs.playtest.map_commands import MapScenarioHost
from packs.playtest.match import Match
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.shapes import TILE_CHARACTERS

_REHEARSAL = 180


def checks(
    content: Content, scenarios: Sequence[Scenario], *, formulas: bool, budget: Budget | None = None
) -> Iterator[Check]:
    try:
        model = MapModel(content, formulas=formulas, budget=budget)
        yield _check_shapes(model)
        graph = navigate(model)
        check, spawns = check_spawns(graph.terrain)
        yield check
        yield from _check_ways(graph, spawns)
        yield check_warnings(graph.terrain)
        yield check_contrast(model)
        yield _check_determinism(graph)
    except Refusal as refusal:
        yield Check.of(
            "model", "The map cannot be modelled, so its other checks did not run.", refusal.findings
        )
        return
    # A scenario may be about what a formula does, so it is run only with them on.
    if formulas:
        yield check_scenarios(MapScenarioHost(content), scenarios)


def _check_shapes(model: MapModel) -> Check:
    findings = (
        Finding(
            rule="unknown-tile",
            path=slot_pointer(block, "shape", "rows") + pointer(number),
            found=f"Row {number} of {block.id} holds {quoted(unknown[0])}, which is no tile",
            allowed="# = / \\ . and space",
            hint='Write "#" for a solid tile, "=" for a one-way ledge, "/" or "\\\\" for a ramp, and "." for none.',
        )
        for block in model.having("shape")
        for number, row in enumerate(block.slots["shape"]["rows"] or ())
        if (unknown := row.lstrip(TILE_CHARACTERS))
    )
    summary = (
        f"A {model.size} map, with {counted(len(model.having('shape')), 'part')} that fighters can meet."
    )
    return Check.with_fault("shapes", summary, first_of(findings))


def _check_ways(graph: Graph, spawns: Sequence[Spawn]) -> Iterator[Check]:
    """A check that would only repeat an earlier failure is not made."""
    model, routes = graph.model, Routes(graph)
    if len(spawns) < 2:
        for name in ("reachability", "hazards-off", "pits", "fairness", "reachable-ground"):
            yield Check(name, "not checked", "It needs two sound spawns.")
        return
    yield (reach := check_reach(routes, spawns))
    if reach.findings:
        for name in ("hazards-off", "fairness", "reachable-ground"):
            yield Check(name, "not checked", "It needs spawns that reach each other.")
    else:
        yield check_reach_without_hazards(
            Routes(navigate(model, hazards=False)) if _hazards_help(model) else routes, spawns
        )
        yield check_fairness(routes.timed, spawns)
        yield check_ground(graph)
    yield check_pits(routes)


def _hazards_help(model: MapModel) -> bool:
    """A hazard that neither carries a fighter nor drives the logic can only be in the way."""
    drivers = {wire.source.owner for wire in model.content.document.wires}
    hazards = (each for each in model.blocks if "hazard" in each.slots or each.only_a_hazard)
    return any("force" in each.slots or each.id in drivers for each in hazards)


def _check_determinism(graph: Graph) -> Check:
    digests = []
    for _ in range(2):
        match = Match(graph.model.content, graph=graph)
        graph.model.budget.spend(_REHEARSAL * len(match.world.running))
        match.run_to(_REHEARSAL)
        digests.append(match.digest)
    differs = Finding(
        rule="not-deterministic",
        found="Two runs with one seed gave different digests",
        hint="This is a fault in Packhouse. Report it with the map.",
    )
    summary = f"Two runs of {seconds(_REHEARSAL)} with one seed end in the digest {digests[0][:16]}."
    return Check.with_fault("determinism", summary, [differs] if digests[0] != digests[1] else [])
