"""From stored units to a scene's, and repeatable irregularity."""

import math

from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE


def metres(length: float) -> float:
    return length / 1000


def turns(angle: int) -> float:
    return angle / TURN


def share(plain: int) -> float:
    return plain / PLAIN_ONE


def noise(index: float, salt: float = 0) -> float:
    """From 0 up to 1, with no pattern to the eye. Unlike a stream, it can be asked in any order."""
    return math.sin(index * 12.9898 + salt * 78.233 + 1) * 43758.5453 % 1


def wave(turns: float) -> float:
    return math.sin(turns * math.tau)
