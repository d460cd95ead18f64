"""Measures an attachment's shapes on the stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from packs.animation.props import Prop
from packs.animation.skeleton import between, scaled
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point, distance, encloses


@dataclass(frozen=True, slots=True)
class Outline:
    """All that is within `radius` of a point or a line, or inside a `closed` one."""

    points: Sequence[Point]
    radius: int = 0
    closed: bool = False

    @property
    def edges(self) -> list[tuple[Point, Point]]:
        ring = [*self.points, self.points[0]] if self.closed or len(self.points) == 1 else self.points
        return list(pairwise(ring))

    def gap(self, point: Point) -> int:
        """How far the point is from it: 0 inside."""
        if self.closed and encloses(self.points, point):
            return 0
        return max(0, min(_from_edge(point, *edge) for edge in self.edges) - self.radius)

    def covered(self, points: Sequence[Point]) -> Iterator[int]:
        """The indexes of the points that it hides."""
        xs, ys = zip(*self.points, strict=True)
        x0, x1 = min(xs) - self.radius, max(xs) + self.radius
        y0, y1 = min(ys) - self.radius, max(ys) + self.radius
        return (
            n for n, (x, y) in enumerate(points) if x0 <= x <= x1 and y0 <= y <= y1 and not self.gap((x, y))
        )

    @property
    def area(self) -> int:
        if self.closed:
            # Taken as a fan of triangles, so that an outline which crosses itself cannot cancel out.
            x, y = self.points[0]
            return sum(abs((a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)) for a, b in self.edges) // 2
        disc = self.radius**2 * 22 // 7
        return disc + 2 * self.radius * sum(distance(*edge) for edge in self.edges)


def outlines_of(prop: Prop) -> Iterator[Outline]:
    """An image counts as its whole rectangle."""
    if prop.cue.slots["image"]:
        x, y = (side // 2 for side in prop.cue.slots["size"])
        yield Outline([prop.on_stage(corner) for corner in ((-x, -y), (x, -y), (x, y), (-x, y))], closed=True)
    for shape in prop.shapes:
        points = [prop.on_stage(point) for point in shape.get("points") or [shape["at"]]]
        radius = shape.get("radius", shape.get("width", 0) // 2)
        yield Outline(points, scaled(radius, prop.scale), closed=shape["kind"] == "polygon")


def _from_edge(point: Point, start: Point, end: Point) -> int:
    across, up = end[0] - start[0], end[1] - start[1]
    along = (
        ((point[0] - start[0]) * across + (point[1] - start[1]) * up) * PLAIN_ONE // max(across**2 + up**2, 1)
    )
    return distance(point, between(start, end, max(0, min(PLAIN_ONE, along))))
