"""Gradients and decoded image assets, as the painter needs them."""

import io
from contextlib import suppress
from functools import cache, lru_cache

from PIL import Image, ImageChops, ImageOps

from packs.preview.colours import Colour, channels, mix
from packs.preview.scene import Gradient

RAMP = 256
_MAX_SPRITE_SIDE = 2048


@lru_cache(maxsize=256)
def ramp(gradient: Gradient) -> Image.Image:
    """A gradient as a square RGBA image, `RAMP` pixels a side."""
    colours = gradient.colours * 2 if len(gradient.colours) == 1 else gradient.colours
    spans = len(colours) - 1
    palette: list[int] = []
    for level in range(256):
        index = min(spans - 1, level * spans // 255)
        palette += channels(mix(colours[index], colours[index + 1], level * spans / 255 - index))
    levels = _levels(gradient.direction)
    return Image.merge("RGBA", [levels.point(palette[band::4]) for band in range(4)])


@cache
def _levels(direction: str) -> Image.Image:
    if direction == "out":
        # Pillow's radial gradient is full at the corners, and ours at the middle of each edge.
        return Image.radial_gradient("L").point([min(255, round(level * 2**0.5)) for level in range(256)])
    down = Image.linear_gradient("L")
    return down if direction == "down" else down.transpose(Image.Transpose.TRANSPOSE)


@lru_cache(maxsize=16)
def sprite_image(data: bytes, tint: Colour | None = None) -> Image.Image:
    """`data` is an asset, so it is known to decode and to be of a bounded size."""
    if tint is not None:
        plain = sprite_image(data)
        return ImageChops.multiply(plain, Image.new("RGBA", plain.size, channels(tint)))
    image = _upright(Image.open(io.BytesIO(data), formats=("PNG", "JPEG")))
    if image.mode.startswith("I"):
        # Converting 16-bit grey would clip it to white.
        image = image.point(lambda level: level / 257).convert("L")
    image = image.convert("RGBA")
    image.thumbnail((_MAX_SPRITE_SIDE, _MAX_SPRITE_SIDE))
    return image


def _upright(image: Image.Image) -> Image.Image:
    """Turned as its EXIF says. Damaged metadata, of which Pillow raises many kinds, does not spoil sound pixels."""
    image.load()
    with suppress(Exception):
        # In place, it turns the pixels before it writes the metadata again.
        ImageOps.exif_transpose(image, in_place=True)
    return image
