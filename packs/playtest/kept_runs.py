"""Turns a run that a person played into a scenario.

A scenario has seed 0 and no bots, so the same buttons may lead somewhere else. The run is therefore played again as a
scenario would play it: alone, and if that differs, with the bots' buttons in the script too. What is kept ends before
the player's fighter first goes another way, so it never expects anything of it that the person did not see.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.units import TICKS_PER_SECOND, format_quantity, format_seconds
from packs.engine.specs import DEFAULT_MAX_LENGTH
from packs.model.content import Content
from packs.playtest.map_commands import ACTIONS, Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.playback import Playback
from packs.playtest.script import MAX_COMMANDS, Command, commands_by_tick, parse_script, quit_tick
from packs.playtest.steering import input_command
from packs.runtime.maps.definition import FIGHTERS
from packs.runtime.maps.world import World

_MIN_TICKS = TICKS_PER_SECOND // 2
# The fighter is expected to end within this many millimetres of where it did, so a small change to the map passes.
_SPARE_LENGTH = 500
# A port is expected halfway through the first time that it differs, or this long into it if that is sooner.
_SPARE_TICKS = TICKS_PER_SECOND // 2
# Ports are read this many ticks apart. One that differs at only one reading is too brief to expect.
_TICKS_BETWEEN_READINGS = 3
_MAX_PORTS = 12

Json = dict[str, Any]


class KeptRun(NamedTuple):
    """A scenario's script and expectations, as a document writes them."""

    commands: str
    expect: list[Json]
    length: int
    # Whether the script also presses the bots' buttons.
    has_bots: bool
    # Why it ends before the run did, if it does.
    cut_by: Literal["difference", "limit"] | None


@dataclass(slots=True)
class _Trace:
    """Where the first fighter was on each tick, and how often it had died."""

    places: list[tuple[int, int, int]] = field(default_factory=list)

    def watch(self, match: Match) -> None:
        fighter = match.fighters[0]
        self.places.append((fighter.x, fighter.y, fighter.deaths))


class _Attempt(NamedTuple):
    """A script, with the last tick up to which it plays as the run did."""

    script: list[Command]
    length: int
    cut_by: Literal["difference", "limit"] | None


def keep_run(content: Content, script: Sequence[Command], *, seed: int, bots: int) -> KeptRun:
    """Return a scenario for a run, whose script steers one fighter and ends with `quit`.

    Raises a Refusal if less than half a second of it can be kept.
    """
    (spawn,) = steered_spawns(script)
    length = quit_tick(script)
    inputs = [command for command in script if command.acts]
    seen = _Trace()
    original = Playback(content, inputs, seed=seed, bots=bots, watch=seen.watch)
    original.go_to(length)

    alone = _attempt(content, inputs, spawn, seen)
    best = alone
    if alone.cut_by == "difference" and _has_a_spawn_each(original.match):
        with_bots = _attempt(content, _with_bots(inputs, original), spawn, seen)
        best = max(alone, with_bots, key=lambda attempt: attempt.length)
    if best.length < _MIN_TICKS:
        raise _too_short(best)

    kept = [command for command in best.script if command.tick < best.length]
    commands = ";".join(_written(command) for command in kept)
    expect = _expect_ports(content, kept, best.length) + _expect_place(spawn, best.length, seen)
    return KeptRun(commands, expect, best.length, best is not alone, best.cut_by)


def _attempt(content: Content, script: list[Command], spawn: int, seen: _Trace) -> _Attempt:
    """Play a script as a scenario does, and find how much of it can be kept."""
    length = len(seen.places) - 1
    cut_by: Literal["limit"] | None = None
    room = _count_that_fit(script)
    if len(script) > room:
        length = script[room].tick
        cut_by = "limit"
    for match in _as_a_scenario(content, script, length):
        fighter = match.steered[spawn]
        tick = match.world.tick
        if (fighter.x, fighter.y, fighter.deaths) != seen.places[tick]:
            return _Attempt(script, tick - 1, "difference")
    return _Attempt(script, length, cut_by)


def _count_that_fit(script: Sequence[Command]) -> int:
    """Return how many of a script's commands fit in a scenario, whose text has a limit too."""
    ends = accumulate(len(_written(command)) + len(";") for command in script[:MAX_COMMANDS])
    return bisect_right(list(ends), DEFAULT_MAX_LENGTH)


