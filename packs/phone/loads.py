"""Hands a pack to the game, and records whether the game could load it."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from packs.phone.app import App
from packs.phone.errors import NotPlayable
from packs.phone.eviction_rules import mark_used
from packs.phone.open_pack import OpenPack, open_pack
from packs.phone.playable import PlayablePacks
from packs.phone.state import LoadRecord, State
from packs.phone.store import Store
from packs.wire.offers import Offer
from packs.wire.report import Outcome as LoadOutcome

# Returns the offer to load, or None if the phone has none that it may play.
OfferFinder = Callable[[PlayablePacks], Offer | None]

_REPORT_ID_BYTES = 16


class Load:
    """A pack in use. Until `close`, no kill, pull-back or eviction takes its files away."""

    def __init__(
        self, item: str, find_offer: OfferFinder, store: Store, app: App, send_reports: Callable[[], None]
    ) -> None:
        self._store = store
        self._send_reports = send_reports
        with ExitStack() as leases:
            self._offer, self.pack = _lease_and_open(item, find_offer, store, app, leases)
            # The pack is open, so its lease must last until `close`.
            self._leases = leases.pop_all()
        # Four players in one skin count as one load, because the game cannot confirm between them.
        self._is_counted = self._offer.pack not in store.packs_loading
        if self._is_counted:
            store.packs_loading.add(self._offer.pack)
            self._record_start(item, app.device.api)

    @property
    def revision(self) -> int:
        """Return which revision of the item this is."""
        return self._offer.revision

    @property
    def until(self) -> int | None:
        """Return when the pack's release is planned to end, in Unix seconds, or None if it has no end."""
        return self._offer.until

    def confirm(self) -> None:
        """Record that the game has loaded the pack."""
        self._record_outcome("loaded")

    def fail(self) -> None:
        """Record that the game could not load the pack. From then on, the phone takes the item's next offer."""
        self._record_outcome("failed")

    def close(self) -> None:
        """End the use of the pack, so that its files may be removed."""
        self._stop_loading()
        self._leases.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _record_start(self, item: str, api: int) -> None:
        """Save that an unconfirmed load has begun.

        It is saved before the game touches the pack, because a pack that crashes the game leaves no other trace.
        """
        offer = self._offer
        new_report_id = secrets.token_hex(_REPORT_ID_BYTES)

        def count_load(state: State) -> State:
            record = state.loads.get(offer.envelope)
            if record is None or record.api != api:
                report_id = _find_report_id(state, offer.pack) or new_report_id
                record = LoadRecord(item=item, pack=offer.pack, api=api, report_id=report_id)
            record = replace(record, unconfirmed=record.unconfirmed + 1)
            state = state.with_load(offer.envelope, record)
            return mark_used(state, [offer.pack])

        self._store.update(count_load)

    def _record_outcome(self, outcome: LoadOutcome) -> None:
        """Save how the load ended, and report it in the background."""
        envelope_hash = self._offer.envelope
        self._store.update(lambda state: state.with_load_outcome(envelope_hash, outcome))
        self._stop_loading()
        self._send_reports()

    def _stop_loading(self) -> None:
        """Take the pack out of the set of loads in progress, if this load put it there."""
        if self._is_counted:
            self._is_counted = False
            self._store.packs_loading.discard(self._offer.pack)


def _lease_and_open(
    item: str, find_offer: OfferFinder, store: Store, app: App, leases: ExitStack
) -> tuple[Offer, OpenPack]:
    """Open the best offer whose files are undamaged, and add its lease to `leases`. Raises NotPlayable.

    The lease is taken first, so that nothing removes a file after it is hashed. If hashing finds damage,
    `find_offer` gives the next offer.
    """
    tried = []
    while True:
        offer = find_offer(PlayablePacks(store, app))
        if offer is None or offer in tried:
            raise NotPlayable(f"this phone has no pack of {item} that it may play")
        tried.append(offer)
        leases.enter_context(store.lease([offer.pack]))
        pack = open_pack(offer, store.files, app.device.platform)
        if pack is not None:
            return offer, pack


def _find_report_id(state: State, pack_hash: str) -> str | None:
    """Return the id that this phone already uses in its reports on a pack, if it has one."""
    for record in state.loads.values():
        if record.pack == pack_hash:
            return record.report_id
    return None
