"""Portals and ziplines."""

from packs.base.fixed import clamp, floor_div
from packs.base.units import TICKS_PER_SECOND
from packs.runtime.fighters.motion import Motion, come_to_rest, let_go
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.geometry import between
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.points import Point, distance


class Teleports:
    """Carries a fighter who has chosen to enter a portal, or to take hold of a zipline."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._fighter = motion.fighter

    def enter(self, state: FighterState, block: RunningBlock) -> bool:
        """Go through a portal, or take hold of a zipline. Return False if a portal's far end has no room."""
        if block.slots["teleport"]["speed"]:
            self._take_cable(state, block)
        elif not self._go_through(state, block):
            return False
        block.pulse("teleport", "used")
        return True

    def ride(self, state: FighterState) -> None:
        """Slide along a zipline for one tick. The fighter lets go at its end, or when a wall holds it back."""
        cable = state.support
        assert cable is not None
        start, end = _ends_of(cable)
        length = max(distance(start, end), 1) * TICKS_PER_SECOND
        speed = cable.slots["teleport"]["speed"]
        state.cable_travelled = min(state.cable_travelled + speed, length)
        hands_x, hands_y = between(start, end, state.cable_travelled, length)

        # It hangs by its hands, but eases into that, and the ground can hold it higher.
        fastest = 2 * speed // TICKS_PER_SECOND + 1
        dx = clamp(hands_x - state.x, -fastest, fastest)
        dy = clamp(hands_y - self._fighter.height - state.y, -fastest, fastest)
        space = self._motion.space_for(state, dx, dy)
        if dy > 0:
            self._motion.move_up(state, space, dy)
        else:
            self._motion.move_down(state, space, -dy, with_ledges=False)
        self._motion.move_across(state, space, dx, kerb=self._fighter.step)

        within_reach = self._fighter.box(state.x, state.y).grown(self._fighter.half_width)
        if state.cable_travelled == length or not within_reach.contains(hands_x, hands_y):
            let_go(state)
            state.support = cable

    def _go_through(self, state: FighterState, portal: RunningBlock) -> bool:
        """Put the fighter at a portal's far end, or a step above it if that is in the ground."""
        x, y = portal.slots["teleport"]["to"]
        space = self._motion.space_at(x, y, 0, 0)
        for feet in (y, y + self._fighter.step):
            if space.is_free(x, feet):
                state.x = x
                state.y = feet
                come_to_rest(state, Mode.AIR, portal)
                return True
        return False

    def _take_cable(self, state: FighterState, cable: RunningBlock) -> None:
        """Hang from the point of a cable that is nearest to the fighter's hands."""
        start, end = _ends_of(cable)
        length = max(distance(start, end), 1)
        hands_y = state.y + self._fighter.height
        across = end[0] - start[0]
        up = end[1] - start[1]
        if abs(across) >= abs(up):
            along = floor_div((state.x - start[0]) * length, across or 1)
        else:
            along = floor_div((hands_y - start[1]) * length, up)
        come_to_rest(state, Mode.ZIPLINE, cable)
        state.cable_travelled = clamp(along, 0, length) * TICKS_PER_SECOND


def _ends_of(cable: RunningBlock) -> tuple[Point, Point]:
    start = cable.slots["shape"]["start"] or cable.static.shape.bounds.middle
    return start, cable.slots["teleport"]["to"]
