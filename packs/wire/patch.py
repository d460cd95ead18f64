"""Reads, writes and applies patches. A patch builds new files from files that a phone already has.

Nothing in a patch is believed. The caller checks each result against the hash by which a verified file names it.
"""

import base64
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeGuard

from packs.wire.dsse import MAX_SIGNED_FILE_BYTES
from packs.wire.errors import Malformed, Mismatch
from packs.wire.fields import HASH, Fields, decode, encode

# A phone holds a patch in memory, and does not resume its download.
MAX_PATCH_BYTES = 4 * 1024 * 1024
MAX_DELTAS = 1024
MAX_ENVELOPES = 1024
# A phone holds a delta's base and its result in memory.
MAX_RESULT_BYTES = 32 * 1024 * 1024
# All that one patch may read and write, so that a small patch cannot keep a phone busy.
MAX_WORK_BYTES = 256 * 1024 * 1024
# A delta and a piece take time even if they are empty, so each counts as this many bytes more.
_WORK_PER_DELTA = 4096
_WORK_PER_PIECE = 64

_PRINTABLE = re.compile(r"[ -~]*")
_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")


class Copy(NamedTuple):
    """A run of the base's bytes."""

    offset: int
    length: int


# A piece of a result is copied from the base, or is given in the patch.
Piece = Copy | bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Delta:
    """Says how to build one file from another. `base` and `result` are their hashes."""

    base: str
    result: str
    pieces: tuple[Piece, ...]

    @property
    def size(self) -> int:
        """Return the length of the result."""
        size = 0
        for piece in self.pieces:
            if isinstance(piece, Copy):
                size += piece.length
            else:
                size += len(piece)
        return size

    def apply(self, base: bytes) -> bytes:
        """Return the result, whose hash is not yet checked. Raises Mismatch if a copy passes the base's end."""
        source = memoryview(base)
        result = bytearray()
        for piece in self.pieces:
            if not isinstance(piece, Copy):
                result += piece
            elif piece.offset + piece.length <= len(base):
                result += source[piece.offset : piece.offset + piece.length]
            else:
                raise Mismatch("a patch copies from past the end of its base")
        return bytes(result)

    def to_json(self) -> dict[str, Any]:
        return {"base": self.base, "result": self.result, "pieces": list(map(_write_piece, self.pieces))}

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        pieces = fields.raw.get("pieces")
        if not isinstance(pieces, list):
            fields.refuse("pieces", "a list")
        delta = cls(
            base=fields.text("base", HASH),
            result=fields.text("result", HASH),
            pieces=tuple(map(_read_piece, pieces)),
        )
        if delta.size > MAX_RESULT_BYTES:
            fields.refuse("pieces", f"at most {MAX_RESULT_BYTES:,} bytes in all")
        return delta


def _write_piece(piece: Piece) -> object:
    if isinstance(piece, Copy):
        return list(piece)
    # Text stays text, because HTTP compresses it far better than its base64.
    text = piece.decode("latin-1")
    if _PRINTABLE.fullmatch(text):
        return text
    return {"base64": base64.b64encode(piece).decode()}


def _read_piece(value: object) -> Piece:
    match value:
        case [offset, length] if _is_in_result_range(offset) and _is_in_result_range(length):
            return Copy(offset, length)
        case str(text) if _PRINTABLE.fullmatch(text):
            return text.encode()
        case {"base64": str(text)} if _is_padded_base64(text):
            return base64.b64decode(text)
    raise Malformed("a piece of a patch must be an offset with a length, printable ASCII, or base64")


def _is_in_result_range(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value <= MAX_RESULT_BYTES


def _is_padded_base64(text: str) -> bool:
    return len(text) % 4 == 0 and _BASE64.fullmatch(text) is not None


def write_patch(
    deltas: Iterable[Delta], *, packs: Sequence[str] = (), envelopes: Sequence[bytes] = ()
) -> bytes:
    """Return the patch file of these deltas, oldest first.

    `packs` are the old and the new pack of a pack's patch. Phones ignore them. They keep two pairs of packs from
    sharing one file, which a kill of either would delete. Only a content list's patch has `envelopes`.
    """
    fields: dict[str, Any] = {"deltas": [delta.to_json() for delta in deltas]}
    if packs:
        fields["packs"] = list(packs)
    if envelopes:
        fields["envelopes"] = [envelope.decode() for envelope in envelopes]
    return encode(fields)


def read_patch(data: bytes) -> list[Delta]:
    """Return a patch file's deltas. Raises WireError."""
    fields = decode(data, "the patch")
    deltas = fields.children("deltas")
    if len(deltas) > MAX_DELTAS:
        fields.refuse("deltas", f"at most {MAX_DELTAS:,}")
    return [Delta.from_json(delta) for delta in deltas]


def read_envelopes(data: bytes) -> list[bytes]:
    """Return the envelope files that a patch carries. If any part of that field is malformed, there are none.

    Raises WireError if the patch is not JSON of the current format.
    """
    texts = decode(data, "the patch").raw.get("envelopes")
    if not isinstance(texts, list) or len(texts) > MAX_ENVELOPES:
        return []
    envelopes = []
    for text in texts:
        if not isinstance(text, str) or len(text) > MAX_SIGNED_FILE_BYTES or not _PRINTABLE.fullmatch(text):
            return []
        envelopes.append(text.encode())
    return envelopes


class Patch:
    """Builds files from a patch's deltas, until it has done `MAX_WORK_BYTES` of work. It is not thread-safe."""

    def __init__(self, deltas: Sequence[Delta]) -> None:
        self._deltas = deltas
        self.results = {delta.result for delta in deltas}
        self._work_left = MAX_WORK_BYTES

    def build(self, result: str, read_base: Callable[[str], bytes | None]) -> bytes | None:
        """Return what the patch says is the file with the hash `result`. The caller must check that hash.

        `read_base` returns the phone's file with a hash, or None. If no chain of deltas leads from such a file to
        the result, return None. Raises Mismatch for a delta that cannot be applied, or for too much work.
        """
        if result not in self.results:
            return None
        chain = []
        wanted = result
        # One pass from the newest delta to the oldest, so a list that returns to an earlier state makes no loop.
        for delta in reversed(self._deltas):
            if delta.result != wanted:
                continue
            self._spend(delta.size + _WORK_PER_DELTA + _WORK_PER_PIECE * len(delta.pieces))
            chain.append(delta)
            data = read_base(delta.base)
            if data is not None:
                self._spend(len(data))
                for link in reversed(chain):
                    data = link.apply(data)
                return data
            wanted = delta.base
        return None

    def _spend(self, byte_count: int) -> None:
        self._work_left -= byte_count
        if self._work_left < 0:
            self.results.clear()
            raise Mismatch("a patch takes too much work")
