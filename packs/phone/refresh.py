"""Does the first half of a check: reads the head, applies the kills, and adopts the content list."""

from packs.phone.app import App
from packs.phone.downloads import Downloads
from packs.phone.errors import Missing
from packs.phone.evictor import Evictor
from packs.phone.new_pages import NewPages
from packs.phone.state import AdoptedList
from packs.phone.store import Store
from packs.phone.trust import Kills, check_head, is_recent_enough
from packs.wire.errors import Mismatch, WireError
from packs.wire.head import Head, ListRef
from packs.wire.lists import read_content_list, read_kill_list, write_content_list, write_kill_list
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
        # The lists of the head that the phone had before this check. Their versions choose the patches.
        self._last_content: ListRef | None = None
        self._last_kills: ListRef | None = None

    def read_head(self, *, retry: bool) -> Head:
        """Fetch and verify the CDN's head. Return it, or the phone's own head if that is newer.

        Raises Mismatch if both are older than the app or the newest root.
        """
        config = self._app.config
        last_head = self._store.state.trust.heads.get(config.channel)
        if last_head is not None:
            self._last_content = last_head.content
            self._last_kills = last_head.kills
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
        known = self._store.state.trust.kills
        if known.is_up_to_date(head):
            return
        if known.packs and known.applied != head.kills.hash:
            self._downloads.patches.expect_list(head.kills, write_kill_list(known.packs), self._last_kills)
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
        patches = self._downloads.patches
        patch = None
        if current is not None and current.hash != head.content.hash:
            patch = patches.expect_list(head.content, write_content_list(current.pages), self._last_content)
        data = self._downloads.fetch(list_path(head.content.hash), head.content.size)
        page_refs = read_content_list(data)
        page_sizes = {list_path(ref.hash): ref.size for ref in page_refs}
        patches.expect(patch, page_sizes)
        with self._evictor.protect(page_sizes):
            pages = NewPages(self._downloads, self._app.limits.connections)
            old_list = before.adopted if content_list.is_complete else None
            excerpt = pages.fetch(page_refs, old_list, content_list.page_files, before.stored_items())
            adopted = AdoptedList(
                channel=head.channel,
                order=head.order,
                hash=head.content.hash,
                pages=tuple(page_refs),
                excerpt=excerpt,
            )
            is_saved = self._store.update(lambda state: state.with_list(adopted))
        if is_saved:
            self._evictor.remove_old_pages(before.page_hashes())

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
