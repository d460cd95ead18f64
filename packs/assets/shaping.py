"""Turns a line of text into placed glyphs with HarfBuzz, so that letters join and reorder as their script demands.

It uses only a pack's own font and the stand-in fonts beside this file. So every machine gets the same result.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import uharfbuzz

from packs.assets.bidi import embedding_levels, in_visual_order

# These stand in for the game's own font. A character is drawn in the first that has it.
_STAND_IN_FOLDER = Path(__file__).parent / "stand_in_fonts"
# Unicode's code for the characters that all scripts share, and for accents, which take their letter's script.
_COMMON_SCRIPT = "Zyyy"
_INHERITED_SCRIPT = "Zinh"
# Unicode's categories for accents and the like, and for characters that only steer the layout.
_MARKS = ("Mn", "Me")
_CONTROLS = ("Cc", "Cf")


class Typeface:
    """An opened font file."""

    def __init__(self, data: bytes) -> None:
        self.font = uharfbuzz.Font(uharfbuzz.Face(data))
        self.units_per_em: int = self.font.face.upem

    def has(self, character: str) -> bool:
        """Return whether the font has a glyph for a character."""
        return bool(self.font.get_nominal_glyph(ord(character)))


class Glyph(NamedTuple):
    """One glyph of a line. Its place is in ems, from the left end of the baseline."""

    typeface: Typeface
    id: int
    x: float
    y: float


class Line(NamedTuple):
    """The glyphs of one line from left to right, and its width in ems."""

    glyphs: tuple[Glyph, ...]
    width: float


class _Style(NamedTuple):
    """What the characters of one run share."""

    level: int
    script: str
    typeface: Typeface


@lru_cache(maxsize=2048)
def shape_line(
    text: str, font: bytes | None = None, language: str | None = None, *, right_to_left: bool = False
) -> Line:
    """Shape one line in a pack's font, or with None in the stand-in fonts. A missing character becomes a box."""
    glyphs = []
    pen_x = 0.0
    runs = [(style.level, (style, run)) for style, run in _split_into_runs(text, font, right_to_left)]
    for style, run in in_visual_order(runs):
        buffer = _shape_run(run, style, language)
        em = style.typeface.units_per_em
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x = pen_x + position.x_offset / em
            glyphs.append(Glyph(style.typeface, info.codepoint, x, position.y_offset / em))
            pen_x += position.x_advance / em
    return Line(tuple(glyphs), pen_x)


def missing_characters(text: str, font: bytes | None) -> list[str]:
    """Return each character of a text that a pack's font lacks, or with None that every stand-in font lacks."""
    typefaces = _typefaces_for(font)
    missing = []
    for character in dict.fromkeys(text):
        if needs_glyph(character) and not any(typeface.has(character) for typeface in typefaces):
            missing.append(character)
    return missing


def needs_glyph(character: str) -> bool:
    """Return whether a character is drawn. Spaces, line ends, joiners and variation selectors only steer the layout."""
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return not (character.isspace() or is_variation_selector or unicodedata.category(character) in _CONTROLS)


def script_of(character: str) -> str:
    """Return the ISO 15924 code of a character's script, such as "Deva". Punctuation and symbols have "Zyyy"."""
    if character.isascii():
        return "Latn" if character.isalpha() else _COMMON_SCRIPT
    from fontTools.unicodedata import script  # Plain English does not pay for the import.

    return str(script(character))


def _split_into_runs(text: str, font: bytes | None, right_to_left: bool) -> Iterator[tuple[_Style, str]]:
    """Yield the stretches of a line that have one direction, one script and one font, in the order of reading."""
    typefaces = _typefaces_for(font)
    style = None
    run = ""
    for character, level in zip(text, embedding_levels(text, right_to_left=right_to_left), strict=True):
        next_style = _style_of(character, level, style, typefaces)
        if (
            unicodedata.category(character) in _MARKS
            and font is None
            and not next_style.typeface.has(character)
        ):
            # An accent takes no room in the game's font, and its box here would.
            continue
        if style is not None and next_style != style:
            yield style, run
            run = ""
        style = next_style
        run += character
    if style is not None:
        yield style, run


def _style_of(character: str, level: int, previous: _Style | None, typefaces: tuple[Typeface, ...]) -> _Style:
    """Return a character's style. Punctuation and accents keep that of the letter before them, if they can."""
    script = script_of(character)
    if previous is not None and script in (_COMMON_SCRIPT, _INHERITED_SCRIPT):
        if previous.typeface.has(character) or not needs_glyph(character):
            return previous._replace(level=level)
        script = previous.script
    for typeface in typefaces:
        if typeface.has(character):
            return _Style(level, script, typeface)
    return _Style(level, script, typefaces[0])


def _shape_run(run: str, style: _Style, language: str | None) -> uharfbuzz.Buffer:
    buffer = uharfbuzz.Buffer()
    buffer.add_codepoints([ord(character) for character in run])
    buffer.direction = "rtl" if style.level % 2 else "ltr"
    buffer.script = style.script
    # With no language, HarfBuzz would take this machine's.
    buffer.language = language or "und"
    uharfbuzz.shape(style.typeface.font, buffer)
    return buffer


@lru_cache(maxsize=16)
def _typefaces_for(font: bytes | None) -> tuple[Typeface, ...]:
    """Return the fonts to draw in: a pack's own, or the stand-ins if there is none or it has no glyphs."""
    if font is not None:
        typeface = Typeface(font)
        if typeface.font.face.glyph_count:
            return (typeface,)
    return _stand_ins()


@cache
def _stand_ins() -> tuple[Typeface, ...]:
    return tuple(Typeface(file.read_bytes()) for file in sorted(_STAND_IN_FOLDER.glob("*.ttf")))
