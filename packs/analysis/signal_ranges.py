"""Which values a signal can ever take, given the block outputs that players can work.

In doubt the answer is "it can", so what is ruled out here never happens. The analysis follows how often a pulse can
fire, how far a counter can get, which states a machine can reach, and which levels contradict each other. It does not
follow timing.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from packs.base.fixed import clamp
from packs.base.rng import CERTAIN
from packs.engine.behaviours.nodes import COUNTER_HIGH, STATE_NODES
from packs.model.content import Content
from packs.runtime.logic.circuit import Circuit, WiredNode, trace
from packs.runtime.logic.nodes import COMPARISONS

# Stands for "any number of times". It is more than a counter can tell apart.
_MANY_TIMES = 1 << 17
# How many levels are tried in all their combinations. Any further ones are taken as unrelated.
_MAX_TRACKED_LEVELS = 12
_CASE_COUNT = 1 << _MAX_TRACKED_LEVELS
# A set of cases is an integer with one bit for each combination of the tracked levels.
_EVERY_CASE = (1 << _CASE_COUNT) - 1
_BOOLEAN_NODES = ("and", "or", "xor", "not")
_PICK_OUTPUTS = 8


@dataclass(frozen=True, slots=True)
class SignalRange:
    """The lowest and the highest value that a signal can take. The default is a signal that is always off."""

    low: int = 0
    high: int = 0
    # The most times that a pulse fires, or that a level turns on, in one round.
    times: int = 0

    @property
    def can_be_on(self) -> bool:
        return self.low != 0 or self.high != 0

    @property
    def can_be_off(self) -> bool:
        return self.low <= 0 <= self.high


_Slots = Mapping[str, Any]
# The range of each of a node's inputs, by its name.
_Inputs = Mapping[str, SignalRange]


def possible_signal_ranges(
    content: Content, free: Collection[str], once: Collection[str] = (), held: Mapping[str, int] | None = None
) -> Mapping[str, SignalRange]:
    """Return the range of every output and every wired block input, by its "id.port".

    The block outputs in `free` can take any value, and those in `once` turn on at most once. Every other block output
    keeps its value in `held`, or else 0.
    """
    circuit = trace(content)
    ranges = _starting_ranges(circuit, free, once, held or {})
    truth_tables = _TruthTables(ranges)
    # A signal gets through one state node in each pass.
    max_passes = 2 + len([node for node in circuit.nodes if node.behaviour in STATE_NODES])
    passes = 0
    while True:
        changed = _update_ranges(circuit, ranges, truth_tables)
        if not changed:
            break
        passes += 1
        if passes > max_passes:
            # Only a loop is still growing, and it would go on by one pulse in each pass.
            for name in changed:
                ranges[name] = replace(ranges[name], times=_MANY_TIMES)

    block_inputs = {name: _range_of_input(sources, ranges) for name, sources in circuit.sinks.items()}
    return ranges | block_inputs


def reachable_states(slots: _Slots, can_fire: Callable[[str], bool]) -> set[str]:
    """Return the states that a state machine can get to. `can_fire` says whether one of its inputs ever pulses."""
    reached = {slots["states"][0]}
    # A pass that changes anything adds a state, so one pass for each state is enough.
    for _ in slots["states"]:
        for transition in slots["transitions"]:
            if transition.get("from") and transition["from"] not in reached:
                continue
            if not transition.get("on") or can_fire(transition["on"]):
                reached.add(transition["to"])
    return reached


def _starting_ranges(
    circuit: Circuit, free: Collection[str], once: Collection[str], held: Mapping[str, int]
) -> dict[str, SignalRange]:
    """Return the range of each block output, with every node's output still off."""
    ranges = {}
    for node in circuit.nodes:
        for name in node.outputs:
            ranges[name] = SignalRange()
    for name in circuit.sources:
        if name in free and circuit.kinds[name] == "number":
            ranges[name] = SignalRange(0, COUNTER_HIGH)
        elif name in once:
            ranges[name] = _pulse(1)
        elif name in free:
            ranges[name] = _pulse(_MANY_TIMES)
        elif held.get(name):
            ranges[name] = SignalRange(held[name], held[name], times=1)
        else:
            ranges[name] = SignalRange()
    return ranges


class _Cases(NamedTuple):
    """The set of cases in which a level can be on, and the set in which it can be off."""

    on: int
    off: int


