"""A map's whole state as int64 words: what is hashed on each tick, and what a snapshot holds.

It has only what changes play, so phones of every tier and gore level agree on it. docs/runtime.md gives the layout.
"""

from collections.abc import Iterator, Sequence

from packs.engine.behaviours import BEHAVIOURS
from packs.runtime.fighters.state import FighterState
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World
from packs.runtime.state_hash import NO_INDEX, NO_VALUE, optional_word, signed, stream_words, tick_hash

# The word for `killedBy` when a fighter left the frame.
_KILLED_BY_THE_FRAME = -2
# The nodes that draw from their streams.
_RANDOM_NODES = ("chance", "pick")
_MATCH_NAMES = ("tick", "seed", "shapes", "alive", "score", "phase")
_STATUS_NAMES = (
    *("dx", "dy", "angle", "rise", "previousDx", "previousDy", "previousAngle", "previousRise"),
    *("powered", "on", "warning", "direction", "present", "spent"),
    *("touches", "touchesX", "pressed", "damage"),
)
_FIGHTER_NAMES = (
    *("spawn", "x", "y", "facing", "health", "mode", "support", "buttons", "previousButtons"),
    *("runSpeed", "xRemainder", "riseSpeed", "yRemainder", "drift", "sliding"),
    *("jumpWanted", "ticksPastEdge", "jumpedFrom", "hatchUnder", "hatchOver", "cableTravelled"),
    *("used", "ticksToNextBlow", "ticksToRespawn", "deaths", "killedBy"),
)


class MapState:
    """Reads the state of a world and its fighters, as they are when it is asked."""

    def __init__(self, world: World, fighters: Sequence[FighterState], seed: int) -> None:
        self._world = world
        self._fighters = fighters
        self._seed = signed(seed)
        self._shapes = tick_hash(shape_words(world.definition))
        content = world.definition.content
        self._block_indexes = {block.id: index for index, block in enumerate(content.blocks)}
        self._spawn_numbers = {spawn.name: number for number, spawn in enumerate(world.definition.spawns)}
        running_nodes = world.logic.running_nodes()
        self._nodes = [running_nodes[node.id] for node in content.nodes if node.id in running_nodes]

    def words(self) -> list[int]:
        world = self._world
        inputs = world.inputs
        words = [world.tick, self._seed, self._shapes, inputs["alive"], inputs["score"], inputs["phase"]]
        words += world.formula_values
        for wired, node in self._nodes:
            words.append(node.state)
            if wired.behaviour in _RANDOM_NODES:
                words += stream_words(node.stream)
            words += map(world.logic.signal, wired.outputs)
        words += map(world.logic.signal, world.logic.sinks)
        for block in world.running:
            _add_block_words(words, block)
        words.append(len(self._fighters))
        for fighter in self._fighters:
            words += self._fighter_words(fighter)
        return words

    def names(self) -> list[str]:
        """Return the name of each of the words."""
        world = self._world
        names = [f"match.{name}" for name in _MATCH_NAMES]
        names += [f"formula.{name}" for name in world.formula_names]
        for wired, _ in self._nodes:
            names.append(f"node.{wired.id}.(state)")
            if wired.behaviour in _RANDOM_NODES:
                names += [f"node.{wired.id}.(stream0)", f"node.{wired.id}.(stream1)"]
            names += [f"node.{output}" for output in wired.outputs]
        names += [f"wire.{sink}" for sink in world.logic.sinks]
        for block in world.running:
            names += [f"block.{block.id}.{name}" for name in _block_names(block)]
        names.append("match.fighters")
        for number in range(len(self._fighters)):
            names += [f"fighter.{number}.{name}" for name in _FIGHTER_NAMES]
        return names

    def _fighter_words(self, fighter: FighterState) -> list[int]:
        words = [self._spawn_numbers[fighter.spawn.name]]
        words += fighter.x, fighter.y, fighter.facing, fighter.health
        words += fighter.mode, self._index_of(fighter.support), fighter.buttons, fighter.previous_buttons
        words += fighter.run_speed, fighter.x_remainder, fighter.rise_speed, fighter.y_remainder
        words += fighter.drift, fighter.sliding
        words += fighter.jump_wanted, fighter.ticks_past_edge, optional_word(fighter.jumped_from)
        words += fighter.hatch or (NO_VALUE, NO_VALUE)
        words += fighter.cable_travelled, self._index_of(fighter.used), fighter.ticks_to_next_blow
        words += fighter.ticks_to_respawn, fighter.deaths, self._killer_word(fighter)
        return words

    def _index_of(self, block: RunningBlock | None) -> int:
        if block is None:
            return NO_INDEX
        return self._block_indexes[block.id]

    def _killer_word(self, fighter: FighterState) -> int:
        if fighter.deaths and fighter.killer is None:
            return _KILLED_BY_THE_FRAME
        return self._index_of(fighter.killer)


def shape_words(definition: MapDefinition) -> list[int]:
    """Return the frame and every block's outlines and ledges, as they are written. A list begins with its length."""
    words = list(definition.frame)
    for block in definition.blocks:
        for outlines in (block.shape.outlines, block.shape.ledges):
            words.append(len(outlines))
            for outline in outlines:
                words.append(len(outline))
                for point in outline:
                    words += point
    return words


def _add_block_words(words: list[int], block: RunningBlock) -> None:
    status = block.status
    words += status.pose
    words += block.previous_pose
    words += status.powered, status.on, status.warning, status.direction, status.present, status.spent
    # Mechanisms need only the number of touches and the sum of their places, so a state has a fixed length.
    words += len(status.touches), sum(status.touches), status.pressed, status.damage
    for name, mechanism in block.mechanisms.items():
        behaviour = BEHAVIOURS[name]
        for signal in behaviour.inputs:
            words.append(mechanism.inputs.get(signal, 0))
        for signal in behaviour.outputs:
            words.append(mechanism.outputs.get(signal, 0))
        words += mechanism.state()


def _block_names(block: RunningBlock) -> Iterator[str]:
    yield from _STATUS_NAMES
    for name, mechanism in block.mechanisms.items():
        behaviour = BEHAVIOURS[name]
        for signal in behaviour.inputs:
            yield f"{name}.in.{signal}"
        for signal in behaviour.outputs:
            yield f"{name}.out.{signal}"
        for word in mechanism.state_names:
            yield f"{name}.{word}"
