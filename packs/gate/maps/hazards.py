"""Every hazard that turns on gives a warning that a player can react to."""

from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surfaces import Terrain
from packs.base.findings import Finding
from packs.gate.maps.wording import first_of, seconds
from packs.gate.report import Check
from packs.runtime.maps.static_block import StaticBlock


def check_warnings(terrain: Terrain) -> Check:
    least = terrain.layout.limits["warningTicks"]
    starters = [travel.fixture for travel in terrain.travels.values() if _turns_on(travel)]
    findings = (
        _too_sudden(fixture, ticks, least) for fixture in starters if (ticks := _warning(fixture)) < least
    )
    summary = f"Hazards that turn on during a match: {len(starters)}. Each must warn for {seconds(least)}."
    return Check.with_fault("hazard-warnings", summary, first_of(findings))


def _turns_on(travel: MoverPositions) -> bool:
    fixture = travel.fixture
    dangerous = "hazard" in fixture.slots or fixture.only_a_hazard
    return dangerous and travel.prospect.powered and (not travel.steady or fixture.motion == "rise")


def _warner(fixture: StaticBlock) -> str:
    return "rise" if fixture.motion == "rise" else "cycle"


def _warning(fixture: StaticBlock) -> int:
    return int(fixture.slots.get(_warner(fixture), {}).get("warn", 0))


def _too_sudden(fixture: StaticBlock, ticks: int, least: int) -> Finding:
    param = fixture.param(_warner(fixture), "warn")
    return Finding(
        rule="hazard-without-warning",
        path=fixture.pointer(_warner(fixture), "warn"),
        found=f"{fixture.id} can turn on after a warning of {seconds(ticks)}",
        allowed=f"at least {seconds(least)}",
        hint=f'Set "{param}" to "{seconds(least)}" or more. A formula needs that as its `else`, and as its '
        f"floor: max({seconds(least)}, ...)."
        if param
        else f"{fixture.part.spec.type} cannot warn. Leave it on for the whole match, or use another hazard.",
    )
