"""The fighter, as the profile describes it: a box that runs and jumps."""

from dataclasses import dataclass
from typing import Self

from packs.base.units import PLAIN_ONE
from packs.engine.profile import Profile
from packs.runtime.maps.geometry import Box


@dataclass(frozen=True, slots=True, kw_only=True)
class FighterSpec:
    """A fighter's size and abilities, in millimetres and seconds. Its position is the point between its feet."""

    half_width: int
    height: int
    # The tallest kerb that it walks over.
    step: int
    # Rise over run, in 1/10000.
    steepest_slope: int
    run_speed: int
    jump_height: int
    # How high it goes at the lightest tap.
    shortest_jump: int
    gravity: int
    fall_speed: int
    health: int
    # The damage of one blow to something that can break.
    blow: int
    # The time from one blow to the next.
    blow_ticks: int
    # How fast it gains and loses speed on ice, in millimetres a second each second.
    ice_grip: int
    respawn_ticks: int

    @classmethod
    def of(cls, profile: Profile) -> Self:
        """Return the fighter that a profile describes."""
        numbers = profile.section("fighter")
        return cls(
            half_width=numbers["width"] // 2,
            height=numbers["height"],
            step=numbers["step"],
            steepest_slope=numbers["steepestSlope"],
            run_speed=numbers["runSpeed"],
            jump_height=numbers["jumpHeight"],
            shortest_jump=numbers["jumpHeight"] * numbers["shortestJump"] // PLAIN_ONE,
            gravity=numbers["gravity"],
            fall_speed=numbers["fallSpeed"],
            health=numbers["health"],
            blow=numbers["blow"],
            blow_ticks=numbers["blowTicks"],
            ice_grip=numbers["iceGrip"],
            respawn_ticks=numbers["respawnTicks"],
        )

    def box(self, x: int, y: int) -> Box:
        """Return the room that it takes up at a position."""
        return Box(x - self.half_width, y, x + self.half_width, y + self.height)

    def above_knees(self, x: int, y: int) -> Box:
        """Return the part of its box that a slope or a kerb underfoot does not reach."""
        return Box(x - self.half_width, y + self.step, x + self.half_width, y + self.height)

    def contact(self, box: Box) -> Box:
        """Return the positions at which it touches a box."""
        return Box(box.x0 - self.half_width, box.y0 - self.height, box.x1 + self.half_width, box.y1)
