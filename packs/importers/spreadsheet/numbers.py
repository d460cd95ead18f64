"""Reads numbers as spreadsheets write them, with either decimal mark and with grouped thousands."""

import re
from collections.abc import Iterable

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted

_NUMBER = re.compile(
    r"(?P<sign>[-+\u2212]?)(?P<digits>[.,]?[0-9](?:[0-9.,'\u2019\s]*[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    r"\s*(?P<unit>[^0-9].*)?"
)
# A Chinese or Japanese keyboard types ASCII's characters in their full-width forms.
_ASCII_BY_FULL_WIDTH = dict(zip(range(0xFF01, 0xFF5F), range(0x21, 0x7F), strict=True))
# For each decimal mark: digits that may be in groups of three, and then any decimals.
_DIGITS_BY_MARK = {
    ".": re.compile(r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?:[,'\u2019\s][0-9]{3})+)(?:\.(?P<decimals>[0-9]+))?"),
    ",": re.compile(r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?:[.'\u2019\s][0-9]{3})+)(?:,(?P<decimals>[0-9]+))?"),
}


def find_decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """Return the decimal mark that a file's numbers show, or None if they show both or neither.

    A file with commas between its cells, and none in its numbers, has decimal points.
    """
    marks: set[str] = set()
    has_comma = False
    for cell in cells:
        match = _match_number(cell)
        if not match:
            continue
        has_comma = has_comma or "," in match["digits"]
        readings = _readings(match["digits"])
        if len(readings) == 1:
            marks.update(readings)
    if len(marks) == 1:
        return marks.pop()
    if separator == "," and not has_comma:
        return "."
    return None


def read_number(text: str, decimal_mark: str | None) -> tuple[str, str] | None:
    """Return a number as a document writes it, and the unit after it. Return None if the text is not a number.

    Raises a Refusal if it can be read in two ways and `decimal_mark` is None.
    """
    match = _match_number(text)
    if not match:
        return None
    readings = _readings(match["digits"])
    if decimal_mark:
        readings = {mark: digits for mark, digits in readings.items() if mark == decimal_mark}
    values = set(readings.values())
    if not values:
        return None
    if len(values) > 1:
        found = f"{quoted(text)} can mean {' or '.join(sorted(values))}"
        hint = "Say which mark the file has before decimals: --decimal point or --decimal comma."
        raise Refusal(Finding(rule="ambiguous-number", found=found, hint=hint))
    sign = match["sign"].replace("\u2212", "-").replace("+", "")
    return sign + values.pop() + (match["exponent"] or ""), match["unit"] or ""


def _match_number(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(text.strip().translate(_ASCII_BY_FULL_WIDTH))


def _readings(digits: str) -> dict[str, str]:
    """Return the plain digits that the text stands for, under each decimal mark that it fits."""
    readings = {}
    for mark, pattern in _DIGITS_BY_MARK.items():
        match = pattern.fullmatch(digits)
        if not match:
            continue
        readings[mark] = re.sub(r"[^0-9]", "", match["whole"]) or "0"
        if match["decimals"]:
            readings[mark] += "." + match["decimals"]
    return readings
