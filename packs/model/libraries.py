"""Reads the named values of a library block: a palette, a table of texts or a library of shapes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from packs.model.content import BoundBehaviour


class _LibraryLayout(NamedTuple):
    """Where a library keeps its values: the slot that lists the entries, and each entry's field for its value."""

    slot: str
    value_field: str


_LAYOUT_BY_BEHAVIOUR = {
    "outlines": _LibraryLayout(slot="shapes", value_field="points"),
    "palette": _LibraryLayout(slot="colours", value_field="colour"),
    "phrases": _LibraryLayout(slot="entries", value_field="text"),
}


class Entry(NamedTuple):
    """One named value of a library."""

    name: str
    value: Any
    # The JSON Pointer from the library's block to the entry.
    path: str


def library_entries(behaviour: BoundBehaviour) -> Iterator[Entry]:
    """Yield the entries of a library.

    Yield nothing if the behaviour is not a library, or if its whole list differs by gore level.
    """
    layout = _LAYOUT_BY_BEHAVIOUR.get(behaviour.name)
    if layout is None:
        return
    entries = behaviour.slots[layout.slot]
    if not isinstance(entries, tuple):
        return
    for index, entry in enumerate(entries):
        yield Entry(entry["name"], entry[layout.value_field], behaviour.pointer(layout.slot, index))
