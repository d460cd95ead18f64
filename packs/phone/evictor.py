"""Removes packs and files from a phone's store, by the numbered rules in `eviction_rules`."""

import threading
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum, auto

from packs.phone.app import App
from packs.phone.errors import StoreFull, is_disk_full, is_lack_of_room
from packs.phone.eviction_rules import eviction_order, find_pinned_packs, is_dead
from packs.phone.playable import PlayablePacks
from packs.phone.space import StoreSpace
from packs.phone.state import Registration, State
from packs.phone.store import Store
from packs.wire.paths import envelope_path, list_path

_PAGES_FOLDER = "i/"


class Purpose(Enum):
    """What an eviction makes room for."""

    DOWNLOAD = auto()
    REQUIRED_FIX = auto()
    # A download that the player does not need yet. No pack is evicted for it.
    AHEAD = auto()
    # The store goes as far back under its limit as it can.
    TIDYING = auto()


class Evictor:
    """Applies the eviction rules to one phone's store. All of the phone's checks share it."""

    def __init__(self, store: Store, app: App) -> None:
        self._store = store
        self._app = app
        self._space = StoreSpace(store, app.limits.store_bytes)
        # Guards `_space`, and lets only one thread remove packs at a time.
        self._mutex = threading.Lock()
        # The hashes of the packs whose last download found no room.
        self._packs_without_room: set[str] = set()

    @contextmanager
    def make_room(self, sizes: Mapping[str, int], purpose: Purpose) -> Iterator[None]:
        """Evict until these files fit, and protect them for the `with` block. Raises StoreFull."""
        with self._mutex:
            has_new_file = self._space.add_reservation(sizes)
            try:
                if has_new_file and self._space.missing_bytes > 0:
                    self._evict(purpose)
            except StoreFull:
                # No other download may see these files counted, or it would evict for them.
                self._space.remove_reservation(sizes)
                self._space.measure()
                raise
        with self._releasing(sizes):
            yield

    @contextmanager
    def protect(self, sizes: Mapping[str, int]) -> Iterator[None]:
        """Keep these files, given as path to size, from being removed during the `with` block.

        They need not fit the limit. The list's pages rely on that, because a full store must not block a pull-back.
        """
        with self._mutex:
            self._space.add_reservation(sizes)
            if self._space.disk_free_bytes < 0:
                with suppress(StoreFull):
                    self._evict(Purpose.TIDYING)
        with self._releasing(sizes):
            yield

    def note_install(self, pack_hash: str, error: Exception | None) -> None:
        """Record how a pack's download ended. If it found the disk full, the next eviction allows for that."""
        with self._mutex:
            if is_disk_full(error):
                self._space.note_full_disk()
            if is_lack_of_room(error):
                self._packs_without_room.add(pack_hash)
            else:
                self._packs_without_room.discard(pack_hash)

    def note_full_disk(self) -> None:
        """Record that a write found the disk full, so that the next eviction allows for that."""
        with self._mutex:
            self._space.note_full_disk()

    def forget_full_disk(self) -> None:
        """Go by the disk's own count of its free space again. The player may have made room."""
        with self._mutex:
            self._space.bytes_on_full_disk = None

    def had_no_room_for(self, item: str, playable: PlayablePacks) -> bool:
        """Return whether the item's best usable offer is lacking because its last download found no room."""
        offers = playable.usable_offers(item)
        if not offers or offers[0].pack not in self._packs_without_room:
            return False
        return not playable.is_held(item, offers[0])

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

    def clean_up_after_check(self, state_before: State, error: Exception | None) -> None:
        """Remove the dead packs. Then get back under the limits, if the check changed the store or filled the disk."""
        playable = PlayablePacks(self._store, self._app)
        self._forget_loads_of_unlisted_packs(playable)
        if self._find_dead_packs(playable):
            self._remove_dead_packs()
        state = self._store.state
        has_changed = state.adopted != state_before.adopted or state.registered != state_before.registered
        with self._mutex:
            if is_disk_full(error) or is_disk_full(self._store.save_error):
                self._space.note_full_disk()
            elif has_changed:
                # A longer list, a required fix or another process may have taken the store over its limit.
                self._space.measure()
            else:
                return
            if self._space.missing_bytes > 0:
                with suppress(StoreFull):
                    self._evict(Purpose.TIDYING)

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

    @contextmanager
    def _releasing(self, sizes: Mapping[str, int]) -> Iterator[None]:
        """Remove a reservation at the end of the `with` block."""
        try:
            yield
        finally:
            with self._mutex:
                self._space.remove_reservation(sizes)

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

    def _evict(self, purpose: Purpose) -> None:
        """Remove the stray files, and as few packs as will make room (rules 2 and 3). Raises StoreFull."""
        with self._store.exclusive():
            self._space.measure()
            if self._space.missing_bytes == 0:
                return
            playable = PlayablePacks(self._store, self._app)
            references = self._count_references(playable.state)
            stray_paths = self._find_stray_paths(references)
            freed_bytes = sum(self._space.sizes[path] for path in stray_paths)
            chosen = []
            for registration in self._find_packs_to_evict_for(purpose, playable):
                if freed_bytes >= self._space.missing_bytes:
                    break
                chosen.append(registration.pack)
                references.subtract(registration.paths)
                freed_bytes += self._total_size(path for path in registration.paths if references[path] == 0)
            self._check_that_it_fits(purpose, freed_bytes, chosen)
            is_removed = self._remove(chosen, stray_paths)
            if not is_removed and is_disk_full(self._store.save_error):
                is_removed = self._remove_files_before_saving(references)
            self._space.measure()
            if not is_removed:
                raise StoreFull(f"the store cannot be written: {self._store.save_error}")

    def _check_that_it_fits(self, purpose: Purpose, freed_bytes: int, chosen: Collection[str]) -> None:
        """Raise StoreFull unless evicting the chosen packs, which frees so many bytes, is enough for the purpose."""
        past_disk = -self._space.disk_free_bytes - freed_bytes
        if past_disk > 0:
            raise StoreFull(f"the disk is {past_disk:,} bytes short, even without all that may be evicted")
        past_limit = -self._space.free_bytes - freed_bytes
        if past_limit <= 0 or purpose is Purpose.TIDYING:
            return
        if purpose is Purpose.REQUIRED_FIX:
            owned_paths: set[str] = set()
            for registration in self._store.state.registered.values():
                if registration.item in self._app.owned and registration.pack not in chosen:
                    owned_paths.update(registration.paths)
            if past_limit <= self._total_size(owned_paths):
                return
        raise StoreFull(f"the store is {past_limit:,} bytes short, and all that it holds is pinned")

    def _remove_files_before_saving(self, references: Counter[str]) -> bool:
        """Remove the files that nothing needs, to make room for the state itself. Return whether it was then saved.

        After a crash in between, the evicted packs count as damaged. Pages stay: the state on disk may need them.
        """
        for path in self._find_stray_paths(references):
            if not path.startswith(_PAGES_FOLDER):
                self._store.files.remove(path)
        return self._store.save()

    def _total_size(self, paths: Iterable[str]) -> int:
        return sum(self._space.sizes.get(path, 0) for path in paths)

    def _find_packs_to_evict_for(self, purpose: Purpose, playable: PlayablePacks) -> list[Registration]:
        """Return the packs that may be evicted for this purpose, in order."""
        if purpose is Purpose.AHEAD:
            return []
        packs = self._find_evictable_packs(playable)
        if purpose is Purpose.REQUIRED_FIX:
            with_previous = self._find_evictable_packs(playable, pins_previous=False)
            packs += [registration for registration in with_previous if registration not in packs]
        return packs

    def _find_evictable_packs(
        self, playable: PlayablePacks, *, pins_previous: bool = True
    ) -> list[Registration]:
        """Return the packs that may be evicted, in order. One wholly in the shipped store takes no room, and stays."""
        pinned = find_pinned_packs(
            playable, self._app, self._store.leased_packs(), pins_previous=pins_previous
        )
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
