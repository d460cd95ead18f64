"""Lists the moves that are worth trying from a place: those that the graph advises, and some of a player's own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from packs.base.fixed import sign
from packs.playtest.piloting.guide import Guide, Option
from packs.playtest.piloting.moves import Drop, Follow, Hop, Move, Run, Wait, moves_for
from packs.runtime.fighters.arena import Arena
from packs.runtime.fighters.jump import level_reach
from packs.runtime.fighters.state import FighterState

# Time still to go counts this many times as much as time spent.
GREED = 4
WAIT = Wait(12)
# Penalties, in ticks.
IMPROVISED = 40
_OTHER_TAKEOFF = 25
_AGAINST_ADVICE = 200
# How many of the graph's options are tried from one place.
_MAX_OPTIONS = 12
# A steep hop rises for this long before it steers.
_STEEP_HOP_TICKS = 12


class Proposal(NamedTuple):
    """A move, and the cost of all that is still to come if it is taken."""

    move: Move
    cost: int
    # Whether it is the graph's first choice.
    advised: bool = False


def proposals_from_graph(
    options: Sequence[Option], fighter: FighterState, guide: Guide, arena: Arena, spare_ticks: int
) -> Iterator[Proposal]:
    """Yield the moves for the best few options. For a link whose target is not in place, the move is to wait."""
    proposed: set[Move] = set()
    options_taken = 0
    has_advised_action = False
    for option in options:
        if options_taken == _MAX_OPTIONS:
            return
        offset_x = guide.offset_of(option.surface, arena).dx
        moves = moves_for(option, fighter, offset_x, guide.fighter, spare_ticks)
        if isinstance(moves[0], Follow) and not guide.will_be_in_place(moves[0].link, arena):
            moves = [WAIT]
        if moves[0] in proposed:
            continue
        options_taken += 1
        proposed.update(moves)
        for rank, move in enumerate(moves):
            cost = GREED * option.ticks_to_goal + rank * _OTHER_TAKEOFF
            yield Proposal(move, cost, advised=move == WAIT or not has_advised_action)
            has_advised_action |= move != WAIT


def improvised_proposals(
    options: Sequence[Option], fighter: FighterState, guide: Guide, ticks_to_goal: int
) -> Iterator[Proposal]:
    """Yield moves that the graph does not know of, such as a hop over a saw."""
    heading = _heading(options, fighter)
    reach = level_reach(guide.fighter)
    cost = GREED * ticks_to_goal
    for direction, penalty in ((heading, IMPROVISED), (-heading, _AGAINST_ADVICE)):
        way = direction * reach
        yield Proposal(Hop(fighter.x + way // 2), cost + penalty)
        yield Proposal(Hop(fighter.x + way), cost + penalty)
        yield Proposal(Hop(fighter.x + way // 4, _STEEP_HOP_TICKS), cost + penalty + IMPROVISED)
        yield Proposal(Run(fighter.x + way // 10, improvised=True), cost + penalty + IMPROVISED)
        yield Proposal(Run(fighter.x + way // 3, improvised=True), cost + penalty + 2 * IMPROVISED)
    yield Proposal(Hop(fighter.x), cost + 2 * IMPROVISED)
    yield Proposal(Drop(), cost + _AGAINST_ADVICE)


def _heading(options: Sequence[Option], fighter: FighterState) -> int:
    """Return the direction, -1 or 1, in which the best option leads first."""
    if not options:
        return fighter.facing
    best = options[0]
    next_x = best.x
    if best.link:
        next_x = best.link.start
    return sign(next_x - fighter.x) or fighter.facing
