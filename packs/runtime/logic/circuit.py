"""A document's logic graph with its wires traced. A signal is named "owner.port"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from packs.engine.behaviours import BEHAVIOURS
from packs.engine.specs import Signal
from packs.model.content import BoundBlock, Content
from packs.model.graph import in_order, named_ports, node_behaviour, ports_of


@dataclass(frozen=True, slots=True)
class WiredNode:
    """`inputs` holds the signals wired to each input of the behaviour, and `outputs` names each output."""

    id: str
    behaviour: str
    slots: Mapping[str, Any]
    inputs: Mapping[str, tuple[str, ...]]
    outputs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Circuit:
    # In the order in which to work them out.
    nodes: tuple[WiredNode, ...]
    # The wired outputs of blocks, and of nodes that only the game can run.
    sources: tuple[str, ...]
    # The wired inputs of blocks, each with the signals that drive it.
    sinks: Mapping[str, tuple[str, ...]]
    # The kind of signal at both ends of every wire.
    kinds: Mapping[str, Signal]


def trace(content: Content) -> Circuit:
    owners = {part.id: part for part in (*content.blocks, *content.nodes)}
    drivers: dict[str, tuple[str, ...]] = {}
    kinds: dict[str, Signal] = {}
    for wire in content.document.wires:
        source, target = str(wire.source), str(wire.target)
        drivers[target] = (*drivers.get(target, ()), source)
        kinds[source] = kinds[target] = ports_of(owners[wire.source.owner])[wire.source.port].signal
    wired = (_wired(node, drivers) for node in in_order(content.nodes, content.document.wires))
    nodes = tuple(node for node in wired if node)
    running = {node.id for node in nodes}
    outside = (str(wire.source) for wire in content.document.wires if wire.source.owner not in running)
    sinks = {name: sources for name, sources in drivers.items() if name.rpartition(".")[0] not in running}
    return Circuit(nodes, tuple(dict.fromkeys(outside)), sinks, kinds)


def _wired(node: BoundBlock, drivers: Mapping[str, tuple[str, ...]]) -> WiredNode | None:
    if (bound := node_behaviour(node)) is None:
        return None
    declared, named = BEHAVIOURS[bound.name], named_ports(node)
    # A signal that the node does not expose gets a name that no wire can have.
    ports = {name: bound.ports.get(name, f"({name})") for name in (*declared.inputs, *declared.outputs)}
    ports |= {port.name: port.name for port in named}
    inputs = (*declared.inputs, *(port.name for port in named if port.direction == "in"))
    outputs = (*declared.outputs, *(port.name for port in named if port.direction == "out"))
    return WiredNode(
        node.id,
        bound.name,
        bound.slots,
        {name: drivers.get(f"{node.id}.{ports[name]}", ()) for name in inputs},
        tuple(f"{node.id}.{ports[name]}" for name in outputs),
    )
