"""Measures the shapes of a scene: the box that holds them, and how many tiles they have in an area."""

import math
from collections.abc import Iterable, Iterator

from packs.preview.geometry import MM_PER_METRE, Transform, bounds, pixel_outline
from packs.preview.scene import Group, Pattern, Point, Shape, Sprite, Stroke, Text, TileLayer, corners
from packs.runtime.maps.geometry import Box

_IN_METRES = Transform(1, 0, 0, 1, 0, 0)


def extent_of(shapes: Iterable[Shape]) -> Box:
    """Return a box that holds all the shapes, in millimetres. It is a point if there are none."""
    points = list(_outer_points(shapes, _IN_METRES)) or [(0.0, 0.0)]
    return Box(*(round(edge * MM_PER_METRE) for edge in bounds(points)))


def count_tiles(shapes: Iterable[Shape], area: Box) -> int:
    """Return the most cells of tile layers that an area of this size can show."""
    count = 0
    for shape in shapes:
        if isinstance(shape, Group):
            count += count_tiles(shape.shapes, area)
        elif isinstance(shape, TileLayer):
            columns = math.ceil(area.width / MM_PER_METRE / shape.cell_size[0])
            rows = math.ceil(area.height / MM_PER_METRE / shape.cell_size[1])
            count += min(columns, max(map(len, shape.rows))) * min(rows, len(shape.rows))
    return count


def _outer_points(shapes: Iterable[Shape], transform: Transform) -> Iterator[Point]:
    for shape in shapes:
        if isinstance(shape, Group):
            inner = transform.nested(shape.at, shape.angle, shape.scale, mirrored=shape.mirrored)
            yield from _outer_points(shape.shapes, inner)
        elif isinstance(shape, Pattern | TileLayer):
            yield from transform.apply(corners(*shape.bounds))
        elif isinstance(shape, Sprite):
            x, y = shape.size[0] / 2, shape.size[1] / 2
            yield from transform.nested(shape.centre, shape.angle).apply(corners(-x, -y, x, y))
        elif isinstance(shape, Text):
            # Few letters are wider than an em.
            lines = shape.text.split("\n")
            x, y = max(map(len, lines)) * shape.size / 2, len(lines) * shape.size
            yield from transform.nested(shape.at, shape.angle).apply(corners(-x, -y, x, y))
        elif isinstance(shape, Stroke):
            yield from transform.apply(shape.points)
        else:
            yield from pixel_outline(shape, transform)
