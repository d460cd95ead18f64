"""Steps one fighter. After the map's blocks have moved, each tick goes in this order:

1. Moving bodies carry the fighter, push it aside, or crush it.
2. It takes hold of a ladder or water, or lets go, and it jumps if it can.
3. It runs, flies, climbs, swims or rides a zipline, as far as solids allow.
4. It touches what it now overlaps, and the use button acts.
5. It dies if it has no health left, or is out of the frame.
"""

from packs.base.units import TICKS_PER_SECOND
from packs.runtime.fighters.buttons import DOWN, JUMP, horizontal
from packs.runtime.fighters.climbing import Climbing
from packs.runtime.fighters.forces import Forces, forces_on
from packs.runtime.fighters.motion import Motion, come_to_rest, let_go
from packs.runtime.fighters.moving_bodies import MovingBodies
from packs.runtime.fighters.running import Running, is_lifted
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.fighters.surroundings import Surroundings
from packs.runtime.fighters.teleports import Teleports
from packs.runtime.fighters.touching import Touching
from packs.runtime.maps.definition import MapDefinition, Spawn
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.running_block import RunningBlock

# A press of jump is remembered for this many ticks, so that one made just before a landing still counts.
_EARLY_JUMP_TICKS = 6


class Controller:
    """The rules by which fighters move on one map. It keeps no state of its own, so one serves them all."""

    def __init__(self, definition: MapDefinition, surroundings: Surroundings) -> None:
        self._fighter = definition.fighter
        self._frame = definition.frame
        self._surroundings = surroundings
        self._motion = Motion(definition.fighter, surroundings)
        self._moving_bodies = MovingBodies(self._motion)
        self._running = Running(self._motion, definition.frame)
        self._climbing = Climbing(self._motion)
        self._teleports = Teleports(self._motion)
        self._touching = Touching(self._motion, self._teleports)

    def new_fighter(self, spawn: Spawn) -> FighterState:
        """Return a fighter who waits at a spawn, facing the middle of the map."""
        facing = 1
        if spawn.x >= self._frame.middle[0]:
            facing = -1
        health = self._fighter.health * TICKS_PER_SECOND
        return FighterState(spawn=spawn, x=spawn.x, y=spawn.y, facing=facing, health=health)

    def enter(self, state: FighterState) -> None:
        """Bring a fighter into the match at its spawn, on the ground if there is any within a step.

        If a solid fills the spawn, the fighter stays out, and tries again on the next tick.
        """
        state.x = state.spawn.x
        state.y = state.spawn.y
        space = self._motion.space_for(state, 0, 0)
        if self._moving_bodies.push_clear(state, space):
            state.mode = Mode.DEAD
            state.ticks_to_respawn = 1
            return
        come_to_rest(state, Mode.AIR)
        state.health = self._fighter.health * TICKS_PER_SECOND
        state.run_speed = 0
        space = self._motion.space_for(state, 0, 0)
        step = self._fighter.step
        floor = space.floor_between(state.x, state.y - step, state.y + step, with_ledges=True)
        if floor and space.is_free(state.x, floor.y):
            self._running.land(state, space, floor, Forces())

    def step(self, state: FighterState) -> None:
        """Run one tick of a fighter, with the buttons that its state holds."""
        if state.mode == Mode.DEAD:
            state.ticks_to_respawn -= 1
            if state.ticks_to_respawn <= 0:
                self.enter(state)
        elif state.mode != Mode.WAITING:
            self._live(state)
        state.previous_buttons = state.buttons

    def _live(self, state: FighterState) -> None:
        crusher = self._moving_bodies.apply(state)
        if crusher:
            self._die(state, crusher)
            return
        state.facing = horizontal(state.buttons) or state.facing
        self._move(state)

        overlapped = self._surroundings.felt_by(self._fighter.box(state.x, state.y))
        killer = self._touching.feel(state, overlapped)
        if killer:
            self._die(state, killer)
            return
        self._touching.use(state, overlapped)
        if not self._frame.contains(state.x, state.y):
            self._die(state, killer=None)

    def _move(self, state: FighterState) -> None:
        overlapped = self._blocks_around(state)
        forces = forces_on(state, overlapped)
        if state.mode != Mode.ZIPLINE and not state.hatch:
            self._climbing.take_hold(state, overlapped)
        self._jump_if_wanted(state, forces)
        if state.mode == Mode.GROUND and is_lifted(state, forces):
            let_go(state)

        if state.mode == Mode.GROUND:
            self._running.run(state, forces)
        elif state.mode == Mode.AIR:
            self._running.fly(state, forces)
        elif state.mode == Mode.ZIPLINE:
            self._teleports.ride(state)
        else:
            self._climbing.climb(state, forces)

    def _blocks_around(self, state: FighterState) -> list[RunningBlock]:
        """Return the blocks that the fighter overlaps, or stands exactly on top of, as on a ladder."""
        half_width = self._fighter.half_width
        box = Box(state.x - half_width, state.y - 1, state.x + half_width, state.y + self._fighter.height)
        return self._surroundings.felt_by(box)

    def _jump_if_wanted(self, state: FighterState, forces: Forces) -> None:
        """Jump on a fresh or remembered press. Holding the button down does not jump again."""
        if state.buttons & JUMP and not state.previous_buttons & JUMP:
            state.jump_wanted = _EARLY_JUMP_TICKS
        if not state.jump_wanted:
            return
        state.jump_wanted -= 1
        if state.hatch or (state.mode == Mode.AIR and not state.ticks_past_edge):
            return
        if state.buttons & DOWN:
            # With down, it is a drop: off a cable here, and through a ledge by down itself.
            state.jump_wanted = 0
            if state.mode == Mode.ZIPLINE:
                let_go(state)
            return
        self._running.jump(state, forces)

    def _die(self, state: FighterState, killer: RunningBlock | None) -> None:
        come_to_rest(state, Mode.DEAD)
        state.health = 0
        state.hatch = None
        state.jump_wanted = 0
        state.deaths += 1
        state.killer = killer
        state.ticks_to_respawn = self._fighter.respawn_ticks
