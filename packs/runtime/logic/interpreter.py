"""Runs a logic graph. One tick is one pass:

1. The blocks' outputs are read, and state nodes give theirs from the state that the last tick left.
2. The other nodes are worked out, each after those that feed it.
3. The blocks' inputs are set, and every node that remembers takes its next state.
"""

from collections.abc import Mapping

from packs.base.fixed import clamp
from packs.base.rng import Stream
from packs.engine.behaviours.nodes import COUNTER_HIGH, COUNTER_LOW, STATE_BYTES, STATE_NODES
from packs.model.content import Content
from packs.runtime.logic.circuit import WiredNode, is_exposed, trace
from packs.runtime.logic.nodes import NODES, Clock, Node

_NOTHING: Mapping[str, int] = {}


class Logic:
    """A document's logic graph while it runs."""

    def __init__(self, content: Content, seed: int = 0) -> None:
        self._circuit = trace(content)
        self.sources = self._circuit.sources
        self.sinks = tuple(self._circuit.sinks)
        self._clock = Clock(0, _NOTHING)
        self._signals = dict.fromkeys(self.sources, 0)
        self._nodes: list[tuple[WiredNode, Node]] = []
        self._remembering: list[tuple[WiredNode, Node]] = []
        for wired in self._circuit.nodes:
            node = self._create_node(wired, Stream.named(seed, content.item, wired.id))
            self._nodes.append((wired, node))
            if wired.behaviour in STATE_BYTES:
                self._remembering.append((wired, node))
            self._signals.update(dict.fromkeys(wired.outputs, 0))
        self._remembering.sort(key=lambda pair: pair[0].id)
        self._signals.update(dict.fromkeys(self.sinks, 0))

    def _create_node(self, wired: WiredNode, stream: Stream) -> Node:
        wire_counts = {name: len(sources) for name, sources in wired.inputs.items()}
        return NODES[wired.behaviour](wired.slots, wire_counts, self._clock, stream)

    def step(self, outputs: Mapping[str, int], match: Mapping[str, int] = _NOTHING) -> dict[str, int]:
        """Make one pass from the blocks' outputs, and return the values of their wired inputs.

        `match` holds "alive", "score" and "phase".
        """
        signals = self._signals
        self._clock.match = match
        for name in self.sources:
            signals[name] = self._fit_to_wire(name, outputs.get(name, 0))

        for wired, node in self._nodes:
            if wired.behaviour in STATE_NODES:
                emitted = node.emit(_NOTHING)
            else:
                emitted = node.emit(self._read_inputs(wired))
            signals.update(zip(wired.outputs, emitted, strict=True))

        sinks = {}
        for name, sources in self._circuit.sinks.items():
            sinks[name] = self._fit_to_wire(name, self._sum_of(sources))
        signals.update(sinks)
        for wired, node in self._remembering:
            node.state = node.remember(self._read_inputs(wired))
        self._clock.tick += 1
        return sinks

    def _fit_to_wire(self, signal: str, value: int) -> int:
        """Return the value as the signal's wire carries it: within a counter's range, or as 0 or 1."""
        if self._circuit.kinds[signal] == "number":
            return clamp(value, COUNTER_LOW, COUNTER_HIGH)
        return int(value != 0)

    def _read_inputs(self, wired: WiredNode) -> dict[str, int]:
        """Return the value of each of a node's inputs, which is the sum of the signals wired to it."""
        inputs = {}
        for name, sources in wired.inputs.items():
            inputs[name] = self._sum_of(sources)
        return inputs

    def _sum_of(self, signals: tuple[str, ...]) -> int:
        total = 0
        for signal in signals:
            total += self._signals[signal]
        return total

    def jump_to(self, node_id: str, value: int) -> None:
        """Put a toggle, latch, counter or machine in the state in which its first output has this value."""
        for wired, node in self._remembering:
            if wired.id == node_id:
                node.jump_to(value)

    def state(self) -> tuple[int, ...]:
        """Return all that the graph carries into the next tick, in the order of the nodes' ids."""
        return tuple(node.state for _, node in self._remembering)

    def running_nodes(self) -> dict[str, tuple[WiredNode, Node]]:
        """Return each node that has a behaviour, by its id."""
        return {wired.id: (wired, node) for wired, node in self._nodes}

    def save(self) -> list[tuple[int, int, int]]:
        """Return each node's state and the two words of its random stream."""
        return [(node.state, node.stream.first, node.stream.second) for _, node in self._nodes]

    def restore(self, saved: list[tuple[int, int, int]], next_tick: int) -> None:
        """Go back to what `save` gave, with `next_tick` as the tick of the next pass."""
        self._clock.tick = next_tick
        for (_, node), words in zip(self._nodes, saved, strict=True):
            node.state, node.stream.first, node.stream.second = words

    def signals(self) -> dict[str, int]:
        """Return every node's outputs and every wired port of a block, as the last tick had them."""
        return {name: int(value) for name, value in self._signals.items() if is_exposed(name)}

    def signal(self, name: str) -> int:
        """Return one output of a node or one wired port of a block, as the last tick had it."""
        return int(self._signals[name])

    def formula_inputs(self) -> dict[str, int]:
        """Return the counters and timers, as formulas read them in the next tick."""
        inputs = {}
        for wired, node in self._remembering:
            if wired.behaviour == "counter":
                inputs[f"counter({wired.id})"] = node.state
            elif wired.behaviour == "timer":
                inputs[f"timer({wired.id})"] = min(node.state, wired.slots["duration"])
        return inputs
