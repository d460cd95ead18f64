"""Marks text with an apostrophe wherever a spreadsheet would run it or change it, and takes the mark off again.

Text that already begins like marked text is marked once more, so that `unguard(guard(text))` is always `text`.
"""

import re

_FORMULA_START = "[=+\\-@\uff1d\uff0b\uff0d\uff20]"
# What a spreadsheet would take for a formula, a number, a date, a truth value or an error.
_REINTERPRETED = re.compile(
    rf"\"*{_FORMULA_START}|[0-9.][0-9eE.,:/%+ -]*\Z|(?i:true|false)\Z|#[A-Z/0]+[!?A]\Z"
)
# A spreadsheet that expects another separator starts a new cell at these places.
_AFTER_SEPARATOR = r"(?<=[;\t\n])"
_BEFORE_FORMULA = rf"(?=['\" ]*{_FORMULA_START})"


def guard(text: str) -> str:
    """Return the cell that keeps this text as text."""
    cell = re.sub(_AFTER_SEPARATOR + _BEFORE_FORMULA, "'", text)
    if _needs_mark(text):
        return "'" + cell
    return cell


def unguard(cell: str) -> str:
    """Return a cell's text. Spaces around it are dropped, unless it is marked."""
    text = re.sub(_AFTER_SEPARATOR + "'" + _BEFORE_FORMULA, "", cell)
    if text.startswith("'") and _needs_mark(text[1:]):
        return text[1:]
    return text.strip()


def _needs_mark(text: str) -> bool:
    """Return whether text is empty, has spaces around it, or would not stay text."""
    bare = text.lstrip("'")
    return not bare or bare != bare.strip() or bool(_REINTERPRETED.match(bare))
