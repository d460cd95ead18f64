"""Runs a script on a film, skin or taunt, and gives its state on every tick of story time."""

from collections.abc import Iterator
from dataclasses import replace

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.animation.state import state_fields
from packs.model.content import Content
from packs.playtest.figure_commands import FigureScenarioHost
from packs.playtest.figure_values import story_tick
from packs.playtest.recording import Run, TickState
from packs.playtest.script import commands_by_tick, parse_script
from packs.runtime.look import Setup, on_phone


class FigureRecording:
    """A film, skin or taunt as one phone shows it. A tick's state is taken after that tick's commands."""

    def __init__(self, content: Content, run: Run) -> None:
        self._content = content
        self._run = run
        self._fields: list[tuple[str, int]] = []

    def __iter__(self) -> Iterator[TickState]:
        host = FigureScenarioHost(self._content, conditions_of(self._run.setup))
        script = parse_script(self._run.commands, host.actions)
        scripted = host.stage(self._run.ticks)
        performance = self._perform(scripted.conditions)
        last_shown = None
        for tick, commands in commands_by_tick(script, self._run.ticks):
            scripted.run_to(tick)
            for command in commands:
                if command.acts:
                    scripted.act(command)
            if scripted.conditions is not performance.playback.conditions:
                performance = self._perform(scripted.conditions)
            shown_tick = story_tick(performance, tick)
            if (performance, shown_tick) != last_shown:
                last_shown = (performance, shown_tick)
                self._fields = state_fields(performance, shown_tick)
            yield TickState([word for _, word in self._fields])

    def names(self) -> list[str]:
        return [name for name, _ in self._fields]

    def _perform(self, conditions: Conditions) -> Performance:
        """Start a performance. The budget is applied afresh, since a script may have changed the gore level."""
        setup = replace(self._run.setup, gore=conditions.gore)
        return Performance(on_phone(self._content, setup), conditions)


def conditions_of(setup: Setup) -> Conditions:
    return Conditions(seed=setup.seed, tier=setup.tier, gore=setup.gore, formulas=setup.formulas)
