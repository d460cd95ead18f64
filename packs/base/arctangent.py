"""The direction of a vector, in integers. Skeletons need it to aim a limb; maps do not.

Angles are in 1/65536 turn, anticlockwise from +x. The products here need 128 bits, and the C#
runtime works them out in two halves. Every operand and result fits an int64.
"""

from bisect import bisect_left
from functools import cache

from packs.base.trig import EIGHTH_TURN, HALF_TURN, QUARTER_TURN, TURN

_FRACTION_BITS = 60
# Pi, with `_FRACTION_BITS` bits of fraction.
_PI = 0x3243F6A8885A308D


def atan2(y: int, x: int) -> int:
    """Return the direction of (x, y): above minus half a turn, and up to half a turn. That of (0, 0) is 0."""
    across = abs(x)
    up = abs(y)
    if up <= across:
        angle = _angle_of_slope(up, across)
    else:
        angle = QUARTER_TURN - _angle_of_slope(across, up)
    if x < 0:
        angle = HALF_TURN - angle
    if y < 0 and angle != HALF_TURN:
        return -angle
    return angle


def _angle_of_slope(rise: int, run: int) -> int:
    """Return the whole angle nearest to a slope of at most 1."""

    def is_steep_enough(angle: int) -> bool:
        """Return whether half a step above this angle is at least as steep as the slope."""
        half_steps = 2 * angle + 1
        sine = _precise_sine(half_steps)
        cosine = _precise_sine(HALF_TURN - half_steps)
        return sine * run >= rise * cosine

    return bisect_left(range(EIGHTH_TURN), True, key=is_steep_enough)


@cache
def _precise_sine(half_steps: int) -> int:
    """Return the sine of an angle of up to a quarter turn, given in half steps, by its Taylor series."""
    radians = _PI * half_steps // TURN
    square = (radians * radians) >> _FRACTION_BITS
    total = 0
    term = radians
    power = 1
    while term:
        if power % 4 == 1:
            total += term
        else:
            total -= term
        term = ((term * square) >> _FRACTION_BITS) // ((power + 1) * (power + 2))
        power += 2
    return total
