"""The rule for counting flashes, which is the same for every kind of content. Too many can set off seizures.

A flash is a rise by a fifth or more in anything that lights the picture. Rises that begin together count as one.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND

# The least change in a light's level that counts as a rise or a fall.
MIN_CHANGE = PLAIN_ONE // 5
# Rises that are closer together than this count as one flash.
MIN_TICKS_APART = 2

_Light = TypeVar("_Light")


@dataclass(frozen=True, slots=True)
class Flash(Generic[_Light]):
    """A rise in light: when it is on screen, and what rises."""

    screen_tick: int
    light: _Light


def find_rises(levels: Sequence[int]) -> Iterator[int]:
    """Yield each index at which the level has risen by a fifth since it last fell by a fifth.

    A light that is on from the start is not a flash.
    """
    lowest = levels[0]
    highest = levels[0]
    is_lit = False
    for index, level in enumerate(levels):
        lowest = min(lowest, level)
        highest = max(highest, level)
        if not is_lit and level - lowest >= MIN_CHANGE:
            is_lit = True
            highest = level
            yield index
        elif is_lit and highest - level >= MIN_CHANGE:
            is_lit = False
            lowest = level


def busiest_second(rises: Iterable[Flash[_Light]]) -> list[Flash[_Light]]:
    """Return the flashes of the first second that holds the most, with rises that begin together counted once."""
    flashes: list[Flash[_Light]] = []
    for rise in sorted(rises, key=lambda rise: rise.screen_tick):
        if not flashes or rise.screen_tick - flashes[-1].screen_tick >= MIN_TICKS_APART:
            flashes.append(rise)

    busiest: list[Flash[_Light]] = []
    for start, first in enumerate(flashes):
        one_second_later = first.screen_tick + TICKS_PER_SECOND
        end = bisect_left(flashes, one_second_later, key=lambda flash: flash.screen_tick)
        if end - start > len(busiest):
            busiest = flashes[start:end]
    return busiest
