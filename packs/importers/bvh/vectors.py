"""Does arithmetic on points and directions in a clip's three dimensions."""

import math
from collections.abc import Iterable

Vector = tuple[float, float, float]
ZERO: Vector = (0, 0, 0)
X_AXIS: Vector = (1, 0, 0)
Y_AXIS: Vector = (0, 1, 0)
Z_AXIS: Vector = (0, 0, 1)

# A vector that is no longer than this has no direction.
_MIN_LENGTH = 1e-9


def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def multiply(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


def mean(vectors: Iterable[Vector]) -> Vector:
    xs, ys, zs = zip(*vectors, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys), sum(zs) / len(zs)


def interpolate(a: Vector, b: Vector, share: float) -> Vector:
    """Return the point that is `share` of the way from `a` to `b`."""
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normalise(a: Vector) -> Vector:
    """Return the vector scaled to length 1, or ZERO if it has no direction."""
    length = math.hypot(*a)
    if length > _MIN_LENGTH:
        return multiply(a, 1 / length)
    return ZERO


def direction(start: Vector, end: Vector) -> Vector:
    """Return the vector of length 1 that points from `start` to `end`, or ZERO if they are one point."""
    return normalise(subtract(end, start))
