"""The navigation graph: every surface that a fighter can get to from a spawn, and the links between them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import prospects, signals_given
from packs.analysis.navigation.links import Link, Linker, Ways
from packs.analysis.navigation.surfaces import Surface, Terrain
from packs.analysis.navigation.timed_doors.closes_too_soon import doors_closing_too_soon, lapsed, on_a_lease
from packs.analysis.navigation.timed_doors.fastest_run import FastestRun
from packs.analysis.navigation.timed_doors.open_time import OpenWindow
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.static_block import StaticBlock

# A surface, and an x on it.
Spot = tuple[Surface, int]
_BOARDING_TICKS = 180


class Graph:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.model = terrain, terrain.model
        self.surfaces = terrain.surfaces
        grounds = ((spawn, terrain.ground_at(spawn.x, spawn.y)) for spawn in self.model.spawns)
        # The spawns that have ground under them.
        self.starts: Mapping[Spawn, Surface] = {spawn: ground for spawn, ground in grounds if ground}
        # For each reachable surface, in the order in which they were found.
        self.ways: dict[Surface, Ways] = {}
        self.linker, waiting = Linker(terrain), list(self.starts.values())
        for surface in waiting:
            if surface not in self.ways:
                self.ways[surface] = ways = self.linker.ways_from(surface)
                waiting += (link.target for link in ways.links if link.target not in self.ways)
        self.reachable = self.ways.keys()
        # The parts that are a way only for a while, and those of them that are shut here for that reason.
        self.leased: Sequence[StaticBlock] = ()
        self.doors_closing_too_soon: Mapping[StaticBlock, OpenWindow] = {}

    @cached_property
    def links(self) -> list[Link]:
        return [link for ways in self.ways.values() for link in ways.links]

    @cached_property
    def arrivals(self) -> Mapping[Surface, list[Link]]:
        arrivals: dict[Surface, list[Link]] = {surface: [] for surface in self.ways}
        for link in self.links:
            arrivals[link.target].append(link)
        return arrivals

    def crowds(self) -> dict[StaticBlock, int]:
        """For each part that can be touched, from how many spawns. It is counted only where over 1 matters."""
        places: dict[StaticBlock, list[Surface]] = {}
        for surface, ways in self.ways.items():
            for block in ways.touches:
                places.setdefault(block, []).append(surface)
        crowds = dict.fromkeys(places, 1)
        for block in (each for each in places if each.slots.get("sensor", {}).get("needs", 1) > 1):
            origins = self.leading_to(places[block])
            crowds[block] = sum(start in origins for start in self.starts.values())
        return crowds

    def reached_from(self, starts: Iterable[Surface]) -> dict[Surface, None]:
        return self._closure(starts, lambda surface: (link.target for link in self.ways[surface].links))

    def leading_to(self, goals: Iterable[Surface]) -> dict[Surface, None]:
        """The surfaces from which one of these can be reached."""
        return self._closure(goals, lambda surface: (link.source for link in self.arrivals[surface]))

    def _closure(
        self, seeds: Iterable[Surface], beyond: Callable[[Surface], Iterable[Surface]]
    ) -> dict[Surface, None]:
        found = dict.fromkeys(seeds)
        waiting = list(found)
        for surface in waiting:
            fresh = [each for each in beyond(surface) if each not in found]
            found |= dict.fromkeys(fresh)
            waiting += fresh
        self.model.budget.spend(5 * len(found))
        return found

    def spot_to_touch(self, block: StaticBlock) -> Spot | None:
        """Where a fighter can stand and touch a part."""
        bounds = block.shape.bounds
        near = self.terrain.footholds.within(self.model.fighter.contact(bounds))
        return next(((each, bounds.middle[0]) for each in near if each in self.ways), None)

    def ticks_to_nearest(self, starts: Sequence[Spot], goals: Sequence[Spot]) -> int | None:
        """Each surface is entered only by the quickest way to it, so this can be a little over the true time."""
        seen: set[Surface] = set()
        order = count()
        queue: list[tuple[int, int, int, Surface | None]] = [(0, next(order), x, at) for at, x in starts]
        while queue and goals:
            ticks, _, x, surface = heappop(queue)
            if surface is None:
                return ticks
            if surface in seen:
                continue
            seen.add(surface)
            links = self.ways[surface].links
            self.model.budget.spend(2 * len(links) + len(goals) // 8)
            for there in (there for goal, there in goals if goal is surface):
                heappush(queue, (ticks + self.ticks_to_run(x, there), next(order), there, None))
            for link in links:
                arrival = ticks + self.ticks_to_run(x, link.start) + link.ticks
                heappush(queue, (arrival, next(order), link.end, link.target))
        return None

    def routes_to(self, goal: Surface) -> dict[Surface, Link | None]:
        """For each surface that leads to the goal, the link to take next."""
        routes: dict[Surface, Link | None] = {}
        order = count(1)
        queue: list[tuple[int, int, Surface, Link | None]] = [(0, 0, goal, None)]
        while queue:
            ticks, _, surface, onward = heappop(queue)
            if surface not in routes:
                routes[surface] = onward
                for link in self.arrivals[surface]:
                    if link.source not in routes:
                        across = self.ticks_to_run(link.end, onward.start) if onward else 0
                        heappush(
                            queue, (ticks + across + link.ticks + _toll(link), next(order), link.source, link)
                        )
        return routes

    def ticks_to_run(self, start: int, end: int) -> int:
        return abs(end - start) * TICKS_PER_SECOND // self.model.fighter.run_speed


def _toll(link: Link) -> int:
    """Ticks that a link is reckoned to cost beyond its own, so that bots prefer ground that is always there."""
    boards = link.target.travel is not link.source.travel and not link.target.travel.fixed
    return _BOARDING_TICKS if boards else 1


def navigate(model: MapModel, *, hazards: bool = True, timed: bool = False) -> Graph:
    """A door counts as a way through once a fighter from any spawn can get to something that opens it.

    If `timed`, that fighter must also get to the door before it shuts. `doors_closing_too_soon` has those
    where none can.
    """
    crowds: Mapping[StaticBlock, int] = {}
    signals = signals_given(model, crowds)
    outlook = prospects(model, signals)
    in_time: set[StaticBlock] = set()
    while True:
        graph = Graph(Terrain(model, outlook, hazards=hazards))
        now = {block: max(crowd, crowds.get(block, 0)) for block, crowd in graph.crowds().items()}
        if not now.items() <= crowds.items():
            crowds = {**crowds, **now}
            signals = signals_given(model, crowds)
        graph.leased = on_a_lease(model, signals)
        before, outlook = outlook, prospects(model, signals)
        if timed:
            doubtful = [block for block in graph.leased if block not in in_time]
            graph.doors_closing_too_soon = doors_closing_too_soon(
                model, signals, doubtful, FastestRun(graph.linker, graph.ways)
            )
            in_time |= {block for block in doubtful if block not in graph.doors_closing_too_soon}
            outlook |= {each: lapsed(each, outlook[each]) for each in graph.doors_closing_too_soon}
        if outlook == before:
            return graph
