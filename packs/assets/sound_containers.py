"""Finds out whether a WAV, Ogg or MP3 file is cut off, by following its structure to the end.

The decoder, libsndfile, cannot be used for this: it plays what it can of a cut-off file and reports no error.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_WAV_HEADER_SIZE = 12
# A chunk's type, and the size of its body.
_WAV_CHUNK_HEADER = struct.Struct("<4sI")
# In place of a length, programs write a number near 2 or 4 GB. No asset is nearly so long.
_WAV_LEAST_STAND_IN_SIZE = 0x7F00_0000

# The two fields of a page's 27-byte header that matter here: its flags, and its number of segments.
_OGG_PAGE_HEADER = struct.Struct("<5xB20xB")
_OGG_LAST_PAGE_FLAG = 0x04

# The two fields of an ID3 tag's 10-byte header that matter here: its flags, and the size of its body.
_ID3_HEADER = struct.Struct(">5xB4s")
_ID3_FOOTER_FLAG = 0x10
_ID3_FOOTER_SIZE = 10
# The tags that may follow an MP3's last frame.
_MP3_TRAILING_TAGS = (b"TAG", b"APETAGEX", b"LYRICSBEGIN", b"ID3")

_MP3_FRAME_HEADER_SIZE = 4
# The values of a frame header's version field.
_MPEG_2_5 = 0
_MPEG_2 = 2
_MPEG_1 = 3
# These three tables are indexed by fields of the frame header. 0 marks a value that is not accepted.
_MPEG_1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG_2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_SAMPLE_RATES_BY_VERSION = {
    _MPEG_2_5: (11025, 12000, 8000, 0),
    _MPEG_2: (22050, 24000, 16000, 0),
    _MPEG_1: (44100, 48000, 32000, 0),
}
_MPEG_1_SAMPLES_PER_FRAME = 1152
_MPEG_2_SAMPLES_PER_FRAME = 576
_BYTES_PER_KILOBIT = 125

# A Xing header, if there is one, is within this many bytes of the first frame's start.
_XING_SEARCH_BYTES = 64
_XING_FRAME_COUNT_FLAG = 0x01


class WavChunk(NamedTuple):
    """A chunk of a WAV file, as its header declares it. The file may end sooner."""

    type: bytes
    # The size of its body.
    size: int
    # Where its header begins, and where its body and any padding end.
    start: int
    end: int


def wav_chunks(data: bytes) -> Iterator[WavChunk]:
    """Yield each chunk whose header is in the file."""
    start = _WAV_HEADER_SIZE
    while start + _WAV_CHUNK_HEADER.size <= len(data):
        chunk_type, size = _WAV_CHUNK_HEADER.unpack_from(data, start)
        padding = size % 2
        end = start + _WAV_CHUNK_HEADER.size + size + padding
        yield WavChunk(chunk_type, size, start, end)
        start = end


def find_wav_damage(data: bytes) -> str | None:
    """Return how a WAV file is cut off, or None if all of its sound is there."""
    start, size = _find_wav_sound(data)
    if start is None:
        return "it is cut off before its sound begins"
    present = len(data) - start
    if present < size:
        return f"it is cut off, with {present:,} of its {size:,} bytes of sound"
    return None


def has_streamed_wav_header(data: bytes) -> bool:
    """Return whether a file is a WAV whose header gives no real length.

    A program that writes to a pipe cannot go back to fill the length in. It leaves 0 there, or a huge number.
    """
    if not data.startswith(b"RIFF"):
        return False
    start, size = _find_wav_sound(data)
    if start is None or start == len(data):
        return False
    is_whole_and_empty = int.from_bytes(data[4:8], "little") + _WAV_CHUNK_HEADER.size == len(data)
    return size >= _WAV_LEAST_STAND_IN_SIZE or (size == 0 and not is_whole_and_empty)


def complete_wav_header(data: bytes) -> bytes:
    """Return a WAV with a streamed header with its true lengths filled in. Return any other file as it is."""
    start, _ = _find_wav_sound(data)
    if start is None or not has_streamed_wav_header(data):
        return data
    sound = data[start:]
    chunks = data[_WAV_CHUNK_HEADER.size : start - _WAV_CHUNK_HEADER.size]
    body = chunks + _WAV_CHUNK_HEADER.pack(b"data", len(sound)) + sound + bytes(len(sound) % 2)
    return _WAV_CHUNK_HEADER.pack(b"RIFF", len(body)) + body


def _find_wav_sound(data: bytes) -> tuple[int | None, int]:
    """Return where a WAV's sound begins, or None if it has none, and how many bytes its header declares."""
    for chunk in wav_chunks(data):
        if chunk.type == b"data":
            return chunk.start + _WAV_CHUNK_HEADER.size, chunk.size
    return None, 0


