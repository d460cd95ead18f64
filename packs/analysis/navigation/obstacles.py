"""The boxes that a fighter's feet must keep out of: solids and hazards, each grown by the fighter's size."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from packs.analysis.intervals import Span, without
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.lethal_zones import fatal_form, kills_at_once
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.spatial_index import Index
from packs.analysis.step_budget import Budget
from packs.runtime.maps.geometry import Box, Pose, Slab
from packs.runtime.maps.static_block import StaticBlock


class Obstacle(NamedTuple):
    """Open at its edges."""

    x0: int
    y0: int
    x1: int
    y1: int
    block: StaticBlock
    deadly: bool


def treads(slab: Slab, rise: int) -> Iterator[Box]:
    """A slab as a staircase whose first and last treads are exactly at the heights of its ends."""
    x0, x1, bottom0, bottom1, top0, top1 = slab
    count = -(-max(abs(top1 - top0), abs(bottom1 - bottom0)) // max(rise, 50))
    if not count:
        yield Box(x0, bottom0, x1, top0)
        return
    edges = (x0 + (x1 - x0) * (2 * n + 1) // (2 * count) for n in range(count))
    for n, (left, right) in enumerate(pairwise((x0, *edges, x1))):
        yield Box(left, bottom0 + (bottom1 - bottom0) * n // count, right, top0 + (top1 - top0) * n // count)


def obstacles_of(harmful: Mapping[MoverPositions, bool], model: MapModel) -> Index[Obstacle]:
    """`harmful` holds every part."""

    def indexed(obstacles: list[Obstacle]) -> Index[Obstacle]:
        return Index(((Box(*each[:4]), each) for each in obstacles), model.budget)

    fixed = [each for travel, harms in harmful.items() for each in _fixed(travel, harms, model)]
    index = indexed(fixed)
    plugs = [each for travel, harms in harmful.items() for each in _plug(travel, harms, index, model)]
    return indexed(fixed + plugs) if plugs else index


def room(obstacles: Index[Obstacle], line: Box, budget: Budget) -> list[Span]:
    """The stretches of a level line that are clear."""
    cuts = [(each.x0, each.x1) for each in obstacles.within(line) if each.y0 < line.y0 < each.y1]
    budget.spend(20 + len(cuts) ** 2 // 8)
    return without([(line.x0, line.x1)], cuts)


def _fixed(travel: MoverPositions, harms: bool, model: MapModel) -> Iterator[Obstacle]:
    block, fighter = travel.block, model.fighter
    fatal = fatal_form(travel, model) if harms else None
    for slab in fatal.slabs if fatal else travel.core.slabs if block.is_solid else ():
        for tread in treads(slab, fighter.step):
            model.budget.spend(10)
            yield Obstacle(*fighter.contact(tread), block, bool(fatal))


def _plug(travel: MoverPositions, harms: bool, fixed: Index[Obstacle], model: MapModel) -> Iterator[Obstacle]:
    """A saw or a solid that fills a tunnel all along its track is never passed, wherever it has got to."""
    block, fighter = travel.block, model.fighter
    deadly = harms and travel.steady and kills_at_once(block, fighter)
    level = all(pose == Pose(dx=pose.dx) for pose in travel.stops)
    if not (travel.rides and travel.constant and level and (deadly or block.is_solid)):
        return
    box, xs = fighter.contact(travel.bounds), [form.bounds.middle[0] for form in travel.forms]
    if not any(room(fixed, Box(min(xs), y, max(xs), y), model.budget) for y in (box.y0, box.y1)):
        x = (min(xs) + max(xs)) // 2
        yield Obstacle(x, box.y0, x + 1, box.y1, block, deadly)
