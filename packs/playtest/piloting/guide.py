"""Says where a real fighter is on the navigation graph, and how far each link from there leaves it from a goal."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from packs.analysis.navigation.graph import Graph, Spot
from packs.analysis.navigation.links import Link, LinkFinder, Ways
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.shortest_paths import ShortestPaths
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.fighters.arena import Arena
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.geometry import REST, Box, Pose

# What a route is charged for a jump or a drop, and for getting onto a block that is not always there.
_FLIGHT_TICKS = 8
_BOARDING_TICKS = 120
# How far from a rung a climber, a swimmer or a floating fighter can be.
_RUNG_REACH = 800
# Copies of a link are placed at multiples of this, so that there are few of them.
_PLACEMENT_STEP = 500


class Option(NamedTuple):
    """A next step toward a goal: a link, or with no link, a run to the goal's x on the same surface."""

    ticks_to_goal: int
    surface: Surface
    link: Link | None
    x: int


class Guide:
    """The links between one map's surfaces, found outwards from wherever fighters have been asked about."""

    def __init__(self, surface_map: SurfaceMap, known_ways: Mapping[Surface, Ways] | None = None) -> None:
        self.surface_map = surface_map
        self.fighter = surface_map.fighter
        self.ways: dict[Surface, Ways] = {}
        self.arrivals: dict[Surface, list[Link]] = defaultdict(list)
        self._known_ways = known_ways or {}
        self._link_finder = LinkFinder(surface_map)
        self._positions = {block.id: positions for block, positions in surface_map.positions.items()}

    @classmethod
    def of(cls, graph: Graph) -> "Guide":
        """Return a guide that knows all that a graph has found."""
        guide = cls(graph.surface_map, graph.ways)
        guide.explore(graph.starts.values())
        return guide

    def explore(self, starts: Iterable[Surface]) -> None:
        """Find the links from these surfaces, and from all that they lead to."""
        queue = list(starts)
        for surface in queue:
            if surface in self.ways:
                continue
            self.ways[surface] = self._known_ways.get(surface) or self._link_finder.ways_from(surface)
            for link in self.ways[surface].links:
                self.arrivals[link.target].append(link)
                queue.append(link.target)

    def surfaces_at(self, state: FighterState, arena: Arena) -> list[Surface]:
        """Return the surfaces that a fighter can set off from: its ground first, then any rung or portal in reach."""
        surfaces = []
        if state.support and "body" in state.support.slots:
            surfaces += self._ground_of(state, arena)
        near = Box(state.x, state.y - _RUNG_REACH, state.x, state.y + _RUNG_REACH).grown(self.fighter.step)
        nearest_holds: dict[tuple[str, bool], Surface] = {}
        for surface in self.surface_map.surface_index.within(near):
            if surface.footing == "hold" and self._can_hold(state, surface):
                # The ends of a hatch are points on a ladder, with links that its rungs lack.
                key = (surface.block.id, surface.x0 == surface.x1)
                rival = nearest_holds.get(key)
                if rival is None or _gap(state, surface) < _gap(state, rival):
                    nearest_holds[key] = surface
            elif state.mode in (Mode.CLIMB, Mode.SWIM) and self._can_step_onto(state, surface):
                surfaces.append(surface)
        return surfaces + list(nearest_holds.values())

    def offset_of(self, surface: Surface, arena: Arena) -> Pose:
        """Return how far a surface's block is, on this tick, from the stop at which the graph has it."""
        stops = surface.positions.stops
        if len(stops) == 1:
            return REST
        block = arena.world.by_id[surface.block.id]
        arena.surroundings.look_at(block)
        stop = stops[surface.stop]
        return Pose(block.pose.dx - stop.dx, block.pose.dy - stop.dy)

    def will_be_in_place(self, link: Link, arena: Arena) -> bool:
        """Return whether a link's target is about where the graph has it, or will be on arrival if it keeps moving."""
        target = link.target
        positions = target.positions
        if len(positions.stops) == 1 or target.footing == "hold":
            return True
        block = arena.world.by_id[target.block.id]
        arena.surroundings.look_at(block)
        expected = []
        for now, before in zip(block.pose, block.previous_pose, strict=True):
            expected.append(now + (now - before) * link.ticks)
        return target.stop in (positions.nearest_stop(Pose(*expected)), positions.nearest_stop(block.pose))

    def ticks_to_run(self, start: int, end: int) -> int:
        return abs(end - start) * TICKS_PER_SECOND // self.fighter.run_speed

    def _ground_of(self, state: FighterState, arena: Arena) -> list[Surface]:
        """Return the surface of the block that a fighter stands on, or was just thrown by, if there is one."""
        assert state.support is not None
        positions = self._positions.get(state.support.id)
        if positions is None:
            return []
        if len(positions.stops) > 1:
            stop = positions.nearest_stop(state.support.pose)
            candidates = self.surface_map.ground_by_stop.get((positions, stop), [])
        else:
            near = Box(state.x, state.y, state.x, state.y).grown(2 * self.fighter.step)
            nearby = self.surface_map.surface_index.within(near)
            candidates = [surface for surface in nearby if surface.positions is positions]
        if not candidates:
            return []
        offset = self.offset_of(candidates[0], arena)
        return [min(candidates, key=lambda surface: _gap(state, surface, offset))]

    def _can_hold(self, state: FighterState, surface: Surface) -> bool:
        """Return whether a fighter is at a rung, or at one end of a portal."""
        if surface.x0 == surface.x1 and "climb" in surface.block.slots:
            return _gap(state, surface) <= self.fighter.step
        if state.support and state.support.id == surface.block.id:
            return True
        return surface.x0 < state.x < surface.x1 and surface.y - state.y <= 2 * self.fighter.step

    def _can_step_onto(self, state: FighterState, surface: Surface) -> bool:
        """Return whether fixed ground is just under a climber or a swimmer."""
        is_over = surface.x0 < state.x < surface.x1 and 0 <= state.y - surface.y <= self.fighter.step
        return is_over and surface.is_fixed_ground


