"""Measures an attachment's shapes on the stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from packs.animation.props import Prop
from packs.animation.skeleton import point_between, scale_by
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point, distance, encloses


@dataclass(frozen=True, slots=True)
class Outline:
    """An area: everything within `radius` of a point or a line, and everything inside a `closed` line."""

    points: Sequence[Point]
    radius: int = 0
    closed: bool = False

    @property
    def edges(self) -> list[tuple[Point, Point]]:
        """Return the ends of each straight piece of the line. A single point is one piece of no length."""
        points = list(self.points)
        if self.closed or len(points) == 1:
            points.append(points[0])
        return list(pairwise(points))

    def distance_to(self, point: Point) -> int:
        """Return how far a point is from the area, or 0 if it is inside."""
        if self.closed and encloses(self.points, point):
            return 0
        to_line = min(_distance_to_edge(point, start, end) for start, end in self.edges)
        return max(0, to_line - self.radius)

    def covered_indexes(self, points: Sequence[Point]) -> Iterator[int]:
        """Yield the index of each of these points that is inside the area."""
        xs, ys = zip(*self.points, strict=True)
        left = min(xs) - self.radius
        right = max(xs) + self.radius
        bottom = min(ys) - self.radius
        top = max(ys) + self.radius
        for index, (x, y) in enumerate(points):
            # The box is far quicker to test, and rules out most points.
            if left <= x <= right and bottom <= y <= top and self.distance_to((x, y)) == 0:
                yield index

    @property
    def area(self) -> int:
        """Return the area in square mm."""
        if not self.closed:
            round_ends = self.radius**2 * 22 // 7
            length = sum(distance(start, end) for start, end in self.edges)
            return round_ends + 2 * self.radius * length
        # It is taken as a fan of triangles, so that an outline which crosses itself cannot cancel out.
        x, y = self.points[0]
        twice_area = 0
        for (start_x, start_y), (end_x, end_y) in self.edges:
            twice_area += abs((start_x - x) * (end_y - y) - (end_x - x) * (start_y - y))
        return twice_area // 2


def outlines_of(prop: Prop) -> Iterator[Outline]:
    """Yield the outline of each of a prop's shapes, on the stage. An image counts as its whole rectangle."""
    if prop.attachment.slots["image"]:
        width, height = prop.attachment.slots["size"]
        right = width // 2
        top = height // 2
        corners = ((-right, -top), (right, -top), (right, top), (-right, top))
        yield Outline(list(map(prop.to_stage, corners)), closed=True)
    for shape in prop.shapes:
        points = shape.get("points") or [shape["at"]]
        radius = shape.get("radius", shape.get("width", 0) // 2)
        is_polygon = shape["kind"] == "polygon"
        yield Outline(list(map(prop.to_stage, points)), scale_by(radius, prop.scale), closed=is_polygon)


def _distance_to_edge(point: Point, start: Point, end: Point) -> int:
    """Return how far a point is from the nearest point of the straight line between `start` and `end`."""
    edge_x = end[0] - start[0]
    edge_y = end[1] - start[1]
    projection = (point[0] - start[0]) * edge_x + (point[1] - start[1]) * edge_y
    share_along = projection * PLAIN_ONE // max(edge_x**2 + edge_y**2, 1)
    nearest = point_between(start, end, max(0, min(PLAIN_ONE, share_along)))
    return distance(point, nearest)