def find_ogg_damage(data: bytes) -> str | None:
    """Return what is wrong with an Ogg file's end, or None if it ends exactly with its last page."""
    offset = 0
    is_last_page = False
    while data.startswith(b"OggS", offset) and offset + _OGG_PAGE_HEADER.size <= len(data):
        flags, segment_count = _OGG_PAGE_HEADER.unpack_from(data, offset)
        is_last_page = bool(flags & _OGG_LAST_PAGE_FLAG)
        # After the header comes one byte for the size of each segment, and then the segments.
        offset += _OGG_PAGE_HEADER.size
        segment_sizes = data[offset : offset + segment_count]
        offset += segment_count + sum(segment_sizes)

    if offset > len(data) or not is_last_page:
        return "it is cut off before its last page"
    if offset < len(data):
        return f"{len(data) - offset:,} bytes that are no part of the sound follow its end"
    return None


def find_mp3_frames(data: bytes) -> tuple[int, int, int]:
    """Return where an MP3's frames begin and end, and how many there are. Tags come before and after them."""
    first_frame = _skip_zeros(data, _skip_id3_tags(data))
    offset = first_frame
    frames = 0
    while frame_size := _mp3_frame_size(data[offset : offset + _MP3_FRAME_HEADER_SIZE]):
        offset += frame_size
        frames += 1
    return first_frame, offset, frames


def find_mp3_damage(data: bytes) -> str | None:
    """Return how an MP3 file is cut off or broken, or None if it holds only whole frames and tags."""
    first_frame, offset, frames = find_mp3_frames(data)
    offset = _skip_zeros(data, offset)
    ends_cleanly = offset == len(data) or data.startswith(_MP3_TRAILING_TAGS, offset)
    if frames == 0 or not ends_cleanly:
        return f"it is cut off or broken after {frames:,} frames"

    declared_frames = _xing_frame_count(data[first_frame : first_frame + _XING_SEARCH_BYTES])
    if frames < declared_frames:
        return f"it is cut off, with {frames:,} of its {declared_frames:,} frames"
    return None


def _skip_id3_tags(data: bytes) -> int:
    """Return the offset after the ID3 tags at the start of an MP3 file."""
    offset = 0
    while data.startswith(b"ID3", offset) and offset + _ID3_HEADER.size <= len(data):
        flags, size_bytes = _ID3_HEADER.unpack_from(data, offset)
        # The size is written with 7 bits in each byte.
        size = 0
        for byte in size_bytes:
            size = (size << 7) + byte
        offset += _ID3_HEADER.size + size
        if flags & _ID3_FOOTER_FLAG:
            offset += _ID3_FOOTER_SIZE
    return offset


def _skip_zeros(data: bytes, offset: int) -> int:
    """Return the offset after the zero bytes, if any, that begin at `offset`."""
    rest = data[offset:]
    zero_count = len(rest) - len(rest.lstrip(b"\0"))
    return offset + zero_count


def _mp3_frame_size(header: bytes) -> int | None:
    """Return the size in bytes of the frame with this header, or None if it is not a Layer III frame's header."""
    if len(header) < _MP3_FRAME_HEADER_SIZE:
        return None
    has_sync_bits = header[0] == 0xFF and header[1] >> 5 == 0b111
    version = (header[1] >> 3) & 0b11
    is_layer_3 = (header[1] >> 1) & 0b11 == 0b01
    if not has_sync_bits or not is_layer_3 or version not in _SAMPLE_RATES_BY_VERSION:
        return None

    bit_rate_index = header[2] >> 4
    sample_rate_index = (header[2] >> 2) & 0b11
    padding = (header[2] >> 1) & 0b1
    if version == _MPEG_1:
        kilobits_per_second = _MPEG_1_KILOBITS[bit_rate_index]
        samples = _MPEG_1_SAMPLES_PER_FRAME
    else:
        kilobits_per_second = _MPEG_2_KILOBITS[bit_rate_index]
        samples = _MPEG_2_SAMPLES_PER_FRAME
    sample_rate = _SAMPLE_RATES_BY_VERSION[version][sample_rate_index]
    if kilobits_per_second == 0 or sample_rate == 0:
        return None

    bytes_per_second = kilobits_per_second * _BYTES_PER_KILOBIT
    return samples * bytes_per_second // sample_rate + padding


def _xing_frame_count(first_frame: bytes) -> int:
    """Return the number of frames that a Xing header declares, or 0 if there is no such number.

    Without that number, a file that is cut exactly between two frames looks like a complete, shorter MP3.
    """
    # The header is its name, its flags and then the count, each of 4 bytes.
    start = max(first_frame.find(b"Xing"), first_frame.find(b"Info"))
    if start < 0:
        return 0
    flags = int.from_bytes(first_frame[start + 4 : start + 8])
    if not flags & _XING_FRAME_COUNT_FLAG:
        return 0
    return int.from_bytes(first_frame[start + 8 : start + 12])
