"""The boxes that a fighter's feet must keep out of: solids and hazards, each grown by the fighter's size."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from packs.analysis.intervals import Interval, subtract
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.lethal_zones import find_lethal_zone, kills_at_once
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.rounding import ceil_div
from packs.analysis.spatial_index import SpatialIndex
from packs.analysis.step_budget import Budget
from packs.runtime.maps.geometry import Box, Pose, Slab
from packs.runtime.maps.static_block import StaticBlock

# However low a profile's kerb is, slopes are cut no finer than this.
_MIN_STAIR_HEIGHT = 50
_STEPS_PER_OBSTACLE = 10
_STEPS_PER_LINE = 20
# Each cut of a line is compared with the pieces that the others left. This many comparisons cost one step.
_COMPARISONS_PER_STEP = 8


class Obstacle(NamedTuple):
    """A box that feet cannot be inside. They can be on its edges."""

    x0: int
    y0: int
    x1: int
    y1: int
    block: StaticBlock
    # True for a hazard, and False for a solid.
    is_deadly: bool

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y0, self.x1, self.y1)


def cut_into_stairs(slab: Slab, stair_height: int) -> Iterator[Box]:
    """Yield a slab as a staircase, from the left. The first and last stairs are exactly as high as its ends."""
    top_rise = slab.top1 - slab.top0
    bottom_rise = slab.bottom1 - slab.bottom0
    count = ceil_div(max(abs(top_rise), abs(bottom_rise)), max(stair_height, _MIN_STAIR_HEIGHT))
    if not count:
        yield Box(slab.x0, slab.bottom0, slab.x1, slab.top0)
        return
    # The first and last stairs are half as wide as the others.
    edges = [slab.x0]
    for stair in range(count):
        edges.append(slab.x0 + (slab.x1 - slab.x0) * (2 * stair + 1) // (2 * count))
    edges.append(slab.x1)
    for stair, (left, right) in enumerate(pairwise(edges)):
        bottom = slab.bottom0 + bottom_rise * stair // count
        top = slab.top0 + top_rise * stair // count
        yield Box(left, bottom, right, top)


def find_obstacles(is_harmful: Mapping[MoverPositions, bool], model: MapModel) -> SpatialIndex[Obstacle]:
    """Return all the obstacles of a map. `is_harmful` says, for every block, whether it can hurt a fighter."""
    fixed: list[Obstacle] = []
    for positions, can_hurt in is_harmful.items():
        fixed.extend(_fixed_obstacles(positions, can_hurt, model))
    fixed_index = _build_index(fixed, model.budget)

    tunnel_blockers = []
    for positions, can_hurt in is_harmful.items():
        blocker = _find_tunnel_blocker(positions, can_hurt, fixed_index, model)
        if blocker is not None:
            tunnel_blockers.append(blocker)
    if not tunnel_blockers:
        return fixed_index
    return _build_index(fixed + tunnel_blockers, model.budget)


def obstacles_overlapping(obstacles: SpatialIndex[Obstacle], box: Box) -> list[Obstacle]:
    """Return the obstacles that a box reaches into. One that it only touches is left out."""
    return [obstacle for obstacle in obstacles.within(box) if box.overlaps(obstacle.box)]


def clear_intervals(obstacles: SpatialIndex[Obstacle], line: Box, budget: Budget) -> list[Interval]:
    """Return the pieces of a level line that are outside every obstacle."""
    cuts = []
    for obstacle in obstacles.within(line):
        if obstacle.y0 < line.y0 < obstacle.y1:
            cuts.append((obstacle.x0, obstacle.x1))
    budget.spend(_STEPS_PER_LINE + len(cuts) ** 2 // _COMPARISONS_PER_STEP)
    return subtract([(line.x0, line.x1)], cuts)


def _build_index(obstacles: Iterable[Obstacle], budget: Budget) -> SpatialIndex[Obstacle]:
    entries = [(obstacle.box, obstacle) for obstacle in obstacles]
    return SpatialIndex(entries, budget)


def _fixed_obstacles(positions: MoverPositions, can_hurt: bool, model: MapModel) -> Iterator[Obstacle]:
    """Yield the obstacles of a block's lethal zone, or else of the space that it always fills as a solid."""
    if can_hurt:
        lethal_zone = find_lethal_zone(positions, model)
        if lethal_zone:
            yield from _obstacles_of_slabs(lethal_zone.slabs, positions.block, model, is_deadly=True)
            return
    if positions.block.is_solid:
        slabs = positions.always_covered.slabs
        yield from _obstacles_of_slabs(slabs, positions.block, model, is_deadly=False)


def _obstacles_of_slabs(
    slabs: Sequence[Slab], block: StaticBlock, model: MapModel, *, is_deadly: bool
) -> Iterator[Obstacle]:
    """Yield one obstacle for each stair of each slab."""
    for slab in slabs:
        for stair in cut_into_stairs(slab, model.fighter.step):
            model.budget.spend(_STEPS_PER_OBSTACLE)
            yield Obstacle(*model.fighter.contact(stair), block, is_deadly)


def _find_tunnel_blocker(
    positions: MoverPositions, can_hurt: bool, fixed: SpatialIndex[Obstacle], model: MapModel
) -> Obstacle | None:
    """Return a thin wall that stands for a saw or a solid that fills a level tunnel all along its track.

    A fighter never gets past such a block, wherever it has moved to. Return None for any other block.
    """
    block = positions.block
    is_deadly = can_hurt and positions.is_always_on and kills_at_once(block, model.fighter)
    if not (is_deadly or block.is_solid):
        return None
    if not positions.rides or not positions.is_always_present:
        return None
    moves_only_sideways = all(pose == Pose(dx=pose.dx) for pose in positions.stops)
    if not moves_only_sideways:
        return None

    contact = model.fighter.contact(positions.bounds)
    middles = [shape.bounds.middle[0] for shape in positions.shapes]
    left = min(middles)
    right = max(middles)
    # Look for room to pass under it, and then over it.
    for y in (contact.y0, contact.y1):
        if clear_intervals(fixed, Box(left, y, right, y), model.budget):
            return None
    x = (left + right) // 2
    return Obstacle(x, contact.y0, x + 1, contact.y1, block, is_deadly)
