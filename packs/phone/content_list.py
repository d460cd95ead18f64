"""Reads the content list that the phone has adopted from the store."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from packs.phone.files import Files
from packs.phone.state import AdoptedList
from packs.wire.fields import Fields
from packs.wire.lists import Page, PageRef
from packs.wire.offers import Entry, Offer
from packs.wire.paths import list_path


class ContentList:
    """Looks up items in the adopted list. It is empty if no list is adopted.

    The pages are parsed only for an item that the list's excerpt lacks, so most launches parse none.
    """

    def __init__(self, adopted: AdoptedList | None, files: Files) -> None:
        self.adopted = adopted
        self.has_missing_pages = False
        # The verified bytes of each page that the store has.
        self.page_files: dict[PageRef, bytes] = {}
        self._excerpt: Mapping[str, Mapping[str, Any]] = {}
        self._entries: dict[str, Entry] = {}
        if adopted is not None:
            self._excerpt = adopted.excerpt
            self._read_page_files(adopted, files)
        self.required_items: list[str] = []
        for item, entry in self._excerpt.items():
            if entry["required"]:
                self.required_items.append(item)

    @property
    def is_complete(self) -> bool:
        """Return whether a list is adopted, and all of its pages are in the store."""
        return self.adopted is not None and not self.has_missing_pages

    def entry(self, item: str) -> Entry:
        """Return the item's entry. An item that is not in the list gets an entry with no offers."""
        if item not in self._entries:
            self._entries[item] = self._parse_entry(item)
        return self._entries[item]

    def offers(self, item: str) -> tuple[Offer, ...]:
        """Return all offers of the item, best first."""
        return self.entry(item).offers

    def has_offer(self, item: str, pack_hash: str) -> bool:
        """Return whether the list offers this pack for the item."""
        return any(offer.pack == pack_hash for offer in self.offers(item))

    def has_started_offer(self, item: str, pack_hash: str) -> bool:
        """Return whether the list offers this pack for the item, other than as a preload."""
        return any(offer.pack == pack_hash and not offer.is_preload for offer in self.offers(item))

    def _read_page_files(self, adopted: AdoptedList, files: Files) -> None:
        """Read the pages' bytes. A damaged page hides at most its own items, until a check fetches it again."""
        for page in adopted.pages:
            data = files.read(list_path(page.hash))
            if data is None:
                self.has_missing_pages = True
            else:
                self.page_files[page] = data

    def _parse_entry(self, item: str) -> Entry:
        if item in self._excerpt:
            return Entry.from_json(item, Fields(self._excerpt[item], item))
        page = self._page_by_item.get(item)
        if page is not None:
            return page[item]
        return Entry(item=item, required=False, offers=())

    @cached_property
    def _page_by_item(self) -> dict[str, Page]:
        page_by_item = {}
        for data in self.page_files.values():
            page = Page(data)
            for item in page:
                page_by_item[item] = page
        return page_by_item
