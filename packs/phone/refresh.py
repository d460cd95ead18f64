"""The first half of a check: the head, then the kills, then the list. Each is recorded as it is done."""

from contextlib import suppress
from typing import Any

from packs.phone.app import App
from packs.phone.downloads import Downloads
from packs.phone.errors import Missing
from packs.phone.eviction import Sweeper
from packs.phone.state import AdoptedList, State
from packs.phone.store import Store
from packs.phone.threads import parallel_map
from packs.phone.trust import Kills, check_head, counts
from packs.wire.errors import Malformed, Mismatch, WireError
from packs.wire.head import Head
from packs.wire.lists import Page, PageRef, read_content_list, read_kill_list
from packs.wire.paths import head_path, list_path, root_path

# Bounds one check. The next goes on from there.
_MAX_NEW_ROOTS = 256


class Refresh:
    def __init__(self, store: Store, app: App, downloads: Downloads, sweeper: Sweeper) -> None:
        self._store, self._app, self._downloads, self._sweeper = store, app, downloads, sweeper

    def read_head(self, *, retry: bool) -> Head:
        """The newest head that counts: the CDN's, or the phone's own if the CDN's is older."""
        store, config = self._store, self._app.config
        data = self._downloads.signed(head_path(config.head), retry=retry)
        try:
            head = check_head(data, store.state.trust.root, config.channel)
        except WireError:
            self._take_new_roots()
            head = check_head(data, store.state.trust.root, config.channel)
        if counts(head, store.state.trust.root, config):
            store.update(lambda state: state.with_head(head))
        trust = store.state.trust
        newest = trust.heads.get(config.channel)
        if newest is None or not counts(newest, trust.root, config):
            raise Mismatch(f"the head (root {head.root}, seq {head.seq}) is older than the app or its root")
        return newest

    def apply_kills(self, head: Head) -> None:
        if self._store.state.trust.kills.lag(head):
            data = self._downloads.fetch(list_path(head.kills.hash), head.kills.size)
            kills = Kills(packs=read_kill_list(data), root=head.root, applied=head.kills.hash)
            self._store.update(lambda state: state.with_kills(kills))
            self._sweeper.disable_killed()

    def adopt_list(self, head: Head) -> None:
        """Whole or not at all: one write moves the phone from all of the old list to all of the new."""
        before, catalogue = self._store.snapshot()
        if catalogue.adopted and catalogue.adopted.hash == head.content.hash and catalogue.whole:
            return
        refs = read_content_list(self._downloads.fetch(list_path(head.content.hash), head.content.size))
        checked = _page_hashes(before)
        # An item keeps its page, so most of a changed page was checked in the one that it replaces.
        replaced = dict(zip(refs, before.adopted.pages if before.adopted else (), strict=False))

        def fetch_page(ref: PageRef) -> Page:
            page = Page(self._downloads.keep(list_path(ref.hash), ref.size))
            if ref.hash not in checked:
                old = self._store.files.read(list_path(replaced[ref].hash)) if ref in replaced else None
                page.check(Page(old) if old else None)
            return page

        with self._sweeper.protect({list_path(ref.hash): ref.size for ref in refs}):
            pages = parallel_map(fetch_page, refs, self._app.limits.connections)
            adopted = AdoptedList(
                channel=head.channel,
                order=head.order,
                hash=head.content.hash,
                pages=tuple(refs),
                excerpt=_excerpt(pages, before),
            )
            saved = self._store.update(lambda state: state.with_list(adopted))
        if saved:
            for hash in checked - _page_hashes(self._store.state):
                self._store.files.remove(list_path(hash))

    def _take_new_roots(self) -> None:
        """To the last, even if an earlier one would do for the head: a later one may retire its key."""
        with suppress(Missing):
            for _ in range(_MAX_NEW_ROOTS):
                if not self._take_next_root():
                    break

    def _take_next_root(self) -> bool:
        root = self._store.state.trust.root
        try:
            newer = root.successor(self._downloads.signed(root_path(root.number + 1), may_be_missing=True))
        except WireError:
            return False
        self._store.update(lambda state: state.with_root(newer))
        return True


def _page_hashes(state: State) -> set[str]:
    return {page.hash for page in state.adopted.pages} if state.adopted else set()


def _excerpt(pages: list[Page], state: State) -> dict[str, dict[str, Any]]:
    page_of = {item: page for page in pages for item in page}
    if len(page_of) < sum(map(len, pages)):
        raise Malformed("the content list has an item on two pages")
    held = page_of.keys() & {registration.item for registration in state.registered.values()}
    required = [item for page in pages for item in page.required()]
    return {item: page_of[item][item].to_json() for item in (*required, *sorted(held))}
