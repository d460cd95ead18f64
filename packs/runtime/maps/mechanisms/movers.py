"""Mechanisms that move a block.

A speed is per second. It is added once a tick to a count of sixtieths, so that no rounding builds up.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from packs.base.fixed import ONE, clamp, floor_div, floor_mod, to_nearest
from packs.base.trig import TURN, sin
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import Pose, between
from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance

# The whole of a slide or a swing: fine enough that it takes exactly the ticks that were asked for.
_WHOLE = 1 << 32


def waypoints(slots: Mapping[str, Any]) -> list[Point]:
    """Return a path's offsets from its start, with no point twice in a row."""
    points = [(0, 0)]
    for point in slots["path"] or ():
        if point != points[-1]:
            points.append(point)
    return points


def slide_end(block: StaticBlock) -> Pose:
    """Return a sliding block's pose at the far end. With no `by` and no `turn`, it moves up by its own height."""
    slots = block.slots["slide"]
    if slots["by"]:
        return Pose(slots["by"][0], slots["by"][1], slots["turn"])
    if slots["turn"]:
        return Pose(angle=slots["turn"])
    return Pose(dy=block.shape.bounds.height)


def drop_distance(block: StaticBlock, definition: MapDefinition) -> int:
    """Return how far a dropped block falls before it meets fixed, solid ground, or is out of the frame."""
    bounds = block.shape.bounds
    x = bounds.middle[0]
    out_of_frame = definition.frame.y0 - bounds.height
    tops_below = []
    for solid in definition.fixed_solids:
        solid_bounds = solid.shape.bounds
        if not solid_bounds.x0 <= x <= solid_bounds.x1 or solid_bounds.y1 < min(out_of_frame, bounds.y0):
            continue
        for slab in solid.shape.slabs:
            if slab.x0 <= x <= slab.x1 and slab.top(x) <= bounds.y0:
                tops_below.append(slab.top(x))
    landing = max(tops_below, default=out_of_frame)
    return max(bounds.y0 - landing, 0)


class Direction(Mechanism):
    """Runs the block's path, spin or belt backwards while `reverse` is on."""

    def start(self) -> None:
        self.step()

    def step(self) -> None:
        if self.inputs.get("reverse"):
            self.status.direction = -1
        else:
            self.status.direction = 1


class _Leg(NamedTuple):
    """One straight stretch of a path. Its length is in sixtieths of a millimetre."""

    start: Point
    end: Point
    length: int


class Path(Mechanism):
    """Moves a block through its waypoints, with a pause at each."""

    state_names = ("leg", "travelled", "pauseLeft")

    def prepare(self, context: MechanismContext) -> None:
        route = waypoints(self.slots)
        if self.slots["repeat"] == "back-and-forth":
            route += reversed(route[:-1])
        elif self.slots["repeat"] == "loop" and route[-1] != route[0]:
            route.append(route[0])
        self.legs = [_Leg(a, b, distance(a, b) * TICKS_PER_SECOND) for a, b in pairwise(route)]
        self.leg = 0
        self.travelled = 0
        self.pause_left = 0

    def step(self) -> None:
        self.outputs.clear()
        if not self.status.on or not self.legs:
            return
        if self.pause_left:
            self.pause_left -= 1
        elif self.status.direction < 0:
            self._go_backwards()
        elif self.leg < len(self.legs):
            self._go_forwards()

    def _go_forwards(self) -> None:
        arrived = self._move_along_leg(self.slots["speed"])
        if not arrived:
            return
        self.leg += 1
        self.travelled = 0
        if self.slots["repeat"] != "once":
            self.leg %= len(self.legs)

    def _go_backwards(self) -> None:
        if self.travelled == 0:
            if self.leg == 0 and self.slots["repeat"] == "once":
                return
            self.leg = floor_mod(self.leg - 1, len(self.legs))
            self.travelled = self.legs[self.leg].length
        self._move_along_leg(-self.slots["speed"])

    def _move_along_leg(self, by: int) -> bool:
        """Move along the present leg, and return whether the block has come to an end of it."""
        leg = self.legs[self.leg]
        self.travelled = clamp(self.travelled + by, 0, leg.length)
        dx, dy = between(leg.start, leg.end, self.travelled, leg.length)
        self.status.pose = Pose(dx, dy)
        if 0 < self.travelled < leg.length:
            return False
        self.outputs["arrived"] = 1
        self.pause_left = self.slots["pause"]
        return True

    def state(self) -> tuple[int, ...]:
        return self.leg, self.travelled, self.pause_left


class Spin(Mechanism):
    """Turns a block about its pivot."""

    state_names = ("turned",)

    def prepare(self, context: MechanismContext) -> None:
        self.turned = self.slots["angle"] * TICKS_PER_SECOND
        self.status.pose = Pose(angle=self.slots["angle"])

    def step(self) -> None:
        if self.status.on and self.slots["speed"]:
            self.turned += self.slots["speed"] * self.status.direction
            self.status.pose = Pose(angle=to_nearest(self.turned, TICKS_PER_SECOND))

    def state(self) -> tuple[int, ...]:
        return (self.turned,)


