"""The bytes and the hash of a tick's state, which are the same for every kind of document.

A state is a list of words. Each is an int64, and is written as 8 little-endian bytes.
"""

import struct
import zlib
from collections.abc import Sequence

from packs.base.rng import FNV_OFFSET, FNV_PRIME, LOW_64_BITS, Stream, fnv1a

# The word of an optional number that has no value.
NO_VALUE = -(1 << 63)
# The word of an index that points at nothing.
NO_INDEX = -1


def state_bytes(words: Sequence[int]) -> bytes:
    """Return a state's bytes. Raises struct.error if a word does not fit an int64."""
    return struct.pack(f"<{len(words)}q", *words)


def tick_hash(words: Sequence[int]) -> int:
    """Return the CRC-32 of a state's bytes, as zlib and PNG compute it."""
    return zlib.crc32(state_bytes(words))


def signed(bits: int) -> int:
    """Return the int64 that has the same low 64 bits as a number."""
    return ((bits - NO_VALUE) & LOW_64_BITS) + NO_VALUE


def optional_word(value: int | None) -> int:
    if value is None:
        return NO_VALUE
    return value


def stream_words(stream: Stream) -> tuple[int, int]:
    return signed(stream.first), signed(stream.second)


def text_word(text: str) -> int:
    """Return the word of a text that has no index: the FNV-1a hash of its UTF-8."""
    return signed(fnv1a(text.encode()))


class RunHash:
    """The hash of a whole run: FNV-1a, with each tick's hash in the place of a byte."""

    def __init__(self) -> None:
        self._value = FNV_OFFSET

    def add(self, hash_of_tick: int) -> None:
        self._value = ((self._value ^ hash_of_tick) * FNV_PRIME) & LOW_64_BITS

    def __str__(self) -> str:
        return f"{self._value:016x}"
