"""Writes an author's text so that a reviewer can tell it from any other text."""

import unicodedata

_SHORT_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}
# More characters than this do not change by a slip, and are not worth naming one by one.
_MAX_NAMED_CHARACTERS = 4


def quote(text: str) -> str:
    """Return the text in quotes, with an escape for each line break and each character that has no shape."""
    return '"' + "".join(map(_escape, text)) + '"'


def name_changed_characters(old: str, new: str) -> str:
    """Return a sentence that names the few characters in which two texts differ, or "" if none is needed.

    Outside ASCII, two characters can look the same: a Latin and a Cyrillic "a", for one.
    """
    start = _shared_length(old, new)
    old = old[start:]
    new = new[start:]
    end = _shared_length(old[::-1], new[::-1])
    old = old[: len(old) - end]
    new = new[: len(new) - end]
    if (old + new).isascii() or max(len(old), len(new)) > _MAX_NAMED_CHARACTERS:
        return ""
    return f"At character {start + 1}, {_names(old)} became {_names(new)}."


def _escape(character: str) -> str:
    """Return a character as it is written between quotes."""
    if character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[character]
    if character.isprintable():
        return character
    return character.encode("unicode_escape").decode()


def _shared_length(first: str, second: str) -> int:
    """Return how many characters two texts share at their start."""
    length = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        length += 1
    return length


def _names(characters: str) -> str:
    """Return the code and the Unicode name of each character."""
    names = []
    for character in characters:
        name = unicodedata.name(character, "unnamed").lower()
        names.append(f"U+{ord(character):04X} ({name})")
    return ", ".join(names) or "nothing"
