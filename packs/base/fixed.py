"""Q16.16 arithmetic in a saturating int32, which gives the same bits here and on every phone.

Languages round a signed division differently: Python's `//` rounds down, and C#'s `/` rounds toward zero. So wherever
a value can be negative, the runtime names its rounding: `floor_div`, `toward_zero` or `to_nearest`.
"""

import operator
from collections.abc import Callable

ONE = 1 << 16
LOWEST = -(1 << 31)
HIGHEST = (1 << 31) - 1

# Divides and rounds down, so -1 / 2 is -1. These two are the operators themselves, since collisions call them often.
floor_div: Callable[[int, int], int] = operator.floordiv
# The remainder of `floor_div`. With a positive divisor it is never negative.
floor_mod: Callable[[int, int], int] = operator.mod


def saturate(value: int) -> int:
    """Return the nearest value that fits in an int32."""
    if value < LOWEST:
        return LOWEST
    if value > HIGHEST:
        return HIGHEST
    return value


def toward_zero(numerator: int, denominator: int) -> int:
    """Divide and drop the fraction, as C# does, so -1 / 2 is 0."""
    quotient = abs(numerator) // abs(denominator)
    if (numerator < 0) == (denominator < 0):
        return quotient
    return -quotient


def to_nearest(numerator: int, denominator: int) -> int:
    """Divide and round to the nearest whole number, with ties away from zero."""
    quotient = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    if (numerator < 0) == (denominator < 0):
        return quotient
    return -quotient


def add(a: int, b: int) -> int:
    return saturate(a + b)


def sub(a: int, b: int) -> int:
    return saturate(a - b)


def mul(a: int, b: int) -> int:
    """Multiply two Q16.16 numbers, rounding toward zero."""
    return saturate(toward_zero(a * b, ONE))


def div(a: int, b: int) -> int:
    """Divide two Q16.16 numbers, rounding toward zero. Division by zero gives 0."""
    if b == 0:
        return 0
    return saturate(toward_zero(a * ONE, b))


def absolute(a: int) -> int:
    return saturate(abs(a))


def sign(value: int) -> int:
    """Return -1, 0 or 1 for a negative, zero or positive value."""
    if value < 0:
        return -1
    if value > 0:
        return 1
    return 0


def clamp(value: int, low: int, high: int) -> int:
    """Return the value, kept between two bounds. If the bounds cross, `high` wins."""
    return min(max(value, low), high)


def lerp(a: int, b: int, t: int) -> int:
    """Return the value that is the share `t` of the way from `a` to `b`.

    The difference is taken in 64 bits, so the result always lies between `a` and `b`.
    """
    return a + toward_zero((b - a) * clamp(t, 0, ONE), ONE)


def step(edge: int, value: int) -> int:
    """Return 1.0 if the value has reached the edge, and 0 if not."""
    if value >= edge:
        return ONE
    return 0
