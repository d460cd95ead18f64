"""Words: how wide they run, and where a bubble breaks them into lines."""

import io
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from packs.animation.timed_behaviours import Slots
from packs.model.content import Content

# Widths are in thousandths of the letters' height.
_EM = 1000
_NARROW, _BROAD = frozenset(" .,:;!'|iljtfrI"), frozenset("mwMW@%")


@dataclass(frozen=True, slots=True)
class Paragraph:
    lines: tuple[str, ...]
    # Of the longest line, in mm.
    width: int


def lay_out(content: Content, slots: Slots) -> Paragraph:
    """Breaks at spaces, and between the letters of scripts that have none. A long word overflows."""
    advances = _advances(content.asset(slots["font"]).data) if slots["font"] else {}

    def width(text: str) -> int:
        size: int = slots["size"]
        return sum(advances.get(letter, _usual_width(letter)) for letter in text.rstrip()) * size // _EM

    lines: list[str] = []
    for paragraph in slots["text"].split("\n"):
        lines.append("")
        for piece in _pieces(paragraph):
            if slots["width"] and lines[-1].strip() and width(lines[-1] + piece) > slots["width"]:
                lines.append("")
            lines[-1] += piece
    return Paragraph(tuple(line.rstrip() for line in lines), max(map(width, lines)))


@lru_cache(maxsize=4)
def _advances(data: bytes) -> Mapping[str, int]:
    from fontTools.ttLib import TTFont  # Only words in a font of their own pay for the import.

    try:
        font = TTFont(io.BytesIO(data), lazy=True)
        metrics, em = font["hmtx"], font["head"].unitsPerEm
        return {chr(code): metrics[glyph][0] * _EM // em for code, glyph in font.getBestCmap().items()}
    except Exception:  # FreeType draws some fonts whose metrics fontTools refuses, in many ways.
        return {}


def _pieces(text: str) -> list[str]:
    """The runs of text that a line may end after."""
    pieces, may_break = [""], False
    for letter in text:
        wide = _is_wide(letter)
        if (
            (may_break or wide)
            and unicodedata.category(letter)[0] not in "ZM"
            and not (wide and _closes(letter))
        ):
            pieces.append("")
        pieces[-1] += letter
        may_break = wide or letter == " "
    return pieces


def _closes(letter: str) -> bool:
    return unicodedata.category(letter) in ("Po", "Pe")


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _usual_width(letter: str) -> int:
    """The game's own font is not here to measure, so this errs on the wide side of a common sans-serif."""
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if _is_wide(letter) or letter in _BROAD:
        return _EM
    return 330 if letter in _NARROW else 720 if letter.isupper() else 600
