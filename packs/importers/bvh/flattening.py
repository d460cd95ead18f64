"""From positions in three dimensions to the angles of the rig's joints."""

import math
from collections.abc import Mapping, Sequence

from packs.animation.rig import Joint, Rig
from packs.animation.skeleton import wrapped
from packs.assets.takes import Take
from packs.base.trig import TURN
from packs.importers.bvh.anatomy import Anatomy
from packs.importers.bvh.sampling import Frame
from packs.importers.bvh.vectors import Vector, dot, mean, minus, unit
from packs.importers.bvh.viewing import Viewpoint

# A bone in the clip: from the mean of some nodes to the mean of others.
Span = tuple[tuple[int, ...], tuple[int, ...]]

# In mm. Captured feet hover and sink by about this much, which is not leaving the ground.
_FOOT_NOISE = 40
_LARGEST = 32_767


def spans_of(rig: Rig, anatomy: Anatomy, view: Viewpoint) -> dict[Joint, Span]:
    """The rig is read by its structure too. A joint with no span stays straight."""
    hips, shoulders = (tuple(limb.top for limb in pair) for pair in (view.legs, view.arms))
    waist = None if anatomy.waist is None else (anatomy.waist,)
    spans: dict[Joint, Span] = {
        rig.chest: (waist or hips, shoulders),
        rig.joints[0]: (hips, waist or shoulders),
    }
    if anatomy.head:
        spans[rig.head] = (anatomy.head[0],), (anatomy.head[1],)
    for first in rig.joints:
        if first.bend:
            limb = (view.arms if first.bend > 0 else view.legs)[first.far]
            # The figure has no width, so a limb starts partway to the middle, or it would lie along the trunk.
            start = (*shoulders, *(limb.top,) * 3) if first.bend > 0 else (*hips, limb.top)
            bones = [(start, (limb.middle,)), ((limb.middle,), (limb.low,)), ((limb.low,), (limb.tip,))]
            spans |= zip(rig.beyond(first), bones[: 2 if limb.low == limb.tip else 3], strict=False)
    return spans


def flatten(rig: Rig, anatomy: Anatomy, view: Viewpoint, frames: Sequence[Frame]) -> Take:
    spans = spans_of(rig, anatomy, view)
    headings = {joint: _headings(span, view, frames) for joint, span in spans.items()}
    scale = _scale(rig, view, frames[0])
    travel = [dot(mean(f[leg.top] for leg in view.legs), view.across) * scale for f in frames]
    lowest = [min(dot(f[node], view.up) for node in _ends(anatomy, view)) * scale for f in frames]
    floor = sorted(lowest)[len(lowest) // 10]
    rows = (
        (_bounded(x - travel[0]), _bounded(max(0, low - floor - _FOOT_NOISE)), *_angles(rig, headings, tick))
        for tick, (x, low) in enumerate(zip(travel, lowest, strict=True))
    )
    return Take(tuple(joint.name for joint in rig.joints), tuple(rows))


def within_limits(rig: Rig, take: Take) -> tuple[Take, list[str]]:
    """The take with each joint held within the rig's limits, and the names of those that were not."""
    columns: list[Sequence[int]] = list(zip(*take.rows, strict=True))
    held = []
    for column, joint in enumerate(rig.joints, 2):
        if (
            joint.limits
            and not joint.limits[0] <= min(columns[column]) <= max(columns[column]) <= joint.limits[1]
        ):
            columns[column] = [min(max(angle, joint.limits[0]), joint.limits[1]) for angle in columns[column]]
            held.append(joint.name)
    return Take(take.joints, tuple(zip(*columns, strict=True))), held


def _ends(anatomy: Anatomy, view: Viewpoint) -> list[int]:
    """What can touch the ground. A root that stays on the floor through a jump is not among them."""
    limbs = (*view.arms, *view.legs)
    return [
        *(node for limb in limbs for node in (limb.top, limb.middle, limb.low, limb.tip)),
        *(anatomy.head or ()),
    ]


def _scale(rig: Rig, view: Viewpoint, frame: Frame) -> float:
    """How many mm one of the clip's units is, so that its legs are as long as the rig's."""
    leg = view.legs[0]
    theirs = math.dist(frame[leg.top], frame[leg.middle]) + math.dist(frame[leg.middle], frame[leg.low])
    ours = next(
        (sum(joint.length for joint in rig.beyond(first)) for first in rig.joints if first.bend < 0), 0
    )
    return ours / theirs if theirs else 0


def _headings(span: Span, view: Viewpoint, frames: Sequence[Frame]) -> list[int]:
    headings, before = [], (0.0, 0.0)
    for frame in frames:
        start, end = (mean(map(frame.__getitem__, nodes)) for nodes in span)
        bone: Vector = unit(minus(end, start))
        x, y = dot(bone, view.across), dot(bone, view.up)
        # A bone that points at the viewer has no heading to speak of, and would spin. It keeps its last.
        inertia = 3 * max(0, 0.5 - math.hypot(x, y))
        angle = math.atan2(y + inertia * before[1], x + inertia * before[0])
        before = math.cos(angle), math.sin(angle)
        headings.append(round(angle / math.tau * TURN))
    return headings


def _angles(rig: Rig, headings: Mapping[Joint, list[int]], tick: int) -> list[int]:
    rotations: list[int] = []
    angles = []
    for joint in rig.joints:
        inherited = 0 if joint.parent is None else rotations[joint.parent]
        rotations.append(headings[joint][tick] - joint.direction if joint in headings else inherited)
        angles.append(wrapped(rotations[-1] - inherited))
    return angles


def _bounded(mm: float) -> int:
    return round(max(-_LARGEST, min(_LARGEST, mm)))
