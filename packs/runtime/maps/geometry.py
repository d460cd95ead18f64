"""Plane geometry in whole millimetres, with y up."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from packs.base.fixed import floor_div
from packs.base.trig import rotate
from packs.runtime.points import Point

Outline = tuple[Point, ...]


class Box(NamedTuple):
    """An upright rectangle, from its bottom left corner to its top right."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def middle(self) -> Point:
        return floor_div(self.x0 + self.x1, 2), floor_div(self.y0 + self.y1, 2)

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def outline(self) -> Outline:
        """Its corners, anticlockwise from the bottom left."""
        return (self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1)

    def overlaps(self, other: "Box") -> bool:
        """Return whether the boxes share any area. Boxes that only touch do not."""
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1

    def contains(self, x: int, y: int) -> bool:
        """Return whether a point is inside the box or on its edge."""
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def grown(self, by: int) -> "Box":
        """Return the box with each side moved outwards."""
        return Box(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x0 + dx, self.y0 + dy, self.x1 + dx, self.y1 + dy)


class Pose(NamedTuple):
    """How a block differs from the way it is written: turned about its pivot, then moved. `rise` lifts its top."""

    dx: int = 0
    dy: int = 0
    angle: int = 0
    rise: int = 0


REST = Pose()


class Slab(NamedTuple):
    """A trapezoid with upright sides. Any outline is cut into these, so one overlap test serves all shapes."""

    x0: int
    x1: int
    bottom0: int
    bottom1: int
    top0: int
    top1: int

    def top(self, x: int) -> int:
        """Return the height of its top edge at x."""
        return height_on((self.x0, self.top0), (self.x1, self.top1), x)

    def bottom(self, x: int) -> int:
        """Return the height of its bottom edge at x."""
        return height_on((self.x0, self.bottom0), (self.x1, self.bottom1), x)

    def overlaps(self, box: Box) -> bool:
        if box.x0 >= self.x1 or box.x1 <= self.x0:
            return False
        if box.y0 >= max(self.top(box.x0), self.top(box.x1)):
            return False
        return box.y1 > min(self.bottom(box.x0), self.bottom(box.x1))


def between(a: Point, b: Point, part: int, whole: int) -> Point:
    """Return the point that is `part` of `whole` of the way from a to b, rounded down."""
    x = a[0] + floor_div((b[0] - a[0]) * part, whole)
    y = a[1] + floor_div((b[1] - a[1]) * part, whole)
    return x, y


def height_on(left: Point, right: Point, x: int) -> int:
    """Return the height of a segment at x, rounded down. Past either end, it is that end's."""
    if x <= left[0]:
        return left[1]
    if x >= right[0]:
        return right[1]
    return left[1] + floor_div((right[1] - left[1]) * (x - left[0]), right[0] - left[0])


def bounds_of(outlines: Iterable[Sequence[Point]]) -> Box:
    """Return the smallest box that holds all the outlines."""
    xs = []
    ys = []
    for outline in outlines:
        for x, y in outline:
            xs.append(x)
            ys.append(y)
    return Box(min(xs), min(ys), max(xs), max(ys))


def posed(outline: Outline, pose: Pose, pivot: Point) -> Outline:
    """Return an outline in a pose: its top lifted, then turned about the pivot, then moved."""
    if pose.rise:
        outline = _with_top_lifted(outline, pose.rise)
    points = []
    for x, y in outline:
        if pose.angle:
            turned_x, turned_y = rotate(x - pivot[0], y - pivot[1], pose.angle)
            points.append((pivot[0] + turned_x + pose.dx, pivot[1] + turned_y + pose.dy))
        else:
            points.append((x + pose.dx, y + pose.dy))
    return tuple(points)


def carried(point: Point, before: Pose, after: Pose, pivot: Point) -> Point:
    """Return where a point that is fixed to a block goes, as the block moves from one pose to another."""
    x = point[0] - before.dx - pivot[0]
    y = point[1] - before.dy - pivot[1]
    if after.angle != before.angle:
        x, y = rotate(x, y, after.angle - before.angle)
    return x + pivot[0] + after.dx, y + pivot[1] + after.dy + after.rise - before.rise


def _with_top_lifted(outline: Outline, rise: int) -> Outline:
    top = max(y for _, y in outline)
    points = []
    for x, y in outline:
        if y == top:
            points.append((x, y + rise))
        else:
            points.append((x, y))
    return tuple(points)


def slabs_of(outline: Outline) -> Iterator[Slab]:
    """Cut the inside of an outline, by the even-odd rule, into slabs: one column between each two corners."""
    edges = []
    for a, b in pairwise((*outline, outline[0])):
        edges.append((min(a, b), max(a, b)))
    corner_xs = sorted({x for x, _ in outline})
    for x0, x1 in pairwise(corner_xs):
        crossings = []
        for left, right in edges:
            if left[0] <= x0 < right[0]:
                crossings.append((height_on(left, right, x0), height_on(left, right, x1)))
        crossings.sort(key=sum)
        for bottom, top in zip(crossings[::2], crossings[1::2], strict=True):
            yield Slab(x0, x1, *bottom, *top)
