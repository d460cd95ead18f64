"""Tells the threads of a check that the app has cancelled it."""

import threading

from packs.phone.errors import Cancelled


class Cancellation:
    """Watches the app's event for one check. Once seen, a cancellation lasts even if the app clears the event."""

    def __init__(self, event: threading.Event | None) -> None:
        if event is not None and not isinstance(event, threading.Event):
            raise TypeError(f"`cancel` is {event!r}: give a threading.Event, and set it to cancel")
        self._event = event
        self._was_seen = False

    @property
    def is_requested(self) -> bool:
        """Return whether the app has cancelled the check."""
        if self._event is not None and self._event.is_set():
            self._was_seen = True
        return self._was_seen

    def raise_if_requested(self) -> None:
        if self.is_requested:
            raise Cancelled("the check was cancelled")
