"""Builds the text of findings: quoted values, lists of names, and suggestions for a wrong name."""

import json
from collections.abc import Iterable
from typing import Any

from packs.base.findings import nearest

_MAX_QUOTE_LENGTH = 80
# The names that other formats use for our keys.
_SYNONYMS = {
    "params": "p",
    "parameters": "p",
    "props": "p",
    "properties": "p",
    "position": "at",
    "pos": "at",
    "time": "at",
    "dependencies": "deps",
    "scenarios": "tests",
    "version": "format",
}


def quoted(value: Any) -> str:
    """Return a user's value as text for a message.

    A string, number, boolean or null is written as JSON, and shortened if it is long. A list or an object is only
    described: "a list of 3".
    """
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "an object"

    text = _scalar_as_json(value)
    if len(text) > _MAX_QUOTE_LENGTH:
        text = f"{text[:_MAX_QUOTE_LENGTH]}…{text[-1]}"
    # A lone surrogate cannot be printed, so it becomes an escape.
    return text.encode(errors="backslashreplace").decode()


def _scalar_as_json(value: Any) -> str:
    if isinstance(value, float):
        # For a number from the JSON reader, this is the text that the author wrote.
        return repr(value)
    return json.dumps(value, ensure_ascii=False)


def listed(names: Iterable[str], *, most: int = 40) -> str:
    """Join names with commas. Names beyond the first `most` are only counted, and no names give "none"."""
    all_names = list(names)
    text = ", ".join(all_names[:most]) or "none"
    if len(all_names) > most:
        text += f" and {len(all_names) - most} more"
    return text


def counted(count: int, noun: str) -> str:
    """Return a count with its noun in the singular or plural: "1 block", "2 blocks"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def guess_intended_name(word: str, names: Iterable[str]) -> str | None:
    """Return the name that the author clearly meant by `word`, or None.

    Besides typos, this recognises synonyms, and a wrong last digit such as `x2` for `x1`.
    """
    if len(word) > _MAX_QUOTE_LENGTH:
        return None
    candidates = list(names)
    synonym = _SYNONYMS.get(word.lower())
    if synonym in candidates:
        return synonym
    return nearest(word, candidates) or _correct_last_digit(word, candidates)


def _correct_last_digit(word: str, names: Iterable[str]) -> str | None:
    """Return the name that differs from `word` only in its last digit, if there is exactly one."""
    if not word[-1:].isdigit():
        return None
    stem = word[:-1].lower()
    matches = [name for name in names if name[-1:].isdigit() and name[:-1] == stem]
    if len(matches) != 1:
        return None
    return matches[0]


def choose(word: str, names: Iterable[str]) -> str:
    """Return the hint for a word that is not one of `names`: the name that was meant, or else all of them."""
    candidates = list(names)
    guess = guess_intended_name(word, candidates)
    if guess:
        return f'Write "{guess}".'
    return f"Use one of: {listed(candidates)}."
