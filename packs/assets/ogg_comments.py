"""Takes the comments out of an Ogg Vorbis file. They are its second packet, and share pages with its third."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

# The capture pattern and version, the flags, the position, the stream, the page's number, its checksum, its segments.
_PAGE_HEADER = struct.Struct("<5sBqIIIB")
_CONTINUED_FLAG = 0x01
# A packet ends with the first segment that is shorter than this.
_FULL = 255
_COMMENTS_START = b"\x03vorbis"
# No vendor, no comments, and the framing bit.
_NO_COMMENTS = _COMMENTS_START + bytes(8) + b"\x01"
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_ALL_ONES = 0xFFFFFFFF


class _Page(NamedTuple):
    flags: int
    position: int
    stream: int
    segments: list[bytes]


def split_ogg_comments(data: bytes) -> tuple[bytes, list[bytes]]:
    """Return the file without its comments, and each comment, as `NAME=value`."""
    pages_by_stream: dict[int, list[_Page]] = {}
    for page in _read_pages(data):
        pages_by_stream.setdefault(page.stream, []).append(page)
    bare_file = []
    comments = []
    for pages in pages_by_stream.values():
        bare_pages, packet = _without_comments(pages)
        comments += _read_comments(packet)
        bare_file += [_write_page(page, number) for number, page in enumerate(bare_pages)]
    return b"".join(bare_file), comments


def _read_pages(data: bytes) -> Iterator[_Page]:
    offset = 0
    while offset + _PAGE_HEADER.size <= len(data):
        _, flags, position, stream, _, _, segment_count = _PAGE_HEADER.unpack_from(data, offset)
        sizes = data[offset + _PAGE_HEADER.size : offset + _PAGE_HEADER.size + segment_count]
        offset += _PAGE_HEADER.size + segment_count
        segments = []
        for size in sizes:
            segments.append(data[offset : offset + size])
            offset += size
        yield _Page(flags, position, stream, segments)


def _without_comments(pages: list[_Page]) -> tuple[list[_Page], bytes]:
    """Return one stream's pages with an empty packet of comments, and the packet that they had."""
    packet: list[bytes] = []
    for index, page in enumerate(pages[1:], start=1):
        for count, segment in enumerate(page.segments, start=1):
            packet.append(segment)
            if len(segment) == _FULL:
                continue
            if not packet[0].startswith(_COMMENTS_START):
                return pages, b""
            # The page on which the comments end now begins with the empty ones.
            segments = [_NO_COMMENTS, *page.segments[count:]]
            shortened = page._replace(flags=page.flags & ~_CONTINUED_FLAG, segments=segments)
            return [pages[0], shortened, *pages[index + 1 :]], b"".join(packet)
    return pages, b""


def _read_comments(packet: bytes) -> list[bytes]:
    """Return the comments in their packet. Each follows its length, as does the vendor's name before their count."""
    offset = len(_COMMENTS_START)
    offset += 4 + int.from_bytes(packet[offset : offset + 4], "little") + 4
    comments = []
    while offset + 4 < len(packet):
        end = offset + 4 + int.from_bytes(packet[offset : offset + 4], "little")
        comments.append(packet[offset + 4 : end])
        offset = end
    return comments


def _write_page(page: _Page, number: int) -> bytes:
    body = bytes(map(len, page.segments)) + b"".join(page.segments)

    def with_checksum(checksum: int) -> bytes:
        fields = (page.flags, page.position, page.stream, number, checksum, len(page.segments))
        return _PAGE_HEADER.pack(b"OggS\0", *fields) + body

    return with_checksum(_ogg_checksum(with_checksum(0)))


def _ogg_checksum(data: bytes) -> int:
    """Return Ogg's CRC-32. It is zlib's with the bits in the other order, and with no inversion at either end."""
    mirrored = zlib.crc32(data.translate(_REVERSED_BITS), _ALL_ONES) ^ _ALL_ONES
    return int(f"{mirrored:032b}"[::-1], 2)
