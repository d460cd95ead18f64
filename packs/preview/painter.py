"""The one painter. It anti-aliases by drawing several times too large and averaging down."""

import math
from collections.abc import Iterable
from itertools import chain, pairwise

from PIL import Image, ImageChops, ImageDraw, ImageEnhance

from packs.preview.colours import BLACK, channels, fade
from packs.preview.geometry import Transform, bounds, cut_to, outline
from packs.preview.lettering import lettering
from packs.preview.limits import check_coats, check_shapes, shape_count
from packs.preview.scene import (
    Capsule,
    Grade,
    Gradient,
    Group,
    Outlined,
    Paint,
    Point,
    Scene,
    Shape,
    Sprite,
    Stroke,
    Text,
    corners,
)
from packs.preview.textures import RAMP, ramp, sprite_image

Size = tuple[int, int]
Region = tuple[int, int, int, int]
Outlines = list[list[Point]]

# Bounds the memory of the oversized canvas. Large pictures need less oversampling to look smooth.
_MAX_CANVAS_PIXELS = 17_000_000
_PIXELS = Transform(1, 0, 0, 1, 0, 0)


def paint(scene: Scene, size: Size, *, oversample: int = 3) -> Image.Image:
    """An RGB image of the scene."""
    check_shapes(shape_count(scene.shapes + scene.overlay))
    oversample = max(1, min(oversample, math.isqrt(_MAX_CANVAS_PIXELS // (size[0] * size[1]))))
    width, height = size[0] * oversample, size[1] * oversample
    canvas = _Canvas(_background(scene.background, size, oversample))
    screen = Transform(height, 0, 0, -height, width / 2, height / 2)
    camera = scene.camera
    world = screen.within(angle=-camera.angle, scale=1 / max(camera.height, 0.001))
    canvas.draw_all(scene.shapes, world.within((-camera.centre[0], -camera.centre[1])))
    if scene.grade != Grade():
        graded = _graded(canvas.image.reduce(oversample), scene.grade)
        if not scene.overlay:
            return graded
        canvas = _Canvas(graded.resize((width, height), Image.Resampling.NEAREST))
    canvas.draw_all(scene.overlay, screen)
    return canvas.image.reduce(oversample)


def _background(fill: Paint, size: Size, oversample: int) -> Image.Image:
    small = _Canvas(Image.new("RGB", size))
    small.fill([list(corners(0, 0, *size))], fill)
    return small.image.resize((size[0] * oversample, size[1] * oversample), Image.Resampling.NEAREST)


def _graded(image: Image.Image, grade: Grade) -> Image.Image:
    for enhancer, factor in (
        (ImageEnhance.Color, grade.saturation),
        (ImageEnhance.Contrast, grade.contrast),
        (ImageEnhance.Brightness, grade.brightness),
    ):
        if factor != 1:
            image = enhancer(image).enhance(factor)
    canvas, (width, height) = _Canvas(image), image.size
    if grade.vignette:
        dark = Gradient(tuple(fade(BLACK, grade.vignette * share) for share in (0, 0, 0.08, 0.4, 1)), "out")
        canvas.fill([list(corners(-0.2 * width, -0.2 * height, 1.2 * width, 1.2 * height))], dark)
    return canvas.image


class _Canvas:
    def __init__(self, image: Image.Image, under: "_Canvas | None" = None) -> None:
        self.image = image
        self._whole: _Canvas = under._whole if under else self
        self._coats = 0.0
        self._pen = ImageDraw.Draw(image, "RGBA")

    def draw_all(self, shapes: Iterable[Shape], transform: Transform) -> None:
        if not transform.scale:
            return
        for shape in shapes:
            if isinstance(shape, Group):
                self._group(shape, transform)
            elif isinstance(shape, Text):
                self._text(shape, transform)
            elif isinstance(shape, Sprite):
                place = transform.within(shape.centre, shape.angle)
                self._stamp(sprite_image(shape.data, shape.tint), place, shape.size)
            else:
                self.fill(_outlines(shape, transform), shape.fill)

    def fill(self, outlines: Outlines, fill: Paint) -> None:
        region = self._region(outlines)
        if region is None:
            return
        if isinstance(fill, Gradient):
            self._shade(outlines, fill, region)
        elif len(outlines) == 1 or channels(fill)[3] == 255:
            for points in outlines:
                _polygon(self._pen, points, self.image.size, channels(fill))
        else:
            self.image.paste(channels(fill)[:3], region, _mask(outlines, region, channels(fill)[3]))

    def _region(self, outlines: Outlines) -> Region | None:
        """The pixels of the canvas that the outlines may touch, which count against the picture's work."""
        if not outlines:
            return None
        x0, y0, x1, y1 = bounds(chain.from_iterable(outlines))
        left, top = int(max(0, x0)), int(max(0, y0))
        right = int(min(self.image.width, x1 + 1))
        bottom = int(min(self.image.height, y1 + 1))
        if left >= right or top >= bottom:
            return None
        self._whole._spend((right - left) * (bottom - top))
        return left, top, right, bottom

    def _spend(self, pixels: int) -> None:
        self._coats += pixels / (self.image.width * self.image.height)
        check_coats(self._coats)

    def _shade(self, outlines: Outlines, gradient: Gradient, region: Region) -> None:
        x0, y0, x1, y1 = bounds(chain.from_iterable(outlines))
        left, top, right, bottom = region
        across, down = RAMP / (x1 - x0 + 2), RAMP / (y1 - y0 + 2)
        part = (
            (left - x0 + 1) * across,
            (top - y0 + 1) * down,
            (right - x0 + 1) * across,
            (bottom - y0 + 1) * down,
        )
        colours = ramp(gradient).transform((right - left, bottom - top), Image.Transform.EXTENT, part)
        mask = _mask(outlines, region)
        if any(channels(colour)[3] < 255 for colour in gradient.colours):
            mask = ImageChops.darker(mask, colours.getchannel("A"))
        self.image.paste(colours, region, mask)

    def _group(self, group: Group, transform: Transform) -> None:
        inner = transform.within(group.at, group.angle, group.scale, mirrored=group.mirrored)
        if group.clip is None and group.opacity >= 1:
            self.draw_all(group.shapes, inner)
            return
        outlines = _outlines(group.clip, inner) if group.clip else [list(corners(0, 0, *self.image.size))]
        region = self._region(outlines)
        if region is None or group.opacity <= 0:
            return
        layer = _Canvas(self.image.crop(region), self)
        layer.draw_all(group.shapes, inner.shifted(-region[0], -region[1]))
        self.image.paste(layer.image, region, _mask(outlines, region, round(255 * min(1, group.opacity))))

    def _text(self, text: Text, transform: Transform) -> None:
        if text.size * transform.scale < 1 or not text.text.strip():
            return
        image, density = lettering(text, text.size * transform.scale)
        width, height = image.width / density, image.height / density
        # Words stay readable on a figure that faces left.
        place = transform.within(text.at, text.angle, mirrored=transform.mirrors)
        shift = {"left": 0.5, "centre": 0, "right": -0.5}[text.align] * width
        self._stamp(image, place.within((shift, 0)), (width, height))

    def _stamp(self, image: Image.Image, place: Transform, size: Point) -> None:
        """Draw an RGBA image of `size`, centred on the origin of `place`."""
        width, height = size
        region = self._region([place.points(corners(-width / 2, -height / 2, width / 2, height / 2))])
        if region is None or min(abs(width), abs(height)) * place.scale < 0.5:
            return
        shrink = int(min(image.width / abs(width), image.height / abs(height)) / place.scale)
        image = image.reduce(shrink) if shrink > 1 else image
        # Pillow wants the way back: from a pixel of the region to a pixel of the image.
        across, down = image.width / width / place.scale**2, -image.height / height / place.scale**2
        x, y = region[0] - place.dx, region[1] - place.dy
        back = (
            *(across * place.xx, across * place.yx, across * (place.xx * x + place.yx * y) + image.width / 2),
            *(down * place.xy, down * place.yy, down * (place.xy * x + place.yy * y) + image.height / 2),
        )
        extent = (region[2] - region[0], region[3] - region[1])
        placed = image.transform(extent, Image.Transform.AFFINE, back, Image.Resampling.BILINEAR)
        self.image.paste(placed, region, placed)


def _outlines(shape: Outlined, transform: Transform) -> Outlines:
    if not isinstance(shape, Stroke):
        points = outline(shape, transform)
        return [points] if len(points) > 2 else []
    points = transform.points(shape.points + (shape.points[:1] if shape.closed else ()))
    radius = shape.width * transform.scale / 2
    return (
        [outline(Capsule(a, b, radius, shape.fill), _PIXELS) for a, b in pairwise(points)]
        if radius > 0
        else []
    )


def _mask(outlines: Outlines, region: Region, level: int = 255) -> Image.Image:
    left, top, right, bottom = region
    mask = Image.new("L", (right - left, bottom - top))
    pen = ImageDraw.Draw(mask)
    for points in outlines:
        _polygon(pen, [(x - left, y - top) for x, y in points], mask.size, level)
    return mask


def _polygon(pen: ImageDraw.ImageDraw, points: list[Point], size: Size, ink: int | tuple[int, ...]) -> None:
    x0, y0, x1, y1 = bounds(points)
    if min(x0, y0) < -size[1] or x1 > 2 * size[0] or y1 > 2 * size[1]:
        # Pillow holds coordinates in 32 bits, which a close camera on a large shape overflows.
        points = cut_to(points, -2, -2, size[0] + 2, size[1] + 2)
    if len(points) > 2 and (x1 > x0 or y1 > y0):
        pen.polygon(points, fill=ink)
