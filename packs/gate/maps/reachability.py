"""Checks that every spawn reaches every other, with hazards on and with them off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from packs.analysis.navigation.graph import Graph, SurfaceSet
from packs.base.findings import Finding
from packs.base.hints import counted, listed
from packs.gate.maps.routes import Routes, explain_no_way
from packs.gate.report import Check
from packs.runtime.maps.definition import Spawn

_MAX_SPAWNS_NAMED = 4


@dataclass(eq=False)
class _SpawnGroup:
    """Spawns that all reach each other."""

    spawns: list[Spawn]
    # The surfaces that they can get to, and the surfaces from which a fighter can get to them.
    reaches: SurfaceSet
    reached_by: SurfaceSet


def check_reachability(routes: Routes, spawns: Sequence[Spawn]) -> Check:
    """Check that every spawn reaches every other."""
    findings = routes.find_faults(partial(_cut_off_findings, spawns=spawns, rule="spawn-unreachable"))
    surfaces = counted(len(routes.graph.reachable), "surface")
    links = counted(len(routes.graph.links), "link")
    if findings:
        summary = f"Not every spawn reaches every other, over {surfaces} and {links}."
    else:
        summary = f"Every spawn reaches every other, over {surfaces} and {links}."
    return Check.of("reachability", summary, findings)


def check_reachability_without_hazards(routes: Routes, spawns: Sequence[Spawn]) -> Check:
    """Check that every spawn reaches every other, given the routes of the map with hazards off."""
    on_ground = [spawn for spawn in spawns if spawn in routes.graph.starts]
    findings = routes.find_faults(
        partial(_cut_off_findings, spawns=on_ground, rule="needs-hazards", prefix="With hazards off, ")
    )
    if findings:
        summary = "With hazards off, not every spawn reaches every other."
    else:
        summary = "With hazards off, every spawn reaches every other."
    return Check.of("hazards-off", summary, findings)


def _cut_off_findings(
    graph: Graph, *, spawns: Sequence[Spawn], rule: str, prefix: str = ""
) -> Iterator[Finding]:
    """Yield one finding for each group of spawns that is cut off from the main group."""
    groups = _group_spawns(graph, spawns)
    if not groups:
        return
    main = _main_group(groups, graph, spawns)
    main_name = main.spawns[0].name
    for group in groups:
        if group is main:
            continue
        start = graph.starts[group.spawns[0]]
        if start in main.reaches:
            cause = explain_no_way(graph, group.reaches, main.reached_by)
            problem = f"cannot reach {main_name}"
        else:
            cause = explain_no_way(graph, main.reaches, group.reached_by)
            problem = f"cannot be reached from {main_name}"
            if start not in main.reached_by:
                problem += " and cannot reach it"
        names = listed([spawn.name for spawn in group.spawns], most=_MAX_SPAWNS_NAMED)
        found = f"{prefix}{names} on {start.block.id} {problem}: {cause.found}"
        yield Finding(rule=rule, path=cause.path, found=found, hint=cause.hint)


def _group_spawns(graph: Graph, spawns: Sequence[Spawn]) -> list[_SpawnGroup]:
    """Sort the spawns into groups, in each of which all reach each other."""
    groups: list[_SpawnGroup] = []
    for spawn in spawns:
        start = graph.starts[spawn]
        for group in groups:
            if start in group.reaches and start in group.reached_by:
                group.spawns.append(spawn)
                break
        else:
            groups.append(_SpawnGroup([spawn], graph.reached_from([start]), graph.leading_to([start])))
    return groups


def _main_group(groups: Sequence[_SpawnGroup], graph: Graph, spawns: Sequence[Spawn]) -> _SpawnGroup:
    """Return the group that the most spawns can get to. Of two such, the one that reaches more of the map wins."""

    def importance(group: _SpawnGroup) -> tuple[int, int]:
        visitors = [spawn for spawn in spawns if graph.starts[spawn] in group.reached_by]
        length_reached = sum(surface.x1 - surface.x0 for surface in group.reaches)
        return len(visitors), length_reached

    return max(groups, key=importance)
