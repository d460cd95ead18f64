"""From the bytes of a BVH file to a take, with an account of what was guessed and left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from packs.animation.rig import Joint, Rig
from packs.assets.takes import Take
from packs.base.hints import listed
from packs.importers.bvh.anatomy import find_anatomy
from packs.importers.bvh.flattening import flatten, spans_of, within_limits
from packs.importers.bvh.reading import Node, read_clip
from packs.importers.bvh.sampling import sample_clip
from packs.importers.bvh.viewing import Side, UpAxis, choose_viewpoint


@dataclass(frozen=True, slots=True, kw_only=True)
class Conversion:
    take: Take
    # For each joint of the rig, the clip's joint that its bone starts at.
    joints: dict[str, str]
    guessed: list[str]
    left_out: list[str]


def convert(
    data: bytes, rig: Rig, *, up: UpAxis | None = None, side: Side | None = None, limited: bool = False
) -> Conversion:
    """A `limited` take keeps within the rig's joint limits, as a taunt must."""
    clip = read_clip(data)
    sampled = sample_clip(clip)
    anatomy = find_anatomy(clip.nodes, sampled.ticks)
    view = choose_viewpoint(anatomy, sampled.ticks, up, side)
    take, spans = flatten(rig, anatomy, view, sampled.ticks), spans_of(rig, anatomy, view)
    joints = {
        joint.name: _name(clip.nodes, spans[joint][0][-1], joint)
        for joint in rig.joints[1:]
        if joint in spans
    }
    joints = {rig.joints[0].name: clip.nodes[anatomy.hips].name, **joints}
    if anatomy.waist is None:
        joints[rig.chest.name] = joints[rig.joints[0].name]
    guessed = [
        f"By the skeleton's shape: {', '.join(f'{ours} is {theirs}' for ours, theirs in joints.items())}."
    ]
    if not up:
        guessed.append(
            f"Up is {view.up_axis}, since the shoulders are that way from the feet. --up overrides it."
        )
    if not side:
        guessed.append(f"It is seen from the {view.side}, where the limbs move most. --view overrides it.")
    left_out = [*sampled.left_out, "Depth: twists, and movement towards the viewer."]
    if unused := [
        node.name for index, node in enumerate(clip.nodes) if node.name and index not in anatomy.used
    ]:
        left_out.append(f"Joints that the rig has no place for: {listed(unused, most=12)}.")
    if missing := [joint.name for joint in rig.joints if joint not in spans]:
        left_out.append(f"The clip has no bone for {listed(missing)}, which stay straight.")
    if limited:
        take, held = within_limits(rig, take)
        left_out += [f"Bends beyond the rig's limits, in {listed(held)}."] if held else []
    return Conversion(take=take, joints=joints, guessed=guessed, left_out=left_out)


def _name(nodes: Sequence[Node], index: int, joint: Joint) -> str:
    """Of two joints in one place, such as a hand and the base of its fingers, a wrist goes by the first."""
    node = nodes[index]
    return nodes[node.parent].name if joint.grips and node.parent and not any(node.offset) else node.name
