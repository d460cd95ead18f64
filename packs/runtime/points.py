"""Points in whole millimetres, with y up: what maps and figures share of geometry."""

from collections.abc import Sequence
from itertools import pairwise
from math import isqrt

Point = tuple[int, int]


def distance(a: Point, b: Point) -> int:
    return isqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


def encloses(polygon: Sequence[Point], point: Point) -> bool:
    """By the even-odd rule: a ray to the right of a point inside crosses an odd number of edges."""
    x, y = point
    crossings = sum(
        ((x - ax) * (by - ay) < (y - ay) * (bx - ax)) == (by > ay)
        for (ax, ay), (bx, by) in pairwise((*polygon, polygon[0]))
        if (ay > y) != (by > y)
    )
    return crossings % 2 == 1
