"""Lists the lasting states of a map's logic, so that the gate can try those that no match of its own came to."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from packs.analysis.signal_ranges import SignalRange
from packs.model.content import Content
from packs.runtime.logic.circuit import WiredNode, trace


class NodeState(NamedTuple):
    """A state of a toggle, a latch, a counter or a machine."""

    node_id: str
    # The node's first output, and its value in this state.
    signal: str
    value: int


def find_node_states(content: Content, signals: Mapping[str, SignalRange]) -> Iterator[NodeState]:
    """Yield the states that the analysis cannot rule out. Of a counter's, only those that logic may tell apart."""
    nodes = trace(content).nodes
    compared = {node.slots["to"] for node in nodes if node.behaviour == "compare"}
    for node in nodes:
        for value in sorted(_values_to_try(node, signals, compared)):
            first_output = node.outputs[0]
            if signals[first_output].low <= value <= signals[first_output].high:
                yield NodeState(node.id, first_output, value)


def _values_to_try(node: WiredNode, signals: Mapping[str, SignalRange], compared: set[int]) -> set[int]:
    """Return the values of a node's first output that stand for its states."""
    if node.behaviour in ("toggle", "latch"):
        return {0, 1}
    if node.behaviour == "counter":
        values = {node.slots["target"]}
        for number in compared:
            values.update((number - 1, number, number + 1))
        return values
    if node.behaviour == "machine":
        state_outputs = node.outputs[1:]
        return {index for index, output in enumerate(state_outputs) if signals[output].can_be_on}
    return set()
