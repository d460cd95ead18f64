"""Where a search takes a fighter: to a spawn, or to a block that it must work."""

from dataclasses import dataclass
from typing import Protocol

from packs.analysis.navigation.graph import Spot
from packs.base.fixed import clamp
from packs.playtest.piloting.guide import Guide
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.running_block import RunningBlock

# A fighter this near to a spawn's x has arrived.
_ARRIVAL = 120


class Goal(Protocol):
    """A place that a search must take a fighter to."""

    def spots(self, guide: Guide) -> list[Spot]:
        """Return the places on a guide's surfaces to make for."""

    def is_met(self, state: FighterState) -> bool:
        """Return whether the fighter is there now."""


@dataclass(frozen=True, slots=True)
class ReachSpawn:
    """Stand at a spawn."""

    spawn: Spawn
    fighter: FighterSpec

    def spots(self, guide: Guide) -> list[Spot]:
        x = self.spawn.x
        near = Box(x, self.spawn.y - 2 * self.fighter.step, x, self.spawn.y + 2 * self.fighter.step)
        surfaces = guide.surface_map.surface_index.within(near)
        return [(surface, x) for surface in surfaces if surface.footing == "ground"]

    def is_met(self, state: FighterState) -> bool:
        if abs(state.x - self.spawn.x) > _ARRIVAL or state.mode not in (Mode.GROUND, Mode.SWIM):
            return False
        return abs(state.y - self.spawn.y) <= 2 * self.fighter.step


@dataclass(frozen=True, slots=True)
class Touch:
    """Be where a block can be trodden on, pressed or struck."""

    block: RunningBlock
    fighter: FighterSpec
    # With True the fighter must be at rest there, and not only pass through the air.
    standing: bool = False

    def spots(self, guide: Guide) -> list[Spot]:
        bounds = self.block.static.shape.bounds
        zone = self.fighter.contact(bounds)
        inset = min(self.fighter.half_width + _ARRIVAL, zone.width // 2)
        spots = []
        for surface in guide.surface_map.surface_index.within(zone):
            x = bounds.middle[0]
            if bounds.width > 8 * self.fighter.half_width:
                x = clamp(surface.middle_of_overlap(zone.x0, zone.x1), zone.x0 + inset, zone.x1 - inset)
            spots.append((surface, clamp(x, surface.x0, surface.x1)))
        if spots or self.standing:
            return spots
        for surface, ways in guide.ways.items():
            if any(touched.id == self.block.id for touched in ways.touches):
                spots.append((surface, clamp(bounds.middle[0], surface.x0, surface.x1)))
        return spots

    def is_met(self, state: FighterState) -> bool:
        block = self.block
        if state.support is block:
            return True
        if self.standing and state.mode == Mode.AIR:
            return False
        box = self.fighter.box(state.x, state.y)
        if "break" in block.slots and block.slots["break"]["health"] is not None:
            return block.overlaps(box.grown(self.fighter.half_width // 2))
        if "body" in block.slots:
            return False
        # Well inside it, so that a step to either side does not matter.
        return block.overlaps(Box(state.x - 1, box.y0, state.x + 1, box.y1))
