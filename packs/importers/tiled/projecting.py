"""From Tiled's pixels to the map's millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from packs.importers.tiled.merging import Pieces
from packs.importers.tiled.source import Form, Outline, Thing
from packs.importers.tiled.source import Point as Pixel
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

# Hand-drawn shapes miss the grid by a pixel or two. Within this share of a tile, they were meant to meet it.
_SNAP = 0.04
_LINE_THICKNESS = 200
_SLOPES = {"hill", "slope", "ramp"}


@dataclass(frozen=True, slots=True)
class Projection:
    """`tile` is the width of a tile in millimetres, and `origin` the column and row at (0, 0)."""

    grid: Pixel
    tile: int
    origin: tuple[int, int]

    @classmethod
    def centred_under(cls, things: Sequence[Thing], grid: Pixel, tile: int) -> Self:
        xs, ys = zip(*(point for thing in things for point in thing.whole.points), strict=True)
        return cls(grid, tile, (round((min(xs) + max(xs)) / 2 / grid[0]), round(max(ys) / grid[1])))

    def point(self, pixel: Pixel) -> Point:
        across = _snapped(pixel[0] / self.grid[0]) - self.origin[0]
        up = self.origin[1] - _snapped(pixel[1] / self.grid[1])
        return round(across * self.tile), round(up * self.tile * self.grid[1] / self.grid[0])

    def points(self, outline: Outline) -> tuple[Point, ...]:
        return tuple(dict.fromkeys(map(self.point, outline.points)))

    def box(self, thing: Thing) -> Box:
        return bounds_of([self.points(thing.whole)])

    def pieces(self, things: Sequence[Thing]) -> Pieces:
        pieces, filled = Pieces(), set(map(self.box, things))
        for thing in things:
            if not thing.collision and thing.is_tile and _add_by_name(pieces, thing, self.box(thing), filled):
                continue
            for outline in thing.collision or (thing.whole,):
                if outline.form is Form.AREA:
                    pieces.add_area(self.points(outline))
                elif outline.form is Form.LINE:
                    pieces.add_line(tuple(map(self.point, outline.points)), _LINE_THICKNESS)
        return pieces


def _snapped(tiles: float) -> float:
    return round(tiles) if abs(tiles - round(tiles)) <= _SNAP else round(tiles, 2)


def _add_by_name(pieces: Pieces, thing: Thing, box: Box, filled: set[Box]) -> bool:
    """Without a collision shape or the image, a tile's name and neighbours are all that tell its form."""
    width = box.x1 - box.x0
    left, right = (box._replace(x0=box.x0 + step, x1=box.x1 + step) in filled for step in (-width, width))
    if not width or box.y1 - box.y0 < 2:
        return False
    if thing.words & _SLOPES and left != right:
        pieces.ramps.append((box, right))
    elif "half" in thing.words:
        pieces.boxes.append(box._replace(y0=box.middle[1]))
    else:
        return False
    return True
