"""Shows a map over time, by playing one match as far as it is asked for."""

from collections import deque
from dataclasses import replace

from packs.base.findings import Refusal
from packs.base.units import TICKS_PER_SECOND
from packs.engine.specs import GoreLevel
from packs.model.content import BoundBehaviour, Content
from packs.model.document import ByGore
from packs.playtest.map_commands import ACTIONS, Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.scenarios import mistakes_in_commands
from packs.playtest.script import Command, parse_script, quit_tick
from packs.preview.maps.cameras import TrailPoint
from packs.preview.maps.scenes import MapScenes, facing_the_middle
from packs.preview.reel import Options, Reel
from packs.preview.scene import Scene
from packs.runtime.fighters.buttons import NONE

_DEFAULT_LENGTH = 8 * TICKS_PER_SECOND
_PAUSE_AT_END = TICKS_PER_SECOND // 2


def reel(content: Content, options: Options) -> Reel:
    """Return the reel of a map, which can give a scene for any tick. With a script, it covers that script."""
    script = parse_script(options.commands, ACTIONS)
    _check_names(content, script)
    playback = _Playback(content, options, script)
    start = 0
    length = _DEFAULT_LENGTH
    if script:
        start = script[0].tick
        length = min(script[-1].tick, quit_tick(script)) - start + _PAUSE_AT_END
    return Reel(
        length=length, start=start, poster=start, scene=playback.scene, endless=True, signals=playback.signals
    )


def _check_names(content: Content, script: list[Command]) -> None:
    """Raise a Refusal if any command names something that the map lacks, even one after the moment that is shown."""
    acting = [command for command in script if command.acts]
    if not acting:
        return
    findings = mistakes_in_commands(Director(Match(content, bots=0)), acting)
    if findings:
        raise Refusal(*findings)


class _Playback:
    """Plays a match up to each tick that is asked for, and starts it again to go back."""

    def __init__(self, content: Content, options: Options, script: list[Command]) -> None:
        self._content = at_gore_level(content, options.gore)
        self._options = options
        self._scenes = MapScenes(content, options)
        self._script = [command for command in script if command.acts]
        self._quit_tick = quit_tick(script)
        self._director: Director | None = None
        self._commands_left: deque[Command] = deque()
        self._trail: list[TrailPoint] = []

    def scene(self, tick: int) -> Scene:
        """Return the scene at a tick."""
        match = self._play_to(tick)
        if self._options.cam == "follow":
            return self._scenes.scene(match, self._trail)
        return self._scenes.scene(match)

    def signals(self, tick: int) -> dict[str, int]:
        """Return the value of every signal at a tick."""
        return self._play_to(tick).world.logic.signals()

    def _play_to(self, tick: int) -> Match:
        """Return the match as it is at a tick."""
        director = self._director
        if director is None or not _can_continue(director.match, tick):
            director = self._start_match(with_bots=tick > 0)
        match = director.match
        while match.world.tick < tick:
            self._carry_out_commands(director)
            director.run_to(match.world.tick + 1)
            self._trail.append(_followed_point(match))
        return match

    def _carry_out_commands(self, director: Director) -> None:
        """Act on the commands that are due. At the script's `quit`, every fighter lets go of its buttons."""
        tick = director.world.tick
        while self._commands_left and self._commands_left[0].tick <= tick:
            director.act(self._commands_left.popleft())
        if tick >= self._quit_tick:
            for fighter in director.match.steered.values():
                fighter.buttons = NONE

    def _start_match(self, *, with_bots: bool) -> Director:
        """Start a new match. Bots need the navigation graph, which a still of tick 0 can do without."""
        bots = 0
        if with_bots:
            bots = self._options.bots
        match = Match(self._content, seed=self._options.seed, bots=bots, steered=steered_spawns(self._script))
        self._director = Director(match)
        self._commands_left = deque(self._script)
        self._trail = [_followed_point(match)]
        return self._director


def _can_continue(match: Match, tick: int) -> bool:
    """Return whether a match can be played on to a tick.

    A match only runs forward, and one that is still at tick 0 was started without bots.
    """
    if match.world.tick == 0:
        return tick == 0
    return tick >= match.world.tick


def at_gore_level(content: Content, gore: GoreLevel) -> Content:
    """Return the content with one gore level's value in each slot that has a value for each level.

    Play is the same at every level, so the simulation takes no level. Only the colours of blocks may differ.
    """
    blocks = []
    for block in content.blocks:
        behaviours = tuple(_behaviour_at_gore_level(behaviour, gore) for behaviour in block.behaviours)
        blocks.append(replace(block, behaviours=behaviours))
    return replace(content, blocks=tuple(blocks))


def _behaviour_at_gore_level(behaviour: BoundBehaviour, gore: GoreLevel) -> BoundBehaviour:
    """Return a behaviour with one gore level's value in each slot that has a value for each level."""
    slots = dict(behaviour.slots)
    for name, value in behaviour.slots.items():
        if isinstance(value, ByGore):
            slots[name] = value.levels[gore]
    return replace(behaviour, slots=slots)


def _followed_point(match: Match) -> TrailPoint:
    """Return what the camera follows: the first fighter, or else the first spawn, or the middle of the map."""
    if match.fighters:
        fighter = match.fighters[0]
        return TrailPoint(fighter.x, fighter.y, fighter.facing)
    definition = match.world.definition
    x, y = definition.frame.middle
    if definition.spawns:
        x = definition.spawns[0].x
        y = definition.spawns[0].y
    return TrailPoint(x, y, facing_the_middle(x, definition.frame))
