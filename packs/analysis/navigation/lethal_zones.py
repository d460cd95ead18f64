"""The part of a hazard that no fighter gets past alive, however it times its run."""

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.maps.fighter import Fighter
from packs.runtime.maps.geometry import Box, Pose
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock

# A hazard that takes all of a fighter's health this many times a second cannot be crossed.
_AS_GOOD_AS_DEADLY = 5


def fatal_form(travel: MoverPositions, model: MapModel) -> Shape:
    """All of one that kills at a touch. Of one that is too wide to run through, a line down its middle."""
    block, fighter = travel.block, model.fighter
    if block.motion == "rise":
        ebbs = block.slots["rise"]["hold"] is not None
        form, on, rest = travel.core if ebbs else early_level(travel, model), None, 0
    elif (times := _times(travel, model)) is not None:
        form, (on, rest) = travel.core, times
    else:
        return Shape()
    if not rest and kills_at_once(block, fighter):
        return form
    damage = block.slots["hazard"]["damage"]
    endures = fighter.health * TICKS_PER_SECOND // damage if damage else 0
    longest_stay = endures + (rest * (1 + endures // on) if on else 0)
    box = form.bounds
    crossing = (box.x1 - box.x0 + 2 * fighter.half_width) * TICKS_PER_SECOND // fighter.run_speed
    if crossing <= longest_stay or not _is_box(form):
        return Shape()
    return Shape((Box(box.middle[0], box.y0, box.middle[0] + 1, box.y1).outline,))


def kills_at_once(hazard: StaticBlock, fighter: Fighter) -> bool:
    damage = hazard.slots["hazard"]["damage"]
    return not damage or damage >= _AS_GOOD_AS_DEADLY * fighter.health


def early_level(travel: MoverPositions, model: MapModel) -> Shape:
    """Rising lava may cover anything in the end. This is how far it gets while the match is opening."""
    slots = travel.block.slots["rise"]
    ticks = model.limits["graceTicks"] - max(slots["delay"], slots["warn"])
    rise = clamp(slots["speed"] * ticks // TICKS_PER_SECOND, 0, travel.stops[-1].rise)
    return travel.block.shape_at(Pose(rise=0 if travel.prospect.unpowered else rise))


def _times(travel: MoverPositions, model: MapModel) -> tuple[int | None, int] | None:
    """How long it is on, and how long it then rests. None if it can be switched off, or starts late for good."""
    if travel.steady:
        return None, 0
    if travel.prospect.unpowered or not travel.fixed:
        return None
    cycle = travel.block.slots["cycle"]
    rest = max(cycle["off"], cycle["warn"])
    if cycle["on"]:
        return cycle["on"], rest
    return (None, 0) if cycle["delay"] + rest <= model.limits["graceTicks"] else None


def _is_box(form: Shape) -> bool:
    return len(form.outlines) == 1 and set(form.outlines[0]) == set(form.bounds.outline)
