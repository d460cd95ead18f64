"""Users' values and lists of names, as they appear inside a finding."""

import json
from collections.abc import Iterable
from typing import Any

from packs.base.findings import nearest

_LONGEST_QUOTE = 80
# What other formats call our keys.
_SYNONYMS = {
    **dict.fromkeys(("params", "parameters", "props", "properties"), "p"),
    **dict.fromkeys(("position", "pos", "time"), "at"),
    "dependencies": "deps",
    "scenarios": "tests",
    "version": "format",
}


def quoted(value: Any) -> str:
    """A scalar as JSON, cut short if it is long; a list or an object by its kind."""
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "an object"
    text = repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
    text = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…{text[-1]}"
    return text.encode(errors="backslashreplace").decode()


def listed(names: Iterable[str], *, most: int = 40) -> str:
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return (", ".join(every[:most]) or "none") + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def meant(word: str, names: Iterable[str]) -> str | None:
    """The name that a word most likely stands for. Unlike `nearest`, this also tells `x2` from `x1`."""
    candidates = list(names)
    if len(word) > _LONGEST_QUOTE:
        return None
    slips = (name for name in candidates if len(name) == len(word) > 1 and _one_slip(name, word.lower()))
    synonym = _SYNONYMS.get(word.lower())
    return synonym if synonym in candidates else nearest(word, candidates) or next(slips, None)


def choose(word: str, names: Iterable[str]) -> str:
    """The hint for a word that is not among the names."""
    candidates = list(names)
    guess = meant(word, candidates)
    return f'Write "{guess}".' if guess else f"Use one of: {listed(candidates)}."


def _one_slip(name: str, word: str) -> bool:
    return sum(a != b for a, b in zip(name, word, strict=False)) == 1 or sorted(name) == sorted(word)