class _TruthTables:
    """Works out and, or, xor and not as truth tables, so that `a and not a` is seen never to be on."""

    def __init__(self, ranges: Mapping[str, SignalRange]) -> None:
        self._ranges = ranges
        # A number for each level that can be both on and off, in the order in which they are met.
        self._level_numbers: dict[str, int] = {}
        self._cases_by_output: dict[str, _Cases] = {}

    def output_range(self, node: WiredNode) -> SignalRange:
        """Return the range of a boolean node's output, and remember its cases for the nodes that it feeds."""
        inputs = [self._cases_of(name) for name in node.inputs["in"]]
        cases = _Cases(on=0, off=_EVERY_CASE)
        if inputs:
            cases = inputs[0]
        for other in inputs[1:]:
            cases = _combine_cases(node.behaviour, cases, other)
        if node.behaviour == "not":
            cases = _Cases(on=cases.off, off=cases.on)
        self._cases_by_output[node.outputs[0]] = cases
        return _level(can_be_on=cases.on != 0, can_be_off=cases.off != 0)

    def _cases_of(self, name: str) -> _Cases:
        """Return the cases in which a signal can be on, and off."""
        if name in self._cases_by_output:
            return self._cases_by_output[name]
        signal = self._ranges[name]
        if not signal.can_be_on:
            return _Cases(on=0, off=_EVERY_CASE)
        if not signal.can_be_off:
            return _Cases(on=_EVERY_CASE, off=0)
        number = self._level_numbers.setdefault(name, len(self._level_numbers))
        if number >= _MAX_TRACKED_LEVELS:
            return _Cases(on=_EVERY_CASE, off=_EVERY_CASE)
        on = _cases_with_level_on(number)
        return _Cases(on=on, off=on ^ _EVERY_CASE)


@cache
def _cases_with_level_on(number: int) -> int:
    """Return the set of cases in which the tracked level of this number is on."""
    cases = 0
    for case in range(_CASE_COUNT):
        if case & (1 << number):
            cases |= 1 << case
    return cases


def _combine_cases(behaviour: str, a: _Cases, b: _Cases) -> _Cases:
    """Return the cases of two inputs of a boolean node taken together. A `not` joins its inputs as an `or` does."""
    if behaviour == "and":
        return _Cases(on=a.on & b.on, off=a.off | b.off)
    if behaviour == "xor":
        different = (a.on & b.off) | (a.off & b.on)
        same = (a.on & b.on) | (a.off & b.off)
        return _Cases(on=different, off=same)
    return _Cases(on=a.on | b.on, off=a.off & b.off)


def _update_ranges(circuit: Circuit, ranges: dict[str, SignalRange], truth_tables: _TruthTables) -> list[str]:
    """Work out every node's outputs once more, and return the names of those that changed.

    State nodes come first, and read what the last pass found. So what they are fed is never half worked out.
    """
    before = dict(ranges)
    state_nodes_first = sorted(circuit.nodes, key=lambda node: node.behaviour not in STATE_NODES)
    for node in state_nodes_first:
        if node.behaviour in _BOOLEAN_NODES:
            outputs = [truth_tables.output_range(node)]
        elif node.behaviour in STATE_NODES:
            outputs = _output_ranges(node, before)
        else:
            outputs = _output_ranges(node, ranges)
        for name, output in zip(node.outputs, outputs, strict=True):
            ranges[name] = replace(output, times=max(output.times, before[name].times))
    return [name for name in ranges if ranges[name] != before[name]]


def _output_ranges(node: WiredNode, ranges: Mapping[str, SignalRange]) -> list[SignalRange]:
    """Return the range of each output of a node that is not a boolean one."""
    inputs = {name: _range_of_input(sources, ranges) for name, sources in node.inputs.items()}
    if node.behaviour == "compare" and not node.inputs["b"]:
        inputs["b"] = SignalRange(node.slots["to"], node.slots["to"])
    return _OUTPUTS_BY_BEHAVIOUR[node.behaviour](node.slots, inputs)


def _range_of_input(sources: Sequence[str], ranges: Mapping[str, SignalRange]) -> SignalRange:
    """Return the range of an input, which sees the highest of the signals that are wired to it."""
    if not sources:
        return SignalRange()
    if len(sources) == 1:
        return ranges[sources[0]]
    low = max(ranges[source].low for source in sources)
    high = max(ranges[source].high for source in sources)
    times = sum(ranges[source].times for source in sources)
    return SignalRange(low, high, min(times, _MANY_TIMES))


def _pulse(times: int) -> SignalRange:
    """Return the range of a pulse that fires at most so many times."""
    return SignalRange(low=0, high=min(times, 1), times=min(times, _MANY_TIMES))


def _pulse_if(can_pass: bool, pulse: SignalRange) -> SignalRange:
    """Return the range of an output that passes a pulse on, or that never fires if the pulse cannot pass."""
    if can_pass:
        return _pulse(pulse.times)
    return SignalRange()


