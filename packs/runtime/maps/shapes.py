"""From the slots of a `shape` to outlines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from packs.base.trig import HALF_TURN, TURN, rotate
from packs.runtime.maps.geometry import REST, Box, Outline, Pose, Slab, bounds_of, posed, slabs_of
from packs.runtime.points import Point, distance

_DISC_SIDES = 12
_TILE_RUNS = re.compile(r"#+|=+|/|\\")
TILE_CHARACTERS = "#=/\\. "


@dataclass(frozen=True)
class Shape:
    """`ledges` are the one-way tiles of a grid, and `outlines` all else. A form may be empty."""

    outlines: tuple[Outline, ...] = ()
    ledges: tuple[Outline, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.outlines or self.ledges)

    @cached_property
    def bounds(self) -> Box:
        return bounds_of(self.outlines + self.ledges) if self else Box(0, 0, 0, 0)

    @cached_property
    def radius(self) -> int:
        """From the middle of its bounds to their corner."""
        return distance(self.bounds.middle, self.bounds[:2]) + 2

    @cached_property
    def slabs(self) -> tuple[Slab, ...]:
        return tuple(slab for outline in self.outlines for slab in slabs_of(outline))

    @cached_property
    def ledge_slabs(self) -> tuple[Slab, ...]:
        return tuple(slab for outline in self.ledges for slab in slabs_of(outline))

    def overlaps(self, box: Box) -> bool:
        return self.bounds.overlaps(box) and any(slab.overlaps(box) for slab in self.slabs)

    def posed(self, pose: Pose, pivot: Point) -> "Shape":
        if pose == REST:
            return self
        return Shape(
            tuple(posed(outline, pose, pivot) for outline in self.outlines),
            tuple(posed(outline, pose, pivot) for outline in self.ledges),
        )


def shape_of(slots: Mapping[str, Any]) -> Shape:
    def bound(*names: str) -> bool:
        return all(slots[name] is not None for name in names)

    if bound("x0", "y0", "x1", "y1"):
        return _crossed(
            Box(slots["x0"], slots["y0"], slots["x1"], slots["y1"]), slots["slope"], slots["beams"]
        )
    if bound("at", "rows", "tile"):
        return _grid(slots["at"], slots["rows"], slots["tile"])
    if bound("at", "radius"):
        return Shape((_disc(slots["at"], slots["radius"]),))
    if bound("at", "width", "height"):
        return Shape((_upright(slots["at"], slots["width"], slots["height"]),))
    if bound("x", "y0", "y1", "width"):
        return Shape((_upright((slots["x"], slots["y0"]), slots["width"], slots["y1"] - slots["y0"]),))
    if bound("start", "end"):
        return Shape((_bar(slots["start"], slots["end"], slots["thickness"]),))
    if bound("line"):
        return Shape(tuple(_strip(a, b, slots["thickness"]) for a, b in pairwise(slots["line"])))
    return Shape((tuple(slots["outline"]),)) if slots["outline"] else Shape()


def _crossed(box: Box, slope: str, beams: int) -> Shape:
    first = _box(box, slope)
    others = (posed(first, Pose(angle=HALF_TURN * n // beams), box.middle) for n in range(1, beams))
    return Shape((first, *others))


def _box(box: Box, slope: str) -> Outline:
    bottom_left, bottom_right, top_right, top_left = box.outline
    tops = {"rising": (top_right,), "falling": (top_left,)}.get(slope, (top_right, top_left))
    return (bottom_left, bottom_right, *tops)


def _upright(base: Point, width: int, height: int) -> Outline:
    left = base[0] - width // 2
    return Box(left, base[1], left + width, base[1] + height).outline


def _disc(middle: Point, radius: int) -> Outline:
    spokes = (rotate(radius, 0, TURN * side // _DISC_SIDES) for side in range(_DISC_SIDES))
    return tuple((middle[0] + x, middle[1] + y) for x, y in spokes)


def _bar(start: Point, end: Point, thickness: int) -> Outline:
    length = distance(start, end)
    if not length:
        return Box(*start, *start).grown(thickness // 2).outline
    x, y = (start[1] - end[1]) * thickness // (2 * length), (end[0] - start[0]) * thickness // (2 * length)
    return (
        (start[0] - x, start[1] - y),
        (end[0] - x, end[1] - y),
        (end[0] + x, end[1] + y),
        (start[0] + x, start[1] + y),
    )


def _strip(a: Point, b: Point, depth: int) -> Outline:
    if a[0] == b[0]:
        return _bar(a, b, depth)
    return (a[0], a[1] - depth), (b[0], b[1] - depth), b, a


def _grid(corner: Point, rows: Sequence[str], tile: int) -> Shape:
    outlines, ledges = [], []
    for character, (column0, row0, column1, row1) in _tile_runs(rows):
        x, y = corner
        box = Box(x + column0 * tile, y + row0 * tile, x + column1 * tile, y + row1 * tile)
        if character == "=":
            ledges.append(box._replace(y0=box.y1 - tile // 3).outline)
        else:
            outlines.append(_box(box, {"/": "rising", "\\": "falling"}.get(character, "flat")))
    return Shape(tuple(outlines), tuple(ledges))


def _tile_runs(rows: Sequence[str]) -> Iterator[tuple[str, Box]]:
    """Runs of like tiles, in columns and rows from the bottom left. Solid runs that line up become one."""
    growing: dict[tuple[int, int], int] = {}
    for level, row in enumerate([*reversed(rows), ""]):
        runs = list(_TILE_RUNS.finditer(row))
        solid = {run.span(): growing.pop(run.span(), level) for run in runs if run[0][0] == "#"}
        yield from (("#", Box(left, since, right, level)) for (left, right), since in growing.items())
        yield from (
            (run[0][0], Box(run.start(), level, run.end(), level + 1)) for run in runs if run[0][0] != "#"
        )
        growing = solid
