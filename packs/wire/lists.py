"""Reads and writes the content list, its pages, and the kill list.

None of these files is signed. A head names the lists by hash, and the content list names its pages by hash.
"""

import marshal
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from packs.names import ITEM
from packs.wire.errors import Malformed
from packs.wire.fields import HASH, decode, encode, sha256
from packs.wire.offers import Entry

# An item keeps its page for life, so one change costs a phone one page.
PAGE_ITEMS = 128
# The limit for a list, a page or a kill list, because a phone holds each in memory. It fits 250,000 kills.
MAX_LIST_BYTES = 16 * 1024 * 1024
# The limit for all pages together, so that a stolen head key cannot fill a phone's disk.
# It fits over 100,000 items.
MAX_PAGES_BYTES = 64 * 1024 * 1024
_PAGE = "a page of the content list"
# This version of `marshal` writes no back-references, so equal values give equal bytes.
_MARSHAL_VERSION = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class PageRef:
    """Names a page of the content list by its hash."""

    hash: str
    size: int

    @classmethod
    def of(cls, page: bytes) -> Self:
        """Return the reference to the page file that has these bytes."""
        return cls(hash=sha256(page), size=len(page))


def write_page(entries: Iterable[Entry]) -> bytes:
    return _encode_page({entry.item: entry.to_json() for entry in entries})


def patch_page(parts: Iterable[bytes], changes: Mapping[str, Entry | None]) -> list[bytes]:
    """Return the files of a page with some entries replaced. A change to None removes the item's entry.

    A page is one file, unless it is empty or is too large for one. Each of its `parts` is then a page to a phone.
    """
    items = {}
    for part in parts:
        items.update(decode(part, _PAGE).child("items").raw)
    for item, entry in changes.items():
        if entry is None:
            items.pop(item, None)
        else:
            items[item] = entry.to_json()
    if not items:
        return []
    return _encode_in_parts(items)


def _encode_in_parts(items: Mapping[str, object]) -> list[bytes]:
    """Encode the items as one page, or halve them until each part fits in a file or has only one item."""
    page = _encode_page(items)
    if len(page) <= MAX_LIST_BYTES or len(items) == 1:
        return [page]
    names = sorted(items)
    middle = len(names) // 2
    first_half = {name: items[name] for name in names[:middle]}
    second_half = {name: items[name] for name in names[middle:]}
    return _encode_in_parts(first_half) + _encode_in_parts(second_half)


def _encode_page(items: Mapping[str, object]) -> bytes:
    _check_item_count(items)
    return encode({"items": items})


def _check_item_count(items: Mapping[str, object]) -> None:
    if len(items) > PAGE_ITEMS:
        raise Malformed(f"a page holds at most {PAGE_ITEMS} items, and this one has {len(items)}")


class Page(Mapping[str, Entry]):
    """Maps each item on a page to its entry.

    An entry is parsed only when it is asked for, because a phone needs few entries of a large list.
    """

    def __init__(self, data: bytes) -> None:
        self._items = decode(data, _PAGE).child("items")
        _check_item_count(self._items.raw)

    def __getitem__(self, item: str) -> Entry:
        if item not in self._items.raw:
            raise KeyError(item)
        if not ITEM.fullmatch(item):
            self._items.refuse("each name", "an item")
        return Entry.from_json(item, self._items.child(item))

    def __contains__(self, item: object) -> bool:
        return item in self._items.raw

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items.raw)

    def required(self) -> list[str]:
        """Return the items on this page that every phone fetches at the splash."""
        items = []
        for item in self:
            if self._items.child(item).flag("required"):
                items.append(item)
        return items

    def check(self, checked_page: "Page | None" = None) -> None:
        """Raise Malformed if any entry is malformed. Entries that `checked_page` also has are skipped."""
        checked = {}
        if checked_page is not None:
            checked = checked_page._items.raw
        for item, entry_json in self._items.raw.items():
            if item in checked and _is_same_json(entry_json, checked[item]):
                continue
            # Looking an entry up parses it, and raises if it is malformed.
            self[item]


def _is_same_json(first: Any, second: Any) -> bool:
    """Return whether two JSON values have the same values and types. `==` would take true and 1.0 for 1."""
    return marshal.dumps(first, _MARSHAL_VERSION) == marshal.dumps(second, _MARSHAL_VERSION)


def write_content_list(pages: Iterable[PageRef]) -> bytes:
    return encode({"pages": [{"hash": page.hash, "size": page.size} for page in pages]})


def read_content_list(data: bytes) -> list[PageRef]:
    pages = []
    total_size = 0
    for fields in decode(data, "the content list").children("pages"):
        page = PageRef(hash=fields.text("hash", HASH), size=fields.integer("size", 0, MAX_LIST_BYTES))
        pages.append(page)
        total_size += page.size
    if total_size > MAX_PAGES_BYTES:
        raise Malformed(f"the content list's pages total more than {MAX_PAGES_BYTES:,} bytes")
    return pages


def read_page_hashes(data: bytes) -> list[str]:
    """Return the hashes of a content list's pages, even if the pages are larger than a phone accepts."""
    pages = decode(data, "the content list").children("pages")
    return [fields.text("hash", HASH) for fields in pages]


def write_kill_list(packs: Iterable[str]) -> bytes:
    return encode({"killed": sorted(set(packs))})


def read_kill_list(data: bytes) -> frozenset[str]:
    return frozenset(decode(data, "the kill list").texts("killed", HASH))