def _as_a_scenario(content: Content, script: Sequence[Command], length: int) -> Iterator[Match]:
    """Yield the match at each tick from 1 to `length`, with seed 0 and no bots."""
    director = Director(Match(content, bots=0))
    for tick, commands in commands_by_tick(script, length - 1):
        for command in commands:
            director.act(command)
        director.run_to(tick + 1)
        yield director.match


def _has_a_spawn_each(match: Match) -> bool:
    """Return whether a match has bots that a script could steer, which knows a fighter only by its spawn."""
    spawns = {fighter.spawn.name for fighter in match.fighters}
    return bool(match.bots) and len(spawns) == len(match.fighters)


def _with_bots(inputs: Sequence[Command], original: Playback) -> list[Command]:
    """Return the player's commands, with commands that press what each bot pressed."""
    match = original.match
    script = list(inputs)
    for number, bot in enumerate(match.bots):
        spawn = match.world.definition.spawns.index(bot.fighter.spawn)
        held = None
        for tick, pressed in enumerate(match.bot_buttons):
            if pressed[number] != held:
                held = pressed[number]
                script.append(input_command(tick, spawn, held))
    # With no bots, a match counts as one of four at least.
    if len(match.fighters) < FIGHTERS:
        script += parse_script(f"0s:set:match.alive:{len(match.fighters)}", ACTIONS)
    return sorted(script, key=lambda command: command.tick)


def _expect_ports(content: Content, script: Sequence[Command], length: int) -> list[Json]:
    """Return an expectation for each output that the run changed: one that differs from a match with nobody in it."""
    idle = Match(content, bots=0).world
    # For each output, its value and the ticks of the readings in a row at which it first differed.
    stretches: dict[str, tuple[Any, list[int]]] = {}
    for match in _as_a_scenario(content, script, length):
        idle.step()
        tick = idle.tick
        if tick % _TICKS_BETWEEN_READINGS:
            continue
        usual = _read_outputs(idle)
        for name, value in _read_outputs(match.world).items():
            if value == usual[name]:
                continue
            first_value, ticks = stretches.get(name, (None, []))
            if value == first_value and ticks[-1] == tick - _TICKS_BETWEEN_READINGS:
                ticks.append(tick)
            elif len(ticks) < 2:
                stretches[name] = value, [tick]

    found = []
    for name, (value, ticks) in stretches.items():
        if len(ticks) >= 2:
            tick = min(ticks[len(ticks) // 2], ticks[0] + _SPARE_TICKS)
            found.append((tick, name, value))
    return [_expectation(tick, name, "equals", value) for tick, name, value in sorted(found)[:_MAX_PORTS]]


def _read_outputs(world: World) -> dict[str, bool]:
    """Return each block's outputs that are on or off for a while, by "block.port"."""
    outputs = {}
    for block in world.running:
        for port, binding in block.static.port_bindings.items():
            if binding.direction == "out" and binding.signal == "level":
                outputs[f"{block.id}.{port}"] = bool(block.signal(binding.behaviour, binding.name))
    return outputs


def _expect_place(spawn: int, tick: int, seen: _Trace) -> list[Json]:
    """Return the expectations that the fighter ends about where it did, and has died as often."""
    x, y, deaths = seen.places[tick]
    expectations = []
    for axis, millimetres in ("x", x), ("y", y):
        rounded = round(millimetres, -2)
        for comparison, bound in ("above", rounded - _SPARE_LENGTH), ("below", rounded + _SPARE_LENGTH):
            name = f"fighter.{spawn}.{axis}"
            expectations.append(_expectation(tick, name, comparison, format_quantity(bound, "length")))
    expectations.append(_expectation(tick, f"fighter.{spawn}.deaths", "equals", deaths))
    return expectations


def _expectation(tick: int, name: str, comparison: str, value: Any) -> Json:
    return {"at": format_seconds(tick), "get": name, comparison: value}


def _written(command: Command) -> str:
    return ":".join([format_seconds(command.tick), command.action, *command.arguments])


def _too_short(attempt: _Attempt) -> Refusal:
    found = "The run is too short to keep"
    hint = "Play for half a second or more."
    if attempt.cut_by == "difference":
        found = "A scenario has seed 0 and no bots, and with those the run goes another way at once"
        hint = "Play again with seed 0 and no bots."
    return Refusal(Finding(rule="usage", found=found, hint=hint))
