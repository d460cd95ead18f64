"""Plays a match under a script, and goes back or forward to any tick of it quickly.

A tick is worked out with bots only once. After that it is played again from the nearest checkpoint, with the buttons
that the bots pressed then. A bot's plans cannot be saved, but they stay true, because a bot only ever chooses when
the match is back at the tick where it last did.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from packs.analysis.navigation.graph import Graph
from packs.base.units import TICKS_PER_SECOND
from packs.model.content import Content
from packs.playtest.map_commands import Director, Holds, steered_spawns
from packs.playtest.match import Match
from packs.playtest.playthrough.snapshots import WorldSnapshot, restore_world, save_world
from packs.playtest.script import Command, quit_tick
from packs.runtime.fighters.buttons import NONE
from packs.runtime.fighters.state import FighterState

_FIGHTER_FIELDS = tuple(field.name for field in fields(FighterState))
_read_fighter = attrgetter(*_FIGHTER_FIELDS)
# Checkpoints are a second apart, and a second more for each so many running blocks, which bounds their memory.
_BLOCKS_PER_SECOND_APART = 100


@dataclass(frozen=True, slots=True)
class _Checkpoint:
    """A match at one tick, before that tick's commands."""

    world: WorldSnapshot
    fighters: list[tuple[Any, ...]]
    holds: Holds


class _RepeatableMatch(Match):
    """A match whose bots press the same buttons when a tick is played again. It keeps no digest and no metrics."""

    def __init__(self, content: Content, **rules: Any) -> None:
        super().__init__(content, **rules)
        self.bot_buttons: list[list[int]] = []

    def step(self) -> None:
        if self.world.tick < len(self.bot_buttons):
            for bot, buttons in zip(self.bots, self.bot_buttons[self.world.tick], strict=True):
                bot.fighter.buttons = buttons
        else:
            self.steer_bots()
            self.bot_buttons.append([bot.fighter.buttons for bot in self.bots])
        self.move()


class Playback:
    """One match, which can be put at any tick. `watch` is called once for each tick, when it is first reached."""

    def __init__(
        self,
        content: Content,
        script: Sequence[Command],
        *,
        seed: int,
        bots: int,
        watch: Callable[[Match], None],
        graph: Graph | None = None,
    ) -> None:
        steered = steered_spawns(script)
        self.match = _RepeatableMatch(content, seed=seed, bots=bots, steered=steered, graph=graph)
        self._director = Director(self.match)
        self._watch = watch
        self._quit_tick = quit_tick(script)
        self._commands_by_tick: dict[int, list[Command]] = defaultdict(list)
        for command in script:
            self.add(command)
        seconds_apart = 1 + len(self.match.world.running) // _BLOCKS_PER_SECOND_APART
        self._ticks_apart = seconds_apart * TICKS_PER_SECOND
        self._checkpoints = [self._save()]
        watch(self.match)

    @property
    def played(self) -> int:
        """The latest tick that has been reached."""
        return len(self.match.bot_buttons)

    def add(self, command: Command) -> None:
        """Add a command to the script. It must not be for a tick before `played`, or steer a new fighter."""
        if command.acts:
            self._commands_by_tick[command.tick].append(command)

    def go_to(self, tick: int) -> Match:
        """Return the match at a tick. It can go back as far as tick 1."""
        world = self.match.world
        # A checkpoint lacks the signals and the values of formulas, so at least one tick must be played after it.
        nearest = min(max(tick - 1, 0) // self._ticks_apart, len(self._checkpoints) - 1)
        checkpoint = self._checkpoints[nearest]
        if not checkpoint.world.tick <= world.tick <= tick:
            self._restore(checkpoint)
        while world.tick < tick:
            self._step()
        return self.match

    def _step(self) -> None:
        """Carry out this tick's commands, and play on to the next. From the script's `quit` on, no button is held."""
        tick = self.match.world.tick
        is_new = tick == self.played
        for command in self._commands_by_tick.get(tick, ()):
            self._director.act(command)
        if tick >= self._quit_tick:
            for fighter in self.match.steered.values():
                fighter.buttons = NONE
        self._director.run_to(tick + 1)
        if not is_new:
            return
        self._watch(self.match)
        if self.played % self._ticks_apart == 0:
            self._checkpoints.append(self._save())

    def _save(self) -> _Checkpoint:
        fighters = [_read_fighter(fighter) for fighter in self.match.fighters]
        return _Checkpoint(save_world(self.match.world), fighters, self._director.save())

    def _restore(self, checkpoint: _Checkpoint) -> None:
        restore_world(self.match.world, checkpoint.world)
        self._director.restore(checkpoint.holds)
        for fighter, values in zip(self.match.fighters, checkpoint.fighters, strict=True):
            for name, value in zip(_FIGHTER_FIELDS, values, strict=True):
                setattr(fighter, name, value)
