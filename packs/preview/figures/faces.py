"""Draws a figure's face. The numbers here are for a head of radius 1, turned three quarters towards the viewer."""

from dataclasses import dataclass
from typing import Literal

from packs.animation.cast import Expression
from packs.animation.rig import Joint
from packs.animation.skeleton import Body
from packs.base.trig import TURN
from packs.preview.colours import WHITE, Colour, is_light
from packs.preview.figures.bodies import INK
from packs.preview.geometry import MM_PER_METRE, arc, scene_point
from packs.preview.scene import Ellipse, Group, Point, Polygon, Shape, Stroke, circle

_Eye = Literal["open", "wide", "smiling", "half-shut", "crossed"]

_BACK_EYE_X = 0.08
_FRONT_EYE_X = 0.62
_LINE_WIDTH = 0.09
_MOUTH_LINE_WIDTH = 0.11


@dataclass(frozen=True, slots=True, kw_only=True)
class _Face:
    """The features of one expression."""

    back_eye: _Eye = "open"
    front_eye: _Eye = "open"
    # How far the brows slope down towards the nose. At 0 there are no brows.
    brow_slant: float = 0
    # The points of a line, or of the outline of an open mouth.
    mouth: tuple[Point, ...]
    mouth_is_open: bool = False


_SMILE = arc((0.33, -0.1), 0.36, 0.58, 0.92, steps=4)
_FROWN = arc((0.33, -0.72), 0.34, 0.12, 0.38, steps=4)
_GRIN = arc((0.33, -0.2), 0.38, 0.5, 1, steps=8)
_GASP = arc((0.33, -0.45), 0.2, 0, 1, steps=10)
_SMIRK = ((0.02, -0.24), (0.2, -0.38), (0.56, -0.4))
_FACES = {
    "calm": _Face(mouth=((0.15, -0.36), (0.52, -0.36))),
    "happy": _Face(back_eye="smiling", front_eye="smiling", mouth=_GRIN, mouth_is_open=True),
    "smug": _Face(back_eye="half-shut", front_eye="half-shut", mouth=_SMIRK),
    "angry": _Face(brow_slant=0.09, mouth=_FROWN),
    "shocked": _Face(back_eye="wide", front_eye="wide", mouth=_GASP, mouth_is_open=True),
    "sad": _Face(brow_slant=-0.07, mouth=_FROWN),
    "wink": _Face(back_eye="smiling", mouth=_SMILE),
    "dead": _Face(back_eye="crossed", front_eye="crossed", mouth=_FROWN),
}


def face_shape(body: Body, head: Joint, expression: Expression, head_colour: Colour) -> Shape:
    """Return the mouth, eyes and brows of an expression, placed on the body's head."""
    if expression.colour:
        ink = expression.colour
    elif is_light(head_colour):
        ink = INK
    else:
        ink = WHITE
    face = _FACES.get(expression.name, _FACES["calm"])
    shapes = [_mouth_shape(face, ink)]
    shapes += _eye_shapes(face.back_eye, _BACK_EYE_X, ink)
    shapes += _brow_shapes(face.brow_slant, _BACK_EYE_X, ink)
    shapes += _eye_shapes(face.front_eye, _FRONT_EYE_X, ink)
    shapes += _brow_shapes(-face.brow_slant, _FRONT_EYE_X, ink)
    bone = body.bones[head.index]
    return Group(
        tuple(shapes),
        at=scene_point(bone.end),
        angle=body.facing * bone.rotation / TURN,
        scale=head.radius / MM_PER_METRE,
        mirrored=body.facing < 0,
    )


def _mouth_shape(face: _Face, ink: Colour) -> Shape:
    if face.mouth_is_open:
        return Polygon(face.mouth, ink)
    return Stroke(face.mouth, _MOUTH_LINE_WIDTH, ink)


def _brow_shapes(slant: float, x: float, ink: Colour) -> list[Shape]:
    """Return a brow that slopes down towards the front by `slant`, or no brow if that is 0."""
    if not slant:
        return []
    return [Stroke(((x - 0.16, 0.46 + slant), (x + 0.16, 0.46 - slant)), _LINE_WIDTH, ink)]


def _eye_shapes(eye: _Eye, x: float, ink: Colour) -> list[Shape]:
    if eye == "crossed":
        left = x - 0.14
        right = x + 0.14
        bottom = 0.18 - 0.14
        top = 0.18 + 0.14
        rising = Stroke(((left, bottom), (right, top)), _LINE_WIDTH, ink)
        falling = Stroke(((left, top), (right, bottom)), _LINE_WIDTH, ink)
        return [rising, falling]
    if eye == "smiling":
        return [Stroke(arc((x, 0.1), 0.15, 0, 0.5, steps=4), _LINE_WIDTH, ink)]
    if eye == "half-shut":
        lid = Stroke(((x - 0.15, 0.22), (x + 0.15, 0.22)), _LINE_WIDTH, ink)
        pupil = circle((x + 0.05, 0.14), 0.09, ink)
        return [lid, pupil]
    if eye == "wide":
        return [Ellipse((x, 0.18), (0.15, 0.22), ink)]
    return [Ellipse((x, 0.18), (0.1, 0.14), ink)]
