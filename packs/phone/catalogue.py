"""The adopted content list, read from the store."""

from functools import cached_property

from packs.phone.files import Files
from packs.phone.state import AdoptedList
from packs.wire.lists import Page
from packs.wire.offers import Entry, Offer
from packs.wire.paths import list_path


class Catalogue:
    """A damaged page hides its own items and no others, until a check fetches it again."""

    def __init__(self, adopted: AdoptedList | None, files: Files, earlier: "Catalogue | None" = None) -> None:
        self.adopted = adopted
        hashes = [page.hash for page in adopted.pages] if adopted else []
        self.pages: dict[str, Page] = {}
        for hash in hashes:
            if earlier and hash in earlier.pages and files.find(list_path(hash)):
                self.pages[hash] = earlier.pages[hash]
            elif (data := files.read(list_path(hash))) is not None:
                self.pages[hash] = Page(data)
        self.whole = self.pages.keys() == set(hashes)
        self._page_of = {item: page for page in self.pages.values() for item in page}
        self._entries: dict[str, Entry] = {}

    @cached_property
    def required(self) -> list[str]:
        return [item for page in self.pages.values() for item in page.required()]

    def offers(self, item: str) -> tuple[Offer, ...]:
        return self.entry(item).offers

    def entry(self, item: str) -> Entry:
        """An item that the list does not have is one with no offers."""
        if item not in self._page_of:
            return Entry(item=item, required=False, offers=())
        if item not in self._entries:
            self._entries[item] = self._page_of[item][item]
        return self._entries[item]

    def offer(self, item: str, pack: str) -> Offer | None:
        return next((offer for offer in self.offers(item) if offer.pack == pack), None)
