"""Chooses the plane that a clip is flattened onto: which way is up, and from which side it is seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import pvariance
from typing import Literal

from packs.importers.bvh.anatomy import Anatomy, Limb
from packs.importers.bvh.sampling import Frame, spread_sample
from packs.importers.bvh.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vector,
    cross,
    direction,
    dot,
    mean,
    multiply,
    normalise,
    subtract,
)

UpAxis = Literal["x", "y", "z", "-x", "-y", "-z"]
Side = Literal["side", "front"]
LimbPair = tuple[Limb, Limb]

_FRAMES_MEASURED = 240
# The trunk counts for as many bones as both arms have, since it is what the eye follows in a bow or a sway.
_TRUNK_WEIGHT = 4
# In a tie, the earlier axis is chosen.
_UP_AXES: dict[UpAxis, Vector] = {
    "y": Y_AXIS,
    "z": Z_AXIS,
    "x": X_AXIS,
    "-y": multiply(Y_AXIS, -1),
    "-z": multiply(Z_AXIS, -1),
    "-x": multiply(X_AXIS, -1),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewpoint:
    """How the performer is seen in the flat picture."""

    up_axis: UpAxis
    side: Side
    # The picture's right and up, in the clip's space.
    across: Vector
    up: Vector
    # The performer's right limb, then the left.
    arms: LimbPair
    legs: LimbPair


def choose_viewpoint(
    anatomy: Anatomy, frames: Sequence[Frame], up_axis: UpAxis | None, side: Side | None
) -> Viewpoint:
    """Return the viewpoint. `up_axis` and `side` are guessed from the motion when they are None."""
    frames = spread_sample(frames, _FRAMES_MEASURED)
    if up_axis is None:
        up_axis = _guess_up_axis(anatomy, frames)
    up = _UP_AXES[up_axis]
    legs = _put_right_leg_first(anatomy.legs, frames, up)
    arms = _put_right_arm_first(anatomy.arms, legs, frames)
    right = mean(_direction_to_first_limb(legs, frame) for frame in frames)
    forward = normalise(cross(up, right))
    if forward == ZERO:
        # The legs show no direction, so any axis other than up will do.
        forward = (up[2], up[0], up[1])
    left = cross(up, forward)
    if side is None:
        side = _guess_side(anatomy, frames, forward, left)
    across = left
    if side == "side":
        across = forward
    return Viewpoint(up_axis=up_axis, side=side, across=across, up=up, arms=arms, legs=legs)


def _guess_up_axis(anatomy: Anatomy, frames: Sequence[Frame]) -> UpAxis:
    """Return the axis that best points from the ankles to the shoulders."""
    ankle_to_shoulder = []
    for frame in frames:
        for arm, leg in zip(anatomy.arms, anatomy.legs, strict=True):
            ankle_to_shoulder.append(subtract(frame[arm.top], frame[leg.low]))
    upwards = mean(ankle_to_shoulder)
    return max(_UP_AXES, key=lambda name: dot(_UP_AXES[name], upwards))


def _put_right_leg_first(legs: LimbPair, frames: Sequence[Frame], up: Vector) -> LimbPair:
    agreements = []
    for frame in frames:
        right = cross(_estimate_forward(legs, frame), up)
        agreements.append(dot(_direction_to_first_limb(legs, frame), right))
    if sum(agreements) < 0:
        return legs[1], legs[0]
    return legs


def _put_right_arm_first(arms: LimbPair, legs: LimbPair, frames: Sequence[Frame]) -> LimbPair:
    """Order the arms to match the legs, whose right leg is already first."""
    agreements = []
    for frame in frames:
        right = _direction_to_first_limb(legs, frame)
        agreements.append(dot(_direction_to_first_limb(arms, frame), right))
    if sum(agreements) < 0:
        return arms[1], arms[0]
    return arms


def _direction_to_first_limb(limbs: LimbPair, frame: Frame) -> Vector:
    """Return the direction from the second limb to the first. If both start at one point, use their middles."""
    first, second = limbs
    between_tops = direction(frame[second.top], frame[first.top])
    if between_tops != ZERO:
        return between_tops
    return direction(frame[second.middle], frame[first.middle])


def _estimate_forward(legs: LimbPair, frame: Frame) -> Vector:
    """Return roughly which way the performer faces, given that knees and toes both point forward."""
    knees = []
    toes = []
    for leg in legs:
        straight_knee = mean((frame[leg.top], frame[leg.low]))
        knees.append(subtract(frame[leg.middle], straight_knee))
        toes.append(subtract(frame[leg.tip], frame[leg.low]))
    return mean(knees + toes)


def _guess_side(anatomy: Anatomy, frames: Sequence[Frame], forward: Vector, left: Vector) -> Side:
    """Return the side from which the body is seen to move most."""
    bones = _list_bone_directions(anatomy, frames)
    if _measure_swing(bones, forward) >= _measure_swing(bones, left):
        return "side"
    return "front"


def _list_bone_directions(anatomy: Anatomy, frames: Sequence[Frame]) -> list[list[Vector]]:
    """Return the direction in each frame of the limbs' long bones, of the trunk and of the head."""
    ends = []
    for limb in anatomy.arms + anatomy.legs:
        ends += [(limb.top, limb.middle), (limb.middle, limb.low)]
    if anatomy.head is not None:
        ends.append((anatomy.head.base, anatomy.head.top))
    bones = [[direction(frame[start], frame[end]) for frame in frames] for start, end in ends]
    trunk = []
    for frame in frames:
        hips = mean(frame[leg.top] for leg in anatomy.legs)
        shoulders = mean(frame[arm.top] for arm in anatomy.arms)
        trunk.append(direction(hips, shoulders))
    return bones + [trunk] * _TRUNK_WEIGHT


def _measure_swing(bones: Sequence[Sequence[Vector]], along: Vector) -> float:
    """Return how much the bones swing along a direction."""
    return sum(pvariance([dot(pointing, along) for pointing in bone]) for bone in bones)
