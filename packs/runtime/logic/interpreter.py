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
from packs.runtime.logic.circuit import WiredNode, trace
from packs.runtime.logic.nodes import NODES, Clock, Node

_NOTHING: Mapping[str, int] = {}


class Logic:
    def __init__(self, content: Content, seed: int = 0) -> None:
        self._circuit = trace(content)
        self.sources = self._circuit.sources
        self.sinks = tuple(self._circuit.sinks)
        self._clock = Clock(0, _NOTHING)
        self._nodes = [(wired, self._start(wired, content.item, seed)) for wired in self._circuit.nodes]
        self._remembering = sorted(
            (pair for pair in self._nodes if pair[0].behaviour in STATE_BYTES), key=lambda pair: pair[0].id
        )
        outputs = (name for wired in self._circuit.nodes for name in wired.outputs)
        self._signals = dict.fromkeys((*self.sources, *outputs, *self.sinks), 0)

    def _start(self, wired: WiredNode, item: str, seed: int) -> Node:
        counts = {name: len(sources) for name, sources in wired.inputs.items()}
        return NODES[wired.behaviour](wired.slots, counts, self._clock, Stream.named(seed, item, wired.id))

    def step(self, outputs: Mapping[str, int], match: Mapping[str, int] = _NOTHING) -> dict[str, int]:
        """From the blocks' outputs to their wired inputs. `match` holds "alive", "score" and "phase"."""
        signals, read = self._signals, self._signals.__getitem__
        self._clock.match = match
        for name in self.sources:
            signals[name] = self._held(name, outputs.get(name, 0))
        for wired, node in self._nodes:
            inputs = _NOTHING if wired.behaviour in STATE_NODES else self._inputs(wired)
            signals.update(zip(wired.outputs, node.emit(inputs), strict=True))
        sinks = {
            name: self._held(name, sum(map(read, sources))) for name, sources in self._circuit.sinks.items()
        }
        signals.update(sinks)
        for wired, node in self._remembering:
            node.state = node.remember(self._inputs(wired))
        self._clock.tick += 1
        return sinks

    def _held(self, name: str, value: int) -> int:
        if self._circuit.kinds[name] == "number":
            return clamp(value, COUNTER_LOW, COUNTER_HIGH)
        return 1 if value else 0

    def _inputs(self, wired: WiredNode) -> dict[str, int]:
        read = self._signals.__getitem__
        return {name: sum(map(read, sources)) for name, sources in wired.inputs.items()}

    def state(self) -> tuple[int, ...]:
        """All that the graph carries into the next tick, in the order of the nodes' ids."""
        return tuple(node.state for _, node in self._remembering)

    def signals(self) -> dict[str, int]:
        """Every node's outputs and every wired port of a block, as the last tick had them."""
        return {name: int(value) for name, value in self._signals.items() if not name.endswith(")")}

    def formula_inputs(self) -> dict[str, int]:
        """Counters and timers as formulas read them in the next tick."""
        inputs = {}
        for wired, node in self._remembering:
            if wired.behaviour == "counter":
                inputs[f"counter({wired.id})"] = node.state
            elif wired.behaviour == "timer":
                inputs[f"timer({wired.id})"] = min(node.state, wired.slots["duration"])
        return inputs