class Directions:
    """How far the surfaces that a guide knows are from one goal, which may be at any of several spots."""

    def __init__(self, guide: Guide, goals: Sequence[Spot]) -> None:
        self._guide = guide
        self._goals = dict(goals)
        # For each surface that leads to the goal: the x to make for, and the ticks from there.
        self._onward: dict[Surface, tuple[int, int]] = {}
        self._placed: dict[tuple[Link, int], Link] = {}
        search: ShortestPaths[Spot] = ShortestPaths()
        for surface, x in goals:
            search.add(0, surface, (surface, x))
        for ticks, (surface, x) in search:
            self._onward[surface] = (x, ticks)
            for link in guide.arrivals.get(surface, ()):
                if link.source not in self._onward:
                    total = ticks + guide.ticks_to_run(link.end, x) + _ticks_for(link)
                    search.add(total, link.source, (link.source, link.start))

    def options(self, surfaces: Iterable[Surface], x: int) -> list[Option]:
        """Return every next step from an x on these surfaces that leads to the goal, quickest first."""
        ticks_to_run = self._guide.ticks_to_run
        options = []
        for surface in surfaces:
            if surface in self._goals:
                goal_x = self._goals[surface]
                options.append(Option(ticks_to_run(x, goal_x), surface, None, goal_x))
            ways = self._guide.ways.get(surface)
            if ways is None:
                continue
            for link in ways.links:
                if link.target not in self._onward:
                    continue
                onward_x, onward_ticks = self._onward[link.target]
                for placed in self._placements(link, x, onward_x):
                    running_ticks = ticks_to_run(x, placed.start) + ticks_to_run(placed.end, onward_x)
                    ticks = running_ticks + _ticks_for(placed) + onward_ticks
                    options.append(Option(ticks, surface, placed, onward_x))
        options.sort(key=lambda option: option.ticks_to_goal)
        return options

    def _placements(self, link: Link, x: int, onward_x: int) -> list[Link]:
        """Return a link, and if it goes straight up or down, copies of it further on and nearer by.

        The graph keeps one link between two surfaces. But a fighter can jump up through a wide ledge, or drop through
        it, anywhere, and the place that the graph chose may be under a hazard.
        """
        if link.move not in ("jump", "drop") or link.start != link.end or link.source.footing != "ground":
            return [link]
        inset = 2 * self._guide.fighter.half_width
        left = max(link.source.x0, link.target.x0) + inset
        right = min(link.source.x1, link.target.x1) - inset
        if right - left < _PLACEMENT_STEP or not left <= link.start <= right:
            return [link]
        placements = [link]
        for wanted_x in (onward_x, x):
            placed_x = clamp(wanted_x - wanted_x % _PLACEMENT_STEP, left, right)
            if (link, placed_x) not in self._placed:
                path = tuple((tick, placed_x, y) for tick, _, y in link.path)
                self._placed[link, placed_x] = replace(link, path=path)
            placements.append(self._placed[link, placed_x])
        return placements


def _ticks_for(link: Link) -> int:
    """Return what a route is charged for a link: its own time, and more for any risk."""
    ticks = link.ticks + 1
    if link.move in ("jump", "drop"):
        ticks += _FLIGHT_TICKS
    target = link.target.positions
    if target is not link.source.positions and not target.is_fixed:
        ticks += _BOARDING_TICKS
    return ticks


def _gap(state: FighterState, surface: Surface, offset: Pose = REST) -> int:
    """Return roughly how far a fighter is from a surface."""
    x = state.x - offset.dx
    return 2 * abs(x - clamp(x, surface.x0, surface.x1)) + abs(state.y - offset.dy - surface.y)
