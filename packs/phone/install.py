"""Does the second half of a check: fetches offers, and registers each one when all its files are verified."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from packs.phone.app import App
from packs.phone.content_list import ContentList
from packs.phone.downloads import Downloads
from packs.phone.errors import EXPECTED_ERRORS, is_lack_of_room
from packs.phone.eviction_rules import use_number_when_stored
from packs.phone.evictor import Evictor, Purpose
from packs.phone.line import Paused, Window
from packs.phone.patching import PackPatchChooser
from packs.phone.playable import PlayablePacks
from packs.phone.progress import ProgressMeter
from packs.phone.state import Registration, State
from packs.phone.store import Store
from packs.phone.targets import Target, find_download_sizes
from packs.phone.threads import parallel_map
from packs.phone.trust import check_envelope, check_packs
from packs.wire.dsse import MAX_SIGNED_FILE_BYTES
from packs.wire.offers import Offer
from packs.wire.pack import AssetFile
from packs.wire.patch_refs import PackPatchRef
from packs.wire.paths import asset_path, envelope_path, pack_path

# Registrations are saved in batches. If a crash loses one, the next check makes it again from its files.
_SAVE_INTERVAL_SECONDS = 1.0


class Installer:
    """Installs the targets of one check. An error in one target does not stop the others."""

    def __init__(
        self, store: Store, app: App, downloads: Downloads, evictor: Evictor, meter: ProgressMeter
    ) -> None:
        self._store = store
        self._app = app
        self._downloads = downloads
        self._evictor = evictor
        self._meter = meter
        self._last_saved = time.monotonic()
        # By `Target.key`, the error of each target that could not be installed.
        self._errors: dict[tuple[str, str], Exception] = {}
        # The keys of the targets that are being installed.
        self._running: set[tuple[str, str]] = set()

    def install_all(self, targets: Sequence[Target], playable: PlayablePacks) -> None:
        """Install the targets in order, several at once. Then try again, one at a time, those that found no room."""
        sizes = find_download_sizes(playable, targets, self._app.device.platform)
        self._meter.set_pack_sizes(sizes)
        target_sizes = []
        for target in targets:
            target_sizes.append(sum(sizes[pack].download for pack in target.offer.closure if pack in sizes))
        window = Window(target_sizes, self._downloads.turn)
        purpose = Purpose.AHEAD if self._downloads.turn.is_ahead else Purpose.DOWNLOAD

        def install_in_order(index: int) -> None:
            with window.admit(index):
                self._try_install(targets[index], playable, purpose)

        parallel_map(install_in_order, range(len(targets)), self._app.limits.connections)
        if purpose is Purpose.AHEAD:
            return
        # Each pack that arrived has unpinned the revision before it, so there may be room for another.
        # Only if there is none does a required pack take room from the owned items.
        for target in targets:
            if is_lack_of_room(self._errors.get(target.key)):
                purpose = Purpose.REQUIRED_FIX if _is_required_fix(target, playable) else Purpose.DOWNLOAD
                self._try_install(target, playable, purpose)

    def errors(self) -> list[Exception]:
        """Return the errors of the targets that have failed so far. Any thread may call this."""
        return list(self._errors.copy().values())

    def _try_install(self, target: Target, playable: PlayablePacks, purpose: Purpose) -> None:
        """Install one target. If that fails, record the error in place of raising it."""
        self._running.add(target.key)
        try:
            self._install_between_pauses(target, playable, purpose)
        except EXPECTED_ERRORS as error:
            self._errors[target.key] = error
        else:
            self._errors.pop(target.key, None)
        self._running.remove(target.key)
        self._evictor.note_install(target.offer.pack, self._errors.get(target.key))

    def _install_between_pauses(self, target: Target, playable: PlayablePacks, purpose: Purpose) -> None:
        """Install one target. While it is paused it holds no file, because the more urgent check may need that."""
        while True:
            self._downloads.turn.wait_to_fetch_packs()
            with suppress(Paused):
                self._install(target.item, target.offer, playable, purpose)
                return

    def _install(self, item: str, offer: Offer, playable: PlayablePacks, purpose: Purpose) -> None:
        """Fetch and verify the envelope and the packs, then fetch the assets, and then register the offer."""
        # Nothing may be evicted for a download that will not happen.
        self._downloads.cancellation.raise_if_requested()
        patches = PackPatchChooser(playable.state, self._app.device.platform).choose(offer)
        for pack_hash in offer.closure:
            self._expect_file(pack_hash, pack_path(pack_hash), patches)
        path_of_envelope = envelope_path(offer.envelope)
        pack_sizes = {pack_path(listed.pack): listed.size for listed in offer.with_pins}
        # The list does not give an envelope's size, so room is made for the largest possible one.
        largest_sizes = {path_of_envelope: MAX_SIGNED_FILE_BYTES, **pack_sizes}
        with self._evictor.make_room(largest_sizes, purpose):
            files = self._fetch_files({path_of_envelope: None, **pack_sizes}, self._share_of_connections())
            root = playable.state.trust.root
            envelope = check_envelope(files[path_of_envelope], item, offer, root, self._app.config.channel)
            pack_files = {pack_hash: files[pack_path(pack_hash)] for pack_hash in offer.closure}
            assets_by_pack = check_packs(pack_files, item, offer, self._app.device)
            for pack_hash, assets in assets_by_pack.items():
                for asset in assets:
                    self._expect_file(pack_hash, asset_path(asset.hash), patches)
            size_by_asset = _asset_sizes_by_hash(assets_by_pack)
            asset_sizes = {}
            for asset_hash, size in size_by_asset.items():
                asset_sizes[asset_path(asset_hash)] = size
            with self._evictor.make_room(asset_sizes, purpose):
                self._fetch_files(asset_sizes, self._app.limits.connections)
                self._downloads.patches.release(patches.values())
                registration = Registration(
                    item=item,
                    closure=offer.closure,
                    assets=tuple(size_by_asset),
                    envelope=offer.envelope,
                    channel=envelope.channel,
                    basis=playable.basis,
                )
                self._register(registration, playable.content_list)

    def _expect_file(self, pack_hash: str, path: str, patches: Mapping[str, PackPatchRef]) -> None:
        """Count a file towards its pack's progress, and have it tried from its pack's patch, if there is one."""
        self._meter.add_file(pack_hash, path)
        self._downloads.patches.expect(patches.get(pack_hash), [path])

    def _share_of_connections(self) -> int:
        """Return how many connections there are for each running install. More threads would only wait for one."""
        return max(1, self._app.limits.connections // len(self._running))

    def _fetch_files(self, sizes: Mapping[str, int | None], max_threads: int) -> dict[str, bytes]:
        """Fetch files, given as path to size, into the store in parallel. Return their bytes by path."""

        def fetch_file(path: str) -> bytes:
            return self._downloads.fetch_into_store(path, sizes[path])

        paths = list(sizes)
        contents = parallel_map(fetch_file, paths, max_threads)
        return dict(zip(paths, contents, strict=True))

    def _register(self, registration: Registration, content_list: ContentList) -> None:
        """Record that a pack is stored and verified, and copy its item's entry into the list's excerpt."""
        adopted = content_list.adopted
        entry = content_list.entry(registration.item)

        def add_pack(state: State) -> State:
            use_number = use_number_when_stored(state, registration.pack)
            state = state.with_registration(replace(registration, used=use_number))
            return state.with_excerpt_entry(adopted, entry)

        self._store.stage(add_pack)
        if time.monotonic() - self._last_saved > _SAVE_INTERVAL_SECONDS:
            self._last_saved = time.monotonic()
            self._store.save()


def _is_required_fix(target: Target, playable: PlayablePacks) -> bool:
    """Return whether the target is the best usable offer of a required item."""
    is_required = target.item in playable.content_list.required_items
    return is_required and target.offer in playable.usable_offers(target.item)[:1]


def _asset_sizes_by_hash(assets_by_pack: Mapping[str, list[AssetFile]]) -> dict[str, int]:
    sizes = {}
    for assets in assets_by_pack.values():
        for asset in assets:
            sizes[asset.hash] = asset.size
    return sizes
