"""The area of a hazard that no fighter gets past alive, however it times its run."""

from typing import NamedTuple

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.maps.geometry import Box, Pose
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock

# A hazard that takes all of a fighter's health this many times a second cannot be crossed.
_DEADLY_KILLS_PER_SECOND = 5


class _Cycle(NamedTuple):
    """How long a hazard is on, and how long it then rests."""

    on_ticks: int
    rest_ticks: int


_NEVER_RESTS = _Cycle(on_ticks=0, rest_ticks=0)


def find_lethal_zone(hazard: MoverPositions, model: MapModel) -> Shape:
    """Return the area of a hazard that no fighter gets past alive. It is empty if a fighter can get through.

    If the hazard never rests and kills at a touch, the area is all of it. If it is only too wide to run through, the
    area is a line down its middle.
    """
    block = hazard.block
    cycle = _find_cycle(hazard, model)
    if cycle is None:
        return Shape()
    rises_for_good = block.motion == "rise" and block.slots["rise"]["hold"] is None
    if rises_for_good:
        shape = shape_after_grace_time(hazard, model)
    else:
        shape = hazard.always_covered

    if not cycle.rest_ticks and kills_at_once(block, model.fighter):
        return shape
    if _can_run_through(block, shape.bounds.width, cycle, model.fighter) or not _is_box(shape):
        return Shape()
    middle_x, _ = shape.bounds.middle
    line = Box(middle_x, shape.bounds.y0, middle_x + 1, shape.bounds.y1)
    return Shape((line.outline,))


def kills_at_once(hazard: StaticBlock, fighter: FighterSpec) -> bool:
    """Return whether a hazard kills at a touch, or wounds so fast that it makes no difference."""
    damage = hazard.slots["hazard"]["damage"]
    return not damage or damage >= _DEADLY_KILLS_PER_SECOND * fighter.health


def shape_after_grace_time(hazard: MoverPositions, model: MapModel) -> Shape:
    """Return the shape of a rising hazard after the first seconds of a match.

    Rising lava may cover anything in the end, so only what it covers this early counts against a map.
    """
    if hazard.states.can_be_off:
        return hazard.block.shape
    slots = hazard.block.slots["rise"]
    rising_ticks = model.limits["graceTicks"] - max(slots["delay"], slots["warn"])
    rise = slots["speed"] * rising_ticks // TICKS_PER_SECOND
    full_rise = hazard.stops[-1].rise
    return hazard.block.shape_at(Pose(rise=clamp(rise, 0, full_rise)))


def _find_cycle(hazard: MoverPositions, model: MapModel) -> _Cycle | None:
    """Return how long a hazard is on and how long it rests.

    Return None if its timing never stops a fighter: it can be switched off, it moves as well as rests, or it first
    comes on after the grace time and then stays on.
    """
    if hazard.block.motion == "rise" or hazard.is_always_on:
        return _NEVER_RESTS
    if hazard.states.can_be_off or not hazard.is_fixed:
        return None
    slots = hazard.block.slots["cycle"]
    rest_ticks = max(slots["off"], slots["warn"])
    if slots["on"]:
        return _Cycle(slots["on"], rest_ticks)
    if slots["delay"] + rest_ticks <= model.limits["graceTicks"]:
        return _NEVER_RESTS
    return None


def _can_run_through(hazard: StaticBlock, width: int, cycle: _Cycle, fighter: FighterSpec) -> bool:
    """Return whether a fighter who starts as a hazard begins to rest gets across it alive."""
    damage = hazard.slots["hazard"]["damage"]
    ticks_of_damage = 0
    if damage:
        ticks_of_damage = fighter.health * TICKS_PER_SECOND // damage
    ticks_alive = ticks_of_damage
    if cycle.on_ticks:
        rests = 1 + ticks_of_damage // cycle.on_ticks
        ticks_alive += rests * cycle.rest_ticks
    ticks_to_cross = (width + 2 * fighter.half_width) * TICKS_PER_SECOND // fighter.run_speed
    return ticks_to_cross <= ticks_alive


def _is_box(shape: Shape) -> bool:
    """Return whether a shape is one upright rectangle."""
    return len(shape.outlines) == 1 and set(shape.outlines[0]) == set(shape.bounds.outline)
