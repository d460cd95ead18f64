"""Draws the stick figure: its bones in their colours, and its shadow."""

from collections.abc import Callable, Iterator
from itertools import groupby
from math import dist

from packs.animation.materials import Finish
from packs.animation.rig import Joint
from packs.animation.skeleton import Body, Bone
from packs.base.units import PLAIN_ONE
from packs.preview.colours import Colour, darken
from packs.preview.geometry import MM_PER_METRE, arc, bounds, clip_polygon, heading, scene_point
from packs.preview.scene import Capsule, Ellipse, Group, Point, Polygon, Shape, circle

# The near-black of rims and faces.
INK = "#14121f"
# In metres: the width of the rim that keeps a figure clear of any background.
RIM_WIDTH = 0.016
# How much darker than the near limbs the rest of a figure is.
_FAR_LIMB_SHADE = 0.26
_TRUNK_SHADE = 0.07
# In mm: the step at which materials are sampled.
_BAND_WIDTH = 10
# In mm: the height at which a figure's shadow is half its full size.
_HALF_SHADOW_LIFT = 800


def figure_shapes(body: Body, colour: Colour, finish: Finish, *, flat: bool = False) -> list[Shape]:
    """Return the shapes of a figure, without its face.

    A `flat` figure, such as a silhouette or a ghost, has no rim and no shading.
    """
    bones = sorted(body.bones, key=lambda bone: _drawing_order(bone, body))
    if flat:
        shapes = [bone_shape(bone, colour, finish) for bone in bones]
    else:
        shapes = _shaded_shapes(body, bones, colour, finish)
    if finish.opacity < PLAIN_ONE:
        return [Group(tuple(shapes), opacity=finish.opacity / PLAIN_ONE)]
    return shapes


def _shaded_shapes(body: Body, bones: list[Bone], colour: Colour, finish: Finish) -> list[Shape]:
    """Return a rim around the whole figure, and then the bones over it in the order given."""
    rim_colour = finish.outline or INK
    rim_width = RIM_WIDTH
    if finish.outline:
        rim_width *= 1.8
    shapes = [_plain_bone_shape(bone, rim_colour, rim_width) for bone in bones]
    for bone in bones:
        is_near_upper_arm = bone.joint.bend > 0 and not bone.joint.far
        if is_near_upper_arm:
            # The rest of that arm has a rim of its own, to tell it from the head or trunk that it crosses.
            for other in bones:
                if other is not bone and _limb_index(other, body) == bone.joint.index:
                    shapes.append(_plain_bone_shape(other, rim_colour, 0.7 * RIM_WIDTH))
        shapes.append(bone_shape(bone, colour, finish, _shade_of(bone.joint)))
    return shapes


def _drawing_order(bone: Bone, body: Body) -> tuple[bool, bool, int]:
    """Return a sort key that puts far limbs first, then the trunk and head, then near limbs with the arm last."""
    return not bone.joint.far, not _is_on_trunk(bone.joint), -_limb_index(bone, body)


def _is_on_trunk(joint: Joint) -> bool:
    """Return whether a joint has no twin on the other side, as the hips, chest and head have none."""
    return joint.opposite == joint.name


def _shade_of(joint: Joint) -> float:
    """Return the share of black to mix into a joint's bone, so that it looks further away."""
    if joint.far:
        return _FAR_LIMB_SHADE
    if _is_on_trunk(joint):
        return _TRUNK_SHADE
    return 0


def _limb_index(bone: Bone, body: Body) -> int:
    """Return the index of the first joint of a bone's limb, or 0 for a bone of the trunk."""
    joint = bone.joint
    while not joint.bend and joint.parent is not None:
        joint = body.bones[joint.parent].joint
    return joint.index


def _plain_bone_shape(bone: Bone, colour: Colour, extra_radius: float = 0) -> Shape:
    """Return a bone in one colour: a disc for the head, and a capsule for any other."""
    end = scene_point(bone.end)
    radius = bone.joint.radius / MM_PER_METRE + extra_radius
    if bone.joint.face:
        return circle(end, radius, colour)
    return Capsule(scene_point(bone.start), end, radius, colour)


def bone_shape(bone: Bone, colour: Colour, finish: Finish, shade: float = 0) -> Shape:
    """Return one bone, painted with the finish's materials and darkened by the share `shade`."""
    if not finish.coats:
        return _plain_bone_shape(bone, darken(colour, shade))
    joint = bone.joint
    start = scene_point(bone.start)
    end = scene_point(bone.end)
    length = dist(start, end)
    radius = joint.radius / MM_PER_METRE
    # The outline is built lying along the x axis, and is turned into place once it is painted.
    if joint.face:
        start_cap = arc((length, 0), radius, 0.25, 0.75, steps=16)
    else:
        start_cap = arc((0, 0), radius, 0.25, 0.75, steps=6)
    end_cap = arc((length, 0), radius, -0.25, 0.25, steps=len(start_cap))

    def colour_at(along: int) -> Colour:
        return darken(finish.colour(colour, joint.depth + along, joint.name), shade)

    bands = colour_bands([*start_cap, *end_cap], colour_at)
    return Group(tuple(bands), start, heading(start, end))


def colour_bands(outline: list[Point], colour_at: Callable[[int], Colour]) -> Iterator[Shape]:
    """Yield a polygon as upright bands, from left to right. `colour_at` gives the colour at each x, in mm.

    Each band runs on under the next, so that no seam shows.
    """
    x0, y0, x1, y1 = bounds(outline)
    first_mm = int(x0 * MM_PER_METRE // _BAND_WIDTH) * _BAND_WIDTH
    last_mm = int(x1 * MM_PER_METRE)
    for colour, positions in groupby(range(first_mm, last_mm + 1, _BAND_WIDTH), colour_at):
        left = next(positions) / MM_PER_METRE
        band = clip_polygon(outline, left, y0 - 1, x1 + 1, y1 + 1)
        yield Polygon(tuple(band), colour)


def shadow_shape(body: Body) -> Shape:
    """Return the shadow on the ground under a figure. It shrinks as the figure rises."""
    xs = [bone.end[0] for bone in body.attached_bones]
    left = min(xs, default=body.hips[0]) / MM_PER_METRE
    right = max(xs, default=body.hips[0]) / MM_PER_METRE
    scale = 1 / (1 + body.pose.lift / _HALF_SHADOW_LIFT)
    centre = ((left + right) / 2, -0.03)
    radii = (scale * ((right - left) / 2 + 0.2), scale * 0.06)
    return Ellipse(centre, radii, "#00000048")
