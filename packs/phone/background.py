"""Starts a phone's background work, and waits for as much of it as the app has time for."""

import threading
import time
from collections.abc import Callable

from packs.phone.app import App
from packs.phone.cancellation import Cancellation
from packs.phone.cdn import Cdn
from packs.phone.check import Check, HeadRequest
from packs.phone.downloads import PathLocks
from packs.phone.evictor import Evictor
from packs.phone.line import Line, Priority, Turn
from packs.phone.outcome import Outcome, Progress, ProgressCallback
from packs.phone.playable import PlayablePacks
from packs.phone.reports import find_unsent_reports, send_reports
from packs.phone.store import Store
from packs.phone.targets import TargetFinder
from packs.phone.threads import start_thread

# How often a waiting app is told the progress.
_PROGRESS_INTERVAL_SECONDS = 0.05
# How long a cancelled call waits for its check to end. Only a silent server makes that take longer.
_STOPPING_SECONDS = 0.5


class BackgroundWork:
    """Runs one phone's checks and sends its load reports, in background threads."""

    def __init__(self, store: Store, app: App) -> None:
        self._store = store
        self._app = app
        self._cdn = Cdn(app.config.cdn, app.limits)
        self._path_locks = PathLocks()
        self._line = Line()
        self.evictor = Evictor(store, app)
        self._threads: list[threading.Thread] = []
        self._reports_mutex = threading.Lock()
        # The most recent check that asked for the head, but for those of size queries.
        self.latest_check: Check | None = None

    def start_check(
        self,
        find_targets: TargetFinder,
        head_request: HeadRequest,
        priority: Priority,
        cancel: threading.Event | None,
        find_ahead: TargetFinder | None = None,
    ) -> Check:
        """Start a check in the background. When it ends, unsent load reports are sent, and `find_ahead` is fetched.

        Raises Cancelled, and starts nothing, if `cancel` is already set.
        """
        check = self._make_check(priority, Cancellation(cancel))
        check.cancellation.raise_if_requested()
        if head_request is not HeadRequest.NONE:
            self.latest_check = check
        self._start(lambda: self._run_to_end(check, find_targets, head_request, find_ahead))
        return check

    def refresh_list(self, cancel: threading.Event | None) -> None:
        """Bring the kills and the list up to date under the splash's deadline, and fetch no pack. Raises Cancelled."""
        check = self._make_check(Priority.BACKGROUND, Cancellation(cancel))
        check.cancellation.raise_if_requested()
        self._start(lambda: self._run_to_end(check, lambda _: [], HeadRequest.ONCE, None))
        self.wait_for_check(check, None)

    def wait_for_check(self, check: Check, show_progress: ProgressCallback | None) -> Outcome:
        """Wait until the check is done or the splash's deadline has come, and return the outcome.

        `show_progress` is called in this thread whenever the progress changes. Its first call shows zero bytes.
        Raises Cancelled if the app cancels the check meanwhile.
        """
        deadline = time.monotonic() + self._app.limits.splash_seconds
        last_shown = None
        while True:
            is_done = check.done.wait(_PROGRESS_INTERVAL_SECONDS)
            is_too_late = time.monotonic() >= deadline
            if show_progress:
                last_shown = _show_if_changed(check.meter.read(), last_shown, show_progress)
            if check.cancellation.is_requested:
                check.done.wait(_STOPPING_SECONDS)
                check.cancellation.raise_if_requested()
            if is_done or is_too_late:
                check.turn.note_deadline()
                return check.outcome()

    def start_sending_reports(self) -> None:
        """Send the unsent load reports in the background, if there are any."""
        if self._app.config.reports and find_unsent_reports(self._store, self._app):
            self._start(self._send_reports)

    def wait_for_all(self, timeout: float | None) -> None:
        """Wait until all background threads have ended, or for `timeout` seconds in all."""
        started = time.monotonic()
        for thread in self._threads:
            if timeout is None:
                thread.join()
            else:
                seconds_left = started + timeout - time.monotonic()
                thread.join(max(0, seconds_left))

    def close(self) -> None:
        """Make all requests stop, which ends the background threads."""
        self._cdn.close()

    def _make_check(self, priority: Priority, cancellation: Cancellation) -> Check:
        turn = Turn(self._line, priority, cancellation)
        return Check(self._store, self._app, self._cdn, self._path_locks, self.evictor, cancellation, turn)

    def _run_to_end(
        self,
        check: Check,
        find_targets: TargetFinder,
        head_request: HeadRequest,
        find_ahead: TargetFinder | None,
    ) -> None:
        with self._line.use(check.turn):
            check.run(find_targets, head_request)
        self._send_reports()
        if find_ahead is not None and check.has_newest_list:
            self._fetch_ahead(find_ahead, check.cancellation)

    def _fetch_ahead(self, find_targets: TargetFinder, cancellation: Cancellation) -> None:
        """Fetch what the phone will need later. It is a check of its own, so the app sees no progress or status."""
        if self._cdn.closed.is_set() or not self._app.limits.fetch_ahead:
            return
        if not find_targets(PlayablePacks(self._store, self._app)):
            return
        check = self._make_check(Priority.AHEAD, cancellation)
        with self._line.use(check.turn):
            check.run(find_targets, HeadRequest.NONE)
        check.raise_any_bug()

    def _start(self, work: Callable[[], None]) -> None:
        """Run `work` in a new thread, and forget the threads that have ended."""
        threads = [thread for thread in self._threads if thread.is_alive()]
        threads.append(start_thread(work))
        self._threads = threads

    def _send_reports(self) -> None:
        url = self._app.config.reports
        if url:
            with self._reports_mutex:
                send_reports(self._store, self._app, self._cdn, url)


def _show_if_changed(
    progress: Progress | None, last_shown: Progress | None, show_progress: ProgressCallback
) -> Progress | None:
    """Show the progress unless it is already showing. Return what is showing afterwards."""
    if progress is None or progress == last_shown:
        return last_shown
    if last_shown is None and progress.done > 0:
        show_progress(Progress(0, progress.total))
    show_progress(progress)
    return progress
