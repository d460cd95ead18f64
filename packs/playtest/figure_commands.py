"""Carries out a script's commands on a film, skin or taunt. Its times are story time."""

from dataclasses import replace
from typing import Any

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.animation.timed_behaviours import Window
from packs.base.hints import choose, listed, quoted
from packs.base.units import format_quantity, parse_quantity
from packs.engine.specs import GORE_LEVELS
from packs.model.content import Content
from packs.playtest.figure_values import cues_of, is_left_out, names_of, readings_of
from packs.playtest.scenarios import Reading
from packs.playtest.script import Actions, Command, mistake, no_such_value, whole_number


class FigureScenarioHost:
    def __init__(self, content: Content) -> None:
        self._content = content
        self.actions: Actions = {"show": ("VERSION",)}
        if content.document.kind == "skin":
            self.actions = {**self.actions, "set": ("INPUT", "VALUE")}

    def stage(self, ticks: int) -> "Director":
        """Any tick costs the same to reach, so no run is too long."""
        return Director(self._content)


class Director:
    def __init__(self, content: Content) -> None:
        self._content, self._tick = content, 0
        self._performance = Performance(content, Conditions())

    def run_to(self, tick: int) -> None:
        self._tick = tick

    def act(self, command: Command) -> None:
        conditions, name = self._performance.showing.conditions, command.arguments[0]
        changes: dict[str, Any]
        if command.action == "set":
            changes = {"wearer": {**conditions.wearer, name: self._input(name, command.arguments[1])}}
        elif name in (versions := self._versions()):
            changes = versions[name]
        else:
            raise mistake(
                f"There is no version {quoted(name)} to show", choose(name, versions), listed(versions)
            )
        self._performance = Performance(self._content, replace(conditions, **changes))

    def read(self, target: str) -> Reading:
        performance, (id, _, name) = self._performance, target.rpartition(".")
        if id not in (ids := names_of(performance)):
            raise mistake(
                f"{quoted(target)} names no block",
                f"Write BLOCK.VALUE. {choose(id or target, ids)}",
                listed(ids),
            )
        showing = performance.showing
        readings = readings_of(
            performance, id, self._tick if showing.is_skin else min(self._tick, showing.length)
        )
        if name not in readings:
            if is_left_out(performance, id):
                hint = f"Get {id}.active, or first show a version that has it: {listed(self._versions())}."
                raise mistake(f"{id} is not in this version, so it has no {quoted(name)}", hint)
            raise no_such_value(id, name, readings)
        return readings[name]

    def timing(self, target: str) -> str:
        performance, id = self._performance, target.rpartition(".")[0]
        showing = performance.showing
        if showing.is_skin:
            clock = f"The wearer is {showing.conditions.activity}, in a loop of {_time(showing.length)}."
        else:
            clock = (
                "A scenario counts story time, as the document does, and a preview counts time on screen: "
                f"this moment is `preview --at {_time(showing.on_screen(self._tick))}`."
            )
        if is_left_out(performance, id):
            return f"{clock} {id} is not in this version: `show` one of {listed(self._versions())}."
        cues = list(cues_of(performance, id).values())
        return f"{clock} {id} is active {_when(cues[0].window, showing.length)}." if cues else clock

    def _versions(self) -> dict[str, dict[str, Any]]:
        kind = self._content.document.kind
        if kind == "film":
            return {level: {"gore": level} for level in GORE_LEVELS}
        if kind == "skin":
            return {name: {"activity": name} for name in self._performance.showing.rig.wearer.activities}
        return {"usual": {"gloat": False}} | (
            {"gloat": {"gloat": True}} if any(self._content.having("variant")) else {}
        )

    def _input(self, name: str, text: str) -> int:
        declared = self._content.profile.section("inputs")["skin"]
        settable = [each for each in self._performance.showing.rig.wearer.shown if each in declared]
        if name not in settable:
            raise mistake(f"{quoted(name)} cannot be set", choose(name, settable), listed(settable))
        unit = declared[name]["unit"]
        value = whole_number(text) if unit == "count" else parse_quantity(text, unit)
        if value is None:
            raise mistake(f"{name} cannot be {quoted(text)}", "Write a whole number.")
        return value


def _when(window: Window, length: int) -> str:
    if window.loop is None:
        return f"from {_time(window.start)} until {_time(length if window.end is None else window.end)}"
    if window.openings is None:
        return "throughout"
    if not window.openings:
        return "only at an event that this activity lacks"
    lasting = f" for {_time(window.duration)}" if window.duration else ""
    return f"from {listed(map(_time, window.openings))}{lasting} in each loop"


def _time(tick: int) -> str:
    return format_quantity(tick, "time")
