"""Whether a door stays open long enough for the fighter who opened it to get there."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from packs.analysis.block_facts import door_lift, makes_a_way
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.timed_doors.fastest_run import FastestRun
from packs.analysis.navigation.timed_doors.open_time import FOREVER, OpenWindow, OpenWindowFinder
from packs.analysis.signal_ranges import SignalRange
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.maps.static_block import StaticBlock


def find_timed_doors(model: MapModel, signals: Mapping[str, SignalRange]) -> list[StaticBlock]:
    """Return the blocks that let a fighter by only for a while."""
    wired = []
    for block in model.blocks:
        can_bar_the_way = makes_a_way(block) or "hazard" in block.slots
        if can_bar_the_way and model.is_wired(block, "power", "on"):
            wired.append(block)
    if not wired:
        return []
    windows = OpenWindowFinder(model, signals)
    return [block for block in wired if _is_timed(block, windows, model.fighter)]


def find_doors_closing_too_soon(
    model: MapModel, signals: Mapping[str, SignalRange], doors: Iterable[StaticBlock], fastest_run: FastestRun
) -> dict[StaticBlock, OpenWindow]:
    """Return those of the doors that no fighter gets through in time, each with the window that comes nearest."""
    windows = OpenWindowFinder(model, signals)
    too_soon = {}
    for door in doors:
        window = _find_too_brief_cue(door, windows, model.fighter)
        if window is None:
            window = _best_window(door, windows, fastest_run, model.fighter)
        if window.spare_ticks < 0:
            too_soon[door] = window
    return too_soon


def states_when_shut(door: StaticBlock, states: PossibleStates) -> PossibleStates:
    """Return the states of a door that closes too soon: a way that never opens, or a hazard that is never off."""
    if makes_a_way(door):
        return replace(states, can_be_on=False, can_be_off=True)
    return replace(states, can_be_on=True, can_be_off=False)


def _is_timed(door: StaticBlock, windows: OpenWindowFinder, fighter: FighterSpec) -> bool:
    """Return whether a door opens too briefly to pass, or always shuts some time after a fighter leaves a sensor."""
    if _find_too_brief_cue(door, windows, fighter) is not None:
        return True
    window = windows.after_sensor(door, ticks_to_run_from=lambda sensor: 0)
    return window.opened_by is not None


def _best_window(
    door: StaticBlock, windows: OpenWindowFinder, fastest_run: FastestRun, fighter: FighterSpec
) -> OpenWindow:
    """Return the window that leaves a fighter the most time, counting the time that the door takes to close."""

    @cache
    def ticks_to_run_from(sensor: StaticBlock) -> int:
        ticks = fastest_run.ticks_between(sensor, door)
        if ticks is None:
            return FOREVER
        return ticks

    window = windows.after_sensor(door, ticks_to_run_from)
    return replace(window, open_ticks=window.open_ticks + _ticks_to_close(door, fighter))


def _find_too_brief_cue(
    door: StaticBlock, windows: OpenWindowFinder, fighter: FighterSpec
) -> OpenWindow | None:
    """Return the window in which a cue or an event opens a door, if it ends before the door is up to head height.

    Its `needed_ticks` is how long the door takes to get that high.
    """
    if "slide" not in door.slots:
        return None
    lift = door_lift(door, fighter.height)
    if not lift:
        return None
    ticks_to_head_height = door.slots["slide"]["time"] * fighter.height // lift
    window = replace(windows.during_cue(door), needed_ticks=ticks_to_head_height)
    if window.spare_ticks >= 0:
        return None
    return window


def _ticks_to_close(door: StaticBlock, fighter: FighterSpec) -> int:
    """Return how long a fighter can still get by after the door's signal has ended.

    A hazard first rests and warns. A door that comes down is shut at head height. Any other slide counts its whole
    way back.
    """
    if not makes_a_way(door):
        cycle = door.slots.get("cycle")
        if not cycle:
            return 0
        return int(cycle["delay"] + max(cycle["off"], cycle["warn"]))
    if "slide" not in door.slots:
        return 0
    slide = door.slots["slide"]
    ticks_back: int = slide["back"] or slide["time"]
    lift = door_lift(door, fighter.height)
    if not lift:
        return ticks_back
    return ticks_back * max(lift - fighter.height, 0) // lift
