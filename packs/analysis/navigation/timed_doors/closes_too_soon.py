"""Ways that shut, and hazards that come back on, before the fighter who worked them can get there."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from packs.analysis.navigation.block_states import PossibleStates
from packs.analysis.navigation.timed_doors.fastest_run import FastestRun
from packs.analysis.navigation.timed_doors.open_time import FOREVER, OpenWindow, OpenWindows
from packs.analysis.signal_ranges import SignalRange
from packs.runtime.maps.definition import Layout
from packs.runtime.maps.fighter import Fighter
from packs.runtime.maps.mechanisms.movers import lift_of
from packs.runtime.maps.static_block import StaticBlock


def on_a_lease(layout: Layout, signals: Mapping[str, SignalRange]) -> list[StaticBlock]:
    """The parts that let a fighter by only for a while."""
    passed = (each for each in layout.fixtures if each.makes_a_way or "hazard" in each.slots)
    wired = [each for each in passed if layout.is_wired(each, "power", "on")]
    if not wired:
        return []
    leases = OpenWindows(layout, signals)
    return [
        each
        for each in wired
        if _opens_too_briefly(each, leases, layout.fighter) or leases.on_power(each, lambda _: 0).sensor
    ]


def doors_closing_too_soon(
    layout: Layout, signals: Mapping[str, SignalRange], fixtures: Iterable[StaticBlock], races: FastestRun
) -> dict[StaticBlock, OpenWindow]:
    """Those of these parts that nobody gets to in time, each with the lease that comes nearest."""

    def run(goal: StaticBlock, sensor: StaticBlock) -> int:
        ticks = races.ticks(sensor, goal)
        return FOREVER if ticks is None else ticks

    leases, found = OpenWindows(layout, signals), {}
    for fixture in fixtures:
        if not (lease := _opens_too_briefly(fixture, leases, layout.fighter)):
            lease = leases.on_power(fixture, cache(partial(run, fixture)))
            lease = replace(lease, lasts=lease.lasts + _closing(fixture, layout.fighter))
        if lease.spare < 0:
            found[fixture] = lease
    return found


def lapsed(fixture: StaticBlock, prospect: PossibleStates) -> PossibleStates:
    """A way that never opens, or a hazard that is never off."""
    return replace(prospect, powered=not fixture.makes_a_way, unpowered=fixture.makes_a_way)


def _opens_too_briefly(fixture: StaticBlock, leases: OpenWindows, fighter: Fighter) -> OpenWindow | None:
    """Of a door that a cue lets go of before it is up to head height. `run` is how long that takes."""
    if "slide" not in fixture.slots or not (lift := lift_of(fixture, fighter.height)):
        return None
    lease = replace(leases.on_cue(fixture), run=fixture.slots["slide"]["time"] * fighter.height // lift)
    return lease if lease.spare < 0 else None


def _closing(fixture: StaticBlock, fighter: Fighter) -> int:
    """How long a fighter can still get by once the lease is up. A door that comes down is shut at head height."""
    if not fixture.makes_a_way:
        cycle = fixture.slots.get("cycle")
        return int(cycle["delay"] + max(cycle["off"], cycle["warn"])) if cycle else 0
    if "slide" not in fixture.slots:
        return 0
    slots = fixture.slots["slide"]
    ticks: int = slots["back"] or slots["time"]
    lift = lift_of(fixture, fighter.height)
    return ticks * max(lift - fighter.height, 0) // lift if lift else ticks
