"""Paints small pictures of a map, in which each pixel is a square of the map."""

from collections.abc import Iterable, Sequence
from math import isqrt
from typing import NamedTuple

from PIL import Image, ImageChops

from packs.analysis.background import Setting
from packs.analysis.rounding import ceil_div
from packs.analysis.step_budget import Budget
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.extents import count_tiles
from packs.preview.colours import BLACK, WHITE
from packs.preview.geometry import scene_point
from packs.preview.limits import shape_count
from packs.preview.maps.backdrop import draw_backdrop
from packs.preview.maps.measures import metres
from packs.preview.painter import paint
from packs.preview.scene import Camera, Gradient, Paint, Scene, Shape
from packs.runtime.maps.geometry import Box

# The highest value of a pixel's channel.
FULL = 255
_OVERSAMPLE = 3
_STEPS_PER_PICTURE = 200
_STEPS_PER_SHAPE = 40
_STEPS_PER_TILE = 2
_PIXELS_PER_STEP = 4


class Overlay(NamedTuple):
    """Shapes that are painted once, and can then be laid over any picture of the same canvas."""

    on_black: Image.Image
    # How much of what is behind shows through, in each channel.
    transparency: Image.Image

    def laid_over(self, picture: Image.Image) -> Image.Image:
        return ImageChops.add(self.on_black, ImageChops.multiply(picture, self.transparency))

    def opacity(self) -> Image.Image:
        """Return a grey picture of how much it covers what is behind."""
        return ImageChops.invert(self.transparency.convert("L"))


class Canvas:
    """An area of a map, cut into square pixels. A large area gets larger pixels, so that the work is bounded."""

    def __init__(self, area: Box, *, pixel_length: int, max_pixels: int, budget: Budget) -> None:
        self.pixel_length = max(pixel_length, isqrt(area.width * area.height // max_pixels))
        self.size = ceil_div(area.width, self.pixel_length), ceil_div(area.height, self.pixel_length)
        self.pixel_count = self.size[0] * self.size[1]
        width = self.size[0] * self.pixel_length
        height = self.size[1] * self.pixel_length
        self.area = Box(area.x0, area.y0, area.x0 + width, area.y0 + height)
        self.camera = Camera(scene_point(self.area.middle), metres(height))
        self.budget = budget

    def paint_sky(self, setting: Setting) -> Image.Image:
        """Paint the sky and the distant scenery, as they are when the screen shows the whole area."""
        aspect = self.size[0] / self.size[1]
        backdrop = draw_backdrop(setting, self.camera, pan=(0, 0), aspect=aspect, seconds=0)
        return self._paint((backdrop,), Gradient(setting.sky_colours))

    def paint_overlay(self, shapes: Iterable[Shape]) -> Overlay:
        """Paint shapes on black and on white. The difference is what shows through them."""
        shapes = tuple(shapes)
        on_black = self._paint(shapes, BLACK)
        on_white = self._paint(shapes, WHITE)
        return Overlay(on_black, ImageChops.subtract(on_white, on_black))

    def enlarge_part(self, picture: Image.Image, other: "Canvas") -> Image.Image:
        """Return the part of one of this canvas's pictures that another canvas shows, at that one's size."""
        left = (other.area.x0 - self.area.x0) / self.pixel_length
        top = (self.area.y1 - other.area.y1) / self.pixel_length
        part = (
            left,
            top,
            left + other.area.width / self.pixel_length,
            top + other.area.height / self.pixel_length,
        )
        return picture.transform(other.size, Image.Transform.EXTENT, part)

    def pixel_at(self, x: int, y: int) -> tuple[int, int]:
        """Return the column and the row of the pixel that is nearest to a point."""
        column = (x - self.area.x0) // self.pixel_length
        row = (self.area.y1 - y) // self.pixel_length
        return clamp(column, 0, self.size[0] - 1), clamp(row, 0, self.size[1] - 1)

    def colour_at(self, picture: Image.Image, x: int, y: int) -> bytes:
        """Return the red, green and blue of a picture at a point."""
        column, row = self.pixel_at(x, y)
        return picture.crop((column, row, column + 1, row + 1)).tobytes()

    def mean_in(self, grey: Image.Image, box: Box) -> int:
        """Return the mean of a grey picture within a box, as a share of white."""
        left, top = self.pixel_at(box.x0, box.y1)
        right, bottom = self.pixel_at(box.x1, box.y0)
        pixels = grey.crop((left, top, right + 1, bottom + 1)).tobytes()
        return sum(pixels) * PLAIN_ONE // (FULL * len(pixels))

    def _paint(self, shapes: tuple[Shape, ...], background: Paint) -> Image.Image:
        steps = _STEPS_PER_PICTURE + _STEPS_PER_SHAPE * shape_count(shapes)
        steps += _STEPS_PER_TILE * count_tiles(shapes, self.area)
        self.budget.spend(steps + self.pixel_count // _PIXELS_PER_STEP)
        scene = Scene(camera=self.camera, background=background, shapes=shapes)
        return paint(scene, self.size, oversample=_OVERSAMPLE)


def colour_difference(colour: Sequence[int], other: Sequence[int]) -> int:
    """Return the largest difference between two colours in any one channel."""
    return max(abs(channel - other_channel) for channel, other_channel in zip(colour, other, strict=True))
