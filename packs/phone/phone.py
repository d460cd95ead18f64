"""The phone, as the app sees it."""

import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Self

from packs.phone.app import App, Limits, item_names
from packs.phone.background import Runner, Show
from packs.phone.check import Asking, Check
from packs.phone.install import Target
from packs.phone.loads import Load, unsent_reports
from packs.phone.outcome import Outcome
from packs.phone.playable import Shelf
from packs.phone.room_member import Seat
from packs.phone.rooms import Table
from packs.phone.store import Store
from packs.phone.wants import best_offers, repairs
from packs.wire.config import Config
from packs.wire.offers import Device
from packs.wire.root import Root


class Phone:
    """One run of the app. No method raises for anything that a network, a CDN or a disk does."""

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
        """`store` is the phone's own folder. `shipped` is a filled store inside the app, and is only read."""
        self._app = App(
            config=config, device=device, owned=set(item_names(owned)), limits=limits or Limits(), clock=clock
        )
        self._store = Store(
            Path(store), Root.trusted(config.root), config.channel, Path(shipped) if shipped else None
        )
        self._runner = Runner(self._store, self._app)

    def splash(self, *, want: Collection[str] = (), progress: Show | None = None) -> Outcome:
        """Check for new content, and fetch the required items, the owned ones and those in `want`.

        It returns within `Limits.splash_seconds`. What is left by then goes on in the background.
        """
        self._store.doubt()
        return self._runner.watch(self._check(item_names(want)), progress)

    def resume(self) -> None:
        """The same check, all in the background: for when the app comes back to the front."""
        self._check(())

    def fetch(self, *items: str, progress: Show | None = None) -> Outcome:
        """Fetch on-demand items ahead of whatever else is downloading, under the splash's deadline."""
        want = item_names(items)
        check = self._runner.start(lambda shelf: self._asked_for(shelf, want), Asking.WITH_RETRIES)
        return self._runner.watch(check, progress)

    def wait(self, timeout: float | None = None) -> Outcome | None:
        """Wait for the background work. The result is that of the latest check, if there has been one."""
        self._runner.join(timeout)
        return self._runner.latest.outcome() if self._runner.latest else None

    def own(self, *items: str) -> None:
        """The player has bought these: from the next check on they are fetched, and never evicted."""
        self._app.owned.update(item_names(items))

    def items(self) -> dict[str, str]:
        """Item to pack hash, for all that can be played now."""
        return Shelf(self._store, self._app).items()

    def skipped(self, *want: str) -> dict[str, str]:
        """Item to reason, for the required, owned and `want` items of which this phone may take no offer."""
        shelf = Shelf(self._store, self._app)
        items = sorted({*shelf.catalogue.required, *self._app.owned, *item_names(want)})
        return {item: skip.value for item in items if (skip := shelf.why_none(item))}

    @property
    def formulas(self) -> bool:
        """When False, the game uses each formula's `else`."""
        return Shelf(self._store, self._app).formulas

    @property
    def unsent_reports(self) -> int:
        return len(unsent_reports(self._store, self._app))

    def load(self, item: str) -> Load:
        """Hand out an item's pack, and count a load for the game to confirm. Raises NotPlayable."""
        return Load(item, lambda shelf: shelf.playing(item), self._store, self._app, self._runner.report)

    def join(self, table: Table, *, sim_version: int, progress: Show | None = None) -> Seat:
        """Check for new content and fetch the table's packs, under the splash's deadline. It never fails."""
        return Seat(self._store, self._app, self._runner, sim_version, table, progress)

    def close(self) -> None:
        """Stop the background work. The next run resumes it."""
        self._runner.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check(self, want: Collection[str]) -> Check:
        def wants(shelf: Shelf) -> list[Target]:
            needed = best_offers(shelf, [*shelf.catalogue.required, *sorted(self._app.owned)])
            return needed + self._asked_for(shelf, want) + repairs(shelf)

        return self._runner.start(wants, Asking.WITH_RETRIES)

    def _asked_for(self, shelf: Shelf, items: Collection[str]) -> list[Target]:
        """To ask for an item is to use it, as far as eviction goes."""
        targets = best_offers(shelf, items)
        self._store.stage(lambda state: state.with_use([target.offer.pack for target in targets]))
        return targets
