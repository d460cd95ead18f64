"""Turns joint angles into bones on the stage, and finds the angles with which a limb reaches a target."""

from collections.abc import Mapping, Sequence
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
    """How a figure holds itself: one angle for each joint, and how far it has moved."""

    angles: tuple[int, ...]
    # How far forward it is of where it started.
    x: int = 0
    # The gap between the ground and its lowest point. Height is given this way so that feet never sink.
    lift: int = 0
    # Whether it faces the other way from how it started.
    turned: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """A point on the stage, with its own directions for forward and up."""

    x: int
    y: int
    angle: int = 0
    # 1 for right. -1 is left, which mirrors the angle too.
    facing: int = 1

    @property
    def point(self) -> Point:
        return self.x, self.y

    def offset_by(self, offset: Point) -> "Place":
        """Return the place that is this far away, along this place's own forward and up."""
        forward, up = rotate(*offset, self.angle)
        return Place(self.x + self.facing * forward, self.y + up, self.angle, self.facing)

    def without_angle(self) -> "Place":
        """Return the same place, with its forward level and its up upright."""
        return Place(self.x, self.y, 0, self.facing)


@dataclass(frozen=True, slots=True)
class Bone:
    """Where one joint's bone is on the stage."""

    joint: Joint
    start: Point
    end: Point
    # The sum of the angles from the root down to here.
    rotation: int
    severed: bool = False

    @property
    def stretch(self) -> int:
        """Return how many mm longer the bone is than the rig says."""
        return distance(self.start, self.end) - self.joint.length

    def raised_by(self, height: int) -> "Bone":
        start = (self.start[0], self.start[1] + height)
        end = (self.end[0], self.end[1] + height)
        return Bone(self.joint, start, end, self.rotation, self.severed)


