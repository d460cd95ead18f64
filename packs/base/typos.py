"""Tells a slip of the fingers from another word. Agents do as a hint says, so a guess must be a sure one."""

import re
from collections.abc import Iterable

_QUALIFIER = re.compile(r"[.:/]")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# One letter for another turns a word this short into a different word: clap, slap, flap.
_SHORT = 4
# A word this long is still known after two slips.
_LONG = 8


def misspelt(word: str, names: Iterable[str]) -> str | None:
    """The one name that is the fewest slips from the word. None if there is none, or a tie."""
    slips = {name: count for name in names if (count := _slips(word.casefold(), name.casefold())) is not None}
    fewest = min(slips.values(), default=0)
    best = [name for name, count in slips.items() if count == fewest]
    return best[0] if len(best) == 1 else None


def _slips(word: str, name: str) -> int | None:
    """Each part of `map.door` or `builtin:hat` is judged alone, so that a shared start makes no likeness."""
    if abs(len(word) - len(name)) > _LONG:
        return None
    if _letters(word) == _letters(name) != "":
        return 0
    ours, theirs = _QUALIFIER.split(word), _QUALIFIER.split(name)
    if len(ours) != len(theirs):
        return None
    counts = [_slips_in_part(*pair) for pair in zip(ours, theirs, strict=True)]
    return None if None in counts else sum(filter(None, counts))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _slips_in_part(word: str, name: str) -> int | None:
    if word == name:
        return 0
    longest = max(len(word), len(name))
    if len(word) == len(name) <= _SHORT:
        changed = [(a, b) for a, b in zip(word, name, strict=True) if a != b]
        if len(changed) == 1:
            return 1 if longest > 2 and _side_by_side(*changed[0]) else None
    elif longest <= 2:
        return 1 if word == 2 * name else None
    most = 2 if longest >= _LONG else 1
    return next((count for count in range(1, most + 1) if _within(word, name, count)), None)


def _side_by_side(one: str, other: str) -> bool:
    return any(one + other in row or other + one in row for row in _KEYBOARD)


def _within(word: str, name: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two neighbours."""
    same = next((n for n, (a, b) in enumerate(zip(word, name, strict=False)) if a != b), None)
    if same is None:
        return abs(len(word) - len(name)) <= slips
    word, name = word[same:], name[same:]
    rests = [(word[1:], name), (word, name[1:]), (word[1:], name[1:])]
    if word[:2] == name[1::-1]:
        rests.append((word[2:], name[2:]))
    return slips > 0 and any(_within(*rest, slips - 1) for rest in rests)
