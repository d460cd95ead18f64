"""Adds up the winds, currents, magnets and gravity fields that a fighter is in."""

from typing import NamedTuple

from packs.base.fixed import sign
from packs.base.units import PLAIN_ONE
from packs.runtime.fighters.state import FighterState
from packs.runtime.maps.running_block import RunningBlock

# An updraft of at least this speed lifts a fighter. A weaker one only slows its fall.
LIFTING_SPEED = 1000
# A magnet does not pull a fighter who is this near to its middle, so that the fighter does not shake there.
_MAGNET_CORE = 100


class Forces(NamedTuple):
    """Pushes are in millimetres a second, and `gravity` is a share of the usual, in 1/10000."""

    push_x: int = 0
    push_y: int = 0
    gravity: int = PLAIN_ONE


_CALM = Forces()


def forces_on(state: FighterState, overlapped: list[RunningBlock]) -> Forces:
    """Return the sum of the pushes of the blocks that are on. Of several gravities, the last block's counts."""
    forces = _CALM
    for block in overlapped:
        force = block.slots.get("force")
        if force is None or not block.on:
            continue
        push_x = forces.push_x + force["pushX"]
        if force["pull"]:
            to_middle = block.shape.bounds.middle[0] - state.x
            if abs(to_middle) > _MAGNET_CORE:
                push_x += force["pull"] * sign(to_middle)
        gravity = forces.gravity
        if force["gravity"] != PLAIN_ONE:
            gravity = max(force["gravity"], 1)
        forces = Forces(push_x, forces.push_y + force["pushY"], gravity)
    return forces
