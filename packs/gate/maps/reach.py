"""Every spawn reaches every other, and nowhere that a fighter can get to holds it for ever."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from packs.analysis.block_facts import slot_pointer
from packs.analysis.navigation.graph import Graph, navigate
from packs.analysis.navigation.surfaces import Surface
from packs.base.findings import Finding
from packs.base.hints import counted, listed
from packs.gate.maps.why_too_late import lateness
from packs.gate.maps.why_unreachable import Cause, cause
from packs.gate.maps.wording import first_of, metres, point
from packs.gate.report import Check
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.geometry import Box


class Routes:
    """A map's graph with each door open for as long as it takes, and the graph of those that a fighter is in time for.

    The second is looked into only if the first has no fault, so a fault in it is one of timing.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    @cached_property
    def timed(self) -> Graph:
        graph = self.graph
        return navigate(graph.model, hazards=graph.terrain.hazards, timed=True) if graph.leased else graph

    def faults(self, find: Callable[[Graph], Iterable[Finding]]) -> list[Finding]:
        return first_of(find(self.graph)) or first_of(
            find(self.timed) if self.timed.doors_closing_too_soon else ()
        )


def check_reach(routes: Routes, spawns: Sequence[Spawn]) -> Check:
    findings = routes.faults(lambda graph: _unreachable(graph, spawns, "spawn-unreachable", ""))
    graph = routes.graph
    summary = (
        f"{'Not every' if findings else 'Every'} spawn reaches every other, "
        f"over {counted(len(graph.reachable), 'surface')} and {counted(len(graph.links), 'link')}."
    )
    return Check.of("reachability", summary, findings)


def check_reach_without_hazards(routes: Routes, spawns: Sequence[Spawn]) -> Check:
    spawns = [spawn for spawn in spawns if spawn in routes.graph.starts]
    findings = routes.faults(lambda graph: _unreachable(graph, spawns, "needs-hazards", "With hazards off, "))
    summary = f"With hazards off, {'not every' if findings else 'every'} spawn reaches every other."
    return Check.of("hazards-off", summary, findings)


def _unreachable(graph: Graph, spawns: Sequence[Spawn], rule: str, when: str) -> Iterator[Finding]:
    """One finding for each group of spawns that is cut off from the main one."""
    groups: list[tuple[list[Spawn], dict[Surface, None], dict[Surface, None]]] = []
    for spawn in spawns:
        start = graph.starts[spawn]
        group = next((names for names, out, back in groups if start in out and start in back), None)
        if group is None:
            groups.append(([spawn], graph.reached_from([start]), graph.leading_to([start])))
        else:
            group.append(spawn)

    def weight(number: int) -> tuple[int, int]:
        _, out, back = groups[number]
        return sum(graph.starts[spawn] in back for spawn in spawns), sum(each.x1 - each.x0 for each in out)

    if not groups:
        return
    main, from_main, to_main = groups.pop(max(range(len(groups)), key=weight))
    for group, from_group, to_group in groups:
        start, names = graph.starts[group[0]], listed((spawn.name for spawn in group), most=4)
        place = f"{names} on {start.block.id}"
        if start not in from_main:
            why = _why(graph, from_main, to_group)
            sealed = " and cannot reach it" if start not in to_main else ""
            found = f"{place} cannot be reached from {main[0].name}{sealed}"
        else:
            why = _why(graph, from_group, to_main)
            found = f"{place} cannot reach {main[0].name}"
        yield Finding(rule=rule, path=why.path, found=f"{when}{found}: {why.found}", hint=why.hint)


def _why(graph: Graph, here: Collection[Surface], there: Collection[Surface]) -> Cause:
    return lateness(graph, here, there) if graph.doors_closing_too_soon else cause(graph.terrain, here, there)


def check_pits(routes: Routes) -> Check:
    findings = first_of(chain(_blocked_exits(routes.graph), routes.faults(_pits)))
    return Check.of(
        "pits", f"{'Not every' if findings else 'Every'} place lets a fighter out, or kills it.", findings
    )


def _pits(graph: Graph) -> Iterator[Finding]:
    fatal = (
        surface
        for surface, ways in graph.ways.items()
        if ways.leaves_frame
        or any(graph.terrain.is_harmful(graph.terrain.travels[each]) for each in ways.touches)
    )
    free = graph.leading_to((*graph.starts.values(), *fatal))
    told: dict[Surface, None] = {}
    traps = sorted(
        (each for each in graph.reachable if each not in free),
        key=lambda each: (each.footing == "hold", each.y),
    )
    for bottom in traps:
        if bottom in told:
            continue
        pit = graph.reached_from([bottom])
        told |= graph.leading_to(pit)
        why = _why(graph, pit, free)
        yield Finding(
            rule="pit-traps",
            path=bottom.block.bound.path,
            found=f"A fighter who ends up on {bottom.block.id} at ({metres((bottom.x0 + bottom.x1) // 2)}, "
            f"{metres(bottom.y)}) can neither get out nor die: {why.found}",
            hint=f"{why.hint} Or fill the pit, open its bottom, or put a kill zone in it.",
        )


def _blocked_exits(graph: Graph) -> Iterator[Finding]:
    terrain = graph.terrain
    for block in (each for each in terrain.travels if "teleport" in each.slots):
        x, y = block.slots["teleport"]["to"]
        if terrain.arrival(block) is None:
            inside = next((each.block.id for each in terrain.in_the_way(Box(x, y, x, y))), None)
            where = f"inside {inside}" if inside else "outside the frame"
            yield Finding(
                rule="exit-blocked",
                path=slot_pointer(block, "teleport", "to"),
                found=f"{block.id} sends a fighter to {point(x, y)}, {where}",
                hint="Move the exit to open space inside the frame, with room for a fighter to stand.",
            )
        elif solid := terrain.cuts_cable(block):
            yield Finding(
                rule="exit-blocked",
                path=block.bound.path,
                found=f"{block.id} runs through {solid.id}",
                hint=f"Move its ends so that the cable is clear of {solid.id}.",
            )
