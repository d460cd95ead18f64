"""Q16.16 arithmetic in a saturating int32, which gives the same bits here and on every phone.

Python's `//` rounds down and its `round()` rounds ties to even; neither is what the game does.
"""

ONE = 1 << 16
LOWEST, HIGHEST = -(1 << 31), (1 << 31) - 1


def saturate(value: int) -> int:
    return LOWEST if value < LOWEST else HIGHEST if value > HIGHEST else value


def toward_zero(numerator: int, denominator: int) -> int:
    """Integer division as C# does it."""
    quotient = abs(numerator) // abs(denominator)
    return quotient if (numerator < 0) == (denominator < 0) else -quotient


def to_nearest(numerator: int, denominator: int) -> int:
    """Integer division to the nearest whole number, with ties away from zero."""
    quotient = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return quotient if (numerator < 0) == (denominator < 0) else -quotient


def add(a: int, b: int) -> int:
    return saturate(a + b)


def sub(a: int, b: int) -> int:
    return saturate(a - b)


def mul(a: int, b: int) -> int:
    return saturate(toward_zero(a * b, ONE))


def div(a: int, b: int) -> int:
    return saturate(toward_zero(a * ONE, b)) if b else 0


def absolute(a: int) -> int:
    return saturate(abs(a))


def clamp(value: int, low: int, high: int) -> int:
    """`high` wins where the bounds cross."""
    return min(max(value, low), high)


def lerp(a: int, b: int, t: int) -> int:
    """The difference is taken in 64 bits, so the result always lies between `a` and `b`."""
    return a + toward_zero((b - a) * clamp(t, 0, ONE), ONE)


def step(edge: int, value: int) -> int:
    return ONE if value >= edge else 0
