"""Checks a logic graph: its caps, the ends and signal of each wire, and its loops."""

from collections.abc import Iterator, Mapping, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from packs.base.findings import Finding, nearest, pointer
from packs.documents.compiler.port_names import check_cue_names, check_state_machine
from packs.engine.profile import Profile
from packs.engine.specs import Port, Signal
from packs.model.content import BoundBlock
from packs.model.document import Endpoint, Wire
from packs.model.graph import check_logic_caps, ports_of, same_tick_dependencies

# How many ids are searched for a suggestion, how many a finding lists, and how many ports a hint offers.
_MAX_IDS_SEARCHED = 256
_MAX_IDS_LISTED = 20
_MAX_PORTS_SUGGESTED = 2


class _Converter(NamedTuple):
    """The behaviour of a node that turns one signal into another, with the input and output to use."""

    behaviour: str
    input: str
    output: str


# Keyed by the signal that goes in and the signal that comes out.
_CONVERTERS: Mapping[tuple[Signal, Signal], _Converter] = {
    ("level", "pulse"): _Converter("edge", "in", "rose"),
    ("pulse", "level"): _Converter("latch", "set", "on"),
    ("pulse", "number"): _Converter("counter", "up", "value"),
    ("number", "level"): _Converter("compare", "a", "out"),
}


def check_graph(
    nodes: Sequence[BoundBlock],
    blocks: Sequence[BoundBlock],
    wires: Mapping[int, Wire],
    profile: Profile,
    broken_ids: Set[str],
) -> Iterator[Finding]:
    """Yield every mistake in the logic graph.

    `wires` is keyed by index in the source. `broken_ids` names the blocks and nodes that have a mistake
    already. The ends of wires that touch those are not checked.
    """
    limits = profile.section("limits")
    yield from check_logic_caps(nodes, list(wires.values()), limits)
    # Of all the caps, only these two bound the work that follows.
    if len(nodes) > limits["logicNodes"] or len(wires) > limits["wires"]:
        return

    skipped_ids = set(broken_ids)
    for node in nodes:
        for finding in check_state_machine(node):
            skipped_ids.add(node.id)
            yield finding
    for block in blocks:
        for finding in check_cue_names(block):
            skipped_ids.add(block.id)
            yield finding

    checker = _WireChecker([*blocks, *nodes], skipped_ids, profile)
    for index, wire in wires.items():
        yield from checker.check(index, wire)
    valid_nodes = [node for node in nodes if node.id not in skipped_ids]
    yield from _check_loops(valid_nodes, checker.accepted_wires)


