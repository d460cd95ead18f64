"""How long a signal stays on after a fighter has left the plate, button or zone behind it.

It errs on the side of "for ever": a signal has an end only where every way of turning it on has one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from packs.analysis.block_facts import makes_a_way
from packs.analysis.map_model import MapModel
from packs.analysis.signal_ranges import SignalRange
from packs.runtime.logic.circuit import WiredNode, trace
from packs.runtime.maps.static_block import StaticBlock

# Longer than any chain of timers, and than any run.
FOREVER = 1 << 40
# How many nodes and parts a signal is followed back through.
_DEEPEST = 40


@dataclass(frozen=True, slots=True)
class OpenWindow:
    """It `lasts` so many ticks after `sensor` is left, and a fighter needs `run` of them.

    `setting` is the id and the slot that would lengthen it.
    """

    lasts: int
    run: int = 0
    sensor: StaticBlock | None = None
    setting: tuple[str, str] | None = None

    @property
    def spare(self) -> int:
        return self.lasts - self.run

    def longer(self, ticks: int, id: str, slot: str) -> "OpenWindow":
        return replace(self, lasts=self.lasts + ticks, setting=(id, slot)) if self.sensor else self


_FOR_EVER, _NEVER = OpenWindow(FOREVER), OpenWindow(-2 * FOREVER)


class OpenWindows:
    """`run_from` gives the ticks from a sensor to the part in question, which decides between two leases."""

    def __init__(self, model: MapModel, signals: Mapping[str, SignalRange]) -> None:
        circuit = trace(model.content)
        self._budget, self._signals, self._sinks = model.budget, signals, circuit.sinks
        self._nodes = {name: node for node in circuit.nodes for name in node.outputs}
        self._fixtures = {block.id: block for block in model.blocks}
        self._known: dict[str, OpenWindow] = {}
        self._run_from: Callable[[StaticBlock], int] = lambda _: 0
        self._depth = 0

    def on_power(self, block: StaticBlock, run_from: Callable[[StaticBlock], int]) -> OpenWindow:
        """Of a way's power, or of a hazard's time without it. Its `sensor` is None unless it always runs out."""
        self._known, self._run_from = {}, run_from
        return self._power(block) if makes_a_way(block) else _shortest(map(self._off, self._wires(block)))

    def on_cue(self, block: StaticBlock) -> OpenWindow:
        """How long a part has power at a time, if one cue or one event alone gives it. That is its `sensor`."""
        wires = self._live(self._wires(block))
        id, _, port = min(wires).rpartition(".") if len(wires) == 1 else ("", "", "")
        if not (clock := self._fixtures.get(id)) or not (jack := clock.port_bindings.get(port)):
            return _FOR_EVER
        slots = clock.slots[jack.behaviour]
        if jack.behaviour == "schedule" and not self._is_driven(clock):
            lasts = sum(cue.get("for") or 0 for cue in slots["cues"] if cue["name"] == port)
            return OpenWindow(lasts, 0, clock) if lasts < (slots["repeat"] or FOREVER) else _FOR_EVER
        if (jack.behaviour, jack.name) == ("occasion", "active") and slots["warn"]:
            return OpenWindow(slots["lasts"], 0, clock)
        return _FOR_EVER

    def _is_driven(self, block: StaticBlock) -> bool:
        return any(f"{block.id}.{port}" in self._sinks for port in block.port_bindings)

    def _wires(self, block: StaticBlock) -> tuple[str, ...]:
        """The signals that its power follows. There are none if a pulse can change it over as well."""
        wires, flips = (self._sinks.get(block.port("power", name) or "", ()) for name in ("on", "flip"))
        return () if self._live(flips) else wires

    def _power(self, block: StaticBlock) -> OpenWindow:
        return self._any(wires) if (wires := self._wires(block)) else _FOR_EVER

    def _off(self, name: str) -> OpenWindow:
        node = self._nodes.get(name)
        if node and node.behaviour == "not":
            return self._any(node.inputs["in"])
        is_latch_off = node and node.behaviour == "latch" and name == node.outputs[1]
        return self._of(node.outputs[0]) if node and is_latch_off else _FOR_EVER

    def _live(self, names: Iterable[str]) -> set[str]:
        return {name for name in names if self._signals[name].can_be_on}

    def _any(self, names: Iterable[str]) -> OpenWindow:
        return _longest(map(self._of, names))

    def _of(self, name: str) -> OpenWindow:
        self._budget.spend(5)
        if not self._signals[name].can_be_on:
            return _NEVER
        if name not in self._known:
            # A loop that comes back to it could keep it on.
            self._known[name] = _FOR_EVER
            if self._depth < _DEEPEST:
                self._depth += 1
                node = self._nodes.get(name)
                self._known[name] = self._of_node(node, name) if node else self._of_part(name)
                self._depth -= 1
        return self._known[name]

    def _of_part(self, name: str) -> OpenWindow:
        id, _, port = name.rpartition(".")
        block = self._fixtures.get(id)
        if not block or not (jack := block.port_bindings.get(port)):
            return _FOR_EVER
        slots = block.slots[jack.behaviour]
        match jack.behaviour, jack.name:
            case "sensor", "on" | "ended" if slots["mode"] in ("presence", "button"):
                return OpenWindow(slots["hold"], self._run_from(block), block, (id, "hold"))
            case "sensor", "began" | "ended":
                return OpenWindow(0, self._run_from(block), block)
            case "slide", "out":
                return self._power(block)
            case "occasion", _ if slots["at"] is None and not slots["every"]:
                trigger = self._any(self._sinks.get(block.port("occasion", "trigger") or "", ()))
                return trigger.longer(slots["warn"] + slots["lasts"], id, "lasts")
            case _:
                return _FOR_EVER

    def _of_node(self, node: WiredNode, name: str) -> OpenWindow:
        slots, inputs, output = node.slots, node.inputs, node.outputs.index(name)
        match node.behaviour:
            case "or" | "xor" | "edge" | "chance" | "pick":
                return self._any(inputs["in"])
            case "and":
                return _shortest(map(self._of, inputs["in"]))
            case "gate":
                return _shortest((self._any(inputs["in"]), self._any(inputs["open"])))
            case "delay" | "lag":
                return self._any(inputs["in"]).longer(slots["by"], node.id, "by")
            # Its third output, `finished`, stays on.
            case "timer" if output < 2 and not (slots["repeat"] or slots["autostart"]):
                return self._any(inputs["start"]).longer(slots["duration"], node.id, "duration")
            case "latch" if output == 0 and not slots["startOn"]:
                return _shortest(self._of(each) for each in inputs["reset"] if self._follows(each, node))
            case "machine" if output > 1:
                return self._of_state(node, slots["states"][output - 1])
            case _:
                return _FOR_EVER

    def _follows(self, reset: str, latch: WiredNode) -> bool:
        """Whether a pulse comes after each one that sets a latch."""
        node = self._nodes.get(reset)
        if not node or node.behaviour not in ("delay", "timer") or self._live(node.inputs.get("stop", ())):
            return False
        return self._live(latch.inputs["set"]) <= set(node.inputs.get("in") or node.inputs.get("start", ()))

    def _of_state(self, machine: WiredNode, state: str) -> OpenWindow:
        ways, states = machine.slots["transitions"], machine.slots["states"]
        stays = [way.get("after") or 0 for way in ways if _times_out(way, state)]
        if not stays:
            return _FOR_EVER
        entries = (
            self._any(machine.inputs[way["on"]])
            if way.get("on")
            else self._of(machine.outputs[1 + states.index(way["from"])])
            if way.get("from")
            else _FOR_EVER
            for way in ways
            if way["to"] == state
        )
        return _longest(entries).longer(min(stays), machine.id, "transitions")


def _times_out(way: Mapping[str, Any], state: str) -> bool:
    return not way.get("on") and way["to"] != state and way.get("from") in (None, "", state)


def _longest(leases: Iterable[OpenWindow]) -> OpenWindow:
    return max(leases, key=lambda lease: lease.spare, default=_NEVER)


def _shortest(leases: Iterable[OpenWindow]) -> OpenWindow:
    return min(leases, key=lambda lease: lease.spare, default=_FOR_EVER)
