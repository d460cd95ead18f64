"""What each kind of logic node does in one tick."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from packs.base.fixed import clamp, floor_mod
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
_PICK_OUTPUTS = 8
# A machine counts the ticks spent in a state in this many bits.
_WAIT_BITS = 16
_MAX_WAIT_TICKS = (1 << _WAIT_BITS) - 1


@dataclass(slots=True)
class Clock:
    """What all nodes share: the tick, from 0, and the match's numbers."""

    tick: int
    match: Mapping[str, int]


class Node:
    """A running logic node. All that it remembers is one integer, `state`."""

    def __init__(
        self, slots: Mapping[str, Any], wire_counts: Mapping[str, int], clock: Clock, stream: Stream
    ) -> None:
        self.slots = slots
        # How many wires lead into each input.
        self.wire_counts = wire_counts
        self.clock = clock
        self.stream = stream
        self.state = self.initial_state()

    def initial_state(self) -> int:
        return 0

    def emit(self, inputs: Inputs) -> Sequence[int]:
        """Return this tick's outputs, in the order that the behaviour declares. A state node reads no input."""
        raise NotImplementedError

    def remember(self, inputs: Inputs) -> int:
        """Return the state for the next tick."""
        return self.state

    def jump_to(self, value: int) -> None:
        """Take the state in which the first output has this value."""
        self.state = value


class Start(Node):
    """Pulses on the first tick."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (self.clock.tick == 0,)


class Tick(Node):
    """Pulses `every` so often, from `after` on, and at most so many `times`."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        first_beat = self.slots["after"]
        if first_beat is None:
            first_beat = self.slots["every"]
        if self.clock.tick < first_beat:
            return (False,)
        beats, ticks_since_beat = divmod(self.clock.tick - first_beat, max(self.slots["every"], 1))
        has_beats_left = self.slots["times"] is None or beats < self.slots["times"]
        return (ticks_since_beat == 0 and has_beats_left,)


class Match(Node):
    """Gives the match's numbers."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        outputs = []
        for name in ("alive", "score", "phase"):
            outputs.append(clamp(self.clock.match.get(name, 0), COUNTER_LOW, COUNTER_HIGH))
        return outputs


class Chance(Node):
    """Sends a pulse one way or the other, by its odds.

    It draws on every tick, pulse or none. Its stream then follows from the tick, and is not state.
    """

    def emit(self, inputs: Inputs) -> Sequence[int]:
        won = self.stream.chance(self.slots["odds"])
        pulsed = inputs["in"] > 0
        return pulsed and won, pulsed and not won


class Pick(Node):
    """Sends a pulse to one of its outputs, at random. It draws on every tick, as `Chance` does."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        picked = self.stream.below(self.slots["among"])
        pulsed = inputs["in"] > 0
        return [pulsed and output == picked for output in range(_PICK_OUTPUTS)]


class And(Node):
    """Is on while it has wires, and all of them are on."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        wires_on = inputs["in"]
        return (wires_on > 0 and wires_on == self.wire_counts["in"],)


class Or(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] > 0,)


class Xor(Node):
    """Is on while an odd number of its wires are on."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (floor_mod(inputs["in"], 2),)


class Not(Node):
    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] == 0,)


class Compare(Node):
    """Compares `a` with `b`, or with the number `to` if `b` has no wire."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        compare = COMPARISONS[self.slots["is"]]
        if self.wire_counts["b"]:
            return (compare(inputs["a"], inputs["b"]),)
        return (compare(inputs["a"], self.slots["to"]),)


class Edge(Node):
    """Pulses as its input turns on, and as it turns off. The state is the last tick's input."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        is_on = inputs["in"] > 0
        was_on = self.state == 1
        return is_on and not was_on, was_on and not is_on

    def remember(self, inputs: Inputs) -> int:
        return int(inputs["in"] > 0)


