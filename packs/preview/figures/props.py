"""Draws weapons, props and art."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from packs.animation.materials import Finish
from packs.animation.props import Prop
from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE
from packs.model.content import Content
from packs.preview.colours import Colour
from packs.preview.figures.bodies import INK, RIM_WIDTH, colour_bands
from packs.preview.geometry import MM_PER_METRE, arc, scene_point
from packs.preview.scene import Group, Point, Polygon, Shape, Sprite, Stroke, circle

# A circle, line or polygon as a document or the rig writes it, in mm.
StoredShape = Mapping[str, Any]

_PROP_RIM_WIDTH = 0.75 * RIM_WIDTH


def prop_shape(content: Content, prop: Prop, finish: Finish, silhouette: Colour | None = None) -> Shape:
    """Return a prop's image and shapes at its place on the stage. With a `silhouette`, it is all that colour."""
    slots = prop.attachment.slots
    shapes: list[Shape] = []
    if slots["image"]:
        image_file = content.asset(slots["image"]).data
        shapes.append(Sprite(image_file, (0, 0), scene_point(slots["size"]), tint=silhouette))
    if silhouette:
        shapes += [_plain_shape(shape, silhouette) for shape in prop.shapes]
    else:
        shapes += model_shapes(prop.shapes, prop.colour, finish)
    place = prop.place
    return Group(
        tuple(shapes),
        at=scene_point(place.point),
        angle=place.facing * place.angle / TURN,
        scale=prop.scale / PLAIN_ONE,
        mirrored=place.facing < 0,
        opacity=prop.opacity * finish.opacity / PLAIN_ONE**2,
    )


def model_shapes(shapes: Sequence[StoredShape], colour: Colour, finish: Finish) -> Iterator[Shape]:
    """Yield a rim around a model, and then its shapes.

    A shape that has no colour of its own takes `colour`, with the finish's materials over that.
    """
    for shape in shapes:
        is_opaque = (shape.get("colour") or colour).endswith("ff")
        # A rim would show through a see-through shape, and darken it.
        if is_opaque:
            yield _rim_shape(shape, finish.outline or INK)
    for shape in shapes:
        if shape.get("colour"):
            yield _plain_shape(shape, shape["colour"])
        elif finish.coats:
            yield from _coated_shapes(shape, colour, finish)
        else:
            yield _plain_shape(shape, colour)


def _coated_shapes(shape: StoredShape, colour: Colour, finish: Finish) -> Iterator[Shape]:
    """Yield a shape in bands of its materials' colours. A line takes the one colour that is at its middle."""
    colour_at = partial(finish.colour, colour)
    if shape["kind"] == "line":
        middle_x = sum(x for x, _ in shape["points"]) // len(shape["points"])
        yield _plain_shape(shape, colour_at(middle_x))
        return
    if shape["kind"] == "circle":
        outline = arc(scene_point(shape["at"]), shape["radius"] / MM_PER_METRE, 0, 1)
    else:
        outline = _scene_points(shape)
    yield from colour_bands(list(outline), colour_at)


def _plain_shape(shape: StoredShape, colour: Colour) -> Shape:
    """Return a stored shape as a scene's shape, in one colour."""
    if shape["kind"] == "circle":
        return circle(scene_point(shape["at"]), shape["radius"] / MM_PER_METRE, colour)
    if shape["kind"] == "line":
        return Stroke(_scene_points(shape), shape["width"] / MM_PER_METRE, colour)
    return Polygon(_scene_points(shape), colour)


def _rim_shape(shape: StoredShape, colour: Colour) -> Shape:
    """Return a shape that sticks out a little all round this one, to be drawn under it."""
    if shape["kind"] == "circle":
        return circle(scene_point(shape["at"]), shape["radius"] / MM_PER_METRE + _PROP_RIM_WIDTH, colour)
    width = shape.get("width", 0) / MM_PER_METRE + 2 * _PROP_RIM_WIDTH
    return Stroke(_scene_points(shape), width, colour, closed=shape["kind"] == "polygon")


def _scene_points(shape: StoredShape) -> tuple[Point, ...]:
    """Return the points of a line or a polygon, in metres."""
    return tuple(map(scene_point, shape["points"]))
