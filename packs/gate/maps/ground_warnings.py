"""Warns of ground that can go from under a fighter before a player has time to react."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from packs.analysis.block_facts import param_name, slot_pointer
from packs.analysis.content_facts import (
    wired_outputs,
)
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.navigation.surfaces import Surface
from packs.analysis.slot_ranges import slot_range
from packs.base.findings import Finding
from packs.gate.maps.wording import first_findings, seconds
from packs.gate.report import Check
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.mechanisms.movers import slide_end
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import distance

# A sliding block is a trapdoor only if it is this many fighters wide, and moves at least as far.
_MIN_TRAPDOOR_FIGHTERS = 2


def check_ground_warnings(graph: Graph) -> Check:
    """Warn of each block that a fighter can stand on, and that can break, phase out or slide away too suddenly."""
    model = graph.model
    ground_by_block: dict[MoverPositions, list[Surface]] = defaultdict(list)
    for surface in graph.reachable:
        if surface.footing == "ground" and surface.block.changes:
            ground_by_block[surface.positions].append(surface)

    announced_ports = _find_announced_ports(model)
    warnings: list[Finding] = []
    for positions in graph.surface_map.positions.values():
        if positions not in ground_by_block:
            continue
        block = positions.block
        if "break" in block.slots:
            warnings += _find_sudden_breaks(positions, announced_ports, model)
        if block.vanishes:
            warnings += _find_sudden_phasing(positions, announced_ports, model)
        if block.motion == "slide":
            warnings += _find_sudden_slide(ground_by_block[positions], announced_ports, graph)
    summary = f"Ground that goes should warn for {seconds(model.limits['warningTicks'])} first."
    return Check.of("ground-warnings", summary, warnings=first_findings(warnings))


def _find_announced_ports(model: MapModel) -> dict[str, bool]:
    """Return, for each wired input, whether it is driven only by the start of events that players are warned of."""
    wired = wired_outputs(model.content)
    announced_outputs = set()
    for event in model.having("occasion"):
        slots = event.slots["occasion"]
        is_shown = slots["text"] or event.port("occasion", "warning") in wired
        if is_shown and slots["warn"] >= model.limits["warningTicks"]:
            announced_outputs.add(event.port("occasion", "started"))
            announced_outputs.add(event.port("occasion", "active"))
    announced: dict[str, bool] = {}
    for wire in model.content.document.wires:
        target = str(wire.target)
        announced[target] = announced.get(target, True) and str(wire.source) in announced_outputs
    return announced


def _is_announced(block: StaticBlock, behaviour: str, announced_ports: dict[str, bool]) -> bool:
    """Return whether a behaviour has wires into it, and all of them come from events that warn."""
    wired = []
    for port in block.behaviour(behaviour).ports.values():
        if f"{block.id}.{port}" in announced_ports:
            wired.append(announced_ports[f"{block.id}.{port}"])
    return bool(wired) and all(wired)


def _find_sudden_breaks(
    positions: MoverPositions, announced_ports: dict[str, bool], model: MapModel
) -> Iterator[Finding]:
    """Yield a finding if a pulse or a footstep can break a block too suddenly. A player who strikes it is warned."""
    block = positions.block
    slots = block.slots["break"]
    min_ticks = model.limits["warningTicks"]
    is_warned_of = slots["warn"] >= min_ticks or _is_announced(block, "break", announced_ports)
    if positions.states.can_break_by_signal and not is_warned_of:
        found = f"A pulse can break {block.id} after a warning of {seconds(slots['warn'])}"
        yield _finding(block, "break", "warn", found, min_ticks)
    if slots["after"] is None:
        return
    crumble_ticks, _ = slot_range(block.bound, "break", "after", model)
    if crumble_ticks < min_ticks:
        found = f"{block.id} can crumble {seconds(crumble_ticks)} after a fighter steps on it"
        yield _finding(block, "break", "after", found, min_ticks)


def _find_sudden_phasing(
    positions: MoverPositions, announced_ports: dict[str, bool], model: MapModel
) -> Iterator[Finding]:
    """Yield a finding if a block can phase out too suddenly."""
    block = positions.block
    if not positions.states.can_be_on or positions.is_always_on:
        return
    min_ticks = model.limits["warningTicks"]
    warning_ticks = 0
    if "cycle" in block.slots:
        warning_ticks = block.slots["cycle"]["warn"]
    if not block.cycles and _is_announced(block, "power", announced_ports):
        return
    if warning_ticks < min_ticks:
        found = f"{block.id} can vanish after a warning of {seconds(warning_ticks)}"
        yield _finding(block, "cycle", "warn", found, min_ticks)


def _find_sudden_slide(
    ground: Sequence[Surface], announced_ports: dict[str, bool], graph: Graph
) -> Iterator[Finding]:
    """Yield a finding if a trapdoor or a bridge can snap away.

    Its own movement is its warning. Over safe ground, half of the usual time is enough.
    """
    positions = ground[0].positions
    block = positions.block
    if positions.is_fixed or not _is_trapdoor(block, graph.model):
        return
    if "power" in block.slots and _is_announced(block, "power", announced_ports):
        return
    min_ticks = graph.model.limits["warningTicks"]
    if "cycle" in block.slots and block.slots["cycle"]["warn"] >= min_ticks:
        return
    ticks, _ = slot_range(block.bound, "slide", "time", graph.model)
    if ticks >= min_ticks:
        return
    if 2 * ticks >= min_ticks and all(_is_over_safe_ground(surface, graph) for surface in ground):
        return
    found = f"{block.id} can slide from under a fighter in {seconds(ticks)}"
    yield _finding(block, "slide", "time", found, min_ticks)


def _is_trapdoor(block: StaticBlock, model: MapModel) -> bool:
    """Return whether a sliding block lies flat at either end of its slide, and moves far. A door stands upright."""
    min_length = _MIN_TRAPDOOR_FIGHTERS * 2 * model.fighter.half_width
    end = slide_end(block)
    if not end.angle and distance((0, 0), (end.dx, end.dy)) < min_length:
        return False
    for bounds in block.shape.bounds, block.shape_at(end).bounds:
        if bounds.width >= max(bounds.height, min_length):
            return True
    return False


def _is_over_safe_ground(surface: Surface, graph: Graph) -> bool:
    """Return whether a fighter who falls from the middle of a surface lands on fixed ground, past no hazard."""
    surface_map = graph.surface_map
    x = (surface.x0 + surface.x1) // 2
    fall = Box(x, graph.model.frame.y0, x, surface.y)
    landings = [below.y for below in surface_map.surface_index.within(fall) if below.is_fixed_ground]
    if not landings:
        return False
    touched = surface_map.touch_zones.within(fall._replace(y0=max(landings)))
    return not any("hazard" in zone.block.slots for zone in touched)


def _finding(block: StaticBlock, behaviour: str, slot: str, found: str, min_ticks: int) -> Finding:
    """Return the finding for a slot whose time is too short."""
    param = param_name(block, behaviour, slot)
    if param:
        hint = f'Set "{param}" to "{seconds(min_ticks)}" or more.'
    else:
        hint = f'{block.bound.spec.type} cannot warn. Wire it to a map.event that has a "text" and a "warn".'
    return Finding(
        rule="ground-without-warning",
        path=slot_pointer(block, behaviour, slot),
        found=found,
        allowed=f"at least {seconds(min_ticks)}",
        hint=hint,
    )
