"""Seeded random numbers. A stream is named by ids, so adding one never shifts the draws of another."""

from collections.abc import Sequence
from typing import Self, TypeVar

from packs.base.units import PLAIN_ONE

_T = TypeVar("_T")
LOW_64_BITS = (1 << 64) - 1
FNV_OFFSET = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3
# The odds of something that always happens.
CERTAIN = PLAIN_ONE


def fnv1a(data: bytes) -> int:
    """Return the 64-bit FNV-1a hash of the bytes."""
    value = FNV_OFFSET
    for byte in data:
        value = ((value ^ byte) * FNV_PRIME) & LOW_64_BITS
    return value


def _rehash(value: int) -> int:
    """Return the hash of a 64-bit number's big-endian bytes."""
    return fnv1a(value.to_bytes(8, "big"))


class Stream:
    """A sequence of random numbers: xorshift128+ with the shifts 23, 17 and 26."""

    __slots__ = ("first", "second")

    def __init__(self, first: int, second: int) -> None:
        self.first = first
        self.second = second

    @classmethod
    def named(cls, *ids: str | int) -> Self:
        """Return the stream that belongs to some ids, such as (match seed, item, block id)."""
        name = ":".join(map(str, ids))
        # Hashed again, since names that differ in their last letter have first hashes that differ in few bits.
        first = _rehash(fnv1a(name.encode()))
        # An odd word keeps the state from being all zeros, which would draw zeros for ever.
        second = _rehash(first) | 1
        return cls(first, second)

    def draw(self) -> int:
        """Return the next 64 random bits."""
        mixed = self.first
        kept = self.second
        mixed ^= (mixed << 23) & LOW_64_BITS
        self.first = kept
        self.second = mixed ^ kept ^ (mixed >> 17) ^ (kept >> 26)
        return (self.second + kept) & LOW_64_BITS

    def below(self, count: int) -> int:
        """Draw a number from 0 to `count - 1`. It scales the high bits, which are this generator's best."""
        high_bits = self.draw() >> 32
        return (high_bits * count) >> 32

    def between(self, low: int, high: int) -> int:
        """Draw a number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, odds: int) -> bool:
        """Return True `odds` times in 10,000, which is how a plain quantity is stored."""
        return self.below(CERTAIN) < odds

    def choice(self, options: Sequence[_T]) -> _T:
        """Draw one of the options, each as likely as another."""
        return options[self.below(len(options))]
