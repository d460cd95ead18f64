"""Paints a scene as an image. To smooth edges, it draws several times too large and averages down."""

import math
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageEnhance

from packs.preview.colours import BLACK, OPAQUE, channels, fade
from packs.preview.geometry import Transform, bounds, clip_polygon, overlap, pixel_outline
from packs.preview.lettering import render_text
from packs.preview.limits import check_overdraw, check_shape_count, shape_count
from packs.preview.mosaics import lay_pattern, lay_tiles
from packs.preview.scene import (
    Camera,
    Capsule,
    Grade,
    Gradient,
    Group,
    Outlined,
    Paint,
    Pattern,
    Point,
    Scene,
    Shape,
    Sprite,
    Stroke,
    Text,
    TileLayer,
    corners,
)
from packs.preview.textures import GRADIENT_SIZE, gradient_image, sprite_image, sprite_size

# A width and a height, in pixels.
Size = tuple[int, int]
# Polygons in pixels, which are filled together as one shape.
Outlines = list[list[Point]]

# This bounds the memory of the oversized canvas. Large pictures need less oversampling to look smooth.
_MAX_CANVAS_PIXELS = 17_000_000
# In metres. It keeps a camera of no height from dividing by zero.
_MIN_CAMERA_HEIGHT = 0.001
_IDENTITY = Transform(1, 0, 0, 1, 0, 0)
# How dark a vignette is, from the picture's centre outwards.
_VIGNETTE_SHARES = (0, 0, 0.08, 0.4, 1)
# How far right of its `at` the middle of a text is, as a share of its width.
_TEXT_SHIFT_BY_ALIGNMENT = {"left": 0.5, "centre": 0, "right": -0.5}


class _Region(NamedTuple):
    """A rectangle of pixels, in the order in which Pillow takes a box."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> Size:
        return self.right - self.left, self.bottom - self.top


def paint(scene: Scene, size: Size, *, oversample: int = 3) -> Image.Image:
    """Return an RGB image of the scene. Raise a Refusal if it is too much to draw."""
    check_shape_count(shape_count(scene.shapes + scene.overlay))
    max_oversample = math.isqrt(_MAX_CANVAS_PIXELS // (size[0] * size[1]))
    oversample = max(1, min(oversample, max_oversample))
    width = size[0] * oversample
    height = size[1] * oversample
    screen = Transform(height, 0, 0, -height, width / 2, height / 2)

    background = _paint_background(scene.background, size)
    canvas = _Canvas(background.resize((width, height), Image.Resampling.NEAREST))
    canvas.draw_shapes(scene.shapes, _world_transform(screen, scene.camera))
    if scene.grade != Grade():
        graded = apply_grade(canvas.image.reduce(oversample), scene.grade)
        if not scene.overlay:
            return graded
        canvas = _Canvas(graded.resize((width, height), Image.Resampling.NEAREST))
    canvas.draw_shapes(scene.overlay, screen)
    return canvas.image.reduce(oversample)


def _world_transform(screen: Transform, camera: Camera) -> Transform:
    """Return the transform from the world's metres to pixels, given the one from screen space."""
    turned_and_zoomed = screen.nested(angle=-camera.angle, scale=1 / max(camera.height, _MIN_CAMERA_HEIGHT))
    return turned_and_zoomed.nested((-camera.centre[0], -camera.centre[1]))


def _paint_background(fill: Paint, size: Size) -> Image.Image:
    canvas = _Canvas(Image.new("RGB", size))
    canvas.fill(_box_outlines(0, 0, *size), fill)
    return canvas.image


def apply_grade(image: Image.Image, grade: Grade) -> Image.Image:
    """Return the image with its saturation, contrast and brightness changed, and its corners darkened."""
    if grade.saturation != 1:
        image = ImageEnhance.Color(image).enhance(grade.saturation)
    if grade.contrast != 1:
        image = ImageEnhance.Contrast(image).enhance(grade.contrast)
    if grade.brightness != 1:
        image = ImageEnhance.Brightness(image).enhance(grade.brightness)
    if grade.vignette:
        width, height = image.size
        shades = tuple(fade(BLACK, grade.vignette * share) for share in _VIGNETTE_SHARES)
        outlines = _box_outlines(-0.2 * width, -0.2 * height, 1.2 * width, 1.2 * height)
        _Canvas(image).fill(outlines, Gradient(shades, "out"))
    return image


