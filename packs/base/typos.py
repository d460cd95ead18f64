"""Corrects typos in names. Agents do what a hint says, so a correction is given only when it is unambiguous."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

# These split a name such as `map.door` or `builtin:hat` into segments.
_SEPARATOR = re.compile(r"[.:/]")
_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# A name is not even compared with a word whose length differs by more than this.
_MAX_LENGTH_DIFFERENCE = 8
# In a word this short, the only likely typos are a doubled letter and two swapped letters.
_TINY_WORD = 2
# In a word this short, one changed letter often makes a different word: clap, slap, flap.
_SHORT_WORD = 4
# A word this long can still be recognised with two typos in it.
_LONG_WORD = 8


def correct_typo(word: str, names: Iterable[str]) -> str | None:
    """Return the name that is the fewest typos away from `word`. Return None if none is close, or for a tie."""
    typos_by_name = {}
    for name in names:
        typos = _count_typos(word.casefold(), name.casefold())
        if typos is not None:
            typos_by_name[name] = typos

    fewest = min(typos_by_name.values(), default=0)
    closest = [name for name, typos in typos_by_name.items() if typos == fewest]
    if len(closest) != 1:
        return None
    return closest[0]


def _count_typos(word: str, name: str) -> int | None:
    """Return how many typos turn `name` into `word`, or None if they are different words.

    Each segment is compared alone, so that a shared prefix such as `map.` does not make two names look alike.
    """
    if abs(len(word) - len(name)) > _MAX_LENGTH_DIFFERENCE:
        return None
    letters = _letters_and_digits(word)
    if letters and letters == _letters_and_digits(name):
        return 0

    word_segments = _SEPARATOR.split(word)
    name_segments = _SEPARATOR.split(name)
    if len(word_segments) != len(name_segments):
        return None
    total = 0
    for word_segment, name_segment in zip(word_segments, name_segments, strict=True):
        typos = _count_typos_in_segment(word_segment, name_segment)
        if typos is None:
            return None
        total += typos
    return total


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _count_typos_in_segment(word: str, name: str) -> int | None:
    """Return how many typos separate two segments, or None if that is too many for their length.

    A typo adds, drops or changes a letter, or swaps two neighbouring letters.
    """
    if word == name:
        return 0
    length = max(len(word), len(name))

    if len(word) == len(name) and length <= _SHORT_WORD:
        changes = [(typed, wanted) for typed, wanted in zip(word, name, strict=True) if typed != wanted]
        if len(changes) == 1:
            typed, wanted = changes[0]
            if length > _TINY_WORD and _are_neighbouring_keys(typed, wanted):
                return 1
            return None
    elif length <= _TINY_WORD:
        is_doubled_letter = word == name + name
        if is_doubled_letter:
            return 1
        return None

    max_typos = 1
    if length >= _LONG_WORD:
        max_typos = 2
    typos = OSA.distance(word, name, score_cutoff=max_typos)
    if typos > max_typos:
        return None
    return typos


def _are_neighbouring_keys(first: str, second: str) -> bool:
    return any(first + second in row or second + first in row for row in _KEYBOARD_ROWS)
