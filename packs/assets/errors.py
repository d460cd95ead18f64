"""The three ways in which an asset is refused."""

from packs.base.findings import Finding, Refusal

_ACCEPTED = "a sound (WAV, Ogg Vorbis, MP3), an image (PNG, JPEG), a font (TTF, OTF) or a take"
_NO_CODE = "A pack holds data and never code. Name the sound, image, font or take that you meant."
_AGAIN = "Export it again, or copy it again from its source."
_AS_PNG, _AS_OGG = "Export it as PNG or JPEG.", "Export it as Ogg Vorbis, WAV or MP3."
# Files that people mistake for assets: how each begins, what it is, and what to do.
_LOOKALIKES: tuple[tuple[bytes | tuple[bytes, ...], str, str], ...] = (
    (b"version https://git-lfs", "a Git LFS pointer", "Fetch the real file with `git lfs pull`."),
    ((b"#!", b"<?php", b"<script"), "a script", _NO_CODE),
    ((b"MZ", b"\x7fELF", b"\xcf\xfa\xed\xfe"), "a program", _NO_CODE),
    (b"PK\x03\x04", "a ZIP archive", "Unpack it, and list each file in it as an asset."),
    (b"UnityFS", "a Unity asset bundle", "List the sounds, images and fonts in it as assets."),
    (b"GIF8", "a GIF image", _AS_PNG),
    (b"8BPS", "a Photoshop image", _AS_PNG),
    ((b"II*\x00", b"MM\x00*"), "a TIFF image", _AS_PNG),
    (b"BM", "a BMP image", _AS_PNG),
    ((b"<svg", b"<?xml"), "an SVG image or other XML", _AS_PNG),
    (b"fLaC", "a FLAC sound", _AS_OGG),
    (b"FORM", "an AIFF sound", _AS_OGG),
    ((b"wOFF", b"wOF2"), "a web font", "Use the TTF or OTF that it was made from."),
    (b"ttcf", "a collection of fonts", "Save the one font that you need as TTF or OTF."),
    (b"HIERARCHY", "a BVH clip", "Make a take of it with `studio import bvh FILE --out DOC`."),
)


def unknown_type(data: bytes) -> Refusal:
    what, hint = _guess(data)
    return unsupported(f"{what}, whatever its name says", hint)


def unsupported(what: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="asset-type", found=f"The file is {what}", allowed=_ACCEPTED, hint=hint))


def damaged(format: str, why: str) -> Refusal:
    return Refusal(Finding(rule="asset-damaged", found=f"The {format} file is damaged: {why}", hint=_AGAIN))


def too_large(found: str, allowed: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="asset-too-large", found=found, allowed=allowed, hint=hint))


def _guess(data: bytes) -> tuple[str, str]:
    if not data:
        return "empty", _AGAIN
    if data[8:12] == b"WEBP":
        return "a WebP image", _AS_PNG
    if data[4:8] == b"ftyp":
        return "an MP4, M4A, HEIC or AVIF file", "Export a sound as Ogg Vorbis, and an image as PNG or JPEG."
    for start, what, hint in _LOOKALIKES:
        if data.startswith(start):
            return what, hint
    if all(byte >= 0x20 or byte in b"\t\r\n" for byte in data[:512]):
        return "text, such as a script", _NO_CODE
    return "in no format that a pack can hold", f"Convert it to {_ACCEPTED}."
