"""Decides what is removed from a phone's store, and removes it. This is the whole rule.

1. After each check, dead packs are removed, even if there is room. A pack is dead if:
   - it, or a pack that it depends on, is killed; or
   - its envelope is for a channel that this phone does not accept; or
   - the list has stopped offering it, and the item either has no offers or has another pack that can be played.
   A dead pack stays for as long as it is leased. A lease is held on a pack that is loaded, is in a room's
   table, or is being fetched, in any process. A killed pack loses its envelope at once, so it cannot be loaded.

2. When the store would pass `Limits.store_bytes`, these are evicted, in order, until there is room:
   - all stray files, which nothing needs;
   - packs that the list does not offer, least recently used first;
   - packs that the list offers, least recently used first.
   A pack is used when it is first stored, when it is loaded, and when the app asks for its item by name.

3. These packs are pinned, so rule 2 never evicts them or what they depend on:
   - leased packs;
   - for each required or owned item, its best offer, and the pack that it plays until that offer arrives;
   - for each owned item, the two best live packs in the store, which are the current and the previous one.
   If evicting all the others would not make room, nothing is evicted, and the download fails with StoreFull.

4. The pages of the adopted list are never evicted, and are stored even when there is no room. The pages of
   the list before it are removed as soon as the new list is saved.

5. When the app clears the store, all stray files and all packs that are not pinned are removed.

A file that several packs share is removed with the last of them. The shipped store is never changed.
"""

import threading
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace

from packs.phone.app import App
from packs.phone.errors import StoreFull
from packs.phone.playable import PlayablePacks
from packs.phone.space import StoreSpace
from packs.phone.state import Registration, State
from packs.phone.store import Store
from packs.wire.channels import INCLUDED_CHANNELS
from packs.wire.paths import envelope_path, list_path

# An owned item keeps its current live pack and the one before it.
_LIVE_PACKS_PINNED_PER_OWNED_ITEM = 2


def is_dead(registration: Registration, playable: PlayablePacks, app: App) -> bool:
    """Return whether a stored pack can never be played again (rule 1)."""
    if playable.state.trust.kills.includes_any(registration.closure):
        return True
    if registration.channel not in INCLUDED_CHANNELS[app.config.channel]:
        return True
    content_list = playable.content_list
    if not content_list.is_complete or content_list.has_offer(registration.item, registration.pack):
        return False
    if not content_list.offers(registration.item):
        return True
    # Until the item's new pack is here, the old pack's assets may save a download.
    return playable.find_offer_to_play(registration.item) is not None


def eviction_order(playable: PlayablePacks, pinned: Collection[str]) -> list[Registration]:
    """Return the stored packs that are not pinned, with the first to be evicted first (rule 2)."""
    not_offered = []
    offered = []
    for registration in sorted(playable.state.registered.values(), key=lambda stored: stored.used):
        if registration.pack in pinned:
            continue
        if playable.content_list.has_offer(registration.item, registration.pack):
            offered.append(registration)
        else:
            not_offered.append(registration)
    return not_offered + offered


def mark_used(state: State, pack_hashes: Collection[str]) -> State:
    """Return the state in which these packs are the most recently used. Packs that are not stored are ignored."""
    use_number = _next_use_number(state)
    registered = dict(state.registered)
    for pack_hash in pack_hashes:
        if pack_hash in registered:
            registered[pack_hash] = replace(registered[pack_hash], used=use_number)
    return replace(state, registered=registered)


def use_number_when_stored(state: State, pack_hash: str) -> int:
    """Return `Registration.used` for a pack that has arrived. Only its first arrival counts as a use."""
    if pack_hash in state.registered:
        return state.registered[pack_hash].used
    return _next_use_number(state)


def _next_use_number(state: State) -> int:
    highest = 0
    for registration in state.registered.values():
        highest = max(highest, registration.used)
    return highest + 1


