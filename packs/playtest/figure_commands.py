"""Carries out a script's commands on a film, skin or taunt. Its times are story time."""

from dataclasses import replace

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.animation.skeleton import Place
from packs.animation.timed_behaviours import Window
from packs.base.hints import choose, listed, quoted
from packs.base.units import format_quantity, parse_quantity
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.specs import GORE_LEVELS
from packs.model.content import Content
from packs.playtest.figure_values import (
    behaviours_of_block,
    is_left_out,
    readable_ids,
    readings_of,
    story_tick,
)
from packs.playtest.scenarios import Reading
from packs.playtest.script import Actions, Command, mistake, no_such_value, whole_number

_WEARER_ACTIONS: Actions = {"set": ("INPUT", "VALUE"), "move": ("X", "Y", "FACING"), "event": ("NAME",)}
_FACINGS = {"right": 1, "left": -1}


class FigureScenarioHost:
    """Starts the scenarios of one film, skin or taunt."""

    def __init__(self, content: Content, conditions: Conditions | None = None) -> None:
        self._content = content
        self._conditions = conditions or Conditions()
        self.actions: Actions = {"show": ("VERSION",)}
        if content.kind.has_wearer:
            self.actions = {**self.actions, **_WEARER_ACTIONS}

    def stage(self, ticks: int) -> "FigureScenarioRun":
        """Start a run. Any tick costs the same to reach, so no run is refused as too long."""
        return FigureScenarioRun(self._content, self._conditions)


class FigureScenarioRun:
    """One run of a script on a film, skin or taunt."""

    def __init__(self, content: Content, conditions: Conditions) -> None:
        self._content = content
        self._tick = 0
        self._performance = Performance(content, conditions)

    @property
    def conditions(self) -> Conditions:
        """The conditions as the script has left them so far."""
        return self._performance.playback.conditions

    def run_to(self, tick: int) -> None:
        """Jump to this tick."""
        self._tick = tick

    def act(self, command: Command) -> None:
        """Carry out `set`, `move`, `event` or `show`. Raise a Refusal if it names something that is not there."""
        name = command.arguments[0]
        conditions = self._performance.playback.conditions
        if command.action == "move":
            steering = conditions.steering.with_move(self._tick, _parse_place(*command.arguments))
            conditions = replace(conditions, steering=steering)
        elif command.action == "event":
            steering = conditions.steering.with_event(self._tick, _parse_event(name))
            conditions = replace(conditions, steering=steering)
        elif command.action == "set":
            value = self._parse_wearer_input(name, command.arguments[1])
            conditions = replace(conditions, wearer={**conditions.wearer, name: value})
        else:
            versions = self._versions()
            if name not in versions:
                found = f"There is no version {quoted(name)} to show"
                raise mistake(found, choose(name, versions), listed(versions))
            conditions = versions[name]
        self._performance = Performance(self._content, conditions)

    def read(self, target: str) -> Reading:
        """Return the value that `BLOCK.VALUE` names, at the current tick. Raise a Refusal if there is none."""
        performance = self._performance
        block_id, _, name = target.rpartition(".")
        known_ids = readable_ids(performance)
        if block_id not in known_ids:
            hint = f"Write BLOCK.VALUE. {choose(block_id or target, known_ids)}"
            raise mistake(f"{quoted(target)} names no block", hint, listed(known_ids))
        readings = readings_of(performance, block_id, story_tick(performance, self._tick))
        if name in readings:
            return readings[name]
        if is_left_out(performance, block_id):
            hint = f"Get {block_id}.active, or first show a version that has it: {listed(self._versions())}."
            raise mistake(f"{block_id} is not in this version, so it has no {quoted(name)}", hint)
        raise no_such_value(block_id, name, readings)

    def timing(self, target: str) -> str:
        """Explain how time is counted and when the target's block is active, for a value that was not expected."""
        performance = self._performance
        block_id = target.rpartition(".")[0]
        clock = self._describe_clock()
        if is_left_out(performance, block_id):
            return f"{clock} {block_id} is not in this version: `show` one of {listed(self._versions())}."
        behaviours = list(behaviours_of_block(performance, block_id).values())
        if not behaviours:
            return clock
        when = _describe_window(behaviours[0].window, performance.playback.length)
        return f"{clock} {block_id} is active {when}."

    def _describe_clock(self) -> str:
        """Return a sentence about the wearer's loop, or about where the current tick falls in a preview."""
        playback = self._performance.playback
        if playback.has_wearer:
            activity = playback.conditions.activity
            return f"The wearer is {activity}, in a loop of {_format_time(playback.length)}."
        return (
            "A scenario counts story time, as the document does, and a preview counts time on screen: "
            f"this moment is `preview --at {_format_time(playback.screen_tick(self._tick))}`."
        )

    def _versions(self) -> dict[str, Conditions]:
        """Return each name that `show` takes, with the conditions that it would change the current ones to."""
        playback = self._performance.playback
        conditions = playback.conditions
        if self._content.kind.varies_by_gore:
            return {level: replace(conditions, gore=level) for level in GORE_LEVELS}
        if self._content.kind.has_wearer:
            return {name: replace(conditions, activity=name) for name in playback.rig.wearer.activities}
        versions = {"usual": replace(conditions, gloat=False)}
        if any(self._content.having("variant")):
            versions["gloat"] = replace(conditions, gloat=True)
        return versions

    def _parse_wearer_input(self, name: str, text: str) -> int:
        """Return the value that `set` gives an input. Raise a Refusal if the name or the text is wrong."""
        declared = self._content.profile.section("inputs")[self._content.kind.name]
        default_inputs = self._performance.playback.rig.wearer.default_inputs
        settable = [input_name for input_name in default_inputs if input_name in declared]
        if name not in settable:
            raise mistake(f"{quoted(name)} cannot be set", choose(name, settable), listed(settable))
        unit = declared[name]["unit"]
        if unit != "count":
            return parse_quantity(text, unit)
        count = whole_number(text)
        if count is None:
            raise mistake(f"{name} cannot be {quoted(text)}", "Write a whole number.")
        return count


def _parse_place(x: str, y: str, facing: str) -> Place:
    """Return the place that `move` puts the wearer's feet at. Raise a Refusal if any of its words is wrong."""
    if facing not in _FACINGS:
        raise mistake(f"The wearer cannot face {quoted(facing)}", choose(facing, _FACINGS), listed(_FACINGS))
    return Place(parse_quantity(x, "length"), parse_quantity(y, "length"), facing=_FACINGS[facing])


def _parse_event(name: str) -> str:
    """Return the name of an event. Raise a Refusal if no block could wait for it."""
    events = BEHAVIOURS["window"].slots["event"].values
    if name not in events:
        raise mistake(f"{quoted(name)} is not an event", choose(name, events), listed(events))
    return name


def _describe_window(window: Window, length: int) -> str:
    """Return when a window is open, as words that follow "is active". `length` is the document's."""
    if window.loop is None:
        end = window.end
        if end is None:
            end = length
        return f"from {_format_time(window.start)} until {_format_time(end)}"
    if window.openings is None:
        return "throughout"
    if not window.openings:
        return "only at an event that this activity lacks"
    starts = listed(map(_format_time, window.openings))
    when = f"from {starts}"
    if window.duration:
        when += f" for {_format_time(window.duration)}"
    # The events that a script gives with `event` do not come round again.
    if window.loop == length:
        when += " in each loop"
    return when


def _format_time(tick: int) -> str:
    return format_quantity(tick, "time")
