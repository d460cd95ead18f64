"""Turns positions in three dimensions into the angles of the rig's joints."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packs.animation.rig import Joint, Rig
from packs.animation.skeleton import wrap_angle
from packs.assets.takes import Take
from packs.base.units import TURN
from packs.importers.bvh.anatomy import Anatomy, Limb
from packs.importers.bvh.sampling import Frame
from packs.importers.bvh.vectors import Vector, direction, dot, mean
from packs.importers.bvh.viewing import Viewpoint

# A take's row holds the travel and the height, and then an angle for each joint.
FIRST_ANGLE_COLUMN = 2

# Captured feet hover and sink by about this much, which does not count as leaving the ground.
_FOOT_NOISE_MM = 40
# The largest travel or height that a take can hold.
_MAX_DISTANCE_MM = 32_767
# A bone that shows less than this share of its length is drawn towards its last heading, this strongly.
_MIN_VISIBLE_SHARE = 0.5
_INERTIA = 3


class ClipBone(NamedTuple):
    """A bone in the clip. It runs from the mean position of some nodes to the mean position of others."""

    start_nodes: tuple[int, ...]
    end_nodes: tuple[int, ...]


def match_bones(rig: Rig, anatomy: Anatomy, view: Viewpoint) -> dict[Joint, ClipBone]:
    """Return the clip's bone for each joint of the rig. A joint that gets none stays straight.

    Like the clip, the rig is read by its structure and not by its names.
    """
    hips = (view.legs[0].top, view.legs[1].top)
    shoulders = (view.arms[0].top, view.arms[1].top)
    root = rig.joints[0]
    bones = {}
    if anatomy.waist is None:
        bones[rig.chest] = ClipBone(hips, shoulders)
        bones[root] = ClipBone(hips, shoulders)
    else:
        bones[rig.chest] = ClipBone((anatomy.waist,), shoulders)
        bones[root] = ClipBone(hips, (anatomy.waist,))
    if anatomy.head is not None:
        bones[rig.head] = ClipBone((anatomy.head.base,), (anatomy.head.top,))
    # The figure has no width, so a limb starts partway to the body's middle, or it would lie along the trunk.
    # Repeating the limb's own top node pulls the mean towards it.
    for joint in rig.joints:
        if joint.bend > 0:
            limb = _choose_limb(view.arms, joint)
            start_nodes: tuple[int, ...] = (*shoulders, limb.top, limb.top, limb.top)
        elif joint.bend < 0:
            limb = _choose_limb(view.legs, joint)
            start_nodes = (*hips, limb.top)
        else:
            continue
        bones.update(zip(rig.beyond(joint), _limb_bones(limb, start_nodes), strict=False))
    return bones


def _choose_limb(limbs: tuple[Limb, Limb], joint: Joint) -> Limb:
    """Return the performer's left limb for a joint on the rig's far side, and otherwise the right limb."""
    right, left = limbs
    if joint.far:
        return left
    return right


def _limb_bones(limb: Limb, start_nodes: tuple[int, ...]) -> list[ClipBone]:
    """Return a limb's upper bone and lower bone, and its hand or foot if it has one."""
    bones = [ClipBone(start_nodes, (limb.middle,)), ClipBone((limb.middle,), (limb.low,))]
    if limb.tip != limb.low:
        bones.append(ClipBone((limb.low,), (limb.tip,)))
    return bones


