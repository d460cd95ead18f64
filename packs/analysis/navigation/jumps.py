"""Everywhere that a jump or a fall can end.

A fighter's height in the air is fixed by gravity, but it steers freely at its running speed. So at each moment
the places where it can be are a few ranges of x at one height. Following those ranges step by step finds every
landing from a whole surface at once, around walls and under ceilings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from math import isqrt
from typing import NamedTuple

from packs.analysis.intervals import Span, merged, nearest_in, within, without
from packs.analysis.navigation.obstacles import Obstacle
from packs.analysis.navigation.surfaces import Surface, Terrain
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

_STEP = 3
# Steps that share one look into the spatial index.
_LEG = 10
_SQUARE_TICKS = 2 * TICKS_PER_SECOND**2

# (tick, x, y), from take-off to landing.
Path = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True, slots=True)
class Takeoff:
    """`rise` 0 is a drop. A rise in low gravity is kept `inside` its field, and a drop may go `through` a part.

    The fall is not followed below `lowest`.
    """

    spans: Sequence[Span]
    y: int
    rise: int = 0
    drift: int = 0
    inside: Box | None = None
    through: StaticBlock | None = None
    lowest: int | None = None


class _Moment(NamedTuple):
    tick: int
    y: int
    spans: Sequence[Span]
    before: "_Moment | None"


class _Nearby(NamedTuple):
    obstacles: list[Obstacle]
    touchable: list[tuple[Box, StaticBlock]]
    winds: list[tuple[Box, int]]
    # Fields of other gravity, each with its pace.
    paces: list[tuple[Box, int]]


def ticks_to_fall(height: int, gravity: int) -> int:
    return isqrt(height * _SQUARE_TICKS // gravity)


def _pace(gravity: int) -> int:
    """How many times as long a rise or a fall takes in a field. Both are in 1/10000."""
    return isqrt(PLAIN_ONE**3 // max(gravity, 1))


@lru_cache(maxsize=256)
def _ascent(rise: int, gravity: int) -> tuple[tuple[int, int], ...]:
    """For each step up to the top of a jump, the ticks that it takes and the height after it."""
    whole = max(ticks_to_fall(rise, gravity), 1)
    lefts = range((whole - 1) // _STEP * _STEP, -1, -_STEP)
    return tuple((min(whole - left, _STEP), rise - gravity * left * left // _SQUARE_TICKS) for left in lefts)


class Flight:
    """Gathers what the take-offs from one surface lead to."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.fighter, self.frame = terrain, terrain.fighter, terrain.model.frame
        self.touched: dict[StaticBlock, None] = {}
        self.leaves_frame = False
        self._found: set[Surface] = set()
        # Half the length of a jump on the flat.
        self._covered = self.fighter.run_speed * ticks_to_fall(self.fighter.jump_height, self.fighter.gravity)
        self._covered //= TICKS_PER_SECOND
        self._slowest = _pace(terrain.least_gravity)

    def landings(self, takeoff: Takeoff) -> Iterator[tuple[Surface, Path]]:
        """Each surface that no earlier take-off has reached, with a way to it."""
        start = _Moment(0, takeoff.y, takeoff.spans, None)
        for top in self._rise(takeoff, start) if takeoff.rise else [start]:
            yield from self._fall(takeoff, top)

    def _rise(self, takeoff: Takeoff, now: _Moment) -> list[_Moment]:
        """The moments at which it starts to fall: at the top of the jump, and under each ceiling."""
        steps = _ascent(min(takeoff.rise, self.frame.y1 - 1 - takeoff.y), self.fighter.gravity)
        near = self._nearby(takeoff, self._reach(now, takeoff.y + steps[-1][1], len(steps) * _STEP))
        bumps: list[_Moment] = []
        for ticks, height in steps:
            y = takeoff.y + height
            ceilings: dict[int, list[Span]] = {}
            for x0, y0, x1, _, _, deadly in near.obstacles:
                if now.y <= y0 < y and not deadly and (under := within(now.spans, x0 + 1, x1 - 1)):
                    ceilings.setdefault(y0, []).extend(under)
            for y0, under in ceilings.items():
                lower = [(each.x0, each.x1) for each in near.obstacles if now.y <= each.y0 < y0]
                if spans := without(merged(under), lower):
                    bumps.append(_Moment(now.tick + 1, y0, spans, now))
            spans, ticks = self._steer(takeoff, near, self._pass(near, now.spans, now.y, y), y, ticks)
            if takeoff.inside and y < takeoff.inside.y1:
                spans = within(spans, takeoff.inside.x0, takeoff.inside.x1)
            if not spans:
                return bumps
            now = _Moment(now.tick + ticks, y, spans, now)
        return [now, *bumps]

    def _fall(self, takeoff: Takeoff, now: _Moment) -> Iterator[tuple[Surface, Path]]:
        heights = self._descent(now.y)
        while now.spans and (takeoff.lowest is None or now.y > takeoff.lowest):
            leg = list(islice(heights, _LEG))
            reach = self._reach(now, leg[-1], _LEG * _STEP)
            near, surfaces = self._nearby(takeoff, reach), self.terrain.footholds.within(reach)
            self.terrain.model.budget.spend(len(surfaces))
            for y in leg:
                below = [
                    each for each in surfaces if y < each.y <= now.y and (takeoff.rise or each.y < takeoff.y)
                ]
                spans = now.spans
                for surface in below:
                    if over := within(now.spans, surface.x0, surface.x1):
                        spans = self._pruned(spans, surface) if surface.y <= takeoff.y else spans
                        if surface not in self._found:
                            self._found.add(surface)
                            yield surface, self._path(takeoff, now, y, surface, over)
                spans = self._pass(near, spans, y, now.y)
                if spans and y < self.frame.y0:
                    self.leaves_frame, spans = True, []
                spans, ticks = self._steer(takeoff, near, spans, y, _STEP)
                now = _Moment(now.tick + ticks, y, spans, now)
                if not now.spans:
                    return

    def _descent(self, top: int) -> Iterator[int]:
        y, gravity = top, self.fighter.gravity
        for tick in count(_STEP, _STEP):
            fastest = self.fighter.fall_speed * _STEP // TICKS_PER_SECOND
            y = min(max(top - gravity * tick * tick // _SQUARE_TICKS, y - fastest), y - 1)
            yield y

    def _pruned(self, spans: Sequence[Span], surface: Surface) -> Sequence[Span]:
        """To fall close past firm ground or a ladder leads nowhere that a jump from it does not.

        Leaving those falls out keeps the work for one surface from growing with the height of the map.
        """
        slots = surface.block.slots
        if not (surface.travel.fixed and (surface.firm or "climb" in slots)) or "launch" in slots:
            return spans
        cut = [(surface.x0 - self._covered, surface.x1 + self._covered)]
        return [
            kept
            for low, high in spans
            for kept in (
                without([(low, high)], cut) if low <= surface.x1 and surface.x0 <= high else [(low, high)]
            )
        ]

    def _reach(self, now: _Moment, y: int, ticks: int) -> Box:
        # Wind and drift can carry a fighter as fast again as it steers.
        far = 2 * self.fighter.run_speed * ticks * self._slowest // (TICKS_PER_SECOND * PLAIN_ONE)
        return Box(now.spans[0][0] - far, min(now.y, y), now.spans[-1][1] + far, max(now.y, y))

    def _nearby(self, takeoff: Takeoff, box: Box) -> _Nearby:
        terrain = self.terrain
        forces = terrain.forces.within(box)
        gravities = ((each, each.block.slots["force"]["gravity"]) for each in forces)
        return _Nearby(
            [each for each in terrain.obstacles.within(box) if each.block is not takeoff.through],
            terrain.touchable.within(box),
            [(each.bounds, each.wind) for each in forces if each.wind],
            [
                (each.bounds, _pace(gravity))
                for each, gravity in gravities
                if gravity < PLAIN_ONE or (gravity > PLAIN_ONE and each.steady)
            ],
        )

    def _pass(self, near: _Nearby, spans: Sequence[Span], low: int, high: int) -> Sequence[Span]:
        """What is left of the ranges after moving straight between two heights."""
        met = [each for each in near.obstacles if each.y0 < high and low < each.y1]
        looked_at = len(near.obstacles) // 4 + (
            len(met) + len(near.touchable) + len(near.winds) + len(near.paces)
        ) * len(spans)
        self.terrain.model.budget.spend(8 + looked_at)
        spans = without(spans, [(each.x0, each.x1) for each in met if not each.deadly])
        for box, block in near.touchable:
            if box.y0 < high and low <= box.y1 and within(spans, box.x0, box.x1):
                self.touched[block] = None
        return without(spans, [(each.x0, each.x1) for each in met if each.deadly])

    def _steer(
        self, takeoff: Takeoff, near: _Nearby, spans: Sequence[Span], y: int, ticks: int
    ) -> tuple[list[Span], int]:
        """The ranges after a step of so many ticks, and how long other gravity made that step."""
        speed, frame, second = self.fighter.run_speed, self.frame, TICKS_PER_SECOND * PLAIN_ONE
        walls = [each for each in near.obstacles if each.y0 < y < each.y1]
        widened, longest = [], 0
        for low, high in spans:
            to_left = to_right = takeoff.drift
            for box, push in near.winds:
                to_left += push * box.contains(low, y)
                to_right += push * box.contains(high, y)
            left_pace = right_pace = PLAIN_ONE
            for box, pace in near.paces:
                left_pace = pace if box.contains(low, y) else left_pace
                right_pace = pace if box.contains(high, y) else right_pace
            longest = max(longest, left_pace, right_pace)
            left = low - clamp(speed - to_left, 0, 2 * speed) * ticks * left_pace // second
            right = high + clamp(speed + to_right, 0, 2 * speed) * ticks * right_pace // second
            for wall in walls:
                if left < wall.x1 <= low:
                    left = wall.x1
                elif high <= wall.x0 < right:
                    right = wall.x0
            if left < frame.x0 or right > frame.x1:
                self.leaves_frame = True
            widened.append((max(left, frame.x0), min(right, frame.x1)))
        return merged(widened) if len(widened) > 1 else widened, -(-ticks * longest // PLAIN_ONE)

    def _path(
        self, takeoff: Takeoff, now: _Moment, next_y: int, surface: Surface, over: Sequence[Span]
    ) -> Path:
        """Traced back from a landing that is near the take-off, and clear of the very edge if it can be."""
        margin = min(4 * self.fighter.half_width, (surface.x1 - surface.x0) // 2)
        start, end = takeoff.spans[0][0], takeoff.spans[-1][1]
        shared = (max(start, surface.x0) + min(end, surface.x1)) // 2
        x = nearest_in(over, clamp(shared, surface.x0 + margin, surface.x1 - margin))
        points = [(now.tick + 1 + _STEP * (now.y - surface.y) // (now.y - next_y), x, surface.y)]
        moment: _Moment | None = now
        while moment:
            x = nearest_in(moment.spans, x)
            points.append((moment.tick, x, moment.y))
            moment = moment.before
        self.terrain.model.budget.spend(len(points))
        return tuple(reversed(points))
