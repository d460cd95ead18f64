"""From a file's bytes to its text, in whichever Unicode encoding an editor saved it."""

import codecs
import re
from dataclasses import dataclass

from packs.base.findings import Finding, Refusal

# UTF-32's marks come first, because one of them begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True, slots=True)
class Encoding:
    """How a file was saved, so that an edit can save it the same way."""

    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def decode(data: bytes) -> tuple[str, Encoding]:
    encoding = _detect(data)
    body = data[len(encoding.mark) :]
    try:
        return body.decode(encoding.codec), encoding
    except UnicodeDecodeError as error:
        raise Refusal(_undecodable(body, error, encoding.codec)) from None


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them. `str.splitlines` also breaks at characters that editors do not."""
    return re.split(r"\r\n|\r|\n", text)


def _detect(data: bytes) -> Encoding:
    for mark, codec in _MARKS.items():
        if data.startswith(mark):
            return Encoding(codec, mark)
    # JSON begins with an ASCII character, so a zero byte beside it can only be half of a UTF-16 unit.
    if data[:2].count(0) == 1:
        return Encoding("utf-16-le" if data[0] else "utf-16-be")
    return Encoding()


def _undecodable(body: bytes, error: UnicodeDecodeError, codec: str) -> Finding:
    lines = split_lines(body[: error.start].decode(codec))
    rest = body[error.start :]
    if error.reason in ("unexpected end of data", "truncated data"):
        rule, found = "cut-off-file", "The file is cut off in the middle of a character"
        hint = "Save or copy the whole file again."
    elif codec != "utf-8" or re.match(rb"\xed[\xa0-\xbf][\x80-\xbf]", rest):
        rule, found = "lone-surrogate", "A lone surrogate: half of a character, such as an emoji cut in two"
        hint = "Delete the broken character or type it again, and save the file as UTF-8."
    else:
        rule = "legacy-encoding"
        found = f"Byte 0x{rest[0]:02X} is not UTF-8: the file is in a legacy encoding such as Windows-1252"
        hint = "Open the file in the encoding that it was written in, and save it as UTF-8."
    return Finding(
        rule=rule,
        found=found,
        hint=hint,
        allowed="UTF-8 or UTF-16",
        line=len(lines),
        column=len(lines[-1]) + 1,
    )
