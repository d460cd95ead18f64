"""Says where each tile of a tile sheet is in its image."""

from typing import NamedTuple

# Left, top, right and bottom, in pixels from an image's top left corner.
PixelBox = tuple[int, int, int, int]


class Sheet(NamedTuple):
    """How an image is cut into tiles, in pixels. Tiles are numbered from 0 in reading order, as in Tiled."""

    width: int
    height: int
    margin: int = 0
    spacing: int = 0

    def grid(self, image_size: tuple[int, int]) -> tuple[int, int]:
        """Return how many columns and rows of whole tiles an image of this size has."""
        columns = (image_size[0] - self.margin + self.spacing) // (self.width + self.spacing)
        rows = (image_size[1] - self.margin + self.spacing) // (self.height + self.spacing)
        return max(columns, 0), max(rows, 0)

    def tile_count(self, image_size: tuple[int, int]) -> int:
        columns, rows = self.grid(image_size)
        return columns * rows

    def box_of(self, tile: int, image_size: tuple[int, int]) -> PixelBox | None:
        """Return the pixels of a tile, or None if an image of this size has no such tile."""
        columns, rows = self.grid(image_size)
        if tile >= columns * rows:
            return None
        row, column = divmod(tile, columns)
        left = self.margin + column * (self.width + self.spacing)
        top = self.margin + row * (self.height + self.spacing)
        return left, top, left + self.width, top + self.height
