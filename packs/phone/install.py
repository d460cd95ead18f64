"""The second half of a check: fetching offers, and registering each once all of it is whole and verified."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packs.phone.app import App
from packs.phone.catalogue import Catalogue
from packs.phone.downloads import Downloads
from packs.phone.errors import StoreFull, Unavailable
from packs.phone.eviction import Sweeper
from packs.phone.playable import Shelf
from packs.phone.progress import Meter
from packs.phone.state import Registration
from packs.phone.store import Store
from packs.phone.threads import parallel_map
from packs.phone.trust import check_envelope, check_packs
from packs.wire.dsse import MAX_SIGNED_FILE_BYTES
from packs.wire.errors import WireError
from packs.wire.offers import Offer
from packs.wire.pack import AssetFile, for_platform
from packs.wire.paths import asset_path, envelope_path, pack_path

# What can stop a download or a write. Anything else is a bug.
SETBACKS = (WireError, Unavailable, StoreFull, OSError)
# Registrations are written in batches. One that a crash loses is made again from its files.
_SAVE_EVERY_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Target:
    item: str
    offer: Offer

    @property
    def key(self) -> tuple[str, str]:
        return self.item, self.offer.pack


class Installer:
    def __init__(self, store: Store, app: App, downloads: Downloads, sweeper: Sweeper, meter: Meter) -> None:
        self._store, self._app = store, app
        self._downloads, self._sweeper, self._meter = downloads, sweeper, meter
        self._saved_at = time.monotonic()
        # One target's setback does not hold up the others.
        self.setbacks: dict[tuple[str, str], Exception] = {}

    def install(self, targets: Sequence[Target], shelf: Shelf) -> None:
        self._meter.expect(self._bytes_to_fetch(targets, shelf))
        parallel_map(lambda target: self._try(target, shelf), targets, self._app.limits.connections)
        # Each pack that arrived has unpinned the revision before it, so one at a time may now fit.
        for target in targets:
            if isinstance(self.setbacks.get(target.key), StoreFull):
                self._try(target, shelf)

    def _bytes_to_fetch(self, targets: Sequence[Target], shelf: Shelf) -> dict[str, int]:
        lacking = [target.offer for target in targets if not shelf.held(target.item, target.offer)]
        pins_held = {
            pack for registration in shelf.state.registered.values() for pack in registration.closure
        }
        sizes = {pin.pack: pin.bytes for offer in lacking for pin in offer.pins if pin.pack not in pins_held}
        sizes |= {offer.pack: offer.bytes for offer in lacking}
        return {pack: for_platform(by, self._app.device.platform) or 0 for pack, by in sizes.items()}

    def _try(self, target: Target, shelf: Shelf) -> None:
        try:
            self._install(target.item, target.offer, shelf)
        except SETBACKS as error:
            self.setbacks[target.key] = error
        else:
            self.setbacks.pop(target.key, None)

    def _install(self, item: str, offer: Offer, shelf: Shelf) -> None:
        sealed, root = envelope_path(offer.envelope), shelf.state.trust.root
        packs = {pack_path(offer.pack): offer.size} | {pack_path(pin.pack): pin.size for pin in offer.pins}
        for pack in offer.closure:
            self._meter.include(pack, [pack_path(pack)])
        with self._sweeper.claim({sealed: MAX_SIGNED_FILE_BYTES, **packs}):
            files = self._keep({sealed: None, **packs})
            envelope = check_envelope(files[sealed], item, offer, root, self._app.config.channel)
            by_hash = {pack: files[pack_path(pack)] for pack in offer.closure}
            assets = self._assets(check_packs(by_hash, item, offer, self._app.device))
            sizes = {asset_path(hash): size for hash, size in assets.items()}
            with self._sweeper.claim(sizes):
                self._keep(sizes)
                registration = Registration(
                    item=item,
                    closure=offer.closure,
                    assets=tuple(assets),
                    envelope=offer.envelope,
                    channel=envelope.channel,
                    basis=shelf.basis,
                )
                self._register(registration, shelf.catalogue)

    def _assets(self, by_pack: Mapping[str, list[AssetFile]]) -> dict[str, int]:
        """Sizes by hash. The meter learns whose they are."""
        for pack, assets in by_pack.items():
            self._meter.include(pack, (asset_path(asset.hash) for asset in assets))
        return {asset.hash: asset.size for assets in by_pack.values() for asset in assets}

    def _keep(self, sizes: Mapping[str, int | None]) -> dict[str, bytes]:
        paths, width = list(sizes), self._app.limits.connections
        files = parallel_map(lambda path: self._downloads.keep(path, sizes[path]), paths, width)
        return dict(zip(paths, files, strict=True))

    def _register(self, registration: Registration, catalogue: Catalogue) -> None:
        listed, entry = catalogue.adopted, catalogue.entry(registration.item)
        self._store.stage(lambda state: state.with_registration(registration).with_excerpt(listed, entry))
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._saved_at = time.monotonic()
            self._store.save()
