"""What a fighter does when it gets to a block that drives the logic: press it, stand on it, or break it."""

from collections.abc import Iterator
from itertools import chain

from packs.base.units import TICKS_PER_SECOND
from packs.playtest.playthrough.rehearsal import Rehearsal
from packs.runtime.fighters.buttons import JUMP, NONE, USE
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.running_block import RunningBlock

# A signal takes a few ticks to pass from a block, through the logic, to another block.
_SIGNAL_TICKS = 4
_MAX_WORK_TICKS = 40 * TICKS_PER_SECOND
_MAX_FALL_TICKS = 5 * TICKS_PER_SECOND


def work(rehearsal: Rehearsal, spawn_number: int, block: RunningBlock, *, stay_ticks: int) -> bool:
    """Work a block that the fighter is at, and stay there a while. Return whether every fighter is still alive."""
    fighter = rehearsal.fighters[spawn_number]
    return _press_all(rehearsal, spawn_number, _presses(fighter, block, stay_ticks))


def hop(rehearsal: Rehearsal, spawn_number: int) -> bool:
    """Jump on the spot, and land. Return whether every fighter is still alive."""
    fighter = rehearsal.fighters[spawn_number]
    return _press_all(rehearsal, spawn_number, chain([JUMP], _until_landed(fighter)))


def _press_all(rehearsal: Rehearsal, spawn_number: int, presses: Iterator[int]) -> bool:
    """Play buttons, a tick each, and then let go. Return False as soon as a fighter dies."""
    for buttons in presses:
        rehearsal.steer(spawn_number, buttons)
        rehearsal.step()
        if not all(other.alive for other in rehearsal.arena.fighters):
            return False
    rehearsal.steer(spawn_number, NONE)
    return True


def fighters_needed(block: RunningBlock) -> int:
    """Return how many fighters it takes to work a block."""
    sensor = block.slots.get("sensor")
    if sensor is None or sensor["mode"] != "presence":
        return 1
    return int(sensor["needs"])


def is_trodden_on(block: RunningBlock) -> bool:
    """Return whether a block is a plate or a zone, which works for as long as a fighter stays."""
    return "sensor" in block.slots and block.slots["sensor"]["mode"] == "presence"


def _presses(fighter: FighterState, block: RunningBlock, stay_ticks: int) -> Iterator[int]:
    """Yield the buttons that work a block, stay there, and wait to land."""
    slots = block.slots
    if "break" in slots or "supply" in slots:
        yield from _until_done(block)
    elif "teleport" in slots or ("sensor" in slots and not is_trodden_on(block)):
        if fighter.buttons & USE:
            yield NONE
        yield USE
    yield from [NONE] * (_SIGNAL_TICKS + stay_ticks)
    yield from _until_landed(fighter)


def _until_landed(fighter: FighterState) -> Iterator[int]:
    for _ in range(_MAX_FALL_TICKS):
        if fighter.support and fighter.mode != Mode.ZIPLINE:
            return
        yield NONE


def _until_done(block: RunningBlock) -> Iterator[int]:
    """Strike a block until it breaks, or stand there until it crumbles or gives its item."""
    for _ in range(_MAX_WORK_TICKS):
        if "supply" in block.slots:
            if block.signal("supply", "taken"):
                return
            yield NONE
        elif not block.present:
            return
        elif block.slots["break"]["health"] is None:
            yield NONE
        else:
            yield USE
