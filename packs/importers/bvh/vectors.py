"""Points and directions in a clip's three dimensions."""

import math
from collections.abc import Iterable

Vector = tuple[float, float, float]
AXES: tuple[Vector, ...] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def times(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


def mean(vectors: Iterable[Vector]) -> Vector:
    xs, ys, zs = zip(*vectors, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys), sum(zs) / len(zs)


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vector) -> Vector:
    """Of length 1, or zero if it has no direction."""
    length = math.hypot(*a)
    return times(a, 1 / length) if length > 1e-9 else (0, 0, 0)
