"""Turns many small outlines into a few boxes, ramps, polygons and lines. Lengths are millimetres, with y up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

# Collision shapes are drawn by hand. One that fills this share of its bounding box was meant to fill it all.
_MIN_SHARE_FOR_BOX = 0.92


class Ramp(NamedTuple):
    """A right triangle that stands on the base of its box."""

    box: Box
    rises_to_right: bool


@dataclass(slots=True)
class SolidShapes:
    """Collects solid ground, with each outline as the simplest shape that fits it."""

    boxes: list[Box] = field(default_factory=list)
    ramps: list[Ramp] = field(default_factory=list)
    polygons: list[tuple[Point, ...]] = field(default_factory=list)
    lines: list[tuple[Point, ...]] = field(default_factory=list)

    def add_area(self, points: tuple[Point, ...]) -> None:
        """Add a closed outline as a box, a ramp or a polygon. One with no area is ignored."""
        area = _polygon_area(points)
        if area == 0:
            return
        box = bounds_of([points])
        box_area = (box.x1 - box.x0) * (box.y1 - box.y0)
        has_base = (box.x0, box.y0) in points and (box.x1, box.y0) in points
        has_top_left = (box.x0, box.y1) in points
        has_top_right = (box.x1, box.y1) in points
        if area >= _MIN_SHARE_FOR_BOX * box_area:
            self.boxes.append(box)
        elif 2 * area == box_area and has_base and (has_top_left or has_top_right):
            self.ramps.append(Ramp(box, rises_to_right=has_top_right))
        else:
            self.polygons.append(points)

    def add_line(self, points: tuple[Point, ...], thickness: int) -> None:
        """Add an open outline. A level or an upright one becomes a box of this thickness."""
        box = bounds_of([points])
        has_width = box.x0 < box.x1
        has_height = box.y0 < box.y1
        if has_width and has_height:
            self.lines.append(points)
        elif has_width:
            self.boxes.append(box._replace(y0=box.y0 - thickness))
        elif has_height:
            self.boxes.append(box._replace(x0=box.x0 - thickness // 2, x1=box.x1 + thickness // 2))


def merge_boxes(boxes: Sequence[Box]) -> list[Box]:
    """Return fewer boxes that cover the same area, sorted from the bottom left.

    Both orders of joining are tried, rows first and columns first, and the one with fewer boxes is taken.
    """
    rows_first = join_into_columns(_join_into_rows(boxes))
    columns_first = _join_into_rows(join_into_columns(boxes))
    fewest = min(rows_first, columns_first, key=len)
    return sorted(fewest, key=lambda box: (box.y0, box.x0))


def join_into_columns(boxes: Iterable[Box]) -> list[Box]:
    """Join the boxes that touch or overlap, and have the same left and right edges."""
    rows = _join_into_rows(map(_swap_axes, boxes))
    return [_swap_axes(row) for row in rows]


def _join_into_rows(boxes: Iterable[Box]) -> list[Box]:
    """Join the boxes that touch or overlap, and have the same top and bottom edges."""
    rows: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.y0, box.y1, box.x0)):
        if rows and _continues_row(rows[-1], box):
            row = rows[-1]
            rows[-1] = row._replace(x1=max(row.x1, box.x1))
        else:
            rows.append(box)
    return rows


def _continues_row(row: Box, box: Box) -> bool:
    return box.y0 == row.y0 and box.y1 == row.y1 and box.x0 <= row.x1


def _swap_axes(box: Box) -> Box:
    return Box(box.y0, box.x0, box.y1, box.x1)


def _polygon_area(points: tuple[Point, ...]) -> float:
    """Return the area inside a closed outline, by the shoelace formula."""
    twice_area = 0
    last_x, last_y = points[-1]
    for x, y in points:
        twice_area += last_x * y - x * last_y
        last_x = x
        last_y = y
    return abs(twice_area) / 2
