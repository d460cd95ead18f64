"""Says what an asset is by decoding all of it. A file's name plays no part."""

from packs.assets import takes
from packs.assets.errors import unknown_type
from packs.engine.specs import AssetType

# A tag, or the header of a Layer III frame in MPEG 2.5, 2 or 1, with or without a checksum.
_MP3_STARTS = (b"ID3", b"\xff\xe2", b"\xff\xe3", b"\xff\xf2", b"\xff\xf3", b"\xff\xfa", b"\xff\xfb")


def identify(data: bytes) -> tuple[AssetType, str]:
    """The kind of asset and its media type. Raises `Refusal` for anything else, and for a damaged file."""
    # Each decoder is imported only when its format turns up: a document with no assets pays for none.
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        from packs.assets.images import check_image

        return "image", check_image(data)
    if data.startswith((b"\x00\x01\x00\x00", b"OTTO", b"true\x00")):
        from packs.assets.fonts import check_font

        return "font", check_font(data)
    if data.startswith((b"OggS", *_MP3_STARTS)) or (data.startswith(b"RIFF") and data[8:12] == b"WAVE"):
        from packs.assets.sounds import check_sound

        return "sound", check_sound(data)
    if takes.is_take(data):
        takes.read_take(data)
        return "take", takes.MEDIA_TYPE
    raise unknown_type(data)
