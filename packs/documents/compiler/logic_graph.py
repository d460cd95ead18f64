"""Checks a logic graph: each wire's ends and signal, state machines, loops and caps."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from packs.base.findings import Finding, nearest, pointer
from packs.engine.profile import Profile
from packs.engine.specs import Port, Signal
from packs.model.content import BoundBehaviour, BoundBlock
from packs.model.document import Endpoint, Wire
from packs.model.graph import feeders, over_caps, ports_of

_PORT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_RENAME = "Choose another name, of letters, digits, - and _: it becomes the name of a port."
# The behaviour of the node that turns one signal into another, with its input and output.
_CONVERTERS: Mapping[tuple[Signal, Signal], tuple[str, str, str]] = {
    ("level", "pulse"): ("edge", "in", "rose"),
    ("pulse", "level"): ("latch", "set", "on"),
    ("pulse", "number"): ("counter", "up", "value"),
    ("number", "level"): ("compare", "a", "out"),
}


def check_graph(
    nodes: Sequence[BoundBlock],
    parts: Sequence[BoundBlock],
    wires: Mapping[int, Wire],
    profile: Profile,
    broken: Set[str],
) -> Iterator[Finding]:
    """`wires` is keyed by place in the source. `broken` names the blocks and nodes that have errors already."""
    limits = profile.section("limits")
    if exceeded := over_caps(nodes, list(wires.values()), limits):
        yield from exceeded
        # Only the first two caps bound the work that follows.
        if len(nodes) > limits["logicNodes"] or len(wires) > limits["wires"]:
            return
    unsound = set(broken)
    for node in nodes:
        if (machine := node.behaviour("machine")) and (findings := list(_check_machine(node, machine))):
            unsound.add(node.id)
            yield from findings
    for part in parts:
        if findings := list(_check_cues(part)):
            unsound.add(part.id)
            yield from findings
    ports = {part.id: ports_of(part) for part in (*parts, *nodes) if part.id not in unsound}
    sound: dict[Wire, int] = {}
    for index, wire in wires.items():
        if findings := list(_check_wire(index, wire, ports, unsound, sound, profile)):
            yield from findings
        else:
            sound[wire] = index
    yield from _loops([node for node in nodes if node.id not in unsound], sound)


def _check_wire(
    index: int,
    wire: Wire,
    ports: Mapping[str, Mapping[str, Port]],
    unsound: Set[str],
    earlier: Mapping[Wire, int],
    profile: Profile,
) -> Iterator[Finding]:
    path = pointer("logic", "wires", index)
    source, target = (ports.get(end.owner, {}).get(end.port) for end in (wire.source, wire.target))
    if source and target and (source.direction, target.direction) == ("in", "out"):
        hint = f'Swap its ends: ["{wire.target}", "{wire.source}"].'
        yield Finding(
            rule="wire-direction", path=path, found="The wire runs from an input to an output", hint=hint
        )
        return
    for side, end in enumerate((wire.source, wire.target)):
        if end.owner not in unsound:
            yield from _check_end(f"{path}/{side}", end, ("out", "in")[side], ports, unsound)
    if not (source and target and (source.direction, target.direction) == ("out", "in")):
        return
    if source.signal != target.signal:
        yield Finding(
            rule="wire-signal",
            path=path,
            found=f"{wire.source} is a {source.signal}, and {wire.target} takes a {target.signal}",
            allowed="a wire between two levels, two pulses or two numbers",
            hint=_how_to_convert(wire, source, target, ports, profile),
        )
    elif wire in earlier:
        found = f"Wire {earlier[wire]} already joins {wire.source} to {wire.target}"
        yield Finding(rule="wire-repeated", path=path, found=found, hint="Remove this wire.")
    elif target.signal == "number" and (other := next((w for w in earlier if w.target == wire.target), None)):
        found = f"{wire.target} takes one number, and already has {other.source}"
        yield Finding(rule="wire-repeated", path=path, found=found, hint="Remove one of the two wires.")


def _check_end(
    path: str, end: Endpoint, direction: str, ports: Mapping[str, Mapping[str, Port]], unsound: Set[str]
) -> Iterator[Finding]:
    if end.owner not in ports:
        candidates = [*(id for id, own in ports.items() if own), *sorted(unsound)]
        meant = nearest(end.owner, candidates[:256])
        yield Finding(
            rule="wire-end",
            path=path,
            found=f"No block or node has the id {end.owner}",
            allowed=", ".join(candidates[:20]) or None,
            hint=f'Write "{meant}.{end.port}".'
            if meant
            else f"Add a block or node {end.owner}, or remove the wire.",
        )
        return
    fitting = [port for port in ports[end.owner].values() if port.direction == direction]
    if all(port.name != end.port for port in fitting):
        names = [port.name for port in fitting]
        meant = nearest(end.port, names) or (names[0] if len(names) == 1 else None)
        choose = (
            f"Use one of its {direction}puts: {', '.join(names)}." if names else "Wire another block or node."
        )
        yield Finding(
            rule="wire-direction" if end.port in ports[end.owner] else "wire-end",
            path=path,
            found=f"{end.owner} has no {direction}put named {end.port}",
            allowed=", ".join(f"{port.name} ({port.signal})" for port in fitting)
            or f"it has no {direction}puts",
            hint=f'Write "{end.owner}.{meant}".' if meant else choose,
        )


def _how_to_convert(
    wire: Wire, source: Port, target: Port, ports: Mapping[str, Mapping[str, Port]], profile: Profile
) -> str:
    ways = [
        f"use {end.owner}.{port.name}"
        for end, direction, signal in (
            (wire.source, "out", target.signal),
            (wire.target, "in", source.signal),
        )
        for port in ports[end.owner].values()
        if (port.direction, port.signal) == (direction, signal) and port.name != "reset"
    ][:2]
    behaviour, into, out = _CONVERTERS.get((source.signal, target.signal), ("", "", ""))
    for spec in profile.nodes.values():
        for bound in spec.behaviours:
            if bound.use == behaviour and {into, out} <= bound.ports.keys():
                ways.append(
                    f'add a {spec.type} node n between them: ["{wire.source}", "n.{bound.ports[into]}"], '
                    f'["n.{bound.ports[out]}", "{wire.target}"]'
                )
    advice = (
        "; or ".join(ways) or f"convert the {source.signal} in two steps, with nodes from `studio blocks`"
    )
    return f"{advice[0].upper()}{advice[1:]}."


def _loops(nodes: Sequence[BoundBlock], wires: Mapping[Wire, int]) -> Iterator[Finding]:
    needs = feeders(nodes, wires)
    while loop := _find_loop(needs):
        steps = set(pairwise(loop))
        last = max(index for wire, index in wires.items() if (wire.source.owner, wire.target.owner) in steps)
        yield Finding(
            rule="logic-cycle",
            path=pointer("logic", "wires", last),
            found=f"The loop {' -> '.join(loop)} has no state node",
            allowed="a loop through a delay, lag, toggle, latch, timer, counter or state machine",
            hint='Put a lag (for a level) or a delay (for a pulse) with "by": "1t" on this wire, or remove it.',
        )
        for id in loop:
            needs[id] = []


def _find_loop(needs: Mapping[str, Sequence[str]]) -> list[str]:
    """Ids along one loop, with the first repeated at the end."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def _check_machine(node: BoundBlock, machine: BoundBehaviour) -> Iterator[Finding]:
    def mistake(slot: str, *steps: str | int, found: str, hint: str) -> Finding:
        path = node.path + machine.pointer(slot, *steps)
        return Finding(rule="state-machine", path=path, found=found, hint=hint)

    states = machine.slots["states"]
    for index, state in enumerate(states):
        if not _PORT_NAME.fullmatch(state) or state in (*states[:index], *node.spec.ports):
            yield mistake("states", index, found=f"The name {state!r} is taken, or is no name", hint=_RENAME)
    for index, transition in enumerate(machine.slots["transitions"]):
        for key in ("from", "to"):
            if (state := transition.get(key)) is not None and state not in states:
                meant = nearest(state, states)
                hint = (
                    f'Write "{meant}".'
                    if meant
                    else f"Use one of {', '.join(states)}, or add it to the states."
                )
                yield mistake("transitions", index, key, found=f"There is no state {state!r}", hint=hint)
        trigger = transition.get("on")
        if trigger is None and transition.get("after") is None:
            hint = 'Give it "on", the name of an input to wire, or "after", a time.'
            yield mistake("transitions", index, found="The transition waits for nothing", hint=hint)
        elif trigger is not None and (
            not _PORT_NAME.fullmatch(trigger) or trigger in (*states, *node.spec.ports)
        ):
            yield mistake(
                "transitions",
                index,
                "on",
                found=f"The name {trigger!r} is taken, or is no name",
                hint=_RENAME,
            )


def _check_cues(part: BoundBlock) -> Iterator[Finding]:
    for bound in part.behaviours:
        held: dict[str, bool] = {}
        for index, cue in enumerate(bound.slots.get("cues") or ()):
            name, path = cue.get("name"), part.path + bound.pointer("cues", index, "name")
            if not name:
                continue
            if not _PORT_NAME.fullmatch(name) or name in part.spec.ports:
                yield Finding(
                    rule="cue-name",
                    path=path,
                    found=f"The name {name!r} is taken, or is no name",
                    hint=_RENAME,
                )
            elif held.setdefault(name, bool(cue.get("for"))) != bool(cue.get("for")):
                found = f"The cue {name} is a level in one place and a pulse in another"
                hint = 'Give "for" to every cue of this name or to none, or rename this one.'
                yield Finding(rule="cue-name", path=path, found=found, hint=hint)
