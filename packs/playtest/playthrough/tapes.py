"""Plays back the blocks that run like clockwork, so that a rehearsal need not step them.

Such a block depends on nothing but the tick. It is run once, on its own, and only as far as a fighter near it asks.
A tick of a rehearsal then costs the same on a map with ten times as many lifts.
"""

from typing import NamedTuple

from packs.analysis.block_facts import MET_BY_FIGHTERS, fighters_can_break
from packs.analysis.content_facts import (
    connected_ids,
)
from packs.playtest.playthrough.repetition import LASTING_TICKS, keeps_moving, repeats_soon
from packs.runtime.fighters.surroundings import Surroundings
from packs.runtime.maps.geometry import Box, Pose
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.maps.world import World


class _Frame(NamedTuple):
    """All that a fighter can tell of a block on one tick."""

    pose: Pose
    on: bool
    warning: bool
    present: bool


class TapedSurroundings(Surroundings):
    """Surroundings that bring a clockwork block up to date when a fighter looks at it."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._world = world
        self._recorders: dict[RunningBlock, RunningBlock] = {}
        self._tapes: dict[RunningBlock, list[_Frame]] = {}
        # The blocks that the world must step, because fighters, wires or formulas act on them, or they change for good.
        self.stepped: list[RunningBlock] = []
        # The blocks that can be different for a fighter from one tick to another.
        self.varying: set[RunningBlock] = set()
        # Set whenever a fighter looks at one of those. Whoever reads it clears it.
        self.saw_varying = False

        connected = connected_ids(world.definition.content)
        for block in world.running:
            if block.id in connected or not _is_clockwork(block.static):
                self.stepped.append(block)
                if block.slots.keys() & MET_BY_FIGHTERS:
                    self.varying.add(block)
                continue
            self._tapes[block] = []
            if keeps_moving(block.static) or block.static.cycles:
                self.varying.add(block)
        for block in world.blocks:
            if block.id in connected and not block.mechanisms:
                self.varying.add(block)

    def is_taped(self, block: RunningBlock) -> bool:
        return block in self._tapes

    def varies_within(self, box: Box) -> bool:
        """Return whether anything that changes with time can ever touch a box."""
        self.saw_varying = False
        self.pieces_within(*box)
        self.felt_by(box)
        return self.saw_varying

    def look_at(self, block: RunningBlock) -> None:
        """Bring a clockwork block up to this tick, and note whether the block is one that varies."""
        if block not in self.varying:
            # Nothing steps it, so nothing else forgets its touches.
            if block in self._tapes:
                block.status.touches.clear()
            return
        self.saw_varying = True
        tape = self._tapes.get(block)
        if tape is None:
            return
        tick = self._world.tick
        if tick >= len(tape):
            self._record(block, tape, tick)
        status = block.status
        status.pose, status.on, status.warning, status.present = tape[tick]
        status.touches.clear()
        block.previous_pose = tape[max(tick - 1, 0)].pose

    def _record(self, block: RunningBlock, tape: list[_Frame], last_tick: int) -> None:
        """Run a copy of a block, and add each tick to its tape, up to `last_tick`."""
        if block not in self._recorders:
            self._recorders[block] = RunningBlock(block.static, self._world.definition)
        recorder = self._recorders[block]
        status = recorder.status
        while len(tape) <= last_tick:
            if tape:
                recorder.step()
            tape.append(_Frame(status.pose, status.on, status.warning, status.present))


def _is_clockwork(block: StaticBlock) -> bool:
    """Return whether a block with no wires or formulas ignores fighters, and stays as it is or soon repeats."""
    slots = block.slots
    if not block.shape or block.motion == "tilt" or fighters_can_break(block):
        return False
    if "teleport" in slots and slots["teleport"]["cooldown"]:
        return False
    for timer in ("cycle", "rise"):
        if timer in slots and slots[timer]["delay"] >= LASTING_TICKS:
            return False
    return repeats_soon(block) or not (keeps_moving(block) or block.cycles)
