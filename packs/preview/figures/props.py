"""Weapons, props and art."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from packs.animation.materials import Finish
from packs.animation.props import Prop
from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE
from packs.model.content import Content
from packs.preview.colours import Colour
from packs.preview.figures.bodies import INK, RIM, banded
from packs.preview.geometry import arc, scene_point
from packs.preview.scene import Group, Polygon, Shape, Sprite, Stroke, circle

Outline = Mapping[str, Any]


def prop_shape(content: Content, prop: Prop, finish: Finish, silhouette: Colour | None = None) -> Shape:
    slots, place = prop.cue.slots, prop.place
    shapes: list[Shape] = []
    if slots["image"]:
        shapes.append(
            Sprite(content.asset(slots["image"]).data, (0, 0), scene_point(slots["size"]), tint=silhouette)
        )
    if silhouette:
        shapes += [_plain(shape, silhouette) for shape in prop.shapes]
    else:
        shapes += model_shapes(prop.shapes, prop.colour, finish)
    return Group(
        tuple(shapes),
        scene_point(place.point),
        place.facing * place.angle / TURN,
        prop.scale / PLAIN_ONE,
        mirrored=place.facing < 0,
        opacity=prop.opacity * finish.opacity / PLAIN_ONE**2,
    )


def model_shapes(shapes: Sequence[Outline], colour: Colour, finish: Finish) -> Iterator[Shape]:
    """Materials cover the shapes that have no colour of their own."""
    for shape in shapes:
        # A rim would show through a see-through shape, and darken it.
        if (shape.get("colour") or colour).endswith("ff"):
            yield _rim(shape, finish.outline or INK)
    coat = partial(finish.colour, colour)
    for shape in shapes:
        if shape.get("colour") or not finish.coats:
            yield _plain(shape, shape.get("colour") or colour)
        elif shape["kind"] == "line":
            yield _plain(shape, coat(sum(x for x, _ in shape["points"]) // len(shape["points"])))
        elif shape["kind"] == "circle":
            yield from banded(list(arc(scene_point(shape["at"]), shape["radius"] / 1000, 0, 1)), coat)
        else:
            yield from banded([scene_point(point) for point in shape["points"]], coat)


def _plain(shape: Outline, colour: Colour) -> Shape:
    if shape["kind"] == "circle":
        return circle(scene_point(shape["at"]), shape["radius"] / 1000, colour)
    points = tuple(map(scene_point, shape["points"]))
    return (
        Stroke(points, shape["width"] / 1000, colour) if shape["kind"] == "line" else Polygon(points, colour)
    )


def _rim(shape: Outline, colour: Colour) -> Shape:
    rim = 0.75 * RIM
    if shape["kind"] == "circle":
        return circle(scene_point(shape["at"]), shape["radius"] / 1000 + rim, colour)
    width = shape.get("width", 0) / 1000 + 2 * rim
    return Stroke(tuple(map(scene_point, shape["points"])), width, colour, closed=shape["kind"] == "polygon")
