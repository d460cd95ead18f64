"""How high and how far a fighter jumps. The controller and the analysis both take it from here.

There is one formula: in `t` ticks from the top of its arc, a fighter falls `gravity * t * t / 7200` millimetres, with
gravity in millimetres a second each second. A rise is the same curve backwards. It lasts a whole number of ticks, and
its first tick makes up what that leaves over, so that a jump is exactly as high as the profile says.
"""

from math import isqrt
from typing import NamedTuple

from packs.base.units import TICKS_PER_SECOND
from packs.runtime.fighters.fighter import FighterSpec

# Heights in the air are counted in this many parts to a millimetre, in which the formula needs no rounding.
FINE_PER_MM = 2 * TICKS_PER_SECOND**2


class Takeoff(NamedTuple):
    """The start of a rise, in fine units."""

    # Upwards, a tick. Each tick a fighter rises by this less `gravity`, and it then drops by twice `gravity`.
    speed: int
    # Added to the first tick's rise.
    extra: int


def fall_in(ticks: int, gravity: int) -> int:
    """Return how many millimetres a fighter falls in so many ticks from the top of its arc."""
    return gravity * ticks * ticks // FINE_PER_MM


def drop_in(ticks: int, fighter: FighterSpec) -> int:
    """Return `fall_in` for a fall of any length, which gets no faster than the fighter's `fall_speed`."""
    fastest = fighter.fall_speed * FINE_PER_MM // TICKS_PER_SECOND
    speeding_up = min(ticks, (fastest // fighter.gravity + 1) // 2)
    fine = fighter.gravity * speeding_up * speeding_up + fastest * (ticks - speeding_up)
    return fine // FINE_PER_MM


def ticks_to_fall(height: int, gravity: int) -> int:
    """Return the most whole ticks in which a fighter falls no further than a height. A rise of it takes as long."""
    return isqrt(height * FINE_PER_MM // gravity)


def takeoff_for(height: int, gravity: int) -> Takeoff:
    """Return the take-off that rises by exactly this height."""
    ticks = max(ticks_to_fall(height, gravity), 1)
    return Takeoff(speed=2 * gravity * ticks, extra=height * FINE_PER_MM - gravity * ticks * ticks)


def level_reach(fighter: FighterSpec) -> int:
    """Return how far a running jump carries a fighter before it is back at the height where it began."""
    ticks_in_air = 2 * ticks_to_fall(fighter.jump_height, fighter.gravity)
    return fighter.run_speed * ticks_in_air // TICKS_PER_SECOND
