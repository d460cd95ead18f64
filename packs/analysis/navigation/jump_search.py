"""Everywhere that a jump or a fall can end.

A fighter's height in the air is fixed by gravity, but it steers freely at its running speed. So at each moment the
places where it can be are a few intervals of x at one height. Following those intervals step by step finds every
landing from a whole surface at once, around walls and under ceilings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from packs.analysis.intervals import Interval, clip, merge, nearest_point, subtract
from packs.analysis.navigation.jumps import (
    TICKS_PER_STEP,
    falling_heights,
    rising_steps,
    time_scale,
)
from packs.analysis.navigation.obstacles import Obstacle
from packs.analysis.navigation.surface_map import SurfaceMap, TouchZone
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.rounding import ceil_div
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.fighters.jump import drop_in, ticks_to_fall
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

# This many steps of a fall share one query of the spatial indexes.
_STEPS_PER_QUERY = 10
# A distance is `speed * ticks * time scale // _DISTANCE_DIVISOR`.
_DISTANCE_DIVISOR = TICKS_PER_SECOND * PLAIN_ONE
# What one move up or down costs the budget: a fixed amount, and one more for every few obstacles nearby.
_BUDGET_PER_MOVE = 8
_OBSTACLES_PER_BUDGET_STEP = 4

# The (tick, x, y) of each point, from take-off to landing.
Path = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True, slots=True)
class Takeoff:
    """The start of a jump or a drop, from anywhere in some intervals at one height."""

    intervals: Sequence[Interval]
    y: int
    # It is 0 for a drop.
    jump_height: int = 0
    # The sideways speed that a bumper adds.
    push_x: int = 0
    # The field of low gravity that the fighter must stay in while it rises.
    stays_inside: Box | None = None
    # The block that crumbles, so that the fighter drops through it.
    drops_through: StaticBlock | None = None
    # The fall is not followed below this height.
    lowest_y: int | None = None


class _Moment(NamedTuple):
    """Everywhere that the fighter can be at one tick in the air."""

    tick: int
    y: int
    intervals: Sequence[Interval]
    previous: "_Moment | None"


class _Nearby(NamedTuple):
    """What the fighter may meet in the next few steps."""

    obstacles: list[Obstacle]
    touch_zones: list[TouchZone]
    # Each steady wind's box and push.
    winds: list[tuple[Box, int]]
    # Each gravity field's box and time scale.
    gravity_fields: list[tuple[Box, int]]


class JumpSearch:
    """Follows the take-offs from one surface, and gathers what they lead to."""

    def __init__(self, surface_map: SurfaceMap) -> None:
        self._map = surface_map
        self._fighter = surface_map.fighter
        self._frame = surface_map.model.frame
        self._budget = surface_map.model.budget
        # The blocks that a fighter can touch in the air, as an ordered set.
        self.touched: dict[StaticBlock, None] = {}
        self.leaves_frame = False
        self._landed_on: set[Surface] = set()
        ticks_up = ticks_to_fall(self._fighter.jump_height, self._fighter.gravity)
        self._half_jump_length = self._fighter.run_speed * ticks_up // TICKS_PER_SECOND
        self._max_time_scale = time_scale(surface_map.lowest_gravity)

    def landings(self, takeoff: Takeoff) -> Iterator[tuple[Surface, Path]]:
        """Yield each surface that this take-off reaches and no earlier one did, with a path to it."""
        start = _Moment(0, takeoff.y, takeoff.intervals, None)
        if not takeoff.jump_height:
            yield from self._follow_fall(takeoff, start)
            return
        for top in self._follow_rise(takeoff, start):
            yield from self._follow_fall(takeoff, top)

    def _follow_rise(self, takeoff: Takeoff, now: _Moment) -> list[_Moment]:
        """Return the moments at which the fighter starts to fall: at the top of the jump, and under each ceiling."""
        jump_height = min(takeoff.jump_height, self._frame.y1 - 1 - takeoff.y)
        steps = rising_steps(jump_height, self._fighter.gravity)
        top_y = takeoff.y + steps[-1].height
        nearby = self._find_nearby(takeoff, self._box_in_reach(now, top_y, len(steps)))
        field = takeoff.stays_inside
        ceiling_hits: list[_Moment] = []
        for step_ticks, height in steps:
            y = takeoff.y + height
            ceiling_hits += _find_ceiling_hits(nearby.obstacles, now, y)
            intervals = self._move_vertically(nearby, now.intervals, now.y, y)
            intervals, ticks = self._move_sideways(takeoff, nearby, intervals, y, step_ticks)
            if field and y < field.y1:
                intervals = clip(intervals, field.x0, field.x1)
            if not intervals:
                return ceiling_hits
            now = _Moment(now.tick + ticks, y, intervals, now)
        return [now, *ceiling_hits]

    def _follow_fall(self, takeoff: Takeoff, now: _Moment) -> Iterator[tuple[Surface, Path]]:
        """Yield each new surface that a fall from this moment can land on, with a path to it."""
        top_y = now.y
        ticks_fallen = 0
        heights = falling_heights(top_y, self._fighter)
        while now.intervals and (takeoff.lowest_y is None or now.y > takeoff.lowest_y):
            next_heights = list(islice(heights, _STEPS_PER_QUERY))
            in_reach = self._box_in_reach(now, next_heights[-1], _STEPS_PER_QUERY)
            nearby = self._find_nearby(takeoff, in_reach)
            surfaces = self._map.surface_index.within(in_reach)
            self._budget.spend(len(surfaces))
            if not takeoff.jump_height:
                surfaces = [surface for surface in surfaces if surface.y < takeoff.y]

            for y in next_heights:
                intervals = now.intervals
                for surface in surfaces:
                    if not y < surface.y <= now.y:
                        continue
                    over_surface = clip(now.intervals, surface.x0, surface.x1)
                    if not over_surface:
                        yield from self._landing_within_step(
                            takeoff, nearby, now, surface, top_y, ticks_fallen
                        )
                        continue
                    if surface.y <= takeoff.y:
                        intervals = self._without_falls_past(surface, intervals)
                    if surface not in self._landed_on:
                        self._landed_on.add(surface)
                        yield surface, self._trace_path(takeoff, now, y, surface, over_surface)
                intervals = self._move_vertically(nearby, intervals, y, now.y)
                if intervals and y < self._frame.y0:
                    self.leaves_frame = True
                    return
                if not intervals:
                    return
                intervals, ticks = self._move_sideways(takeoff, nearby, intervals, y, TICKS_PER_STEP)
                now = _Moment(now.tick + ticks, y, intervals, now)
                ticks_fallen += TICKS_PER_STEP

    def _landing_within_step(
        self, takeoff: Takeoff, nearby: _Nearby, now: _Moment, surface: Surface, top_y: int, ticks_fallen: int
    ) -> Iterator[tuple[Surface, Path]]:
        """Yield a landing that the fighter is just short of now, if it has a tick or two before it falls past.

        This makes the longest jump exact to the tick, as the controller's is.
        """
        if surface in self._landed_on:
            return
        x = nearest_point(now.intervals, (surface.x0 + surface.x1) // 2)
        landing_x = clamp(x, surface.x0, surface.x1)
        if abs(landing_x - x) > 2 * self._fighter.run_speed * TICKS_PER_STEP // TICKS_PER_SECOND:
            return

        # The ticks of this step after which the fighter is still above the surface.
        ticks = 0
        while ticks < TICKS_PER_STEP - 1:
            if top_y - drop_in(ticks_fallen + ticks + 1, self._fighter) < surface.y:
                break
            ticks += 1
        way = Box(min(x, landing_x), surface.y, max(x, landing_x), now.y)
        if any(way.overlaps(obstacle.box) for obstacle in nearby.obstacles):
            return
        widened, _ = self._move_sideways(takeoff, nearby, [(x, x)], now.y, ticks)
        if clip(widened, surface.x0, surface.x1):
            self._landed_on.add(surface)
            last_tick = _Moment(now.tick + ticks, surface.y, widened, now)
            path = self._trace_path(takeoff, last_tick, surface.y - 1, surface, [(landing_x, landing_x)])
            yield surface, path

    def _without_falls_past(self, surface: Surface, intervals: Sequence[Interval]) -> Sequence[Interval]:
        """Return the intervals without the positions that fall close past fixed ground or a ladder.

        Such a fall leads nowhere that a jump from that surface does not. Leaving it out keeps the work for one surface
        from growing with the height of the map.
        """
        slots = surface.block.slots
        if not surface.positions.is_fixed or "launch" in slots:
            return intervals
        if surface.footing != "ground" and "climb" not in slots:
            return intervals
        close_by = (surface.x0 - self._half_jump_length, surface.x1 + self._half_jump_length)
        kept = []
        for low, high in intervals:
            if low <= surface.x1 and surface.x0 <= high:
                kept += subtract([(low, high)], [close_by])
            else:
                kept.append((low, high))
        return kept

    def _box_in_reach(self, now: _Moment, y: int, steps: int) -> Box:
        """Return a box that holds everywhere that the fighter can get to in some steps that end at height y."""
        # Wind and bumpers can carry a fighter as fast again as it steers.
        max_speed = 2 * self._fighter.run_speed
        max_distance = max_speed * steps * TICKS_PER_STEP * self._max_time_scale // _DISTANCE_DIVISOR
        left = now.intervals[0][0] - max_distance
        right = now.intervals[-1][1] + max_distance
        return Box(left, min(now.y, y), right, max(now.y, y))

    def _find_nearby(self, takeoff: Takeoff, box: Box) -> _Nearby:
        """Return the obstacles, touch zones, winds and gravity fields in a box."""
        winds = []
        gravity_fields = []
        for force in self._map.forces.within(box):
            if force.steady_wind:
                winds.append((force.bounds, force.steady_wind))
            gravity = force.block.slots["force"]["gravity"]
            # A fighter can wait for low gravity to come on, and for high gravity to go off.
            if gravity < PLAIN_ONE or (gravity > PLAIN_ONE and force.is_always_on):
                gravity_fields.append((force.bounds, time_scale(gravity)))
        obstacles = self._map.obstacles.within(box)
        if takeoff.drops_through:
            obstacles = [obstacle for obstacle in obstacles if obstacle.block is not takeoff.drops_through]
        return _Nearby(obstacles, self._map.touch_zones.within(box), winds, gravity_fields)

    def _move_vertically(
        self, nearby: _Nearby, intervals: Sequence[Interval], low_y: int, high_y: int
    ) -> Sequence[Interval]:
        """Return what is left of the intervals after a straight move between two heights, and note what they touch."""
        solids = []
        hazards = []
        for obstacle in nearby.obstacles:
            if obstacle.y0 < high_y and low_y < obstacle.y1:
                if obstacle.is_deadly:
                    hazards.append((obstacle.x0, obstacle.x1))
                else:
                    solids.append((obstacle.x0, obstacle.x1))
        zone_count = len(nearby.touch_zones) + len(nearby.winds) + len(nearby.gravity_fields)
        comparisons = (len(solids) + len(hazards) + zone_count) * len(intervals)
        self._budget.spend(
            _BUDGET_PER_MOVE + len(nearby.obstacles) // _OBSTACLES_PER_BUDGET_STEP + comparisons
        )

        # A solid keeps a fighter from touching a block. A hazard does not: it is itself touched.
        if solids:
            intervals = subtract(intervals, solids)
        for box, block in nearby.touch_zones:
            if box.y0 < high_y and low_y <= box.y1 and clip(intervals, box.x0, box.x1):
                self.touched[block] = None
        if hazards:
            intervals = subtract(intervals, hazards)
        return intervals

    def _move_sideways(
        self, takeoff: Takeoff, nearby: _Nearby, intervals: Sequence[Interval], y: int, ticks: int
    ) -> tuple[list[Interval], int]:
        """Return the intervals after a step of steering at height y, and how many ticks the step takes.

        `ticks` is how long it takes in the usual gravity.
        """
        speed = self._fighter.run_speed
        frame = self._frame
        walls = [obstacle for obstacle in nearby.obstacles if obstacle.y0 < y < obstacle.y1]
        widened = []
        max_scale = 0
        for low, high in intervals:
            left_push, left_scale = _forces_at(nearby, low, y)
            right_push, right_scale = _forces_at(nearby, high, y)
            max_scale = max(max_scale, left_scale, right_scale)
            left_speed = clamp(speed - takeoff.push_x - left_push, 0, 2 * speed)
            right_speed = clamp(speed + takeoff.push_x + right_push, 0, 2 * speed)
            left = low - left_speed * ticks * left_scale // _DISTANCE_DIVISOR
            right = high + right_speed * ticks * right_scale // _DISTANCE_DIVISOR
            for wall in walls:
                if left < wall.x1 <= low:
                    left = wall.x1
                elif high <= wall.x0 < right:
                    right = wall.x0
            if left < frame.x0 or right > frame.x1:
                self.leaves_frame = True
                left = max(left, frame.x0)
                right = min(right, frame.x1)
            widened.append((left, right))
        if len(widened) > 1:
            widened = merge(widened)
        return widened, ceil_div(ticks * max_scale, PLAIN_ONE)

    def _trace_path(
        self, takeoff: Takeoff, now: _Moment, next_y: int, surface: Surface, over_surface: Sequence[Interval]
    ) -> Path:
        """Return a path to a surface that the fighter passes between `now` and the height `next_y`.

        It is traced back from a landing that is near the take-off, and clear of the very edge if it can be.
        """
        margin = min(4 * self._fighter.half_width, (surface.x1 - surface.x0) // 2)
        near_takeoff = surface.middle_of_overlap(takeoff.intervals[0][0], takeoff.intervals[-1][1])
        best_x = clamp(near_takeoff, surface.x0 + margin, surface.x1 - margin)
        x = nearest_point(over_surface, best_x)
        landing_tick = now.tick + 1 + TICKS_PER_STEP * (now.y - surface.y) // (now.y - next_y)
        points = [(landing_tick, x, surface.y)]
        moment: _Moment | None = now
        while moment:
            x = nearest_point(moment.intervals, x)
            points.append((moment.tick, x, moment.y))
            moment = moment.previous
        self._budget.spend(len(points))
        return tuple(reversed(points))


def _find_ceiling_hits(obstacles: Sequence[Obstacle], now: _Moment, next_y: int) -> list[_Moment]:
    """Return a moment for each height at which the fighter's head meets a solid, on its way up to `next_y`."""
    under_ceilings: dict[int, list[Interval]] = {}
    for obstacle in obstacles:
        if now.y <= obstacle.y0 < next_y and not obstacle.is_deadly:
            under = clip(now.intervals, obstacle.x0 + 1, obstacle.x1 - 1)
            if under:
                under_ceilings.setdefault(obstacle.y0, []).extend(under)

    hits = []
    for ceiling_y, under in under_ceilings.items():
        met_earlier = []
        for obstacle in obstacles:
            if now.y <= obstacle.y0 < ceiling_y:
                met_earlier.append((obstacle.x0, obstacle.x1))
        intervals = subtract(merge(under), met_earlier)
        if intervals:
            hits.append(_Moment(now.tick + 1, ceiling_y, intervals, now))
    return hits


def _forces_at(nearby: _Nearby, x: int, y: int) -> tuple[int, int]:
    """Return the push of all the winds at a point, and the time scale of the last gravity field there."""
    total_push = 0
    for box, push in nearby.winds:
        if box.contains(x, y):
            total_push += push
    scale = PLAIN_ONE
    for box, field_scale in nearby.gravity_fields:
        if box.contains(x, y):
            scale = field_scale
    return total_push, scale
