"""Measures how wide words run, and breaks them into the lines of a speech bubble."""

import unicodedata
from dataclasses import dataclass

from packs.animation.timed_behaviours import Slots
from packs.model.content import Content

# The widths of letters are in thousandths of the letters' height.
_EM = 1000
_NARROW_WIDTH = 330
_SMALL_LETTER_WIDTH = 600
_CAPITAL_WIDTH = 720
_NARROW_LETTERS = frozenset(" .,:;!'|iljtfrI")
_BROAD_LETTERS = frozenset("mwMW@%")
# Latin, Greek and Cyrillic come first in Unicode.
_LAST_CYRILLIC_LETTER = "\u052f"
# Thai and its neighbours have no spaces between words, so translators mark where a line may end.
_ZERO_WIDTH_SPACE = "\u200b"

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
    font = None
    if slots["font"]:
        font = content.asset(slots["font"]).data
    size: int = slots["size"]
    max_width = slots["width"]

    def width_of(text: str) -> int:
        return _measure(text.rstrip(), font, slots.get("language")) * size // _EM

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


def _measure(text: str, font: bytes | None, language: str | None) -> int:
    """Return the width of a line: as it is shaped in a pack's font, or else an estimate for the game's own."""
    estimate = sum(map(_estimate_width, text))
    if font is None and all(letter <= _LAST_CYRILLIC_LETTER for letter in text):
        return estimate
    from packs.assets.shaping import shape_line  # Only words that need shaping pay for the import.

    shaped_width = round(shape_line(text, font, language).width * _EM)
    if font is None:
        # Some letters of other scripts are wider than any that the estimate knows.
        return max(estimate, shaped_width)
    return shaped_width


def _unbreakable_pieces(text: str) -> list[str]:
    """Split text at every place where a line may end."""
    pieces = [""]
    previous_allows_break = False
    for letter in text:
        is_wide = _is_wide(letter)
        if (previous_allows_break or is_wide) and _may_start_line(letter):
            pieces.append("")
        pieces[-1] += letter
        previous_allows_break = is_wide or letter in (" ", _ZERO_WIDTH_SPACE)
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
