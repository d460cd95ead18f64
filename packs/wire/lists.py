"""The content list with its pages, and the kill list. None is signed: a head names them by hash."""

import marshal
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Self

from packs.names import ITEM
from packs.wire.errors import Malformed
from packs.wire.fields import HASH, decode, encode, sha256
from packs.wire.offers import Entry

# An item keeps its page for life, so one change costs a phone one page.
PAGE_ITEMS = 128
# No list, page or kill list may claim to be larger: a phone holds each in memory. It is 250,000 kills.
MAX_LIST_BYTES = 16 * 1024 * 1024
# All pages together, which is over 100,000 items. Without it a stolen head key could fill a phone's disk.
MAX_PAGES_BYTES = 64 * 1024 * 1024
_PAGE = "a page of the content list"


@dataclass(frozen=True, slots=True, kw_only=True)
class PageRef:
    hash: str
    size: int

    @classmethod
    def of(cls, page: bytes) -> Self:
        return cls(hash=sha256(page), size=len(page))


def write_page(entries: Iterable[Entry]) -> bytes:
    return _encode_page({entry.item: entry.to_json() for entry in entries})


def patch_page(page: bytes | None, changes: Mapping[str, Entry | None]) -> bytes | None:
    """A page with some entries replaced, or removed by None. An empty page is None, in and out."""
    items = decode(page, _PAGE).child("items").raw if page else {}
    items |= {item: entry and entry.to_json() for item, entry in changes.items()}
    kept = {item: entry for item, entry in items.items() if entry}
    return _encode_page(kept) if kept else None


def _encode_page(items: Mapping[str, object]) -> bytes:
    _check_length(items)
    return encode({"items": items})


def _check_length(items: Mapping[str, object]) -> None:
    if len(items) > PAGE_ITEMS:
        raise Malformed(f"a page holds at most {PAGE_ITEMS} items, and this one has {len(items)}")


class Page(Mapping[str, Entry]):
    """A page's entries by item. Each is read when it is asked for: a phone needs few of a large list's."""

    def __init__(self, data: bytes) -> None:
        self._items = decode(data, _PAGE).child("items")
        _check_length(self._items.raw)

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
        return [item for item in self if self._items.child(item).flag("required")]

    def check(self, sound: "Page | None" = None) -> None:
        """Raise now if any entry is malformed. Those that a `sound` page also has need no reading."""
        known = sound._items.raw if sound else {}
        for item, entry in self._items.raw.items():
            # Not `==`, which takes true and 1.0 for 1. Version 2 has no back-references, so equals match.
            if item not in known or marshal.dumps(entry, 2) != marshal.dumps(known[item], 2):
                self[item]


def write_content_list(pages: Iterable[PageRef]) -> bytes:
    return encode({"pages": [asdict(page) for page in pages]})


def read_content_list(data: bytes) -> list[PageRef]:
    pages = [
        PageRef(hash=page.text("hash", HASH), size=page.integer("size", 0, MAX_LIST_BYTES))
        for page in decode(data, "the content list").children("pages")
    ]
    if sum(page.size for page in pages) > MAX_PAGES_BYTES:
        raise Malformed(f"the content list's pages total more than {MAX_PAGES_BYTES:,} bytes")
    return pages


def write_kill_list(packs: Iterable[str]) -> bytes:
    return encode({"killed": sorted(set(packs))})


def read_kill_list(data: bytes) -> frozenset[str]:
    return frozenset(decode(data, "the kill list").texts("killed", HASH))
