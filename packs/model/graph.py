"""The structure of the logic graph: the ports of blocks and nodes, the order of nodes, and the graph's caps."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from packs.base.findings import Finding
from packs.engine.behaviours.nodes import NODE_BEHAVIOUR_NAMES, STATE_BYTES, STATE_NODES
from packs.engine.specs import Port
from packs.model.content import BoundBehaviour, BoundBlock
from packs.model.document import Wire


class _CapText(NamedTuple):
    """What the finding for one exceeded cap says."""

    path: str
    # What the cap counts.
    noun: str
    hint: str


_TEXT_BY_CAP = {
    "logicNodes": _CapText(
        path="/logic/nodes",
        noun="nodes",
        hint="Remove nodes. An input takes many wires, so an `or` before it is seldom needed.",
    ),
    "wires": _CapText(
        path="/logic/wires",
        noun="wires",
        hint="Remove wires, or gather those that go the same way through one node.",
    ),
    "stateNodes": _CapText(
        path="/logic/nodes",
        noun="state nodes",
        hint="Share timers and counters, or put one state machine in place of several latches.",
    ),
    "stateBytes": _CapText(
        path="/logic/nodes",
        noun="bytes of state",
        hint="Remove nodes that remember: an edge, toggle or latch takes 1 byte, a machine 3, and the others 2.",
    ),
    "sinksPerTick": _CapText(
        path="/logic/wires",
        noun="wired block inputs, which could all fire in one tick",
        hint="Drive fewer, larger blocks.",
    ),
}


def node_behaviour(node: BoundBlock) -> BoundBehaviour | None:
    """Return the behaviour that runs a node, or None for a node that only the game can run."""
    for behaviour in node.behaviours:
        if behaviour.name in NODE_BEHAVIOUR_NAMES:
            return behaviour
    return None


def is_state_node(node: BoundBlock) -> bool:
    """Return whether the node's outputs depend only on earlier ticks."""
    return any(behaviour.name in STATE_NODES for behaviour in node.behaviours)


def named_ports(block: BoundBlock) -> list[Port]:
    """Return the ports that an author names in parameters: a timeline's cues, a machine's states and triggers."""
    ports = []
    for behaviour in block.behaviours:
        ports += _cue_ports(behaviour)
        if behaviour.name == "machine":
            ports += _machine_ports(behaviour)
    return ports


def _cue_ports(behaviour: BoundBehaviour) -> list[Port]:
    """Return an output for each named cue: a level if the cue lasts for a time, and otherwise a pulse."""
    ports = []
    for cue in behaviour.slots.get("cues") or ():
        if not cue.get("name"):
            continue
        if cue.get("for"):
            ports.append(Port(name=cue["name"], direction="out", signal="level"))
        else:
            ports.append(Port(name=cue["name"], direction="out", signal="pulse"))
    return ports


def _machine_ports(machine: BoundBehaviour) -> list[Port]:
    """Return an output for each state of a state machine, and an input for each transition that has a trigger."""
    ports = []
    for state in machine.slots["states"]:
        ports.append(Port(name=state, direction="out", signal="level"))
    for transition in machine.slots["transitions"]:
        if transition.get("on"):
            ports.append(Port(name=transition["on"], direction="in", signal="pulse"))
    return ports


def ports_of(block: BoundBlock) -> Mapping[str, Port]:
    """Return all the ports of a block or node, by name. A declared port replaces a named port of the same name."""
    ports = {port.name: port for port in named_ports(block)}
    ports.update(block.spec.ports)
    return ports


def same_tick_dependencies(nodes: Sequence[BoundBlock], wires: Iterable[Wire]) -> dict[str, list[str]]:
    """Return, for each node's id, the ids of the nodes whose outputs it needs within the same tick."""
    dependencies: dict[str, list[str]] = {node.id: [] for node in nodes}
    same_tick_ids = {node.id for node in nodes if not is_state_node(node)}
    for wire in wires:
        if wire.target.owner in same_tick_ids and wire.source.owner in dependencies:
            dependencies[wire.target.owner].append(wire.source.owner)
    return dependencies


def sort_nodes(nodes: Sequence[BoundBlock], wires: Iterable[Wire]) -> list[BoundBlock]:
    """Sort the nodes so that each comes after those that it needs. Every such order gives the same signals."""
    nodes_by_id = {node.id: node for node in nodes}
    sorted_ids = TopologicalSorter(same_tick_dependencies(nodes, wires)).static_order()
    return [nodes_by_id[node_id] for node_id in sorted_ids]


def cap_usage(nodes: Sequence[BoundBlock], wires: Sequence[Wire]) -> dict[str, int]:
    """Return how much a graph uses of each cap, by the cap's name in the profile's `limits`."""
    node_ids = {node.id for node in nodes}
    wired_block_inputs = set()
    for wire in wires:
        if wire.target.owner not in node_ids:
            wired_block_inputs.add(wire.target)

    state_nodes = 0
    state_bytes = 0
    for node in nodes:
        if is_state_node(node):
            state_nodes += 1
        for behaviour in node.behaviours:
            state_bytes += STATE_BYTES.get(behaviour.name, 0)
    return {
        "logicNodes": len(nodes),
        "wires": len(wires),
        "stateNodes": state_nodes,
        "stateBytes": state_bytes,
        "sinksPerTick": len(wired_block_inputs),
    }


def check_logic_caps(
    nodes: Sequence[BoundBlock], wires: Sequence[Wire], limits: Mapping[str, int]
) -> list[Finding]:
    """Return a finding for each cap in `limits` that the graph exceeds."""
    findings = []
    for cap, used in cap_usage(nodes, wires).items():
        if used <= limits[cap]:
            continue
        text = _TEXT_BY_CAP[cap]
        finding = Finding(
            rule="logic-cap",
            path=text.path,
            found=f"{used:,} {text.noun}",
            allowed=f"at most {limits[cap]:,}",
            hint=text.hint,
        )
        findings.append(finding)
    return findings