class Swing(Mechanism):
    """Swings a block to either side, as a pendulum."""

    state_names = ("progress",)

    def prepare(self, context: MechanismContext) -> None:
        # How far it is through one period, out of `_WHOLE`.
        self.progress = 0
        self._advance(self.slots["offset"])

    def step(self) -> None:
        if self.status.on:
            self._advance(1)

    def _advance(self, ticks: int) -> None:
        period = max(self.slots["period"], 1)
        self.progress = floor_mod(self.progress + floor_div(ticks * _WHOLE, period), _WHOLE)
        sine = sin(self.progress * TURN // _WHOLE)
        self.status.pose = Pose(angle=to_nearest(self.slots["arc"] * sine, ONE))

    def state(self) -> tuple[int, ...]:
        return (self.progress,)


class Tilt(Mechanism):
    """Leans a seesaw toward the side on which fighters stand."""

    state_names = ("lean",)

    def prepare(self, context: MechanismContext) -> None:
        self.middle = context.block.pivot[0]
        self.arm = max(context.block.shape.bounds.x1 - self.middle, 1)
        self.lean = 0

    def step(self) -> None:
        leverage = 0
        for x in self.status.touches:
            leverage += self.middle - x
        leverage = clamp(leverage, -self.arm, self.arm)
        goal = floor_div(self.slots["limit"] * TICKS_PER_SECOND * leverage, self.arm)
        if goal == self.lean:
            return
        speed = self.slots["speed"]
        self.lean += clamp(goal - self.lean, -speed, speed)
        self.status.pose = Pose(angle=to_nearest(self.lean, TICKS_PER_SECOND))

    def state(self) -> tuple[int, ...]:
        return (self.lean,)


class Slide(Mechanism):
    """Slides a door or crusher to its far end while it is on, and back while it is off."""

    state_names = ("progress",)

    def prepare(self, context: MechanismContext) -> None:
        self.end = slide_end(context.block)

    def start(self) -> None:
        if self.status.on:
            self._place(_WHOLE)
        else:
            self._place(0)

    def step(self) -> None:
        if self.status.on and self.progress < _WHOLE:
            self._place(self.progress + _progress_per_tick(self.slots["time"]))
        elif not self.status.on and self.progress > 0:
            self._place(self.progress - _progress_per_tick(self.slots["back"] or self.slots["time"]))

    def _place(self, progress: int) -> None:
        """Put the block so far along its slide, out of `_WHOLE`."""
        self.progress = clamp(progress, 0, _WHOLE)
        self.status.pose = Pose(
            dx=to_nearest(self.end.dx * self.progress, _WHOLE),
            dy=to_nearest(self.end.dy * self.progress, _WHOLE),
            angle=to_nearest(self.end.angle * self.progress, _WHOLE),
        )
        self.outputs["out"] = self.progress == _WHOLE
        self.outputs["home"] = self.progress == 0

    def state(self) -> tuple[int, ...]:
        return (self.progress,)


def _progress_per_tick(ticks: int) -> int:
    """Return the step that covers a whole slide in so many ticks. It errs upwards, so as never to take one more."""
    return _WHOLE // max(ticks, 1) + 1


class Rise(Mechanism):
    """Raises the top of a level of water or lava after a wait, and lets it ebb if it has a `hold`."""

    state_names = ("risen", "waited", "held")

    def prepare(self, context: MechanismContext) -> None:
        self.full = max(self.slots["to"] - context.block.shape.bounds.y1, 0) * TICKS_PER_SECOND
        self.risen = 0
        self.waited = 0
        self.held = 0

    def start(self) -> None:
        self.status.on = True

    def step(self) -> None:
        slots = self.slots
        status = self.status
        is_ebbing = slots["hold"] is not None and self.held > slots["hold"]
        if not status.powered or (is_ebbing and self.risen == 0):
            self.waited = 0
            self.held = 0
        else:
            self.waited += 1

        wait = max(slots["delay"], slots["warn"])
        if self.waited > wait and not is_ebbing:
            self.risen = clamp(self.risen + slots["speed"], 0, self.full)
            if self.risen == self.full:
                self.held += 1
        else:
            self.risen = clamp(self.risen - slots["speed"], 0, self.full)

        status.pose = Pose(rise=self.risen // TICKS_PER_SECOND)
        # It is there, and harmful if it is lava, whether or not it is rising.
        status.on = True
        status.warning = wait - slots["warn"] < self.waited <= wait
        self.outputs["full"] = self.risen == self.full
        self.outputs["warning"] = status.warning

    def state(self) -> tuple[int, ...]:
        return self.risen, self.waited, self.held


class Drop(Mechanism):
    """Drops a block each time it turns on. When it meets the ground it is spent."""

    state_names = ("fallen",)

    def prepare(self, context: MechanismContext) -> None:
        self.whole_fall = drop_distance(context.block, context.definition) * TICKS_PER_SECOND
        self.fallen = 0

    def start(self) -> None:
        self.status.present = self.status.on or self.status.warning

    def step(self) -> None:
        status = self.status
        if status.on:
            self.fallen = min(self.fallen + self.slots["speed"], self.whole_fall)
        else:
            self.fallen = 0
        status.spent = status.on and self.fallen == self.whole_fall
        status.pose = Pose(dy=-floor_div(self.fallen, TICKS_PER_SECOND))
        status.present = status.on or status.warning
        self.outputs["landed"] = status.spent

    def state(self) -> tuple[int, ...]:
        return (self.fallen,)
