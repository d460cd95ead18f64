"""The least time in which a fighter gets from one block of a map to another.

The graph has one link from a surface to another, and that link may leave from the far end. The run that is timed here
takes off from anywhere, and goes on steering through each jump. So it is a little quicker than a player could be.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from packs.analysis.navigation.links import Link, LinkFinder, Ways
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.shortest_paths import ShortestPaths
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import distance

# A wide surface is cut into sections of this length, each with its own take-offs.
_SECTION_LENGTH = 2000
_STEPS_PER_SECTION = 20
_STEPS_PER_LINK = 10


class _Runner(NamedTuple):
    """Where the fighter is, some ticks after the start of the run."""

    ticks: int
    surface: Surface
    x: int
    # How many ticks of its next run it could have made in the air, by steering during the last jump.
    head_start: int = 0

    @property
    def section(self) -> tuple[Surface, int]:
        """Its surface, and the number of the section that it is in."""
        return self.surface, self.x // _SECTION_LENGTH


class FastestRun:
    """Times faultless runs over the reachable surfaces of one graph."""

    def __init__(self, link_finder: LinkFinder, ways: Mapping[Surface, Ways]) -> None:
        self._link_finder = link_finder
        self._ways = ways
        self._map = link_finder.surface_map
        self._ways_by_section: dict[tuple[Surface, int], Ways] = {}

    def ticks_between(self, start: StaticBlock, goal: StaticBlock) -> int | None:
        """Return the time from the last touch of one block to the first of another, or None if there is no way."""
        at_goal = self._map.fighter.contact(goal.shape.bounds)
        # The state None stands for having touched the goal.
        search: ShortestPaths[_Runner | None] = ShortestPaths()
        for starter in self._starting_runners(start):
            search.add(starter.ticks, starter.section, starter)
        for ticks, runner in search:
            if runner is None:
                return ticks
            if runner.surface not in self._ways:
                continue
            ways = self._ways_from_section(*runner.section)
            self._map.model.budget.spend(_STEPS_PER_SECTION + _STEPS_PER_LINK * len(ways.links))
            if goal in ways.touches:
                finisher = self._run_to(runner, clamp(runner.x, at_goal.x0, at_goal.x1))
                search.add(finisher.ticks, None, None)
            for moved in self._next_moves(runner, ways):
                search.add(moved.ticks, moved.section, moved)
        return None

    def _starting_runners(self, start: StaticBlock) -> Iterator[_Runner]:
        """Yield a runner for each place from which a fighter can leave a block."""
        contact = self._map.fighter.contact(start.shape.bounds)
        for surface in self._surfaces_to_start_on(start, contact):
            left = clamp(contact.x0, surface.x0, surface.x1)
            right = clamp(contact.x1, surface.x0, surface.x1)
            # The two ends come first, so that each wins over other points in its section.
            for x in (right, left, *range(left, right, _SECTION_LENGTH)):
                last_touch = _Runner(0, surface, clamp(x, contact.x0, contact.x1))
                yield self._run_to(last_touch, x)

    def _surfaces_to_start_on(self, start: StaticBlock, contact: Box) -> list[Surface]:
        """Return the surfaces on which a fighter stands in a block.

        If there are none, return those from which it jumps up to the block, or else any from which it touches it.
        """
        self._map.model.budget.spend(len(self._ways))
        touching = [surface for surface in self._ways if start in self._ways[surface].touches]
        not_above = [surface for surface in touching if surface.y <= contact.y1]
        inside = []
        for surface in not_above:
            if contact.y0 < surface.y and surface.x0 <= contact.x1 and contact.x0 <= surface.x1:
                inside.append(surface)
        return inside or not_above or touching

    def _ways_from_section(self, surface: Surface, number: int) -> Ways:
        """Return all that a fighter can do from one section of a surface."""
        if surface.x1 - surface.x0 <= _SECTION_LENGTH or "teleport" in surface.block.slots:
            return self._ways[surface]
        if (surface, number) not in self._ways_by_section:
            x0 = max(number * _SECTION_LENGTH, surface.x0)
            x1 = min((number + 1) * _SECTION_LENGTH, surface.x1)
            section = replace(surface, x0=x0, x1=x1)
            self._ways_by_section[surface, number] = self._link_finder.ways_from(section)
        return self._ways_by_section[surface, number]

    def _next_moves(self, runner: _Runner, ways: Ways) -> Iterator[_Runner]:
        """Yield the runner after each move that it can make: into the section on either side, or over a link."""
        section_start = runner.x // _SECTION_LENGTH * _SECTION_LENGTH
        for x in (section_start - 1, section_start + _SECTION_LENGTH):
            if runner.surface.x0 <= x <= runner.surface.x1:
                yield self._run_to(runner, x)
        for link in ways.links:
            yield self._take_link(runner, link)

    def _take_link(self, runner: _Runner, link: Link) -> _Runner:
        """Return the runner after it has gone to a link and taken it."""
        if link.move in ("jump", "drop", "bounce"):
            # It runs and flies at once, so the slower of the two decides.
            running_ticks = self._run_to(runner, link.end).ticks - runner.ticks
            arrival = runner.ticks + max(link.ticks, running_ticks)
            head_start = max(link.ticks - running_ticks, 0)
            return _Runner(arrival, link.target, link.end, head_start)
        at_link = self._run_to(runner, link.start)
        arrival = at_link.ticks + _ticks_without_waiting(link)
        if link.move == "walk":
            return _Runner(arrival, link.target, link.end, at_link.head_start)
        return _Runner(arrival, link.target, link.end)

    def _run_to(self, runner: _Runner, x: int) -> _Runner:
        """Return the runner after it has run along its surface to x. Belts and winds count as if they helped."""
        surface = runner.surface
        speed = self._map.fighter.run_speed
        if "body" in surface.block.slots:
            speed += abs(surface.block.slots["body"]["belt"])
        way = Box(min(runner.x, x), surface.y, max(runner.x, x), surface.y)
        for force in self._map.forces.within(way):
            speed += abs(force.block.slots["force"]["pushX"])
        ticks = abs(x - runner.x) * TICKS_PER_SECOND // speed
        arrival = runner.ticks + max(ticks - runner.head_start, 0)
        head_start_left = max(runner.head_start - ticks, 0)
        return _Runner(arrival, surface, x, head_start_left)


def _ticks_without_waiting(link: Link) -> int:
    """Return how long a link takes. A ride along a path counts at the mover's true speed, with no wait for it."""
    slots = link.source.block.slots
    if link.move != "ride" or "path" not in slots:
        return link.ticks
    length = distance((link.start, link.source.y), (link.end, link.target.y))
    speed: int = slots["path"]["speed"]
    return length * TICKS_PER_SECOND // max(speed, 1)