class _WireChecker:
    """Checks wires one by one, against the ports that exist and the wires that came before."""

    def __init__(self, blocks: Sequence[BoundBlock], skipped_ids: Set[str], profile: Profile) -> None:
        self._profile = profile
        self._skipped_ids = skipped_ids
        self._ports_by_id: dict[str, Mapping[str, Port]] = {}
        for block in blocks:
            if block.id not in skipped_ids:
                self._ports_by_id[block.id] = ports_of(block)
        # Each wire that had no mistake, with its index in the source.
        self.accepted_wires: dict[Wire, int] = {}

    def check(self, index: int, wire: Wire) -> list[Finding]:
        """Return a wire's mistakes. If it has none, add it to `accepted_wires`."""
        findings = list(self._find_mistakes(pointer("logic", "wires", index), wire))
        if not findings:
            self.accepted_wires[wire] = index
        return findings

    def _find_mistakes(self, path: str, wire: Wire) -> Iterator[Finding]:
        """Yield the mistakes in a wire's ends or, if both ends are right, in its signal."""
        if self._find_port(wire.source, "in") and self._find_port(wire.target, "out"):
            found = "The wire runs from an input to an output"
            hint = f'Swap its ends: ["{wire.target}", "{wire.source}"].'
            yield Finding(rule="wire-direction", path=path, found=found, hint=hint)
            return
        source = self._find_port(wire.source, "out")
        target = self._find_port(wire.target, "in")
        if source is None:
            yield from self._report_bad_end(f"{path}/0", wire.source, "out")
        if target is None:
            yield from self._report_bad_end(f"{path}/1", wire.target, "in")
        if source is None or target is None:
            return
        if source.signal != target.signal:
            yield Finding(
                rule="wire-signal",
                path=path,
                found=f"{wire.source} is a {source.signal}, and {wire.target} takes a {target.signal}",
                allowed="a wire between two levels, two pulses or two numbers",
                hint=self._conversion_hint(wire, source.signal, target.signal),
            )
        else:
            yield from self._check_repeat(path, wire, target.signal)

    def _find_port(self, end: Endpoint, direction: str) -> Port | None:
        """Return the port that a wire's end names, if it exists and has this direction."""
        port = self._ports_by_id.get(end.owner, {}).get(end.port)
        if port is None or port.direction != direction:
            return None
        return port

    def _check_repeat(self, path: str, wire: Wire, signal: Signal) -> Iterator[Finding]:
        """Yield a finding if the wire repeats an earlier one, or gives an input a second number."""
        if wire in self.accepted_wires:
            found = f"Wire {self.accepted_wires[wire]} already joins {wire.source} to {wire.target}"
            yield Finding(rule="wire-repeated", path=path, found=found, hint="Remove this wire.")
            return
        if signal != "number":
            return
        for earlier in self.accepted_wires:
            if earlier.target == wire.target:
                found = f"{wire.target} takes one number, and already has {earlier.source}"
                yield Finding(
                    rule="wire-repeated", path=path, found=found, hint="Remove one of the two wires."
                )
                return

    def _report_bad_end(self, path: str, end: Endpoint, direction: str) -> Iterator[Finding]:
        """Yield the finding for an end that names no port, unless its block has a mistake of its own."""
        if end.owner in self._skipped_ids:
            return
        if end.owner in self._ports_by_id:
            yield self._unknown_port(path, end, direction)
        else:
            yield self._unknown_owner(path, end)

    def _unknown_owner(self, path: str, end: Endpoint) -> Finding:
        """Return the finding for an end whose id belongs to no block or node."""
        candidates = [block_id for block_id, ports in self._ports_by_id.items() if ports]
        candidates += sorted(self._skipped_ids)
        guess = nearest(end.owner, candidates[:_MAX_IDS_SEARCHED])
        hint = f"Add a block or node {end.owner}, or remove the wire."
        if guess:
            hint = f'Write "{guess}.{end.port}".'
        return Finding(
            rule="wire-end",
            path=path,
            found=f"No block or node has the id {end.owner}",
            allowed=", ".join(candidates[:_MAX_IDS_LISTED]) or None,
            hint=hint,
        )

    def _unknown_port(self, path: str, end: Endpoint, direction: str) -> Finding:
        """Return the finding for an end whose block has no such input, or no such output."""
        all_ports = self._ports_by_id[end.owner]
        usable_ports = [port for port in all_ports.values() if port.direction == direction]
        names = [port.name for port in usable_ports]
        guess = nearest(end.port, names)
        if not guess and len(names) == 1:
            guess = names[0]
        if guess:
            hint = f'Write "{end.owner}.{guess}".'
        elif names:
            hint = f"Use one of its {direction}puts: {', '.join(names)}."
        else:
            hint = "Wire another block or node."
        allowed = ", ".join(f"{port.name} ({port.signal})" for port in usable_ports)
        return Finding(
            rule="wire-direction" if end.port in all_ports else "wire-end",
            path=path,
            found=f"{end.owner} has no {direction}put named {end.port}",
            allowed=allowed or f"it has no {direction}puts",
            hint=hint,
        )

    def _conversion_hint(self, wire: Wire, source_signal: Signal, target_signal: Signal) -> str:
        """Say how to mend a wire whose ends have different signals: use another port, or add a node."""
        other_ports = self._ports_with_signal(wire.source.owner, "out", target_signal)
        other_ports += self._ports_with_signal(wire.target.owner, "in", source_signal)
        options = [f"use {port}" for port in other_ports[:_MAX_PORTS_SUGGESTED]]
        converter = _CONVERTERS.get((source_signal, target_signal))
        if converter:
            options.extend(_converter_options(wire, converter, self._profile))
        if not options:
            return f"Convert the {source_signal} in two steps, with nodes from `studio blocks`."
        advice = "; or ".join(options)
        return f"{advice[0].upper()}{advice[1:]}."

    def _ports_with_signal(self, owner: str, direction: str, signal: Signal) -> list[str]:
        """Return a block's ports of this direction and signal, as `id.port`. `reset` is never suggested."""
        names = []
        for port in self._ports_by_id[owner].values():
            if port.direction == direction and port.signal == signal and port.name != "reset":
                names.append(f"{owner}.{port.name}")
        return names


def _converter_options(wire: Wire, converter: _Converter, profile: Profile) -> Iterator[str]:
    """Yield, for each type of node that can convert the wire's signal, how to put one on the wire."""
    for spec in profile.nodes.values():
        for binding in spec.behaviours:
            ports = binding.ports
            if binding.use == converter.behaviour and converter.input in ports and converter.output in ports:
                wire_in = f'["{wire.source}", "n.{ports[converter.input]}"]'
                wire_out = f'["n.{ports[converter.output]}", "{wire.target}"]'
                yield f"add a {spec.type} node n between them: {wire_in}, {wire_out}"


def _check_loops(nodes: Sequence[BoundBlock], wires: Mapping[Wire, int]) -> Iterator[Finding]:
    """Yield a finding for each loop that has no state node. It points at the loop's last wire in the source."""
    feeders_by_id = same_tick_dependencies(nodes, wires)
    while loop := _find_loop(feeders_by_id):
        links = set(pairwise(loop))
        indexes = []
        for wire, index in wires.items():
            if (wire.source.owner, wire.target.owner) in links:
                indexes.append(index)
        yield Finding(
            rule="logic-cycle",
            path=pointer("logic", "wires", max(indexes)),
            found=f"The loop {' -> '.join(loop)} has no state node",
            allowed="a loop through a delay, lag, toggle, latch, timer, counter or state machine",
            hint='Put a lag (for a level) or a delay (for a pulse) with "by": "1t" on this wire, or remove it.',
        )
        # Break this loop, so that the next search finds another.
        for node_id in loop:
            feeders_by_id[node_id] = []


def _find_loop(feeders_by_id: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the ids along one loop, with the first repeated at the end. With no loop the list is empty."""
    try:
        TopologicalSorter(feeders_by_id).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
