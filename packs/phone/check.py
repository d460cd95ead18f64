"""One check for new content. It runs to its end in the background, however long the app waits for it."""

import threading
from collections.abc import Callable
from enum import Enum, auto

from packs.phone.app import App
from packs.phone.downloads import Downloads, Line
from packs.phone.eviction import Sweeper
from packs.phone.install import SETBACKS, Installer, Target
from packs.phone.outcome import Outcome, Status
from packs.phone.playable import Shelf
from packs.phone.progress import Meter
from packs.phone.refresh import Refresh
from packs.phone.store import Store
from packs.wire.errors import WireError
from packs.wire.head import Head

# Names the offers that a check is for, once the newest list is adopted.
Wants = Callable[[Shelf], list[Target]]


class Asking(Enum):
    """How hard a check asks for the head. A room with no internet should not wait out the retries."""

    WITH_RETRIES = auto()
    ONCE = auto()
    NOT = auto()


class Check:
    def __init__(self, store: Store, app: App, line: Line, sweeper: Sweeper) -> None:
        self._store, self._app, self._sweeper = store, app, sweeper
        self.meter = Meter()
        self.done = threading.Event()
        downloads = Downloads(line, self.meter.arrived)
        self._refresh = Refresh(store, app, downloads, sweeper)
        self._installer = Installer(store, app, downloads, sweeper, self.meter)
        self._head: Head | None = None
        self._setback: Exception | None = None
        self._bug: Exception | None = None

    def run(self, wants: Wants, asking: Asking) -> None:
        try:
            self._run(wants, asking)
        except Exception as error:
            self._bug = error
        finally:
            self.done.set()

    def outcome(self) -> Outcome:
        """How things stand now, whether or not the check is done."""
        if self._bug:
            raise self._bug
        done = self.done.is_set()
        self._store.save()
        setbacks = [self._setback, self._store.failure, *self._installer.setbacks.copy().values()]
        problems = [str(setback) for setback in setbacks if setback]
        if any(isinstance(setback, WireError) for setback in setbacks):
            status = Status.UNTRUSTED
        elif self._head is None:
            status, problems = Status.OFFLINE, problems or ["the CDN has not answered in time"]
        elif problems or not done:
            status, problems = Status.WAITING, problems or ["downloads are still going on"]
        elif self._app.clock() > self._head.expires:
            status, problems = Status.STALE, ["by this phone's clock, the newest head has expired"]
        else:
            status = Status.CURRENT
        shelf = Shelf(self._store, self._app)
        return Outcome(status=status, items=shelf.items(), formulas=shelf.formulas, problems=tuple(problems))

    def _run(self, wants: Wants, asking: Asking) -> None:
        before = Shelf(self._store, self._app)
        # Hash the store before waiting on the network, so that none of it is left for the deadline.
        before.items()
        try:
            if asking is not Asking.NOT:
                self._head = head = self._refresh.read_head(retry=asking is Asking.WITH_RETRIES)
                self._refresh.apply_kills(head)
                self._refresh.adopt_list(head)
            self._fetch(wants)
        except SETBACKS as error:
            self._setback = error
        self._sweeper.remove_dead()
        after = self._store.state
        if (after.adopted, after.registered) != (before.state.adopted, before.state.registered):
            self._sweeper.trim()
        self._store.save()

    def _fetch(self, wants: Wants) -> None:
        shelf = Shelf(self._store, self._app)
        targets: dict[tuple[str, str], Target] = {}
        for target in wants(shelf):
            targets.setdefault(target.key, target)
        lacking = [target for target in targets.values() if not shelf.up_to_date(target.item, target.offer)]
        if lacking:
            with self._store.lease([pack for _, pack in targets]):
                self._installer.install(lacking, shelf)
