"""Searches for the moves that take one fighter to a goal, alive and with time to spare.

The navigation graph only gives advice: which move to try next, and how far a place is from the goal. Every move is
then played in the running map. The search is best first, and plays a move only when its turn comes.
"""

from collections.abc import Hashable, Mapping

from packs.base.units import TICKS_PER_SECOND
from packs.playtest.piloting.guide import Directions, Guide, Option
from packs.playtest.piloting.moves import Follow, Move, Run, Strike, Wait
from packs.playtest.piloting.obstacles import blocker_of, health_of
from packs.playtest.playthrough.attempts import Attempts
from packs.playtest.playthrough.candidates import Candidates, Node
from packs.playtest.playthrough.goals import Goal
from packs.playtest.playthrough.proposals import (
    GREED,
    IMPROVISED,
    WAIT,
    Proposal,
    improvised_proposals,
    proposals_from_graph,
)
from packs.playtest.playthrough.rehearsal import Moment, Rehearsal
from packs.playtest.playthrough.setbacks import Setback, Stopped
from packs.runtime.fighters.state import FighterState

# Penalties, in ticks, for a move that has been tried from the same place: it may work at another time, or it has
# shown all that it can.
_FAILED_BEFORE = 3
_LED_NOWHERE_NEW = 150
# A place off the graph is taken to be this much further from the goal than the one before it.
_OFF_THE_GRAPH = 30
# Two fighters are in the same place if they are in one square of this side, with about the same health.
_PLACE_SIZE = 250
_HEALTH_LEVELS = 5


