"""Measures how wide words run, and breaks them into the lines of a speech bubble."""

import io
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from packs.animation.timed_behaviours import Slots
from packs.model.content import Content

# The widths of letters are in thousandths of the letters' height.
_EM = 1000
_NARROW_WIDTH = 330
_SMALL_LETTER_WIDTH = 600
_CAPITAL_WIDTH = 720
_NARROW_LETTERS = frozenset(" .,:;!'|iljtfrI")
_BROAD_LETTERS = frozenset("mwMW@%")

# Unicode's general categories. A single letter stands for every category that starts with it.
_SPACES_AND_ACCENTS = ("Z", "M")
_CLOSING_PUNCTUATION = ("Po", "Pe")
_ZERO_WIDTH = ("Mn", "Me", "Cf")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Text that has been broken into lines."""

    lines: tuple[str, ...]
    # The width of the longest line, in mm.
    width: int


def lay_out(content: Content, slots: Slots) -> Paragraph:
    """Break the text of a `words` behaviour into lines that fit its width.

    Lines break at spaces, and between the letters of scripts that have no spaces. A long word overflows.
    """
    font_widths: Mapping[str, int] = {}
    if slots["font"]:
        font_widths = _read_letter_widths(content.asset(slots["font"]).data)
    size: int = slots["size"]
    max_width = slots["width"]

    def width_of(text: str) -> int:
        total = sum(font_widths.get(letter, _estimate_width(letter)) for letter in text.rstrip())
        return total * size // _EM

    lines = []
    for written_line in slots["text"].split("\n"):
        line = ""
        for piece in _unbreakable_pieces(written_line):
            if max_width and line.strip() and width_of(line + piece) > max_width:
                lines.append(line.rstrip())
                line = ""
            line += piece
        lines.append(line.rstrip())
    return Paragraph(tuple(lines), max(map(width_of, lines)))


@lru_cache(maxsize=4)
def _read_letter_widths(font_file: bytes) -> Mapping[str, int]:
    """Return the width of each letter in a font, or nothing if its metrics cannot be read."""
    from fontTools.ttLib import TTFont  # Only words in a font of their own pay for the import.

    widths = {}
    try:
        font = TTFont(io.BytesIO(font_file), lazy=True)
        metrics = font["hmtx"]
        units_per_em = font["head"].unitsPerEm
        for code, glyph in font.getBestCmap().items():
            widths[chr(code)] = metrics[glyph][0] * _EM // units_per_em
    except Exception:  # FreeType draws some fonts whose metrics fontTools refuses, with many kinds of error.
        return {}
    return widths


def _unbreakable_pieces(text: str) -> list[str]:
    """Split text at every place where a line may end."""
    pieces = [""]
    previous_allows_break = False
    for letter in text:
        is_wide = _is_wide(letter)
        if (previous_allows_break or is_wide) and _may_start_line(letter):
            pieces.append("")
        pieces[-1] += letter
        previous_allows_break = is_wide or letter == " "
    return pieces


def _may_start_line(letter: str) -> bool:
    """Return False for a space, an accent, or the wide punctuation that closes an East Asian phrase."""
    category = unicodedata.category(letter)
    if category.startswith(_SPACES_AND_ACCENTS):
        return False
    return not (_is_wide(letter) and category in _CLOSING_PUNCTUATION)


def _is_wide(letter: str) -> bool:
    """Return whether a letter fills a square, as Chinese, Japanese and Korean ones do."""
    return unicodedata.east_asian_width(letter) in ("W", "F")


def _estimate_width(letter: str) -> int:
    """Return about how wide a letter is in the game's own font.

    That font is not here to measure, so this errs on the wide side of a common sans-serif.
    """
    if unicodedata.category(letter) in _ZERO_WIDTH:
        return 0
    if _is_wide(letter) or letter in _BROAD_LETTERS:
        return _EM
    if letter in _NARROW_LETTERS:
        return _NARROW_WIDTH
    if letter.isupper():
        return _CAPITAL_WIDTH
    return _SMALL_LETTER_WIDTH
