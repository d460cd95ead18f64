"""Carries out a script's commands on a match."""

from collections.abc import Collection

from packs.analysis.step_budget import Budget, TooComplex
from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed, quoted
from packs.model.content import Content
from packs.model.graph import ports_of
from packs.playtest.map_values import block_readings
from packs.playtest.match import Match
from packs.playtest.scenarios import Reading
from packs.playtest.script import Actions, Command, mistake, no_such_value, whole_number
from packs.runtime.maps.definition import OPENING_INPUTS
from packs.runtime.maps.mechanisms.base import Mechanism
from packs.runtime.maps.running_block import RunningBlock

_MATCH = "match"
_SETTABLE = ("alive", "score", "phase")
ACTIONS: Actions = {
    "press": ("BLOCK",),
    "release": ("BLOCK",),
    "hit": ("BLOCK",),
    "set": ("BLOCK.PORT", "VALUE"),
}


class MapScenarioHost:
    """A map's scenarios have no bots, so that only their commands act. They share one budget."""

    actions = ACTIONS

    def __init__(self, content: Content) -> None:
        self._content, self._budget = content, Budget()

    def stage(self, ticks: int) -> "Director":
        content = self._content
        try:
            self._budget.spend(0)
            match = Match(content, bots=0)
            each_tick = (
                10 + 8 * len(match.world.running) + 4 * len(content.nodes) + len(content.document.wires)
            )
            self._budget.spend(match.model.budget.spent + ticks * each_tick)
        except TooComplex:
            found = "The scenarios up to this one take too many steps on a map of this size"
            hint = "Make their last expectations earlier, or merge scenarios that wait for the same thing."
            raise Refusal(Finding(rule="scenario-too-long", found=found, hint=hint)) from None
        return Director(match)


class Director:
    """What it does at one tick, the parts feel on the next."""

    def __init__(self, match: Match) -> None:
        self.match, self.world = match, match.world
        self._stood_on: list[RunningBlock] = []
        self._levels: dict[tuple[Mechanism, str], int] = {}
        self._pulses: list[tuple[Mechanism, str]] = []

    def run_to(self, tick: int) -> None:
        while self.world.tick < tick:
            for actor in self._stood_on:
                actor.touch(actor.shape.bounds.x0)
            for (mechanism, name), value in self._levels.items():
                mechanism.inputs[name] = value
            pulses, self._pulses = self._pulses, []
            for mechanism, name in pulses:
                mechanism.inputs[name] = 1
            self.match.step()
            for mechanism, name in pulses:
                mechanism.inputs[name] = 0

    def act(self, command: Command) -> None:
        target = command.arguments[0]
        if command.action == "set":
            self._set(target, command.arguments[1])
        elif command.action == "hit":
            self._actor(target, "hit", ("break",)).status.damage += self.world.definition.fighter.blow
        else:
            actor = self._actor(target, command.action, ("sensor", "break", "tilt", "supply"))
            if command.action == "release":
                self._stood_on = [each for each in self._stood_on if each is not actor]
            elif actor.slots.get("sensor", {}).get("mode", "presence") == "presence":
                self._stood_on.append(actor)
            else:
                actor.status.pressed = True

    def read(self, target: str) -> Reading:
        id, _, name = target.rpartition(".")
        readings = self._readings(id, target)
        if name not in readings:
            raise no_such_value(id, name, readings)
        return readings[name]

    def timing(self, target: str) -> str:
        return "A part feels a command or a signal one tick after it, so leave a few ticks to spare."

    def _readings(self, id: str, target: str) -> dict[str, Reading]:
        content = self.world.definition.content
        if id in self.world.by_id:
            return block_readings(self.world.by_id[id])
        if node := next((node for node in content.nodes if node.id == id), None):
            signals = self.world.logic.signals()
            values = ((port, signals.get(f"{id}.{port.name}")) for port in ports_of(node).values())
            return {
                port.name: Reading(value if port.signal == "number" else bool(value))
                for port, value in values
                if value is not None
            }
        if id == _MATCH:
            return {
                key: Reading(self.world.inputs[key], "time" if key == "time" else None)
                for key in OPENING_INPUTS
            }
        ids = [*(actor.id for actor in self.world.blocks), *(node.id for node in content.nodes), _MATCH]
        if not id or target in ids:
            raise mistake(
                f"{quoted(target)} names no value", 'Write the id, a dot and the value: "door-a.opened".'
            )
        raise _unknown(id, "block or node that affects play", ids)

    def _set(self, target: str, text: str) -> None:
        id, _, name = target.rpartition(".")
        if (value := whole_number(text)) is None:
            raise mistake(f"{quoted(text)} is not a value to set", "Write on, off or a whole number.")
        if id == _MATCH and name in _SETTABLE:
            self.world.inputs[name] = value
            return
        inputs = {
            f"{actor.id}.{port}": (actor, jack)
            for actor in self.world.running
            for port, jack in actor.static.port_bindings.items()
            if jack.direction == "in"
        }
        if target not in inputs:
            raise _unknown(target, "input", [*inputs, *(f"{_MATCH}.{key}" for key in _SETTABLE)])
        actor, jack = inputs[target]
        if jack.signal != "pulse":
            self._levels[actor.mechanisms[jack.behaviour], jack.name] = value
        elif value:
            self._pulses.append((actor.mechanisms[jack.behaviour], jack.name))

    def _actor(self, id: str, action: str, behaviours: tuple[str, ...]) -> RunningBlock:
        able = {
            actor.id: actor for actor in self.world.running if any(name in actor.slots for name in behaviours)
        }
        if id not in able:
            raise _unknown(id, f"block to {action}", able)
        return able[id]


def _unknown(name: str, what: str, names: Collection[str]) -> Refusal:
    hint = choose(name, names) if names else "This map has none: remove the command, or add the block."
    return mistake(f"{quoted(name)} is no {what}", hint, listed(names))
