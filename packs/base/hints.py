"""Users' values and lists of names, as they appear inside a finding."""

import json
from collections.abc import Iterable
from typing import Any

from packs.base.findings import nearest

_MAX_QUOTE_LENGTH = 80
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
    text = text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[:_MAX_QUOTE_LENGTH]}…{text[-1]}"
    return text.encode(errors="backslashreplace").decode()


def listed(names: Iterable[str], *, most: int = 40) -> str:
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return (", ".join(every[:most]) or "none") + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def meant(word: str, names: Iterable[str]) -> str | None:
    """The name that a word surely stands for. Unlike `nearest`, this knows synonyms, and `x2` for `x1`."""
    candidates = list(names)
    if len(word) > _MAX_QUOTE_LENGTH:
        return None
    stem = word[:-1].lower() if word[-1:].isdigit() else None
    renumbered = [name for name in candidates if name[-1:].isdigit() and name[:-1] == stem]
    synonym = _SYNONYMS.get(word.lower())
    if synonym in candidates:
        return synonym
    return nearest(word, candidates) or (renumbered[0] if len(renumbered) == 1 else None)


def choose(word: str, names: Iterable[str]) -> str:
    """The hint for a word that is not among the names."""
    candidates = list(names)
    guess = meant(word, candidates)
    return f'Write "{guess}".' if guess else f"Use one of: {listed(candidates)}."
