"""Remembers the ticks at which signals changed."""

from bisect import bisect_right
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

_TICK = attrgetter("tick")


class Change(NamedTuple):
    """A signal took a new value at a tick."""

    tick: int
    name: str
    value: int


class SignalLog:
    """The changes of named values, oldest first. Every value is 0 until its first change."""

    def __init__(self) -> None:
        self._changes: list[Change] = []
        self._latest: Mapping[str, int] = {}

    def note(self, tick: int, values: Mapping[str, int]) -> None:
        """Record the values at a tick, which must be later than any before. The log keeps `values`."""
        if values == self._latest:
            return
        for name, value in values.items():
            if value != self._latest.get(name, 0):
                self._changes.append(Change(tick, name, value))
        self._latest = values

    def between(self, first_tick: int, last_tick: int) -> list[Change]:
        """Return the changes from one tick to another, both included."""
        start = bisect_right(self._changes, first_tick - 1, key=_TICK)
        end = bisect_right(self._changes, last_tick, key=_TICK)
        return self._changes[start:end]
