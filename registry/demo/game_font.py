"""Draws the sheets of letters that the sample game's `Font.cs` reads.

The letters are those of Pillow's own font, Aileron, which its author has put in the public domain.
"""

import json
import string
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

# The first character stands in for any that is not here.
_CHARACTERS = (
    "? " + string.ascii_letters + string.digits + string.punctuation.replace("?", "") + "©«°±·»‘’“”…‹›™"
)
# A sheet has as many rows as columns.
_COLUMNS = 11
# In pixels to the em. The smaller sheets are shrunk from the first.
_SIZES = (96, 48, 24)
# In ems: the side of a cell, and where a letter's baseline starts in it.
_CELL_SIZE = 1.5
_MARGIN = 0.125
_BASELINE = 1.1


def write_font(folder: Path) -> None:
    """Write `font.json`, and a `font-SIZE.bmp` for each size."""
    em = _SIZES[0]
    font = ImageFont.load_default(em)
    cell = round(_CELL_SIZE * em)
    coverage = Image.new("L", (_COLUMNS * cell, _COLUMNS * cell))
    pen = ImageDraw.Draw(coverage)
    for index, character in enumerate(_CHARACTERS):
        row, column = divmod(index, _COLUMNS)
        start = column * cell + _MARGIN * em, row * cell + _BASELINE * em
        pen.text(start, character, fill=255, font=font, anchor="ls", stroke_width=1)

    for size in _SIZES:
        shrunk = coverage.reduce(em // size)
        sheet = Image.new("RGBA", shrunk.size, "white")
        sheet.putalpha(shrunk)
        sheet.save(folder / f"font-{size}.bmp")

    advances = [round(1000 * font.getlength(character) / em) for character in _CHARACTERS]
    description = {"characters": _CHARACTERS, "advances": advances, "columns": _COLUMNS, "sizes": _SIZES}
    (folder / "font.json").write_text(json.dumps(description), encoding="utf-8")
