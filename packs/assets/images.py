"""PNG and JPEG."""

import io
import struct
import zlib

from PIL import ImageFile, JpegImagePlugin, PngImagePlugin

from packs.assets.errors import damaged, too_large, unsupported
from packs.base.findings import Refusal

# The largest texture that every phone takes: 64 MB once decoded.
MAX_SIDE = 4096
# Each scan of a progressive JPEG is a pass over every pixel. Encoders write about ten.
_MAX_SCANS = 100
# By a PNG's colour type.
_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
# The passes of an interlaced PNG: the first pixel of each, and its steps across and down.
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


def check_image(data: bytes) -> str:
    """Decode the whole image, and give its media type."""
    is_png = data.startswith(b"\x89PNG")
    format = "PNG" if is_png else "JPEG"
    pixels = _png_pixels(data) if is_png else b""
    try:
        # Not `Image.open`, which would try other formats, and has a limit and a warning of its own for size.
        opener = PngImagePlugin.PngImageFile if is_png else JpegImagePlugin.JpegImageFile
        with opener(io.BytesIO(data)) as image:
            _check_header(image, data)
            image.load()
            if is_png and not _holds_every_row(data, pixels):
                raise damaged(format, "it has fewer rows than its header says")
    except Refusal:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise damaged(format, "it is cut off, or its pixels do not decode") from error
    return f"image/{format.lower()}"


def _check_header(image: ImageFile.ImageFile, data: bytes) -> None:
    width, height = image.size
    if max(width, height) > MAX_SIDE:
        raise too_large(
            f"The image is {width:,} by {height:,} pixels, {width * height * 4:,} bytes once decoded",
            f"at most {MAX_SIDE:,} pixels a side",
            f"Scale it down to at most {MAX_SIDE:,} pixels a side.",
        )
    if getattr(image, "is_animated", False):
        raise unsupported("an animated PNG", "Export one frame, or the frames side by side in one image.")
    if image.mode == "CMYK":
        raise unsupported("a JPEG in CMYK", "Export it again in RGB.")
    # The marker of a scan also turns up by chance in a photo's metadata, about once in 64 KB.
    if image.format == "JPEG" and data.count(b"\xff\xda") > _MAX_SCANS + len(data) // 32_768:
        raise unsupported(f"a JPEG of more than {_MAX_SCANS} scans", "Export it again as a baseline JPEG.")


def _png_pixels(data: bytes) -> bytes:
    """The compressed pixels. Pillow checks neither their checksums nor the file's end, and a phone may."""
    offset, pixels = 8, []
    while True:
        end = offset + 8 + int.from_bytes(data[offset : offset + 4])
        if end + 4 > len(data):
            raise damaged("PNG", "it is cut off")
        if zlib.crc32(data[offset + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise damaged("PNG", f"the checksum of the chunk at byte {offset:,} does not match")
        if data[offset + 4 : offset + 8] == b"IDAT":
            pixels.append(data[offset + 8 : end])
        if data[offset + 4 : offset + 8] == b"IEND":
            break
        offset = end + 4
    if extra := len(data) - end - 4:
        raise damaged("PNG", f"{extra:,} bytes that are no part of the image follow its end")
    return b"".join(pixels)


def _holds_every_row(data: bytes, pixels: bytes) -> bool:
    """Pillow fills the rest with black when the pixels end early."""
    width, height, depth, colour_type, interlaced = struct.unpack_from(">IIBB2xB", data, 16)
    bits = depth * _CHANNELS[colour_type]
    expected = 0
    for left, top, across, down in _ADAM7 if interlaced else ((0, 0, 1, 1),):
        if columns := len(range(left, width, across)):
            expected += len(range(top, height, down)) * (1 + (columns * bits + 7) // 8)
    inflater = zlib.decompressobj()
    while expected > 0 and (rows := inflater.decompress(pixels, 1 << 20)):
        expected, pixels = expected - len(rows), inflater.unconsumed_tail
    return expected <= 0
