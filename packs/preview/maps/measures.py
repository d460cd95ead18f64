"""Converts stored units to a scene's units, and makes irregularity that is the same on every run."""

import math

from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE


def metres(length: float) -> float:
    """Convert a stored length, in millimetres, to metres."""
    return length / 1000


def turns(angle: int) -> float:
    """Convert a stored angle to turns."""
    return angle / TURN


def share(plain: int) -> float:
    """Convert a stored plain number to a fraction, where 1 is the whole."""
    return plain / PLAIN_ONE


def noise(index: float, salt: float = 0) -> float:
    """Return a number from 0 up to 1 that looks random.

    It depends only on the arguments, so unlike a random stream it can be asked for in any order.
    """
    return math.sin(index * 12.9898 + salt * 78.233 + 1) * 43758.5453 % 1


def wave(cycles: float) -> float:
    """Return a sine wave, from -1 to 1, that repeats once for each whole number."""
    return math.sin(cycles * math.tau)


def clamp(value: float, low: float, high: float) -> float:
    """Return the number from `low` to `high` that is nearest to the value."""
    return min(high, max(low, value))
