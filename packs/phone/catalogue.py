"""The adopted content list, read from the store."""

from functools import cached_property

from packs.phone.files import Files
from packs.phone.state import AdoptedList
from packs.wire.fields import Fields
from packs.wire.lists import Page
from packs.wire.offers import Entry, Offer
from packs.wire.paths import list_path


class Catalogue:
    """The pages are parsed only for an item that the list's excerpt lacks, so most launches parse none."""

    def __init__(self, adopted: AdoptedList | None, files: Files) -> None:
        self.adopted = adopted
        self._excerpt = adopted.excerpt if adopted else {}
        self._pages = [files.read(list_path(page.hash)) for page in adopted.pages] if adopted else []
        self._entries: dict[str, Entry] = {}
        # A damaged page hides its own items at worst, until a check fetches it again.
        self.whole = None not in self._pages
        self.required = [item for item, entry in self._excerpt.items() if entry["required"]]

    def entry(self, item: str) -> Entry:
        """An item that the list does not have is one with no offers."""
        if item not in self._entries:
            self._entries[item] = self._read(item)
        return self._entries[item]

    def offers(self, item: str) -> tuple[Offer, ...]:
        return self.entry(item).offers

    def offer(self, item: str, pack: str) -> Offer | None:
        return next((offer for offer in self.offers(item) if offer.pack == pack), None)

    def _read(self, item: str) -> Entry:
        if item in self._excerpt:
            return Entry.from_json(item, Fields(self._excerpt[item], item))
        if item in self._page_of:
            return self._page_of[item][item]
        return Entry(item=item, required=False, offers=())

    @cached_property
    def _page_of(self) -> dict[str, Page]:
        pages = [Page(data) for data in self._pages if data is not None]
        return {item: page for page in pages for item in page}
