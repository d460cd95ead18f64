"""Says whether a block repeats soon enough that a fighter can simply wait for it."""

from itertools import pairwise

from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.mechanisms.movers import waypoints
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import distance

# A state that holds for this long is a lasting one, even if it ends in time.
LASTING_TICKS = 20 * TICKS_PER_SECOND
# A mover that takes longer than this to get to its far end is watched as if it left for good.
_MAX_TRIP_TICKS = 60 * TICKS_PER_SECOND


def repeats_soon(block: StaticBlock) -> bool:
    """Return whether a block keeps moving, or turning on and off, while it has power, with no long stop."""
    slots = block.slots
    if "path" in slots:
        path = slots["path"]
        length = sum(distance(a, b) for a, b in pairwise(waypoints(path)))
        is_quick = length * TICKS_PER_SECOND <= path["speed"] * _MAX_TRIP_TICKS
        return bool(is_quick and path["repeat"] != "once" and path["pause"] < LASTING_TICKS)
    if "rise" in slots:
        hold = slots["rise"]["hold"]
        return hold is not None and hold < LASTING_TICKS
    if block.cycles and block.motion != "drop":
        cycle = slots["cycle"]
        return bool(cycle["on"]) and max(cycle["on"], cycle["off"]) < LASTING_TICKS
    return block.motion in ("spin", "swing", "drop") and keeps_moving(block)


def keeps_moving(block: StaticBlock) -> bool:
    """Return whether a block has a motion that moves it. A laser that does not sweep has a spin with no speed."""
    if block.motion == "spin":
        return bool(block.slots["spin"]["speed"])
    return block.motion is not None
