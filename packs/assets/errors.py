"""Builds the refusals for an asset file that is in the wrong format, damaged or too large."""

from typing import NamedTuple

from packs.base.findings import Finding, Refusal

_ACCEPTED_FORMATS = "a sound (WAV, Ogg Vorbis, MP3), an image (PNG, JPEG), a font (TTF, OTF) or a take"
_NO_CODE_HINT = "A pack holds data and never code. Name the sound, image, font or take that you meant."
_EXPORT_AGAIN_HINT = "Export it again, or copy it again from its source."
_IMAGE_HINT = "Export it as PNG or JPEG."
_BUNDLE_HINT = (
    "List the sounds, images and fonts in it as assets. If the profile has a unityVersion, a platform may name "
    'the bundle beside a plain file: {"file": "hit.wav", "bundle": "sounds.bundle", "object": "hit"}.'
)
_SOUND_HINT = "Export it as Ogg Vorbis, WAV or MP3."
# A file is taken for text if this many bytes at its start hold no control characters.
_TEXT_SAMPLE_BYTES = 512


class _WrongFormat(NamedTuple):
    """A format that people mistake for an asset."""

    signature: bytes | tuple[bytes, ...]
    description: str
    hint: str
    # Where in the file the signature is.
    offset: int = 0


_WRONG_FORMATS = (
    _WrongFormat(b"WEBP", "a WebP image", _IMAGE_HINT, offset=8),
    _WrongFormat(
        b"ftyp",
        "an MP4, M4A, HEIC or AVIF file",
        "Export a sound as Ogg Vorbis, and an image as PNG or JPEG.",
        offset=4,
    ),
    _WrongFormat(b"version https://git-lfs", "a Git LFS pointer", "Fetch the real file with `git lfs pull`."),
    _WrongFormat((b"#!", b"<?php", b"<script"), "a script", _NO_CODE_HINT),
    _WrongFormat((b"MZ", b"\x7fELF", b"\xcf\xfa\xed\xfe"), "a program", _NO_CODE_HINT),
    _WrongFormat(b"PK\x03\x04", "a ZIP archive", "Unpack it, and list each file in it as an asset."),
    _WrongFormat(b"UnityFS", "a Unity asset bundle", _BUNDLE_HINT),
    _WrongFormat(b"GIF8", "a GIF image", _IMAGE_HINT),
    _WrongFormat(b"8BPS", "a Photoshop image", _IMAGE_HINT),
    _WrongFormat((b"II*\x00", b"MM\x00*"), "a TIFF image", _IMAGE_HINT),
    _WrongFormat(b"BM", "a BMP image", _IMAGE_HINT),
    _WrongFormat((b"<svg", b"<?xml"), "an SVG image or other XML", _IMAGE_HINT),
    _WrongFormat(b"fLaC", "a FLAC sound", _SOUND_HINT),
    _WrongFormat(
        (b"RF64", b"BW64"), "a WAV in the 64-bit form", "Export it as a plain WAV, or as Ogg Vorbis."
    ),
    _WrongFormat(b"FORM", "an AIFF sound", _SOUND_HINT),
    _WrongFormat((b"wOFF", b"wOF2"), "a web font", "Use the TTF or OTF that it was made from."),
    _WrongFormat(b"ttcf", "a collection of fonts", "Save the one font that you need as TTF or OTF."),
    _WrongFormat(b"HIERARCHY", "a BVH clip", "Make a take of it with `studio import bvh FILE --out DOC`."),
)


def unknown_format(data: bytes) -> Refusal:
    """Return the refusal for a file that begins like no asset. It says what the file seems to be instead."""
    description, hint = _guess_format(data)
    return unsupported(f"{description}, whatever its name says", hint)


def unsupported(description: str, hint: str) -> Refusal:
    """Return the refusal for a file in a format that a pack cannot hold, such as "an animated PNG"."""
    found = f"The file is {description}"
    return Refusal(Finding(rule="asset-type", found=found, allowed=_ACCEPTED_FORMATS, hint=hint))


def damaged(format_name: str, reason: str) -> Refusal:
    """Return the refusal for a file that is in an accepted format, but is cut off or corrupt."""
    found = f"The {format_name} file is damaged: {reason}"
    return Refusal(Finding(rule="asset-damaged", found=found, hint=_EXPORT_AGAIN_HINT))


def streamed_header() -> Refusal:
    """Return the refusal for a WAV that does not say how long it is. A phone's decoder may believe its header."""
    found = "The WAV file has a streamed header: it was written to a pipe, so it does not say how long it is"
    hint = "Run `studio clean-asset FILE` to fill the length in, or export it straight to a file."
    return Refusal(Finding(rule="asset-damaged", found=found, hint=hint))


def too_large(found: str, allowed: str, hint: str) -> Refusal:
    """Return the refusal for a file that would be too large once decoded."""
    return Refusal(Finding(rule="asset-too-large", found=found, allowed=allowed, hint=hint))


def _guess_format(data: bytes) -> tuple[str, str]:
    """Return what a file that is no asset seems to be, and a hint for what to do about it."""
    if not data:
        return "empty", _EXPORT_AGAIN_HINT
    for wrong_format in _WRONG_FORMATS:
        if data.startswith(wrong_format.signature, wrong_format.offset):
            return wrong_format.description, wrong_format.hint
    if all(byte >= ord(" ") or byte in b"\t\r\n" for byte in data[:_TEXT_SAMPLE_BYTES]):
        return "text, such as a script", _NO_CODE_HINT
    return "in no format that a pack can hold", f"Convert it to {_ACCEPTED_FORMATS}."
