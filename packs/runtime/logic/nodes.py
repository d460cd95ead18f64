"""What each kind of logic node does in one tick.

`emit` gives a node's outputs, in the order in which its behaviour declares them. `remember` then gives its state
for the next tick, which is one integer. A state node's `emit` reads no input.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packs.base.fixed import clamp
from packs.base.rng import Stream
from packs.engine.behaviours.nodes import COUNTER_HIGH, COUNTER_LOW

# An input's value is the sum of its wires: for levels and pulses, how many are on.
Inputs = Mapping[str, int]
COMPARISONS: Mapping[str, Callable[[int, int], bool]] = {
    "equal": operator.eq,
    "notEqual": operator.ne,
    "above": operator.gt,
    "atLeast": operator.ge,
    "below": operator.lt,
    "atMost": operator.le,
}
_MAX_WAIT_TICKS = 0xFFFF


@dataclass(slots=True)
class Clock:
    """What all nodes share: the tick, from 0, and the match's numbers."""

    tick: int
    match: Mapping[str, int]


class Node:
    def __init__(
        self, slots: Mapping[str, Any], wired: Mapping[str, int], clock: Clock, stream: Stream
    ) -> None:
        """`wired` counts the wires into each input."""
        self.slots, self.wired, self.clock, self.stream = slots, wired, clock, stream
        self.state = self.initial()

    def initial(self) -> int:
        return 0

    def emit(self, inputs: Inputs) -> Sequence[int]:
        raise NotImplementedError

    def remember(self, inputs: Inputs) -> int:
        return self.state


class Start(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (self.clock.tick == 0,)


class Tick(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        every, after, times = self.slots["every"], self.slots["after"], self.slots["times"]
        beats, rest = divmod(self.clock.tick - (every if after is None else after), max(every, 1))
        return (rest == 0 and beats >= 0 and (times is None or beats < times),)


class Match(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        numbers = (self.clock.match.get(name, 0) for name in ("alive", "score", "phase"))
        return [clamp(number, COUNTER_LOW, COUNTER_HIGH) for number in numbers]


# These two draw on every tick, pulse or none. Their streams then follow from the tick, and are not state.
class Chance(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        won, tossed = self.stream.chance(self.slots["odds"]), inputs["in"] > 0
        return tossed and won, tossed and not won


class Pick(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        picked = self.stream.below(self.slots["among"])
        return [inputs["in"] > 0 and choice == picked for choice in range(8)]


class And(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (0 < inputs["in"] == self.wired["in"],)


class Or(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] > 0,)


class Xor(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] % 2,)


class Not(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] == 0,)


class Compare(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        other = inputs["b"] if self.wired["b"] else self.slots["to"]
        return (COMPARISONS[self.slots["is"]](inputs["a"], other),)


class Edge(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        level = self.remember(inputs)
        return level > self.state, level < self.state

    def remember(self, inputs: Inputs) -> int:
        return int(inputs["in"] > 0)


class Gate(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] > 0 and inputs["open"] > 0,)


class Toggle(Node):
    def initial(self) -> int:
        return int(self.slots["startOn"])

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return self.state, 1 - self.state

    def remember(self, inputs: Inputs) -> int:
        return self.initial() if inputs["reset"] else self.state ^ (inputs["flip"] > 0)


class Latch(Toggle):
    def remember(self, inputs: Inputs) -> int:
        return 0 if inputs["reset"] else self.state | (inputs["set"] > 0)


class Delay(Node):
    """The state counts down to the pulse, which leaves at 1."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (self.state == 1,)

    def remember(self, inputs: Inputs) -> int:
        if self.state > 1:
            return self.state - 1
        return int(self.slots["by"]) if inputs["in"] else 0


class Lag(Node):
    """The state's lowest bit is the output. The rest counts the ticks for which the input has differed."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (self.state % 2,)

    def remember(self, inputs: Inputs) -> int:
        differed, output = divmod(self.state, 2)
        level = int(inputs["in"] > 0)
        return level if level == output or differed + 1 >= self.slots["by"] else self.state + 2


class Timer(Node):
    """The state is the ticks since its start: 0 while idle, and one past the duration once finished."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        duration = self.slots["duration"]
        return 0 < self.state <= duration, self.state == duration, self.state > duration

    def remember(self, inputs: Inputs) -> int:
        duration = self.slots["duration"]
        if inputs["stop"]:
            return 0
        first = self.slots["autostart"] and self.clock.tick == 0
        if inputs["start"] or first or (self.slots["repeat"] and self.state == duration):
            return 1
        return self.state + 1 if 0 < self.state <= duration else self.state


class Counter(Node):
    def initial(self) -> int:
        return int(self.slots["start"])

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return self.state, self.state >= self.slots["target"]

    def remember(self, inputs: Inputs) -> int:
        if inputs["reset"]:
            return self.initial()
        return clamp(self.state + inputs["up"] - inputs["down"], self.slots["min"], self.slots["max"])


class Machine(Node):
    """The state's low 16 bits count the ticks spent in the current state, and the rest say which it is."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        current = self.state >> 16
        return [current, *(index == current for index in range(len(self.slots["states"])))]

    def remember(self, inputs: Inputs) -> int:
        if inputs["reset"]:
            return 0
        states = self.slots["states"]
        current, spent = self.state >> 16, min((self.state & _MAX_WAIT_TICKS) + 1, _MAX_WAIT_TICKS)
        for way in self.slots["transitions"]:
            leaves = way["from"] == states[current] if way.get("from") else way["to"] != states[current]
            if leaves and spent >= (way.get("after") or 0) and (not way.get("on") or inputs[way["on"]]):
                return int(states.index(way["to"])) << 16
        return current << 16 | spent


NODES: Mapping[str, type[Node]] = {
    "start": Start,
    "tick": Tick,
    "match": Match,
    "chance": Chance,
    "pick": Pick,
    "and": And,
    "or": Or,
    "xor": Xor,
    "not": Not,
    "compare": Compare,
    "edge": Edge,
    "gate": Gate,
    "toggle": Toggle,
    "latch": Latch,
    "delay": Delay,
    "lag": Lag,
    "timer": Timer,
    "counter": Counter,
    "machine": Machine,
}
