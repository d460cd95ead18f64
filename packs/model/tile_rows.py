"""Reads and writes the rows of a tile layer, such as "12 13h . 4dv".

Spaces separate the cells. A cell is "." for none, or the number of a tile and then its flips.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

EMPTY_CELL = "."
MAX_CELLS_IN_A_ROW = 1024
_TILE_CELL = re.compile(r"([0-9]{1,5})([dhv]{0,3})")


class Cell(NamedTuple):
    """A tile of a sheet, and how it is flipped. As in Tiled, the diagonal flip swaps x and y, and is done first."""

    tile: int
    diagonal: bool = False
    horizontal: bool = False
    vertical: bool = False


# From the top. None is an empty cell, and rows may differ in length.
Rows = tuple[tuple[Cell | None, ...], ...]


def split_row(row: str) -> list[str]:
    """Return the text of each cell of a row."""
    return [text for text in row.split(" ") if text]


@lru_cache(maxsize=4096)
def read_cell(text: str) -> Cell | None:
    """Return the tile that a cell names, or None if it is empty or wrongly written."""
    match = _TILE_CELL.fullmatch(text)
    if match is None:
        return None
    number, flips = match.groups()
    if len(set(flips)) < len(flips):
        return None
    return Cell(int(number), "d" in flips, "h" in flips, "v" in flips)


@lru_cache(maxsize=64)
def read_rows(rows: tuple[str, ...]) -> Rows:
    """Return the cells of each row."""
    return tuple(tuple(map(read_cell, split_row(row))) for row in rows)


def write_rows(rows: Sequence[Sequence[Cell | None]]) -> list[str]:
    """Return the rows as text. Every cell is padded to one width, so that the columns line up."""
    texts = [list(map(_write_cell, row)) for row in rows]
    width = max((len(text) for row in texts for text in row), default=1)
    return [" ".join(text.rjust(width) for text in row) for row in texts]


def _write_cell(cell: Cell | None) -> str:
    if cell is None:
        return EMPTY_CELL
    flips = compress("dhv", (cell.diagonal, cell.horizontal, cell.vertical))
    return str(cell.tile) + "".join(flips)
