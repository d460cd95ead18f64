"""Checks that every hazard that turns on gives a warning that a player can react to."""

from packs.analysis.block_facts import param_name, slot_pointer
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surface_map import SurfaceMap
from packs.base.findings import Finding
from packs.gate.maps.wording import first_findings, seconds
from packs.gate.report import Check
from packs.runtime.maps.static_block import StaticBlock


def check_hazard_warnings(surface_map: SurfaceMap) -> Check:
    """Check that each hazard that turns on during a match warns for long enough."""
    min_ticks = surface_map.model.limits["warningTicks"]
    hazard_count = 0
    findings = []
    for block, positions in surface_map.positions.items():
        if not _is_hazard_that_turns_on(positions):
            continue
        hazard_count += 1
        if _warning_ticks(block) < min_ticks:
            findings.append(_short_warning_finding(block, min_ticks))
    summary = f"Hazards that turn on during a match: {hazard_count}. Each must warn for {seconds(min_ticks)}."
    return Check.with_fault("hazard-warnings", summary, first_findings(findings))


def _is_hazard_that_turns_on(positions: MoverPositions) -> bool:
    """Return whether a block is a hazard that can start, or start to rise, during a match."""
    block = positions.block
    is_hazard = "hazard" in block.slots or block.only_a_hazard
    if not is_hazard or not positions.states.can_be_on:
        return False
    return not positions.is_always_on or block.motion == "rise"


def _warning_behaviour(hazard: StaticBlock) -> str:
    """Return the name of the behaviour that holds a hazard's `warn` slot."""
    if hazard.motion == "rise":
        return "rise"
    return "cycle"


def _warning_ticks(hazard: StaticBlock) -> int:
    """Return how long a hazard warns. It is 0 for one that cannot warn."""
    behaviour = _warning_behaviour(hazard)
    if behaviour not in hazard.slots:
        return 0
    return int(hazard.slots[behaviour]["warn"])


def _short_warning_finding(hazard: StaticBlock, min_ticks: int) -> Finding:
    behaviour = _warning_behaviour(hazard)
    param = param_name(hazard, behaviour, "warn")
    minimum = seconds(min_ticks)
    if param:
        hint = (
            f'Set "{param}" to "{minimum}" or more. A formula needs that as its `else`, and as its '
            f"floor: max({minimum}, ...)."
        )
    else:
        hint = (
            f"{hazard.bound.spec.type} cannot warn. Leave it on for the whole match, or use another hazard."
        )
    return Finding(
        rule="hazard-without-warning",
        path=slot_pointer(hazard, behaviour, "warn"),
        found=f"{hazard.id} can turn on after a warning of {seconds(_warning_ticks(hazard))}",
        allowed=f"at least {minimum}",
        hint=hint,
    )
