"""Dijkstra's algorithm, for every search for the quickest way through a map."""

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Generic, TypeVar

_State = TypeVar("_State")


class ShortestPaths(Generic[_State]):
    """A search that visits each place once, by the quickest way to it.

    Add the starts, then loop over the search. Inside the loop, add each place that can be reached next.
    Of two ways that take the same time, the one that was added first wins, so the result is always the same.
    """

    def __init__(self) -> None:
        self._queue: list[tuple[int, int, Hashable, _State]] = []
        self._order = count()
        self._visited: set[Hashable] = set()

    def add(self, ticks: int, place: Hashable, state: _State) -> None:
        """Offer a way to a place. `ticks` counts from the start, and `state` is handed back if this way wins."""
        if place not in self._visited:
            heappush(self._queue, (ticks, next(self._order), place, state))

    def __iter__(self) -> Iterator[tuple[int, _State]]:
        """Yield the ticks and the state of the quickest way to each place, nearest place first."""
        while self._queue:
            ticks, _, place, state = heappop(self._queue)
            if place not in self._visited:
                self._visited.add(place)
                yield ticks, state
