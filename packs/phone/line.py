"""Shares the phone's network line, so that what the player waits for arrives first.

1. Between checks: a check pauses its packs while a check of a higher priority runs. It drops their connections,
   and later resumes from the partial files. Heads, kills and lists never pause.
2. Within a check: packs start in order, and only as many together as fit the window.
3. What has received nothing for a while holds up nothing else.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from itertools import accumulate

from packs.phone.cancellation import Cancellation

# A pack shares the line with at most this many bytes. It is large enough to keep a fast line busy.
_WINDOW_BYTES = 2_500_000
_QUIET_SECONDS = 2.0
_POLL_SECONDS = 0.05


class Priority(IntEnum):
    """How urgently the player waits for a check."""

    # What the phone fetches ahead of need, such as a preload.
    AHEAD = -1
    BACKGROUND = 0
    # A fetch or a join whose call has returned at its deadline.
    OVERDUE = 1
    SPLASH = 2
    FETCH = 3
    ROOM = 4


class Paused(Exception):
    """A more urgent check needs the line. What has arrived is kept."""


class Line:
    """Knows the running checks of one phone."""

    def __init__(self) -> None:
        self._mutex = threading.Lock()
        # The set is replaced and never changed, so any thread may read it without the mutex.
        self.turns: frozenset[Turn] = frozenset()

    @contextmanager
    def use(self, turn: "Turn") -> Iterator[None]:
        """Count a check as running for the `with` block."""
        with self._mutex:
            self.turns |= {turn}
        try:
            yield
        finally:
            with self._mutex:
                self.turns -= {turn}


class Turn:
    """One check's claim on the line."""

    def __init__(self, line: Line, priority: Priority, cancellation: Cancellation) -> None:
        self._line = line
        self._priority = priority
        self._cancellation = cancellation
        self._last_active = time.monotonic()
        self._may_pause = False

    @property
    def is_quiet(self) -> bool:
        """Return whether the check has for a while neither sent a request nor received a byte."""
        return time.monotonic() - self._last_active > _QUIET_SECONDS

    @property
    def is_ahead(self) -> bool:
        """Return whether the check fetches ahead of need, so that it must take room from nothing."""
        return self._priority is Priority.AHEAD

    def note_activity(self) -> None:
        self._last_active = time.monotonic()

    def note_deadline(self) -> None:
        """Lower the priority, because the app's call has stopped waiting."""
        if self._priority >= Priority.FETCH:
            self._priority = Priority.OVERDUE
        else:
            self._priority = Priority.BACKGROUND

    def wait_to_fetch_packs(self) -> None:
        """Wait until no more urgent check needs the line. From now on, this check can be paused."""
        self._may_pause = True
        self.note_activity()
        while self._is_outranked():
            self._cancellation.raise_if_requested()
            time.sleep(_POLL_SECONDS)
            self.note_activity()

    def raise_if_paused(self) -> None:
        if self._may_pause and self._is_outranked():
            raise Paused

    def _is_outranked(self) -> bool:
        return any(other._priority > self._priority and not other.is_quiet for other in self._line.turns)


class Window:
    """Starts a check's downloads in order. It counts their bytes from the first one that has not ended."""

    def __init__(self, sizes: Sequence[int], turn: Turn) -> None:
        self._bytes_before = list(accumulate(sizes, initial=0))
        self._turn = turn
        self._condition = threading.Condition()
        self._first = 0
        self._started_count = 0
        self._ended: set[int] = set()

    @contextmanager
    def admit(self, index: int) -> Iterator[None]:
        """Wait until the download at `index` fits the window, and count it as running for the `with` block."""
        with self._condition:
            while not self._fits(index):
                if self._turn.is_quiet:
                    self._move_to(self._started_count)
                    self._turn.note_activity()
                else:
                    self._condition.wait(_POLL_SECONDS)
            self._started_count = max(self._started_count, index + 1)
        try:
            yield
        finally:
            with self._condition:
                self._ended.add(index)
                self._move_to(self._first)

    def _fits(self, index: int) -> bool:
        if index <= self._first:
            return True
        return self._bytes_before[index + 1] - self._bytes_before[self._first] <= _WINDOW_BYTES

    def _move_to(self, index: int) -> None:
        """Begin the window at the first download from `index` on that has not ended."""
        while index in self._ended:
            index += 1
        self._first = index
        self._condition.notify_all()
