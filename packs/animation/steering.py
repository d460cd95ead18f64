"""Holds what a game tells a skin about the fighter who wears it: where they are, and what they have just done.

A skin that has been told nothing plays the rig's own loop, as it does in the gate and in previews.
"""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple, Self

from packs.animation.skeleton import Place

# A phone remembers this many ticks of the wearer's path. That is longer than any particle lives.
REMEMBERED_TICKS = 512
# It also remembers this many of the latest times that each event happened.
REMEMBERED_EVENTS = 4


class Move(NamedTuple):
    """Where the wearer's feet are, from a tick on."""

    tick: int
    place: Place


@dataclass(frozen=True, slots=True)
class Steering:
    """The moves and events that a game has reported, in order of time."""

    moves: tuple[Move, ...] = ()
    events: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    @property
    def has_begun(self) -> bool:
        """Return whether the game has reported anything. From then on, the loop's own events do not happen."""
        return bool(self.moves or self.events)

    def with_move(self, tick: int, place: Place) -> Self:
        return replace(self, moves=(*self.moves, Move(tick, place)))

    def with_event(self, tick: int, event: str) -> Self:
        earlier_ticks = [earlier for earlier in self.events.get(event, ()) if earlier < tick]
        ticks = (*earlier_ticks, tick)[-REMEMBERED_EVENTS:]
        return replace(self, events={**self.events, event: ticks})

    def place_at(self, tick: int) -> Place | None:
        """Return where the wearer is, or None if they have never moved. The oldest remembered place holds."""
        if not self.moves:
            return None
        oldest_tick = max(self.moves[0].tick, self.moves[-1].tick - REMEMBERED_TICKS + 1)
        moves_made = bisect_right(self.moves, max(tick, oldest_tick), key=attrgetter("tick"))
        return self.moves[moves_made - 1].place
