"""Mechanisms that move a part.

A speed is added once a tick to a count of sixtieths, so that no rounding builds up.
"""

from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Any

from packs.base.fixed import ONE, clamp, to_nearest
from packs.base.trig import TURN, sin
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.definition import Layout
from packs.runtime.maps.geometry import REST, Box, Pose, between
from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance

# The whole of a slide or a swing: fine enough that it takes exactly the ticks that were asked for.
_WHOLE = 1 << 32


def waypoints(slots: Mapping[str, Any]) -> list[Point]:
    """A path's offsets from its start, with no point twice in a row."""
    return [point for point, _ in groupby([(0, 0), *(slots["path"] or ())])]


def slid(fixture: StaticBlock) -> Pose:
    """The far end of a slide."""
    slots, bounds = fixture.slots["slide"], fixture.form.bounds
    by = slots["by"] or ((0, 0) if slots["turn"] else (0, bounds.y1 - bounds.y0))
    return Pose(by[0], by[1], slots["turn"])


def lift_of(fixture: StaticBlock, tall: int) -> int:
    """How far an upright door at least so tall slides straight up. 0 for any other slide."""
    far, bounds = slid(fixture), fixture.form.bounds
    return far.dy if far.dy > 0 and not (far.dx or far.angle) and bounds.y1 - bounds.y0 >= tall else 0


def fall_of(fixture: StaticBlock, layout: Layout) -> int:
    """How far something dropped falls before it meets fixed, solid ground, or is out of the frame."""
    bounds = fixture.form.bounds
    x, out = bounds.middle[0], layout.frame.y0 - (bounds.y1 - bounds.y0)
    tops = (
        slab.top(x)
        for body in layout.bodies.within(Box(x, min(out, bounds.y0), x, bounds.y0))
        if body.blocks and not body.changes
        for slab in body.form.slabs
        if slab.x0 <= x <= slab.x1 and slab.top(x) <= bounds.y0
    )
    return max(bounds.y0 - max(tops, default=out), 0)


class Direction(Mechanism):
    def start(self) -> None:
        self.step()

    def step(self) -> None:
        self.status.direction = -1 if self.inputs.get("reverse") else 1


