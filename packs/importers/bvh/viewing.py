"""Chooses the plane that a clip is flattened onto: which way is up, and from which side it is seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import pvariance
from typing import Literal

from packs.importers.bvh.anatomy import Anatomy, Limb
from packs.importers.bvh.sampling import Frame
from packs.importers.bvh.vectors import AXES, Vector, cross, dot, mean, minus, times, unit

UpAxis = Literal["x", "y", "z", "-x", "-y", "-z"]
Side = Literal["side", "front"]
_UP_AXES: dict[UpAxis, Vector] = {
    "y": AXES[1],
    "z": AXES[2],
    "x": AXES[0],
    "-y": times(AXES[1], -1),
    "-z": times(AXES[2], -1),
    "-x": times(AXES[0], -1),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewpoint:
    up_axis: UpAxis
    side: Side
    # The picture's right and up, in the clip's space.
    across: Vector
    up: Vector
    # The performer's right limb, then the left.
    arms: tuple[Limb, Limb]
    legs: tuple[Limb, Limb]


def choose_viewpoint(
    anatomy: Anatomy, frames: Sequence[Frame], up_axis: UpAxis | None, side: Side | None
) -> Viewpoint:
    frames = frames[:: max(1, len(frames) // 240)]
    rising = mean(
        minus(f[arm.top], f[leg.low])
        for f in frames
        for arm, leg in zip(anatomy.arms, anatomy.legs, strict=True)
    )
    up_axis = up_axis or max(_UP_AXES, key=lambda name: dot(_UP_AXES[name], rising))
    up, legs, arms = _UP_AXES[up_axis], anatomy.legs, anatomy.arms
    if sum(dot(_between(legs, f), cross(_forward(legs, f), up)) for f in frames) < 0:
        legs = legs[1], legs[0]
    if sum(dot(_between(arms, f), _between(legs, f)) for f in frames) < 0:
        arms = arms[1], arms[0]
    forward = unit(cross(up, mean(_between(legs, f) for f in frames)))
    if not any(forward):
        forward = up[2], up[0], up[1]
    left = cross(up, forward)
    limbs = (*arms, *legs)
    side = side or (
        "side" if _movement(limbs, frames, forward) >= _movement(limbs, frames, left) else "front"
    )
    return Viewpoint(
        up_axis=up_axis, side=side, across=forward if side == "side" else left, up=up, arms=arms, legs=legs
    )


def _between(pair: tuple[Limb, Limb], frame: Frame) -> Vector:
    """From the second limb to the first. Where both start at one point, their middles tell them apart."""
    one, other = pair
    tops = unit(minus(frame[one.top], frame[other.top]))
    return tops if any(tops) else unit(minus(frame[one.middle], frame[other.middle]))


def _forward(legs: tuple[Limb, Limb], frame: Frame) -> Vector:
    """Knees and toes both point forward."""
    knees = [minus(frame[leg.middle], mean((frame[leg.top], frame[leg.low]))) for leg in legs]
    return mean((*knees, *(minus(frame[leg.tip], frame[leg.low]) for leg in legs)))


def _movement(limbs: Sequence[Limb], frames: Sequence[Frame], direction: Vector) -> float:
    """How much the long bones swing along a direction."""
    bones = (bone for limb in limbs for bone in pairwise((limb.top, limb.middle, limb.low)))
    return sum(
        pvariance([dot(unit(minus(f[end], f[start])), direction) for f in frames]) for start, end in bones
    )
