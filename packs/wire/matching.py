"""Finds what a new file shares with an old one. Only whoever makes patches needs it.

The time is linear in the files' sizes, whatever they hold. bsdiff's suffix sort finds a little more, but it takes
seconds on a file of a few megabytes.
"""

from packs.wire.patch import Copy, Piece

# The old file is indexed in blocks of this size. A shorter match would save less than its piece costs.
_BLOCK_BYTES = 16
# After this many misses in a row the search takes longer strides, so that a wholly new part costs little time.
_MISSES_PER_SPEED_UP = 256
_MAX_STRIDE = 63
# Two runs are compared in slices that double up to this size.
_MAX_SLICE_BYTES = 64 * 1024


def find_pieces(old: bytes, new: bytes) -> tuple[Piece, ...]:
    """Return the pieces that build `new` from `old`."""
    prefix = _count_equal(old, 0, new, 0, len(new))
    old_reversed = old[::-1]
    new_reversed = new[::-1]
    suffix = _count_equal(old_reversed, 0, new_reversed, 0, len(new) - prefix)
    end = len(new) - suffix

    pieces: list[Piece] = [Copy(0, prefix)]
    finder = _BlockFinder(old, new, end)
    position = prefix
    shift = 0
    while match := finder.find_next(position, shift):
        old_at, new_at = match
        before = _count_equal(
            old_reversed, len(old) - old_at, new_reversed, len(new) - new_at, new_at - position
        )
        after = _count_equal(old, old_at, new, new_at, end - new_at)
        pieces.append(new[position : new_at - before])
        pieces.append(Copy(old_at - before, before + after))
        position = new_at + after
        shift = old_at - new_at
    pieces.append(new[position:end])
    pieces.append(Copy(len(old) - suffix, suffix))
    return tuple(piece for piece in pieces if not _is_empty(piece))


class _BlockFinder:
    """Finds the blocks of the new file, before `end`, that the old file also has."""

    def __init__(self, old: bytes, new: bytes, end: int) -> None:
        self._old = old
        self._new = new
        self._last_start = end - _BLOCK_BYTES
        self._offset_by_block: dict[bytes, int] = {}

    def find_next(self, position: int, shift: int) -> tuple[int, int] | None:
        """Return the offsets in the old and the new file of a shared block from `position` on, or None.

        `shift` is the last match's offset in the old file less its offset in the new one. That alignment is tried
        first, because after a changed value the files usually go on together.
        """
        misses = 0
        while position <= self._last_start:
            block = self._new[position : position + _BLOCK_BYTES]
            if self._old.startswith(block, position + shift):
                return position + shift, position
            offset = self._look_up(block)
            if offset is not None:
                return offset, position
            misses += 1
            # An odd stride meets every alignment of the old file's blocks.
            position += min(1 + 2 * (misses // _MISSES_PER_SPEED_UP), _MAX_STRIDE)
        return None

    def _look_up(self, block: bytes) -> int | None:
        """Return the block's first offset in the old file. The index is built at the first call."""
        if not self._offset_by_block:
            for offset in reversed(range(0, len(self._old), _BLOCK_BYTES)):
                self._offset_by_block[self._old[offset : offset + _BLOCK_BYTES]] = offset
        return self._offset_by_block.get(block)


def _count_equal(first: bytes, first_at: int, second: bytes, second_at: int, limit: int) -> int:
    """Return how many bytes, at most `limit`, are equal from these two offsets on."""
    limit = min(limit, len(first) - first_at, len(second) - second_at)
    count = 0
    slice_bytes = _BLOCK_BYTES
    while count < limit:
        length = min(slice_bytes, limit - count)
        first_slice = first[first_at + count : first_at + count + length]
        second_slice = second[second_at + count : second_at + count + length]
        if first_slice != second_slice:
            # As little-endian numbers, the slices first differ at the lowest set bit of their XOR.
            difference = int.from_bytes(first_slice, "little") ^ int.from_bytes(second_slice, "little")
            lowest_bit = (difference & -difference).bit_length() - 1
            return count + lowest_bit // 8
        count += length
        slice_bytes = min(2 * slice_bytes, _MAX_SLICE_BYTES)
    return count


def _is_empty(piece: Piece) -> bool:
    if isinstance(piece, Copy):
        return piece.length == 0
    return len(piece) == 0
