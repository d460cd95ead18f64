"""Separates an image's or a sound's metadata from what is needed to show it or to play it.

Nothing is decoded, so nothing loses quality. The files are ones that `identify` has accepted.
"""

import re
import warnings
from typing import NamedTuple

from packs.assets.ogg_comments import split_ogg_comments
from packs.assets.sound_containers import find_mp3_frames, wav_chunks

_PNG_SIGNATURE_SIZE = 8
# A chunk has a length, a type and a checksum around its body.
_PNG_FIELD_SIZE = 4
# The optional chunks that change how the pixels look. A required chunk's type begins with a capital.
_PNG_CHUNKS_KEPT = {b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"sBIT", b"bKGD", b"pHYs"}

# A marker that a length follows, or the end. Zero, restarts and fill are part of the compressed pixels.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_END = b"\xff\xd9"
_JPEG_METADATA_MARKERS = {*range(0xE0, 0xF0), 0xFE}
# These segments say what the colours mean.
_JPEG_SEGMENTS_KEPT = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_EXIF_START = b"Exif\0\0"
_EXIF_ORIENTATION = 0x0112

# The format, the sound, its length, and its loop points.
_WAV_CHUNKS_KEPT = {b"fmt ", b"data", b"fact", b"smpl", b"cue "}


class Split(NamedTuple):
    """A file with no metadata, and each piece of metadata that it had."""

    bare_file: bytes
    fields: list[bytes]


def split_metadata(data: bytes) -> Split:
    """Take the metadata out of a PNG, JPEG, WAV, Ogg or MP3 file. Any other file has none."""
    if data.startswith(b"\x89PNG"):
        return _split_png(data)
    if data.startswith(b"\xff\xd8"):
        return _split_jpeg(data)
    if data.startswith(b"RIFF"):
        return _split_wav(data)
    if data.startswith(b"OggS"):
        return Split(*split_ogg_comments(data))
    if data.startswith((b"ID3", b"\xff")):
        start, end, _ = find_mp3_frames(data)
        return Split(data[start:end], [tags for tags in (data[:start], data[end:]) if tags])
    return Split(data, [])


def _split_png(data: bytes) -> Split:
    """Split a PNG. Each field is a chunk's type and body."""
    kept = [data[:_PNG_SIGNATURE_SIZE]]
    fields = []
    offset = _PNG_SIGNATURE_SIZE
    while offset < len(data):
        type_start = offset + _PNG_FIELD_SIZE
        body_start = type_start + _PNG_FIELD_SIZE
        body_end = body_start + int.from_bytes(data[offset:type_start])
        chunk_type = data[type_start:body_start]
        if chunk_type[:1].isupper() or chunk_type in _PNG_CHUNKS_KEPT:
            kept.append(data[offset : body_end + _PNG_FIELD_SIZE])
        else:
            fields.append(data[type_start:body_end])
        offset = body_end + _PNG_FIELD_SIZE
    return Split(b"".join(kept), fields)


def _split_jpeg(data: bytes) -> Split:
    """Split a JPEG. What follows its end, such as the film of a motion photo, counts as metadata."""
    kept = []
    fields = []
    offset = 0
    while (marker := _JPEG_MARKER.search(data, offset)) and marker[0] != _JPEG_END:
        body_start = marker.end() + 2
        end = marker.end() + max(int.from_bytes(data[marker.end() : body_start]), 2)
        body = data[body_start:end]
        if marker[0][1] in _JPEG_METADATA_MARKERS and not body.startswith(_JPEG_SEGMENTS_KEPT):
            kept += [data[offset : marker.start()], _orientation_segment(body)]
            fields.append(body)
        else:
            kept.append(data[offset:end])
        offset = end
    end = marker.end() if marker else len(data)
    kept.append(data[offset:end])
    if end < len(data):
        fields.append(data[end:])
    return Split(b"".join(kept), fields)


def _orientation_segment(body: bytes) -> bytes:
    """Return a segment that says only which way up the photo is, or nothing if this segment does not say that."""
    from PIL.Image import Exif

    if not body.startswith(_EXIF_START):
        return b""
    old = Exif()
    new = Exif()
    try:
        with warnings.catch_warnings(action="ignore"):
            old.load(body)
            new[_EXIF_ORIENTATION] = int(old[_EXIF_ORIENTATION])
            exif = new.tobytes()
    except Exception:  # Pillow raises many types of exception for damaged data.
        return b""
    return b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif


def _split_wav(data: bytes) -> Split:
    """Split a WAV. Each field is a whole chunk."""
    kept = [b"WAVE"]
    fields = []
    for chunk in wav_chunks(data):
        if chunk.type in _WAV_CHUNKS_KEPT:
            kept.append(data[chunk.start : chunk.end])
        else:
            fields.append(data[chunk.start : chunk.end])
    body = b"".join(kept)
    return Split(b"RIFF" + len(body).to_bytes(4, "little") + body, fields)
