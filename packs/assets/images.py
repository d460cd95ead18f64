"""PNG and JPEG."""

import io
import zlib

from PIL import ImageFile, JpegImagePlugin, PngImagePlugin

from packs.assets.errors import damaged, too_large, unsupported
from packs.base.findings import Refusal

# The largest texture that every phone takes: 64 MB once decoded.
MAX_SIDE = 4096
# Each scan of a progressive JPEG is a pass over every pixel. Encoders write about ten.
_MAX_SCANS = 100


def check_image(data: bytes) -> str:
    """Decode the whole image, and give its media type."""
    is_png = data.startswith(b"\x89PNG")
    format = "PNG" if is_png else "JPEG"
    if is_png:
        _check_chunks(data)
    try:
        # Not `Image.open`, which would try other formats, and has a limit and a warning of its own for size.
        opener = PngImagePlugin.PngImageFile if is_png else JpegImagePlugin.JpegImageFile
        with opener(io.BytesIO(data)) as image:
            _check_header(image, data)
            image.load()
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
    if image.format == "JPEG" and (
        image.mode == "CMYK" or data.count(b"\xff\xda") > _MAX_SCANS + len(data) // 4096
    ):
        raise unsupported(
            "a JPEG in CMYK, or with hundreds of scans", "Export it again as an RGB baseline JPEG."
        )


def _check_chunks(data: bytes) -> None:
    """Pillow stops at the last pixel, and reads no checksum of pixels. A phone's decoder may do both."""
    offset = 8
    while True:
        end = offset + 8 + int.from_bytes(data[offset : offset + 4])
        if end + 4 > len(data):
            raise damaged("PNG", "it is cut off")
        if zlib.crc32(data[offset + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise damaged("PNG", f"the checksum of the chunk at byte {offset:,} does not match")
        if data[offset + 4 : offset + 8] == b"IEND":
            break
        offset = end + 4
    if extra := len(data) - end - 4:
        raise damaged("PNG", f"{extra:,} bytes that are no part of the image follow its end")
