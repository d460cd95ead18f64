"""Finds the surfaces of each block: its ground, its rungs, and the two ends of a hatch or a portal."""

from collections.abc import Iterator

from packs.analysis.intervals import Interval, merge, subtract
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.obstacles import (
    Obstacle,
    clear_intervals,
    cut_into_stairs,
    obstacles_overlapping,
)
from packs.analysis.navigation.portals import Portals
from packs.analysis.navigation.surfaces import Footing, Surface
from packs.analysis.rounding import ceil_div
from packs.analysis.spatial_index import SpatialIndex
from packs.base.units import PLAIN_ONE
from packs.runtime.maps.geometry import Box, Slab

_MAX_RUNG_SPACING = 1500
# A block that turns has many stops, and need not be walked along at each. So its stairs are this many kerbs high.
_KERBS_PER_MOVING_STAIR = 3


class SurfaceFinder:
    """Finds surfaces, and notes the passages between them as it goes."""

    def __init__(
        self,
        model: MapModel,
        obstacles: SpatialIndex[Obstacle],
        forces: SpatialIndex[MoverPositions],
        portals: Portals,
    ) -> None:
        self._model = model
        self._fighter = model.fighter
        self._obstacles = obstacles
        self._forces = forces
        self._portals = portals
        self._rung_spacing = min(_MAX_RUNG_SPACING, model.fighter.jump_height)
        # For a surface, those that only its own block joins it to: through a hatch or a portal.
        self.passages: dict[Surface, list[Surface]] = {}

    def surfaces_of(self, positions: MoverPositions) -> Iterator[Surface]:
        """Yield every surface of one block."""
        slots = positions.block.slots
        if "body" in slots:
            for stop, shape in enumerate(positions.shapes):
                for slab in shape.slabs + shape.ledge_slabs:
                    yield from self._ground_on_slab(positions, stop, slab)
        if "climb" in slots:
            yield from self._climbing_rungs(positions)
            yield from self._hatch_ends(positions)
        if positions.is_updraft:
            yield from self._updraft_rungs(positions)
        if "teleport" in slots and positions.states.can_be_on:
            yield from self._portal_ends(positions)

    def _ground_on_slab(self, positions: MoverPositions, stop: int, slab: Slab) -> Iterator[Surface]:
        """Yield the surfaces on the top of one slab of a block, at one of the block's stops."""
        fighter = self._fighter
        rise = abs(slab.top1 - slab.top0)
        footing: Footing = "ground"
        jump_height = fighter.jump_height
        if rise * PLAIN_ONE > fighter.steepest_slope * (slab.x1 - slab.x0):
            if not positions.is_fixed:
                return
            footing = "steep"
            jump_height = 0

        if rise:
            slope = slab
            stairs = list(cut_into_stairs(slab, self._stair_height(positions)))
        else:
            slope = None
            stairs = [Box(slab.x0, slab.top0, slab.x1, slab.top0)]
        for stair in stairs:
            for x0, x1 in self._standing_room(stair, stair.y1):
                underfoot = self._ground_underfoot(stair, x0, x1)
                yield Surface(x0, x1, stair.y1, footing, positions, jump_height, stop, slope, underfoot)

    def _stair_height(self, positions: MoverPositions) -> int:
        """Return the height of the stairs that a block's slopes are cut into."""
        if positions.is_fixed:
            return self._fighter.step
        return _KERBS_PER_MOVING_STAIR * self._fighter.step

    def _ground_underfoot(self, stair: Box, x0: int, x1: int) -> Interval:
        """Return the piece of a stair, inside the frame, that feet cover between two positions."""
        frame = self._model.frame
        half_width = self._fighter.half_width
        left = max(stair.x0, x0 - half_width, frame.x0)
        right = min(stair.x1, x1 + half_width, frame.x1)
        return left, max(left, right)

    def _climbing_rungs(self, positions: MoverPositions) -> Iterator[Surface]:
        """Return the rungs of a ladder, a rope, a net or a liquid."""
        box = positions.shapes[-1].bounds
        if positions.block.slots["climb"]["swim"]:
            # A swimmer's feet stay half of its height under the top.
            box = box._replace(y1=max(box.y1 - self._fighter.height // 2, box.y0))
        return self._rungs(positions, box, self._fighter.jump_height)

    def _updraft_rungs(self, positions: MoverPositions) -> Iterator[Surface]:
        """Return the rungs of an updraft. A jump from each reaches the next, and from the last one the top."""
        box = positions.shapes[-1].bounds
        last_rung_y = max(box.y1 - self._rung_spacing, box.y0)
        jump_height = min(self._rung_spacing, box.y1 - last_rung_y)
        return self._rungs(positions, box._replace(y1=last_rung_y), jump_height)

    def _rungs(self, positions: MoverPositions, box: Box, jump_height: int) -> Iterator[Surface]:
        """Yield surfaces to hold on to, evenly spaced from the bottom of a box to its top."""
        count = ceil_div(box.height, self._rung_spacing)
        heights = set()
        for rung in range(count + 1):
            heights.add(box.y0 + box.height * rung // max(count, 1))
        # A gap between two hazards may lie between two rungs, so there is also a rung just above each hazard.
        for obstacle in self._obstacles.within(box):
            if obstacle.is_deadly and box.y0 < obstacle.y1 < box.y1:
                heights.add(obstacle.y1)
        for y in sorted(heights):
            for x0, x1 in self._standing_room(box, y):
                yield Surface(x0, x1, y, "hold", positions, jump_height)

    def _hatch_ends(self, ladder: MoverPositions) -> Iterator[Surface]:
        """Yield a surface below and a surface above each floor that a ladder leads through."""
        max_thickness = ladder.block.slots["climb"]["hatch"]
        if not max_thickness:
            return
        bounds = ladder.shapes[0].bounds
        x, _ = bounds.middle
        highest_y = min(bounds.y1, self._model.frame.y1 - 1)
        crossed = obstacles_overlapping(self._obstacles, Box(x, bounds.y0, x, bounds.y1))
        for bottom, top in merge((obstacle.y0, obstacle.y1) for obstacle in crossed):
            # An obstacle is thicker than its solid by the fighter's height.
            thickness = top - bottom - self._fighter.height
            if thickness > max_thickness or bottom < bounds.y0 or top > highest_y:
                continue
            layers = [obstacle for obstacle in crossed if bottom <= obstacle.y0 < top]
            if any(_stops_a_climb(layer) for layer in layers):
                continue
            below = Surface(x, x, bottom, "hold", ladder, self._fighter.jump_height)
            above = Surface(x, x, top, "hold", ladder, self._fighter.jump_height)
            self.passages[below] = [above]
            self.passages[above] = [below]
            yield below
            yield above

    def _portal_ends(self, portal: MoverPositions) -> Iterator[Surface]:
        """Yield the entrances and the exit of a portal or a zipline, unless its way is blocked."""
        exit_point = self._portals.find_exit(portal.block)
        if exit_point is None or self._portals.find_block_across_cable(portal.block):
            return
        exit_x, exit_y = exit_point
        way_out = Surface(exit_x, exit_x, exit_y, "hold", portal, jump_height=0)

        entrance = portal.shapes[0].bounds
        cable_start = portal.block.slots["shape"]["start"]
        if cable_start:
            x, y = cable_start
            entrance = Box(x, y - self._fighter.height, x, y)
        for way_in in self._rungs(portal, entrance, jump_height=0):
            self.passages[way_in] = [way_out]
            yield way_in
        yield way_out

    def _standing_room(self, box: Box, y: int) -> list[Interval]:
        """Return where, at one height and inside the frame, a fighter has room and is over some of a box's width."""
        frame = self._model.frame
        x0 = max(box.x0 - self._fighter.half_width, frame.x0)
        x1 = min(box.x1 + self._fighter.half_width, frame.x1)
        if x0 >= x1 or not frame.y0 <= y < frame.y1:
            return []
        line = Box(x0, y, x1, y)
        clear = clear_intervals(self._obstacles, line, self._model.budget)
        intervals = subtract(clear, self._cuts_for_strong_winds(line))
        return [(low, high) for low, high in intervals if low < high]

    def _cuts_for_strong_winds(self, line: Box) -> Iterator[Interval]:
        """Yield a tiny gap in a level line wherever steady winds add up to the running speed.

        A walk cannot cross the gap. Only a jump or a fall can, and those take the wind into account.
        """
        winds = [force for force in self._forces.within(line) if force.steady_wind]
        self._model.budget.spend(len(winds) ** 2)
        starts = dict.fromkeys(max(wind.bounds.x0, line.x0) for wind in winds)
        for start in starts:
            total_push = 0
            end = line.x1
            for wind in winds:
                if wind.bounds.x0 <= start < wind.bounds.x1:
                    total_push += wind.steady_wind
                    end = min(end, wind.bounds.x1)
            if abs(total_push) >= self._fighter.run_speed:
                middle = (start + end) // 2
                yield middle + 1, middle + 2


def _stops_a_climb(obstacle: Obstacle) -> bool:
    """Return whether an obstacle is a deadly hazard or a door. A ladder leads through neither."""
    return obstacle.is_deadly or obstacle.block.motion == "slide"
