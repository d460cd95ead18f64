"""Cuts the fighter's jump, which `packs.runtime.fighters.jump` defines, into the steps that the analysis follows."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from math import isqrt
from typing import NamedTuple

from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.fighters.jump import drop_in, fall_in, ticks_to_fall

# A jump or a fall is followed in steps of this many ticks.
TICKS_PER_STEP = 3


class RisingStep(NamedTuple):
    """One step on the way up: the ticks that it takes, and the height above the take-off after it."""

    ticks: int
    height: int


def estimate_jump_length(
    fighter: FighterSpec, jump_height: int, *, rise: int = 0, lost_ticks: int = 0
) -> int:
    """Return how far a running jump goes in open air, if it lands `rise` above its take-off.

    `lost_ticks` is taken off the time in the air.
    """
    ticks_up = ticks_to_fall(jump_height, fighter.gravity)
    ticks_down = ticks_to_fall(max(jump_height - rise, 0), fighter.gravity)
    ticks = max(ticks_up + ticks_down - lost_ticks, 0)
    return fighter.run_speed * ticks // TICKS_PER_SECOND


def time_scale(gravity: int) -> int:
    """Return how many times as long a rise or a fall takes in a field of this gravity. Both are in 1/10000."""
    return isqrt(PLAIN_ONE**3 // max(gravity, 1))


def jump_height_in_field(usual_height: int, gravity: int, depth: int) -> int:
    """Return how high a jump goes that begins `depth` below the top of a field. Its gravity is in 1/10000."""
    # The height that the jump would have gained outside the field, by the time that it gets to the field's top.
    height_used = depth * gravity // PLAIN_ONE
    if height_used >= usual_height:
        return usual_height * PLAIN_ONE // max(gravity, 1)
    return depth + usual_height - height_used


@lru_cache(maxsize=256)
def rising_steps(jump_height: int, gravity: int) -> tuple[RisingStep, ...]:
    """Return the steps up to the top of a jump. The first may be short, so that the last ends at the very top."""
    total_ticks = max(ticks_to_fall(jump_height, gravity), 1)
    ticks_left_after_first = (total_ticks - 1) // TICKS_PER_STEP * TICKS_PER_STEP
    steps = []
    for ticks_left in range(ticks_left_after_first, -1, -TICKS_PER_STEP):
        ticks = min(total_ticks - ticks_left, TICKS_PER_STEP)
        height = jump_height - fall_in(ticks_left, gravity)
        steps.append(RisingStep(ticks, height))
    return tuple(steps)


def falling_heights(top: int, fighter: FighterSpec) -> Iterator[int]:
    """Yield a fighter's height after each step of a fall from rest, without end. Each is below the one before."""
    y = top
    for tick in count(TICKS_PER_STEP, TICKS_PER_STEP):
        y = min(top - drop_in(tick, fighter), y - 1)
        yield y