class Path(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        points, repeat = waypoints(self.slots), self.slots["repeat"]
        ways_back = {"back-and-forth": points[-2::-1], "loop": points[:1] if points[-1] != (0, 0) else []}
        route = points + ways_back.get(repeat, [])
        self.legs = [(a, b, distance(a, b) * TICKS_PER_SECOND) for a, b in pairwise(route)]
        self.leg = self.travelled = self.waiting = 0

    def step(self) -> None:
        self.outputs.clear()
        if not self.status.on or not self.legs:
            return
        if self.waiting:
            self.waiting -= 1
        elif self.status.direction < 0:
            self._retreat()
        elif self.leg < len(self.legs):
            self._advance()

    def _advance(self) -> None:
        if self._move_to(self.travelled + self.slots["speed"]):
            self.leg, self.travelled = self.leg + 1, 0
            if self.slots["repeat"] != "once":
                self.leg %= len(self.legs)

    def _retreat(self) -> None:
        if not self.travelled:
            if not self.leg and self.slots["repeat"] == "once":
                return
            self.leg = (self.leg - 1) % len(self.legs)
            self.travelled = self.legs[self.leg][2]
        self._move_to(self.travelled - self.slots["speed"])

    def _move_to(self, travelled: int) -> bool:
        """Whether that is an end of the leg."""
        start, end, length = self.legs[self.leg]
        self.travelled = clamp(travelled, 0, length)
        self.status.pose = Pose(*between(start, end, self.travelled, length))
        if arrived := self.travelled in (0, length):
            self.outputs["arrived"], self.waiting = 1, self.slots["pause"]
        return arrived

    def state(self) -> tuple[int, ...]:
        return self.leg, self.travelled, self.waiting


class Spin(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.turned = self.slots["angle"] * TICKS_PER_SECOND
        self.status.pose = Pose(angle=self.slots["angle"])

    def step(self) -> None:
        if self.status.on and self.slots["speed"]:
            self.turned += self.slots["speed"] * self.status.direction
            self.status.pose = Pose(angle=to_nearest(self.turned, TICKS_PER_SECOND))

    def state(self) -> tuple[int, ...]:
        return (self.turned,)


class Swing(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.swung = 0
        self._advance(self.slots["offset"])

    def step(self) -> None:
        if self.status.on:
            self._advance(1)

    def _advance(self, ticks: int) -> None:
        self.swung = (self.swung + ticks * _WHOLE // max(self.slots["period"], 1)) % _WHOLE
        self.status.pose = Pose(angle=to_nearest(self.slots["arc"] * sin(self.swung * TURN // _WHOLE), ONE))

    def state(self) -> tuple[int, ...]:
        return (self.swung,)


class Tilt(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.middle = mount.fixture.pivot[0]
        self.arm = max(mount.fixture.form.bounds.x1 - self.middle, 1)
        self.leaning = 0

    def step(self) -> None:
        limit, speed = self.slots["limit"] * TICKS_PER_SECOND, self.slots["speed"]
        weight = sum(self.middle - x for x in self.status.touches)
        goal = limit * clamp(weight, -self.arm, self.arm) // self.arm
        if goal != self.leaning:
            self.leaning += clamp(goal - self.leaning, -speed, speed)
            self.status.pose = Pose(angle=to_nearest(self.leaning, TICKS_PER_SECOND))

    def state(self) -> tuple[int, ...]:
        return (self.leaning,)


class Slide(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.far = slid(mount.fixture)

    def start(self) -> None:
        self._place(_WHOLE if self.status.on else 0)

    def step(self) -> None:
        if self.status.on and self.way < _WHOLE:
            self._place(self.way + _WHOLE // max(self.slots["time"], 1) + 1)
        elif not self.status.on and self.way > 0:
            self._place(self.way - _WHOLE // max(self.slots["back"] or self.slots["time"], 1) - 1)

    def _place(self, way: int) -> None:
        self.way = clamp(way, 0, _WHOLE)
        self.status.pose = Pose(*(to_nearest(whole * self.way, _WHOLE) for whole in self.far))
        self.outputs.update(out=self.way == _WHOLE, home=self.way == 0)

    def state(self) -> tuple[int, ...]:
        return (self.way,)


class Rise(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.most = max(self.slots["to"] - mount.fixture.form.bounds.y1, 0) * TICKS_PER_SECOND
        self.risen = self.waited = self.held = 0

    def step(self) -> None:
        slots, status = self.slots, self.status
        wait = max(slots["delay"], slots["warn"])
        done = slots["hold"] is not None and self.held > slots["hold"]
        if not status.powered or (done and not self.risen):
            self.waited = self.held = 0
        else:
            self.waited += 1
        rising = self.waited > wait and not done
        self.risen = clamp(self.risen + (slots["speed"] if rising else -slots["speed"]), 0, self.most)
        self.held += rising and self.risen == self.most
        status.pose = Pose(rise=self.risen // TICKS_PER_SECOND)
        # It is there, and harmful if it is lava, whether or not it is rising.
        status.on = True
        status.warning = wait - slots["warn"] < self.waited <= wait
        self.outputs.update(full=self.risen == self.most, warning=status.warning)

    def start(self) -> None:
        self.status.on = True

    def state(self) -> tuple[int, ...]:
        return self.risen, self.waited, self.held


class Drop(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.most = fall_of(mount.fixture, mount.layout) * TICKS_PER_SECOND
        self.fallen = 0

    def start(self) -> None:
        self.status.present = self.status.on or self.status.warning

    def step(self) -> None:
        status = self.status
        self.fallen = min(self.fallen + self.slots["speed"], self.most) if status.on else 0
        self.outputs["landed"] = status.spent = status.on and self.fallen == self.most
        status.pose = Pose(dy=-(self.fallen // TICKS_PER_SECOND)) if self.fallen else REST
        status.present = status.on or status.warning

    def state(self) -> tuple[int, ...]:
        return (self.fallen,)
