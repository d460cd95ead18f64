"""Handing a pack to the game, hearing whether it loaded, and telling the registry."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from packs.phone.app import App
from packs.phone.cdn import Cdn
from packs.phone.errors import NotPlayable, Unavailable
from packs.phone.files import Files
from packs.phone.playable import Shelf
from packs.phone.state import LoadRecord, State
from packs.phone.store import Store
from packs.wire.offers import Offer
from packs.wire.pack import Pack
from packs.wire.paths import asset_path, pack_path
from packs.wire.report import LoadReport, Outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenPack:
    item: str
    hash: str
    # The compiled document.
    document: Mapping[str, Any]
    # Each asset's file for this platform, by name. It stays in place until the load is closed.
    assets: Mapping[str, Path]
    # The packs that it pins, by item.
    deps: Mapping[str, "OpenPack"]


class Load:
    """A pack in use. Until `close`, no kill, pull-back or eviction takes its files away."""

    def __init__(
        self,
        item: str,
        pick: Callable[[Shelf], Offer | None],
        store: Store,
        app: App,
        report: Callable[[], None],
    ) -> None:
        self._store, self._report = store, report
        with ExitStack() as lease:
            self._offer, self.pack = _take(item, pick, store, app, lease)
            self._lease = lease.pop_all()
        # Four players in one skin are one load: the game gets no chance to confirm between them.
        self._counted = self._offer.pack not in store.loading
        if self._counted:
            store.loading.add(self._offer.pack)
            self._count(item, app)

    def confirm(self) -> None:
        """The game has loaded the pack."""
        self._settle("loaded")

    def fail(self) -> None:
        """The game could not load the pack. The phone takes the item's next offer from now on."""
        self._settle("failed")

    def close(self) -> None:
        self._stop_loading()
        self._lease.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _count(self, item: str, app: App) -> None:
        """Written before the game touches the pack, because a pack that crashes it leaves no other trace."""
        offer, new_id = self._offer, secrets.token_hex(16)

        def count(state: State) -> State:
            record = state.loads.get(offer.envelope)
            if record is None or record.api != app.device.api:
                ids = (other.report_id for other in state.loads.values() if other.pack == offer.pack)
                record = LoadRecord(
                    item=item, pack=offer.pack, api=app.device.api, report_id=next(ids, new_id)
                )
            counted = replace(record, unconfirmed=record.unconfirmed + 1)
            return state.with_load(offer.envelope, counted).with_use([offer.pack])

        self._store.update(count)

    def _settle(self, outcome: Outcome) -> None:
        _amend(self._store, self._offer.envelope, outcome=outcome, unconfirmed=0)
        self._stop_loading()
        self._report()

    def _stop_loading(self) -> None:
        if self._counted:
            self._counted = False
            self._store.loading.discard(self._offer.pack)


def _take(
    item: str, pick: Callable[[Shelf], Offer | None], store: Store, app: App, lease: ExitStack
) -> tuple[Offer, OpenPack]:
    """Lease first, and hash the files afresh after. Damage found then gives the next offer its turn."""
    tried = []
    while (offer := pick(Shelf(store, app))) and offer not in tried:
        tried.append(offer)
        lease.enter_context(store.lease([offer.pack]))
        if pack := _open(offer, store.files, app.device.platform):
            return offer, pack
    raise NotPlayable(f"this phone has no pack of {item} that it may play")


def _open(offer: Offer, files: Files, platform: str) -> OpenPack | None:
    packs: dict[str, Pack] = {}
    assets: dict[str, dict[str, Path]] = {}
    for hash in offer.closure:
        if (data := files.read(pack_path(hash))) is None:
            return None
        packs[hash], assets[hash] = Pack.from_bytes(data), {}
        for name, asset in (packs[hash].files_on(platform) or {}).items():
            if (file := files.find(asset_path(asset.hash), afresh=True)) is None:
                return None
            assets[hash][name] = file
    deps: dict[str, dict[str, OpenPack]] = {hash: {} for hash in packs}
    opened = {
        hash: OpenPack(
            item=pack.item, hash=hash, document=pack.document, assets=assets[hash], deps=deps[hash]
        )
        for hash, pack in packs.items()
    }
    for hash, pack in packs.items():
        deps[hash].update({item: opened[dep] for item, dep in pack.deps.items()})
    return opened[offer.pack]


def unsent_reports(store: Store, app: App) -> dict[str, LoadReport]:
    """By envelope."""
    return {
        envelope: LoadReport(
            pack=record.pack,
            id=record.report_id,
            outcome=verdict,
            channel=app.config.channel,
            platform=app.device.platform,
            api=record.api,
        )
        for envelope, record in store.state.loads.items()
        if (verdict := record.verdict(loading=record.pack in store.loading)) and verdict != record.reported
    }


def send_reports(store: Store, app: App, cdn: Cdn, url: str) -> None:
    """Best-effort. What the registry cannot take now is tried again after the next load or check."""
    for envelope, report in unsent_reports(store, app).items():
        try:
            status = cdn.post(url, report.to_bytes())
        except Unavailable:
            return
        if status == 429 or status >= 500:
            return
        if 200 <= status < 300:
            _amend(store, envelope, reported=report.outcome)


def _amend(store: Store, envelope: str, **changes: Any) -> None:
    def amend(state: State) -> State:
        record = state.loads.get(envelope)
        return state.with_load(envelope, replace(record, **changes)) if record else state

    store.update(amend)
