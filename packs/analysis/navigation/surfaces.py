"""A surface: a level line on which a fighter can stand, or to which it can hold on."""

from dataclasses import dataclass
from typing import Literal

from packs.analysis.intervals import Interval
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.runtime.maps.geometry import Box, Slab
from packs.runtime.maps.static_block import StaticBlock

# "steep" is a slope that a fighter can only slide down. "hold" is a rung of something to climb, swim or float in,
# or the entrance or the exit of a portal.
Footing = Literal["ground", "steep", "hold"]


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """The positions, from x0 to x1 at one height, at which a fighter's feet can rest."""

    x0: int
    x1: int
    y: int
    footing: Footing
    # The positions of the block that it belongs to.
    positions: MoverPositions
    # How high a fighter can jump from it.
    jump_height: int
    # The stop that its block is at, as an index into `positions.stops`.
    stop: int = 0
    # The true slope, if the surface is one stair of it.
    slope: Slab | None = None
    # The ground itself. `x0` and `x1` go further, since a fighter can stand with its middle past an edge.
    underfoot: Interval = (0, 0)

    @property
    def block(self) -> StaticBlock:
        return self.positions.block

    @property
    def is_fixed_ground(self) -> bool:
        """Whether it is ground that is always there."""
        return self.footing == "ground" and self.positions.is_fixed

    @property
    def box(self) -> Box:
        """The surface as a box with no height."""
        return Box(self.x0, self.y, self.x1, self.y)

    def height_at(self, x: int) -> int:
        """Return the height of the true ground at x. On a slope it differs a little from `y`."""
        if self.slope is None:
            return self.y
        return self.slope.top(x)

    def middle_of_overlap(self, x0: int, x1: int) -> int:
        """Return the middle of what the surface shares with an interval, or of the gap between the two."""
        return (max(self.x0, x0) + min(self.x1, x1)) // 2