@dataclass(frozen=True, slots=True)
class Body:
    """A posed figure on the stage. Its bones are in the order of the rig's joints."""

    pose: Pose
    facing: int
    bones: tuple[Bone, ...]

    @property
    def hips(self) -> Point:
        return self.bones[0].start

    @property
    def attached_bones(self) -> list[Bone]:
        """Return the bones that have not been cut off."""
        return [bone for bone in self.bones if not bone.severed]

    def mount(self, joint: Joint) -> Place:
        """Return the place at which things attach to this joint."""
        bone = self.bones[joint.index]
        x, y = point_between(bone.start, bone.end, joint.mount * PLAIN_ONE // joint.length)
        angle = bone.rotation
        if joint.grips:
            angle += joint.direction
        return Place(x, y, angle, self.facing)


def scale_by(value: int, share: int) -> int:
    """Return this share of a value, rounded to the nearest whole number. `PLAIN_ONE` is all of it."""
    return to_nearest(value * share, PLAIN_ONE)


def point_between(start: Point, end: Point, share: int) -> Point:
    """Return the point that is this share of the way from `start` to `end`."""
    return start[0] + scale_by(end[0] - start[0], share), start[1] + scale_by(end[1] - start[1], share)


def wrap_angle(angle: int) -> int:
    """Return the same direction as an angle from minus half a turn to just under half a turn."""
    return (angle + HALF_TURN) % TURN - HALF_TURN


def blend_angles(start: tuple[int, ...], end: tuple[int, ...], share: int) -> tuple[int, ...]:
    """Return each angle turned this share of the way from `start` to `end`, by the shorter way round."""
    if share >= PLAIN_ONE:
        return end
    return tuple(old + scale_by(wrap_angle(new - old), share) for old, new in zip(start, end, strict=True))


def build_body(rig: Rig, pose: Pose, x: int = 0, facing: int = 1) -> Body:
    """Return the body of a figure in this pose, on or above the ground. `x` and `facing` are how it started."""
    hips_x = x + facing * pose.x
    if pose.turned:
        facing = -facing
    bones = _place_bones(rig, pose.angles, (hips_x, 0), facing, {})
    rise = pose.lift - min(map(_lowest_y, bones))
    return Body(pose, facing, tuple(bone.raised_by(rise) for bone in bones))


def _lowest_y(bone: Bone) -> int:
    """Return the height of a bone's lowest point, allowing for its thickness."""
    start_y = bone.start[1]
    # A head is a disc at the bone's end, so its start has no thickness.
    if not bone.joint.face:
        start_y -= bone.joint.radius
    return min(start_y, bone.end[1] - bone.joint.radius)


def _place_bones(
    rig: Rig, angles: tuple[int, ...], hips: Point, facing: int, lengths: Mapping[int, int]
) -> tuple[Bone, ...]:
    """Return every bone, laid out from the hips. `lengths` overrides the rig's lengths, by joint index."""
    bones: list[Bone] = []
    for joint, angle in zip(rig.joints, angles, strict=True):
        start = hips
        rotation = angle
        if joint.parent is not None:
            parent = bones[joint.parent]
            rotation += parent.rotation
            start = parent.end
            if joint.from_start:
                start = parent.start
        length = lengths.get(joint.index, joint.length)
        forward, up = rotate(length, 0, joint.direction + rotation)
        end = (start[0] + facing * forward, start[1] + up)
        bones.append(Bone(joint, start, end, rotation))
    return tuple(bones)


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach:
    """An order for the limb that ends at `end` to point at a target, or to touch it."""

    end: Joint
    target: Point
    # Whether to bend the limb, and stretch it if need be, to put its end on the target. Otherwise it only points.
    touch: bool
    # Whether the elbow or knee folds against its natural direction.
    bends_backwards: bool
    strength: int


def apply_reach(rig: Rig, body: Body, reach: Reach) -> Body:
    """Return the body with one limb turned to a target. The hips stay where they are."""
    limb = rig.limb(reach.end)
    first = limb[0]
    angles = _pointing_angles(body, limb, reach.target)
    # Bones that an earlier reach stretched stay stretched.
    lengths = {bone.joint.index: distance(bone.start, bone.end) for bone in body.bones if bone.stretch > 1}
    if reach.touch:
        span = distance(body.bones[first.index].start, reach.target)
        limb_length = sum(joint.length for joint in limb[:-1]) + reach.end.mount
        if span >= limb_length:
            for joint in limb:
                extra_length = joint.length * (span - limb_length) // max(limb_length, 1)
                lengths[joint.index] = joint.length + scale_by(extra_length, reach.strength)
        elif len(limb) > 1:
            swing, fold = _bend_angles(first.length, limb_length - first.length, span)
            side = first.bend
            if reach.bends_backwards:
                side = -side
            angles[first.index] -= side * swing
            angles[limb[1].index] = side * fold
    pose = replace(body.pose, angles=blend_angles(body.pose.angles, tuple(angles), reach.strength))
    return Body(pose, body.facing, _place_bones(rig, pose.angles, body.hips, body.facing, lengths))


def _pointing_angles(body: Body, limb: Sequence[Joint], target: Point) -> list[int]:
    """Return the body's angles with this limb held straight towards the target."""
    first = limb[0]
    bone = body.bones[first.index]
    forward = (target[0] - bone.start[0]) * body.facing
    up = target[1] - bone.start[1]
    turn = atan2(up, forward) - bone.rotation
    # A head faces the target. Any other bone points at it.
    if not first.face:
        turn -= first.direction
    angles = list(body.pose.angles)
    angles[first.index] += turn
    for joint in limb[1:]:
        angles[joint.index] = 0
    return angles


def _bend_angles(upper_length: int, lower_length: int, span: int) -> tuple[int, int]:
    """Return the two angles that put the far ends of two joined bones `span` apart.

    The first is the upper bone's angle off the line between those ends. The second is the fold between the bones.
    """
    span = max(span, abs(upper_length - lower_length), 1)
    # Where the elbow is: along the line between the ends, and away from it.
    elbow_along = to_nearest(span**2 + upper_length**2 - lower_length**2, 2 * span)
    elbow_away = isqrt(max(0, upper_length**2 - elbow_along**2))
    swing = atan2(elbow_away, elbow_along)
    return swing, swing + atan2(elbow_away, span - elbow_along)
