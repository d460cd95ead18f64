"""The logic graph's shape: which ports a block or node has, and the order in which nodes are worked out."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

from packs.base.findings import Finding, pointer
from packs.engine.behaviours import nodes as node_behaviours
from packs.engine.behaviours.nodes import STATE_BYTES, STATE_NODES
from packs.engine.specs import Port, Signal
from packs.model.content import BoundBehaviour, BoundBlock
from packs.model.document import Wire

_NODE_BEHAVIOURS = frozenset(behaviour.name for behaviour in node_behaviours.BEHAVIOURS)
# What each cap counts, and how to use less of it.
_CAPS = {
    "logicNodes": (
        "nodes",
        "Remove nodes. An input takes many wires, so an `or` before it is seldom needed.",
    ),
    "wires": ("wires", "Remove wires, or gather those that go the same way through one node."),
    "stateNodes": (
        "state nodes",
        "Share timers and counters, or put one state machine in place of several latches.",
    ),
    "stateBytes": (
        "bytes of state",
        "Remove nodes that remember: an edge, toggle or latch takes 1 byte, a machine 3, and the others 2.",
    ),
    "sinksPerTick": ("wired block inputs, which could all fire in one tick", "Drive fewer, larger blocks."),
}


def node_behaviour(node: BoundBlock) -> BoundBehaviour | None:
    """The behaviour that runs a node. One that only the game can run has none."""
    return next((bound for bound in node.behaviours if bound.name in _NODE_BEHAVIOURS), None)


def is_state_node(node: BoundBlock) -> bool:
    return any(bound.name in STATE_NODES for bound in node.behaviours)


def state_bytes(node: BoundBlock) -> int:
    return sum(STATE_BYTES.get(bound.name, 0) for bound in node.behaviours)


def named_ports(part: BoundBlock) -> list[Port]:
    """The ports that an author names in parameters: a timeline's cues, a machine's states and triggers."""
    ports = []
    for bound in part.behaviours:
        for cue in bound.slots.get("cues") or ():
            if cue.get("name"):
                signal: Signal = "level" if cue.get("for") else "pulse"
                ports.append(Port(name=cue["name"], direction="out", signal=signal))
        if bound.name == "machine":
            ports += (Port(name=state, direction="out", signal="level") for state in bound.slots["states"])
            triggers = (transition.get("on") for transition in bound.slots["transitions"])
            ports += (Port(name=name, direction="in", signal="pulse") for name in triggers if name)
    return ports


def ports_of(part: BoundBlock) -> Mapping[str, Port]:
    return {**{port.name: port for port in named_ports(part)}, **part.spec.ports}


def feeders(nodes: Sequence[BoundBlock], wires: Iterable[Wire]) -> dict[str, list[str]]:
    """For each node, the nodes whose outputs it needs within the same tick."""
    needs: dict[str, list[str]] = {node.id: [] for node in nodes}
    immediate = {node.id for node in nodes if not is_state_node(node)}
    for wire in wires:
        if wire.target.owner in immediate and wire.source.owner in needs:
            needs[wire.target.owner].append(wire.source.owner)
    return needs


def in_order(nodes: Sequence[BoundBlock], wires: Iterable[Wire]) -> list[BoundBlock]:
    """Each node after its feeders. Every such order gives the same signals."""
    by_id = {node.id: node for node in nodes}
    return [by_id[id] for id in TopologicalSorter(feeders(nodes, wires)).static_order()]


def usage(nodes: Sequence[BoundBlock], wires: Sequence[Wire]) -> dict[str, int]:
    """How much a graph uses of each cap, by the cap's name in the profile's `limits`."""
    ids = {node.id for node in nodes}
    return {
        "logicNodes": len(nodes),
        "wires": len(wires),
        "stateNodes": sum(map(is_state_node, nodes)),
        "stateBytes": sum(map(state_bytes, nodes)),
        "sinksPerTick": len({wire.target for wire in wires if wire.target.owner not in ids}),
    }


def over_caps(nodes: Sequence[BoundBlock], wires: Sequence[Wire], limits: Mapping[str, int]) -> list[Finding]:
    return [
        Finding(
            rule="logic-cap",
            path=pointer("logic", "wires" if cap in ("wires", "sinksPerTick") else "nodes"),
            found=f"{used:,} {_CAPS[cap][0]}",
            allowed=f"at most {limits[cap]:,}",
            hint=_CAPS[cap][1],
        )
        for cap, used in usage(nodes, wires).items()
        if used > limits[cap]
    ]
