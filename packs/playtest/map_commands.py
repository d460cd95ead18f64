"""Carries out a script's commands on a match."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from packs.analysis.step_budget import Budget, TooComplex
from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed, quoted
from packs.model.content import Content
from packs.playtest.map_values import block_readings, fighter_readings, match_readings, node_readings
from packs.playtest.match import Match
from packs.playtest.scenarios import Reading
from packs.playtest.script import Actions, Command, mistake, no_such_value, whole_number
from packs.playtest.steering import parse_buttons
from packs.runtime.fighters.state import FighterState
from packs.runtime.maps.mechanisms.base import Mechanism
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.static_block import PortBinding

ACTIONS: Actions = {
    "input": ("SPAWN", "BUTTONS"),
    "press": ("BLOCK",),
    "release": ("BLOCK",),
    "hit": ("BLOCK",),
    "set": ("BLOCK.PORT", "VALUE"),
}
_MATCH = "match"
_FIGHTER = "fighter"
_SETTABLE_MATCH_VALUES = ("alive", "score", "phase")
_PRESSABLE = ("sensor", "break", "tilt", "supply")
_SPAWN_NUMBER = re.compile(r"[0-9]{1,4}")
# What a tick of a scenario costs its budget: a fixed amount, and more for each running block, node and fighter.
_STEPS_PER_TICK = 10
_STEPS_PER_BLOCK = 8
_STEPS_PER_NODE = 4
_STEPS_PER_FIGHTER = 40


class MapScenarioHost:
    """Runs a map's scenarios. They have no bots, so that only their commands act, and they share one budget."""

    actions = ACTIONS

    def __init__(self, content: Content) -> None:
        self._content = content
        self._budget = Budget()

    def stage(self, ticks: int) -> "Director":
        """Start a match with no bots. Raises a Refusal if so many ticks are over the budget."""
        content = self._content
        # Once the budget is used up, no further match is even set up.
        _spend(self._budget, 0)
        try:
            match = Match(content, bots=0)
        except TooComplex:
            raise _too_long() from None
        steps_per_tick = _STEPS_PER_TICK + _STEPS_PER_BLOCK * len(match.world.running)
        steps_per_tick += _STEPS_PER_NODE * len(content.nodes) + len(content.document.wires)
        _spend(self._budget, match.model.budget.spent + ticks * steps_per_tick)
        return Director(match, self._budget)


class Holds(NamedTuple):
    """What a script goes on doing from tick to tick: the blocks that it stands on, and the inputs that it drives."""

    stood_on: tuple[RunningBlock, ...]
    levels: dict[tuple[Mechanism, str], int]


