"""Running, jumping and falling."""

from packs.base.fixed import clamp, floor_div, floor_mod, sign
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.fighters.buttons import DOWN, JUMP, horizontal
from packs.runtime.fighters.collisions import Floor, Space
from packs.runtime.fighters.forces import LIFTING_SPEED, Forces
from packs.runtime.fighters.jump import FINE_PER_MM
from packs.runtime.fighters.motion import Motion, come_to_rest, distance_across, let_go, take_off
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.geometry import Box

# A fighter can still jump for this many ticks after it runs off an edge.
_LATE_JUMP_TICKS = 5
# From millimetres a second to fine units a tick.
_FINE_SPEED = FINE_PER_MM // TICKS_PER_SECOND


class Running:
    """Moves a fighter who is on the ground or in the air."""

    def __init__(self, motion: Motion, frame: Box) -> None:
        self._motion = motion
        self._fighter = motion.fighter
        self._frame = frame

    def run(self, state: FighterState, forces: Forces) -> None:
        """Run along the ground for one tick, and keep to it over kerbs and down slopes."""
        ground = state.support
        assert ground is not None
        wanted_speed = horizontal(state.buttons) * self._fighter.run_speed
        if ground.slots["shape"]["material"] == "ice":
            grip = self._fighter.ice_grip // TICKS_PER_SECOND
            state.run_speed += clamp(wanted_speed - state.run_speed, -grip, grip)
        else:
            state.run_speed = wanted_speed
        speed = state.run_speed + forces.push_x
        if ground.on:
            speed += ground.belt

        dx = distance_across(state, speed)
        space = self._motion.space_for(state, dx, 0)
        if not self._motion.move_across(state, space, dx, kerb=self._fighter.step):
            state.run_speed = 0
        floor = self._ground_underfoot(state, space, dx)
        if floor:
            self.land(state, space, floor, forces)
            return
        let_go(state)
        if not state.buttons & DOWN:
            state.ticks_past_edge = 1

    def fly(self, state: FighterState, forces: Forces) -> None:
        """Rise or fall for one tick, and then steer. A fighter steers in the air as fast as it runs."""
        state.support = None
        self._cut_jump_short(state, forces)
        dy = self._distance_up(state, forces)
        state.run_speed = horizontal(state.buttons) * self._fighter.run_speed
        if state.sliding:
            state.run_speed = state.sliding * self._fighter.run_speed
            state.sliding = 0
        dx = distance_across(state, state.run_speed + state.drift + forces.push_x)
        space = self._motion.space_for(state, dx, dy)

        if dy > 0:
            # The top of the frame is a ceiling, so that no jump or bumper kills.
            room = max(self._frame.y1 - 1 - state.y, 0)
            if not self._motion.move_up(state, space, min(dy, room)) or dy > room:
                let_go(state)
        else:
            floor = self._motion.move_down(state, space, -dy, with_ledges=not state.buttons & DOWN)
            if floor and state.rise_speed <= 0:
                self.land(state, space, floor, forces)
        if state.support:
            return
        y_before = state.y
        self._motion.move_across(state, space, dx, kerb=0)
        if state.rise_speed <= 0 and state.y == y_before:
            self._catch_sloping_ledge(state, space, dx)
        if state.ticks_past_edge:
            state.ticks_past_edge = (state.ticks_past_edge + 1) % (_LATE_JUMP_TICKS + 1)

    def jump(self, state: FighterState, forces: Forces) -> None:
        """Start a jump.

        A late one, from past an edge, joins the arc that a jump from the edge would be on. So it forgives a slow
        thumb, and yet reaches nowhere that the analysis does not know of.
        """
        late_ticks = state.ticks_past_edge
        gravity = self._gravity(forces)
        take_off(state, self._fighter.jump_height * PLAIN_ONE // forces.gravity, gravity)
        state.rise_speed -= 2 * gravity * late_ticks
        state.jumped_from = state.y
        state.jump_wanted = 0

    def land(self, state: FighterState, space: Space, floor: Floor, forces: Forces) -> None:
        """Put the fighter on a floor. It stands there, slides if that is too steep, or is thrown by a bumper."""
        state.y = floor.y
        block = floor.piece.block
        downhill = space.downhill(floor.piece, state.x)
        if downhill and space.is_free(state.x + downhill, state.y):
            rise_speed = min(state.rise_speed, 0)
            let_go(state)
            state.rise_speed = rise_speed
            state.sliding = downhill
            return
        block.touch(state.x)
        come_to_rest(state, Mode.GROUND)
        launch = block.slots.get("launch")
        if launch and block.on:
            take_off(state, launch["height"] * PLAIN_ONE // forces.gravity, self._gravity(forces))
            state.drift = launch["pushX"]
            block.pulse("launch", "used")
        state.support = block

    def _ground_underfoot(self, state: FighterState, space: Space, dx: int) -> Floor | None:
        """Return the floor within a step of the feet. While down is held, one-way ledges do not count."""
        reach = max(self._fighter.step, self._motion.slope_rise(dx))
        with_ledges = not state.buttons & DOWN
        floor = space.floor_between(state.x, state.y - reach, state.y + reach, with_ledges=with_ledges)
        if floor is None or floor.y <= state.y:
            return floor
        if space.is_free(state.x, floor.y) and not space.downhill(floor.piece, state.x):
            return floor
        return space.floor_between(state.x, state.y - reach, state.y, with_ledges=with_ledges)

    def _catch_sloping_ledge(self, state: FighterState, space: Space, dx: int) -> None:
        """Keep a falling fighter on top of a one-way slope that it has just steered into."""
        if state.buttons & DOWN:
            return
        for piece in space.ledges:
            uphill = sign(piece.slab.top1 - piece.slab.top0)
            if uphill != sign(dx) or not space.is_over(piece, state.x):
                continue
            top = space.top_of(piece, state.x)
            was_above = space.top_of(piece, state.x - dx) <= state.y
            if was_above and 0 < top - state.y <= self._motion.slope_rise(dx) and space.is_free(state.x, top):
                state.y = top

    def _distance_up(self, state: FighterState, forces: Forces) -> int:
        """Apply gravity and any updraft for one tick, and return the millimetres to move up."""
        gravity = self._gravity(forces)
        slowest = -self._fighter.fall_speed * _FINE_SPEED
        fine = max(state.rise_speed - gravity, slowest)
        state.rise_speed = max(state.rise_speed - 2 * gravity, slowest)
        if is_lifted(state, forces):
            state.rise_speed = max(state.rise_speed, forces.push_y * _FINE_SPEED)
            fine = max(fine, forces.push_y * _FINE_SPEED)
            state.jumped_from = None
            state.ticks_past_edge = 0
        elif forces.push_y < LIFTING_SPEED and fine < 0:
            fine = min(fine + forces.push_y * _FINE_SPEED, 0)
        fine += state.y_remainder
        state.y_remainder = floor_mod(fine, FINE_PER_MM)
        return floor_div(fine, FINE_PER_MM)

    def _cut_jump_short(self, state: FighterState, forces: Forces) -> None:
        """End a rise early if jump has been let go, but not below the profile's shortest jump."""
        if state.jumped_from is None or state.buttons & JUMP:
            return
        still_to_rise = state.jumped_from + self._fighter.shortest_jump - state.y
        state.jumped_from = None
        if state.rise_speed <= 0 or self._fighter.shortest_jump >= self._fighter.jump_height:
            return
        if still_to_rise > 0:
            take_off(state, still_to_rise, self._gravity(forces))
        else:
            let_go(state)

    def _gravity(self, forces: Forces) -> int:
        return max(self._fighter.gravity * forces.gravity // PLAIN_ONE, 1)


def is_lifted(state: FighterState, forces: Forces) -> bool:
    """Return whether an updraft carries the fighter. Holding down lets it fall through one."""
    return forces.push_y >= LIFTING_SPEED and not state.buttons & DOWN
