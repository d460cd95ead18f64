"""The least time in which a fighter gets from one part of a map to another.

The graph has one link from a surface to another, which may leave from its far end. A race takes off from
anywhere, and goes on steering through each jump, so it is a little quicker than a player could be.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from packs.analysis.navigation.links import Link, Linker, Ways
from packs.analysis.navigation.surfaces import Surface
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import distance

# Wide surfaces are raced over in stretches of this length, each with its own take-offs.
_STRETCH = 2000


class _Runner(NamedTuple):
    """`ahead` is how many ticks of its next run it could have made in the air."""

    ticks: int
    surface: Surface
    x: int
    ahead: int = 0


class FastestRun:
    def __init__(self, linker: Linker, ways: Mapping[Surface, Ways]) -> None:
        self._linker, self._ways, self._terrain = linker, ways, linker.terrain
        self._stretches: dict[tuple[Surface, int], Ways] = {}

    def ticks(self, start: StaticBlock, goal: StaticBlock) -> int | None:
        """From the last touch of one part to the first of the other. None if there is no way."""
        order, seen = count(), set()
        box = self._terrain.fighter.contact(goal.shape.bounds)
        queue: list[tuple[int, int, _Runner | None]] = sorted(
            (runner.ticks, next(order), runner) for runner in self._leaving(start)
        )
        while queue:
            ticks, _, runner = heappop(queue)
            if runner is None:
                return ticks
            if (place := (runner.surface, runner.x // _STRETCH)) in seen or runner.surface not in self._ways:
                continue
            seen.add(place)
            ways = self._ways_from(*place)
            self._terrain.model.budget.spend(20 + 10 * len(ways.links))
            if goal in ways.touches:
                there = self._run(runner, clamp(runner.x, box.x0, box.x1))
                heappush(queue, (there.ticks, next(order), None))
            for each in (*self._along(runner), *(self._across(runner, link) for link in ways.links)):
                heappush(queue, (each.ticks, next(order), each))
        return None

    def _leaving(self, start: StaticBlock) -> Iterator[_Runner]:
        """From where a fighter stands in it, or failing that from where one jumps up to it."""
        box = self._terrain.fighter.contact(start.shape.bounds)
        self._terrain.model.budget.spend(len(self._ways))
        near = [surface for surface, ways in self._ways.items() if start in ways.touches]
        below = [each for each in near if each.y <= box.y1]
        within = [each for each in below if box.y0 < each.y and each.x0 <= box.x1 and box.x0 <= each.x1]
        for surface in within or below or near:
            left, right = (clamp(x, surface.x0, surface.x1) for x in (box.x0, box.x1))
            # An end counts before the stretch that it is in.
            for x in (right, left, *range(left, right, _STRETCH)):
                yield self._run(_Runner(0, surface, clamp(x, box.x0, box.x1)), x)

    def _ways_from(self, surface: Surface, stretch: int) -> Ways:
        if surface.x1 - surface.x0 <= _STRETCH or "teleport" in surface.block.slots:
            return self._ways[surface]
        if (surface, stretch) not in self._stretches:
            x0, x1 = max(stretch * _STRETCH, surface.x0), min((stretch + 1) * _STRETCH, surface.x1)
            self._stretches[surface, stretch] = self._linker.ways_from(replace(surface, x0=x0, x1=x1))
        return self._stretches[surface, stretch]

    def _along(self, runner: _Runner) -> Iterator[_Runner]:
        left = runner.x // _STRETCH * _STRETCH
        for x in (left - 1, left + _STRETCH):
            if runner.surface.x0 <= x <= runner.surface.x1:
                yield self._run(runner, x)

    def _across(self, runner: _Runner, link: Link) -> _Runner:
        if link.move in ("jump", "drop", "bounce"):
            run = self._run(runner, link.end).ticks - runner.ticks
            return _Runner(
                runner.ticks + max(link.ticks, run), link.target, link.end, max(link.ticks - run, 0)
            )
        there, ticks = self._run(runner, link.start), link.ticks
        if link.move == "ride" and (path := link.source.block.slots.get("path")):
            ticks = distance(link.path[0][1:], link.path[-1][1:]) * TICKS_PER_SECOND // max(path["speed"], 1)
        return _Runner(there.ticks + ticks, link.target, link.end, there.ahead * (link.move == "walk"))

    def _run(self, runner: _Runner, x: int) -> _Runner:
        """Belts and winds count as if they helped."""
        surface, terrain = runner.surface, self._terrain
        winds = terrain.forces.within(surface.box._replace(x0=min(runner.x, x), x1=max(runner.x, x)))
        speed = terrain.fighter.run_speed + abs(surface.block.slots.get("body", {}).get("belt", 0))
        speed += sum(abs(each.block.slots["force"]["pushX"]) for each in winds)
        ticks = abs(x - runner.x) * TICKS_PER_SECOND // speed
        return _Runner(runner.ticks + max(ticks - runner.ahead, 0), surface, x, max(runner.ahead - ticks, 0))
