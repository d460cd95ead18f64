"""Plane geometry in whole millimetres, with y up."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from packs.base.trig import rotate
from packs.runtime.points import Point

Outline = tuple[Point, ...]


class Box(NamedTuple):
    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def middle(self) -> Point:
        return (self.x0 + self.x1) // 2, (self.y0 + self.y1) // 2

    @property
    def outline(self) -> Outline:
        return (self.x0, self.y0), (self.x1, self.y0), (self.x1, self.y1), (self.x0, self.y1)

    def overlaps(self, other: "Box") -> bool:
        """Boxes that only touch do not overlap."""
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1

    def contains(self, x: int, y: int) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def grown(self, by: int) -> "Box":
        return Box(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)


class Pose(NamedTuple):
    """How a part differs from the way it is written: turned about its pivot, then moved. `rise` lifts its top."""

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
        return height_on((self.x0, self.top0), (self.x1, self.top1), x)

    def bottom(self, x: int) -> int:
        return height_on((self.x0, self.bottom0), (self.x1, self.bottom1), x)

    def overlaps(self, box: Box) -> bool:
        return (
            box.x0 < self.x1
            and self.x0 < box.x1
            and box.y0 < max(self.top(box.x0), self.top(box.x1))
            and box.y1 > min(self.bottom(box.x0), self.bottom(box.x1))
        )


def between(a: Point, b: Point, part: int, whole: int) -> Point:
    return a[0] + (b[0] - a[0]) * part // whole, a[1] + (b[1] - a[1]) * part // whole


def height_on(left: Point, right: Point, x: int) -> int:
    """The height of a segment at x. Past either end, it is that end's."""
    if x <= left[0]:
        return left[1]
    if x >= right[0]:
        return right[1]
    return left[1] + (right[1] - left[1]) * (x - left[0]) // (right[0] - left[0])


def bounds_of(outlines: Iterable[Sequence[Point]]) -> Box:
    xs, ys = zip(*(point for outline in outlines for point in outline), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def posed(outline: Outline, pose: Pose, pivot: Point) -> Outline:
    if pose.rise:
        top = max(y for _, y in outline)
        outline = tuple((x, y + pose.rise if y == top else y) for x, y in outline)
    if pose.angle:
        turned = (rotate(x - pivot[0], y - pivot[1], pose.angle) for x, y in outline)
        outline = tuple((x + pivot[0], y + pivot[1]) for x, y in turned)
    return tuple((x + pose.dx, y + pose.dy) for x, y in outline)


def slabs_of(outline: Outline) -> Iterator[Slab]:
    """The inside of an outline, by the even-odd rule."""
    edges = [(a, b) if a < b else (b, a) for a, b in pairwise((*outline, outline[0])) if a[0] != b[0]]
    for x0, x1 in pairwise(sorted({x for x, _ in outline})):
        crossings = [(height_on(a, b, x0), height_on(a, b, x1)) for a, b in edges if a[0] <= x0 < b[0]]
        crossings.sort(key=sum)
        for bottom, top in zip(crossings[::2], crossings[1::2], strict=True):
            yield Slab(x0, x1, *bottom, *top)
