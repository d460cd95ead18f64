"""Turns a file's bytes into text, in whichever Unicode encoding an editor saved it."""

import codecs
import json
import re
from dataclasses import dataclass

from packs.base.findings import Finding, Refusal

_BYTE_ORDER_MARK = "\ufeff"
# The reasons that Python's codecs give when the bytes end inside a character.
_CUT_OFF_REASONS = ("unexpected end of data", "truncated data")
_SURROGATE_IN_UTF8 = rb"\xed[\xa0-\xbf][\x80-\xbf]"


@dataclass(frozen=True, slots=True)
class Encoding:
    """How a file was saved, so that an edit can save it the same way."""

    codec: str = "utf-8"
    # The byte order mark to write first, if the codec does not write one itself.
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def decode_text(data: bytes) -> str:
    """Return the text of a UTF-8, UTF-16 or UTF-32 file, without its byte order mark.

    Raises UnicodeDecodeError if the bytes are none of these.
    """
    return data.decode(json.detect_encoding(data))


def decode(data: bytes) -> tuple[str, Encoding]:
    """Return a file's text, and the encoding to save it in after an edit.

    Raises a Refusal that gives the line, the column and the fix if the bytes are not Unicode text.
    """
    try:
        text = decode_text(data)
    except UnicodeDecodeError as error:
        raise Refusal(_describe_decode_error(data, error)) from None
    return text, _encoding_to_save_in(data)


def split_lines(text: str) -> list[str]:
    """Split text into the lines that an editor shows. `str.splitlines` breaks at more characters than that."""
    return re.split(r"\r\n|\r|\n", text)


def _encoding_to_save_in(data: bytes) -> Encoding:
    """Return the encoding that writes the same byte order, and the same mark, as `data` has."""
    codec = json.detect_encoding(data)
    # Python's "utf-16" and "utf-32" read both byte orders, but write only the machine's own.
    if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        big_endian_codec = f"{codec}-be"
        return Encoding(big_endian_codec, _BYTE_ORDER_MARK.encode(big_endian_codec))
    return Encoding(codec)


def _describe_decode_error(data: bytes, error: UnicodeDecodeError) -> Finding:
    """Return a finding that says where the first bad byte is, why it is bad, and how to fix the file."""
    undecoded = error.object[error.start :]
    decoded = data.removesuffix(undecoded).decode(json.detect_encoding(data))
    lines = split_lines(decoded)

    if error.reason in _CUT_OFF_REASONS:
        rule = "cut-off-file"
        found = "The file is cut off in the middle of a character"
        hint = "Save or copy the whole file again."
    elif error.encoding != "utf-8" or re.match(_SURROGATE_IN_UTF8, undecoded):
        rule = "lone-surrogate"
        found = "A lone surrogate: half of a character, such as an emoji cut in two"
        hint = "Delete the broken character or type it again, and save the file as UTF-8."
    else:
        rule = "legacy-encoding"
        found = (
            f"Byte 0x{undecoded[0]:02X} is not UTF-8: the file is in a legacy encoding such as Windows-1252"
        )
        hint = "Open the file in the encoding that it was written in, and save it as UTF-8."
    return Finding(
        rule=rule,
        found=found,
        hint=hint,
        allowed="UTF-8 or UTF-16",
        line=len(lines),
        column=len(lines[-1]) + 1,
    )
