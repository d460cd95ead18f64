"""What the app is told during a splash, and at its end."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

_TENTH_MB = 100_000


class Status(StrEnum):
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
    status: Status
    # Item to pack hash: all that the phone can play from its store, whatever the status.
    items: Mapping[str, str]
    formulas: bool
    # Why the status is not `current`, for a log.
    problems: tuple[str, ...] = ()

    @property
    def note(self) -> str | None:
        """What the menu shows."""
        return None if self.status in (Status.CURRENT, Status.STALE) else "new content waiting"


@dataclass(frozen=True, slots=True)
class Progress:
    """In bytes. `done` never falls, and `total` never changes."""

    done: int
    total: int

    @property
    def text(self) -> str:
        """The total rounds up and the count down, so the two agree only at the end."""
        total = -(-self.total // _TENTH_MB)
        done = total if self.done >= self.total else self.done // _TENTH_MB
        return f"Downloading new content… {done / 10:.1f} / {total / 10:.1f} MB"
