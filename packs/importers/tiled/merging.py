"""Many small outlines into few boxes, ramps, polygons and lines. Lengths are millimetres, with y up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

# Collision shapes are drawn by hand: one that nearly fills its bounds, or half of them, was meant to.
_NEARLY = 0.92


@dataclass(slots=True)
class Pieces:
    boxes: list[Box] = field(default_factory=list)
    # Each with whether it rises to the right.
    ramps: list[tuple[Box, bool]] = field(default_factory=list)
    polygons: list[tuple[Point, ...]] = field(default_factory=list)
    lines: list[tuple[Point, ...]] = field(default_factory=list)

    def add_area(self, points: tuple[Point, ...]) -> None:
        box = bounds_of([points])
        full, area = (box.x1 - box.x0) * (box.y1 - box.y0), _area(points)
        if not area:
            return
        corners = set(points)
        on_base = {(box.x0, box.y0), (box.x1, box.y0)} <= corners and 2 * area == full
        if area >= _NEARLY * full:
            self.boxes.append(box)
        elif on_base and corners & {(box.x0, box.y1), (box.x1, box.y1)}:
            self.ramps.append((box, (box.x1, box.y1) in corners))
        else:
            self.polygons.append(points)

    def add_line(self, points: tuple[Point, ...], thickness: int) -> None:
        box = bounds_of([points])
        if box.y0 == box.y1 and box.x0 < box.x1:
            self.boxes.append(box._replace(y0=box.y0 - thickness))
        elif box.x0 == box.x1 and box.y0 < box.y1:
            self.boxes.append(box._replace(x0=box.x0 - thickness // 2, x1=box.x1 + thickness // 2))
        elif box.x0 < box.x1:
            self.lines.append(points)


def merged(boxes: Sequence[Box]) -> list[Box]:
    """The same area in few boxes: joined into rows and then stacked, or the other way if that is fewer."""
    by_rows, by_columns = stacked(_in_rows(boxes)), _in_rows(stacked(boxes))
    fewest = min(by_rows, by_columns, key=len)
    return sorted(fewest, key=lambda box: (box.y0, box.x0))


def _in_rows(boxes: Iterable[Box]) -> list[Box]:
    rows: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.y0, box.y1, box.x0)):
        if rows and (rows[-1].y0, rows[-1].y1) == (box.y0, box.y1) and box.x0 <= rows[-1].x1:
            rows[-1] = rows[-1]._replace(x1=max(rows[-1].x1, box.x1))
        else:
            rows.append(box)
    return rows


def stacked(boxes: Iterable[Box]) -> list[Box]:
    return list(map(_turned, _in_rows(map(_turned, boxes))))


def _turned(box: Box) -> Box:
    return Box(box.y0, box.x0, box.y1, box.x1)


def _area(points: tuple[Point, ...]) -> float:
    edges = zip(points, points[1:] + points[:1], strict=True)
    return abs(sum(ax * by - bx * ay for (ax, ay), (bx, by) in edges)) / 2
