"""From joint angles to bones on the stage, and back from a target to the angles that reach it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isqrt

from packs.animation.rig import Joint, Rig
from packs.base.arctangent import atan2
from packs.base.fixed import to_nearest
from packs.base.trig import HALF_TURN, TURN, rotate
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point, distance


@dataclass(frozen=True, slots=True)
class Pose:
    """`x` is forward of the figure's mark. `lift` is the gap under its lowest point, so feet never sink."""

    angles: tuple[int, ...]
    x: int = 0
    lift: int = 0
    turned: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """A point with its own forward and up. `facing` is 1 or -1, and mirrors the angle with it."""

    x: int
    y: int
    angle: int = 0
    facing: int = 1

    @property
    def point(self) -> Point:
        return self.x, self.y

    def moved(self, offset: Point) -> "Place":
        forward, up = rotate(*offset, self.angle)
        return Place(self.x + self.facing * forward, self.y + up, self.angle, self.facing)


@dataclass(frozen=True, slots=True)
class Bone:
    joint: Joint
    start: Point
    end: Point
    # The sum of the angles from the root down to here.
    rotation: int
    severed: bool = False


@dataclass(frozen=True, slots=True)
class Body:
    pose: Pose
    facing: int
    bones: tuple[Bone, ...]

    @property
    def hips(self) -> Point:
        return self.bones[0].start

    def mount(self, joint: Joint) -> Place:
        bone = self.bones[joint.index]
        x, y = between(bone.start, bone.end, joint.mount * PLAIN_ONE // joint.length)
        return Place(x, y, bone.rotation + (joint.direction if joint.grips else 0), self.facing)


def scaled(value: int, share: int) -> int:
    return to_nearest(value * share, PLAIN_ONE)


def between(start: Point, end: Point, share: int) -> Point:
    return start[0] + scaled(end[0] - start[0], share), start[1] + scaled(end[1] - start[1], share)


def wrapped(angle: int) -> int:
    """The same direction, from minus half a turn to just under half a turn."""
    return (angle + HALF_TURN) % TURN - HALF_TURN


def turned_towards(start: tuple[int, ...], end: tuple[int, ...], share: int) -> tuple[int, ...]:
    """Each angle part of the way, by its shorter arc."""
    if share >= PLAIN_ONE:
        return end
    return tuple(a + scaled(wrapped(b - a), share) for a, b in zip(start, end, strict=True))


def stand(rig: Rig, pose: Pose, x: int = 0, facing: int = 1) -> Body:
    """The figure whose mark is at `x` and which began facing that way."""
    hips_x = x + facing * pose.x
    facing = -facing if pose.turned else facing
    loose = _bones(rig, pose.angles, (hips_x, 0), facing, {})
    rise = pose.lift - min(min(bone.end[1] - bone.joint.radius, _underside(bone)) for bone in loose)
    bones = tuple(
        Bone(b.joint, (b.start[0], b.start[1] + rise), (b.end[0], b.end[1] + rise), b.rotation) for b in loose
    )
    return Body(pose, facing, bones)


def _underside(bone: Bone) -> int:
    return bone.start[1] - (0 if bone.joint.face else bone.joint.radius)


def _bones(
    rig: Rig, angles: tuple[int, ...], hips: Point, facing: int, lengths: Mapping[int, int]
) -> tuple[Bone, ...]:
    bones: list[Bone] = []
    for joint, rotation in zip(rig.joints, angles, strict=True):
        start = hips
        if joint.parent is not None:
            parent = bones[joint.parent]
            start, rotation = parent.start if joint.from_start else parent.end, rotation + parent.rotation
        forward, up = rotate(lengths.get(joint.index, joint.length), 0, joint.direction + rotation)
        bones.append(Bone(joint, start, (start[0] + facing * forward, start[1] + up), rotation))
    return tuple(bones)


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach:
    end: Joint
    target: Point
    # Bends the limb to put its end on the target, and stretches it if it must. Otherwise it only points.
    touch: bool
    reversed: bool
    strength: int


def reached(rig: Rig, body: Body, reach: Reach) -> Body:
    """The body with one limb turned to a target. The hips stay where they are."""
    first, *rest = rig.limb(reach.end)
    bone = body.bones[first.index]
    forward, up = (reach.target[0] - bone.start[0]) * body.facing, reach.target[1] - bone.start[1]
    angles = list(body.pose.angles)
    # A head faces the target; any other bone points at it.
    angles[first.index] += atan2(up, forward) - bone.rotation - (0 if first.face else first.direction)
    for joint in rest:
        angles[joint.index] = 0
    lengths = {b.joint.index: distance(b.start, b.end) for b in body.bones if stretch(b) > 1}
    if reach.touch:
        span = distance(bone.start, reach.target)
        whole = sum(joint.length for joint in (first, *rest)) - reach.end.length + reach.end.mount
        if span >= whole:
            for joint in (first, *rest):
                lengths[joint.index] = joint.length + scaled(
                    joint.length * (span - whole) // max(whole, 1), reach.strength
                )
        elif rest:
            near, fold = _triangle(first.length, whole - first.length, span)
            side = -first.bend if reach.reversed else first.bend
            angles[first.index] -= side * near
            angles[rest[0].index] = side * fold
    pose = replace(body.pose, angles=turned_towards(body.pose.angles, tuple(angles), reach.strength))
    return Body(pose, body.facing, _bones(rig, pose.angles, body.hips, body.facing, lengths))


def stretch(bone: Bone) -> int:
    """How many mm longer than the rig's the bone is."""
    return distance(bone.start, bone.end) - bone.joint.length


def _triangle(upper: int, lower: int, span: int) -> tuple[int, int]:
    """For two bones whose ends are `span` apart: the first one's angle off that line, and the fold between."""
    span = max(span, abs(upper - lower), 1)
    along = to_nearest(span * span + upper * upper - lower * lower, 2 * span)
    height = isqrt(max(0, upper * upper - along * along))
    near = atan2(height, along)
    return near, near + atan2(height, span - along)
