"""Runs a script with no bots, and gives the state on every tick. This is what another runtime must reproduce."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packs.model.content import Content
from packs.playtest.map_commands import Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.script import Command, commands_by_tick
from packs.runtime.look import Look, Setup
from packs.runtime.maps.state import MapState
from packs.runtime.state_hash import RunHash, tick_hash


class TickState(NamedTuple):
    """The words of one tick."""

    state: Sequence[int]
    # What this phone shows of a map. A film, skin or taunt is all look, and has it in `state`.
    look: Sequence[int] = ()


class RunHashes:
    """The hashes of a run's states and of its looks."""

    def __init__(self, ticks: Iterable[TickState] = ()) -> None:
        self.state = RunHash()
        self.look = RunHash()
        for tick in ticks:
            self.add(tick)

    def add(self, tick: TickState) -> None:
        self.state.add(tick_hash(tick.state))
        self.look.add(tick_hash(tick.look))


class MatchRecorder:
    """Reads a match's state and its look."""

    def __init__(self, content: Content, match: Match, setup: Setup) -> None:
        self._world = match.world
        self.state = MapState(match.world, match.fighters, setup.seed)
        self.look = Look(content, setup)

    def read(self) -> TickState:
        inputs = {**self._world.inputs, **self._world.measured_inputs()}
        return TickState(self.state.words(), self.look.words(inputs))


class MapRecording:
    """A match under a script. Iterate it once, for its state on each tick from 0 to `end`."""

    def __init__(self, content: Content, script: Sequence[Command], end: int, setup: Setup) -> None:
        self._script = script
        self._end = end
        steered = steered_spawns(script)
        self.match = Match(content, seed=setup.seed, bots=0, formulas=setup.formulas, steered=steered)
        self.recorder = MatchRecorder(content, self.match, setup)

    def __iter__(self) -> Iterator[TickState]:
        director = Director(self.match)
        for tick, commands in commands_by_tick(self._script, self._end):
            director.run_to(tick)
            yield self.recorder.read()
            for command in commands:
                if command.acts:
                    director.act(command)