class Search:
    """One search, from the moment that the rehearsal is at. Afterwards `stopped` says how far it got."""

    def __init__(
        self, rehearsal: Rehearsal, spawn_number: int, guide: Guide, goal: Goal, limits: Mapping[str, int]
    ) -> None:
        self._rehearsal = rehearsal
        self._spawn_number = spawn_number
        self._guide = guide
        self._goal = goal
        self._limits = limits
        self._attempts = Attempts(rehearsal, spawn_number, guide, goal, limits)
        self._breakables = [block for block in rehearsal.world.running if health_of(block)]
        self._candidates = Candidates()
        self._seen: set[Hashable] = set()

        fighter = rehearsal.fighters[spawn_number]
        guide.explore(guide.surfaces_at(fighter, rehearsal.arena))
        self._directions = Directions(guide, goal.spots(guide))
        options = self._options_now(fighter)
        # How long the graph thinks that the way takes, or None if it knows of no way.
        self.estimate: int | None = None
        if options:
            self.estimate = options[0].ticks_to_goal
        # Whether anything that the search came near changes with time.
        self.depends_on_time = False
        self._first = self._node_now(fighter, effort=0, ticks_to_goal=self.estimate or 0)
        self._nearest = self._first
        self._seen.add(self._first.place)
        self._queue(self._first, self._proposals_from(self._first, fighter, options))

    def run(self, *, max_ticks_played: int, deadline: int) -> Moment | None:
        """Return the moment at which the fighter meets the goal, by the tick `deadline`, or None."""
        self._rehearsal.restore(self._first.moment)
        if self._goal.is_met(self._rehearsal.fighters[self._spawn_number]):
            return self._first.moment
        while self._attempts.ticks_played < max_ticks_played:
            candidate = self._candidates.take()
            if candidate is None:
                break
            played_before = self._attempts.ticks_played
            arrival = self._try(candidate.node, candidate.move, deadline)
            if arrival:
                return arrival
            self._candidates.count_ticks(self._attempts.ticks_played - played_before)
        return None

    @property
    def stopped(self) -> Stopped:
        """Where and when the fighter came nearest to the goal, and what went wrong from there."""
        return Stopped.at(self._nearest.moment, self._spawn_number, self._nearest.setback)

    def _try(self, node: Node, move: Move, deadline: int) -> Moment | None:
        """Play a move, and queue the moves from where it ends. Return that moment if the goal is met there."""
        outcome = self._attempts.play(node.moment, move)
        fighter = outcome.fighter
        if outcome.depends_on_time:
            self.depends_on_time = True
            self._queue(node, [Proposal(WAIT, GREED * node.ticks_to_goal + WAIT.ticks, advised=True)])
        if not node.moment.tick < self._rehearsal.tick <= deadline:
            return None
        if not outcome.survived:
            self._note_failure(node, move, Setback("died", fighter.killed_by))
            return None
        place = self._place_of(fighter)
        if place == node.place and isinstance(move, Run | Follow) and not outcome.met_goal:
            self._note_blocker(node, move, fighter)
            return None
        key = self._key_of(place, move, fighter)
        if key in self._seen and not outcome.met_goal:
            self._note_no_progress(node, move)
            return None

        # The rehearsal is still at the end of the move, so all that is needed from there is read now.
        options = self._options_now(fighter)
        child = self._node_now(
            fighter, _effort_after(node, move, self._rehearsal.tick), _time_left(node, options)
        )
        proposals = self._proposals_from(child, fighter, options)
        if not self._attempts.has_time_to_spare(node.moment, move, outcome):
            self._note_failure(node, move, Setback("no time to spare", ""))
            return None
        if outcome.met_goal:
            return child.moment

        self._seen.add(key)
        if child.ticks_to_goal >= node.ticks_to_goal:
            self._note_no_progress(node, move)
        if child.ticks_to_goal < self._nearest.ticks_to_goal:
            self._nearest = child
        self._queue(child, proposals)
        return None

    def _node_now(self, fighter: FighterState, effort: int, ticks_to_goal: int) -> Node:
        return Node(
            self._rehearsal.save(), (fighter.x, fighter.y), self._place_of(fighter), effort, ticks_to_goal
        )

    def _place_of(self, fighter: FighterState) -> Hashable:
        """Return a fighter's rough position and health, and what has been smashed."""
        health_level = fighter.health * _HEALTH_LEVELS // (self._guide.fighter.health * TICKS_PER_SECOND)
        smashed = tuple(block.id for block in self._breakables if not block.present)
        return fighter.x // _PLACE_SIZE, fighter.y // _PLACE_SIZE, fighter.mode, health_level, smashed

    def _key_of(self, place: Hashable, move: Move, fighter: FighterState) -> Hashable:
        """Return what makes a result new: its place, and its time too if the fighter waited or things change there."""
        box = self._guide.fighter.box(fighter.x, fighter.y).grown(1)
        if isinstance(move, Wait | Strike) or self._rehearsal.surroundings.varies_within(box):
            return place, self._rehearsal.tick // WAIT.ticks
        return place

    def _options_now(self, fighter: FighterState) -> list[Option]:
        surfaces = self._guide.surfaces_at(fighter, self._rehearsal.arena)
        return self._directions.options(surfaces, fighter.x)

    def _proposals_from(self, node: Node, fighter: FighterState, options: list[Option]) -> list[Proposal]:
        """Return the moves worth trying from a node. The rehearsal must be at that node."""
        spare_ticks = self._limits["jumpSpareTicks"]
        from_graph = proposals_from_graph(options, fighter, self._guide, self._rehearsal.arena, spare_ticks)
        improvised = improvised_proposals(options, fighter, self._guide, node.ticks_to_goal)
        return [*from_graph, *improvised]

    def _queue(self, node: Node, proposals: list[Proposal]) -> None:
        """Queue moves from a node. A wait is queued only once."""
        for proposal in proposals:
            if proposal.move == WAIT and node.has_waited:
                continue
            node.has_waited |= proposal.move == WAIT
            self._candidates.add(node, proposal.move, proposal.cost, advised=proposal.advised)

    def _note_blocker(self, node: Node, move: Move, fighter: FighterState) -> None:
        """Record what held up a move that got nowhere, and propose to break it if blows can."""
        blocker = blocker_of(fighter, self._guide.fighter, self._rehearsal.surroundings)
        if blocker is None:
            self._candidates.penalise(node, move, _FAILED_BEFORE)
            return
        self._note_failure(node, move, Setback("blocked", blocker.id))
        health = health_of(blocker)
        if health:
            strike = Strike.to_break(health, self._guide.fighter)
            self._queue(node, [Proposal(strike, GREED * node.ticks_to_goal + 3 * IMPROVISED)])

    def _note_failure(self, node: Node, move: Move, setback: Setback) -> None:
        self._candidates.penalise(node, move, _FAILED_BEFORE)
        node.setback = node.setback or setback

    def _note_no_progress(self, node: Node, move: Move) -> None:
        if not isinstance(move, Wait):
            self._candidates.penalise(node, move, _LED_NOWHERE_NEW)


def _effort_after(node: Node, move: Move, end_tick: int) -> int:
    """Return the time spent once a move has ended. Waiting and striking count half."""
    ticks = end_tick - node.moment.tick
    if isinstance(move, Wait | Strike):
        return node.effort + ticks // 2
    return node.effort + ticks


def _time_left(parent: Node, options: list[Option]) -> int:
    """Return a new node's time to the goal."""
    if options:
        return options[0].ticks_to_goal
    return parent.ticks_to_goal + _OFF_THE_GRAPH