class _Canvas:
    """Draws shapes on an image, and counts how many times over they cover it.

    A group that is clipped or faded is drawn on a canvas of its own. What that draws counts against its `parent`.
    """

    def __init__(self, image: Image.Image, parent: "_Canvas | None" = None) -> None:
        self.image = image
        self._root: _Canvas = self
        if parent is not None:
            self._root = parent._root
        self._times_covered = 0.0
        self._pen = ImageDraw.Draw(image, "RGBA")

    def draw_shapes(self, shapes: Iterable[Shape], transform: Transform) -> None:
        if not transform.scale:
            return
        for shape in shapes:
            if isinstance(shape, Group):
                self._draw_group(shape, transform)
            elif isinstance(shape, Text):
                self._draw_text(shape, transform)
            elif isinstance(shape, Sprite):
                self._draw_sprite(shape, transform.nested(shape.centre, shape.angle))
            elif isinstance(shape, Pattern | TileLayer):
                self._draw_mosaic(shape, transform)
            else:
                self.fill(_outlines_of(shape, transform), shape.fill)

    def fill(self, outlines: Outlines, fill: Paint) -> None:
        """Fill the outlines with a colour or a gradient. Where they overlap, they are filled only once."""
        region = self._claim_region(outlines)
        if region is None:
            return
        if isinstance(fill, Gradient):
            self._fill_with_gradient(outlines, fill, region)
            return
        red, green, blue, alpha = channels(fill)
        if len(outlines) == 1 or alpha == OPAQUE:
            for points in outlines:
                _draw_polygon(self._pen, points, self.image.size, (red, green, blue, alpha))
        else:
            self.image.paste((red, green, blue), region, _make_mask(outlines, region, alpha))

    def _claim_region(self, outlines: Outlines) -> _Region | None:
        """Return the pixels that the outlines may touch, or None if they miss the canvas.

        Those pixels count against the picture's limit on work, so this may raise a Refusal.
        """
        if not outlines:
            return None
        x0, y0, x1, y1 = bounds(chain.from_iterable(outlines))
        left = int(max(0, x0))
        top = int(max(0, y0))
        right = int(min(self.image.width, x1 + 1))
        bottom = int(min(self.image.height, y1 + 1))
        if left >= right or top >= bottom:
            return None
        self._root._count_pixels_drawn((right - left) * (bottom - top))
        return _Region(left, top, right, bottom)

    def _count_pixels_drawn(self, pixels: int) -> None:
        """Add to the work done on this picture, and raise a Refusal if that is now too much."""
        self._times_covered += pixels / (self.image.width * self.image.height)
        check_overdraw(self._times_covered)

    def _fill_with_gradient(self, outlines: Outlines, gradient: Gradient, region: _Region) -> None:
        # The gradient spans the outlines and one pixel more on each side, even where they are off the canvas.
        x0, y0, x1, y1 = bounds(chain.from_iterable(outlines))
        scale_x = GRADIENT_SIZE / (x1 - x0 + 2)
        scale_y = GRADIENT_SIZE / (y1 - y0 + 2)
        visible_part = (
            (region.left - x0 + 1) * scale_x,
            (region.top - y0 + 1) * scale_y,
            (region.right - x0 + 1) * scale_x,
            (region.bottom - y0 + 1) * scale_y,
        )
        colours = gradient_image(gradient).transform(region.size, Image.Transform.EXTENT, visible_part)
        mask = _make_mask(outlines, region)
        if any(channels(colour)[3] < OPAQUE for colour in gradient.colours):
            mask = ImageChops.darker(mask, colours.getchannel("A"))
        self.image.paste(colours, region, mask)

    def _draw_group(self, group: Group, transform: Transform) -> None:
        inner = transform.nested(group.at, group.angle, group.scale, mirrored=group.mirrored)
        if group.clip is None and group.opacity >= 1:
            self.draw_shapes(group.shapes, inner)
            return
        if group.clip is None:
            outlines = _box_outlines(0, 0, *self.image.size)
        else:
            outlines = _outlines_of(group.clip, inner)
        region = self._claim_region(outlines)
        if region is None or group.opacity <= 0:
            return
        # The group is drawn on a copy of what is under it, and the copy is pasted back through a mask.
        layer = _Canvas(self.image.crop(region), parent=self)
        layer.draw_shapes(group.shapes, inner.shifted_by(-region.left, -region.top))
        alpha = round(OPAQUE * min(1, group.opacity))
        self.image.paste(layer.image, region, _make_mask(outlines, region, alpha))

    def _draw_text(self, text: Text, transform: Transform) -> None:
        pixels_per_em = text.size * transform.scale
        if pixels_per_em < 1 or not text.text.strip():
            return
        image, pixels_per_unit = render_text(text, pixels_per_em)
        width = image.width / pixels_per_unit
        height = image.height / pixels_per_unit
        # Mirroring them back keeps words readable on a figure that faces left.
        placement = transform.nested(text.at, text.angle, mirrored=transform.is_mirrored)
        shift = _TEXT_SHIFT_BY_ALIGNMENT[text.align] * width
        placement = placement.nested((shift, 0))

        region = self._claim_image_region(placement, (width, height))
        if region is None:
            return
        shrink_factor = _shrink_factor(image.size, placement, (width, height))
        if shrink_factor > 1:
            image = image.reduce(shrink_factor)
        self._paste_image(image, region, placement, (width, height))

    def _draw_sprite(self, sprite: Sprite, placement: Transform) -> None:
        region = self._claim_image_region(placement, sprite.size)
        if region is None:
            return
        shrink_factor = _shrink_factor(sprite_size(sprite.data), placement, sprite.size)
        image = sprite_image(sprite.data, sprite.tint, shrink_factor)
        self._paste_image(image, region, placement, sprite.size)

    def _draw_mosaic(self, shape: Pattern | TileLayer, transform: Transform) -> None:
        """Draw the part of a pattern or a tile layer that is on the canvas."""
        region = self._claim_region([transform.apply(corners(*shape.bounds))])
        if region is None:
            return
        view = overlap(bounds(transform.inverse().apply(corners(*region))), shape.bounds)
        if view is None:
            return
        if isinstance(shape, Pattern):
            mosaic = lay_pattern(shape, view, transform.scale)
        else:
            mosaic = lay_tiles(shape, view, transform.scale)
        x0, y0, x1, y1 = view
        image = mosaic.cut_to(view, transform.scale)
        placement = transform.nested(((x0 + x1) / 2, (y0 + y1) / 2))
        self._paste_image(image, region, placement, (x1 - x0, y1 - y0), Image.Resampling.NEAREST)

    def _claim_image_region(self, placement: Transform, size: Point) -> _Region | None:
        """Return the pixels that an image of this size may touch, or None if it cannot be seen."""
        width, height = size
        outline = placement.apply(corners(-width / 2, -height / 2, width / 2, height / 2))
        region = self._claim_region([outline])
        is_too_thin_to_see = min(abs(width), abs(height)) * placement.scale < 0.5
        if is_too_thin_to_see:
            return None
        return region

    def _paste_image(
        self,
        image: Image.Image,
        region: _Region,
        placement: Transform,
        size: Point,
        resampling: Image.Resampling = Image.Resampling.BILINEAR,
    ) -> None:
        """Draw an RGBA image, stretched to `size` and centred on the origin of `placement`."""
        matrix = _region_to_image_matrix(region, image, placement, size)
        placed = image.transform(region.size, Image.Transform.AFFINE, matrix, resampling)
        self.image.paste(placed, region, placed)


