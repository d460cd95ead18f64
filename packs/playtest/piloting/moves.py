"""The moves that a pilot can make. Each begins and ends with the fighter standing, holding on, or just thrown."""

from dataclasses import dataclass

from packs.analysis.navigation.links import Link
from packs.analysis.rounding import ceil_div
from packs.base.fixed import clamp, sign
from packs.base.units import TICKS_PER_SECOND
from packs.playtest.piloting.guide import Option
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.fighters.state import FighterState, Mode

# A move along a link runs this far at most to its take-off. A longer way is covered by plain runs first.
_RUN_UP = 2000
# How much further back than the best place a jump can also start, in millimetres.
_EARLIER_TAKEOFFS = (0, 700, 120, 1600, -500)
# How far past the start of the next stair a walk goes.
_WALK_PAST = 400
_RUN_TICKS = 20
_RIDE_TICKS = 12


@dataclass(frozen=True, slots=True)
class Wait:
    """Stay in one place."""

    ticks: int


@dataclass(frozen=True, slots=True)
class Run:
    """Run or swim toward an x, for some ticks at most."""

    x: int
    ticks: int = _RUN_TICKS
    # Whether it is a guess, and no step of a route on the graph.
    improvised: bool = False


@dataclass(frozen=True, slots=True)
class Hop:
    """Jump from where the fighter is, and steer toward an x once it has risen for some ticks."""

    x: int
    rise_ticks: int = 0


@dataclass(frozen=True, slots=True)
class Drop:
    """Hold down: fall through a ledge, or go down a ladder or into water."""


@dataclass(frozen=True, slots=True)
class Strike:
    """Hold use for some ticks."""

    ticks: int

    @classmethod
    def to_break(cls, health: int, fighter: FighterSpec) -> "Strike":
        """Return the strike that is long enough to break something of this health."""
        return cls(ceil_div(health, fighter.blow) * fighter.blow_ticks)


@dataclass(frozen=True, slots=True)
class Follow:
    """Take a link of the graph, from a place on its source."""

    link: Link
    takeoff_x: int


Move = Wait | Run | Hop | Drop | Strike | Follow


def moves_for(
    option: Option, state: FighterState, offset_x: int, fighter: FighterSpec, spare_ticks: int
) -> list[Move]:
    """Return the moves that carry out an option, likeliest first.

    `offset_x` is how far the ground has moved from where the graph has it. A jump starts far enough from an edge that
    it can be `spare_ticks` late.
    """
    link = option.link
    if link is None:
        return [Run(option.x + offset_x)]
    if link.move == "ride":
        return [Wait(_RIDE_TICKS)]
    if link.move == "walk":
        return [Run(_walk_end(link, option.x) + offset_x)]
    if state.mode == Mode.AIR:
        return [Follow(link, state.x - offset_x)]

    takeoffs = [link.start]
    if link.move == "jump":
        takeoffs = _jump_takeoffs(link, spare_ticks * fighter.run_speed // TICKS_PER_SECOND)
    moves: list[Move] = []
    for takeoff_x in takeoffs:
        to_go = takeoff_x + offset_x - state.x
        if abs(to_go) <= _RUN_UP:
            moves.append(Follow(link, takeoff_x))
        elif not moves:
            # It stops short, so that each of the take-offs is still ahead.
            return [Run(takeoff_x + offset_x - sign(to_go) * _RUN_UP * 7 // 8)]
    return moves


def _walk_end(link: Link, onward_x: int) -> int:
    """Return an x that is well onto a walk's target."""
    target = link.target
    source = link.source
    if target.x0 < source.x0 and source.x1 < target.x1:
        direction = sign(onward_x - link.start)
    else:
        direction = sign(target.x0 + target.x1 - source.x0 - source.x1)
    if target.footing == "hold":
        return link.start
    past_source = link.start
    if direction > 0:
        past_source = source.x1
    elif direction < 0:
        past_source = source.x0
    inset = min(_WALK_PAST, (target.x1 - target.x0) // 2)
    return clamp(past_source + direction * _WALK_PAST, target.x0 + inset, target.x1 - inset)


def _jump_takeoffs(link: Link, spare: int) -> list[int]:
    """Return the places to jump from, each at least `spare` from an edge and from whatever the jump just clears."""
    source = link.source
    direction = 0
    for _, x, _ in link.path:
        direction = direction or sign(x - link.start)
    margin = spare + 50
    inset = min(margin, (source.x1 - source.x0) // 2)
    takeoffs = []
    for earlier in _EARLIER_TAKEOFFS:
        x = link.start - direction * margin - (direction or 1) * earlier
        takeoffs.append(clamp(x, source.x0 + inset, source.x1 - inset))
    return list(dict.fromkeys(takeoffs))
