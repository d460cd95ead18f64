"""What the analysis and its findings need to know of a single block."""

from packs.base.findings import pointer
from packs.runtime.maps.mechanisms.movers import slide_end
from packs.runtime.maps.static_block import StaticBlock

# The behaviours through which a block can bear, move or hurt a fighter.
MET_BY_FIGHTERS = frozenset(("body", "hazard", "force", "climb", "teleport"))
# By behaviour, the output that pulses when a fighter touches the block.
PULSE_AT_TOUCH = {"hazard": "hit", "launch": "used", "teleport": "used"}


def crumbles(block: StaticBlock) -> bool:
    """Return whether a block breaks some time after a fighter steps on it."""
    return "break" in block.slots and block.slots["break"]["after"] is not None


def fighters_can_break(block: StaticBlock) -> bool:
    """Return whether blows or a footstep can break a block. Any other block breaks only by a wire, if at all."""
    return crumbles(block) or ("break" in block.slots and block.slots["break"]["health"] is not None)


def makes_a_way(block: StaticBlock) -> bool:
    """Return whether a block is a way only while it has power, as a door, a bridge, a portal and an updraft are."""
    is_updraft = "force" in block.slots and block.slots["force"]["pushY"] > 0
    is_door_or_bridge = block.motion == "slide" and "body" in block.slots
    return is_updraft or is_door_or_bridge or block.vanishes or "teleport" in block.slots


def door_lift(block: StaticBlock, min_height: int) -> int:
    """Return how far an upright door of at least this height slides straight up. Any other slide gives 0."""
    end = slide_end(block)
    if end.dx or end.angle or block.shape.bounds.height < min_height:
        return 0
    return max(end.dy, 0)


def param_name(block: StaticBlock, behaviour: str, slot: str) -> str | None:
    """Return the name by which an author sets a slot, or None if the slot is constant."""
    bound = block.bound.behaviour(behaviour)
    if bound is None:
        return None
    return bound.params.get(slot)


def slot_pointer(block: StaticBlock, behaviour: str, slot: str) -> str:
    """Return the JSON Pointer to the parameter behind a slot, or to the block if there is none."""
    name = param_name(block, behaviour, slot)
    if name is None:
        return block.bound.path
    return block.bound.path + pointer("p", name)
