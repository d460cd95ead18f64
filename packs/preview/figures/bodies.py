"""The stick figure: its bones in their colours, and its face."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from math import dist

from packs.animation import rig
from packs.animation.materials import Finish
from packs.animation.skeleton import Body, Bone
from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE
from packs.preview.colours import Colour, darken, is_light
from packs.preview.geometry import arc, bounds, cut_to, heading, scene_point
from packs.preview.scene import Capsule, Ellipse, Group, Point, Polygon, Shape, Stroke, circle

INK = "#14121f"
# In metres: the rim that keeps a figure clear of any background.
RIM = 0.016
# In mm: the step at which materials are sampled.
_STRIP = 10


def figure(body: Body, colour: Colour, finish: Finish, *, flat: bool = False) -> list[Shape]:
    """A `flat` figure has no rim and no shading, as a silhouette or a ghost."""
    # Far limbs, then the trunk and head, then near limbs with the arm last.
    bones = sorted(
        body.bones, key=lambda b: (not b.joint.far, b.joint.opposite != b.joint.name, -_limb(b, body))
    )
    rim = RIM * (1.8 if finish.outline else 1)
    shapes: list[Shape] = [] if flat else [_outline(bone, rim, finish.outline or INK) for bone in bones]
    for bone in bones:
        # The near forearm has a rim of its own, to tell it from the head or trunk that it crosses.
        if not flat and bone.joint.bend > 0 and not bone.joint.far:
            lower = (b for b in bones if b is not bone and _limb(b, body) == bone.joint.index)
            shapes += (_outline(b, 0.7 * RIM, finish.outline or INK) for b in lower)
        shade = (
            0 if flat else 0.26 if bone.joint.far else 0.07 if bone.joint.opposite == bone.joint.name else 0
        )
        shapes.append(bone_shape(bone, colour, finish, shade))
    return (
        shapes if finish.opacity >= PLAIN_ONE else [Group(tuple(shapes), opacity=finish.opacity / PLAIN_ONE)]
    )


def _limb(bone: Bone, body: Body) -> int:
    """The index of the first bone of its limb, or 0 on the trunk."""
    joint = bone.joint
    while not joint.bend and joint.parent is not None:
        joint = body.bones[joint.parent].joint
    return joint.index


def _outline(bone: Bone, rim: float, colour: Colour) -> Shape:
    start, end, radius = scene_point(bone.start), scene_point(bone.end), bone.joint.radius / 1000 + rim
    return circle(end, radius, colour) if bone.joint.face else Capsule(start, end, radius, colour)


def bone_shape(bone: Bone, colour: Colour, finish: Finish, shade: float = 0) -> Shape:
    if not finish.coats:
        return _outline(bone, 0, darken(colour, shade))
    joint, start, end = bone.joint, scene_point(bone.start), scene_point(bone.end)
    length, radius = dist(start, end), joint.radius / 1000
    back = arc((length if joint.face else 0, 0), radius, 0.25, 0.75, 16 if joint.face else 6)
    outline = [*back, *arc((length, 0), radius, -0.25, 0.25, len(back))]
    coat = partial(finish.colour, colour, joint=joint.name)
    bands = banded(outline, lambda along: darken(coat(joint.depth + along), shade))
    return Group(tuple(bands), start, heading(start, end))


def banded(outline: list[Point], colour_at: Callable[[int], Colour]) -> Iterator[Shape]:
    """A polygon in bands from left to right. Each band runs on under the next, so that no seam shows."""
    x0, y0, x1, y1 = bounds(outline)
    first = int(x0 * 1000 // _STRIP) * _STRIP
    for colour, strips in groupby(range(first, int(x1 * 1000) + 1, _STRIP), colour_at):
        left = next(strips) / 1000
        yield Polygon(tuple(cut_to(outline, left, y0 - 1, x1 + 1, y1 + 1)), colour)


def shadow(body: Body) -> Shape:
    xs = [bone.end[0] / 1000 for bone in body.bones if not bone.severed] or [body.hips[0] / 1000]
    size = 1 / (1 + body.pose.lift / 800)
    return Ellipse(
        ((min(xs) + max(xs)) / 2, -0.03), (size * ((max(xs) - min(xs)) / 2 + 0.2), size * 0.06), "#00000048"
    )


def face(body: Body, head: rig.Joint, expression: str, colour: Colour | None, skin: Colour) -> Shape:
    """Drawn on a head of radius 1, turned three quarters towards the viewer."""
    ink = colour or (INK if is_light(skin) else "#ffffff")
    eyes, brows, mouth = _EXPRESSIONS.get(expression, _EXPRESSIONS["calm"])
    shapes: list[Shape] = [Stroke(mouth, 0.11, ink)] if len(mouth) < 6 else [Polygon(mouth, ink)]
    for eye, x, inward in zip(eyes, (0.08, 0.62), (1, -1), strict=True):
        shapes += _eye(eye, x, ink)
        if brows:
            shapes.append(
                Stroke(((x - 0.16, 0.46 + inward * brows), (x + 0.16, 0.46 - inward * brows)), 0.09, ink)
            )
    bone = body.bones[head.index]
    angle = body.facing * bone.rotation / TURN
    return Group(tuple(shapes), scene_point(bone.end), angle, head.radius / 1000, mirrored=body.facing < 0)


def _eye(kind: str, x: float, ink: Colour) -> list[Shape]:
    if kind == "x":
        return [
            Stroke(((x - 0.14, 0.18 - side), (x + 0.14, 0.18 + side)), 0.09, ink) for side in (0.14, -0.14)
        ]
    if kind == "^":
        return [Stroke(arc((x, 0.1), 0.15, 0, 0.5, 4), 0.09, ink)]
    if kind == "-":
        return [Stroke(((x - 0.15, 0.22), (x + 0.15, 0.22)), 0.09, ink), circle((x + 0.05, 0.14), 0.09, ink)]
    return [Ellipse((x, 0.18), (0.15, 0.22) if kind == "O" else (0.1, 0.14), ink)]


_SMILE, _FROWN = arc((0.33, -0.1), 0.36, 0.58, 0.92, 4), arc((0.33, -0.72), 0.34, 0.12, 0.38, 4)
# Two eyes, the slant of the brows, and the mouth: a line, or with six points or more an open one.
_EXPRESSIONS: dict[str, tuple[str, float, tuple[Point, ...]]] = {
    "calm": ("oo", 0, ((0.15, -0.36), (0.52, -0.36))),
    "happy": ("^^", 0, arc((0.33, -0.2), 0.38, 0.5, 1, 8)),
    "smug": ("--", 0, ((0.02, -0.24), (0.2, -0.38), (0.56, -0.4))),
    "angry": ("oo", 0.09, _FROWN),
    "shocked": ("OO", 0, arc((0.33, -0.45), 0.2, 0, 1, 10)),
    "sad": ("oo", -0.07, _FROWN),
    "wink": ("^o", 0, _SMILE),
    "dead": ("xx", 0, _FROWN),
}
