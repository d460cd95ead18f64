"""Traces the wires of a document's logic graph, ready to run. A signal is named "owner.port"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from packs.engine.behaviours import BEHAVIOURS
from packs.engine.specs import Signal
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.graph import named_ports, node_behaviour, ports_of, sort_nodes


@dataclass(frozen=True, slots=True)
class WiredNode:
    """A logic node, with the names of the signals that go in and come out."""

    id: str
    behaviour: str
    slots: Mapping[str, Any]
    # The signals wired to each input of the behaviour.
    inputs: Mapping[str, tuple[str, ...]]
    outputs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Circuit:
    """A whole logic graph, and where it meets the blocks."""

    # In the order in which to work them out.
    nodes: tuple[WiredNode, ...]
    # The wired outputs of blocks, and of nodes that only the game can run.
    sources: tuple[str, ...]
    # The wired inputs of blocks, each with the signals that drive it.
    sinks: Mapping[str, tuple[str, ...]]
    # The kind of signal at both ends of every wire.
    kinds: Mapping[str, Signal]


def trace(content: Content) -> Circuit:
    """Follow every wire of the content, and return the circuit that they make."""
    wires = content.document.wires
    owners = {owner.id: owner for owner in content.blocks + content.nodes}
    drivers: dict[str, tuple[str, ...]] = {}
    kinds: dict[str, Signal] = {}
    for wire in wires:
        source = str(wire.source)
        target = str(wire.target)
        drivers[target] = (*drivers.get(target, ()), source)
        source_port = ports_of(owners[wire.source.owner])[wire.source.port]
        kinds[source] = source_port.signal
        kinds[target] = source_port.signal

    nodes: dict[str, WiredNode] = {}
    for node in sort_nodes(content.nodes, wires):
        behaviour = node_behaviour(node)
        if behaviour is not None:
            nodes[node.id] = _wire_node(node, behaviour, drivers)

    sources = []
    sinks = {}
    for wire in wires:
        if wire.source.owner not in nodes:
            sources.append(str(wire.source))
        if wire.target.owner not in nodes:
            sinks[str(wire.target)] = drivers[str(wire.target)]
    unique_sources = tuple(dict.fromkeys(sources))
    return Circuit(tuple(nodes.values()), unique_sources, sinks, kinds)


def is_exposed(signal: str) -> bool:
    """Return whether a signal belongs to a port that authors can see and wire."""
    return not signal.endswith(")")


def _wire_node(
    node: BoundBlock, behaviour: BoundBehaviour, drivers: Mapping[str, tuple[str, ...]]
) -> WiredNode:
    """Name the signals of one node. `drivers` holds the signals that are wired to each input in the graph."""

    def signal_name(name: str) -> str:
        # A signal that the node does not expose gets a name that no wire can have.
        port = behaviour.ports.get(name, f"({name})")
        return f"{node.id}.{port}"

    declared = BEHAVIOURS[behaviour.name]
    inputs = {name: drivers.get(signal_name(name), ()) for name in declared.inputs}
    outputs = [signal_name(name) for name in declared.outputs]
    for port in named_ports(node):
        signal = f"{node.id}.{port.name}"
        if port.direction == "in":
            inputs[port.name] = drivers.get(signal, ())
        else:
            outputs.append(signal)
    return WiredNode(node.id, behaviour.name, behaviour.slots, inputs, tuple(outputs))
