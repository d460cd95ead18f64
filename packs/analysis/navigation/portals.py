"""Whether a portal or a zipline has room for a fighter: at its exit, and along its cable."""

from collections.abc import Mapping

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.lethal_zones import kills_at_once
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.obstacles import Obstacle, obstacles_overlapping
from packs.analysis.spatial_index import SpatialIndex
from packs.runtime.maps.geometry import Box, between
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance

_STEPS_PER_CABLE_POINT = 5


class Portals:
    """Answers questions about the blocks of one map that carry a fighter: portals and ziplines."""

    def __init__(
        self,
        model: MapModel,
        positions: Mapping[StaticBlock, MoverPositions],
        obstacles: SpatialIndex[Obstacle],
    ) -> None:
        self._model = model
        self._fighter = model.fighter
        self._positions = positions
        self._obstacles = obstacles

    def find_exit(self, portal: StaticBlock) -> Point | None:
        """Return where the feet of a fighter who comes out are, or None if there is no room for it."""
        x, y = portal.slots["teleport"]["to"]
        heights = [y, y + self._fighter.step]
        is_cable = portal.slots["shape"]["start"] is not None
        if is_cable:
            # A cable is held by the hands, or lower down the body where the ground is near.
            heights = [y - self._fighter.height, y - self._fighter.height // 2, *heights]
        for feet_y in heights:
            if self._model.frame.contains(x, feet_y) and not self._obstacles_at(x, feet_y):
                return x, feet_y
        return None

    def find_block_across_cable(self, portal: StaticBlock) -> StaticBlock | None:
        """Return a solid or a deadly hazard that a zipline's cable runs through. A plain portal gives None.

        The two ends of the cable are not looked at, since they may be fixed to a solid.
        """
        start = portal.slots["shape"]["start"]
        if start is None:
            return None
        end = portal.slots["teleport"]["to"]
        count = distance(start, end) // self._fighter.half_width
        self._model.budget.spend(_STEPS_PER_CABLE_POINT * count)
        for step in range(1, count):
            x, y = between(start, end, step, count)
            block = self._find_solid_at(x, y) or self._find_deadly_hazard_at(x, y)
            if block:
                return block
        return None

    def _find_solid_at(self, x: int, y: int) -> StaticBlock | None:
        """Return a solid that is always at a point of a cable, or very close to it."""
        spot = Box(x, y, x, y).grown(self._fighter.half_width // 2)
        for body in self._model.bodies.within(spot):
            if not body.is_solid or body not in self._positions:
                continue
            if self._positions[body].always_covered.overlaps(spot):
                return body
        return None

    def _find_deadly_hazard_at(self, x: int, y: int) -> StaticBlock | None:
        """Return a hazard that always kills a fighter who hangs from a point of a cable."""
        feet_y = y - self._fighter.height // 2
        for obstacle in self._obstacles_at(x, feet_y):
            block = obstacle.block
            if (
                obstacle.is_deadly
                and self._positions[block].is_always_on
                and kills_at_once(block, self._fighter)
            ):
                return block
        return None

    def _obstacles_at(self, x: int, y: int) -> list[Obstacle]:
        return obstacles_overlapping(self._obstacles, Box(x, y, x, y))
