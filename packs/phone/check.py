"""Runs one check for new content."""

import threading
from enum import Enum, auto

from packs.phone.app import App
from packs.phone.cancellation import Cancellation
from packs.phone.cdn import Cdn
from packs.phone.downloads import Downloads, PathLocks
from packs.phone.errors import EXPECTED_ERRORS, is_disk_full
from packs.phone.evictor import Evictor
from packs.phone.install import Installer
from packs.phone.line import Turn
from packs.phone.outcome import Outcome, Status
from packs.phone.playable import PlayablePacks
from packs.phone.progress import ProgressMeter
from packs.phone.refresh import Refresh
from packs.phone.store import Store
from packs.phone.targets import TargetFinder, without_repeats
from packs.wire.errors import WireError
from packs.wire.head import Head


class HeadRequest(Enum):
    """How a check asks for the head. A room asks only once, so that with no internet it waits for no retries."""

    WITH_RETRIES = auto()
    ONCE = auto()
    NONE = auto()


class Check:
    """Reads the head, applies the kills, adopts the list, fetches packs, and then evicts.

    A check runs to its end in the background, however long the app waits for it, unless the app cancels it.
    """

    def __init__(
        self,
        store: Store,
        app: App,
        cdn: Cdn,
        path_locks: PathLocks,
        evictor: Evictor,
        cancellation: Cancellation,
        turn: Turn,
    ) -> None:
        self.cancellation = cancellation
        self.turn = turn
        self.meter = ProgressMeter()
        self.done = threading.Event()
        self._store = store
        self._app = app
        self._evictor = evictor
        downloads = Downloads(cdn, store.files, app.limits, path_locks, self.meter, cancellation, turn)
        self._refresh = Refresh(store, app, downloads, evictor)
        self._installer = Installer(store, app, downloads, evictor, self.meter)
        self._head: Head | None = None
        # An error of the network, the CDN or the disk that ended the check early.
        self._expected_error: Exception | None = None
        # Any other error is a bug. `outcome` raises it in the app's thread.
        self._unexpected_error: Exception | None = None

    def run(self, find_targets: TargetFinder, head_request: HeadRequest) -> None:
        """Run the whole check in this thread, and then set `done`. Errors are kept for `outcome`."""
        try:
            self._run_steps(find_targets, head_request)
        except Exception as error:
            self._unexpected_error = error
        finally:
            self.done.set()

    @property
    def has_newest_list(self) -> bool:
        """Return whether the check has read the head and adopted its list."""
        return self._head is not None and self._expected_error is None

    def raise_any_bug(self) -> None:
        """Raise the error that ended the check, unless it came from the network, the CDN or the disk."""
        if self._unexpected_error is not None:
            raise self._unexpected_error

    def outcome(self) -> Outcome:
        """Return the status and the playable items at this moment, even if the check is not done."""
        self.raise_any_bug()
        is_done = self.done.is_set()
        self._store.save()
        status, problems = self._find_status(is_done)
        playable = PlayablePacks(self._store, self._app)
        return Outcome(status=status, items=playable.items(), formulas=playable.formulas, problems=problems)

    def _find_status(self, is_done: bool) -> tuple[Status, tuple[str, ...]]:
        """Return the status, and the reasons why it is not `current`."""
        errors = self._errors_so_far()
        problems = tuple(map(str, errors))
        for error in errors:
            if isinstance(error, WireError):
                return Status.UNTRUSTED, problems
        if self._head is None:
            if problems:
                return Status.OFFLINE, problems
            return Status.OFFLINE, ("the CDN has not answered in time",)
        if problems:
            return Status.WAITING, problems
        if not is_done:
            return Status.WAITING, ("downloads are still going on",)
        if self._app.clock() > self._head.expires:
            return Status.STALE, ("by this phone's clock, the newest head has expired",)
        return Status.CURRENT, ()

    def _errors_so_far(self) -> list[Exception]:
        errors = []
        for error in (self._expected_error, self._store.save_error):
            if error is not None:
                errors.append(error)
        return errors + self._installer.errors()

    def _run_steps(self, find_targets: TargetFinder, head_request: HeadRequest) -> None:
        self._evictor.forget_full_disk()
        before = PlayablePacks(self._store, self._app)
        # This hashes the store's files before waiting on the network, so that none is left for the deadline.
        before.items()
        earlier_flush_error = self._store.files.flush_error
        try:
            if head_request is not HeadRequest.NONE:
                self._head = self._refresh.read_head(retry=head_request is HeadRequest.WITH_RETRIES)
                self._refresh.apply_kills(self._head)
                self._adopt_list(self._head)
            self._fetch_targets(find_targets)
        except EXPECTED_ERRORS as error:
            self._expected_error = error
        if self._expected_error is None and self._store.files.flush_error is not earlier_flush_error:
            self._expected_error = self._store.files.flush_error
        self._evictor.clean_up_after_check(before.state, self._expected_error)
        self._store.save()

    def _adopt_list(self, head: Head) -> None:
        """Adopt the head's list. If a page finds the disk full, try once more, which evicts for it."""
        try:
            self._refresh.adopt_list(head)
        except OSError as error:
            if not is_disk_full(error):
                raise
            self._evictor.note_full_disk()
            self._refresh.adopt_list(head)

    def _fetch_targets(self, find_targets: TargetFinder) -> None:
        """Install the targets that are not up to date. Meanwhile, only a target fetched ahead can be evicted."""
        playable = PlayablePacks(self._store, self._app)
        targets = without_repeats(find_targets(playable))
        to_install = []
        for target in targets:
            if not playable.is_up_to_date(target.item, target.offer):
                to_install.append(target)
        if not to_install:
            return
        if self.turn.is_ahead:
            self._installer.install_all(to_install, playable)
            self._store.save()
            return
        with self._store.lease([target.offer.pack for target in targets]):
            self._installer.install_all(to_install, playable)
