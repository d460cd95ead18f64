"""Every hazard that turns on gives a warning that a player can react to."""

from packs.analysis.block_facts import param_name, slot_pointer
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surfaces import Terrain
from packs.base.findings import Finding
from packs.gate.maps.wording import first_of, seconds
from packs.gate.report import Check
from packs.runtime.maps.static_block import StaticBlock


def check_warnings(terrain: Terrain) -> Check:
    least = terrain.model.limits["warningTicks"]
    starters = [travel.block for travel in terrain.travels.values() if _turns_on(travel)]
    findings = (_too_sudden(block, ticks, least) for block in starters if (ticks := _warning(block)) < least)
    summary = f"Hazards that turn on during a match: {len(starters)}. Each must warn for {seconds(least)}."
    return Check.with_fault("hazard-warnings", summary, first_of(findings))


def _turns_on(travel: MoverPositions) -> bool:
    block = travel.block
    dangerous = "hazard" in block.slots or block.only_a_hazard
    return dangerous and travel.prospect.powered and (not travel.steady or block.motion == "rise")


def _warner(block: StaticBlock) -> str:
    return "rise" if block.motion == "rise" else "cycle"


def _warning(block: StaticBlock) -> int:
    return int(block.slots.get(_warner(block), {}).get("warn", 0))


def _too_sudden(block: StaticBlock, ticks: int, least: int) -> Finding:
    param = param_name(block, _warner(block), "warn")
    return Finding(
        rule="hazard-without-warning",
        path=slot_pointer(block, _warner(block), "warn"),
        found=f"{block.id} can turn on after a warning of {seconds(ticks)}",
        allowed=f"at least {seconds(least)}",
        hint=f'Set "{param}" to "{seconds(least)}" or more. A formula needs that as its `else`, and as its '
        f"floor: max({seconds(least)}, ...)."
        if param
        else f"{block.bound.spec.type} cannot warn. Leave it on for the whole match, or use another hazard.",
    )
