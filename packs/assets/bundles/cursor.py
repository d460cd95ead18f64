"""Reads numbers and text from bytes, and never past their end."""

import struct
from typing import Any

from packs.assets.bundles.errors import damaged, too_large

_MAX_TEXT_BYTES = 1024


class Cursor:
    """A position in some bytes. `subject` names them in a refusal, such as "its header"."""

    def __init__(self, data: bytes | memoryview, subject: str, *, byte_order: str = ">") -> None:
        self._data = memoryview(data)
        self._subject = subject
        # As `struct` writes it: ">" is big-endian, and "<" is little-endian.
        self.byte_order = byte_order
        self.position = 0

    def take(self, size: int) -> memoryview:
        """Return the next `size` bytes, without copying them. Raises a Refusal if there are not so many."""
        end = self.position + size
        if size < 0 or self.position < 0 or end > len(self._data):
            raise damaged(f"{self._subject} is cut off")
        taken = self._data[self.position : end]
        self.position = end
        return taken

    def take_at(self, position: int, size: int) -> memoryview:
        """Move to a position, and return the `size` bytes that begin there."""
        self.position = position
        return self.take(size)

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """Read the values of a `struct` layout that has no byte order."""
        layout = self.byte_order + layout
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def number(self, layout: str) -> int:
        """Read one integer."""
        return int(self.unpack(layout)[0])

    def count(self, noun: str, limit: int) -> int:
        """Read how many of something follow. Raises a Refusal if there are more than `limit`."""
        count = self.number("I")
        if count > limit:
            raise too_large(f"The bundle lists {count:,} {noun}", f"at most {limit:,}")
        return count

    def text(self) -> str:
        """Read text that ends with a NUL."""
        ahead = bytes(self._data[self.position : self.position + _MAX_TEXT_BYTES])
        text, end_mark, _ = ahead.partition(b"\0")
        if not end_mark:
            raise damaged(f"{self._subject} is cut off, or has a name with no end")
        self.position += len(text) + 1
        return text.decode(errors="replace")

    def align(self, multiple: int) -> None:
        """Skip the padding up to the next multiple of this many bytes."""
        self.position += -self.position % multiple
