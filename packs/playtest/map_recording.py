"""Runs a script on a map with no bots, and gives its state on every tick."""

from collections.abc import Iterator

from packs.model.content import Content
from packs.playtest.map_commands import ACTIONS, Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.recording import Run, TickState
from packs.playtest.script import commands_by_tick, parse_script
from packs.runtime.look import Look, Setup
from packs.runtime.maps.state import MapState


class MatchReader:
    """Reads a match's state and its look."""

    def __init__(self, content: Content, match: Match, setup: Setup) -> None:
        self._world = match.world
        self._state = MapState(match.world, match.fighters, setup.seed)
        self._look = Look(content, setup)

    def read(self) -> TickState:
        inputs = {**self._world.inputs, **self._world.measured_inputs()}
        return TickState(self._state.words(), self._look.words(inputs))

    def names(self) -> list[str]:
        return self._state.names() + [f"look.{name}" for name in self._look.names]


class MapRecording:
    """A match under a script. A tick's state is taken before that tick's commands, which act on the next."""

    def __init__(self, content: Content, run: Run) -> None:
        setup = run.setup
        self._script = parse_script(run.commands, ACTIONS)
        self._end = run.ticks
        steered = steered_spawns(self._script)
        self.match = Match(content, seed=setup.seed, bots=0, formulas=setup.formulas, steered=steered)
        self._reader = MatchReader(content, self.match, setup)

    def __iter__(self) -> Iterator[TickState]:
        director = Director(self.match)
        for tick, commands in commands_by_tick(self._script, self._end):
            director.run_to(tick)
            yield self._reader.read()
            for command in commands:
                if command.acts:
                    director.act(command)

    def names(self) -> list[str]:
        return self._reader.names()
