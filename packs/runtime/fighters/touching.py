"""What happens between a fighter and the blocks that it touches: plates, switches, portals, blows and hazards."""

from packs.runtime.fighters.buttons import UP, USE
from packs.runtime.fighters.motion import Motion
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.fighters.teleports import Teleports
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.running_block import RunningBlock


class Touching:
    """Applies touches and the use button, once a fighter has moved."""

    def __init__(self, motion: Motion, teleports: Teleports) -> None:
        self._fighter = motion.fighter
        self._surroundings = motion.surroundings
        self._teleports = teleports

    def feel(self, state: FighterState, overlapped: list[RunningBlock]) -> RunningBlock | None:
        """Tread on plates, take items and be hurt by hazards. Return the hazard that kills the fighter, if any."""
        for block in overlapped:
            if "sensor" in block.slots or "supply" in block.slots:
                block.touch(state.x)
            if block.harmful and block.on:
                block.pulse("hazard", "hit")
                state.health -= block.slots["hazard"]["damage"] or state.health
                if state.health <= 0:
                    return block
        return None

    def use(self, state: FighterState, overlapped: list[RunningBlock]) -> None:
        """Work a switch, enter a portal or strike a blow, if the buttons say so.

        While a button stays down it works each switch once, and one portal at most. Blows go on.
        """
        if state.ticks_to_next_blow:
            state.ticks_to_next_blow -= 1
        if not state.buttons & (USE | UP):
            state.used = None
            return
        if state.buttons & USE:
            if not state.previous_buttons & USE:
                state.used = None
            if self._press_switch(state, overlapped):
                return
            self._strike(state)
        self._enter_teleport(state, overlapped)

    def _press_switch(self, state: FighterState, overlapped: list[RunningBlock]) -> bool:
        """Press the first switch that the fighter touches, unless this press has already. Return whether it did."""
        for block in overlapped:
            sensor = block.slots.get("sensor")
            if sensor is None or sensor["mode"] == "presence":
                continue
            if block is state.used:
                return False
            block.status.pressed = True
            state.used = block
            return True
        return False

    def _enter_teleport(self, state: FighterState, overlapped: list[RunningBlock]) -> None:
        has_travelled = state.used is not None and "teleport" in state.used.slots
        if has_travelled or state.mode == Mode.ZIPLINE or state.hatch:
            return
        for block in overlapped:
            if "teleport" in block.slots and block.on and self._teleports.enter(state, block):
                state.used = block
                return

    def _strike(self, state: FighterState) -> None:
        """Strike what can be broken beside the fighter, or failing that, over or under it."""
        if state.ticks_to_next_blow:
            return
        box = self._fighter.box(state.x, state.y)
        reach = self._fighter.half_width
        beside = Box(box.x0 - reach, box.y0 + 1, box.x1 + reach, box.y1)
        over_or_under = Box(box.x0, box.y0 - reach, box.x1, box.y1 + reach)
        targets = self._breakables_in(beside) or self._breakables_in(over_or_under)
        for block in targets:
            block.status.damage += self._fighter.blow
            state.ticks_to_next_blow = self._fighter.blow_ticks

    def _breakables_in(self, box: Box) -> list[RunningBlock]:
        breakables = []
        for block in self._surroundings.felt_by(box):
            if "break" in block.slots and block.slots["break"]["health"] is not None:
                breakables.append(block)
        return breakables
