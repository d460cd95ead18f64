"""Ways that shut, and hazards that come back on, before the fighter who worked them can get there."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from packs.sim.maps.fighter import Fighter
from packs.sim.maps.fixture import Fixture
from packs.sim.maps.layout import Layout
from packs.sim.maps.leases import AGES, Lease, Leases
from packs.sim.maps.motions import lift_of
from packs.sim.maps.prospects import Prospect
from packs.sim.maps.races import Races
from packs.sim.possible import Span


def on_a_lease(layout: Layout, signals: Mapping[str, Span]) -> list[Fixture]:
    """The parts that let a fighter by only for a while."""
    passed = (each for each in layout.fixtures if each.makes_a_way or "hazard" in each.slots)
    wired = [each for each in passed if layout.is_wired(each, "power", "on")]
    if not wired:
        return []
    leases = Leases(layout, signals)
    return [
        each
        for each in wired
        if _blink(each, leases, layout.fighter) or leases.on_power(each, lambda _: 0).sensor
    ]


def lapses(
    layout: Layout, signals: Mapping[str, Span], fixtures: Iterable[Fixture], races: Races
) -> dict[Fixture, Lease]:
    """Those of these parts that nobody gets to in time, each with the lease that comes nearest."""

    def run(goal: Fixture, sensor: Fixture) -> int:
        ticks = races.ticks(sensor, goal)
        return AGES if ticks is None else ticks

    leases, found = Leases(layout, signals), {}
    for fixture in fixtures:
        if not (lease := _blink(fixture, leases, layout.fighter)):
            lease = leases.on_power(fixture, cache(partial(run, fixture)))
            lease = replace(lease, lasts=lease.lasts + _closing(fixture, layout.fighter))
        if lease.spare < 0:
            found[fixture] = lease
    return found


def lapsed(fixture: Fixture, prospect: Prospect) -> Prospect:
    """A way that never opens, or a hazard that is never off."""
    return replace(prospect, powered=not fixture.makes_a_way, unpowered=fixture.makes_a_way)


def _blink(fixture: Fixture, leases: Leases, fighter: Fighter) -> Lease | None:
    """Of a door that a cue lets go of before it is up to head height. `run` is how long that takes."""
    if "slide" not in fixture.slots or not (lift := lift_of(fixture, fighter.height)):
        return None
    lease = replace(leases.on_cue(fixture), run=fixture.slots["slide"]["time"] * fighter.height // lift)
    return lease if lease.spare < 0 else None


def _closing(fixture: Fixture, fighter: Fighter) -> int:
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
