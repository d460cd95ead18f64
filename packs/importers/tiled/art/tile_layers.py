"""Makes `tiles` art of the tiles that each fill one cell of a tile layer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from packs.importers.tiled.art.images import Piece
from packs.importers.tiled.art.styles import ArtStyle, animation_params, sheet_param
from packs.importers.tiled.blocks import format_length
from packs.importers.tiled.source import Element, Pixels, Sprite
from packs.model.tile_rows import MAX_CELLS_IN_A_ROW, Cell, write_rows

_MAX_ANIMATIONS = 64
_MAX_SIDE = MAX_CELLS_IN_A_ROW

# By column and row.
_Cells = dict[tuple[int, int], Element]


def fills_cell(element: Element, pixel_size: tuple[int, int], grid: Pixels) -> bool:
    """Return whether a tile is drawn at just the size of a cell. `pixel_size` is that of its picture."""
    assert element.sprite is not None
    (left, top), _, (right, bottom), _ = element.outline.points
    if (round(right - left, 3), round(bottom - top, 3)) != grid:
        return False
    is_stretched = pixel_size[0] * grid[1] != pixel_size[1] * grid[0]
    return not (is_stretched and element.sprite.keeps_proportions)


def make_grids(
    elements: Sequence[Element], pieces: Mapping[Sprite, Piece], style: ArtStyle
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the name and the parameters of a block for each sheet that these tiles of one layer come from."""
    cell_width, cell_height = style.source.tile_size
    cells_by_block: dict[Any, _Cells] = defaultdict(dict)
    for element in elements:
        assert element.sprite is not None
        left, top = element.outline.points[0]
        # Offsets move all of a tileset's tiles alike, so each is a whole number of cells from the others.
        column, offset_x = divmod(round(left, 3), cell_width)
        row, offset_y = divmod(round(top, 3), cell_height)
        piece = pieces[element.sprite]
        key = (element.sprite.tileset_name, piece.asset, piece.sheet, round(offset_x, 2), round(offset_y, 2))
        cells_by_block[key][int(column), int(row)] = element
    for key in sorted(cells_by_block):
        for cells in _split(cells_by_block[key]):
            yield key[0], _make_grid(cells, pieces, style)


def list_frames(sprite: Sprite, pieces: Mapping[Sprite, Piece]) -> list[tuple[int, int]]:
    """Return the tile and the milliseconds of each frame of an animation that is in its own tile's sheet."""
    frames = []
    for frame, milliseconds in sprite.frames:
        if frame in pieces and pieces[frame].asset == pieces[sprite].asset:
            frames.append((pieces[frame].number, milliseconds))
    return frames


def _split(cells: _Cells) -> list[_Cells]:
    """Split the cells into grids that are small enough for one block."""
    first_column = min(column for column, _ in cells)
    first_row = min(row for _, row in cells)
    parts: dict[tuple[int, int], _Cells] = defaultdict(dict)
    for (column, row), element in cells.items():
        parts[(column - first_column) // _MAX_SIDE, (row - first_row) // _MAX_SIDE][column, row] = element
    return list(parts.values())


def _make_grid(cells: _Cells, pieces: Mapping[Sprite, Piece], style: ArtStyle) -> dict[str, Any]:
    first_column = min(column for column, _ in cells)
    first_row = min(row for _, row in cells)
    last_row = max(row for _, row in cells)
    rows: list[list[Cell | None]] = [[] for _ in range(first_row, last_row + 1)]
    animations = {}
    for (column, row_number), element in sorted(cells.items()):
        assert element.sprite is not None
        piece = pieces[element.sprite]
        row = rows[row_number - first_row]
        row += [None] * (column - first_column - len(row))
        flips = element.flips
        row.append(Cell(piece.number, diagonal=flips.diagonal, horizontal=flips.x, vertical=flips.y))
        if piece.number not in animations and (frames := list_frames(element.sprite, pieces)):
            animations[piece.number] = {"tile": piece.number, **animation_params(frames)}

    corners = [element.bottom_left for element in cells.values()]
    bottom_left = (min(x for x, _ in corners), max(y for _, y in corners))
    width, height = style.projection.size_of(style.source.tile_size)
    params: dict[str, Any] = {"kind": "tiles", "image": piece.asset, "sheet": sheet_param(piece.sheet)}
    params |= {"at": style.place(bottom_left), "tile": format_length(width)}
    if height != width:
        params["tileHeight"] = format_length(height)
    params |= style.params()
    if animations:
        params["animations"] = [animations[tile] for tile in sorted(animations)[:_MAX_ANIMATIONS]]
    params["rows"] = write_rows([row or [None] for row in rows])
    return params
