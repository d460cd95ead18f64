"""Sines and cosines from a table, since `math.sin` may differ in its last bit from one machine to the next.

Angles are in 1/65536 turn, anticlockwise from +x. Sines and cosines are Q16.16. Line N of `quarter_sine.txt`, counted
from 0, is the sine of the angle N, rounded to the nearest step. A port of the runtime ships the same table.
"""

from functools import cache
from pathlib import Path

from packs.base.fixed import ONE, floor_mod, to_nearest
from packs.base.units import TURN as TURN

HALF_TURN = TURN // 2
QUARTER_TURN = TURN // 4
EIGHTH_TURN = TURN // 8


def sin(angle: int) -> int:
    angle = floor_mod(angle, TURN)
    if angle > HALF_TURN:
        return -sin(angle - HALF_TURN)
    if angle > QUARTER_TURN:
        angle = HALF_TURN - angle
    return _quarter_sine()[angle]


def cos(angle: int) -> int:
    return sin(angle + QUARTER_TURN)


def rotate(x: int, y: int, angle: int) -> tuple[int, int]:
    """Return a point turned anticlockwise about the origin."""
    sine = sin(angle)
    cosine = cos(angle)
    return to_nearest(x * cosine - y * sine, ONE), to_nearest(x * sine + y * cosine, ONE)


@cache
def _quarter_sine() -> list[int]:
    """Return the sine of every angle from 0 to a quarter turn."""
    table = Path(__file__).with_name("quarter_sine.txt").read_bytes()
    return [int(line) for line in table.split()]
