"""Answers where a fighter's box can be among the bodies near it.

A fighter is an upright box. On a slope it rests on the corner that is uphill. Touching is not overlapping, so it
can stand on a floor and lean on a wall.
"""

from typing import NamedTuple

from packs.base.fixed import sign, toward_zero
from packs.base.units import PLAIN_ONE
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.fighters.surroundings import Piece, Surroundings


class Floor(NamedTuple):
    """What a fighter would rest on, and the height of its feet there."""

    y: int
    piece: Piece


class Space:
    """The bodies around a fighter on one tick. Its answers hold within `across` and `up_or_down` of (x, y)."""

    __slots__ = ("_fighter", "_half_width", "_height", "ledges", "solids")

    def __init__(
        self, surroundings: Surroundings, fighter: FighterSpec, x: int, y: int, across: int, up_or_down: int
    ) -> None:
        self._fighter = fighter
        self._half_width = fighter.half_width
        self._height = fighter.height
        self.solids: list[Piece] = []
        self.ledges: list[Piece] = []
        across += fighter.half_width
        top = y + fighter.height + up_or_down
        for piece in surroundings.pieces_within(x - across, y - up_or_down, x + across, top):
            if piece.one_way:
                self.ledges.append(piece)
            else:
                self.solids.append(piece)

    def solids_at(self, x: int, y: int) -> list[Piece]:
        """Return the solids that a fighter at this position would overlap."""
        left = x - self._half_width
        right = x + self._half_width
        head = y + self._height
        overlapped = []
        for piece in self.solids:
            if piece.x0 >= right or piece.x1 <= left or piece.y1 <= y or piece.y0 >= head:
                continue
            if piece.top_under(left, right) > y and piece.bottom_over(left, right) < head:
                overlapped.append(piece)
        return overlapped

    def is_free(self, x: int, y: int) -> bool:
        return not self.solids_at(x, y)

    def floor_between(self, x: int, low: int, high: int, *, with_ledges: bool) -> Floor | None:
        """Return the highest thing to rest on at x with the feet from `low` to `high`. A solid wins a tie."""
        floor = self._highest(self.solids, x, low, high)
        if not with_ledges or not self.ledges:
            return floor
        ledge = self._highest(self.ledges, x, low, high)
        if ledge and (floor is None or ledge.y > floor.y):
            return ledge
        return floor

    def highest_rise(self, x: int, y: int, wanted_y: int) -> int:
        """Return how high the feet get on the way straight up from y, before the head meets a solid."""
        left = x - self._half_width
        right = x + self._half_width
        for piece in self.solids:
            if piece.x0 < right and left < piece.x1:
                under_ceiling = piece.bottom_over(left, right) - self._height
                if y <= under_ceiling < wanted_y:
                    wanted_y = under_ceiling
        return wanted_y

    def furthest_free(self, x: int, y: int, dx: int) -> int:
        """Return the x nearest to `x + dx` that is free, given that x is and `x + dx` is not."""
        if not self.is_free(x + sign(dx), y):
            return x
        free = x
        blocked = x + dx
        while abs(blocked - free) > 1:
            middle = free + toward_zero(blocked - free, 2)
            if self.is_free(middle, y):
                free = middle
            else:
                blocked = middle
        return free

    def downhill(self, piece: Piece, x: int) -> int:
        """Return the way that a fighter resting on a piece slides: -1 or 1, or 0 if it can stand there.

        It can stand on a gentle slope, and on the top corner of any slope.
        """
        slab = piece.slab
        rise = slab.top1 - slab.top0
        if abs(rise) * PLAIN_ONE <= self._fighter.steepest_slope * (slab.x1 - slab.x0):
            return 0
        if rise > 0 and x + self._half_width < slab.x1:
            return -1
        if rise < 0 and x - self._half_width > slab.x0:
            return 1
        return 0

    def top_of(self, piece: Piece, x: int) -> int:
        """Return the height of the feet of a fighter at x who rests on a piece."""
        return piece.top_under(x - self._half_width, x + self._half_width)

    def is_over(self, piece: Piece, x: int) -> bool:
        """Return whether any of a fighter at x is straight above or below a piece."""
        return piece.x0 < x + self._half_width and x - self._half_width < piece.x1

    def _highest(self, pieces: list[Piece], x: int, low: int, high: int) -> Floor | None:
        left = x - self._half_width
        right = x + self._half_width
        floor = None
        for piece in pieces:
            if piece.x0 >= right or piece.x1 <= left:
                continue
            top = piece.top_under(left, right)
            if low <= top <= high:
                floor = Floor(top, piece)
                low = top + 1
        return floor
