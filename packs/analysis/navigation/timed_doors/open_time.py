"""How long a signal stays on after a fighter has left the plate, button or zone behind it.

In doubt the answer is "for ever": a signal has an end only if every way of turning it on has one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from packs.analysis.block_facts import makes_a_way
from packs.analysis.map_model import MapModel
from packs.analysis.signal_ranges import SignalRange
from packs.runtime.logic.circuit import WiredNode, trace
from packs.runtime.maps.static_block import PortBinding, StaticBlock

# More ticks than any chain of timers, and than any run.
FOREVER = 1 << 40
# How many nodes and blocks a signal is followed back through.
_MAX_DEPTH = 40
_STEPS_PER_SIGNAL = 5
# The places of some outputs in a node's list of outputs.
_LATCH_ON = 0
_LATCH_OFF = 1
_TIMER_FINISHED = 2
# A state machine has its state's number, and then one output for each state.
_MACHINE_FIRST_STATE = 1


class TimeSlot(NamedTuple):
    """A slot that holds a time, and the id of the block or node that has it."""

    owner_id: str
    name: str


@dataclass(frozen=True, slots=True)
class OpenWindow:
    """The time for which a door stays open, and the time that a fighter needs."""

    # Counted from when the fighter leaves the sensor, or from the start of the cue.
    open_ticks: int
    needed_ticks: int = 0
    # The sensor, timeline or event that opens it. It is None if the window never ends, or never begins.
    opened_by: StaticBlock | None = None
    # What an author can raise to make the window longer.
    slot_to_raise: TimeSlot | None = None

    @property
    def spare_ticks(self) -> int:
        """The time that the fighter has left over. It is negative if the door shuts too soon."""
        return self.open_ticks - self.needed_ticks

    def extended(self, ticks: int, slot: TimeSlot) -> "OpenWindow":
        """Return the window made longer by a slot's time. One that never ends or never begins stays as it is."""
        if self.opened_by is None:
            return self
        return replace(self, open_ticks=self.open_ticks + ticks, slot_to_raise=slot)


_ALWAYS_OPEN = OpenWindow(FOREVER)
_NEVER_OPEN = OpenWindow(-2 * FOREVER)


