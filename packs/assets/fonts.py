"""TrueType and OpenType fonts."""

import io
import logging

from fontTools.ttLib import TTFont
from PIL import ImageFont

from packs.assets.errors import damaged

# fontTools logs what it finds odd in a font that it can read all the same. Unhandled, that reaches stderr.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


def check_font(data: bytes) -> str:
    """Read every table, and load the outline of every character. Gives the media type."""
    format = "OTF" if data.startswith(b"OTTO") else "TTF"
    try:
        tables = TTFont(io.BytesIO(data), lazy=True).reader.tables.values()
        if any(table.offset + table.length > len(data) for table in tables):
            raise ValueError("A table ends beyond the file")
        # FreeType, as in the game. It bounds nested glyphs and hinting programs, which fontTools does not.
        face = ImageFont.truetype(io.BytesIO(data), 16, layout_engine=ImageFont.Layout.BASIC)
        characters = characters_of(data)
        for character in characters:
            face.getbbox(character)
    except Exception as error:  # Both libraries raise many kinds.
        raise damaged(format, "it is cut off, or its tables do not decode") from error
    if not characters:
        raise damaged(format, "it maps no Unicode character to a glyph")
    return f"font/{format.lower()}"


def characters_of(font: bytes) -> frozenset[str]:
    return frozenset(map(chr, TTFont(io.BytesIO(font), lazy=True).getBestCmap() or ()))
