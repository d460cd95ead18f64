"""Finds wiring that is valid but does nothing."""

from collections.abc import Iterator, Mapping, Set

from packs.analysis.signal_ranges import SignalRange, possible_signal_ranges, reachable_states
from packs.base.findings import Finding, pointer
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import Endpoint
from packs.model.graph import node_behaviour, ports_of
from packs.review.format_values import join_words

# By behaviour, the inputs without which a node does nothing. Each group needs a wire to one of its inputs.
_REQUIRED_INPUTS = {
    **dict.fromkeys(("and", "or", "xor", "not", "edge", "delay", "lag", "chance", "pick"), (("in",),)),
    "compare": (("a",),),
    "gate": (("in",), ("open",)),
    "toggle": (("flip",),),
    "latch": (("set", "reset"),),
    "timer": (("start",),),
    "counter": (("up", "down"),),
}
_BEHAVIOURS_WITH_MEMORY = ("counter", "latch", "toggle", "timer", "machine")


def lint_logic(content: Content, ids_in_formulas: Set[str]) -> Iterator[Finding]:
    """Yield advice on a document's wiring. `ids_in_formulas` are the blocks and nodes that formulas read."""
    wires = content.document.wires
    wired_inputs = {wire.target for wire in wires}
    wired_outputs = {wire.source for wire in wires}
    source_ids = {output.owner for output in wired_outputs}
    for block in content.blocks:
        yield from _check_trigger_is_wired(block, source_ids)
        yield from _check_block_can_start(block, wired_inputs)
        yield from _find_unused_cues(block, wired_outputs)

    # Each stage below runs only if the one before found nothing. An input with no wire, for example,
    # already explains every dead signal after it.
    findings: list[Finding] = []
    read_ids = source_ids | ids_in_formulas
    for node in content.nodes:
        findings.extend(_check_node(node, wired_inputs, read_ids))
    if not findings:
        ranges = possible_signal_ranges(content, free={str(output) for output in wired_outputs})
        findings.extend(_find_stuck_nodes(content, ranges))
        if not findings:
            findings.extend(_find_wires_never_on(content, ranges))
    yield from findings


def _port_names(block: BoundBlock, direction: str) -> list[str]:
    """Return a block's inputs or outputs, each as `id.port`."""
    names = []
    for port in ports_of(block).values():
        if port.direction == direction:
            names.append(f"{block.id}.{port.name}")
    return names


def _check_trigger_is_wired(block: BoundBlock, source_ids: Set[str]) -> Iterator[Finding]:
    """Yield a finding if the block is a switch or other sensor from which no wire starts."""
    if block.behaviour("sensor") and block.id not in source_ids:
        outputs = join_words(_port_names(block, "out"), "or")
        yield Finding(
            rule="unwired-trigger",
            path=block.path,
            found=f"{block.id} is wired to nothing, so players can work it to no effect",
            hint=f'Add a wire from {outputs} to "logic": {{"wires": [...]}}, or remove it.',
        )


def _check_block_can_start(block: BoundBlock, wired_inputs: Set[Endpoint]) -> Iterator[Finding]:
    """Yield a finding if the block does not start by itself, and no wire can start it."""
    for behaviour_name in ("power", "occasion", "ending"):
        behaviour = block.behaviour(behaviour_name)
        if behaviour is None or _starts_by_itself(behaviour):
            continue
        if any(Endpoint(block.id, port) in wired_inputs for port in behaviour.ports.values()):
            continue
        inputs = join_words(_port_names(block, "in"), "or")
        yield Finding(
            rule="never-runs",
            path=block.path,
            found=f"Nothing ever starts or opens {block.id}",
            hint=f"Add a wire to {inputs}, make it start by itself, or remove it.",
        )


def _starts_by_itself(behaviour: BoundBehaviour) -> bool:
    """Return whether a `power`, `occasion` or `ending` behaviour runs without any wire."""
    if behaviour.name == "power":
        return bool(behaviour.slots["startsOn"])
    if behaviour.name == "ending":
        return behaviour.slots["at"] is not None
    return behaviour.slots["at"] is not None or bool(behaviour.slots["every"])


