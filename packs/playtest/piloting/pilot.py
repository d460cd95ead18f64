"""Presses the buttons for a move, tick by tick, watching the fighter as a player would."""

from collections.abc import Iterator
from itertools import pairwise

from packs.analysis.navigation.links import Link
from packs.base.fixed import clamp, sign
from packs.base.units import TICKS_PER_SECOND
from packs.playtest.piloting.guide import Guide
from packs.playtest.piloting.moves import Drop, Follow, Hop, Move, Run, Strike, Wait
from packs.runtime.fighters.arena import Arena
from packs.runtime.fighters.buttons import DOWN, JUMP, LEFT, NONE, RIGHT, UP, USE
from packs.runtime.fighters.state import FighterState, Mode

# The buttons for each tick. The caller steps the match between one and the next.
Presses = Iterator[int]

# No part of a move goes on for longer than this.
_MAX_TICKS = 10 * TICKS_PER_SECOND
_MAX_RUN_UP_TICKS = 2 * TICKS_PER_SECOND
# A fighter that has not moved for this long is held up by something.
_STALLED_TICKS = 4
# How far from the edge of its target a jump aims to land.
_LANDING_INSET = 600
# How far a waiting fighter lets a belt or a wind carry it.
_DRIFT_ALLOWED = 300


class Pilot:
    """Steers one fighter through moves."""

    def __init__(self, arena: Arena, state: FighterState, guide: Guide) -> None:
        self._arena = arena
        self._state = state
        self._guide = guide
        self._fighter = guide.fighter
        self._stride = max(self._fighter.run_speed // TICKS_PER_SECOND, 1)

    def perform(self, move: Move, *, late_ticks: int = 0) -> Presses:
        """Yield the buttons of a move. With `late_ticks`, its jump is pressed that much late, or early if negative."""
        match move:
            case Wait():
                yield from self._wait(move.ticks)
            case Run():
                yield from self._run(move.x, move.ticks)
                yield from self._come_down(move.x)
            case Hop():
                yield from self._hop(move, late_ticks)
            case Drop():
                yield from [DOWN] * 10
                yield from self._come_down(self._state.x)
            case Strike():
                yield from [USE] * move.ticks
            case Follow():
                yield from self._follow(move, late_ticks)

    def _is_in_flight(self) -> bool:
        """Return whether the fighter is between two places from which it can choose a move."""
        state = self._state
        return state.alive and (state.support is None or state.mode == Mode.ZIPLINE or bool(state.hatch))

    def _toward(self, x: int) -> int:
        """Return the button that brings the fighter to within half a stride of an x. On ice, it brakes in time."""
        state = self._state
        to_go = x - state.x
        if state.mode == Mode.GROUND and state.support and state.support.slots["shape"]["material"] == "ice":
            to_go -= state.run_speed * abs(state.run_speed) // (2 * self._fighter.ice_grip)
        if 2 * abs(to_go) <= self._stride:
            return NONE
        return _button_for(to_go)

    def _wait(self, ticks: int) -> Presses:
        """Stand still. On ground that does not travel, walk back against a belt, a wind or a slide on ice."""
        state = self._state
        home = state.x
        is_returning = False
        for _ in range(ticks):
            if state.support and state.support.static.motion:
                home = state.x
            button = self._toward(home)
            is_returning = button != NONE and (is_returning or abs(state.x - home) > _DRIFT_ALLOWED)
            if is_returning:
                yield button
            else:
                yield NONE
        while is_returning and self._toward(home) == button and ticks < _MAX_RUN_UP_TICKS:
            ticks += 1
            yield button
        yield from self._come_down(state.x)

    def _run(self, x: int, ticks: int) -> Presses:
        """Go toward an x until the fighter is there, is held up, or leaves the ground."""
        state = self._state
        stalled = 0
        for tick in range(ticks):
            button = self._toward(x)
            is_there = button == NONE and abs(x - state.x) <= self._stride
            has_left_ground = tick > 0 and state.mode == Mode.AIR
            if is_there or has_left_ground or stalled == _STALLED_TICKS:
                return
            before = state.x
            yield button
            if state.x == before:
                stalled += 1

    def _come_down(self, x: int) -> Presses:
        """Steer toward an x until the fighter is no longer in flight."""
        for _ in range(_MAX_TICKS):
            if not self._is_in_flight():
                return
            yield self._toward(x) | self._state.buttons & JUMP

    def _press_jump(self, buttons: int) -> Presses:
        """Press jump afresh, letting go of it for a tick first if it is still held."""
        if self._state.buttons & JUMP:
            yield NONE
        yield buttons | JUMP

    def _hop(self, hop: Hop, late_ticks: int) -> Presses:
        """Jump, and steer toward an x until the fighter lands."""
        if late_ticks and self._state.mode == Mode.GROUND:
            nudge = sign(hop.x - self._state.x) * late_ticks * self._stride
            yield from self._run(self._state.x + nudge, _MAX_RUN_UP_TICKS)
        if hop.rise_ticks:
            yield from self._press_jump(NONE)
            yield from [JUMP] * hop.rise_ticks
        else:
            yield from self._press_jump(self._toward(hop.x))
        yield from self._come_down(hop.x)

    def _follow(self, move: Follow, late_ticks: int) -> Presses:
        """Get to the start of a link, and take it."""
        link = move.link
        state = self._state
        waypoints = _waypoints(link)
        takeoff_x = move.takeoff_x
        if link.move == "jump" and state.mode == Mode.GROUND:
            takeoff_x += late_ticks * self._stride * (sign(waypoints[0][1] - link.start) or 1)
        if state.mode != Mode.AIR:
            yield from self._approach(link, takeoff_x)

        if link.move in ("portal", "zip"):
            yield NONE
            yield USE
            yield from self._come_down(link.end)
        elif link.move in ("climb", "swim", "float"):
            yield from self._climb_to(link.target.y)
        else:
            if link.move == "jump" and link.source.block.slots.get("force", {}).get("pushY", 0) == 0:
                yield from self._press_jump(self._steer_in_air(link, waypoints, 0))
            elif link.move == "drop":
                yield from self._step_off(link)
            yield from self._fly(link, waypoints)

    def _approach(self, link: Link, takeoff_x: int) -> Presses:
        """Get to a place on a link's source, following it if it moves."""
        source = link.source
        state = self._state
        is_rung = source.footing == "hold" and "climb" in source.block.slots
        is_narrow = source.x1 - source.x0 <= 6 * self._fighter.half_width
        if not (is_rung and is_narrow and source.x0 < state.x < source.x1):
            for _ in range(_MAX_RUN_UP_TICKS):
                before = state.x
                yield from self._run(takeoff_x + self._guide.offset_of(source, self._arena).dx, 1)
                if state.x == before or state.mode == Mode.AIR:
                    break
        if is_rung and link.move in ("jump", "drop"):
            yield from self._climb_to(source.y)

    def _climb_to(self, y: int) -> Presses:
        """Climb, swim or float to a height."""
        state = self._state
        stalled = 0
        goes_up = y > state.y
        for _ in range(_MAX_TICKS):
            before = state.y
            if not state.alive or stalled == _STALLED_TICKS:
                return
            if goes_up and (state.y < y or state.hatch):
                yield UP
            elif not goes_up and (state.y - y > self._fighter.step // 2 or state.hatch):
                yield DOWN
            else:
                return
            if state.y == before:
                stalled += 1

    def _step_off(self, link: Link) -> Presses:
        """Leave a surface downwards: through it, or over the edge at which the link starts."""
        source = link.source
        state = self._state
        outwards = NONE
        if link.start in (source.x0, source.x1):
            outwards = _button_for(2 * link.start - source.x0 - source.x1)
        elif source.footing == "hold" and link.end != link.start:
            outwards = _button_for(link.end - link.start)
        support = state.support
        for _ in range(_MAX_RUN_UP_TICKS):
            if state.mode == Mode.AIR or state.support is not support:
                break
            if source.footing == "hold" and outwards:
                yield outwards
            else:
                yield outwards | DOWN
        if state.mode == Mode.AIR and source.footing != "hold":
            # Down stays held until the feet are under a ledge's top.
            yield DOWN

    def _fly(self, link: Link, waypoints: list[tuple[int, int]]) -> Presses:
        """Steer along a link's path until the fighter lands, or takes hold of what the link leads to."""
        state = self._state
        target = link.target
        for tick in range(1, _MAX_TICKS):
            if tick > 1 and not self._is_in_flight():
                return
            if state.mode == Mode.GROUND and link.move == "drop":
                return
            buttons = self._steer_in_air(link, waypoints, tick) | state.buttons & JUMP
            is_at_target = target.x0 < state.x < target.x1 and state.y <= target.y + self._fighter.step
            if target.footing == "hold" and target.x0 <= state.x <= target.x1:
                if "teleport" in target.block.slots:
                    buttons |= USE
                elif "climb" in target.block.slots and is_at_target and state.rise_speed <= 0:
                    buttons |= UP
                elif "climb" not in target.block.slots and state.y >= target.y:
                    # It floats in an updraft, and the next move goes on from there.
                    yield buttons
                    return
            yield buttons

    def _steer_in_air(self, link: Link, waypoints: list[tuple[int, int]], tick: int) -> int:
        """Return the button that keeps a flight on its path, so many ticks after its take-off."""
        state = self._state
        target = link.target
        last_start, _ = waypoints[-1]
        if tick >= last_start:
            inset = min(_LANDING_INSET, (target.x1 - target.x0) // 2)
            x = clamp(link.end, target.x0 + inset, target.x1 - inset)
            return self._toward(x + self._guide.offset_of(target, self._arena).dx)
        x = link.start
        for start, waypoint_x in waypoints:
            if tick >= start:
                x = waypoint_x
        # The path may just clear a corner here, so the fighter must not go past it.
        is_just_short = sign(x - state.x) == sign(waypoints[0][1] - x) and abs(x - state.x) < self._stride
        if x == link.start and is_just_short:
            return NONE
        return self._toward(x + sign(x - link.start) * self._stride // 2)


def _button_for(dx: int) -> int:
    if dx < 0:
        return LEFT
    return RIGHT


def _waypoints(link: Link) -> list[tuple[int, int]]:
    """Return each sideways stretch of a link's path, as the tick at which to set off and the x at which it ends.

    A stretch that begins after a pause has waited for a corner, so it sets off only once its first step is over.
    """
    waypoints: list[tuple[int, int]] = []
    last_direction = 0
    for (start_tick, start_x, _), (end_tick, end_x, _) in pairwise(link.path):
        direction = sign(end_x - start_x)
        if direction and direction == last_direction:
            waypoints[-1] = (waypoints[-1][0], end_x)
        elif direction and start_tick == 0:
            waypoints.append((0, end_x))
        elif direction:
            waypoints.append((end_tick - 1, end_x))
        last_direction = direction
    return waypoints or [(0, link.end)]
