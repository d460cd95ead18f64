"""Finds out whether an image or a sound says where it was made, and takes its metadata out.

Cameras, phones and field recorders write the place into a file, and an asset goes to the CDN byte for byte.
"""

import base64
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import suppress

from packs.assets.metadata import split_metadata

_EXIF_GPS_DIRECTORY = 0x8825
_GPS_LATITUDE = 2
_GPS_DESTINATION_LATITUDE = 20
_TIFF_HEADER = re.compile(rb"II\*\0|MM\0\*")
# A field with one of these names and some value, in XMP, iXML, a tag or a comment.
_PLACE_FIELD = re.compile(
    rb"(?:gps[a-z_ ]{0,12}|latitude|longitude|location|loc position|iso6709|geo[_ ]?(?:tag|point)|photoshop:city)"
    rb"[\"']?[=>:][\"' ]*[-+\w\x80-\xff]",
    re.IGNORECASE,
)
# IPTC's city and sublocation, with a length that is not 0.
_IPTC_PLACE = re.compile(rb"\x1c\x02[\x5a\x5c]\0[^\0]")
# ImageMagick writes a photo's metadata into a PNG as lines of hex.
_HEX_PROFILE = re.compile(rb"Raw profile type \w+=\n[\w ]+\n *\d+\n([0-9a-f\s]+)")
_PNG_TEXT_TYPES = (b"tEXt", b"zTXt", b"iTXt")
_MAX_TEXT_BYTES = 1 << 20
# A file may have any number of fields. This many are searched more than lightly.
_MAX_FIELDS_DECODED = 64
_MAX_PHOTOS_INSIDE = 8


def names_place(data: bytes) -> bool:
    """Return whether the metadata of a PNG, JPEG, WAV, Ogg or MP3 file gives coordinates or the name of a place."""
    _, fields = split_metadata(data)
    for field in fields[:_MAX_FIELDS_DECODED]:
        for text in _list_forms(field):
            if _names_place_in_text(text) or _has_exif_coordinates(text):
                return True
    return any(map(_names_place_in_text, fields[_MAX_FIELDS_DECODED:]))


def remove_metadata(data: bytes) -> bytes:
    """Return the file without its metadata. Its pixels or its sound stay the same, bit for bit."""
    bare_file, _ = split_metadata(data)
    return bare_file


def _list_forms(field: bytes) -> Iterator[bytes]:
    """Yield a field of metadata, and what it holds in compressed or encoded form."""
    yield field
    if field.startswith(_PNG_TEXT_TYPES):
        text = _read_png_text(field)
        yield text
        profile = _HEX_PROFILE.match(text)
        if profile:
            with suppress(ValueError):
                yield bytes.fromhex(profile[1].decode())
    name, _, value = field.partition(b"=")
    if name.upper() in (b"METADATA_BLOCK_PICTURE", b"COVERART"):
        with suppress(ValueError):
            yield base64.b64decode(value)


def _read_png_text(chunk: bytes) -> bytes:
    """Return a PNG's text chunk, which begins with its type, as `KEYWORD=TEXT`."""
    keyword, _, text = chunk[4:].partition(b"\0")
    is_compressed = chunk.startswith(b"zTXt")
    if is_compressed:
        text = text[1:]
    elif chunk.startswith(b"iTXt"):
        # A flag and a method are followed by a language and a translated keyword.
        is_compressed = text.startswith(b"\1")
        text = text[2:].split(b"\0", 2)[-1]
    if is_compressed:
        with suppress(zlib.error):
            text = zlib.decompressobj().decompress(text, _MAX_TEXT_BYTES)
    return keyword + b"=" + text


def _names_place_in_text(field: bytes) -> bool:
    if _IPTC_PLACE.search(field) and b"8BIM" in field:
        return True
    if b"TXXX" in field or b"TXX\0" in field:
        # In an ID3 tag, zeros end a field's name, and UTF-16 has more of them and a mark before each text.
        narrow = re.sub(rb"(?<=[ -~])\0(?=[ -~]\0)", b"", field)
        field = re.sub(rb"(?:\0|\xff\xfe|\xfe\xff)+", b"=", narrow)
    return bool(_PLACE_FIELD.search(field))


def _has_exif_coordinates(field: bytes) -> bool:
    """Return whether a field is Exif data with a latitude, or holds a photo that has such data."""
    from PIL.Image import Exif

    starts = [header.start() for header in _TIFF_HEADER.finditer(field)]
    for start in starts[:_MAX_PHOTOS_INSIDE]:
        # Pillow warns of damaged data, or raises one of many types of exception.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            exif = Exif()
            exif.load(field[start:])
            if exif.get_ifd(_EXIF_GPS_DIRECTORY).keys() & {_GPS_LATITUDE, _GPS_DESTINATION_LATITUDE}:
                return True
    return False