def _find_unused_cues(block: BoundBlock, wired_outputs: Set[Endpoint]) -> Iterator[Finding]:
    """Yield a finding for each of a timeline's cues that has no wire and sets no phase."""
    schedule = block.behaviour("schedule")
    if schedule is None:
        return
    for index, cue in enumerate(schedule.slots["cues"]):
        if cue.get("phase") is None and Endpoint(block.id, cue["name"]) not in wired_outputs:
            yield Finding(
                rule="unwired-trigger",
                path=block.path + schedule.pointer("cues", index),
                found=f"The cue {cue['name']} is wired to nothing, and sets no phase",
                hint=f"Add a wire from {block.id}.{cue['name']}, or remove the cue.",
            )


def _check_node(node: BoundBlock, wired_inputs: Set[Endpoint], read_ids: Set[str]) -> Iterator[Finding]:
    """Yield findings if nothing reads the node, it has unreachable states, or a required input has no wire."""
    if node.id not in read_ids:
        outputs = join_words(_port_names(node, "out"), "or")
        hint = f"Add a wire from {outputs}, or remove it."
        yield Finding(rule="unused-node", path=node.path, found=f"Nothing reads {node.id}", hint=hint)
    behaviour = node_behaviour(node)
    if behaviour is None or behaviour.slots.get("autostart"):
        return
    if behaviour.name == "machine":
        yield from _find_unreachable_states(node, behaviour)
    for group in _required_input_groups(behaviour):
        inputs = [Endpoint(node.id, port) for port in group]
        if wired_inputs.isdisjoint(inputs):
            names = join_words(map(str, inputs), "or")
            hint = f"Add a wire to {names}, or remove what waits for it."
            yield Finding(rule="unwired-input", path=node.path, found=f"No wire goes to {names}", hint=hint)


def _required_input_groups(behaviour: BoundBehaviour) -> Iterator[list[str]]:
    """Yield each group of a node's ports that needs at least one wire. A machine needs each of its triggers."""
    if behaviour.name == "machine":
        triggers = [transition.get("on") for transition in behaviour.slots["transitions"]]
        for trigger in dict.fromkeys(triggers):
            if trigger:
                yield [trigger]
    for signals in _REQUIRED_INPUTS.get(behaviour.name, ()):
        yield [behaviour.ports.get(signal, signal) for signal in signals]


def _find_unreachable_states(node: BoundBlock, machine: BoundBehaviour) -> Iterator[Finding]:
    """Yield a finding for each state that the machine could not reach even if every trigger fired."""
    reachable = reachable_states(machine.slots, lambda _: True)
    for index, state in enumerate(machine.slots["states"]):
        if state not in reachable:
            yield Finding(
                rule="unreachable-state",
                path=node.path + machine.pointer("states", index),
                found=f"No transition leads {node.id} from its first state to {state}",
                hint="Add a transition to it, or remove the state.",
            )


def _find_stuck_nodes(content: Content, ranges: Mapping[str, SignalRange]) -> Iterator[Finding]:
    """Yield a finding for each node with a memory whose outputs can never change."""
    for node in content.nodes:
        behaviour = node_behaviour(node)
        if behaviour is None or behaviour.name not in _BEHAVIOURS_WITH_MEMORY:
            continue
        output_ranges = [ranges[output] for output in _port_names(node, "out") if output in ranges]
        if all(output.low == output.high for output in output_ranges):
            inputs = join_words(_port_names(node, "in"))
            yield Finding(
                rule="never-changes",
                path=node.path,
                found=f"Nothing can ever change {node.id}, so all that reads it stays as it starts",
                hint=f"Of {inputs}, wire one that leads away from how it starts, from a "
                "signal that can fire. A counter at its `min` cannot go down, nor one at its `max` up.",
            )


def _find_wires_never_on(content: Content, ranges: Mapping[str, SignalRange]) -> Iterator[Finding]:
    """Yield a finding for each wire to a block whose source can never turn on."""
    node_ids = {node.id for node in content.nodes}
    for index, wire in enumerate(content.document.wires):
        if wire.target.owner not in node_ids and not ranges[str(wire.source)].can_be_on:
            yield Finding(
                rule="never-on",
                path=pointer("logic", "wires", index),
                found=f"{wire.source} can never turn on, whatever players do, so it never works {wire.target}",
                hint="Follow the wires back from it. Look for levels that contradict each other, a count that "
                "cannot be reached, or a loop that nothing starts.",
            )
