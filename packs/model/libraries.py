"""The named values of a palette, a table of texts or a library of shapes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from packs.model.content import BoundBehaviour

# By behaviour: the slot that lists the entries, and each one's field for its value.
_LIBRARIES = {
    "outlines": ("shapes", "points"),
    "palette": ("colours", "colour"),
    "phrases": ("entries", "text"),
}


class Entry(NamedTuple):
    name: str
    value: Any
    # A JSON Pointer from its block.
    path: str


def entries_of(bound: BoundBehaviour) -> Iterator[Entry]:
    """None for another behaviour. Nor are there any in a list that differs by gore level as a whole."""
    if bound.name in _LIBRARIES:
        slot, field = _LIBRARIES[bound.name]
        for index, entry in enumerate(bound.slots[slot] if isinstance(bound.slots[slot], tuple) else ()):
            yield Entry(entry["name"], entry[field], bound.pointer(slot, index))
