"""Finds all that can be reached from some places, in a graph of any kind."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Place = TypeVar("_Place")


def flood_fill(
    starts: Iterable[_Place], neighbours_of: Callable[[_Place], Iterable[_Place]]
) -> dict[_Place, None]:
    """Return the starts, their neighbours, the neighbours of those, and so on, as a set that keeps that order."""
    reached = dict.fromkeys(starts)
    queue = list(reached)
    for place in queue:
        for neighbour in neighbours_of(place):
            if neighbour not in reached:
                reached[neighbour] = None
                queue.append(neighbour)
    return reached
