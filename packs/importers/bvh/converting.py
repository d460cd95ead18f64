"""Converts a BVH file to a take, and tells the author what was guessed and what was left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packs.animation.rig import Joint, Rig
from packs.assets.takes import Take
from packs.base.hints import listed
from packs.importers.bvh.anatomy import Anatomy, find_anatomy
from packs.importers.bvh.flattening import ClipBone, clamp_to_joint_limits, flatten, match_bones
from packs.importers.bvh.reading import Node, read_clip
from packs.importers.bvh.sampling import sample_clip
from packs.importers.bvh.viewing import Side, UpAxis, choose_viewpoint

_MAX_UNUSED_JOINTS_LISTED = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversion:
    """A take, with sentences for the author about how it was made."""

    take: Take
    # For each joint of the rig, the name of the clip's joint at which its bone starts.
    joints: dict[str, str]
    guessed: list[str]
    left_out: list[str]


def convert_bvh(
    data: bytes, rig: Rig, *, up: UpAxis | None = None, side: Side | None = None, limited: bool = False
) -> Conversion:
    """Convert the bytes of a BVH file to a take on the rig. Raises Refusal.

    `up` and `side` are guessed when they are None. A `limited` take keeps within the rig's joint limits, as a
    taunt must.
    """
    clip = read_clip(data)
    sampled = sample_clip(clip)
    anatomy = find_anatomy(clip.nodes, sampled.frames)
    view = choose_viewpoint(anatomy, sampled.frames, up, side)
    take = flatten(rig, anatomy, view, sampled.frames)
    bones = match_bones(rig, anatomy, view)
    joints = _match_joint_names(rig, clip.nodes, anatomy, bones)

    matches = ", ".join(f"{rig_name} is {clip_name}" for rig_name, clip_name in joints.items())
    guessed = [f"By the skeleton's shape: {matches}."]
    if up is None:
        guessed.append(
            f"Up is {view.up_axis}, since the shoulders are that way from the feet. --up overrides it."
        )
    if side is None:
        guessed.append(f"It is seen from the {view.side}, where the body moves most. --view overrides it.")

    left_out = list(sampled.left_out)
    left_out.append("Depth: twists, and movement towards the viewer.")
    left_out.extend(_describe_unmatched_joints(rig, clip.nodes, anatomy, bones))
    if limited:
        take, clamped_joints = clamp_to_joint_limits(rig, take)
        if clamped_joints:
            left_out.append(f"Bends beyond the rig's limits, in {listed(clamped_joints)}.")
    return Conversion(take=take, joints=joints, guessed=guessed, left_out=left_out)


def _match_joint_names(
    rig: Rig, nodes: Sequence[Node], anatomy: Anatomy, bones: Mapping[Joint, ClipBone]
) -> dict[str, str]:
    """Return the name of the clip's joint for each joint of the rig that has one."""
    root = rig.joints[0]
    names = {root.name: nodes[anatomy.hips].name}
    for joint in rig.joints[1:]:
        if joint not in bones:
            continue
        node = nodes[bones[joint].start_nodes[-1]]
        # A hand and the base of its fingers may be in one place. The wrist then goes by the hand's name.
        if joint.grips and node.parent and not any(node.offset):
            node = nodes[node.parent]
        names[joint.name] = node.name
    if anatomy.waist is None:
        names[rig.chest.name] = names[root.name]
    return names


def _describe_unmatched_joints(
    rig: Rig, nodes: Sequence[Node], anatomy: Anatomy, bones: Mapping[Joint, ClipBone]
) -> list[str]:
    """Return sentences about the joints that only the clip has, and those that only the rig has."""
    sentences = []
    only_in_clip = []
    for index, node in enumerate(nodes):
        if node.name and index not in anatomy.used_nodes:
            only_in_clip.append(node.name)
    if only_in_clip:
        names = listed(only_in_clip, most=_MAX_UNUSED_JOINTS_LISTED)
        sentences.append(f"Joints that the rig has no place for: {names}.")
    only_in_rig = []
    for joint in rig.joints:
        if joint not in bones:
            only_in_rig.append(joint.name)
    if only_in_rig:
        sentences.append(f"The clip has no bone for {listed(only_in_rig)}, which stay straight.")
    return sentences
