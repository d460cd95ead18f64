"""Does the first half of a check: reads the head, applies the kills, and adopts the content list."""

from typing import Any

from packs.phone.app import App
from packs.phone.downloads import Downloads
from packs.phone.errors import Missing
from packs.phone.eviction import Evictor
from packs.phone.state import AdoptedList, State
from packs.phone.store import Store
from packs.phone.threads import parallel_map
from packs.phone.trust import Kills, check_head, is_recent_enough
from packs.wire.errors import Malformed, Mismatch, WireError
from packs.wire.head import Head
from packs.wire.lists import Page, PageRef, read_content_list, read_kill_list
from packs.wire.paths import head_path, list_path, root_path

# This limits the work of one check. The next check goes on from there.
_MAX_NEW_ROOTS = 256


class Refresh:
    """Brings the phone's head, kills and list up to date. Each step saves its result as soon as it is done."""

    def __init__(self, store: Store, app: App, downloads: Downloads, evictor: Evictor) -> None:
        self._store = store
        self._app = app
        self._downloads = downloads
        self._evictor = evictor

    def read_head(self, *, retry: bool) -> Head:
        """Fetch and verify the CDN's head. Return it, or the phone's own head if that is newer.

        Raises Mismatch if both are older than the app or the newest root.
        """
        config = self._app.config
        data = self._downloads.fetch_signed(head_path(config.head), retry=retry)
        try:
            head = check_head(data, self._store.state.trust.root, config.channel)
        except WireError:
            self._fetch_new_roots()
            head = check_head(data, self._store.state.trust.root, config.channel)
        if is_recent_enough(head, self._store.state.trust.root, config):
            self._store.update(lambda state: state.with_head(head))
        trust = self._store.state.trust
        newest = trust.heads.get(config.channel)
        if newest is None or not is_recent_enough(newest, trust.root, config):
            raise Mismatch(f"the head (root {head.root}, seq {head.seq}) is older than the app or its root")
        return newest

    def apply_kills(self, head: Head) -> None:
        """Fetch and apply the head's kill list, unless it is already applied."""
        if self._store.state.trust.kills.is_up_to_date(head):
            return
        data = self._downloads.fetch(list_path(head.kills.hash), head.kills.size)
        kills = Kills(packs=read_kill_list(data), root=head.root, applied=head.kills.hash)
        self._store.update(lambda state: state.with_kills(kills))
        self._evictor.remove_envelopes_of_killed_packs()

    def adopt_list(self, head: Head) -> None:
        """Fetch the head's content list with all of its pages, and switch to it.

        One write makes the switch, so the phone always has all of the old list or all of the new one.
        """
        before, content_list = self._store.snapshot()
        current = content_list.adopted
        if current is not None and current.hash == head.content.hash and content_list.is_complete:
            return
        data = self._downloads.fetch(list_path(head.content.hash), head.content.size)
        page_refs = read_content_list(data)
        page_sizes = {list_path(ref.hash): ref.size for ref in page_refs}
        with self._evictor.protect(page_sizes):
            pages = self._fetch_pages(page_refs, before)
            adopted = AdoptedList(
                channel=head.channel,
                order=head.order,
                hash=head.content.hash,
                pages=tuple(page_refs),
                excerpt=_make_excerpt(pages, before),
            )
            is_saved = self._store.update(lambda state: state.with_list(adopted))
        if is_saved:
            self._evictor.remove_old_pages(before.page_hashes())

    def _fetch_pages(self, page_refs: list[PageRef], before: State) -> list[Page]:
        """Fetch a new list's pages into the store, and check the entries that the old list did not have."""
        checked_hashes = before.page_hashes()
        # An item keeps its page, so most of a changed page was checked in the old page at the same position.
        old_ref_by_new_ref: dict[PageRef, PageRef] = {}
        if before.adopted is not None:
            old_ref_by_new_ref = dict(zip(page_refs, before.adopted.pages, strict=False))

        def fetch_page(ref: PageRef) -> Page:
            page = Page(self._downloads.fetch_into_store(list_path(ref.hash), ref.size))
            if ref.hash not in checked_hashes:
                page.check(self._read_stored_page(old_ref_by_new_ref.get(ref)))
            return page

        return parallel_map(fetch_page, page_refs, self._app.limits.connections)

    def _read_stored_page(self, ref: PageRef | None) -> Page | None:
        if ref is None:
            return None
        data = self._store.files.read(list_path(ref.hash))
        if not data:
            return None
        return Page(data)

    def _fetch_new_roots(self) -> None:
        """Follow the chain of roots to its end.

        It goes on even when a root would verify the head, because a later root may retire the head's key.
        """
        for _ in range(_MAX_NEW_ROOTS):
            has_new_root = self._fetch_next_root()
            if not has_new_root:
                return

    def _fetch_next_root(self) -> bool:
        """Fetch, verify and save the next root. Return False if there is none, or if it fails its checks."""
        root = self._store.state.trust.root
        try:
            data = self._downloads.fetch_signed(root_path(root.number + 1), may_be_missing=True)
            next_root = root.successor(data)
        except (Missing, WireError):
            return False
        self._store.update(lambda state: state.with_root(next_root))
        return True


def _make_excerpt(pages: list[Page], state: State) -> dict[str, dict[str, Any]]:
    """Return the entries of the required items and the stored items, as JSON by item.

    Raises Malformed if an item is on two pages.
    """
    page_by_item: dict[str, Page] = {}
    for page in pages:
        for item in page:
            if item in page_by_item:
                raise Malformed("the content list has an item on two pages")
            page_by_item[item] = page
    items = []
    for page in pages:
        items.extend(page.required())
    for item in sorted(state.stored_items()):
        if item in page_by_item:
            items.append(item)
    excerpt = {}
    for item in items:
        page = page_by_item[item]
        excerpt[item] = page[item].to_json()
    return excerpt
