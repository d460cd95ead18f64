"""Turns gradients and image assets into the images that the painter needs."""

import io
from contextlib import suppress
from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageOps

from packs.model.tile_sheet import PixelBox
from packs.preview.colours import Colour, channels, mix
from packs.preview.image_cache import ImageCache
from packs.preview.scene import Gradient

# In pixels: the side of a gradient's image, which Pillow fixes.
GRADIENT_SIZE = 256
_MAX_SPRITE_SIDE = 2048
# 65535 / 255: what a 16-bit level is divided by to give an 8-bit one.
_16_TO_8_BITS = 257
# As many as a pack can have assets.
_MAX_SPRITE_SIZES = 256

# Each takes up to 128 MB. A sprite is prepared at about the size at which it is drawn, so all of a scene's
# sprites fit in the second even when their files do not fit in the first.
_decoded_sprites = ImageCache(max_pixels=32 * 1024 * 1024)
_prepared_sprites = ImageCache(max_pixels=32 * 1024 * 1024)


@lru_cache(maxsize=256)
def gradient_image(gradient: Gradient) -> Image.Image:
    """Return a gradient as a square RGBA image, `GRADIENT_SIZE` pixels a side."""
    colours = gradient.colours
    if len(colours) == 1:
        colours *= 2
    span_count = len(colours) - 1
    # The red, green, blue and alpha for each grey level in turn.
    palette: list[int] = []
    for level in range(256):
        span = min(span_count - 1, level * span_count // 255)
        share = level * span_count / 255 - span
        palette += channels(mix(colours[span], colours[span + 1], share))
    grey = _grey_gradient(gradient.direction)
    bands = [grey.point(palette[band::4]) for band in range(4)]
    return Image.merge("RGBA", bands)


@cache
def _grey_gradient(direction: str) -> Image.Image:
    """Return an image that goes from black to white in this direction."""
    if direction == "out":
        # Pillow's radial gradient is white at the corners, and ours at the middle of each edge.
        brighter_levels = [min(255, round(level * 2**0.5)) for level in range(256)]
        return Image.radial_gradient("L").point(brighter_levels)
    downwards = Image.linear_gradient("L")
    if direction == "down":
        return downwards
    return downwards.transpose(Image.Transpose.TRANSPOSE)


@lru_cache(maxsize=_MAX_SPRITE_SIZES)
def sprite_size(data: bytes) -> tuple[int, int]:
    """Return the width and height of an image asset as `sprite_image` gives it, before any shrinking."""
    return _decoded_sprites.get(data, lambda: _decode_small(data)).size


@lru_cache(maxsize=_MAX_SPRITE_SIZES)
def image_size(data: bytes) -> tuple[int, int]:
    """Return the true width and height of an image asset, in which tile sheets and borders are measured."""
    return _whole_image(data).size


def sprite_image(data: bytes, tint: Colour | None = None, shrink_factor: int = 1) -> Image.Image:
    """Return an image asset in RGBA, so many times smaller, with its colours multiplied by the tint."""

    def prepare() -> Image.Image:
        image = _decoded_sprites.get(data, lambda: _decode_small(data))
        if shrink_factor > 1:
            image = image.reduce(shrink_factor)
        return _tinted(image, tint)

    return _prepared_sprites.get((data, tint, shrink_factor), prepare)


def piece_image(data: bytes, source: PixelBox, size: tuple[int, int], tint: Colour | None) -> Image.Image:
    """Return a piece of an image asset in RGBA, at this size, with its colours multiplied by the tint."""

    def prepare() -> Image.Image:
        # It is cut out first, so that its neighbours on a sheet do not bleed into its edges.
        piece = _whole_image(data).crop(source)
        return _tinted(piece.resize(size, Image.Resampling.BILINEAR), tint)

    return _prepared_sprites.get((data, source, size, tint), prepare)


def _tinted(image: Image.Image, tint: Colour | None) -> Image.Image:
    if tint is None:
        return image
    return ImageChops.multiply(image, Image.new("RGBA", image.size, channels(tint)))


def _whole_image(data: bytes) -> Image.Image:
    return _decoded_sprites.get((data, "whole"), lambda: _decode(data))


def _decode_small(data: bytes) -> Image.Image:
    image = _decode(data)
    image.thumbnail((_MAX_SPRITE_SIDE, _MAX_SPRITE_SIDE))
    return image


def _decode(data: bytes) -> Image.Image:
    """Decode an image asset to RGBA. An asset is known to decode, and to be of a bounded size."""
    image: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
    _turn_upright(image)
    if image.mode.startswith("I"):
        # Converting 16-bit grey as it is would clip it to white.
        image = image.point(lambda level: level / _16_TO_8_BITS).convert("L")
    return image.convert("RGBA")


def _turn_upright(image: Image.Image) -> None:
    """Turn an image in place, as its EXIF data says.

    Damaged metadata does not spoil good pixels, so the many kinds of error that Pillow raises for it are ignored.
    """
    image.load()
    with suppress(Exception):
        # When it works in place, Pillow turns the pixels before it writes the metadata again.
        ImageOps.exif_transpose(image, in_place=True)