class Gate(Node):
    """Passes its input on while it is open."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (inputs["in"] > 0 and inputs["open"] > 0,)


class Toggle(Node):
    """Changes over at each pulse. The state is 1 while it is on."""

    def initial_state(self) -> int:
        return int(self.slots["startOn"])

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return self.state, 1 - self.state

    def remember(self, inputs: Inputs) -> int:
        if inputs["reset"]:
            return self.initial_state()
        if inputs["flip"] > 0:
            return 1 - self.state
        return self.state


class Latch(Toggle):
    """Turns on at `set`, and stays on until `reset`."""

    def remember(self, inputs: Inputs) -> int:
        if inputs["reset"]:
            return 0
        if inputs["set"] > 0:
            return 1
        return self.state


class Delay(Node):
    """Passes a pulse on later. The state counts down to the pulse, which leaves at 1."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (self.state == 1,)

    def remember(self, inputs: Inputs) -> int:
        if self.state > 1:
            return self.state - 1
        if inputs["in"]:
            return int(self.slots["by"])
        return 0


class Lag(Node):
    """Follows its input once that has stayed changed for long enough.

    The state's lowest bit is the output. The rest counts the ticks for which the input has differed.
    """

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return (self.state % 2,)

    def remember(self, inputs: Inputs) -> int:
        ticks_differed, output = divmod(self.state, 2)
        level = int(inputs["in"] > 0)
        ticks_differed += 1
        if level == output or ticks_differed >= self.slots["by"]:
            return level
        return 2 * ticks_differed + output


class Timer(Node):
    """Runs for a duration. The state is the ticks since its start: 0 while idle, and one more once finished."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        duration = self.slots["duration"]
        return 0 < self.state <= duration, self.state == duration, self.state > duration

    def remember(self, inputs: Inputs) -> int:
        duration = self.slots["duration"]
        if inputs["stop"]:
            return 0
        starts_by_itself = self.slots["autostart"] and self.clock.tick == 0
        repeats_now = self.slots["repeat"] and self.state == duration
        if inputs["start"] or starts_by_itself or repeats_now:
            return 1
        if 0 < self.state <= duration:
            return self.state + 1
        return self.state


class Counter(Node):
    """Counts pulses up and down, between its `min` and `max`."""

    def initial_state(self) -> int:
        return int(self.slots["start"])

    def emit(self, inputs: Inputs) -> Sequence[int]:
        return self.state, self.state >= self.slots["target"]

    def remember(self, inputs: Inputs) -> int:
        if inputs["reset"]:
            return self.initial_state()
        return clamp(self.state + inputs["up"] - inputs["down"], self.slots["min"], self.slots["max"])


class Machine(Node):
    """A state machine. The state's low 16 bits count the ticks spent in the current state; the rest say which it is."""

    def emit(self, inputs: Inputs) -> Sequence[int]:
        current = self.state >> _WAIT_BITS
        outputs = [current]
        for index in range(len(self.slots["states"])):
            outputs.append(index == current)
        return outputs

    def remember(self, inputs: Inputs) -> int:
        if inputs["reset"]:
            return 0
        states = self.slots["states"]
        current = self.state >> _WAIT_BITS
        waited = min((self.state & _MAX_WAIT_TICKS) + 1, _MAX_WAIT_TICKS)
        for transition in self.slots["transitions"]:
            if _is_taken(transition, states[current], waited, inputs):
                return int(states.index(transition["to"])) << _WAIT_BITS
        return (current << _WAIT_BITS) | waited

    def jump_to(self, value: int) -> None:
        self.state = value << _WAIT_BITS


def _is_taken(transition: Mapping[str, Any], state: str, waited: int, inputs: Inputs) -> bool:
    """Return whether a machine that has waited so long in a state takes this transition now."""
    if transition.get("from"):
        leaves_this_state = transition["from"] == state
    else:
        leaves_this_state = transition["to"] != state
    if not leaves_this_state:
        return False
    if waited < (transition.get("after") or 0):
        return False
    trigger = transition.get("on")
    return not trigger or inputs[trigger] != 0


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
