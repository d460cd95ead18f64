"""Seeded random numbers. A stream is named by ids, so adding one never shifts the draws of another."""

from collections.abc import Sequence
from typing import Self, TypeVar

from packs.base.units import PLAIN_ONE

_T = TypeVar("_T")
_MASK = (1 << 64) - 1
_FNV_OFFSET, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
CERTAIN = PLAIN_ONE


def fnv1a(data: bytes) -> int:
    """FNV-1a, 64 bits."""
    value = _FNV_OFFSET
    for byte in data:
        value = (value ^ byte) * _FNV_PRIME & _MASK
    return value


def _rehash(value: int) -> int:
    return fnv1a(value.to_bytes(8, "big"))


class Stream:
    """xorshift128+ with the shifts 23, 17 and 26."""

    __slots__ = ("first", "second")

    def __init__(self, first: int, second: int) -> None:
        self.first, self.second = first, second

    @classmethod
    def named(cls, *ids: str | int) -> Self:
        """The stream for, say, (match seed, item, block id)."""
        # Hashed again, since names that differ in their last letter have first hashes that differ in few bits.
        first = _rehash(fnv1a(":".join(map(str, ids)).encode()))
        # An odd word keeps the state from being all zeros, which would draw zeros for ever.
        return cls(first, _rehash(first) | 1)

    def draw(self) -> int:
        """The next 64 bits."""
        mixed, kept = self.first, self.second
        mixed ^= mixed << 23 & _MASK
        self.first, self.second = kept, mixed ^ kept ^ mixed >> 17 ^ kept >> 26
        return self.second + kept & _MASK

    def below(self, count: int) -> int:
        """From 0 to `count - 1`. It scales the high bits, which are this generator's best."""
        return (self.draw() >> 32) * count >> 32

    def between(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, odds: int) -> bool:
        """True `odds` times in 10,000: a plain quantity as it is stored."""
        return self.below(CERTAIN) < odds

    def choice(self, options: Sequence[_T]) -> _T:
        return options[self.below(len(options))]
