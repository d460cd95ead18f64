"""Reads a glyph's outline from its font, with each curve cut into straight pieces."""

import math
from functools import lru_cache
from itertools import pairwise

from packs.assets.shaping import Typeface
from packs.preview.scene import Point, corners

Ring = tuple[Point, ...]

# A curve gets a piece for each of these that its control points span.
_PIECE_EMS = 0.05
_MAX_PIECES = 8
# No letter has more points, or reaches further from its origin. A damaged font's may.
_MAX_POINTS = 10_000
_MAX_REACH_EMS = 16
# Every font gives this glyph for a character that it lacks. Many leave it blank, which would hide the fault.
_MISSING_GLYPH = 0
_BOX = (corners(0.08, 0, 0.52, 0.7), corners(0.14, 0.06, 0.46, 0.64)[::-1])


@lru_cache(maxsize=2048)
def glyph_rings(typeface: Typeface, glyph_id: int) -> tuple[Ring, ...]:
    """Return a glyph's outline in ems, with y up. A space has no rings."""
    if glyph_id == _MISSING_GLYPH:
        return _BOX
    pen = _Pen(typeface.units_per_em)
    typeface.font.draw_glyph_with_pen(glyph_id, pen)
    return tuple(tuple(ring) for ring in pen.rings if len(ring) > 2)


class _Pen:
    """Collects the rings that HarfBuzz draws. Its methods have the names that fontTools gives to a pen's."""

    def __init__(self, units_per_em: int) -> None:
        self.rings: list[list[Point]] = []
        self._units_per_em = units_per_em
        self._points_left = _MAX_POINTS

    def moveTo(self, point: Point) -> None:
        self.rings.append([self._in_ems(point)])

    def lineTo(self, point: Point) -> None:
        self._add(self._in_ems(point))

    def curveTo(self, *points: Point) -> None:
        if self._points_left <= 0:
            return
        controls = [self.rings[-1][-1], *map(self._in_ems, points)]
        span = sum(math.dist(start, end) for start, end in pairwise(controls))
        pieces = max(2, min(_MAX_PIECES, round(span / _PIECE_EMS)))
        for piece in range(1, pieces + 1):
            self._add(_point_on_curve(controls, piece / pieces))

    qCurveTo = curveTo

    def closePath(self) -> None:
        """Do nothing, since every ring is closed."""

    def _add(self, point: Point) -> None:
        if self._points_left > 0:
            self._points_left -= 1
            self.rings[-1].append(point)

    def _in_ems(self, point: Point) -> Point:
        x, y = (max(-_MAX_REACH_EMS, min(_MAX_REACH_EMS, units / self._units_per_em)) for units in point)
        return x, y


def _point_on_curve(controls: list[Point], share: float) -> Point:
    """Return a point of a Bézier curve, by de Casteljau's steps."""
    while len(controls) > 1:
        controls = [
            (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for (x0, y0), (x1, y1) in pairwise(controls)
        ]
    return controls[0]
