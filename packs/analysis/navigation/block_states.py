"""What each part can ever do, given the parts that fighters can get to. This decides which doors can open."""

from collections.abc import Mapping
from dataclasses import dataclass

from packs.analysis.map_model import MapModel
from packs.analysis.signal_ranges import SignalRange, possible_signals
from packs.runtime.maps.static_block import PortBinding, StaticBlock

_WORKED_BY_FIGHTERS = ("sensor", "hazard", "launch", "teleport", "supply")


@dataclass(frozen=True, slots=True)
class PossibleStates:
    """Whether a part can have power, can be without it, can run each way, and can be broken or set off."""

    powered: bool = True
    unpowered: bool = False
    forwards: bool = True
    backwards: bool = False
    told_to_break: bool = False
    triggered: bool = False

    @property
    def reverses(self) -> bool:
        return self.forwards and self.backwards


def prospects(model: MapModel, signals: Mapping[str, SignalRange]) -> dict[StaticBlock, PossibleStates]:
    return {block: _prospect(block, signals) for block in model.blocks}


def signals_given(model: MapModel, crowds: Mapping[StaticBlock, int]) -> Mapping[str, SignalRange]:
    """What each signal can be, given how many fighters can touch each part."""
    spans: Mapping[str, SignalRange] = {}
    owners = {end.owner for wire in model.content.document.wires for end in (wire.source, wire.target)}
    wired = [block for block in model.blocks if block.id in owners]
    free: set[str] = set()
    # One part's output can drive the next, so this goes on until no more of them come to life.
    while wired:
        model.budget.spend(100 * len(model.content.document.wires))
        once = {port for block in wired for port in _fires_once(block)} & free
        spans = possible_signals(model.content, free - once, once, _stuck_on(wired, free))
        found = {block: _prospect(block, spans) for block in wired}
        live = {
            f"{block.id}.{port}"
            for block in wired
            for port, jack in block.port_bindings.items()
            if jack.direction == "out" and _can_change(block, jack, found[block], crowds.get(block, 0))
        }
        if live <= free:
            break
        free |= live
    return spans


def _prospect(block: StaticBlock, spans: Mapping[str, SignalRange]) -> PossibleStates:
    def driven(behaviour: str, signal: str) -> SignalRange | None:
        return spans.get(block.port(behaviour, signal) or "")

    def fires(behaviour: str, signal: str) -> bool:
        span = driven(behaviour, signal)
        return span is not None and span.can_be_on

    on = block.slots["power"]["startsOn"] if "power" in block.slots else True
    wire = driven("power", "on") or SignalRange(on, on)
    flips = fires("power", "flip")
    reverse = driven("direction", "reverse") or SignalRange(0, 0)
    return PossibleStates(
        powered=wire.can_be_on or flips,
        unpowered=wire.can_be_off or flips,
        forwards=reverse.can_be_off,
        backwards=reverse.can_be_on,
        told_to_break=fires("break", "break"),
        triggered=fires("occasion", "trigger"),
    )


def _can_change(block: StaticBlock, jack: PortBinding, prospect: PossibleStates, crowd: int) -> bool:
    slots, touched = block.slots[jack.behaviour], crowd > 0
    if jack.behaviour == "sensor":
        return touched and (jack.name == "count" or slots["needs"] <= crowd)
    if jack.behaviour in _WORKED_BY_FIGHTERS:
        return prospect.powered and (touched or jack.name == "ready")
    if jack.behaviour == "break":
        return prospect.told_to_break or (touched and (slots["health"] or slots["after"]) is not None)
    if jack.behaviour == "occasion":
        return slots["chance"] > 0 and (prospect.triggered or slots["at"] is not None or bool(slots["every"]))
    if jack.behaviour == "schedule":
        end = slots["repeat"]
        return prospect.powered and any(
            c["name"] == jack.name and c["at"] < (end or c["at"] + 1) for c in slots["cues"]
        )
    return prospect.powered


def _fires_once(block: StaticBlock) -> list[str]:
    sensor = block.slots.get("sensor")
    ports = (block.port("sensor", name) for name in ("on", "began"))
    return [port for port in ports if port] if sensor and sensor["mode"] == "once" else []


def _stuck_on(wired: list[StaticBlock], free: set[str]) -> dict[str, int]:
    """The outputs that are on from the start, and that nothing has been found to change."""
    ports = [block.port("slide", "home") for block in wired]
    ports += [f.port("sensor", "on") for f in wired if "sensor" in f.slots and f.slots["sensor"]["startsOn"]]
    return {port: 1 for port in ports if port and port not in free}