def flatten(rig: Rig, anatomy: Anatomy, view: Viewpoint, frames: Sequence[Frame]) -> Take:
    """Return the take in which the rig copies the performer, as seen from the viewpoint."""
    headings = {}
    for joint, bone in match_bones(rig, anatomy, view).items():
        headings[joint] = _bone_headings(bone, view, frames)
    mm_per_unit = _mm_per_clip_unit(rig, view, frames[0])
    ground_nodes = _nodes_that_can_touch_ground(anatomy, view)
    hip_xs = []
    lowest_ys = []
    for frame in frames:
        hips = mean(frame[leg.top] for leg in view.legs)
        hip_xs.append(dot(hips, view.across) * mm_per_unit)
        lowest_y = min(dot(frame[node], view.up) for node in ground_nodes)
        lowest_ys.append(lowest_y * mm_per_unit)
    # The floor is the height that the performer is below in only a tenth of the frames.
    floor_y = sorted(lowest_ys)[len(lowest_ys) // 10]
    rows = []
    for tick in range(len(frames)):
        travel = _to_take_distance(hip_xs[tick] - hip_xs[0])
        height = _to_take_distance(max(0, lowest_ys[tick] - floor_y - _FOOT_NOISE_MM))
        rows.append((travel, height, *_joint_angles(rig, headings, tick)))
    return Take(tuple(joint.name for joint in rig.joints), tuple(rows))


def clamp_to_joint_limits(rig: Rig, take: Take) -> tuple[Take, list[str]]:
    """Return the take with each angle kept within the rig's limits, and the names of the joints that changed."""
    columns: list[Sequence[int]] = list(zip(*take.rows, strict=True))
    clamped_joints = []
    for column, joint in enumerate(rig.joints, start=FIRST_ANGLE_COLUMN):
        if not joint.limits:
            continue
        low, high = joint.limits
        angles = columns[column]
        if min(angles) < low or max(angles) > high:
            columns[column] = [min(max(angle, low), high) for angle in angles]
            clamped_joints.append(joint.name)
    rows = tuple(zip(*columns, strict=True))
    return Take(take.joints, rows), clamped_joints


def _nodes_that_can_touch_ground(anatomy: Anatomy, view: Viewpoint) -> list[int]:
    """Return the nodes of the limbs and the head. The root is left out: it may stay on the floor in a jump."""
    nodes: list[int] = []
    for limb in view.arms + view.legs:
        nodes.extend((limb.top, limb.middle, limb.low, limb.tip))
    if anatomy.head is not None:
        nodes.extend(anatomy.head)
    return nodes


def _mm_per_clip_unit(rig: Rig, view: Viewpoint, frame: Frame) -> float:
    """Return the scale at which the performer's legs are as long as the rig's."""
    leg = view.legs[0]
    thigh_length = math.dist(frame[leg.top], frame[leg.middle])
    shin_length = math.dist(frame[leg.middle], frame[leg.low])
    leg_length = thigh_length + shin_length
    if leg_length == 0:
        return 0
    return _rig_leg_length(rig) / leg_length


def _rig_leg_length(rig: Rig) -> int:
    """Return the length of the rig's first leg in millimetres, or 0 if it has no leg."""
    for joint in rig.joints:
        if joint.bend < 0:
            return sum(leg_joint.length for leg_joint in rig.beyond(joint))
    return 0


def _bone_headings(bone: ClipBone, view: Viewpoint, frames: Sequence[Frame]) -> list[int]:
    """Return the direction of a bone in the picture at each tick, in the game's angle units."""
    headings = []
    last_x = 0.0
    last_y = 0.0
    for frame in frames:
        start = _mean_position(frame, bone.start_nodes)
        end = _mean_position(frame, bone.end_nodes)
        pointing = direction(start, end)
        x = dot(pointing, view.across)
        y = dot(pointing, view.up)
        # A bone that points at the viewer has almost no heading, and would spin. It keeps its last heading.
        inertia = _INERTIA * max(0, _MIN_VISIBLE_SHARE - math.hypot(x, y))
        angle = math.atan2(y + inertia * last_y, x + inertia * last_x)
        last_x = math.cos(angle)
        last_y = math.sin(angle)
        headings.append(round(angle / math.tau * TURN))
    return headings


def _mean_position(frame: Frame, nodes: tuple[int, ...]) -> Vector:
    return mean([frame[node] for node in nodes])


def _joint_angles(rig: Rig, headings: Mapping[Joint, list[int]], tick: int) -> list[int]:
    """Return the angle of each joint at one tick, relative to its parent."""
    # Each joint's rotation from its rest direction, including the rotations of its parents.
    rotations: list[int] = []
    angles = []
    for joint in rig.joints:
        parent_rotation = 0
        if joint.parent is not None:
            parent_rotation = rotations[joint.parent]
        rotation = parent_rotation
        if joint in headings:
            rotation = headings[joint][tick] - joint.direction
        rotations.append(rotation)
        angles.append(wrap_angle(rotation - parent_rotation))
    return angles


def _to_take_distance(millimetres: float) -> int:
    """Round a distance, and keep it within the range that a take can hold."""
    return round(max(-_MAX_DISTANCE_MM, min(_MAX_DISTANCE_MM, millimetres)))
