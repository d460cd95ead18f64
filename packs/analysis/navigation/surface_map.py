"""The map as a fighter's feet meet it.

Each solid is grown by the fighter's size, so that the fighter is a point. Each slope is cut into stairs no taller than
the kerb that a fighter walks over. What is left is only boxes to keep out of, and level surfaces to stand on or hold.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from packs.analysis.block_facts import door_lift, makes_a_way
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.mover_positions import MoverPositions, find_positions
from packs.analysis.navigation.obstacles import Obstacle, find_obstacles, obstacles_overlapping
from packs.analysis.navigation.portals import Portals
from packs.analysis.navigation.surface_finder import SurfaceFinder
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.spatial_index import SpatialIndex
from packs.base.units import PLAIN_ONE
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.mechanisms.movers import slide_end
from packs.runtime.maps.static_block import StaticBlock

# Behaviours that do something when a fighter touches their block.
_REACTS_TO_TOUCH = ("sensor", "supply", "break", "launch", "teleport")


class TouchZone(NamedTuple):
    """The positions at which a fighter touches a block."""

    box: Box
    block: StaticBlock


class SurfaceMap:
    """A map's surfaces, obstacles, forces and blocks to touch, given the states that each block can be in."""

    def __init__(
        self, model: MapModel, block_states: Mapping[StaticBlock, PossibleStates], *, hazards: bool
    ) -> None:
        self.model = model
        self.fighter = model.fighter
        # With False, the map is as it is when players switch hazards off.
        self.hazards = hazards
        self.positions: dict[StaticBlock, MoverPositions] = {}
        for block in model.blocks:
            if block.shape and (hazards or not block.only_a_hazard):
                self.positions[block] = find_positions(block, block_states[block], model)

        is_harmful = {positions: self.is_harmful(positions) for positions in self.positions.values()}
        self.obstacles = find_obstacles(is_harmful, model)
        self.touch_zones = self._index_touch_zones()
        self._force_fields = [positions for positions in self.positions.values() if _exerts_force(positions)]
        force_entries = [(field.shapes[0].bounds, field) for field in self._force_fields]
        self.forces = SpatialIndex(force_entries, model.budget)
        self.portals = Portals(model, self.positions, self.obstacles)

        finder = SurfaceFinder(model, self.obstacles, self.forces, self.portals)
        self.surfaces: list[Surface] = []
        for positions in self.positions.values():
            self.surfaces.extend(finder.surfaces_of(positions))
        # For a surface, those that only its own block joins it to: through a hatch or a portal.
        self.passages: Mapping[Surface, list[Surface]] = finder.passages

    @cached_property
    def surface_index(self) -> SpatialIndex[Surface]:
        """The surfaces, indexed by where they are."""
        entries = [(surface.box, surface) for surface in self.surfaces]
        return SpatialIndex(entries, self.model.budget)

    @cached_property
    def ground_by_stop(self) -> Mapping[tuple[MoverPositions, int], list[Surface]]:
        """The ground on each block at each of its stops."""
        ground: dict[tuple[MoverPositions, int], list[Surface]] = {}
        for surface in self.surfaces:
            if surface.footing == "ground":
                ground.setdefault((surface.positions, surface.stop), []).append(surface)
        return ground

    @cached_property
    def lowest_gravity(self) -> int:
        """The weakest gravity anywhere on the map, in 1/10000 of the usual."""
        lowest = PLAIN_ONE
        for field in self._force_fields:
            lowest = min(lowest, field.block.slots["force"]["gravity"])
        return lowest

    def ground_at(self, x: int, y: int) -> Surface | None:
        """Return the ground that a fighter at this point stands on as the match opens, if there is any."""
        margin = 2 * self.fighter.step
        nearby = self.surface_index.within(Box(x, y - margin, x, y + margin))
        ground = [surface for surface in nearby if self.is_ground_at_opening(surface)]
        return min(ground, key=lambda surface: abs(surface.y - y), default=None)

    def is_ground_at_opening(self, surface: Surface) -> bool:
        """Return whether a surface is fixed ground, or is under a spawn and stands still while the match opens."""
        if surface.is_fixed_ground:
            return True
        return (
            surface.footing == "ground"
            and surface.stop == 0
            and surface.block.id in self.model.opening_ground
        )

    def obstacles_in(self, box: Box) -> list[Obstacle]:
        """Return the obstacles that a box reaches into. One that it only touches is left out."""
        return obstacles_overlapping(self.obstacles, box)

    def is_harmful(self, positions: MoverPositions) -> bool:
        """Return whether a block can ever hurt a fighter."""
        if not self.hazards or "hazard" not in positions.block.slots:
            return False
        # Lava that never rises is still lava.
        return positions.states.can_be_on or positions.block.motion == "rise"

    def _index_touch_zones(self) -> SpatialIndex[TouchZone]:
        entries = []
        for block, positions in self.positions.items():
            for box in self._touch_boxes(positions):
                entries.append((box, TouchZone(box, block)))
        return SpatialIndex(entries, self.model.budget)

    def _touch_boxes(self, positions: MoverPositions) -> Iterator[Box]:
        """Yield the boxes in which a fighter touches a block. There are none if a touch of it does not matter."""
        block = positions.block
        if self.is_harmful(positions):
            for shape in positions.shapes:
                box = self.fighter.contact(shape.bounds)
                # To stand level with the top of a hazard is not to touch it.
                yield box._replace(y1=box.y1 - 1)
        elif makes_a_way(block) and self.model.is_wired(block, "power", "on"):
            yield self.fighter.contact(block.shape.bounds).grown(1)
            is_bridge = block.motion == "slide" and not door_lift(block, self.fighter.height)
            if is_bridge:
                # A bridge is met where it slides to, as well as where it rests.
                extended = block.shape_at(slide_end(block))
                yield self.fighter.contact(extended.bounds).grown(1)
        elif any(behaviour in block.slots for behaviour in _REACTS_TO_TOUCH):
            for shape in positions.shapes:
                yield self.fighter.contact(shape.bounds)


def _exerts_force(positions: MoverPositions) -> bool:
    """Return whether a block is a wind, an updraft or a gravity field that can be on."""
    return "force" in positions.block.slots and positions.states.can_be_on
