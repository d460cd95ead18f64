"""Finds the entries that differ between two versions of a page, without parsing the others.

A release of 100 packs may touch every page of a list, and parsing them all would take longer than the downloads.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from packs.wire.errors import Malformed
from packs.wire.lists import Page

# The registry writes a page's entries between these, with no spaces.
_PAGE_START = b'{"format":1,"items":{'
_PAGE_END = b"}}"
# This finds an entry's end by the name of the next item. It may also match inside an unknown field.
_BETWEEN_ENTRIES = re.compile(rb'\},(?="[a-z0-9-]++/)')
# JSON never holds this byte.
_SEPARATOR = b"\0"
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'{}"\\' + _SEPARATOR))
# A page with objects nested deeper than this in an entry is parsed whole.
_MAX_DEPTH = 8


class PageChange(NamedTuple):
    """Two versions of a page. Entries that are the same in both may be left out of both."""

    old: Page
    new: Page


def compare_pages(old: bytes, new: bytes) -> PageChange:
    """Return what differs between a page that was checked earlier and a new one. Raises Malformed.

    The new page's entries are not yet checked. Any that are left out are the old page's, byte for byte.
    """
    change = _find_changed_entries(old, new)
    if change is None:
        return PageChange(Page(old), Page(new))
    return change


def _find_changed_entries(old: bytes, new: bytes) -> PageChange | None:
    """Return only the changed entries, or None unless both pages plainly have the same items in the same order."""
    old_entries = _split_page(old)
    new_entries = _split_page(new)
    if not old_entries or len(old_entries) != len(new_entries):
        return None
    gone = []
    come = []
    last_changed = 0
    for index, (old_entry, new_entry) in enumerate(zip(old_entries, new_entries, strict=True)):
        if old_entry != new_entry:
            last_changed = index
            gone.append(old_entry)
            come.append(new_entry)
    # What follows the last change is the same text in both pages, so it does not matter where that was cut.
    if not come or not _are_whole_entries(old_entries[: last_changed + 1] + come):
        return None
    try:
        change = PageChange(_join_page(gone), _join_page(come))
    except Malformed:
        return None
    if list(change.old) != list(change.new):
        return None
    return change


def _split_page(page: bytes) -> list[bytes]:
    """Return the text of what seem to be the entries, each without its last brace. Another layout gives none."""
    end = b"}" + _PAGE_END
    if not page.startswith(_PAGE_START) or not page.endswith(end):
        return []
    return _BETWEEN_ENTRIES.split(page[len(_PAGE_START) : -len(end)])


def _join_page(entries: Sequence[bytes]) -> Page:
    return Page(_PAGE_START + b"},".join(entries) + b"}" + _PAGE_END)


def _are_whole_entries(entries: Sequence[bytes]) -> bool:
    """Return whether each text closes just the objects that it opens, so that none was cut inside an entry."""
    end = b"}" + _SEPARATOR
    structure = (end.join(entries) + end).translate(None, _ALL_BUT_STRUCTURE)
    # A string that holds a brace or an escape leaves its quotes behind, and so the answer is no.
    structure = structure.replace(b'""', b"")
    for _ in range(_MAX_DEPTH):
        structure = structure.replace(b"{}", b"")
    return structure == _SEPARATOR * len(entries)