def find_pinned_packs(playable: PlayablePacks, app: App, leased: Collection[str]) -> set[str]:
    """Return the hashes of the packs that must not be evicted to make room (rule 3)."""
    pinned = set(leased)
    for item in app.owned.union(playable.content_list.required_items):
        pinned.update(_find_pinned_packs_of_item(playable, item, is_owned=item in app.owned))
    dependencies: set[str] = set()
    for pack_hash in pinned:
        registration = playable.state.registered.get(pack_hash)
        if registration is not None:
            dependencies.update(registration.closure)
    return pinned | dependencies


def _find_pinned_packs_of_item(playable: PlayablePacks, item: str, *, is_owned: bool) -> list[str]:
    """Return the hashes of the packs that a required or owned item pins."""
    offers = playable.usable_offers(item)
    if not offers:
        return []
    held_packs = []
    held_live_packs = []
    for offer in offers:
        registration = playable.find_valid_registration(item, offer)
        if registration is None:
            continue
        held_packs.append(registration.pack)
        if registration.channel == "live":
            held_live_packs.append(registration.pack)
    pinned = [offers[0].pack]
    if held_packs:
        pinned.append(held_packs[0])
    if is_owned:
        pinned.extend(held_live_packs[:_LIVE_PACKS_PINNED_PER_OWNED_ITEM])
    return pinned


