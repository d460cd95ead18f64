"""Fetches and checks the pages of a content list that the phone is about to adopt."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from packs.phone.downloads import Downloads
from packs.phone.page_changes import compare_pages
from packs.phone.state import AdoptedList
from packs.phone.threads import parallel_map
from packs.wire.errors import Malformed
from packs.wire.lists import Page, PageRef
from packs.wire.paths import list_path

# A copy of some entries of a list, as JSON by item.
Excerpt = dict[str, Mapping[str, Any]]


class NewPages:
    """Stores a new list's pages. A page that the adopted list has too was checked then, and is seldom parsed again."""

    def __init__(self, downloads: Downloads, max_threads: int) -> None:
        self._downloads = downloads
        self._max_threads = max_threads

    def fetch(
        self,
        refs: Sequence[PageRef],
        old: AdoptedList | None,
        old_files: Mapping[PageRef, bytes],
        stored_items: Collection[str],
    ) -> Excerpt:
        """Store and check the pages. Return the entries of the required items and the stored items.

        `old` is the adopted list, if the store has all its pages, and `old_files` holds those.
        Raises Malformed for a malformed entry, or for an item that is on two pages.
        """
        if old is None or len(set(refs)) < len(refs):
            return self._fetch_all(refs, stored_items)

        kept = set(refs).intersection(old.pages)
        old_pages = [old_files[ref] for ref in old.pages if ref not in kept]
        new_pages = self._fetch_pages([ref for ref in refs if ref not in kept])
        gone, come = _check_changes(old_pages, new_pages)
        items_gone = _map_items_to_pages(gone).keys()
        has_new_items = not _map_items_to_pages(come).keys() <= items_gone
        if has_new_items or not old.excerpt.keys() >= set(stored_items):
            # Either kind of item might be among the entries that have not changed.
            return _make_excerpt([Page(self._fetch_page(ref)) for ref in refs], stored_items)

        changed = _make_excerpt(come, stored_items)
        excerpt: Excerpt = {}
        for item, entry in old.excerpt.items():
            if item in changed:
                excerpt[item] = changed[item]
            elif item not in items_gone and (entry["required"] or item in stored_items):
                excerpt[item] = entry
        return excerpt | changed

    def _fetch_all(self, refs: Sequence[PageRef], stored_items: Collection[str]) -> Excerpt:
        def fetch_and_check(ref: PageRef) -> Page:
            page = Page(self._fetch_page(ref))
            page.check()
            return page

        return _make_excerpt(parallel_map(fetch_and_check, refs, self._max_threads), stored_items)

    def _fetch_pages(self, refs: Sequence[PageRef]) -> list[bytes]:
        if all(self._downloads.patches.has_delta_for(list_path(ref.hash)) for ref in refs):
            # No page waits for the network, so more threads would only get in each other's way.
            return list(map(self._fetch_page, refs))
        return parallel_map(self._fetch_page, refs, self._max_threads)

    def _fetch_page(self, ref: PageRef) -> bytes:
        return self._downloads.fetch_into_store(list_path(ref.hash), ref.size)


def _check_changes(old_pages: Sequence[bytes], new_pages: Sequence[bytes]) -> tuple[list[Page], list[Page]]:
    """Check what the new pages add to the old ones. Return the entries that have gone, and those that have come.

    An item keeps its page, so the pages pair up in order. A changed entry is in both results.
    """
    gone = []
    come = []
    for old_page, new_page in zip(old_pages, new_pages, strict=False):
        change = compare_pages(old_page, new_page)
        change.new.check(change.old)
        gone.append(change.old)
        come.append(change.new)
    for old_page in old_pages[len(new_pages) :]:
        gone.append(Page(old_page))
    for new_page in new_pages[len(old_pages) :]:
        page = Page(new_page)
        page.check()
        come.append(page)
    return gone, come


def _map_items_to_pages(pages: Iterable[Page]) -> dict[str, Page]:
    """Return the page of each item. Raises Malformed if an item is on two pages."""
    page_by_item: dict[str, Page] = {}
    for page in pages:
        for item in page:
            if item in page_by_item:
                raise Malformed("the content list has an item on two pages")
            page_by_item[item] = page
    return page_by_item


def _make_excerpt(pages: Sequence[Page], stored_items: Collection[str]) -> Excerpt:
    """Return these pages' entries of required items and stored items. Raises Malformed if an item is on two."""
    page_by_item = _map_items_to_pages(pages)
    items = []
    for page in pages:
        items.extend(page.required())
    for item in sorted(stored_items):
        if item in page_by_item:
            items.append(item)
    excerpt: Excerpt = {}
    for item in items:
        page = page_by_item[item]
        excerpt[item] = page[item].to_json()
    return excerpt
