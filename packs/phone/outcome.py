"""Defines what the app is told during a splash, and at its end."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum

_BYTES_PER_TENTH_MB = 100_000


class Status(StrEnum):
    """How a check has gone."""

    # The newest list is adopted and every wanted pack is whole.
    CURRENT = "current"
    # No head could be read.
    OFFLINE = "offline"
    # A head was read, and what it names has not all arrived or been stored.
    WAITING = "waiting"
    # All is here, but by the phone's clock the head has expired: someone may be withholding newer ones.
    STALE = "stale"
    # The CDN sent something that failed a check.
    UNTRUSTED = "untrusted"


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """The result of a check."""

    status: Status
    # Every item that the phone can play from its store, with its pack hash, whatever the status.
    items: Mapping[str, str]
    formulas: bool
    # Why the status is not `current`, for a log.
    problems: tuple[str, ...] = ()

    @property
    def note(self) -> str | None:
        """Return the note for the menu to show, or None if it needs none."""
        if self.status in (Status.CURRENT, Status.STALE):
            return None
        return "new content waiting"


@dataclass(frozen=True, slots=True)
class Progress:
    """How many bytes a check has downloaded. `done` never falls, and `total` never changes."""

    done: int
    total: int

    @property
    def text(self) -> str:
        """Return the line for the splash screen, in megabytes.

        The total is rounded up and the count is rounded down, so the two are equal only at the end.
        """
        total_tenths = math.ceil(self.total / _BYTES_PER_TENTH_MB)
        done_tenths = self.done // _BYTES_PER_TENTH_MB
        if self.done >= self.total:
            done_tenths = total_tenths
        return f"Downloading new content… {done_tenths / 10:.1f} / {total_tenths / 10:.1f} MB"


ProgressCallback = Callable[[Progress], None]
