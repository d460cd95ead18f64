"""Which values a signal can ever take, given the block outputs that players can work.

It errs on the side of "can": what it rules out never happens. It follows how often a pulse can fire, how far a
counter can get, which states a machine can reach, and which levels contradict each other, but not timing.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from packs.base.rng import CERTAIN
from packs.engine.behaviours.nodes import COUNTER_HIGH, STATE_NODES
from packs.model.content import Content
from packs.runtime.logic.circuit import Circuit, WiredNode, trace
from packs.runtime.logic.nodes import COMPARISONS

# More than a counter can tell apart.
MANY = 1 << 17
# How many levels are tried in all their combinations. Any further ones are taken as unrelated.
_TRACKED = 12
_EVERY_CASE = (1 << (1 << _TRACKED)) - 1


@dataclass(frozen=True, slots=True)
class SignalRange:
    """`times` bounds how often a pulse fires, or a level turns on, in one round."""

    low: int = 0
    high: int = 0
    times: int = 0

    @property
    def can_be_on(self) -> bool:
        return self.low != 0 or self.high != 0

    @property
    def can_be_off(self) -> bool:
        return self.low <= 0 <= self.high


def possible_signals(
    content: Content, free: Collection[str], once: Collection[str] = (), held: Mapping[str, int] | None = None
) -> Mapping[str, SignalRange]:
    """Block outputs in `free` can take any value, and those in `once` turn on at most once.

    The rest keep their value in `held`, or 0.
    """
    circuit = trace(content)
    spans = {name: SignalRange() for node in circuit.nodes for name in node.outputs}
    for name in circuit.sources:
        if name in free and circuit.kinds[name] == "number":
            spans[name] = SignalRange(0, COUNTER_HIGH)
        elif name in free or name in once:
            spans[name] = _pulses(1 if name in once else MANY)
        else:
            value = (held or {}).get(name, 0)
            spans[name] = SignalRange(value, value, int(value != 0))
    patience = 2 + sum(node.behaviour in STATE_NODES for node in circuit.nodes)
    levels = _Levels(spans)
    while grown := _grow(circuit, spans, levels):
        # By now only a loop is still growing, and it would go on a pulse at a time.
        if (patience := patience - 1) < 0:
            spans.update({name: replace(spans[name], times=MANY) for name in grown})
    return spans | {
        name: _joined([spans[each] for each in sources]) for name, sources in circuit.sinks.items()
    }


def _grow(circuit: Circuit, spans: dict[str, SignalRange], levels: "_Levels") -> list[str]:
    """One pass. State nodes take what the last pass found, so that what they are fed is never half made."""
    before = dict(spans)
    for node in sorted(circuit.nodes, key=lambda node: node.behaviour not in STATE_NODES):
        if node.behaviour in ("and", "or", "xor", "not"):
            found: Sequence[SignalRange] = [levels.combine(node)]
        else:
            known = before if node.behaviour in STATE_NODES else spans
            inputs = {name: _joined([known[each] for each in wires]) for name, wires in node.inputs.items()}
            if node.behaviour == "compare" and not node.inputs["b"]:
                inputs["b"] = SignalRange(node.slots["to"], node.slots["to"])
            found = _OUTPUTS[node.behaviour](node.slots, inputs)
        for name, span in zip(node.outputs, found, strict=True):
            spans[name] = replace(span, times=max(span.times, before[name].times))
    return [name for name in spans if spans[name] != before[name]]


def _joined(wires: Sequence[SignalRange]) -> SignalRange:
    """What an input sees of the wires into it."""
    if len(wires) == 1:
        return wires[0]
    low, high = max((w.low for w in wires), default=0), max((w.high for w in wires), default=0)
    return SignalRange(low, high, min(sum(wire.times for wire in wires), MANY))


def _pulses(times: int) -> SignalRange:
    return SignalRange(0, min(times, 1), min(times, MANY))


def _level(*, on: bool, off: bool, times: int = MANY) -> SignalRange:
    return SignalRange(int(not off), int(on), 0 if not on else min(times, MANY) if off else 1)


@cache
def _column(index: int) -> int:
    """A truth table's column: one bit for each combination, set where level `index` is on in it."""
    return sum(1 << case for case in range(1 << _TRACKED) if case >> index & 1)


