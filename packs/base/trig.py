"""Trigonometry in integers, since `math.sin` may differ in its last bit from one machine to the next.

Angles are in 1/65536 turn, anticlockwise from +x. Sines and cosines are Q16.16.
"""

from bisect import bisect_left
from functools import cache

from packs.base.fixed import ONE, to_nearest
from packs.base.units import TURN as TURN

HALF_TURN, QUARTER_TURN, EIGHTH_TURN = TURN // 2, TURN // 4, TURN // 8

_BITS = 60
_PI = 0x3243F6A8885A308D


def sin(angle: int) -> int:
    angle %= TURN
    if angle > HALF_TURN:
        return -sin(angle - HALF_TURN)
    return to_nearest(_precise_sin(min(angle, HALF_TURN - angle)), 1 << (_BITS - 16))


def cos(angle: int) -> int:
    return sin(angle + QUARTER_TURN)


def atan2(y: int, x: int) -> int:
    """The direction of (x, y), above minus half a turn and up to half a turn. That of (0, 0) is 0."""
    across, up = abs(x), abs(y)
    angle = _arctangent(up, across) if up <= across else QUARTER_TURN - _arctangent(across, up)
    if x < 0:
        angle = HALF_TURN - angle
    return -angle if y < 0 and angle != HALF_TURN else angle


def rotate(x: int, y: int, angle: int) -> tuple[int, int]:
    sine, cosine = sin(angle), cos(angle)
    return to_nearest(x * cosine - y * sine, ONE), to_nearest(x * sine + y * cosine, ONE)


@cache
def _precise_sin(angle: int, turn: int = TURN) -> int:
    """The Taylor series with `_BITS` bits of fraction, for up to a quarter turn."""
    radians = 2 * _PI * angle // turn
    square = radians * radians >> _BITS
    total, term, power = 0, radians, 1
    while term:
        total += term if power % 4 == 1 else -term
        term = (term * square >> _BITS) // ((power + 1) * (power + 2))
        power += 2
    return total


def _arctangent(rise: int, run: int) -> int:
    """The whole angle nearest to a slope of at most 1: the first whose upper half step is steep enough."""

    def reaches(angle: int) -> bool:
        half_steps = 2 * angle + 1
        sine, cosine = _precise_sin(half_steps, 2 * TURN), _precise_sin(HALF_TURN - half_steps, 2 * TURN)
        return sine * run >= rise * cosine

    return bisect_left(range(EIGHTH_TURN), True, key=reaches)
