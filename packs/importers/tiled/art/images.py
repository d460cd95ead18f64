"""Opens the images of a Tiled map, and makes assets of them.

Each is saved again as a PNG, or kept as a JPEG, with none of its metadata. A tile sheet keeps its layout, so a tile
has the same number in the document as in Tiled.
"""

import base64
import io
import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageChops

from packs.assets.images import MAX_SIDE
from packs.assets.places import remove_metadata
from packs.importers.tiled.assets import AssetFile, AssetFiles
from packs.importers.tiled.source import ImageLink, Sprite
from packs.model.tile_sheet import PixelBox, Sheet

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA")
# Decoded, these take 512 MB. No phone could hold them.
_MAX_TOTAL_PIXELS = 8 * MAX_SIDE * MAX_SIDE


class Piece(NamedTuple):
    """Where a tile's picture is among the assets."""

    asset: str
    sheet: Sheet
    number: int


class _Opened(NamedTuple):
    pixels: Image.Image
    # The file's own bytes, if it is a JPEG that can be used as it is.
    jpeg: bytes | None


class Images:
    """The images of one map. `left_out` gets a sentence for each that cannot be used."""

    def __init__(self, assets: AssetFiles, left_out: list[str]) -> None:
        self._assets = assets
        self._left_out = left_out
        self._opened: dict[ImageLink, _Opened | None] = {}
        self._asset_names: dict[tuple[ImageLink, PixelBox | None], str] = {}
        self._pixel_count = 0

    def size_of(self, link: ImageLink) -> tuple[int, int] | None:
        """Return an image's width and height, or None if it cannot be used."""
        opened = self._open(link)
        if opened is None:
            return None
        return opened.pixels.size

    def box_of(self, sprite: Sprite) -> PixelBox | None:
        """Return a tile's pixels in its image, or None if the image cannot be used or does not have them."""
        size = self.size_of(sprite.image)
        if size is None:
            return None
        sheet = sprite.sheet
        if sheet is not None:
            if min(sheet.width, sheet.height) <= 0 or min(sheet.margin, sheet.spacing, sprite.id) < 0:
                return None
            return sheet.box_of(sprite.id, size)
        left, top, width, height = sprite.part
        right = min(left + (width or size[0]), size[0])
        bottom = min(top + (height or size[1]), size[1])
        if not (0 <= left < right and 0 <= top < bottom):
            return None
        return left, top, right, bottom

    def add_image(self, link: ImageLink, box: PixelBox | None = None) -> str:
        """Make an asset of a usable image, or of a part of it, and return the asset's name."""
        opened = self._open(link)
        assert opened is not None
        if box == (0, 0, *opened.pixels.size):
            box = None
        if (link, box) not in self._asset_names:
            if opened.jpeg and box is None:
                file = AssetFile(remove_metadata(opened.jpeg), ".jpg")
            else:
                file = _as_png(opened.pixels.crop(box))
            self._asset_names[link, box] = self._assets.add(link.file.stem, file)
        return self._asset_names[link, box]

    def add_tiles(self, sprites: Sequence[Sprite]) -> dict[int, Piece]:
        """Return, by id, where some usable tiles of one tileset and one size are.

        Tiles that each have an image of their own are first gathered into sheets.
        """
        first = sprites[0]
        if first.sheet is not None:
            asset = self.add_image(first.image)
            return {sprite.id: Piece(asset, first.sheet, sprite.id) for sprite in sprites}
        sprite_by_id = {sprite.id: sprite for sprite in sprites}
        distinct = [sprite_by_id[tile_id] for tile_id in sorted(sprite_by_id)]
        sheet = Sheet(*self._cut_out(first).size)
        max_columns = MAX_SIDE // sheet.width
        max_rows = MAX_SIDE // sheet.height
        pieces: dict[int, Piece] = {}
        for start in range(0, len(distinct), max_columns * max_rows):
            batch = distinct[start : start + max_columns * max_rows]
            columns = min(max_columns, max(math.isqrt(len(batch)), math.ceil(len(batch) / max_rows)))
            rows = math.ceil(len(batch) / columns)
            atlas = Image.new("RGBA", (columns * sheet.width, rows * sheet.height))
            for number, sprite in enumerate(batch):
                atlas.paste(self._cut_out(sprite), sheet.box_of(number, atlas.size))
            asset = self._assets.add(f"{first.tileset_name}-{sheet.width}x{sheet.height}", _as_png(atlas))
            pieces |= {sprite.id: Piece(asset, sheet, number) for number, sprite in enumerate(batch)}
        return pieces

    def _cut_out(self, sprite: Sprite) -> Image.Image:
        opened = self._open(sprite.image)
        assert opened is not None
        return opened.pixels.crop(self.box_of(sprite))

    def _open(self, link: ImageLink) -> _Opened | None:
        """Decode an image, once. If it cannot be used, tell the author why and return None."""
        if link not in self._opened:
            try:
                self._opened[link] = self._decode(link)
            except _Unusable as reason:
                self._opened[link] = None
                self._left_out.append(f'The image "{link.file.name}" {reason}, so it is not drawn.')
        return self._opened[link]

    def _decode(self, link: ImageLink) -> _Opened:
        data = None
        if not link.embedded:
            data = self._assets.read(link.file)
            if data is None:
                raise _Unusable("is missing")
        try:
            data = data or base64.b64decode(link.embedded)
            with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
                self._check_size(image.size)
                pixels = image.convert("RGBA")
                is_plain_jpeg = image.format == "JPEG" and image.mode != "CMYK"
            if link.transparent:
                return _Opened(_make_transparent(pixels, bytes.fromhex(link.transparent)[-3:]), None)
        except _Unusable:
            raise
        except Exception:  # Pillow's decoders raise many types of exception.
            raise _Unusable(f"is damaged, or is not one of {', '.join(_FORMATS)}") from None
        return _Opened(pixels, data if is_plain_jpeg else None)

    def _check_size(self, size: tuple[int, int]) -> None:
        if max(size) > MAX_SIDE:
            raise _Unusable(f"is {size[0]:,} by {size[1]:,} pixels, and a phone takes {MAX_SIDE:,} a side")
        self._pixel_count += size[0] * size[1]
        if self._pixel_count > _MAX_TOTAL_PIXELS:
            raise _Unusable(f"takes the map's images over {_MAX_TOTAL_PIXELS:,} pixels")


class _Unusable(Exception):
    """An image cannot be used. The message is written to follow the image's name."""


def _make_transparent(pixels: Image.Image, colour: bytes) -> Image.Image:
    """Return the image with every pixel of one colour, given as red, green and blue, made transparent."""
    difference = ImageChops.difference(pixels.convert("RGB"), Image.new("RGB", pixels.size, tuple(colour)))
    red, green, blue = difference.split()
    is_different = ImageChops.lighter(ImageChops.lighter(red, green), blue).point([0] + [255] * 255)
    return Image.composite(pixels, Image.new("RGBA", pixels.size), is_different)


def _as_png(pixels: Image.Image) -> AssetFile:
    stream = io.BytesIO()
    # A new image has none of the old one's metadata.
    Image.frombytes("RGBA", pixels.size, pixels.tobytes()).save(stream, "PNG")
    return AssetFile(stream.getvalue(), ".png")
