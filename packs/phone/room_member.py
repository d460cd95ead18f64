"""One phone's place in a room."""

from contextlib import ExitStack
from typing import Self

from packs.phone.app import App
from packs.phone.background import Runner, Show
from packs.phone.check import Asking
from packs.phone.errors import NotPlayable
from packs.phone.install import Target
from packs.phone.loads import Load
from packs.phone.playable import Shelf
from packs.phone.rooms import Member, Table
from packs.phone.store import Store
from packs.wire.offers import Offer


class Seat:
    """Until `close`, the table's packs are pinned."""

    def __init__(
        self, store: Store, app: App, runner: Runner, sim_version: int, table: Table, progress: Show | None
    ) -> None:
        self._store, self._app, self._runner, self._sim_version = store, app, runner, sim_version
        self._lease = ExitStack()
        self._take(table, Asking.ONCE, progress)

    @property
    def member(self) -> Member:
        """What to tell the room. It changes when a late download arrives or a kill is seen."""
        shelf = Shelf(self._store, self._app)
        return Member(
            api=self._app.device.api,
            sim_version=self._sim_version,
            formulas=shelf.formulas,
            packs=frozenset(pack for pack in self._table.packs if self._held(shelf, pack)),
        )

    def change(self, table: Table, *, progress: Show | None = None) -> Member:
        """Fetch what a new table adds. The head is read again only if it has a pack that the list lacks."""
        catalogue = Shelf(self._store, self._app).catalogue
        unknown = any(catalogue.offer(item, pack) is None for pack, item in table.packs.items())
        self._take(table, Asking.ONCE if unknown else Asking.NOT, progress)
        return self.member

    def load(self, pack: str) -> Load:
        """A pack of the table, by hash. Raises NotPlayable."""
        if pack not in self._table.packs:
            raise NotPlayable(f"the room's table does not list pack {pack}")
        item = self._table.packs[pack]
        return Load(item, lambda shelf: self._held(shelf, pack), self._store, self._app, self._runner.report)

    def close(self) -> None:
        self._lease.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, table: Table, asking: Asking, progress: Show | None) -> None:
        with self._lease.pop_all():
            self._lease.enter_context(self._store.lease(table.packs))
        self._table = table

        def wants(shelf: Shelf) -> list[Target]:
            offers = ((item, shelf.for_room(item, pack)) for pack, item in table.packs.items())
            return [Target(item, offer) for item, offer in offers if offer and not shelf.held(item, offer)]

        self._runner.watch(self._runner.start(wants, asking), progress)

    def _held(self, shelf: Shelf, pack: str) -> Offer | None:
        item = self._table.packs[pack]
        offer = shelf.for_room(item, pack)
        return offer if offer and shelf.held(item, offer) else None
