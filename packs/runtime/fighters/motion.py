"""Moves a fighter by a distance, as far as the bodies around it allow. Every way of getting about ends here."""

from packs.base.fixed import clamp, sign, toward_zero
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.fighters.collisions import Floor, Space
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.fighters.jump import FINE_PER_MM, takeoff_for
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.fighters.surroundings import Surroundings
from packs.runtime.maps.running_block import RunningBlock


class Motion:
    """The moves that are the same on the ground, in the air, on a ladder and in water."""

    def __init__(self, fighter: FighterSpec, surroundings: Surroundings) -> None:
        self.fighter = fighter
        self.surroundings = surroundings

    def space_for(self, state: FighterState, dx: int, dy: int) -> Space:
        """Return the space around a fighter that is about to move so far."""
        return self.space_at(state.x, state.y, dx, dy)

    def space_at(self, x: int, y: int, dx: int, dy: int) -> Space:
        """Return the space for a move of (dx, dy) from a position, with room for kerbs and slopes on the way."""
        across = abs(dx) + 1
        strides = across // self.fighter.half_width + 1
        up_or_down = abs(dy) + (strides + 1) * self.fighter.step + 2 * self.slope_rise(across)
        return Space(self.surroundings, self.fighter, x, y, across, up_or_down)

    def slope_rise(self, dx: int) -> int:
        """Return the most that walkable ground can rise or fall over a distance."""
        return abs(dx) * self.fighter.steepest_slope // PLAIN_ONE + 1

    def move_across(self, state: FighterState, space: Space, dx: int, *, kerb: int) -> bool:
        """Move sideways, up gentle slopes and over anything as low as `kerb`. Return False if a wall stops it.

        It goes in strides of half its width, so that it cannot pass through a thin wall.
        """
        while dx:
            stride = clamp(dx, -self.fighter.half_width, self.fighter.half_width)
            dx -= stride
            if not self._stride(state, space, stride, kerb):
                state.x = space.furthest_free(state.x, state.y, stride)
                return False
        return True

    def move_up(self, state: FighterState, space: Space, dy: int) -> bool:
        """Move up, and return False if a ceiling stops it."""
        wanted_y = state.y + dy
        state.y = space.highest_rise(state.x, state.y, wanted_y)
        return state.y == wanted_y

    def move_down(self, state: FighterState, space: Space, dy: int, *, with_ledges: bool) -> Floor | None:
        """Move down by a distance that is not negative, and return the floor that stops it, if one does."""
        floor = space.floor_between(state.x, state.y - dy, state.y, with_ledges=with_ledges)
        if floor:
            state.y = floor.y
        else:
            state.y -= dy
        return floor

    def _stride(self, state: FighterState, space: Space, dx: int, kerb: int) -> bool:
        """Take one whole stride, or none. Return whether it was taken."""
        x = state.x + dx
        in_the_way = space.solids_at(x, state.y)
        if not in_the_way:
            state.x = x
            return True
        y = state.y
        for piece in in_the_way:
            top = space.top_of(piece, x)
            allowed = kerb
            if piece.slab.top0 != piece.slab.top1:
                allowed = max(kerb, self.slope_rise(dx))
            is_uphill_and_steep = space.downhill(piece, x) == -sign(dx)
            if top - state.y > allowed or is_uphill_and_steep:
                return False
            y = max(y, top)
        if not space.is_free(x, y):
            return False
        state.x = x
        state.y = y
        return True


def distance_across(state: FighterState, speed: int) -> int:
    """Return the millimetres that a speed to the right covers in this tick, and keep what is left over."""
    sixtieths = state.x_remainder + speed
    dx = toward_zero(sixtieths, TICKS_PER_SECOND)
    state.x_remainder = sixtieths - dx * TICKS_PER_SECOND
    return dx


def let_go(state: FighterState) -> None:
    """Leave the fighter in the air with no speed up or down."""
    state.mode = Mode.AIR
    state.support = None
    state.rise_speed = 0
    # Heights round up, so that it has fallen `jump.fall_in` after each tick.
    state.y_remainder = FINE_PER_MM - 1
    state.jumped_from = None
    state.ticks_past_edge = 0
    state.sliding = 0


def take_off(state: FighterState, height: int, gravity: int) -> None:
    """Start a rise of exactly this height."""
    let_go(state)
    takeoff = takeoff_for(height, gravity)
    state.rise_speed = takeoff.speed
    state.y_remainder += takeoff.extra


def come_to_rest(state: FighterState, mode: Mode, support: RunningBlock | None = None) -> None:
    """End a flight: the fighter now stands, climbs, swims or hangs."""
    let_go(state)
    state.mode = mode
    state.support = support
    state.drift = 0