class _Levels:
    """Works out and, or, xor and not as truth tables, so that `a and not a` is seen never to be on."""

    def __init__(self, spans: Mapping[str, SignalRange]) -> None:
        self.spans = spans
        self.columns: dict[str, int] = {}
        # For the output of each such node: the cases in which it can be on, and those in which it can be off.
        self.tables: dict[str, tuple[int, int]] = {}

    def table(self, name: str) -> tuple[int, int]:
        if name in self.tables:
            return self.tables[name]
        span = self.spans[name]
        if span.can_be_on and span.can_be_off and self.columns.setdefault(name, len(self.columns)) < _TRACKED:
            return (column := _column(self.columns[name])), column ^ _EVERY_CASE
        return _EVERY_CASE * span.can_be_on, _EVERY_CASE * span.can_be_off

    def combine(self, node: WiredNode) -> SignalRange:
        tables = [self.table(name) for name in node.inputs["in"]]
        on, off = tables[0] if tables else (0, _EVERY_CASE)
        for other_on, other_off in tables[1:]:
            if node.behaviour == "and":
                on, off = on & other_on, off | other_off
            elif node.behaviour == "xor":
                on, off = on & other_off | off & other_on, on & other_on | off & other_off
            else:
                on, off = on | other_on, off & other_off
        if node.behaviour == "not":
            on, off = off, on
        self.tables[node.outputs[0]] = on, off
        return _level(on=on != 0, off=off != 0)


_Slots = Mapping[str, Any]
_Inputs = Mapping[str, SignalRange]


def _compare(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    # Every comparison depends only on the sign of the difference.
    low, high = inputs["a"].low - inputs["b"].high, inputs["a"].high - inputs["b"].low
    outcomes = {COMPARISONS[slots["is"]](gap, 0) for gap in (low, high, min(max(low, 0), high))}
    return [_level(on=True in outcomes, off=False in outcomes)]


def _two_way(*, starts_on: bool, to_on: int, to_off: int) -> list[SignalRange]:
    """The outputs `on` and `off` of a node that so many pulses can turn on, and so many off."""
    ons, offs = min(to_on, to_off + 1) + starts_on, min(to_off, to_on + 1) + (not starts_on)
    return [_level(on=ons > 0, off=offs > 0, times=ons), _level(on=offs > 0, off=ons > 0, times=offs)]


def _toggle(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    flips = inputs["flip"].times
    return _two_way(starts_on=slots["startOn"], to_on=flips, to_off=flips)


def _latch(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    return _two_way(starts_on=slots["startOn"], to_on=inputs["set"].times, to_off=inputs["reset"].times)


def _timer(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    starts = inputs["start"].times + slots["autostart"]
    runs = _pulses(starts)
    return [runs, _pulses(starts * MANY), SignalRange()] if slots["repeat"] else [runs, runs, runs]


def _counter(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    low = max(slots["start"] - inputs["down"].times, slots["min"])
    high = min(slots["start"] + inputs["up"].times, slots["max"])
    falls = inputs["down"].times + inputs["reset"].times
    return [
        SignalRange(low, high),
        _level(on=high >= slots["target"], off=low < slots["target"], times=falls + 1),
    ]


def reachable_states(slots: _Slots, can_fire: Callable[[str], bool]) -> set[str]:
    reached = {slots["states"][0]}
    for _ in slots["states"]:
        for way in slots["transitions"]:
            if (not way.get("from") or way["from"] in reached) and (not way.get("on") or can_fire(way["on"])):
                reached.add(way["to"])
    return reached


def _machine(slots: _Slots, inputs: _Inputs) -> list[SignalRange]:
    states, reached = slots["states"], reachable_states(slots, lambda name: inputs[name].can_be_on)
    each = (_level(on=state in reached, off=reached != {state}) for state in states)
    return [SignalRange(0, max(map(states.index, reached))), *each]


def _ways(pulse: SignalRange, open: Iterable[bool]) -> list[SignalRange]:
    return [_pulses(pulse.times if is_open else 0) for is_open in open]


_OUTPUTS: Mapping[str, Callable[[_Slots, _Inputs], Sequence[SignalRange]]] = {
    "start": lambda slots, inputs: [_pulses(1)],
    "tick": lambda slots, inputs: [_pulses(slots["times"] or MANY)],
    "match": lambda slots, inputs: [SignalRange(0, COUNTER_HIGH)] * 3,
    "chance": lambda slots, inputs: _ways(inputs["in"], (slots["odds"] > 0, slots["odds"] < CERTAIN)),
    "pick": lambda slots, inputs: _ways(inputs["in"], (choice < slots["among"] for choice in range(8))),
    "compare": _compare,
    "edge": lambda slots, inputs: _ways(inputs["in"], (True, inputs["in"].can_be_off)),
    "gate": lambda slots, inputs: _ways(inputs["in"], (inputs["open"].can_be_on,)),
    "toggle": _toggle,
    "latch": _latch,
    "delay": lambda slots, inputs: [_pulses(inputs["in"].times)],
    "lag": lambda slots, inputs: [_pulses(inputs["in"].times)],
    "timer": _timer,
    "counter": _counter,
    "machine": _machine,
}
