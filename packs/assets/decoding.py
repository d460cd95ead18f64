"""Identifies an asset file by decoding all of it."""

from packs.assets import takes
from packs.assets.errors import unknown_format
from packs.engine.specs import AssetType

# PNG and JPEG.
_IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")
# TrueType, OpenType, and Apple's TrueType.
_FONT_SIGNATURES = (b"\x00\x01\x00\x00", b"OTTO", b"true\x00")
# An ID3 tag, or the header of a Layer III frame in MPEG 2.5, 2 or 1, with or without a checksum.
_MP3_SIGNATURES = (b"ID3", b"\xff\xe2", b"\xff\xe3", b"\xff\xf2", b"\xff\xf3", b"\xff\xfa", b"\xff\xfb")


def identify(data: bytes) -> tuple[AssetType, str]:
    """Return a file's asset type and its media type. Raises a Refusal if it is no asset, or is damaged."""
    # The decoders are slow to import, so each is imported only when a file in its format is found.
    if data.startswith(_IMAGE_SIGNATURES):
        from packs.assets.images import check_image

        return "image", check_image(data)
    if data.startswith(_FONT_SIGNATURES):
        from packs.assets.fonts import check_font

        return "font", check_font(data)
    if _begins_like_sound(data):
        from packs.assets.sounds import check_sound

        return "sound", check_sound(data)
    if takes.is_take(data):
        takes.read_take(data)
        return "take", takes.MEDIA_TYPE
    raise unknown_format(data)


def _begins_like_sound(data: bytes) -> bool:
    is_wav = data.startswith(b"RIFF") and data[8:12] == b"WAVE"
    return is_wav or data.startswith(b"OggS") or data.startswith(_MP3_SIGNATURES)