class OpenWindowFinder:
    """Follows the wires back from a door to what opens it, and adds up the times on the way.

    A signal is named "id.port".
    """

    def __init__(self, model: MapModel, signals: Mapping[str, SignalRange]) -> None:
        circuit = trace(model.content)
        self._model = model
        self._signals = signals
        self._signals_by_input = circuit.sinks
        self._nodes_by_output: dict[str, WiredNode] = {}
        for node in circuit.nodes:
            for output in node.outputs:
                self._nodes_by_output[output] = node
        # The state of one call of `after_sensor`.
        self._windows: dict[str, OpenWindow] = {}
        self._ticks_to_run_from: Callable[[StaticBlock], int] = lambda sensor: 0
        self._depth = 0

    def after_sensor(self, door: StaticBlock, ticks_to_run_from: Callable[[StaticBlock], int]) -> OpenWindow:
        """Return how long a way keeps its power, or a hazard stays without it, after a fighter leaves a sensor.

        `ticks_to_run_from` gives the time from a sensor to the door, which decides between two windows.
        """
        self._windows = {}
        self._ticks_to_run_from = ticks_to_run_from
        if makes_a_way(door):
            return self._window_of_power(door)
        return _worst([self._window_while_off(signal) for signal in self._power_signals(door)])

    def during_cue(self, door: StaticBlock) -> OpenWindow:
        """Return how long a door has power at a time, if one cue or one event alone gives it power."""
        signals = self._those_that_can_be_on(self._power_signals(door))
        if len(signals) != 1:
            return _ALWAYS_OPEN
        (signal,) = signals
        source = self._find_block_output(signal)
        if source is None:
            return _ALWAYS_OPEN
        block, output = source
        slots = block.slots[output.behaviour]
        if output.behaviour == "schedule" and not self._has_wired_input(block):
            ticks = _total_cue_ticks(slots, output.name)
            if ticks < (slots["repeat"] or FOREVER):
                return OpenWindow(ticks, opened_by=block)
        if output.behaviour == "occasion" and output.name == "active" and slots["warn"]:
            return OpenWindow(slots["lasts"], opened_by=block)
        return _ALWAYS_OPEN

    def _find_block_output(self, signal: str) -> tuple[StaticBlock, PortBinding] | None:
        """Return the block and the port that a signal comes from, or None if it is not a block's."""
        block_id, _, port = signal.rpartition(".")
        block = self._model.by_id.get(block_id)
        if block is None or port not in block.port_bindings:
            return None
        return block, block.port_bindings[port]

    def _has_wired_input(self, block: StaticBlock) -> bool:
        return any(f"{block.id}.{port}" in self._signals_by_input for port in block.port_bindings)

    def _signals_into(self, block: StaticBlock, behaviour: str, name: str) -> tuple[str, ...]:
        """Return the signals that are wired to one input of a block's behaviour."""
        port = block.port(behaviour, name)
        if port is None:
            return ()
        return self._signals_by_input.get(port, ())

    def _power_signals(self, block: StaticBlock) -> tuple[str, ...]:
        """Return the signals that a block's power follows. There are none if a pulse can toggle it as well."""
        if self._those_that_can_be_on(self._signals_into(block, "power", "flip")):
            return ()
        return self._signals_into(block, "power", "on")

    def _those_that_can_be_on(self, signals: Iterable[str]) -> set[str]:
        return {signal for signal in signals if self._signals[signal].can_be_on}

    def _window_of_power(self, block: StaticBlock) -> OpenWindow:
        """Return how long a block keeps its power."""
        signals = self._power_signals(block)
        if not signals:
            return _ALWAYS_OPEN
        return self._window_of_any(signals)

    def _window_while_off(self, signal: str) -> OpenWindow:
        """Return how long a signal stays off. It is known only for a `not`, and for a latch's `off`."""
        node = self._nodes_by_output.get(signal)
        if node is None:
            return _ALWAYS_OPEN
        if node.behaviour == "not":
            return self._window_of_any(node.inputs["in"])
        if node.behaviour == "latch" and signal == node.outputs[_LATCH_OFF]:
            return self._window_of(node.outputs[_LATCH_ON])
        return _ALWAYS_OPEN

    def _window_of_any(self, signals: Iterable[str]) -> OpenWindow:
        """Return how long at least one of some signals stays on."""
        return _best([self._window_of(signal) for signal in signals])

    def _window_of(self, signal: str) -> OpenWindow:
        """Return how long one signal stays on."""
        self._model.budget.spend(_STEPS_PER_SIGNAL)
        if not self._signals[signal].can_be_on:
            return _NEVER_OPEN
        if signal in self._windows:
            return self._windows[signal]
        # A loop of wires that comes back to this signal could keep it on, so that is the answer for the loop.
        self._windows[signal] = _ALWAYS_OPEN
        if self._depth >= _MAX_DEPTH:
            return _ALWAYS_OPEN

        self._depth += 1
        if signal in self._nodes_by_output:
            window = self._window_of_node_output(self._nodes_by_output[signal], signal)
        else:
            window = self._window_of_block_output(signal)
        self._depth -= 1
        self._windows[signal] = window
        return window

    def _window_of_block_output(self, signal: str) -> OpenWindow:
        """Return how long an output of a block stays on."""
        source = self._find_block_output(signal)
        if source is None:
            return _ALWAYS_OPEN
        block, output = source
        slots = block.slots[output.behaviour]
        match output.behaviour, output.name:
            case "sensor", "on" | "ended" if slots["mode"] in ("presence", "button"):
                hold = TimeSlot(block.id, "hold")
                return OpenWindow(slots["hold"], self._ticks_to_run_from(block), block, hold)
            case "sensor", "began" | "ended":
                return OpenWindow(0, self._ticks_to_run_from(block), block)
            case "slide", "out":
                return self._window_of_power(block)
            case "occasion", _ if slots["at"] is None and not slots["every"]:
                trigger = self._window_of_any(self._signals_into(block, "occasion", "trigger"))
                return trigger.extended(slots["warn"] + slots["lasts"], TimeSlot(block.id, "lasts"))
            case _:
                return _ALWAYS_OPEN

    def _window_of_node_output(self, node: WiredNode, signal: str) -> OpenWindow:
        """Return how long an output of a logic node stays on."""
        slots = node.slots
        inputs = node.inputs
        output = node.outputs.index(signal)
        match node.behaviour:
            case "or" | "xor" | "edge" | "chance" | "pick":
                return self._window_of_any(inputs["in"])
            case "and":
                return _worst([self._window_of(source) for source in inputs["in"]])
            case "gate":
                return _worst([self._window_of_any(inputs["in"]), self._window_of_any(inputs["open"])])
            case "delay" | "lag":
                return self._window_of_any(inputs["in"]).extended(slots["by"], TimeSlot(node.id, "by"))
            # A timer's `finished` stays on.
            case "timer" if output != _TIMER_FINISHED and not (slots["repeat"] or slots["autostart"]):
                start = self._window_of_any(inputs["start"])
                return start.extended(slots["duration"], TimeSlot(node.id, "duration"))
            case "latch" if output == _LATCH_ON and not slots["startOn"]:
                resets = [reset for reset in inputs["reset"] if self._follows_every_set(reset, node)]
                return _worst([self._window_of(reset) for reset in resets])
            # The first state is on from the start of the match.
            case "machine" if output > _MACHINE_FIRST_STATE:
                return self._window_of_state(node, slots["states"][output - _MACHINE_FIRST_STATE])
            case _:
                return _ALWAYS_OPEN

    def _follows_every_set(self, reset: str, latch: WiredNode) -> bool:
        """Return whether the signal `reset` pulses some time after each pulse that sets a latch."""
        node = self._nodes_by_output.get(reset)
        if node is None or node.behaviour not in ("delay", "timer"):
            return False
        if self._those_that_can_be_on(node.inputs.get("stop", ())):
            return False
        starters = node.inputs.get("in") or node.inputs.get("start", ())
        return self._those_that_can_be_on(latch.inputs["set"]).issubset(starters)

    def _window_of_state(self, machine: WiredNode, state: str) -> OpenWindow:
        """Return how long a state machine stays in a state. It has an end only if the state ends after a time."""
        transitions = machine.slots["transitions"]
        timeouts = []
        for transition in transitions:
            if _is_timeout(transition, state):
                timeouts.append(transition.get("after") or 0)
        if not timeouts:
            return _ALWAYS_OPEN
        entries = []
        for transition in transitions:
            if transition["to"] == state:
                entries.append(self._window_of_transition(machine, transition))
        return _best(entries).extended(min(timeouts), TimeSlot(machine.id, "transitions"))

    def _window_of_transition(self, machine: WiredNode, transition: Mapping[str, Any]) -> OpenWindow:
        """Return for how long a state machine can still take a transition."""
        if transition.get("on"):
            return self._window_of_any(machine.inputs[transition["on"]])
        if transition.get("from"):
            state_number = machine.slots["states"].index(transition["from"])
            return self._window_of(machine.outputs[_MACHINE_FIRST_STATE + state_number])
        return _ALWAYS_OPEN


def _total_cue_ticks(schedule: Mapping[str, Any], name: str) -> int:
    """Return how long all of a timeline's cues of one name last together."""
    ticks = 0
    for cue in schedule["cues"]:
        if cue["name"] == name:
            ticks += cue.get("for") or 0
    return ticks


def _is_timeout(transition: Mapping[str, Any], state: str) -> bool:
    """Return whether a transition leaves a state by itself, with no signal."""
    if transition.get("on") or transition["to"] == state:
        return False
    return transition.get("from") in (None, "", state)


def _best(windows: Iterable[OpenWindow]) -> OpenWindow:
    """Return the window with the most time to spare. With no windows, the door never opens."""
    return max(windows, key=lambda window: window.spare_ticks, default=_NEVER_OPEN)


def _worst(windows: Iterable[OpenWindow]) -> OpenWindow:
    """Return the window with the least time to spare. With no windows, the door never shuts."""
    return min(windows, key=lambda window: window.spare_ticks, default=_ALWAYS_OPEN)
