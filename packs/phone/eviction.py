"""Taking packs out of the store: those that are dead, and the least recently used when room is needed."""

import threading
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from packs.phone.app import App
from packs.phone.errors import StoreFull
from packs.phone.files import PARTIAL
from packs.phone.playable import Shelf
from packs.phone.state import Registration, State
from packs.phone.store import Store
from packs.wire.channels import INCLUDES
from packs.wire.paths import envelope_path, list_path


class Sweeper:
    def __init__(self, store: Store, app: App) -> None:
        self._store, self._app = store, app
        self._mutex = threading.Lock()
        # Sizes by path of the files that are being fetched.
        self._claims: list[Mapping[str, int]] = []
        # Sizes by path of what the store will hold once they have arrived, and the room left then.
        self._sizes: dict[str, int] = {}
        self._room = 0

    def disable_killed(self) -> None:
        """Removing an envelope takes no space and disturbs no match, so a kill outlasts a full disk."""
        state = self._store.state
        for registration in state.registered.values():
            if not state.trust.kills.packs.isdisjoint(registration.closure):
                self._store.files.remove(envelope_path(registration.envelope))

    def remove_dead(self) -> None:
        """Remove what can never be played again, unless it is in use."""
        shelf = Shelf(self._store, self._app)
        if shelf.catalogue.adopted and shelf.catalogue.whole:
            # A failure that is still to be reported has lost its point with the offer.
            loads = shelf.state.loads.items()
            lapsed = {key for key, record in loads if not shelf.catalogue.offer(record.item, record.pack)}
            self._store.stage(lambda state: state.without(loads=lapsed))
        if self._dead(shelf):
            with self._mutex, self._store.exclusive():
                self._remove(self._dead(Shelf(self._store, self._app)) - self._store.leased())

    @contextmanager
    def claim(self, sizes: Mapping[str, int]) -> Iterator[None]:
        """Make room for these files, and keep them while inside. Raises StoreFull."""
        with self.protect(sizes):
            with self._mutex:
                if self._room < 0:
                    self._evict()
            yield

    @contextmanager
    def protect(self, sizes: Mapping[str, int]) -> Iterator[None]:
        """Keep these files while inside, room or no room: a full store must not block a pull-back."""
        with self._mutex:
            if not self._claims:
                self._measure()
            self._claims.append(sizes)
            self._count(sizes)
        try:
            yield
        finally:
            with self._mutex:
                self._claims.remove(sizes)

    def trim(self) -> None:
        """Get back under the limit, which a longer list or another process may have passed."""
        with suppress(StoreFull), self.claim({}):
            pass

    def _dead(self, shelf: Shelf) -> set[str]:
        def is_dead(pack: str, registration: Registration) -> bool:
            if not shelf.state.trust.kills.packs.isdisjoint(registration.closure):
                return True
            if registration.channel not in INCLUDES[self._app.config.channel]:
                return True
            catalogue, item = shelf.catalogue, registration.item
            if not (catalogue.adopted and catalogue.whole) or catalogue.offer(item, pack):
                return False
            # Until its successor is here, its assets may save a download.
            return not catalogue.offers(item) or shelf.playing(item) is not None

        return {pack for pack, registration in shelf.state.registered.items() if is_dead(pack, registration)}

    def _pinned(self, shelf: Shelf) -> set[str]:
        pinned = self._store.leased()
        for item in {*shelf.catalogue.required, *self._app.owned}:
            choices = shelf.choices(item)
            held = [registration for offer in choices if (registration := shelf.held(item, offer))]
            live = [registration for registration in held if registration.channel == "live"]
            kept = held[:1] + (live[:2] if item in self._app.owned else [])
            pinned.update(registration.closure[0] for registration in kept)
            pinned.update(offer.pack for offer in choices[:1])
        registered = shelf.state.registered
        return pinned.union(*(registered[pack].closure for pack in pinned & registered.keys()))

    def _evict(self) -> None:
        """Remove the fewest that make room: stray files, unlisted packs, then the least recently used."""
        with self._store.exclusive():
            self._measure()
            shelf = Shelf(self._store, self._app)
            users = self._users(shelf.state)
            strays = [path for path in self._sizes if not users[path]]
            short = -self._room - sum(self._sizes[path] for path in strays)
            victims = []
            for registration in self._evictable(shelf):
                if short <= 0:
                    break
                victims.append(registration.closure[0])
                users.subtract(registration.paths)
                short -= sum(self._sizes.get(path, 0) for path in registration.paths if not users[path])
            if short > 0:
                raise StoreFull(f"the store is {short:,} bytes short, and all that it holds is pinned")
            if self._room < 0 and not self._remove(victims, strays):
                raise StoreFull(f"the store cannot be written: {self._store.failure}")
            self._measure()

    def _evictable(self, shelf: Shelf) -> list[Registration]:
        def order(registration: Registration) -> tuple[bool, int]:
            return bool(shelf.catalogue.offer(registration.item, registration.closure[0])), registration.used

        pinned = self._pinned(shelf)
        free = (value for pack, value in shelf.state.registered.items() if pack not in pinned)
        # A pack that lies wholly in the shipped store takes no room here.
        return sorted((value for value in free if self._sizes.keys() & value.paths), key=order)

    def _remove(self, packs: Collection[str], strays: Collection[str] = ()) -> bool:
        """Files go only once the state on disk has stopped relying on them."""
        registered = self._store.state.registered
        paths = [path for pack in registered.keys() & packs for path in registered[pack].paths]
        if not self._store.update(lambda state: state.without(packs=packs)):
            return False
        users = self._users(self._store.state)
        for path in (*paths, *strays):
            if not users[path]:
                self._store.files.remove(path)
        return True

    def _users(self, state: State) -> Counter[str]:
        """How many things rely on each file."""
        users = Counter(path for registration in state.registered.values() for path in registration.paths)
        users.update(list_path(page.hash) for page in (state.adopted.pages if state.adopted else ()))
        claimed = {path for claim in self._claims for path in claim}
        # A file's partial copy and its drafts begin with its name.
        users.update(claimed | {path for path in self._sizes if ".".join(path.split(".")[:2]) in claimed})
        return users

    def _measure(self) -> None:
        self._sizes = self._store.files.sizes()
        self._room = self._app.limits.store_bytes - sum(self._sizes.values()) - self._store.state_bytes
        for claim in self._claims:
            self._count(claim)

    def _count(self, claim: Mapping[str, int]) -> None:
        for path, size in claim.items():
            if path not in self._sizes:
                self._room -= size - self._sizes.pop(path + PARTIAL, 0)
                self._sizes[path] = size
