"""Builds the outlines of curved shapes, and transforms a shape's coordinates to pixels. Angles are in turns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from packs.preview.scene import Bounds, Capsule, Ellipse, Point, Polygon

MM_PER_METRE = 1000
_X_AXIS = 0
_Y_AXIS = 1
_STEPS_PER_CORNER = 5
_MAX_STEPS_PER_HALF_TURN = 64


@dataclass(frozen=True, slots=True)
class Transform:
    """Maps (x, y) to (xx * x + xy * y + dx, yx * x + yy * y + dy). It never skews or squashes."""

    xx: float
    xy: float
    yx: float
    yy: float
    dx: float
    dy: float

    def apply(self, points: Iterable[Point]) -> list[Point]:
        """Return the points, transformed."""
        # Every point of every shape comes through here, and local names are quicker than attributes.
        xx, xy, yx, yy, dx, dy = self.xx, self.xy, self.yx, self.yy, self.dx, self.dy
        return [(xx * x + xy * y + dx, yx * x + yy * y + dy) for x, y in points]

    def nested(
        self, at: Point = (0, 0), angle: float = 0, scale: float = 1, *, mirrored: bool = False
    ) -> "Transform":
        """Return the transform of things that are mirrored, scaled, turned and then moved, inside this one."""
        cos, sin = polar(scale, angle)
        xx = self.xx * cos + self.xy * sin
        xy = self.xy * cos - self.xx * sin
        yx = self.yx * cos + self.yy * sin
        yy = self.yy * cos - self.yx * sin
        if mirrored:
            xx = -xx
            yx = -yx
        dx, dy = self.apply([at])[0]
        return Transform(xx, xy, yx, yy, dx, dy)

    def shifted_by(self, dx: float, dy: float) -> "Transform":
        """Return this transform with its results moved by this many pixels."""
        return Transform(self.xx, self.xy, self.yx, self.yy, self.dx + dx, self.dy + dy)

    def inverse(self) -> "Transform":
        """Return the transform that undoes this one, whose scale must not be 0."""
        determinant = self.xx * self.yy - self.xy * self.yx
        xx = self.yy / determinant
        xy = -self.xy / determinant
        yx = -self.yx / determinant
        yy = self.xx / determinant
        return Transform(xx, xy, yx, yy, -xx * self.dx - xy * self.dy, -yx * self.dx - yy * self.dy)

    @property
    def scale(self) -> float:
        """Return how many pixels one unit becomes."""
        return math.hypot(self.xx, self.yx)

    @property
    def is_mirrored(self) -> bool:
        # Pixels count downwards, so a transform that is not mirrored has a negative determinant.
        return self.xx * self.yy - self.xy * self.yx > 0


def scene_point(stored: tuple[int, int]) -> Point:
    """Convert a point from millimetres, as documents store it, to a scene's metres."""
    return stored[0] / MM_PER_METRE, stored[1] / MM_PER_METRE


def polar(radius: float, angle: float, centre: Point = (0, 0)) -> Point:
    """Return the point that is `radius` away from the centre, in the direction `angle`."""
    radians = angle * math.tau
    return centre[0] + radius * math.cos(radians), centre[1] + radius * math.sin(radians)


def heading(start: Point, end: Point) -> float:
    """Return the direction from `start` to `end`."""
    return math.atan2(end[1] - start[1], end[0] - start[0]) / math.tau


def arc(centre: Point, radius: float, start: float, end: float, steps: int = 24) -> tuple[Point, ...]:
    """Return `steps + 1` points along a circle, from the angle `start` to the angle `end`."""
    return tuple(polar(radius, start + (end - start) * step / steps, centre) for step in range(steps + 1))


def rounded_box_outline(x0: float, y0: float, x1: float, y1: float, radius: float) -> tuple[Point, ...]:
    """Return the outline of a box with round corners."""
    radius = min(radius, (x1 - x0) / 2, (y1 - y0) / 2)
    left = x0 + radius
    right = x1 - radius
    bottom = y0 + radius
    top = y1 - radius
    corner_centres = ((right, top), (left, top), (left, bottom), (right, bottom))
    points: list[Point] = []
    for quarter, centre in enumerate(corner_centres):
        points += arc(centre, radius, quarter / 4, (quarter + 1) / 4, _STEPS_PER_CORNER)
    return tuple(points)


def bounds(points: Iterable[Point]) -> Bounds:
    """Return the least x, the least y, the greatest x and the greatest y of these points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def overlap(one: Bounds, other: Bounds) -> Bounds | None:
    """Return the box that two boxes share, or None if it has no area."""
    x0 = max(one[0], other[0])
    y0 = max(one[1], other[1])
    x1 = min(one[2], other[2])
    y1 = min(one[3], other[3])
    if x0 >= x1 or y0 >= y1:
        return None
    return x0, y0, x1, y1


def pixel_outline(shape: Polygon | Capsule | Ellipse, transform: Transform) -> list[Point]:
    """Return a shape's outline in pixels, with enough points that a curve looks smooth at this scale."""
    if isinstance(shape, Polygon):
        return transform.apply(shape.points)
    if isinstance(shape, Ellipse):
        return _ellipse_outline(shape, transform)
    return _capsule_outline(shape, transform)


def _ellipse_outline(ellipse: Ellipse, transform: Transform) -> list[Point]:
    radius_x, radius_y = ellipse.radii
    steps = 2 * _steps_per_half_turn(max(radius_x, radius_y) * transform.scale)
    points = [(x * radius_x, y * radius_y) for x, y in arc((0, 0), 1, 0, 1, steps)]
    return transform.nested(ellipse.centre, ellipse.angle).apply(points)


def _capsule_outline(capsule: Capsule, transform: Transform) -> list[Point]:
    end_radius = capsule.end_radius
    if end_radius is None:
        end_radius = capsule.radius
    steps = _steps_per_half_turn(max(capsule.radius, end_radius) * transform.scale)
    direction = heading(capsule.start, capsule.end)
    start_cap = arc(capsule.start, capsule.radius, direction + 0.25, direction + 0.75, steps)
    end_cap = arc(capsule.end, end_radius, direction - 0.25, direction + 0.25, steps)
    return transform.apply(start_cap + end_cap)


def _steps_per_half_turn(radius: float) -> int:
    """Return how many straight pieces make a half circle of this radius, in pixels, look smooth."""
    return min(_MAX_STEPS_PER_HALF_TURN, 3 + int(1.5 * math.sqrt(abs(radius))))


def clip_polygon(points: list[Point], x0: float, y0: float, x1: float, y1: float) -> list[Point]:
    """Return the part of a polygon that lies inside a box, by the Sutherland-Hodgman method."""
    points = _cut_at_line(points, _X_AXIS, x0, side=1)
    points = _cut_at_line(points, _X_AXIS, x1, side=-1)
    points = _cut_at_line(points, _Y_AXIS, y0, side=1)
    return _cut_at_line(points, _Y_AXIS, y1, side=-1)


def _cut_at_line(points: list[Point], axis: int, limit: float, *, side: int) -> list[Point]:
    """Return the part of a polygon that is above `limit` on this axis if `side` is 1, or below it if -1."""
    kept = []
    for start, end in zip(points, points[1:] + points[:1], strict=True):
        # How far inside each end of this edge is. Outside is negative.
        start_depth = (start[axis] - limit) * side
        end_depth = (end[axis] - limit) * side
        if start_depth >= 0:
            kept.append(start)
        if start_depth * end_depth < 0:
            share = start_depth / (start_depth - end_depth)
            crossing = (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
            kept.append(crossing)
    return kept