def _shrink_factor(pixels: Size, placement: Transform, size: Point) -> int:
    """Return how many times smaller an image can be made, and still have a pixel for each that it covers."""
    pixels_per_unit = min(pixels[0] / abs(size[0]), pixels[1] / abs(size[1]))
    return max(1, int(pixels_per_unit / placement.scale))


def _region_to_image_matrix(
    region: _Region, image: Image.Image, placement: Transform, size: Point
) -> tuple[float, ...]:
    """Return the affine matrix that Pillow wants: from a pixel of the region back to a pixel of the image."""
    width, height = size
    scale_x = image.width / width / placement.scale**2
    scale_y = -image.height / height / placement.scale**2
    x = region.left - placement.dx
    y = region.top - placement.dy
    return (
        scale_x * placement.xx,
        scale_x * placement.yx,
        scale_x * (placement.xx * x + placement.yx * y) + image.width / 2,
        scale_y * placement.xy,
        scale_y * placement.yy,
        scale_y * (placement.xy * x + placement.yy * y) + image.height / 2,
    )


def _box_outlines(x0: float, y0: float, x1: float, y1: float) -> Outlines:
    return [list(corners(x0, y0, x1, y1))]


def _outlines_of(shape: Outlined, transform: Transform) -> Outlines:
    """Return the polygons, in pixels, that make up a shape. There are none if it has no area."""
    if isinstance(shape, Stroke):
        return _stroke_outlines(shape, transform)
    points = pixel_outline(shape, transform)
    if len(points) < 3:
        return []
    return [points]


def _stroke_outlines(stroke: Stroke, transform: Transform) -> Outlines:
    """Return the outline, in pixels, of a capsule for each straight piece of a stroke."""
    radius = stroke.width * transform.scale / 2
    if radius <= 0:
        return []
    points = transform.apply(stroke.points)
    if stroke.closed:
        points += points[:1]
    return [
        pixel_outline(Capsule(start, end, radius, stroke.fill), _IDENTITY) for start, end in pairwise(points)
    ]


def _make_mask(outlines: Outlines, region: _Region, alpha: int = OPAQUE) -> Image.Image:
    """Return a mask of the region that is `alpha` inside the outlines and 0 outside them."""
    left, top, _, _ = region
    mask = Image.new("L", region.size)
    pen = ImageDraw.Draw(mask)
    for points in outlines:
        points_in_region = [(x - left, y - top) for x, y in points]
        _draw_polygon(pen, points_in_region, mask.size, alpha)
    return mask


def _draw_polygon(
    pen: ImageDraw.ImageDraw, points: list[Point], size: Size, ink: int | tuple[int, ...]
) -> None:
    """Fill a polygon on an image of this size, first cutting it down if it runs far outside."""
    width, height = size
    x0, y0, x1, y1 = bounds(points)
    if min(x0, y0) < -height or x1 > 2 * width or y1 > 2 * height:
        # Pillow holds coordinates in 32 bits, which a close camera on a large shape overflows.
        points = clip_polygon(points, -2, -2, width + 2, height + 2)
    if len(points) > 2 and (x1 > x0 or y1 > y0):
        pen.polygon(points, fill=ink)
