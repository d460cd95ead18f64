"""Lays out the part of a pattern or a tile layer that is in view as one image, for the painter to place."""

import math
from typing import NamedTuple

from PIL import Image

from packs.model.tile_rows import Cell
from packs.model.tile_sheet import PixelBox
from packs.preview.scene import Bounds, Pattern, Point, TileLayer
from packs.preview.textures import image_size, piece_image

# In pixels. A smooth image is enlarged up to this, and the painter's enlarging of the rest does not show.
_MAX_ENLARGED_SIDE = 1024


class Mosaic(NamedTuple):
    """An RGBA image, and the box that it is stretched over."""

    image: Image.Image
    bounds: Bounds

    def cut_to(self, view: Bounds, pixels_per_unit: float) -> Image.Image:
        """Return the part of the image that is in the view, at this scale. The mosaic has whole copies or tiles."""
        left, bottom, right, top = self.bounds
        across = self.image.width / (right - left)
        down = self.image.height / (top - bottom)
        x0, y0, x1, y1 = view
        part = (x0 - left) * across, (top - y1) * down, (x1 - left) * across, (top - y0) * down
        size = math.ceil((x1 - x0) * pixels_per_unit), math.ceil((y1 - y0) * pixels_per_unit)
        return self.image.transform(size, Image.Transform.EXTENT, part)


def lay_pattern(pattern: Pattern, view: Bounds, pixels_per_unit: float) -> Mosaic:
    """Return enough copies of a pattern's image to cover the view."""
    # Copies that are smaller than a pixel look the same as copies of one pixel, and there would be too many.
    width = max(pattern.size[0], 1 / pixels_per_unit)
    height = max(pattern.size[1], 1 / pixels_per_unit)
    columns, rows = _cells_in_view(view, pattern.origin, (width, height))

    size = _piece_size(pattern.source, (width, height), pixels_per_unit, pixelated=pattern.pixelated)
    piece = piece_image(pattern.data, pattern.source, size, pattern.tint)
    strip = Image.new("RGBA", (piece.width * len(columns), piece.height))
    for column in range(len(columns)):
        strip.paste(piece, (column * piece.width, 0))
    image = Image.new("RGBA", (strip.width, strip.height * len(rows)))
    for row in range(len(rows)):
        image.paste(strip, (0, row * strip.height))
    return Mosaic(image, _bounds_of_cells(pattern.origin, (width, height), columns, rows))


def lay_tiles(layer: TileLayer, view: Bounds, pixels_per_unit: float) -> Mosaic:
    """Return the tiles of a layer that touch the view."""
    left, _, _, top = layer.bounds
    columns, rows = _cells_in_view(view, (left, top), layer.cell_size)
    first_tile = 0, 0, layer.sheet.width, layer.sheet.height
    width, height = _piece_size(first_tile, layer.cell_size, pixels_per_unit, pixelated=layer.pixelated)

    image = Image.new("RGBA", (width * len(columns), height * len(rows)))
    pieces: dict[Cell | None, Image.Image | None] = {None: None}
    for row, cells in enumerate(layer.rows[rows.start : rows.stop]):
        for column, cell in enumerate(cells[columns.start : columns.stop]):
            if cell is not None and cell not in pieces:
                pieces[cell] = _tile_image(layer, cell, (width, height))
            piece = pieces[cell]
            if piece is not None:
                image.paste(piece, (column * width, row * height))
    return Mosaic(image, _bounds_of_cells((left, top), layer.cell_size, columns, rows))


def _tile_image(layer: TileLayer, cell: Cell, size: tuple[int, int]) -> Image.Image | None:
    """Return what a cell shows, at this size. Return None if the sheet has no such tile."""
    tile = dict(layer.swaps).get(cell.tile, cell.tile)
    source = layer.sheet.box_of(tile, image_size(layer.data))
    if source is None:
        return None
    if cell.diagonal:
        image = piece_image(layer.data, source, (size[1], size[0]), layer.tint)
        image = image.transpose(Image.Transpose.TRANSPOSE)
    else:
        image = piece_image(layer.data, source, size, layer.tint)
    if cell.horizontal:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if cell.vertical:
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return image


def _cells_in_view(view: Bounds, top_left: Point, cell_size: Point) -> tuple[range, range]:
    """Return the columns and the rows of a grid that touch the view."""
    x0, y0, x1, y1 = view
    left, top = top_left
    width, height = cell_size
    return _cells_between(x0 - left, x1 - left, width), _cells_between(top - y1, top - y0, height)


def _cells_between(start: float, end: float, cell_length: float) -> range:
    """Return the numbers of the cells that lie between two distances from the first cell's edge. It is never empty."""
    first = math.floor(start / cell_length)
    return range(first, max(math.ceil(end / cell_length), first + 1))


def _bounds_of_cells(top_left: Point, cell_size: Point, columns: range, rows: range) -> Bounds:
    left, top = top_left
    width, height = cell_size
    return (
        left + columns.start * width,
        top - rows.stop * height,
        left + columns.stop * width,
        top - rows.start * height,
    )


def _piece_size(source: PixelBox, size: Point, pixels_per_unit: float, *, pixelated: bool) -> tuple[int, int]:
    """Return the pixels to prepare a piece at: about as many as it covers. Pixel art is never enlarged here."""
    max_width = source[2] - source[0]
    max_height = source[3] - source[1]
    if not pixelated:
        max_width = max(max_width, _MAX_ENLARGED_SIDE)
        max_height = max(max_height, _MAX_ENLARGED_SIDE)
    width = min(math.ceil(size[0] * pixels_per_unit), max_width)
    height = min(math.ceil(size[1] * pixels_per_unit), max_height)
    return width, height
