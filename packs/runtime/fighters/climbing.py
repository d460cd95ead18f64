"""Climbing ladders, ropes and nets, and swimming."""

from packs.base.fixed import clamp, toward_zero
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.fighters.buttons import horizontal, vertical
from packs.runtime.fighters.collisions import Space
from packs.runtime.fighters.forces import Forces
from packs.runtime.fighters.motion import Motion, come_to_rest, distance_across, let_go
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.running_block import RunningBlock


class Climbing:
    """Moves a fighter who holds on to something or is in water. Neither feels gravity."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._fighter = motion.fighter

    def take_hold(self, state: FighterState, overlapped: list[RunningBlock]) -> None:
        """Start, keep or end a climb or a swim, by what the fighter overlaps and the buttons that it holds.

        Up or down takes hold of a ladder, and deep water takes hold by itself. A fighter who is still rising from a
        jump takes hold of nothing.
        """
        if state.mode == Mode.AIR and state.rise_speed > 0:
            return
        ladder = None
        water = None
        for block in overlapped:
            if "climb" not in block.slots:
                continue
            if block.slots["climb"]["swim"]:
                if state.y <= self.highest_feet(block):
                    water = block
            elif ladder is None or self._leads_on(state, block):
                ladder = block

        if ladder and self._wants_to_climb(state, ladder):
            self._hold(state, Mode.CLIMB, ladder)
        elif water:
            self._hold(state, Mode.SWIM, water)
        elif state.mode in (Mode.CLIMB, Mode.SWIM):
            let_go(state)

    def climb(self, state: FighterState, forces: Forces) -> None:
        """Climb or swim for one tick, the way that the buttons say."""
        held = state.support
        assert held is not None
        speed = held.slots["climb"]["speed"]
        stride = max(speed // TICKS_PER_SECOND, 1)
        dy = min(vertical(state.buttons) * stride, max(self.highest_feet(held) - state.y, 0))
        if state.hatch:
            self._pass_hatch(state, state.hatch, dy)
            return

        state.run_speed = horizontal(state.buttons) * speed
        if state.mode == Mode.SWIM:
            dx = distance_across(state, state.run_speed + forces.push_x)
        elif dy and not state.run_speed:
            dx = self._toward_middle(state, held, stride)
        else:
            dx = distance_across(state, state.run_speed)
        space = self._motion.space_for(state, dx, dy)
        self._motion.move_across(state, space, dx, kerb=self._fighter.step)
        if dy > 0 and not self._motion.move_up(state, space, dy):
            self._enter_hatch(state, held, dy)
        elif dy < 0:
            floor = self._motion.move_down(state, space, -dy, with_ledges=False)
            if floor and not self._enter_hatch(state, held, dy) and state.mode == Mode.CLIMB:
                come_to_rest(state, Mode.GROUND, floor.piece.block)
        if state.mode != Mode.GROUND and not state.hatch:
            self._feel_the_floor(state, space)

    def highest_feet(self, block: RunningBlock) -> int:
        """Return how high the feet can get: to the top of a ladder, or until the fighter is half out of water."""
        bounds = block.shape.bounds
        if block.slots["climb"]["swim"]:
            return bounds.y1 - toward_zero(self._fighter.height, 2)
        return bounds.y1

    def _hold(self, state: FighterState, mode: Mode, block: RunningBlock) -> None:
        if state.mode != mode:
            come_to_rest(state, mode)
        state.support = block

    def _wants_to_climb(self, state: FighterState, ladder: RunningBlock) -> bool:
        """Return whether it keeps or takes hold of a ladder. From the ground, the buttons must lead along it."""
        if state.mode == Mode.CLIMB:
            return True
        if state.mode == Mode.GROUND:
            return self._leads_on(state, ladder)
        return vertical(state.buttons) != 0

    def _leads_on(self, state: FighterState, ladder: RunningBlock) -> bool:
        """Return whether there is more of a ladder in the direction that is held."""
        bounds = ladder.shape.bounds
        direction = vertical(state.buttons)
        return (direction > 0 and state.y < bounds.y1) or (direction < 0 and state.y > bounds.y0)

    def _toward_middle(self, state: FighterState, ladder: RunningBlock, stride: int) -> int:
        """Return the step that brings a climber to the middle of a ladder or rope. A wide net has none."""
        bounds = ladder.shape.bounds
        if bounds.width > 4 * self._fighter.half_width:
            return 0
        return clamp(bounds.middle[0] - state.x, -stride, stride)

    def _feel_the_floor(self, state: FighterState, space: Space) -> None:
        """Stand up at the top of a ladder that ends at a floor. Under water, only tread on the floor."""
        floor = space.floor_between(state.x, state.y, state.y, with_ledges=True)
        if floor is None or state.support is None:
            return
        if state.mode == Mode.SWIM:
            floor.piece.block.touch(state.x)
        elif state.y >= self.highest_feet(state.support):
            come_to_rest(state, Mode.GROUND, floor.piece.block)

    def _enter_hatch(self, state: FighterState, ladder: RunningBlock, dy: int) -> bool:
        """Start through the floor that stops a climber, if the ladder leads through it. Return whether it does.

        The floor must be thin enough, must not move, and must have room on its far side.
        """
        thickest = ladder.slots["climb"]["hatch"]
        if not thickest:
            return False
        longest = thickest + self._fighter.height
        space = self._motion.space_for(state, 0, longest)
        left = state.x - self._fighter.half_width
        right = state.x + self._fighter.half_width
        far_y = state.y + clamp(dy, -1, 1)
        while pieces := space.solids_at(state.x, far_y):
            if any(piece.block.static.motion for piece in pieces):
                return False
            if dy > 0:
                far_y = max(piece.top_under(left, right) for piece in pieces)
            else:
                far_y = min(piece.bottom_over(left, right) for piece in pieces) - self._fighter.height
        bounds = ladder.shape.bounds
        if abs(far_y - state.y) > longest or not bounds.y0 <= far_y <= bounds.y1:
            return False
        state.hatch = (min(state.y, far_y), max(state.y, far_y))
        self._pass_hatch(state, state.hatch, dy)
        return True

    def _pass_hatch(self, state: FighterState, hatch: tuple[int, int], dy: int) -> None:
        """Climb inside a hatch, where a fighter can only go up or down."""
        under, over = hatch
        state.run_speed = 0
        state.y = clamp(state.y + dy, under, over)
        if state.y in hatch and self._motion.space_for(state, 0, 0).is_free(state.x, state.y):
            state.hatch = None
