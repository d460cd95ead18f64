"""Checks TrueType and OpenType fonts, and lists their characters."""

import io
import logging
import struct

from fontTools.ttLib import TTFont
from PIL import ImageFont

from packs.assets.errors import damaged, too_large
from packs.base.findings import Refusal

# A real font has at most 65,535 glyphs, and lists them in two or three character maps.
# A damaged one can claim a million characters in twelve bytes.
_MAX_MAPPED_CHARACTERS = 250_000
_MAX_CHARACTER_MAPS = 16
# The size in pixels at which the outlines are loaded to check them.
_CHECK_SIZE = 16

# The formats of a character map that list ranges of characters, with 16-bit and with 32-bit code points.
_FORMAT_16_BIT_RANGES = 4
_FORMATS_32_BIT_RANGES = (12, 13)

# fontTools logs oddities in fonts that it can still read. Without a handler, those would be printed on stderr.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


def check_font(data: bytes) -> str:
    """Check that every table is complete and every character's outline loads. Return the font's media type.

    Raises a Refusal if the font is damaged or too large.
    """
    format_name = "OTF" if data.startswith(b"OTTO") else "TTF"
    try:
        reader = TTFont(io.BytesIO(data), lazy=True).reader
        for table in reader.tables.values():
            if table.offset + table.length > len(data):
                raise damaged(format_name, "it is cut off")
        _check_character_map_sizes(reader["cmap"])

        # This uses FreeType, as the game does. It limits nested glyphs and hinting programs, and fontTools does not.
        face = ImageFont.truetype(io.BytesIO(data), _CHECK_SIZE, layout_engine=ImageFont.Layout.BASIC)
        characters = characters_of(data)
        for character in characters:
            face.getbbox(character)
    except Refusal:
        raise
    except Exception as error:  # Both libraries raise many types of exception.
        raise damaged(format_name, "it is cut off, or its tables do not decode") from error

    if not characters:
        raise damaged(format_name, "it maps no Unicode character to a glyph")
    return f"font/{format_name.lower()}"


def characters_of(font: bytes) -> frozenset[str]:
    """Return every character that the font has a glyph for."""
    code_points = TTFont(io.BytesIO(font), lazy=True).getBestCmap() or ()
    return frozenset(map(chr, code_points))


def _check_character_map_sizes(cmap: bytes) -> None:
    """Refuse a `cmap` table that claims too many characters, before fontTools lists every one of them in memory."""
    # The table has a 4-byte header, and then an 8-byte record for each map. A record ends with the map's offset.
    (map_count,) = struct.unpack_from(">2xH", cmap)
    map_offsets = set()
    for index in range(map_count):
        (offset,) = struct.unpack_from(">4xI", cmap, 4 + 8 * index)
        map_offsets.add(offset)

    if map_count <= _MAX_CHARACTER_MAPS:
        character_count = sum(_count_characters_in_ranges(cmap, offset) for offset in map_offsets)
        if character_count <= _MAX_MAPPED_CHARACTERS:
            return
    raise too_large(
        "The font's character maps claim far more than a font can hold",
        f"at most {_MAX_CHARACTER_MAPS} maps, of {_MAX_MAPPED_CHARACTERS:,} characters in all",
        "Subset the font to the scripts that you need, for instance with `fonttools subset`.",
    )


def _count_characters_in_ranges(cmap: bytes, offset: int) -> int:
    """Return how many characters the map at `offset` claims in its ranges.

    A map in a format without ranges counts as 0, because it cannot claim more characters than it has bytes.
    """
    (map_format,) = struct.unpack_from(">H", cmap, offset)
    if map_format == _FORMAT_16_BIT_RANGES:
        # After a 14-byte header come the ends of all ranges, 2 bytes of padding, and the starts of all ranges.
        (twice_range_count,) = struct.unpack_from(">H", cmap, offset + 6)
        range_count = twice_range_count // 2
        ends = struct.unpack_from(f">{range_count}H", cmap, offset + 14)
        starts = struct.unpack_from(f">{range_count}H", cmap, offset + 16 + 2 * range_count)
    elif map_format in _FORMATS_32_BIT_RANGES:
        # After a 16-byte header come three numbers for each range: its start, its end and a glyph.
        (range_count,) = struct.unpack_from(">I", cmap, offset + 12)
        numbers = struct.unpack_from(f">{3 * range_count}I", cmap, offset + 16)
        starts = numbers[0::3]
        ends = numbers[1::3]
    else:
        return 0
    return sum(max(end - start + 1, 0) for start, end in zip(starts, ends, strict=True))
