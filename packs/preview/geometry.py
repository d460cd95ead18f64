"""Outlines of curved shapes, and the transform from a shape's coordinates to pixels."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from packs.preview.scene import Capsule, Ellipse, Point, Polygon


@dataclass(frozen=True, slots=True)
class Transform:
    """Maps (x, y) to (xx * x + xy * y + dx, yx * x + yy * y + dy). It never skews or squashes."""

    xx: float
    xy: float
    yx: float
    yy: float
    dx: float
    dy: float

    def points(self, points: Iterable[Point]) -> list[Point]:
        xx, xy, yx, yy, dx, dy = self.xx, self.xy, self.yx, self.yy, self.dx, self.dy
        return [(xx * x + xy * y + dx, yx * x + yy * y + dy) for x, y in points]

    def within(
        self, at: Point = (0, 0), angle: float = 0, scale: float = 1, *, mirrored: bool = False
    ) -> "Transform":
        """The transform of things that are mirrored, scaled, turned and moved inside this one."""
        cos, sin = polar(scale, angle)
        side = -1 if mirrored else 1
        ((dx, dy),) = self.points([at])
        return Transform(
            side * (self.xx * cos + self.xy * sin),
            self.xy * cos - self.xx * sin,
            side * (self.yx * cos + self.yy * sin),
            self.yy * cos - self.yx * sin,
            dx,
            dy,
        )

    def shifted(self, dx: float, dy: float) -> "Transform":
        return Transform(self.xx, self.xy, self.yx, self.yy, self.dx + dx, self.dy + dy)

    @property
    def scale(self) -> float:
        return math.hypot(self.xx, self.yx)

    @property
    def mirrors(self) -> bool:
        # Pixels count downwards, so an unmirrored transform already has a negative determinant.
        return self.xx * self.yy - self.xy * self.yx > 0


def scene_point(stored: tuple[int, int]) -> Point:
    """From millimetres to metres."""
    return stored[0] / 1000, stored[1] / 1000


def polar(radius: float, angle: float, centre: Point = (0, 0)) -> Point:
    return centre[0] + radius * math.cos(angle * math.tau), centre[1] + radius * math.sin(angle * math.tau)


def heading(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0]) / math.tau


def arc(centre: Point, radius: float, start: float, end: float, steps: int = 24) -> tuple[Point, ...]:
    return tuple(polar(radius, start + (end - start) * step / steps, centre) for step in range(steps + 1))


def rounded(x0: float, y0: float, x1: float, y1: float, radius: float) -> tuple[Point, ...]:
    """The outline of a box with round corners."""
    radius = min(radius, (x1 - x0) / 2, (y1 - y0) / 2)
    left, bottom, right, top = x0 + radius, y0 + radius, x1 - radius, y1 - radius
    centres = (right, top), (left, top), (left, bottom), (right, bottom)
    return tuple(p for n, centre in enumerate(centres) for p in arc(centre, radius, n / 4, (n + 1) / 4, 5))


def bounds(points: Iterable[Point]) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def outline(shape: Polygon | Capsule | Ellipse, transform: Transform) -> list[Point]:
    """In pixels, with enough points that a curve looks smooth at this scale."""
    if isinstance(shape, Polygon):
        return transform.points(shape.points)
    if isinstance(shape, Ellipse):
        rx, ry = shape.radii
        unit = arc((0, 0), 1, 0, 1, 2 * _half_turn_steps(max(rx, ry) * transform.scale))
        return transform.within(shape.centre, shape.angle).points((x * rx, y * ry) for x, y in unit)
    end_radius = shape.radius if shape.end_radius is None else shape.end_radius
    steps = _half_turn_steps(max(shape.radius, end_radius) * transform.scale)
    along = heading(shape.start, shape.end)
    back = arc(shape.start, shape.radius, along + 0.25, along + 0.75, steps)
    return transform.points(back + arc(shape.end, end_radius, along - 0.25, along + 0.25, steps))


def _half_turn_steps(radius: float) -> int:
    return min(64, 3 + int(1.5 * math.sqrt(abs(radius))))


def cut_to(points: list[Point], x0: float, y0: float, x1: float, y1: float) -> list[Point]:
    """The part of a polygon that lies inside a box (Sutherland-Hodgman)."""
    for axis, limit, side in ((0, x0, 1), (0, x1, -1), (1, y0, 1), (1, y1, -1)):
        kept = []
        for a, b in zip(points, points[1:] + points[:1], strict=True):
            inside_a, inside_b = (a[axis] - limit) * side, (b[axis] - limit) * side
            if inside_a >= 0:
                kept.append(a)
            if inside_a * inside_b < 0:
                share = inside_a / (inside_a - inside_b)
                kept.append((a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share))
        points = kept
    return points
