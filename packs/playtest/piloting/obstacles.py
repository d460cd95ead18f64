"""Finds what is in a fighter's way."""

from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.fighters.state import FighterState
from packs.runtime.fighters.surroundings import Surroundings
from packs.runtime.maps.running_block import RunningBlock

# How far ahead of its face a fighter feels.
_REACH = 20


def health_of(block: RunningBlock) -> int | None:
    """Return the damage that breaks a block, or None if blows cannot."""
    health: int | None = block.slots.get("break", {}).get("health")
    return health


def blocker_of(state: FighterState, fighter: FighterSpec, surroundings: Surroundings) -> RunningBlock | None:
    """Return the solid that a fighter's face is against. One that can change comes before one that cannot."""
    box = fighter.above_knees(state.x + _REACH * state.facing, state.y)
    blocker = None
    for piece in surroundings.pieces_within(*box):
        if piece.one_way or not piece.slab.overlaps(box):
            continue
        if blocker is None or piece.block.static.changes:
            blocker = piece.block
    return blocker