class Director:
    """Runs a match under a script. What it does at one tick, the blocks and the fighters feel on the next."""

    def __init__(self, match: Match, budget: Budget | None = None) -> None:
        self.match = match
        self.world = match.world
        self._budget = budget
        # The blocks that `press` has put a fighter on, once for each such fighter.
        self._stood_on: list[RunningBlock] = []
        self._levels: dict[tuple[Mechanism, str], int] = {}
        self._pulses: list[tuple[Mechanism, str]] = []

    def run_to(self, tick: int) -> None:
        if self._budget and tick > self.world.tick:
            _spend(self._budget, _STEPS_PER_FIGHTER * len(self.match.fighters) * (tick - self.world.tick))
        while self.world.tick < tick:
            self._step()

    def act(self, command: Command) -> None:
        target = command.arguments[0]
        if command.action == "input":
            buttons = parse_buttons(command.arguments[1])
            fighter = self.match.steered_fighter(self._spawn_number(target))
            self.match.arena.steer(fighter, buttons)
        elif command.action == "set":
            self._set(target, command.arguments[1])
        elif command.action == "hit":
            block = self._block_for("hit", target, ("break",))
            block.status.damage += self.world.definition.fighter.blow
        elif command.action == "release":
            block = self._block_for("release", target, _PRESSABLE)
            self._stood_on = [other for other in self._stood_on if other is not block]
        else:
            self._press(self._block_for("press", target, _PRESSABLE))

    def read(self, target: str) -> Reading:
        owner, _, name = target.rpartition(".")
        readings = self._readings_of(owner, target)
        if name not in readings:
            raise no_such_value(owner, name, readings)
        return readings[name]

    def timing(self, target: str) -> str:
        return "A part feels a command or a signal one tick after it, so leave a few ticks to spare."

    def save(self) -> Holds:
        """Return what the script is holding now, for `restore`."""
        return Holds(tuple(self._stood_on), dict(self._levels))

    def restore(self, holds: Holds) -> None:
        self._stood_on = list(holds.stood_on)
        self._levels = dict(holds.levels)

    def _step(self) -> None:
        """Run one tick, with what the script has pressed and set."""
        for block in self._stood_on:
            block.touch(block.shape.bounds.x0)
        for (mechanism, name), value in self._levels.items():
            mechanism.inputs[name] = value
        for mechanism, name in self._pulses:
            mechanism.inputs[name] = 1
        self.match.step()
        for mechanism, name in self._pulses:
            mechanism.inputs[name] = 0
        self._pulses.clear()

    def _press(self, block: RunningBlock) -> None:
        """Press a switch once, or put a fighter on anything else until it is released."""
        if "sensor" in block.slots and block.slots["sensor"]["mode"] != "presence":
            block.status.pressed = True
        else:
            self._stood_on.append(block)

    def _readings_of(self, owner: str, target: str) -> dict[str, Reading]:
        """Return the values of a block, a node, a fighter or the match. Raises a Refusal for any other name."""
        if owner in self.world.by_id:
            return block_readings(self.world.by_id[owner])
        nodes = self.world.definition.content.nodes
        for node in nodes:
            if node.id == owner:
                return node_readings(node, self.world)
        if owner == _MATCH:
            return match_readings(self.world)
        if owner.startswith(f"{_FIGHTER}."):
            return fighter_readings(self._fighter_at(owner.removeprefix(f"{_FIGHTER}.")))
        if owner == _FIGHTER:
            raise mistake(
                f"{quoted(target)} names no fighter", 'Give its spawn\'s number too: "fighter.0.x".'
            )

        ids = [*self.world.by_id, *(node.id for node in nodes), _MATCH]
        if not owner or target in ids:
            hint = 'Write the id, a dot and the value: "door-a.opened".'
            raise mistake(f"{quoted(target)} names no value", hint)
        raise _unknown(owner, "block or node that affects play", ids)

    def _fighter_at(self, number_text: str) -> FighterState:
        """Return the fighter of a spawn: the steered one, or else the first bot, or else one who waits there."""
        number = self._spawn_number(number_text)
        if number in self.match.steered:
            return self.match.steered[number]
        spawn = self.world.definition.spawns[number]
        for bot in self.match.bots:
            if bot.fighter.spawn == spawn:
                return bot.fighter
        return self.match.arena.controller.new_fighter(spawn)

    def _spawn_number(self, text: str) -> int:
        count = len(self.world.definition.spawns)
        if _SPAWN_NUMBER.fullmatch(text) and int(text) < count:
            return int(text)
        found = f"{quoted(text)} is not the number of a spawn"
        if not count:
            raise mistake(found, "This map has no spawns: add a map.spawns block.")
        raise mistake(found, "Count the map's spawn points in order, from 0.", f"from 0 to {count - 1}")

    def _set(self, target: str, text: str) -> None:
        """Drive a block's input, or one of the match's numbers."""
        value = whole_number(text)
        if value is None:
            raise mistake(f"{quoted(text)} is not a value to set", "Write on, off or a whole number.")
        owner, _, name = target.rpartition(".")
        if owner == _MATCH and name in _SETTABLE_MATCH_VALUES:
            self.world.inputs[name] = value
            return
        inputs = self._input_ports()
        if target not in inputs:
            match_values = [f"{_MATCH}.{key}" for key in _SETTABLE_MATCH_VALUES]
            raise _unknown(target, "input", [*inputs, *match_values])
        block, binding = inputs[target]
        signal = (block.mechanisms[binding.behaviour], binding.name)
        if binding.signal != "pulse":
            self._levels[signal] = value
        elif value:
            self._pulses.append(signal)

    def _input_ports(self) -> dict[str, tuple[RunningBlock, PortBinding]]:
        """Return every input of every running block, by "block.port"."""
        inputs = {}
        for block in self.world.running:
            for port, binding in block.static.port_bindings.items():
                if binding.direction == "in":
                    inputs[f"{block.id}.{port}"] = (block, binding)
        return inputs

    def _block_for(self, action: str, block_id: str, behaviours: tuple[str, ...]) -> RunningBlock:
        """Return the block that an action names. Raises a Refusal unless it has one of these behaviours."""
        able = {}
        for block in self.world.running:
            if block.slots.keys() & behaviours:
                able[block.id] = block
        if block_id not in able:
            raise _unknown(block_id, f"block to {action}", able)
        return able[block_id]


def steered_spawns(script: Iterable[Command]) -> set[int]:
    """Return the numbers of the spawns whose fighters a script steers."""
    numbers = set()
    for command in script:
        if command.action == "input" and _SPAWN_NUMBER.fullmatch(command.arguments[0]):
            numbers.add(int(command.arguments[0]))
    return numbers


def _spend(budget: Budget, steps: int) -> None:
    """Spend from the scenarios' budget. Raises a Refusal once that is used up."""
    try:
        budget.spend(steps)
    except TooComplex:
        raise _too_long() from None


def _too_long() -> Refusal:
    found = "The scenarios up to this one take too many steps on a map of this size"
    hint = "Make their last expectations earlier, or merge scenarios that wait for the same thing."
    return Refusal(Finding(rule="scenario-too-long", found=found, hint=hint))


def _unknown(name: str, what: str, names: Collection[str]) -> Refusal:
    """Return the refusal for a name that is not among those of one sort of thing."""
    hint = "This map has none: remove the command, or add the block."
    if names:
        hint = choose(name, names)
    return mistake(f"{quoted(name)} is no {what}", hint, listed(names))
