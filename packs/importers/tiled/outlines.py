"""Works out the outline of a Tiled object."""

import math
from collections.abc import Callable

from packs.importers.tiled.fields import read_number, to_number
from packs.importers.tiled.files import TiledJson
from packs.importers.tiled.source import Outline, OutlineKind, Pixels

# Takes an x and a y, and returns where that point goes.
Transform = Callable[[float, float], Pixels]

UNIT_SQUARE = Outline(OutlineKind.AREA, ((0, 0), (1, 0), (1, 1), (0, 1)))
_ELLIPSE_CORNERS = 16


def transform_outline(outline: Outline, transform: Transform) -> Outline:
    return Outline(outline.kind, tuple(transform(x, y) for x, y in outline.points))


def read_object_outline(tiled_object: TiledJson) -> Outline:
    """Return the outline of an object that is not a tile, in its place and with its rotation."""
    return transform_outline(_read_unplaced_outline(tiled_object), read_placement(tiled_object))


def read_placement(tiled_object: TiledJson) -> Transform:
    """Return the transform that gives a point of the object the object's rotation and position."""
    left = read_number(tiled_object, "x")
    top = read_number(tiled_object, "y")
    angle = math.radians(read_number(tiled_object, "rotation"))
    cos = math.cos(angle)
    sin = math.sin(angle)

    def place(x: float, y: float) -> Pixels:
        return left + x * cos - y * sin, top + x * sin + y * cos

    return place


def _read_unplaced_outline(tiled_object: TiledJson) -> Outline:
    """Return an object's outline as if the object were at (0, 0) with no rotation."""
    width = read_number(tiled_object, "width")
    height = read_number(tiled_object, "height")
    if tiled_object.get("polygon"):
        return Outline(OutlineKind.AREA, _read_points(tiled_object["polygon"]))
    if tiled_object.get("polyline"):
        return Outline(OutlineKind.LINE, _read_points(tiled_object["polyline"]))
    if width == 0 and height == 0:
        return Outline(OutlineKind.POINT, ((0, 0),))
    if width == 0 or height == 0:
        return Outline(OutlineKind.LINE, ((0, 0), (width, height)))
    if tiled_object.get("ellipse"):
        return _ellipse_outline(width, height)
    if tiled_object.get("capsule"):
        return _capsule_outline(width, height)
    return transform_outline(UNIT_SQUARE, lambda x, y: (x * width, y * height))


def _read_points(points: list[TiledJson]) -> tuple[Pixels, ...]:
    return tuple((to_number(point["x"]), to_number(point["y"])) for point in points)


def _ellipse_outline(width: float, height: float) -> Outline:
    """Return a polygon that stands in for the ellipse in a rectangle of this size."""
    points = []
    for corner in range(_ELLIPSE_CORNERS):
        angle = math.tau * corner / _ELLIPSE_CORNERS
        x = width * (1 + math.cos(angle)) / 2
        y = height * (1 + math.sin(angle)) / 2
        points.append((x, y))
    return Outline(OutlineKind.AREA, tuple(points))


def _capsule_outline(width: float, height: float) -> Outline:
    """Return a polygon that stands in for a rectangle whose shorter sides are half circles."""
    diameter = min(width, height)
    points = []
    for corner in range(_ELLIPSE_CORNERS):
        angle = math.tau * (corner + 0.5) / _ELLIPSE_CORNERS
        x = diameter * (1 + math.cos(angle)) / 2
        y = diameter * (1 + math.sin(angle)) / 2
        if math.cos(angle) > 0:
            x += width - diameter
        if math.sin(angle) > 0:
            y += height - diameter
        points.append((x, y))
    return Outline(OutlineKind.AREA, tuple(points))
