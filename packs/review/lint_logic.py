"""Wiring that is valid but does nothing."""

from collections.abc import Iterator, Mapping, Set

from packs.analysis.signal_ranges import SignalRange, possible_signals, reachable_states
from packs.base.findings import Finding, pointer
from packs.model.content import BoundBlock, Content
from packs.model.document import Endpoint
from packs.model.graph import node_behaviour, ports_of
from packs.review.format_values import joined

# The inputs without which a node does nothing. One from each group will do.
_NEEDS = {
    **dict.fromkeys(("and", "or", "xor", "not", "edge", "delay", "lag", "chance", "pick"), (("in",),)),
    "compare": (("a",),),
    "gate": (("in",), ("open",)),
    "toggle": (("flip",),),
    "latch": (("set", "reset"),),
    "timer": (("start",),),
    "counter": (("up", "down"),),
}
_REMEMBERING = ("counter", "latch", "toggle", "timer", "machine")


def lint_logic(content: Content, read: Set[str]) -> Iterator[Finding]:
    """`read` holds the ids that formulas read."""
    wires = content.document.wires
    driven, driving = {wire.target for wire in wires}, {wire.source for wire in wires}
    heard = {end.owner for end in driving}
    for part in content.blocks:
        yield from _idle_block(part, driven, heard)
        yield from _unused_cues(part, driving)
    idle = [finding for node in content.nodes for finding in _idle_node(node, driven, heard | read)]
    # An input that is left open explains the dead signals after it.
    spans = {} if idle else possible_signals(content, free={str(wire.source) for wire in wires})
    yield from idle or [*_stuck_nodes(content, spans)] or _dead_sinks(content, spans)


def _ports(part: BoundBlock, direction: str) -> list[str]:
    return [f"{part.id}.{port.name}" for port in ports_of(part).values() if port.direction == direction]


def _idle_block(part: BoundBlock, driven: Set[Endpoint], heard: Set[str]) -> Iterator[Finding]:
    if part.behaviour("sensor") and part.id not in heard:
        yield Finding(
            rule="unwired-trigger",
            path=part.path,
            found=f"{part.id} is wired to nothing, so players can work it to no effect",
            hint=f'Add a wire from {joined(_ports(part, "out"), "or")} to "logic": {{"wires": [...]}}, or remove it.',
        )
    power, occasion = part.behaviour("power"), part.behaviour("occasion")
    for bound in (power, occasion):
        if bound is None or any(Endpoint(part.id, port) in driven for port in bound.ports.values()):
            continue
        if not (
            bound.slots["startsOn"]
            if bound is power
            else bound.slots["at"] is not None or bound.slots["every"]
        ):
            yield Finding(
                rule="never-runs",
                path=part.path,
                found=f"Nothing ever starts or opens {part.id}",
                hint=f"Add a wire to {joined(_ports(part, 'in'), 'or')}, make it start by itself, or remove it.",
            )


def _unused_cues(part: BoundBlock, driving: Set[Endpoint]) -> Iterator[Finding]:
    schedule = part.behaviour("schedule")
    for index, cue in enumerate(schedule.slots["cues"] if schedule else ()):
        if schedule and cue.get("phase") is None and Endpoint(part.id, cue["name"]) not in driving:
            yield Finding(
                rule="unwired-trigger",
                path=part.path + schedule.pointer("cues", index),
                found=f"The cue {cue['name']} is wired to nothing, and sets no phase",
                hint=f"Add a wire from {part.id}.{cue['name']}, or remove the cue.",
            )


def _idle_node(node: BoundBlock, driven: Set[Endpoint], used: Set[str]) -> Iterator[Finding]:
    if node.id not in used:
        hint = f"Add a wire from {joined(_ports(node, 'out'), 'or')}, or remove it."
        yield Finding(rule="unused-node", path=node.path, found=f"Nothing reads {node.id}", hint=hint)
    if (bound := node_behaviour(node)) is None or bound.slots.get("autostart"):
        return
    groups = [[bound.ports.get(name, name) for name in group] for group in _NEEDS.get(bound.name, ())]
    if bound.name == "machine":
        groups = [
            [name] for name in dict.fromkeys(way.get("on") for way in bound.slots["transitions"]) if name
        ]
        reached = reachable_states(bound.slots, lambda _: True)
        for index, state in enumerate(bound.slots["states"]):
            if state not in reached:
                yield Finding(
                    rule="unreachable-state",
                    path=node.path + bound.pointer("states", index),
                    found=f"No transition leads {node.id} from its first state to {state}",
                    hint="Add a transition to it, or remove the state.",
                )
    for group in groups:
        if not any(Endpoint(node.id, port) in driven for port in group):
            ports = joined((f"{node.id}.{port}" for port in group), "or")
            hint = f"Add a wire to {ports}, or remove what waits for it."
            yield Finding(rule="unwired-input", path=node.path, found=f"No wire goes to {ports}", hint=hint)


def _stuck_nodes(content: Content, spans: Mapping[str, SignalRange]) -> Iterator[Finding]:
    for node in content.nodes:
        bound = node_behaviour(node)
        outputs = (spans[port] for port in _ports(node, "out") if port in spans)
        if bound and bound.name in _REMEMBERING and all(span.low == span.high for span in outputs):
            yield Finding(
                rule="never-changes",
                path=node.path,
                found=f"Nothing can ever change {node.id}, so all that reads it stays as it starts",
                hint=f"Of {joined(_ports(node, 'in'))}, wire one that leads away from how it starts, from a "
                "signal that can fire. A counter at its `min` cannot go down, nor one at its `max` up.",
            )


def _dead_sinks(content: Content, spans: Mapping[str, SignalRange]) -> Iterator[Finding]:
    wires = content.document.wires
    nodes = {node.id for node in content.nodes}
    for index, wire in enumerate(wires):
        if wire.target.owner not in nodes and not spans[str(wire.source)].can_be_on:
            yield Finding(
                rule="never-on",
                path=pointer("logic", "wires", index),
                found=f"{wire.source} can never turn on, whatever players do, so it never works {wire.target}",
                hint="Follow the wires back from it. Look for levels that contradict each other, a count that "
                "cannot be reached, or a loop that nothing starts.",
            )
