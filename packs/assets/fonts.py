"""TrueType and OpenType fonts."""

import io
import logging
import struct

from fontTools.ttLib import TTFont
from PIL import ImageFont

from packs.assets.errors import damaged, too_large
from packs.base.findings import Refusal

# A font has at most 65,535 glyphs, and lists them in two or three maps. Twelve bytes can claim a million.
_MAX_MAPPED = 250_000
_MAX_MAPS = 16

# fontTools logs what it finds odd in a font that it can read all the same. Unhandled, that reaches stderr.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


def check_font(data: bytes) -> str:
    """Find every table whole, and load the outline of every character. Gives the media type."""
    format = "OTF" if data.startswith(b"OTTO") else "TTF"
    try:
        tables = TTFont(io.BytesIO(data), lazy=True).reader
        if any(table.offset + table.length > len(data) for table in tables.tables.values()):
            raise damaged(format, "it is cut off")
        _check_maps(tables["cmap"])
        # FreeType, as in the game. It bounds nested glyphs and hinting programs, which fontTools does not.
        face = ImageFont.truetype(io.BytesIO(data), 16, layout_engine=ImageFont.Layout.BASIC)
        characters = characters_of(data)
        for character in characters:
            face.getbbox(character)
    except Refusal:
        raise
    except Exception as error:  # Both libraries raise many kinds.
        raise damaged(format, "it is cut off, or its tables do not decode") from error
    if not characters:
        raise damaged(format, "it maps no Unicode character to a glyph")
    return f"font/{format.lower()}"


def characters_of(font: bytes) -> frozenset[str]:
    return frozenset(map(chr, TTFont(io.BytesIO(font), lazy=True).getBestCmap() or ()))


def _check_maps(cmap: bytes) -> None:
    """Counts the ranges of characters before fontTools lists every character in them."""
    (count,) = struct.unpack_from(">H", cmap, 2)
    offsets = {struct.unpack_from(">I", cmap, 8 + 8 * index)[0] for index in range(count)}
    if count > _MAX_MAPS or sum(_mapped_at(cmap, offset) for offset in offsets) > _MAX_MAPPED:
        raise too_large(
            "The font's character maps claim far more than a font can hold",
            f"at most {_MAX_MAPS} maps, of {_MAX_MAPPED:,} characters in all",
            "Subset the font to the scripts that you need, for instance with `fonttools subset`.",
        )


def _mapped_at(cmap: bytes, offset: int) -> int:
    """Only the formats made of ranges can claim more characters than they have bytes."""
    (format,) = struct.unpack_from(">H", cmap, offset)
    if format == 4:
        count = struct.unpack_from(">H", cmap, offset + 6)[0] // 2
        ends = struct.unpack_from(f">{count}H", cmap, offset + 14)
        starts = struct.unpack_from(f">{count}H", cmap, offset + 16 + 2 * count)
    elif format in (12, 13):
        (count,) = struct.unpack_from(">I", cmap, offset + 12)
        groups = struct.unpack_from(f">{3 * count}I", cmap, offset + 16)
        starts, ends = groups[::3], groups[1::3]
    else:
        return 0
    return sum(max(end - start + 1, 0) for start, end in zip(starts, ends, strict=True))
