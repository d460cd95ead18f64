"""What each block can ever do, given the blocks that fighters can touch. This decides which doors can open."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from packs.analysis.block_facts import fighters_can_break
from packs.analysis.content_facts import (
    wired_ids,
)
from packs.analysis.map_model import MapModel
from packs.analysis.signal_ranges import SignalRange, possible_signal_ranges
from packs.runtime.maps.static_block import PortBinding, StaticBlock

# Behaviours whose outputs change when a fighter touches the block while it has power.
_WORKED_BY_TOUCH = ("hazard", "launch", "teleport", "supply")
_STEPS_PER_WIRE = 100


@dataclass(frozen=True, slots=True)
class PossibleStates:
    """The states that a block can be in at some time in a match. The defaults are a block with no wires."""

    # Whether it can have power, and whether it can be without it.
    can_be_on: bool = True
    can_be_off: bool = False
    can_go_forwards: bool = True
    can_go_backwards: bool = False
    # Whether a signal can break it, and whether a signal can start its event.
    can_break_by_signal: bool = False
    can_be_triggered: bool = False

    @property
    def can_go_both_ways(self) -> bool:
        return self.can_go_forwards and self.can_go_backwards


def find_block_states(
    model: MapModel, signals: Mapping[str, SignalRange]
) -> dict[StaticBlock, PossibleStates]:
    """Return the states that each block can be in, given the values that each signal can take."""
    return {block: _states_of(block, signals) for block in model.blocks}


def find_signal_ranges(
    model: MapModel, fighter_counts: Mapping[StaticBlock, int]
) -> Mapping[str, SignalRange]:
    """Return the values that each signal can take, given how many fighters can touch each block."""
    ids = wired_ids(model.content)
    blocks = [block for block in model.blocks if block.id in ids]
    if not blocks:
        return {}
    one_time_outputs = _one_time_outputs(blocks)
    changing: set[str] = set()
    # One block's output can drive the next block, so this repeats until no more outputs are found to change.
    while True:
        model.budget.spend(_STEPS_PER_WIRE * len(model.content.document.wires))
        changing_once = changing & one_time_outputs
        stuck_on = _outputs_stuck_on(blocks, changing)
        signals = possible_signal_ranges(model.content, changing - changing_once, changing_once, stuck_on)
        newly_changing = _changing_outputs(blocks, signals, fighter_counts) - changing
        if not newly_changing:
            return signals
        changing |= newly_changing


def _states_of(block: StaticBlock, signals: Mapping[str, SignalRange]) -> PossibleStates:
    """Return the states that one block can be in."""

    def input_range(behaviour: str, signal: str, if_unwired: int = 0) -> SignalRange:
        port = block.port(behaviour, signal)
        if port is not None and port in signals:
            return signals[port]
        return SignalRange(if_unwired, if_unwired)

    starts_on = "power" not in block.slots or block.slots["power"]["startsOn"]
    power = input_range("power", "on", if_unwired=int(starts_on))
    can_be_toggled = input_range("power", "flip").can_be_on
    reverse = input_range("direction", "reverse")
    return PossibleStates(
        can_be_on=power.can_be_on or can_be_toggled,
        can_be_off=power.can_be_off or can_be_toggled,
        can_go_forwards=reverse.can_be_off,
        can_go_backwards=reverse.can_be_on,
        can_break_by_signal=input_range("break", "break").can_be_on,
        can_be_triggered=input_range("occasion", "trigger").can_be_on,
    )


def _changing_outputs(
    blocks: Sequence[StaticBlock],
    signals: Mapping[str, SignalRange],
    fighter_counts: Mapping[StaticBlock, int],
) -> set[str]:
    """Return the "block.port" of each output that can change during a match."""
    outputs = set()
    for block in blocks:
        states = _states_of(block, signals)
        fighter_count = fighter_counts.get(block, 0)
        for port, binding in block.port_bindings.items():
            if binding.direction == "out" and _can_output_change(block, binding, states, fighter_count):
                outputs.add(f"{block.id}.{port}")
    return outputs


def _can_output_change(
    block: StaticBlock, output: PortBinding, states: PossibleStates, fighter_count: int
) -> bool:
    """Return whether one output of a block can change, given how many fighters can touch the block."""
    slots = block.slots[output.behaviour]
    is_touched = fighter_count > 0
    if output.behaviour == "sensor":
        return is_touched and (output.name == "count" or slots["needs"] <= fighter_count)
    if output.behaviour in _WORKED_BY_TOUCH:
        return states.can_be_on and (is_touched or output.name == "ready")
    if output.behaviour == "break":
        return states.can_break_by_signal or (is_touched and fighters_can_break(block))
    if output.behaviour == "occasion":
        starts_by_itself = slots["at"] is not None or bool(slots["every"])
        return slots["chance"] > 0 and (states.can_be_triggered or starts_by_itself)
    if output.behaviour == "schedule":
        return states.can_be_on and _reaches_cue(slots, output.name)
    return states.can_be_on


def _reaches_cue(schedule: Mapping[str, Any], name: str) -> bool:
    """Return whether a timeline gets to a cue of this name before it starts again."""
    period = schedule["repeat"]
    for cue in schedule["cues"]:
        if cue["name"] == name and (not period or cue["at"] < period):
            return True
    return False


def _one_time_outputs(blocks: Sequence[StaticBlock]) -> set[str]:
    """Return the outputs that turn on at most once: those of the sensors that work only once."""
    outputs = set()
    for block in blocks:
        if "sensor" not in block.slots or block.slots["sensor"]["mode"] != "once":
            continue
        for signal in ("on", "began"):
            port = block.port("sensor", signal)
            if port:
                outputs.add(port)
    return outputs


def _outputs_stuck_on(blocks: Sequence[StaticBlock], changing: Set[str]) -> dict[str, int]:
    """Return the value 1 for each output that is on from the start and is not known to change."""
    on_at_start = []
    for block in blocks:
        on_at_start.append(block.port("slide", "home"))
        if "sensor" in block.slots and block.slots["sensor"]["startsOn"]:
            on_at_start.append(block.port("sensor", "on"))
    values = {}
    for port in on_at_start:
        if port and port not in changing:
            values[port] = 1
    return values