class Evictor:
    """Applies this module's rules to one phone's store. All of the phone's checks share it."""

    def __init__(self, store: Store, app: App) -> None:
        self._store = store
        self._app = app
        self._space = StoreSpace(store, app.limits.store_bytes)
        # Guards `_space`, and lets only one thread remove packs at a time.
        self._mutex = threading.Lock()

    @contextmanager
    def make_room(self, sizes: Mapping[str, int]) -> Iterator[None]:
        """Evict until these files fit, and protect them for the `with` block. Raises StoreFull."""
        with self.protect(sizes):
            with self._mutex:
                if self._space.free_bytes < 0:
                    self._evict()
            yield

    @contextmanager
    def protect(self, sizes: Mapping[str, int]) -> Iterator[None]:
        """Keep these files, given as path to size, from being removed during the `with` block.

        They need not fit. The list's pages rely on that, because a full store must not block a pull-back.
        """
        with self._mutex:
            self._space.add_reservation(sizes)
        try:
            yield
        finally:
            with self._mutex:
                self._space.remove_reservation(sizes)

    def remove_envelopes_of_killed_packs(self) -> None:
        """Make the killed packs unplayable, by removing their envelopes.

        That needs no free space and disturbs no match, so a kill lasts even if the state cannot be saved.
        """
        state = self._store.state
        for registration in state.registered.values():
            if state.trust.kills.includes_any(registration.closure):
                self._store.files.remove(envelope_path(registration.envelope))

    def remove_old_pages(self, old_page_hashes: set[str]) -> None:
        """Remove those of an earlier list's pages that the adopted list does not have (rule 4)."""
        for page_hash in old_page_hashes - self._store.state.page_hashes():
            self._store.files.remove(list_path(page_hash))

    def clean_up_after_check(self, state_before: State) -> None:
        """Remove the dead packs. Then, if the check changed the list or the packs, get back under the limit."""
        playable = PlayablePacks(self._store, self._app)
        self._forget_loads_of_unlisted_packs(playable)
        if self._find_dead_packs(playable):
            self._remove_dead_packs()
        state = self._store.state
        if state.adopted != state_before.adopted or state.registered != state_before.registered:
            # A longer list, or another process, may have taken the store over its limit.
            with suppress(StoreFull), self.make_room({}):
                pass

    def clear_unused(self) -> int:
        """Remove the stray files and the packs that are not pinned (rule 5). Return the bytes that this freed."""
        with self._mutex, self._store.exclusive():
            self._space.measure()
            free_before = self._space.free_bytes
            playable = PlayablePacks(self._store, self._app)
            pack_hashes = [registration.pack for registration in self._find_evictable_packs(playable)]
            stray_paths = self._find_stray_paths(self._count_references(playable.state))
            self._remove(pack_hashes, stray_paths)
            self._space.measure()
            return max(0, self._space.free_bytes - free_before)

    def _forget_loads_of_unlisted_packs(self, playable: PlayablePacks) -> None:
        """Drop the load records of packs that are not offered. An unsent report on such a pack has no use."""
        if not playable.content_list.is_complete:
            return
        envelope_hashes = set()
        for envelope_hash, record in playable.state.loads.items():
            if not playable.content_list.has_offer(record.item, record.pack):
                envelope_hashes.add(envelope_hash)
        self._store.stage(lambda state: state.without_loads(envelope_hashes))

    def _find_dead_packs(self, playable: PlayablePacks) -> set[str]:
        dead = set()
        for pack_hash, registration in playable.state.registered.items():
            if is_dead(registration, playable, self._app):
                dead.add(pack_hash)
        return dead

    def _remove_dead_packs(self) -> None:
        """Remove the dead packs that are not leased. They are looked for again while the store is locked."""
        with self._mutex, self._store.exclusive():
            dead = self._find_dead_packs(PlayablePacks(self._store, self._app))
            self._remove(dead - self._store.leased_packs(), stray_paths=[])

    def _evict(self) -> None:
        """Remove the stray files, and as few packs as will make room (rule 2). Raises StoreFull."""
        with self._store.exclusive():
            self._space.measure()
            playable = PlayablePacks(self._store, self._app)
            references = self._count_references(playable.state)
            stray_paths = self._find_stray_paths(references)
            stray_bytes = sum(self._space.sizes[path] for path in stray_paths)
            bytes_needed = -self._space.free_bytes - stray_bytes
            pack_hashes = self._choose_packs_to_evict(playable, references, bytes_needed)
            if self._space.free_bytes < 0:
                is_removed = self._remove(pack_hashes, stray_paths)
                if not is_removed:
                    raise StoreFull(f"the store cannot be written: {self._store.save_error}")
            self._space.measure()

    def _choose_packs_to_evict(
        self, playable: PlayablePacks, references: Counter[str], bytes_needed: int
    ) -> list[str]:
        """Return the first packs in the eviction order that together free `bytes_needed`. Raises StoreFull.

        The chosen packs' files are subtracted from `references`.
        """
        sizes = self._space.sizes
        chosen = []
        for registration in self._find_evictable_packs(playable):
            if bytes_needed <= 0:
                break
            paths = registration.paths
            chosen.append(registration.pack)
            references.subtract(paths)
            for path in paths:
                if references[path] == 0:
                    bytes_needed -= sizes.get(path, 0)
        if bytes_needed > 0:
            raise StoreFull(f"the store is {bytes_needed:,} bytes short, and all that it holds is pinned")
        return chosen

    def _find_evictable_packs(self, playable: PlayablePacks) -> list[Registration]:
        """Return the packs that may be evicted, in order. One wholly in the shipped store takes no room, and stays."""
        pinned = find_pinned_packs(playable, self._app, self._store.leased_packs())
        evictable = []
        for registration in eviction_order(playable, pinned):
            if not self._space.sizes.keys().isdisjoint(registration.paths):
                evictable.append(registration)
        return evictable

    def _find_stray_paths(self, references: Counter[str]) -> list[str]:
        return [path for path in self._space.sizes if references[path] == 0]

    def _remove(self, pack_hashes: Collection[str], stray_paths: list[str]) -> bool:
        """Unregister the packs, and then remove their files and the stray files, unless something needs them.

        If the state cannot be saved, remove no file and return False: the state on disk still relies on them.
        """
        registered = self._store.state.registered
        paths = []
        for pack_hash in pack_hashes:
            if pack_hash in registered:
                paths.extend(registered[pack_hash].paths)
        is_saved = self._store.update(lambda state: state.without_packs(pack_hashes))
        if not is_saved:
            return False
        references = self._count_references(self._store.state)
        for path in paths + stray_paths:
            if references[path] == 0:
                self._store.files.remove(path)
        return True

    def _count_references(self, state: State) -> Counter[str]:
        """Return, by path, how many things need each file: stored packs, the adopted list, and downloads."""
        references: Counter[str] = Counter()
        for registration in state.registered.values():
            references.update(registration.paths)
        for page_hash in state.page_hashes():
            references[list_path(page_hash)] += 1
        references.update(self._space.reserved_paths())
        return references
