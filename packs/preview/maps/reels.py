"""Shows a map over time, by playing one match as far as it is asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from packs.analysis.navigation.graph import Graph
from packs.base.findings import Refusal
from packs.base.units import TICKS_PER_SECOND
from packs.engine.specs import GoreLevel
from packs.model.content import BoundBehaviour, Content
from packs.model.document import ByGore
from packs.playtest.map_commands import ACTIONS, Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.playback import Playback
from packs.playtest.scenarios import mistakes_in_commands
from packs.playtest.script import Command, parse_script, quit_tick
from packs.playtest.signal_log import Change, SignalLog
from packs.preview.maps.cameras import TrailPoint
from packs.preview.maps.scenes import MapScenes, facing_the_middle
from packs.preview.reel import CameraMode, Options, Reel
from packs.preview.scene import Scene
from packs.runtime.maps.world import World

_DEFAULT_LENGTH = 8 * TICKS_PER_SECOND
_PAUSE_AT_END = TICKS_PER_SECOND // 2


def reel(content: Content, options: Options) -> Reel:
    """Return the reel of a map, which can give a scene for any tick. With a script, it covers that script."""
    script = parse_script(options.commands, ACTIONS, options.max_commands)
    _check_names(content, script)
    shown = ShownMatch(content, options, script)
    start = 0
    length = _DEFAULT_LENGTH
    if script:
        start = script[0].tick
        length = min(script[-1].tick, quit_tick(script)) - start + _PAUSE_AT_END
    return Reel(
        length=length,
        start=start,
        poster=start,
        scene=shown.scene,
        endless=True,
        signals=shown.signals,
        inputs=shown.inputs,
        states=shown.states,
        changes=shown.changes,
    )


def _check_names(content: Content, script: list[Command]) -> None:
    """Raise a Refusal if any command names something that the map lacks, even one after the moment that is shown."""
    acting = [command for command in script if command.acts]
    if not acting:
        return
    findings = mistakes_in_commands(Director(Match(content, bots=0)), acting)
    if findings:
        raise Refusal(*findings)


class ShownMatch:
    """A match that gives its scene and its signals at any tick. Give `graph` if its bots have one already."""

    def __init__(
        self, content: Content, options: Options, script: Sequence[Command], graph: Graph | None = None
    ) -> None:
        self._content = content
        self._options = options
        self._script = script
        self._graph = graph
        self._scenes = MapScenes(content, options)
        self._trail: list[TrailPoint] = []
        self._log = SignalLog()
        wires = content.document.wires
        self._wired_ids = sorted({wire.target.owner for wire in wires})

    @cached_property
    def playback(self) -> Playback:
        """The match with its bots."""
        options = self._options
        return Playback(
            self._at_gore_level,
            self._script,
            seed=options.seed,
            bots=options.bots,
            watch=self._watch,
            graph=self._graph,
        )

    def set_camera(self, cam: CameraMode) -> None:
        """Show the same match by another camera."""
        self._options = replace(self._options, cam=cam)

    def scene(self, tick: int) -> Scene:
        """Return the scene at a tick."""
        match = self._match_at(tick)
        if self._options.cam != "follow":
            return self._scenes.scene(match)
        if tick == 0:
            return self._scenes.scene(match, [_followed_point(match)])
        return self._scenes.scene(match, self._trail[: tick + 1])

    def signals(self, tick: int) -> dict[str, int]:
        """Return the value of every signal at a tick."""
        return self._match_at(tick).world.logic.signals()

    def inputs(self, tick: int) -> dict[str, int]:
        """Return what formulas read at a tick."""
        return dict(self._match_at(tick).world.inputs)

    def states(self, tick: int) -> dict[str, int]:
        """Return each node's state at a tick, and whether each wired block is powered."""
        world = self._match_at(tick).world
        states = self._power_of_blocks(world)
        for node_id, (_, node) in world.logic.running_nodes().items():
            states[node_id] = int(node.state)
        return states

    def changes(self, first_tick: int, last_tick: int) -> list[Change]:
        """Return the changes of signals and of blocks' power from one tick to another, both included."""
        log = self._log
        if last_tick == 0:
            log = SignalLog()
            log.note(0, self._logged_values(self._opening.world))
        elif last_tick > self.playback.played:
            self.playback.go_to(last_tick)
        return log.between(first_tick, last_tick)

    @cached_property
    def _at_gore_level(self) -> Content:
        return at_gore_level(self._content, self._options.gore)

    @cached_property
    def _opening(self) -> Match:
        """The match at tick 0. It has no bots, since they need the navigation graph, which is slow to build."""
        steered = steered_spawns(self._script)
        return Match(self._at_gore_level, seed=self._options.seed, bots=0, steered=steered)

    def _match_at(self, tick: int) -> Match:
        if tick == 0:
            return self._opening
        return self.playback.go_to(tick)

    def _watch(self, match: Match) -> None:
        self._trail.append(_followed_point(match))
        if self._wired_ids:
            self._log.note(match.world.tick, self._logged_values(match.world))

    def _logged_values(self, world: World) -> dict[str, int]:
        return world.logic.signals() | self._power_of_blocks(world)

    def _power_of_blocks(self, world: World) -> dict[str, int]:
        """Return 1 for each block with a wired input that is told to run or to be open, and 0 for the others."""
        power = {}
        for block_id in self._wired_ids:
            block = world.by_id.get(block_id)
            if block and "power" in block.mechanisms:
                power[block_id] = int(block.status.powered)
        return power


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
