"""What a bot can tell of the running world: what it touches, what is in its way, and what it can stand on."""

from collections.abc import Iterator, Sequence

from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.mover_positions import find_positions
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.spatial_index import SpatialIndex
from packs.base.fixed import clamp
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World

_FELT = ("hazard", "force", "sensor", "supply")
# How much room a wary bot gives a hazard that is on the move.
_BERTH = 1000
# A script can drive any part, whatever its wires allow.
_ANYTHING = PossibleStates(can_be_on=True, can_be_off=True)


class Senses:
    def __init__(self, world: World, graph: Graph) -> None:
        self.world, self.graph, self.fighter = world, graph, world.definition.fighter
        self._actors = SpatialIndex(self._haunts(), graph.model.budget)

    def _haunts(self) -> Iterator[tuple[Box, RunningBlock]]:
        for actor in self.world.blocks:
            block = self.graph.model.by_id[actor.id]
            if block.shape and (
                (block.is_solid and block.changes) or any(name in actor.slots for name in _FELT)
            ):
                yield (
                    self.fighter.contact(find_positions(block, _ANYTHING, self.graph.model).swept_bounds),
                    actor,
                )

    def touching(self, x: int, y: int) -> Sequence[RunningBlock]:
        if not (near := self._actors.around(x, y)):
            return ()
        box = self.fighter.box(x, y)
        return [
            actor for actor in near if not actor.static.is_solid and actor.present and actor.overlaps(box)
        ]

    def barriers(self, x: int, y: int) -> Sequence[RunningBlock]:
        """The solids here that the navigation graph looks through, because they are not always here."""
        if not (near := self._actors.around(x, y)):
            return ()
        box = self.fighter.above_knees(x, y)
        return [actor for actor in near if actor.static.is_solid and actor.present and actor.overlaps(box)]

    def room_taken(self, barrier: RunningBlock) -> Box:
        """Where a door is now, and all that anything else sweeps."""
        if barrier.static.motion == "slide":
            return barrier.shape.bounds
        return self.graph.surface_map.positions[self.graph.model.by_id[barrier.id]].bounds

    def threatens(self, x: int, y: int) -> bool:
        box = self.fighter.box(x, y)
        return any(
            actor.overlaps(box.grown(_BERTH) if actor.static.motion in ("path", "swing") else box)
            for actor in self._actors.around(x, y)
            if actor.harmful and (actor.on or actor.warning)
        )

    def walled(self, x: int, y: int) -> bool:
        return any(
            not each.is_deadly and each.x0 < x < each.x1 and each.y0 < y < each.y1
            for each in self.graph.surface_map.obstacles.around(x, y)
        )

    def actor_of(self, surface: Surface) -> RunningBlock:
        return self.world.by_id[surface.block.id]

    def in_place(self, surface: Surface) -> bool:
        actor = self.actor_of(surface)
        if surface.footing != "hold":
            return actor.present and surface.positions.nearest_stop(actor.pose) == surface.stop
        if surface.block.motion == "rise":
            return surface.y <= actor.shape.bounds.y1
        return actor.on or "teleport" in actor.slots

    def shift(self, surface: Surface) -> tuple[int, int]:
        """How far a surface is from where the graph has it."""
        if not surface.block.motion or surface.footing == "hold":
            return 0, 0
        pose, stop = self.actor_of(surface).pose, surface.positions.stops[surface.stop]
        return pose.dx - stop.dx, pose.dy - stop.dy

    def height(self, surface: Surface, x: int) -> int:
        if not surface.block.motion or surface.footing == "hold":
            return surface.height_at(x)
        actor = self.actor_of(surface)
        if actor.pose.angle:
            x = clamp(x, actor.shape.bounds.x0, actor.shape.bounds.x1)
            # Another of its beams may pass overhead.
            tops = (slab.top(x) for slab in actor.shape.slabs if slab.x0 <= x <= slab.x1)
            return min(tops, key=lambda top: abs(top - surface.y), default=surface.y)
        dx, dy = self.shift(surface)
        return surface.height_at(x - dx) + dy

    def ground(self, x: int, low: int, high: int) -> Surface | None:
        """The highest surface under a point, between two heights, that is there now."""
        footholds = self.graph.surface_map.surface_index
        found = (
            each
            for y in (low, high)
            for each in footholds.around(x, y)
            if low <= each.y <= high and each.x0 <= x <= each.x1 and self.in_place(each)
        )
        return max(found, key=lambda each: each.y, default=None)

    def moved_on(self, surface: Surface, x: int) -> Surface | None:
        """The surface that a moving part has underfoot now that it has left this one's stop."""
        travel = surface.positions
        actor = self.actor_of(surface)
        stop = travel.nearest_stop(actor.pose)
        x -= actor.pose.dx - travel.stops[stop].dx
        there = self.graph.surface_map.ground_by_stop.get((travel, stop), ()) if actor.present else ()
        under = (each for each in there if each.x0 <= x <= each.x1)
        return min(under, key=lambda each: abs(each.y - surface.y), default=None)
