"""Points in whole millimetres, with y up: the geometry that maps and figures share."""

from collections.abc import Sequence
from itertools import pairwise
from math import isqrt

Point = tuple[int, int]


def distance(a: Point, b: Point) -> int:
    """Return the straight distance between two points, rounded down."""
    return isqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


def encloses(polygon: Sequence[Point], point: Point) -> bool:
    """Return whether the point is inside the polygon: a ray to its right crosses an odd number of edges."""
    x, y = point
    inside = False
    for (ax, ay), (bx, by) in pairwise((*polygon, polygon[0])):
        if (ay > y) == (by > y):
            continue
        is_left_of_edge = (x - ax) * (by - ay) < (y - ay) * (bx - ax)
        edge_rises = by > ay
        if is_left_of_edge == edge_rises:
            inside = not inside
    return inside
