"""Ways that shut, and hazards that come back on, before the fighter who worked them can get there."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from packs.analysis.block_facts import door_lift, makes_a_way
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.timed_doors.fastest_run import FastestRun
from packs.analysis.navigation.timed_doors.open_time import FOREVER, OpenWindow, OpenWindows
from packs.analysis.signal_ranges import SignalRange
from packs.runtime.maps.fighter import Fighter
from packs.runtime.maps.static_block import StaticBlock


def on_a_lease(model: MapModel, signals: Mapping[str, SignalRange]) -> list[StaticBlock]:
    """The parts that let a fighter by only for a while."""
    passed = (each for each in model.blocks if makes_a_way(each) or "hazard" in each.slots)
    wired = [each for each in passed if model.is_wired(each, "power", "on")]
    if not wired:
        return []
    leases = OpenWindows(model, signals)
    return [
        each
        for each in wired
        if _opens_too_briefly(each, leases, model.fighter) or leases.on_power(each, lambda _: 0).sensor
    ]


def doors_closing_too_soon(
    model: MapModel, signals: Mapping[str, SignalRange], blocks: Iterable[StaticBlock], races: FastestRun
) -> dict[StaticBlock, OpenWindow]:
    """Those of these parts that nobody gets to in time, each with the lease that comes nearest."""

    def run(goal: StaticBlock, sensor: StaticBlock) -> int:
        ticks = races.ticks(sensor, goal)
        return FOREVER if ticks is None else ticks

    leases, found = OpenWindows(model, signals), {}
    for block in blocks:
        if not (lease := _opens_too_briefly(block, leases, model.fighter)):
            lease = leases.on_power(block, cache(partial(run, block)))
            lease = replace(lease, lasts=lease.lasts + _closing(block, model.fighter))
        if lease.spare < 0:
            found[block] = lease
    return found


def lapsed(block: StaticBlock, prospect: PossibleStates) -> PossibleStates:
    """A way that never opens, or a hazard that is never off."""
    return replace(prospect, powered=not makes_a_way(block), unpowered=makes_a_way(block))


def _opens_too_briefly(block: StaticBlock, leases: OpenWindows, fighter: Fighter) -> OpenWindow | None:
    """Of a door that a cue lets go of before it is up to head height. `run` is how long that takes."""
    if "slide" not in block.slots or not (lift := door_lift(block, fighter.height)):
        return None
    lease = replace(leases.on_cue(block), run=block.slots["slide"]["time"] * fighter.height // lift)
    return lease if lease.spare < 0 else None


def _closing(block: StaticBlock, fighter: Fighter) -> int:
    """How long a fighter can still get by once the lease is up. A door that comes down is shut at head height."""
    if not makes_a_way(block):
        cycle = block.slots.get("cycle")
        return int(cycle["delay"] + max(cycle["off"], cycle["warn"])) if cycle else 0
    if "slide" not in block.slots:
        return 0
    slots = block.slots["slide"]
    ticks: int = slots["back"] or slots["time"]
    lift = door_lift(block, fighter.height)
    return ticks * max(lift - fighter.height, 0) // lift if lift else ticks
