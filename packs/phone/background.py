"""Starts a phone's background work, and waits for as much of it as the app has time for."""

import threading
import time
from collections.abc import Callable

from packs.phone.app import App
from packs.phone.cdn import Cdn
from packs.phone.check import Asking, Check, Wants
from packs.phone.downloads import Line
from packs.phone.eviction import Sweeper
from packs.phone.loads import send_reports, unsent_reports
from packs.phone.outcome import Outcome, Progress
from packs.phone.store import Store
from packs.phone.threads import in_background

Show = Callable[[Progress], None]

_FRAME_SECONDS = 0.05


class Runner:
    def __init__(self, store: Store, app: App) -> None:
        self._store, self._app = store, app
        self._line = Line(Cdn(app.config.cdn, app.limits), store.files, app.limits)
        self._sweeper = Sweeper(store, app)
        self._threads: list[threading.Thread] = []
        self._reporting = threading.Lock()
        self.latest: Check | None = None

    def start(self, wants: Wants, asking: Asking) -> Check:
        check = Check(self._store, self._app, self._line, self._sweeper)
        if asking is not Asking.NOT:
            self.latest = check

        def work() -> None:
            check.run(wants, asking)
            self._send_reports()

        self._begin(work)
        return check

    def watch(self, check: Check, show: Show | None) -> Outcome:
        """Until the check is done or the deadline has come. `show` is called in this thread, from zero."""
        deadline = time.monotonic() + self._app.limits.splash_seconds
        shown, over = None, False
        while not over:
            over = check.done.wait(_FRAME_SECONDS) or time.monotonic() >= deadline
            if show and (progress := check.meter.read()) and progress != shown:
                if shown is None and progress.done:
                    show(Progress(0, progress.total))
                show(shown := progress)
        return check.outcome()

    def report(self) -> None:
        if self._app.config.reports and unsent_reports(self._store, self._app):
            self._begin(self._send_reports)

    def join(self, timeout: float | None) -> None:
        started = time.monotonic()
        for thread in self._threads:
            thread.join(None if timeout is None else max(0, started + timeout - time.monotonic()))

    def close(self) -> None:
        self._line.cdn.close()

    def _begin(self, work: Callable[[], None]) -> None:
        self._threads = [*filter(threading.Thread.is_alive, self._threads), in_background(work)]

    def _send_reports(self) -> None:
        if url := self._app.config.reports:
            with self._reporting:
                send_reports(self._store, self._app, self._line.cdn, url)
