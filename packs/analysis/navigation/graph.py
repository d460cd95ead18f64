"""The navigation graph: every surface that a fighter can get to from a spawn, and the links between them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from packs.analysis.flood_fill import flood_fill
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import find_block_states, find_signal_ranges
from packs.analysis.navigation.links import Link, LinkFinder, Ways
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.navigation.timed_doors.fastest_run import FastestRun
from packs.analysis.navigation.timed_doors.open_time import OpenWindow
from packs.analysis.navigation.timed_doors.stays_open_long_enough import (
    find_doors_closing_too_soon,
    find_timed_doors,
    states_when_shut,
)
from packs.analysis.shortest_paths import ShortestPaths
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.static_block import StaticBlock

# A surface, and an x on it.
Spot = tuple[Surface, int]
# A set of surfaces that keeps the order in which they were found.
SurfaceSet = dict[Surface, None]

_STEPS_PER_SURFACE = 5
_STEPS_PER_LINK = 2
_GOALS_PER_STEP = 8


class Graph:
    """The surfaces that fighters can reach and the links between them, for one set of states of the blocks."""

    def __init__(self, surface_map: SurfaceMap) -> None:
        self.surface_map = surface_map
        self.model = surface_map.model
        self.surfaces = surface_map.surfaces
        self.link_finder = LinkFinder(surface_map)
        # The surface under each spawn. A spawn with no ground under it is left out.
        self.starts = self._find_starts()
        # The ways from each reachable surface, in the order in which the surfaces were found.
        self.ways = self._explore()
        self.reachable = self.ways.keys()
        # The blocks that let a fighter by only for a while. `build_graph` sets this and the next.
        self.timed_doors: Sequence[StaticBlock] = ()
        # Those of them that are shut in this graph, because no fighter gets to them in time.
        self.doors_closing_too_soon: Mapping[StaticBlock, OpenWindow] = {}

    @cached_property
    def links(self) -> list[Link]:
        """Every link that leaves a reachable surface."""
        links: list[Link] = []
        for ways in self.ways.values():
            links.extend(ways.links)
        return links

    @cached_property
    def arrivals(self) -> Mapping[Surface, list[Link]]:
        """The links that lead to each reachable surface."""
        arrivals: dict[Surface, list[Link]] = {surface: [] for surface in self.ways}
        for link in self.links:
            arrivals[link.target].append(link)
        return arrivals

    def count_fighters_touching(self) -> dict[StaticBlock, int]:
        """Return, for each block that can be touched, from how many spawns a fighter can get to it.

        Only a sensor that needs several fighters is really counted. Any other block gets 1.
        """
        touched_from: dict[StaticBlock, list[Surface]] = {}
        for surface, ways in self.ways.items():
            for block in ways.touches:
                touched_from.setdefault(block, []).append(surface)

        counts = dict.fromkeys(touched_from, 1)
        for block, surfaces in touched_from.items():
            if "sensor" in block.slots and block.slots["sensor"]["needs"] > 1:
                origins = self.leading_to(surfaces)
                counts[block] = len([start for start in self.starts.values() if start in origins])
        return counts

    def reached_from(self, starts: Iterable[Surface]) -> SurfaceSet:
        """Return these surfaces, and all that can be reached from one of them."""
        return self._flood_fill(starts, lambda surface: [link.target for link in self.ways[surface].links])

    def leading_to(self, goals: Iterable[Surface]) -> SurfaceSet:
        """Return these surfaces, and all from which one of them can be reached."""
        return self._flood_fill(goals, lambda surface: [link.source for link in self.arrivals[surface]])

    def spot_to_touch(self, block: StaticBlock) -> Spot | None:
        """Return a reachable spot where a fighter can stand and touch a block, if there is one."""
        bounds = block.shape.bounds
        middle_x, _ = bounds.middle
        for surface in self.surface_map.surface_index.within(self.model.fighter.contact(bounds)):
            if surface in self.ways:
                return surface, middle_x
        return None

    def ticks_to_nearest(self, starts: Sequence[Spot], goals: Sequence[Spot]) -> int | None:
        """Return the least time from any start to any goal, or None if there is no way.

        Each surface is entered only by the quickest way to it, so the answer can be a little over the true time.
        """
        if not goals:
            return None
        # The state None stands for having arrived at a goal.
        search: ShortestPaths[Spot | None] = ShortestPaths()
        for surface, x in starts:
            search.add(0, surface, (surface, x))
        for ticks, spot in search:
            if spot is None:
                return ticks
            surface, x = spot
            links = self.ways[surface].links
            self.model.budget.spend(_STEPS_PER_LINK * len(links) + len(goals) // _GOALS_PER_STEP)
            for goal_surface, goal_x in goals:
                if goal_surface is surface:
                    search.add(ticks + self.ticks_to_run(x, goal_x), None, None)
            for link in links:
                arrival = ticks + self.ticks_to_run(x, link.start) + link.ticks
                search.add(arrival, link.target, (link.target, link.end))
        return None

    def ticks_to_run(self, start: int, end: int) -> int:
        """Return how long a fighter takes to run from one x to another."""
        return abs(end - start) * TICKS_PER_SECOND // self.model.fighter.run_speed

    def _find_starts(self) -> Mapping[Spawn, Surface]:
        """Return the surface under each spawn that has one."""
        starts = {}
        for spawn in self.model.spawns:
            ground = self.surface_map.ground_at(spawn.x, spawn.y)
            if ground:
                starts[spawn] = ground
        return starts

    def _explore(self) -> dict[Surface, Ways]:
        """Follow every link outwards from the spawns, and return the ways from each surface that is reached."""
        ways: dict[Surface, Ways] = {}
        queue = list(self.starts.values())
        for surface in queue:
            if surface in ways:
                continue
            ways[surface] = self.link_finder.ways_from(surface)
            for link in ways[surface].links:
                if link.target not in ways:
                    queue.append(link.target)
        return ways

    def _flood_fill(
        self, first: Iterable[Surface], neighbours_of: Callable[[Surface], Iterable[Surface]]
    ) -> SurfaceSet:
        """Return the first surfaces, their neighbours, and so on, and charge the budget for them."""
        visited = flood_fill(first, neighbours_of)
        self.model.budget.spend(_STEPS_PER_SURFACE * len(visited))
        return visited


def build_graph(model: MapModel, *, hazards: bool = True, timed: bool = False) -> Graph:
    """Return a map's navigation graph.

    A door counts as a way once a fighter from any spawn can get to something that opens it. An open door may lead to
    more switches, so the graph is built again until no block's states change.

    With `timed`, the fighter must also get to the door before it shuts. The graph's `doors_closing_too_soon` then
    has the doors that no fighter is in time for.
    """
    fighter_counts: dict[StaticBlock, int] = {}
    signals = find_signal_ranges(model, fighter_counts)
    states = find_block_states(model, signals)
    reached_in_time: set[StaticBlock] = set()
    while True:
        graph = Graph(SurfaceMap(model, states, hazards=hazards))
        new_counts = _highest_counts(fighter_counts, graph.count_fighters_touching())
        if new_counts != fighter_counts:
            fighter_counts = new_counts
            signals = find_signal_ranges(model, fighter_counts)
        graph.timed_doors = find_timed_doors(model, signals)
        new_states = find_block_states(model, signals)

        if timed:
            in_doubt = [door for door in graph.timed_doors if door not in reached_in_time]
            fastest_run = FastestRun(graph.link_finder, graph.ways)
            graph.doors_closing_too_soon = find_doors_closing_too_soon(model, signals, in_doubt, fastest_run)
            for door in in_doubt:
                if door in graph.doors_closing_too_soon:
                    new_states[door] = states_when_shut(door, new_states[door])
                else:
                    reached_in_time.add(door)

        if new_states == states:
            return graph
        states = new_states


def _highest_counts(
    known: Mapping[StaticBlock, int], latest: Mapping[StaticBlock, int]
) -> dict[StaticBlock, int]:
    """Return every block that is in either mapping, with the higher of its counts."""
    highest = dict(known)
    for block, count in latest.items():
        highest[block] = max(count, known.get(block, 0))
    return highest
