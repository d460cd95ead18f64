"""Says what a map's art shows at a point: by a preview's scene, and by the triangles of the C# runtime."""

import base64
import cmath
import math
import struct
from itertools import pairwise
from typing import NamedTuple

from packs.base.units import PLAIN_ONE, TURN
from packs.preview.colours import WHITE, channels
from packs.preview.scene import Ellipse, Group, Pattern, Polygon, Sprite, TileLayer
from packs.preview.textures import image_size


class Sample(NamedTuple):
    """One layer of paint at a point. Points and pixels are complex numbers, and points are in metres."""

    image: bytes | None
    pixel: complex
    is_pixelated: bool
    rgb: tuple[int, ...]
    alpha: float


def _sample(colour, opacity, image=None, pixel=0j, is_pixelated=False):
    *rgb, alpha = channels(colour or WHITE)
    return Sample(image, pixel, is_pixelated, tuple(rgb), alpha * opacity)


def _turn(turns):
    return cmath.rect(1, math.tau * turns)


def _mirror(point, is_mirrored):
    return -point.conjugate() if is_mirrored else point


def samples_of_shape(shape, point, kinds, opacity=1):
    """Yield what the shapes of these classes paint at a point, as `packs.preview.scene` defines them."""
    if isinstance(shape, Group):
        inner = _mirror((point - complex(*shape.at)) / _turn(shape.angle) / shape.scale, shape.mirrored)
        if shape.clip is None or _is_inside(shape.clip, inner):
            for each in shape.shapes:
                yield from samples_of_shape(each, inner, kinds, opacity * shape.opacity)
    elif not isinstance(shape, kinds):
        return
    elif isinstance(shape, Polygon | Ellipse):
        if _is_inside(shape, point):
            yield _sample(shape.fill, opacity)
    elif (pixel := _pixel_at(shape, point)) is not None:
        yield _sample(shape.tint, opacity, shape.data, pixel, getattr(shape, "pixelated", False))


def _is_inside(shape, point):
    if isinstance(shape, Ellipse):
        return abs(point - complex(*shape.centre)) < shape.radii[0]
    crossings = 0
    for (x0, y0), (x1, y1) in pairwise((*shape.points, shape.points[0])):
        if (y0 > point.imag) != (y1 > point.imag):
            crossings += point.real < x0 + (x1 - x0) * (point.imag - y0) / (y1 - y0)
    return crossings % 2 == 1


def _pixel_at(shape, point):
    if isinstance(shape, TileLayer):
        return _pixel_of_tile(shape, point)
    if isinstance(shape, Sprite):
        inner = (point - complex(*shape.centre)) / _turn(shape.angle)
        across, down = 0.5 + inner.real / shape.size[0], 0.5 - inner.imag / shape.size[1]
        if 0 <= across < 1 and 0 <= down < 1:
            return _pixel_in((0, 0, *image_size(shape.data)), across, down)
        return None
    x0, y0, x1, y1 = shape.bounds
    if x0 <= point.real < x1 and y0 <= point.imag < y1:
        inner = point - complex(*shape.origin)
        return _pixel_in(shape.source, inner.real / shape.size[0] % 1, -inner.imag / shape.size[1] % 1)
    return None


def _pixel_of_tile(layer, point):
    inner = point - complex(*layer.at)
    column, across = divmod(inner.real / layer.cell_size[0], 1)
    row, down = divmod(len(layer.rows) - inner.imag / layer.cell_size[1], 1)
    if not (0 <= row < len(layer.rows) and 0 <= column < len(layer.rows[int(row)])):
        return None
    cell = layer.rows[int(row)][int(column)]
    if cell is None:
        return None
    box = layer.sheet.box_of(dict(layer.swaps).get(cell.tile, cell.tile), image_size(layer.data))
    if box is None:
        return None
    if cell.vertical:
        down = 1 - down
    if cell.horizontal:
        across = 1 - across
    if cell.diagonal:
        across, down = down, across
    return _pixel_in(box, across, down)


def _pixel_in(box, across, down):
    left, top, right, bottom = box
    return complex(left + across * (right - left), top + down * (bottom - top))


def points_on_shape(shape, kinds, rng):
    """Yield a few random points of the box around each shape of these classes."""
    if isinstance(shape, Group):
        for each in shape.shapes:
            for point in points_on_shape(each, kinds, rng):
                yield _mirror(point, shape.mirrored) * shape.scale * _turn(shape.angle) + complex(*shape.at)
    elif isinstance(shape, kinds):
        x0, y0, x1, y1 = _box_around(shape)
        for _ in range(12):
            yield complex(rng.uniform(x0, x1), rng.uniform(y0, y1))


def _box_around(shape):
    if isinstance(shape, Pattern):
        return shape.bounds
    if isinstance(shape, Polygon):
        xs, ys = zip(*shape.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)
    if isinstance(shape, TileLayer):
        (x, y), (width, height) = shape.at, shape.cell_size
        return x, y, x + width * max(map(len, shape.rows)), y + height * len(shape.rows)
    x, y = shape.centre
    reach = shape.radii[0] if isinstance(shape, Ellipse) else max(shape.size) / 2
    return x - reach, y - reach, x + reach, y + reach


class Piece:
    """An `ArtPiece`, as the driver describes it, with its triangles placed on the map."""

    def __init__(self, described, content):
        self._described = described
        self._image = content.asset(described["image"]).data if described["image"] else None
        width, height = image_size(self._image) if self._image else (0, 0)
        offset = complex(described["x"], described["y"])
        turn = _turn(described["angle"] / TURN)
        corners = []
        for x, y, u, v in struct.iter_unpack("<4f", base64.b64decode(described["corners"])):
            corners.append(((complex(x, y) * turn + offset) / 1000, complex(u * width, v * height)))
        self.triangles = [corners[first : first + 3] for first in range(0, len(corners), 3)]

    def middles(self):
        return [sum(point for point, _ in triangle) / 3 for triangle in self.triangles]

    def samples(self, point):
        """Yield what each triangle over a point paints there."""
        described = self._described
        for (a, pixel_a), (b, pixel_b), (c, pixel_c) in self.triangles:
            weights = _cross(b - point, c - point), _cross(c - point, a - point), _cross(a - point, b - point)
            if min(weights) > 0 or max(weights) < 0:
                pixel = (weights[0] * pixel_a + weights[1] * pixel_b + weights[2] * pixel_c) / sum(weights)
                opacity = described["opacity"] / PLAIN_ONE
                yield _sample(described["colour"], opacity, self._image, pixel, described["pixelated"])


def _cross(a, b):
    return (a.conjugate() * b).imag
