"""Defines `Phone`, the class that the app calls."""

import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Self

from packs.phone.app import App, Limits, copy_item_names, with_audience
from packs.phone.background import BackgroundWork
from packs.phone.check import Check, HeadRequest
from packs.phone.eviction_rules import mark_used
from packs.phone.line import Priority
from packs.phone.loads import Load
from packs.phone.outcome import Outcome, ProgressCallback
from packs.phone.playable import PlayablePacks
from packs.phone.reports import find_unsent_reports
from packs.phone.rooms import Table
from packs.phone.seat import Seat
from packs.phone.store import Store
from packs.phone.targets import (
    Target,
    TargetFinder,
    find_best_targets,
    find_download_sizes,
    find_repair_targets,
    find_targets_ahead,
)
from packs.wire.config import Config
from packs.wire.offers import Device, Offer
from packs.wire.root import Root


class Phone:
    """Gets content for one run of the app. No method raises for anything that a network, a CDN or a disk does."""

    def __init__(
        self,
        config: Config,
        store: Path | str,
        device: Device,
        *,
        owned: Collection[str] = (),
        shipped: Path | str | None = None,
        limits: Limits | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """Open the phone's own folder, `store`. `shipped` is a filled store inside the app, and is only read."""
        owned_items = set(copy_item_names(owned))
        device = with_audience(device, device.region, device.app_version, device.tags)
        if limits is None:
            limits = Limits()
        shipped_folder = None
        if shipped:
            shipped_folder = Path(shipped)
        self._app = App(config=config, device=device, owned=owned_items, limits=limits, clock=clock)
        self._store = Store(Path(store), Root.trusted(config.root), config.channel, shipped_folder)
        self._background = BackgroundWork(self._store, self._app)

    def splash(
        self,
        *,
        want: Collection[str] = (),
        progress: ProgressCallback | None = None,
        cancel: threading.Event | None = None,
    ) -> Outcome:
        """Check for new content, and fetch the required items, the owned ones and those in `want`.

        It returns within `Limits.splash_seconds`. What is left by then goes on in the background.
        Setting `cancel` stops the downloads, in the background too. If this call is still waiting, it raises Cancelled.
        """
        self._store.schedule_verification()
        check = self._start_full_check(copy_item_names(want), Priority.SPLASH, cancel)
        return self._background.wait_for_check(check, progress)

    def resume(self) -> None:
        """Run the splash's check wholly in the background. Call it when the app comes back to the front."""
        self._start_full_check((), Priority.BACKGROUND, None)

    def fetch(
        self, *items: str, progress: ProgressCallback | None = None, cancel: threading.Event | None = None
    ) -> Outcome:
        """Fetch on-demand items ahead of all else but a room's packs. It ends and is cancelled as `splash` is."""
        wanted_items = copy_item_names(items)

        def find_targets(playable: PlayablePacks) -> list[Target]:
            return self._request_items(playable, wanted_items)

        def find_ahead(playable: PlayablePacks) -> list[Target]:
            return find_targets_ahead(playable, wanted_items)

        check = self._background.start_check(
            find_targets, HeadRequest.WITH_RETRIES, Priority.FETCH, cancel, find_ahead
        )
        return self._background.wait_for_check(check, progress)

    def splash_size(self, *, want: Collection[str] = (), cancel: threading.Event | None = None) -> int:
        """Return the bytes that `splash` would show as its total, and fetch no pack.

        It first asks the CDN for the newest list. With no answer it goes by the stored list, and with neither it is 0.
        """
        wanted_items = copy_item_names(want)

        def find_targets(playable: PlayablePacks) -> list[Target]:
            items = [*self._needed_items(playable), *wanted_items]
            return find_best_targets(playable, items) + find_repair_targets(playable)

        return self._measure(find_targets, cancel)

    def download_size(self, *items: str, cancel: threading.Event | None = None) -> int:
        """Return the bytes that `fetch` would show as its total, in the way of `splash_size`."""
        wanted_items = copy_item_names(items)
        return self._measure(lambda playable: find_best_targets(playable, wanted_items), cancel)

    def clear_unused(self) -> int:
        """Remove unfinished downloads, and each pack that is not required, owned or in use. Return the bytes freed."""
        return self._background.evictor.clear_unused()

    def wait(self, timeout: float | None = None) -> Outcome | None:
        """Wait for the background work. Return the latest check's outcome, or None if there was no check."""
        self._background.wait_for_all(timeout)
        check = self._background.latest_check
        if check is None:
            return None
        return check.outcome()

    def own(self, *items: str) -> None:
        """Record that the player has bought these items. Later checks fetch them, and never evict them."""
        self._app.owned.update(copy_item_names(items))

    def set_audience(self, *, region: str | None, app_version: str | None, tags: Collection[str]) -> None:
        """Replace what the `Device` said of these three, for example after a login. It makes no request.

        It decides at once what can be played, but for packs that are loaded. The next check fetches what is lacking.
        """
        self._app.device = with_audience(self._app.device, region, app_version, tags)

    def items(self) -> dict[str, str]:
        """Return every item that can be played at this moment, with the hash of its pack."""
        return PlayablePacks(self._store, self._app).items()

    def ends(self) -> dict[str, int]:
        """Return the playable items whose pack has a planned end, with that time in Unix seconds."""
        offers = PlayablePacks(self._store, self._app).offers_to_play()
        return {item: offer.until for item, offer in offers.items() if offer.until is not None}

    def skipped(self, *want: str) -> dict[str, str]:
        """Return the required, owned and `want` items that have no usable offer, or no room, with the reasons."""
        playable = PlayablePacks(self._store, self._app)
        items = {*self._needed_items(playable), *copy_item_names(want)}
        reasons = {}
        for item in sorted(items):
            reason = playable.why_item_is_skipped(item)
            if reason is not None:
                reasons[item] = reason.value
            elif self._background.evictor.had_no_room_for(item, playable):
                reasons[item] = "no-room"
        return reasons

    @property
    def formulas(self) -> bool:
        """Return whether formulas are on. When they are off, the game uses each formula's `else`."""
        return PlayablePacks(self._store, self._app).formulas

    @property
    def unsent_reports(self) -> int:
        """Return how many load reports the registry has not yet accepted."""
        return len(find_unsent_reports(self._store, self._app))

    def load(self, item: str) -> Load:
        """Hand out an item's pack, and count a load for the game to confirm. Raises NotPlayable."""

        def find_offer(playable: PlayablePacks) -> Offer | None:
            return playable.find_offer_to_play(item)

        return Load(item, find_offer, self._store, self._app, self._background.start_sending_reports)

    def join(
        self,
        table: Table,
        *,
        sim_version: int,
        progress: ProgressCallback | None = None,
        cancel: threading.Event | None = None,
    ) -> Seat:
        """Check for new content and fetch the table's packs, under the splash's deadline. It raises only Cancelled."""
        return Seat(self._store, self._app, self._background, sim_version, table, progress, cancel)

    def close(self) -> None:
        """Stop the background work. The next run resumes it."""
        self._background.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_full_check(
        self, wanted_items: Collection[str], priority: Priority, cancel: threading.Event | None
    ) -> Check:
        """Start a check that fetches the required, owned and wanted items, and repairs the stored packs."""

        def find_targets(playable: PlayablePacks) -> list[Target]:
            targets = find_best_targets(playable, self._needed_items(playable))
            targets.extend(self._request_items(playable, wanted_items))
            targets.extend(find_repair_targets(playable))
            return targets

        def find_ahead(playable: PlayablePacks) -> list[Target]:
            items = [*self._needed_items(playable), *wanted_items, *sorted(playable.state.stored_items())]
            return find_targets_ahead(playable, dict.fromkeys(items))

        return self._background.start_check(
            find_targets, HeadRequest.WITH_RETRIES, priority, cancel, find_ahead
        )

    def _needed_items(self, playable: PlayablePacks) -> list[str]:
        """Return the required and the owned items, which every splash fetches."""
        return playable.content_list.required_items + sorted(self._app.owned)

    def _measure(self, find_targets: TargetFinder, cancel: threading.Event | None) -> int:
        """Adopt the newest list, and return how many bytes of these targets the phone lacks."""
        self._background.refresh_list(cancel)
        playable = PlayablePacks(self._store, self._app)
        sizes = find_download_sizes(playable, find_targets(playable), self._app.device.platform)
        return sum(size.download for size in sizes.values())

    def _request_items(self, playable: PlayablePacks, items: Collection[str]) -> list[Target]:
        """Return the best offers of items that the app asked for by name, and mark their packs as used."""
        targets = find_best_targets(playable, items)
        pack_hashes = [target.offer.pack for target in targets]
        self._store.stage(lambda state: mark_used(state, pack_hashes))
        return targets


class InspectedPhone(Phone):
    """Also tells `studio phone sync` what a game has no need to know."""

    def preloaded(self) -> dict[str, str]:
        """Return the items whose preload the phone holds, with the hash of that pack."""
        return PlayablePacks(self._store, self._app).preloaded()


class FillingPhone(Phone):
    """Fills a store to ship inside the app. It takes no offer that ends, and fetches nothing ahead."""

    def __init__(self, config: Config, store: Path, device: Device, *, splash_seconds: float) -> None:
        super().__init__(
            config, store, device, limits=Limits(splash_seconds=splash_seconds, fetch_ahead=False)
        )
        self._app.is_filling = True
