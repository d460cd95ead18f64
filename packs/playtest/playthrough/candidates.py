"""Keeps the moves that a search has yet to try, and says which is next.

Two strategies take turns, each for as many ticks of play as the other has had:

- The curious one tries everything, and tires of whatever it has tried much. It finds ways round.
- The patient one only waits and follows the graph's advice, from as near to the goal as it has got. It finds the
  moment at which a lift comes, or a door opens.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from packs.playtest.piloting.moves import Follow, Hop, Move, Run, Wait
from packs.playtest.playthrough.rehearsal import Moment
from packs.playtest.playthrough.setbacks import Setback
from packs.runtime.points import Point

# What a move is charged, in ticks, for each time that its like was tried within a square of the side `_NEAR_BY`.
_ADVISED_NEAR_BY = 3
_IMPROVISED_NEAR_BY = 25
_NEAR_BY = 2000
# A move whose charges have grown by more than this since it was queued goes back into the queue.
_STALE = 40


@dataclass(slots=True, eq=False)
class Node:
    """A moment at which the fighter can choose its next move."""

    moment: Moment
    position: Point
    # Moments that share a place offer the same moves.
    place: Hashable
    # The time spent in getting here. Waiting counts half, since it is safe.
    effort: int
    ticks_to_goal: int
    has_waited: bool = False
    # What first went wrong with a move from here.
    setback: Setback | None = None


@dataclass(slots=True, eq=False)
class Candidate:
    """A move from a node. `cost` is what is still to come after it, and any penalty. The cheapest goes first."""

    node: Node
    move: Move
    cost: int
    # The charges that it had when it was last queued.
    charges: int = 0
    is_tried: bool = False


_Queue = list[tuple[int, int, Candidate]]


class Candidates:
    """The queues of both strategies."""

    def __init__(self) -> None:
        self._curious: _Queue = []
        self._patient: _Queue = []
        self._order = count()
        self._penalties: Counter[tuple[Hashable, Move]] = Counter()
        self._tries: Counter[Hashable] = Counter()
        # How many more ticks the patient strategy has played than the curious one.
        self._patient_lead = 0
        self._is_patient_turn = False

    def add(self, node: Node, move: Move, cost: int, *, advised: bool) -> None:
        """Queue a move. The patient strategy sees it only if it is `advised`."""
        candidate = Candidate(node, move, cost)
        self._queue_for_curious(candidate)
        if advised:
            # Of equals the newest goes first, so that it waits on in one place, and not a little in each.
            heappush(self._patient, (cost, -next(self._order), candidate))

    def take(self) -> Candidate | None:
        """Return the next move to try, or None if none is left."""
        candidate = None
        if self._patient_lead <= 0:
            candidate = self._take_patient()
        self._is_patient_turn = candidate is not None
        candidate = candidate or self._take_curious()
        if candidate:
            candidate.is_tried = True
            if not isinstance(candidate.move, Wait):
                self._tries[_sort_of(candidate)] += 1
        return candidate

    def count_ticks(self, ticks: int) -> None:
        """Charge the ticks that the last move took to play to the strategy that chose it."""
        if self._is_patient_turn:
            self._patient_lead += ticks
        else:
            self._patient_lead -= ticks

    def penalise(self, node: Node, move: Move, ticks: int) -> None:
        """Make a move less attractive from every node in the same place."""
        self._penalties[node.place, move] += ticks

    def _take_patient(self) -> Candidate | None:
        while self._patient:
            _, _, candidate = heappop(self._patient)
            if not candidate.is_tried:
                return candidate
        return None

    def _take_curious(self) -> Candidate | None:
        while self._curious:
            _, _, candidate = heappop(self._curious)
            if candidate.is_tried:
                continue
            if self._charges(candidate) <= candidate.charges + _STALE:
                return candidate
            self._queue_for_curious(candidate)
        return None

    def _queue_for_curious(self, candidate: Candidate) -> None:
        candidate.charges = self._charges(candidate)
        priority = candidate.node.effort + candidate.cost + candidate.charges
        heappush(self._curious, (priority, next(self._order), candidate))

    def _charges(self, candidate: Candidate) -> int:
        """Return what a move is charged for having been tried from its place before, and its like from near by."""
        move = candidate.move
        per_try = _IMPROVISED_NEAR_BY
        if isinstance(move, Follow) or (isinstance(move, Run) and not move.improvised):
            per_try = _ADVISED_NEAR_BY
        return self._penalties[candidate.node.place, move] + per_try * self._tries[_sort_of(candidate)]


def _sort_of(candidate: Candidate) -> Hashable:
    """Return what moves that are much alike share: their sort, and the few metres in which they start."""
    x, y = candidate.node.position
    move = candidate.move
    sort: Hashable = type(move).__name__
    if isinstance(move, Follow):
        sort = move.link.target
    elif isinstance(move, Run):
        sort = (move.improvised, move.x > x)
    elif isinstance(move, Hop):
        sort = move.x > x
    return x // _NEAR_BY, y // _NEAR_BY, sort
