"""Fetches and hands out the packs of a room that this phone has joined."""

import threading
from contextlib import ExitStack
from typing import Self

from packs.phone.app import App
from packs.phone.background import BackgroundWork
from packs.phone.check import HeadRequest
from packs.phone.errors import NotPlayable
from packs.phone.line import Priority
from packs.phone.loads import Load
from packs.phone.outcome import ProgressCallback
from packs.phone.playable import PlayablePacks
from packs.phone.rooms import Member, Table
from packs.phone.store import Store
from packs.phone.targets import Target, find_room_targets
from packs.wire.offers import Offer


class Seat:
    """One phone's place in a room. Until `close`, the packs of the room's table are not evicted."""

    def __init__(
        self,
        store: Store,
        app: App,
        background: BackgroundWork,
        sim_version: int,
        table: Table,
        progress: ProgressCallback | None,
        cancel: threading.Event | None,
    ) -> None:
        self._store = store
        self._app = app
        self._background = background
        self._sim_version = sim_version
        self._lease = ExitStack()
        try:
            self._switch_to_table(table, HeadRequest.ONCE, progress, cancel)
        except BaseException:
            # The app never gets this seat, so it could not close it.
            self.close()
            raise

    @property
    def member(self) -> Member:
        """Return what to tell the room. It changes when a late download arrives or a kill is seen."""
        playable = PlayablePacks(self._store, self._app)
        held_packs = set()
        for pack_hash in self._table.packs:
            if self._find_held_offer(playable, pack_hash) is not None:
                held_packs.add(pack_hash)
        return Member(
            api=self._app.device.api,
            sim_version=self._sim_version,
            formulas=playable.formulas,
            packs=frozenset(held_packs),
        )

    def change(
        self, table: Table, *, progress: ProgressCallback | None = None, cancel: threading.Event | None = None
    ) -> Member:
        """Fetch what a new table adds, and return what to tell the room.

        The head is read again only if the table has a pack that the phone's list does not offer, or only preloads.
        After Cancelled, the seat has the new table, and may lack some of its packs.
        """
        content_list = PlayablePacks(self._store, self._app).content_list
        head_request = HeadRequest.NONE
        for pack_hash, item in table.packs.items():
            if not content_list.has_started_offer(item, pack_hash):
                head_request = HeadRequest.ONCE
                break
        self._switch_to_table(table, head_request, progress, cancel)
        return self.member

    def load(self, pack: str) -> Load:
        """Hand out the table's pack that has this hash. Raises NotPlayable."""
        if pack not in self._table.packs:
            raise NotPlayable(f"the room's table does not list pack {pack}")
        item = self._table.packs[pack]

        def find_offer(playable: PlayablePacks) -> Offer | None:
            return self._find_held_offer(playable, pack)

        return Load(item, find_offer, self._store, self._app, self._background.start_sending_reports)

    def close(self) -> None:
        """Leave the room, so that the table's packs may be evicted."""
        self._lease.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _switch_to_table(
        self,
        table: Table,
        head_request: HeadRequest,
        progress: ProgressCallback | None,
        cancel: threading.Event | None,
    ) -> None:
        """Lease the table's packs, and fetch those that the phone lacks, under the splash's deadline."""
        # The old lease ends after the new one begins, so a pack in both tables is never left unprotected.
        old_lease = self._lease.pop_all()
        with old_lease:
            self._lease.enter_context(self._store.lease(table.packs))
        self._table = table

        def find_targets(playable: PlayablePacks) -> list[Target]:
            return find_room_targets(playable, table)

        check = self._background.start_check(find_targets, head_request, Priority.ROOM, cancel)
        self._background.wait_for_check(check, progress)

    def _find_held_offer(self, playable: PlayablePacks, pack_hash: str) -> Offer | None:
        """Return the offer of one of the table's packs, if the phone holds the pack and may play it."""
        item = self._table.packs[pack_hash]
        offer = playable.find_offer_ignoring_share(item, pack_hash)
        if offer is None or not playable.is_held(item, offer):
            return None
        return offer
