"""Checks PNG and JPEG images.

Pillow's classes for the two formats are used directly. `Image.open` would try other formats too, and has a size
limit and a warning of its own.
"""

import io
import struct
import zlib
from typing import NamedTuple

from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from packs.assets.errors import damaged, too_large, unsupported
from packs.base.findings import Refusal

# The largest texture that every phone can load. It takes 64 MB once decoded.
MAX_SIDE = 4096
_BYTES_PER_DECODED_PIXEL = 4

# Each scan of a progressive JPEG is a pass over every pixel. Encoders write about ten.
_MAX_JPEG_SCANS = 100
_JPEG_SCAN_MARKER = b"\xff\xda"
# The marker also occurs by chance in a photo's metadata, about once in 64 KB. Twice as many are allowed for.
_BYTES_PER_CHANCE_MARKER = 32_768

_PNG_SIGNATURE_SIZE = 8
# A chunk is a header with its body's length and its type, then the body, and then a checksum.
_PNG_CHUNK_HEADER = struct.Struct(">I4s")
_PNG_CHECKSUM_SIZE = 4
_PNG_CHANNELS_BY_COLOUR_TYPE = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_BAD_CHUNK = "one of its chunks is malformed, or its checksum does not match"
_DECOMPRESS_BLOCK_BYTES = 1 << 20


class _PngPass(NamedTuple):
    """One pass over a PNG's pixels: its first pixel, and its steps across and down."""

    left: int
    top: int
    step_across: int
    step_down: int


_PLAIN_PASSES = (_PngPass(0, 0, 1, 1),)
# The seven passes of Adam7 interlacing.
_INTERLACED_PASSES = (
    _PngPass(0, 0, 8, 8),
    _PngPass(4, 0, 8, 8),
    _PngPass(0, 4, 4, 8),
    _PngPass(2, 0, 4, 4),
    _PngPass(0, 2, 2, 4),
    _PngPass(1, 0, 2, 2),
    _PngPass(0, 1, 1, 2),
)


def check_image(data: bytes) -> str:
    """Decode the whole image, and return its media type. Raises a Refusal if it is damaged or unsuitable."""
    if data.startswith(b"\x89PNG"):
        format_name = "PNG"
        check = _check_png
    else:
        format_name = "JPEG"
        check = _check_jpeg
    try:
        check(data)
    except Refusal:
        raise
    except Exception as error:  # Pillow's decoders raise many types of exception.
        raise damaged(format_name, "it is cut off, or its pixels do not decode") from error
    return f"image/{format_name.lower()}"


def _check_jpeg(data: bytes) -> None:
    """Check a JPEG's size, colours and number of scans, and decode it."""
    with JpegImageFile(io.BytesIO(data)) as image:
        _check_size(image)
        if image.mode == "CMYK":
            raise unsupported("a JPEG in CMYK", "Export it again in RGB.")
        chance_markers = len(data) // _BYTES_PER_CHANCE_MARKER
        if data.count(_JPEG_SCAN_MARKER) > _MAX_JPEG_SCANS + chance_markers:
            raise unsupported(
                f"a JPEG of more than {_MAX_JPEG_SCANS} scans", "Export it again as a baseline JPEG."
            )
        image.load()


def _check_png(data: bytes) -> None:
    """Check a PNG's chunks, checksums and size, and decode it. A phone may be stricter than Pillow's decoder."""
    compressed_pixels = _read_png_pixel_chunks(data)
    try:
        with PngImageFile(io.BytesIO(data)) as image:
            image.verify()
    except SyntaxError as error:  # This is what Pillow raises for a bad chunk.
        raise damaged("PNG", _BAD_CHUNK) from error

    # An image cannot be decoded after `verify`, so it is opened again.
    with PngImageFile(io.BytesIO(data)) as image:
        _check_size(image)
        if image.is_animated:
            raise unsupported("an animated PNG", "Export one frame, or the frames side by side in one image.")
        image.load()

    # When the pixels end early, Pillow fills the rest with black and reports nothing.
    if not _decompresses_to_at_least(compressed_pixels, _expected_png_pixel_bytes(data)):
        raise damaged("PNG", "it has fewer rows than its header says")


def _check_size(image: ImageFile) -> None:
    """Refuse an image that is too wide or too tall. This reads only the header."""
    width, height = image.size
    if max(width, height) > MAX_SIDE:
        decoded_bytes = width * height * _BYTES_PER_DECODED_PIXEL
        raise too_large(
            f"The image is {width:,} by {height:,} pixels, {decoded_bytes:,} bytes once decoded",
            f"at most {MAX_SIDE:,} pixels a side",
            f"Scale it down to at most {MAX_SIDE:,} pixels a side.",
        )


def _read_png_pixel_chunks(data: bytes) -> bytes:
    """Return a PNG's compressed pixels, and check that the file ends with an intact end chunk.

    Pillow's `verify` stops before the end chunk, so it checks neither that chunk nor what follows it.
    """
    pixel_chunks = []
    offset = _PNG_SIGNATURE_SIZE
    chunk_type = b""
    while chunk_type != b"IEND":
        body_start = offset + _PNG_CHUNK_HEADER.size
        if body_start > len(data):
            raise damaged("PNG", "it is cut off")
        length, chunk_type = _PNG_CHUNK_HEADER.unpack_from(data, offset)
        body = data[body_start : body_start + length]
        offset = body_start + length + _PNG_CHECKSUM_SIZE
        if offset > len(data):
            raise damaged("PNG", "it is cut off")
        if chunk_type == b"IDAT":
            pixel_chunks.append(body)

    end_checksum = int.from_bytes(data[offset - _PNG_CHECKSUM_SIZE : offset])
    if end_checksum != zlib.crc32(chunk_type + body):
        raise damaged("PNG", _BAD_CHUNK)
    extra_bytes = len(data) - offset
    if extra_bytes:
        raise damaged("PNG", f"{extra_bytes:,} bytes that are no part of the image follow its end")
    return b"".join(pixel_chunks)


def _expected_png_pixel_bytes(data: bytes) -> int:
    """Return how many bytes a PNG's pixels take once decompressed, according to its header."""
    header_start = _PNG_SIGNATURE_SIZE + _PNG_CHUNK_HEADER.size
    width, height, bit_depth, colour_type, is_interlaced = struct.unpack_from(">IIBB2xB", data, header_start)
    bits_per_pixel = bit_depth * _PNG_CHANNELS_BY_COLOUR_TYPE[colour_type]
    passes = _INTERLACED_PASSES if is_interlaced else _PLAIN_PASSES

    total = 0
    for left, top, step_across, step_down in passes:
        columns = len(range(left, width, step_across))
        rows = len(range(top, height, step_down))
        if columns:
            # A row is one byte that names its filter, and then its pixels, rounded up to whole bytes.
            row_bytes = 1 + (columns * bits_per_pixel + 7) // 8
            total += rows * row_bytes
    return total


def _decompresses_to_at_least(compressed: bytes, size: int) -> bool:
    """Return whether zlib data holds at least `size` bytes. It is read in blocks, to limit the memory."""
    decompressor = zlib.decompressobj()
    total = 0
    while total < size:
        block = decompressor.decompress(compressed, _DECOMPRESS_BLOCK_BYTES)
        if not block:
            return False
        total += len(block)
        compressed = decompressor.unconsumed_tail
    return True
