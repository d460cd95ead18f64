"""Converts from Tiled's pixels, with y down, to the map's millimetres, with y up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from packs.importers.tiled.merging import Ramp, SolidShapes
from packs.importers.tiled.source import Element, Outline, OutlineKind, Pixels
from packs.importers.tiled.vocabulary import SLOPE
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

# Hand-drawn shapes miss the grid by a pixel or two. Within this share of a tile, they were meant to meet it.
_SNAP_SHARE = 0.04
_LINE_THICKNESS_MM = 200


@dataclass(frozen=True, slots=True)
class Projection:
    """Places a Tiled map in the game's space, at one scale."""

    # The size of a tile in Tiled.
    grid: Pixels
    # The width of a tile in the game.
    tile_mm: int
    # The column and the row that go to (0, 0).
    origin_column: int
    origin_row: int

    @classmethod
    def centred_under(cls, elements: Sequence[Element], grid: Pixels, tile_mm: int) -> Self:
        """Return the projection whose origin is at the middle of the elements' bottom edge."""
        xs = []
        ys = []
        for element in elements:
            for x, y in element.outline.points:
                xs.append(x)
                ys.append(y)
        middle_x = (min(xs) + max(xs)) / 2
        bottom_y = max(ys)
        return cls(
            grid, tile_mm, origin_column=round(middle_x / grid[0]), origin_row=round(bottom_y / grid[1])
        )

    def bounding_box(self, element: Element) -> Box:
        return bounds_of([self._distinct_points(element.outline)])

    def points_of(self, element: Element) -> tuple[Point, ...]:
        """Return the points of an element's outline. An area has no point twice."""
        if element.outline.kind is OutlineKind.LINE:
            return tuple(map(self._project, element.outline.points))
        return self._distinct_points(element.outline)

    def exact_point(self, point: Pixels) -> Point:
        """Project a point without moving it to the grid, as art needs."""
        tile_width, tile_height = self.grid
        return self.size_of(
            (point[0] - self.origin_column * tile_width, self.origin_row * tile_height - point[1])
        )

    def size_of(self, size: Pixels) -> tuple[int, int]:
        """Return a width and a height in millimetres."""
        millimetres_per_pixel = self.tile_mm / self.grid[0]
        return round(size[0] * millimetres_per_pixel), round(size[1] * millimetres_per_pixel)

    def solid_shapes(self, elements: Sequence[Element]) -> SolidShapes:
        """Return the shapes that the elements make as solid ground. A tile's collision shapes come first."""
        shapes = SolidShapes()
        filled_boxes = set(map(self.bounding_box, elements))
        for element in elements:
            if element.collision:
                for outline in element.collision:
                    self._add_outline(shapes, outline)
                continue
            guess = None
            if element.is_tile:
                guess = _guess_tile_shape(element, self.bounding_box(element), filled_boxes)
            if guess is None:
                self._add_outline(shapes, element.outline)
            elif isinstance(guess, Ramp):
                shapes.ramps.append(guess)
            else:
                shapes.boxes.append(guess)
        return shapes

    def _add_outline(self, shapes: SolidShapes, outline: Outline) -> None:
        """Project an area or a line, and add it to `shapes`. A point is ignored."""
        if outline.kind is OutlineKind.AREA:
            shapes.add_area(self._distinct_points(outline))
        elif outline.kind is OutlineKind.LINE:
            shapes.add_line(tuple(map(self._project, outline.points)), _LINE_THICKNESS_MM)

    def _distinct_points(self, outline: Outline) -> tuple[Point, ...]:
        """Project an outline's points, and drop the repeats."""
        return tuple(dict.fromkeys(map(self._project, outline.points)))

    def _project(self, point: Pixels) -> Point:
        tile_width, tile_height = self.grid
        tiles_right = _snap_to_grid(point[0] / tile_width) - self.origin_column
        tiles_up = self.origin_row - _snap_to_grid(point[1] / tile_height)
        return round(tiles_right * self.tile_mm), round(tiles_up * self.tile_mm * tile_height / tile_width)


def _snap_to_grid(tiles: float) -> float:
    """Round a number of tiles to a whole number if it is nearly one, and otherwise to hundredths."""
    whole = round(tiles)
    if abs(tiles - whole) <= _SNAP_SHARE:
        return whole
    return round(tiles, 2)


def _guess_tile_shape(tile: Element, box: Box, filled_boxes: set[Box]) -> Ramp | Box | None:
    """Return a ramp or the upper half of the box if the tile's name suggests one, and otherwise None.

    With no collision shape and no image, its name and its neighbours are all that tell a tile's shape.
    """
    width = box.x1 - box.x0
    height = box.y1 - box.y0
    if width == 0 or height < 2:
        return None
    if tile.words & SLOPE:
        has_left_neighbour = box._replace(x0=box.x0 - width, x1=box.x1 - width) in filled_boxes
        has_right_neighbour = box._replace(x0=box.x0 + width, x1=box.x1 + width) in filled_boxes
        if has_left_neighbour != has_right_neighbour:
            return Ramp(box, rises_to_right=has_right_neighbour)
    if "half" in tile.words:
        return box._replace(y0=box.middle[1])
    return None
