"""Finds the direction of each character in a line that mixes left-to-right and right-to-left scripts."""

import unicodedata
from collections.abc import Sequence
from typing import TypeVar

from bidi import algorithm

_T = TypeVar("_T")
# Unicode's bidirectional classes. A text with none of these runs from left to right throughout.
_RIGHT_TO_LEFT_CLASSES = frozenset(("R", "AL", "AN", "RLE", "RLO", "RLI"))
# The library has no isolates. An embedding orders the text inside it in the same way.
_CLASS_IN_LIBRARY = {"LRI": "LRE", "RLI": "RLE", "FSI": "LRE", "PDI": "PDF", "B": "WS", "S": "WS", "": "L"}


def starts_right_to_left(text: str) -> bool:
    """Return whether the first letter of a text is of a right-to-left script."""
    return bool(algorithm.get_base_level(text))


def embedding_levels(line: str, *, right_to_left: bool) -> list[int]:
    """Return the level of each character, by Unicode's bidirectional algorithm. Odd levels run right to left."""
    classes = [unicodedata.bidirectional(character) for character in line]
    base_level = int(right_to_left)
    if not right_to_left and _RIGHT_TO_LEFT_CLASSES.isdisjoint(classes):
        return [0] * len(line)

    storage = algorithm.get_empty_storage()
    storage.update(base_level=base_level, base_dir="LR"[base_level])
    for index, bidi_class in enumerate(classes):
        known_class = _CLASS_IN_LIBRARY.get(bidi_class, bidi_class)
        storage["chars"].append(
            {"index": index, "level": base_level, "type": known_class, "orig": known_class}
        )
    algorithm.explicit_embed_and_overrides(storage)
    algorithm.resolve_weak_types(storage)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)

    # The algorithm drops joiners, but shaping needs them. Each stays with the character before it.
    level_by_index = {character["index"]: character["level"] for character in storage["chars"]}
    levels = []
    level = base_level
    for index in range(len(line)):
        level = level_by_index.get(index, level)
        levels.append(level)
    return levels


def in_visual_order(runs: Sequence[tuple[int, _T]]) -> list[_T]:
    """Return runs of text from left to right, given each with its level in the order in which they are read."""
    ordered = list(runs)
    highest_level = max((level for level, _ in runs), default=0)
    for level in range(highest_level, 0, -1):
        start = 0
        for end in range(len(ordered) + 1):
            if end == len(ordered) or ordered[end][0] < level:
                ordered[start:end] = reversed(ordered[start:end])
                start = end + 1
    return [run for _, run in ordered]