def _level(*, can_be_on: bool, can_be_off: bool, times: int = _MANY_TIMES) -> SignalRange:
    """Return the range of a level that turns on at most so many times."""
    low = 1
    if can_be_off:
        low = 0
    if not can_be_on:
        return SignalRange(low, high=0, times=0)
    if not can_be_off:
        return SignalRange(low, high=1, times=1)
    return SignalRange(low, high=1, times=min(times, _MANY_TIMES))


def _chance_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    wins = _pulse_if(slots["odds"] > 0, inputs["in"])
    loses = _pulse_if(slots["odds"] < CERTAIN, inputs["in"])
    return [wins, loses]


def _pick_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    return [_pulse_if(choice < slots["among"], inputs["in"]) for choice in range(_PICK_OUTPUTS)]


def _edge_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    level = inputs["in"]
    rises = _pulse(level.times)
    falls = _pulse_if(level.can_be_off, level)
    return [rises, falls]


def _compare_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    # Every comparison depends only on the sign of the difference.
    lowest = inputs["a"].low - inputs["b"].high
    highest = inputs["a"].high - inputs["b"].low
    nearest_to_zero = clamp(0, lowest, highest)
    compare = COMPARISONS[slots["is"]]
    outcomes = {compare(difference, 0) for difference in (lowest, highest, nearest_to_zero)}
    return [_level(can_be_on=True in outcomes, can_be_off=False in outcomes)]


def _toggle_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    flips = inputs["flip"].times
    return _on_and_off_outputs(starts_on=slots["startOn"], on_pulses=flips, off_pulses=flips)


def _latch_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    sets = inputs["set"].times
    resets = inputs["reset"].times
    return _on_and_off_outputs(starts_on=slots["startOn"], on_pulses=sets, off_pulses=resets)


def _on_and_off_outputs(*, starts_on: bool, on_pulses: int, off_pulses: int) -> list[SignalRange]:
    """Return the outputs `on` and `off` of a node that so many pulses can turn on, and so many off."""
    # It can turn on again only after it has turned off, and the other way round.
    times_on = min(on_pulses, off_pulses + 1)
    times_off = min(off_pulses, on_pulses + 1)
    if starts_on:
        times_on += 1
    else:
        times_off += 1
    on = _level(can_be_on=times_on > 0, can_be_off=times_off > 0, times=times_on)
    off = _level(can_be_on=times_off > 0, can_be_off=times_on > 0, times=times_off)
    return [on, off]


def _timer_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    """Return the ranges of a timer's `running`, `done` and `finished`."""
    starts = inputs["start"].times
    if slots["autostart"]:
        starts += 1
    once_per_start = _pulse(starts)
    if slots["repeat"]:
        return [once_per_start, _pulse(starts * _MANY_TIMES), SignalRange()]
    return [once_per_start, once_per_start, once_per_start]


def _counter_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    """Return the ranges of a counter's value, and of the level that says that it is at its target."""
    low = max(slots["start"] - inputs["down"].times, slots["min"])
    high = min(slots["start"] + inputs["up"].times, slots["max"])
    falls = inputs["down"].times + inputs["reset"].times
    at_target = _level(can_be_on=high >= slots["target"], can_be_off=low < slots["target"], times=falls + 1)
    return [SignalRange(low, high), at_target]


def _machine_outputs(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    """Return the ranges of a state machine's state number, and then of the level of each state."""
    states = slots["states"]
    reached = reachable_states(slots, lambda name: inputs[name].can_be_on)
    highest_number = max(states.index(state) for state in reached)
    outputs = [SignalRange(0, highest_number)]
    for state in states:
        outputs.append(_level(can_be_on=state in reached, can_be_off=reached != {state}))
    return outputs


# Each function returns the ranges of a node's outputs, in the order in which its behaviour declares them.
_OUTPUTS_BY_BEHAVIOUR: Mapping[str, Callable[[_Slots, _Inputs], list[SignalRange]]] = {
    "start": lambda slots, inputs: [_pulse(1)],
    "tick": lambda slots, inputs: [_pulse(slots["times"] or _MANY_TIMES)],
    "match": lambda slots, inputs: [SignalRange(0, COUNTER_HIGH)] * 3,
    "chance": _chance_outputs,
    "pick": _pick_outputs,
    "compare": _compare_outputs,
    "edge": _edge_outputs,
    "gate": lambda slots, inputs: [_pulse_if(inputs["open"].can_be_on, inputs["in"])],
    "toggle": _toggle_outputs,
    "latch": _latch_outputs,
    "delay": lambda slots, inputs: [_pulse(inputs["in"].times)],
    "lag": lambda slots, inputs: [_pulse(inputs["in"].times)],
    "timer": _timer_outputs,
    "counter": _counter_outputs,
    "machine": _machine_outputs,
}
