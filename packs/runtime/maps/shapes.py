"""Turns the slots of a `shape` behaviour into outlines."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from packs.base.fixed import floor_div
from packs.base.trig import HALF_TURN, TURN, rotate
from packs.runtime.maps.geometry import REST, Box, Outline, Pose, Slab, bounds_of, posed, slabs_of
from packs.runtime.points import Point, distance

TILE_CHARACTERS = "#=/\\. "
_SOLID_TILE = "#"
_LEDGE_TILE = "="
_TILE_SLOPES = {_SOLID_TILE: "flat", "/": "rising", "\\": "falling"}
_TILE_RUNS = re.compile(r"#+|=+|/|\\")
_DISC_SIDES = 12
# Millimetres added to a radius, to cover the rounding of turned corners.
_ROUNDING_MARGIN = 2


@dataclass(frozen=True)
class Shape:
    """The area that a block covers. It may be empty, and is then false."""

    outlines: tuple[Outline, ...] = ()
    # The one-way tiles of a grid.
    ledges: tuple[Outline, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.outlines or self.ledges)

    @cached_property
    def bounds(self) -> Box:
        if not self:
            return Box(0, 0, 0, 0)
        return bounds_of(self.outlines + self.ledges)

    @cached_property
    def radius(self) -> int:
        """How far it can reach from the middle of its bounds, however it is turned."""
        corner = (self.bounds.x0, self.bounds.y0)
        return distance(self.bounds.middle, corner) + _ROUNDING_MARGIN

    @cached_property
    def slabs(self) -> tuple[Slab, ...]:
        return _slabs_of_all(self.outlines)

    @cached_property
    def ledge_slabs(self) -> tuple[Slab, ...]:
        return _slabs_of_all(self.ledges)

    def overlaps(self, box: Box) -> bool:
        """Return whether any of it, apart from its ledges, overlaps a box."""
        if not self.bounds.overlaps(box):
            return False
        return any(slab.overlaps(box) for slab in self.slabs)

    def posed(self, pose: Pose, pivot: Point) -> "Shape":
        """Return the shape moved, and turned about a pivot, as a pose says."""
        if pose == REST:
            return self
        outlines = tuple(posed(outline, pose, pivot) for outline in self.outlines)
        ledges = tuple(posed(ledge, pose, pivot) for ledge in self.ledges)
        return Shape(outlines, ledges)


def shape_of(slots: Mapping[str, Any]) -> Shape:
    """Return the shape that a `shape` behaviour describes. Which slots have values says what form it takes."""

    def has(*names: str) -> bool:
        return all(slots[name] is not None for name in names)

    if has("x0", "y0", "x1", "y1"):
        box = Box(slots["x0"], slots["y0"], slots["x1"], slots["y1"])
        return _crossed_beams(box, slots["slope"], slots["beams"])
    if has("at", "rows", "tile"):
        return _grid(slots["at"], slots["rows"], slots["tile"])
    if has("at", "radius"):
        return Shape((_disc(slots["at"], slots["radius"]),))
    if has("at", "width", "height"):
        return Shape((_upright(slots["at"], slots["width"], slots["height"]),))
    if has("x", "y0", "y1", "width"):
        base = (slots["x"], slots["y0"])
        return Shape((_upright(base, slots["width"], slots["y1"] - slots["y0"]),))
    if has("start", "end"):
        return Shape((_bar(slots["start"], slots["end"], slots["thickness"]),))
    if has("line"):
        return Shape(tuple(_strip(a, b, slots["thickness"]) for a, b in pairwise(slots["line"])))
    if slots["outline"]:
        return Shape((tuple(slots["outline"]),))
    return Shape()


def _slabs_of_all(outlines: Iterable[Outline]) -> tuple[Slab, ...]:
    slabs: list[Slab] = []
    for outline in outlines:
        slabs.extend(slabs_of(outline))
    return tuple(slabs)


def _crossed_beams(box: Box, slope: str, beams: int) -> Shape:
    """Return a box, with copies of it turned evenly about its middle to make up the number of beams."""
    first = _box_or_ramp(box, slope)
    outlines = [first]
    for beam in range(1, beams):
        outlines.append(posed(first, Pose(angle=HALF_TURN * beam // beams), box.middle))
    return Shape(tuple(outlines))


def _box_or_ramp(box: Box, slope: str) -> Outline:
    bottom_left, bottom_right, top_right, top_left = box.outline
    if slope == "rising":
        return bottom_left, bottom_right, top_right
    if slope == "falling":
        return bottom_left, bottom_right, top_left
    return box.outline


def _upright(base: Point, width: int, height: int) -> Outline:
    """Return a box that stands on a point, which is the middle of its bottom edge."""
    left = base[0] - width // 2
    return Box(left, base[1], left + width, base[1] + height).outline


def _disc(middle: Point, radius: int) -> Outline:
    """Return the regular polygon that stands for a circle."""
    corners = []
    for side in range(_DISC_SIDES):
        x, y = rotate(radius, 0, TURN * side // _DISC_SIDES)
        corners.append((middle[0] + x, middle[1] + y))
    return tuple(corners)


def _bar(start: Point, end: Point, thickness: int) -> Outline:
    """Return a rectangle that runs along a segment, at any angle."""
    length = distance(start, end)
    if length == 0:
        return Box(*start, *start).grown(thickness // 2).outline
    # From the segment to the bar's side, at a right angle.
    side_x = floor_div((start[1] - end[1]) * thickness, 2 * length)
    side_y = floor_div((end[0] - start[0]) * thickness, 2 * length)
    return (
        (start[0] - side_x, start[1] - side_y),
        (end[0] - side_x, end[1] - side_y),
        (end[0] + side_x, end[1] + side_y),
        (start[0] + side_x, start[1] + side_y),
    )


def _strip(a: Point, b: Point, depth: int) -> Outline:
    """Return the ground under one segment of a line. An upright segment gives a bar."""
    if a[0] == b[0]:
        return _bar(a, b, depth)
    return (a[0], a[1] - depth), (b[0], b[1] - depth), b, a


def _grid(corner: Point, rows: Sequence[str], tile: int) -> Shape:
    """Return the shape of a grid of tiles, from its bottom left corner and its rows of text, top row first."""
    x, y = corner
    outlines = []
    ledges = []
    for character, run in _tile_runs(rows):
        box = Box(x + run.x0 * tile, y + run.y0 * tile, x + run.x1 * tile, y + run.y1 * tile)
        if character == _LEDGE_TILE:
            top_third = box._replace(y0=box.y1 - tile // 3)
            ledges.append(top_third.outline)
        else:
            outlines.append(_box_or_ramp(box, _TILE_SLOPES[character]))
    return Shape(tuple(outlines), tuple(ledges))


def _tile_runs(rows: Sequence[str]) -> Iterator[tuple[str, Box]]:
    """Yield each run of like tiles: its character, and its columns and rows from the bottom left.

    Solid runs that lie exactly one above another become one.
    """
    # The columns of each solid run in the row below, with the row at which it began.
    solids_below: dict[tuple[int, int], int] = {}
    # The empty row at the top ends every solid run.
    for level, row in enumerate([*reversed(rows), ""]):
        solids = {}
        others = []
        for run in _TILE_RUNS.finditer(row):
            character = run.group()[0]
            if character == _SOLID_TILE:
                solids[run.span()] = solids_below.pop(run.span(), level)
            else:
                others.append((character, Box(run.start(), level, run.end(), level + 1)))
        for (left, right), first_level in solids_below.items():
            yield _SOLID_TILE, Box(left, first_level, right, level)
        yield from others
        solids_below = solids
