"""What a map's wires and formulas connect: which blocks a fighter can work, and what each of those can change."""

from collections import defaultdict
from functools import cached_property

from packs.analysis.block_facts import MET_BY_FIGHTERS, fighters_can_break
from packs.analysis.flood_fill import flood_fill
from packs.model.formula import formulas_in
from packs.model.graph import node_behaviour
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World

# The behaviours that give a signal when a fighter does something to their block.
_WORKED_BY_FIGHTERS = ("sensor", "break", "supply", "launch", "teleport")
# Stands for the match's phase, which timelines set and which formulas and `match` nodes read.
_PHASE = "(phase)"
# No more presses than this are tried on one switch.
_MAX_PRESSES = 10


class Wiring:
    """The paths along which one block or node can act on another."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._content = world.definition.content
        self._acts_on: dict[str, list[str]] = defaultdict(list)
        # Whether something can change with time alone, while no block or node shows any sign of it.
        self.follows_the_clock = False
        for wire in self._content.document.wires:
            self._acts_on[wire.source.owner].append(wire.target.owner)
        self._add_formulas()
        self._add_nodes()

    @cached_property
    def triggers(self) -> list[RunningBlock]:
        """The blocks that a fighter can work, and that then change something that fighters can meet."""
        triggers = []
        for block in self._world.blocks:
            if _can_be_worked(block) and self.blocks_changed_by(block):
                triggers.append(block)
        return triggers

    def blocks_changed_by(self, trigger: RunningBlock) -> list[RunningBlock]:
        """Return the bodies, hazards, forces and portals that a block's signals can reach."""
        changed = []
        for owner in self._downstream(trigger.id):
            block = self._world.by_id.get(owner)
            if block and block.slots.keys() & MET_BY_FIGHTERS:
                changed.append(block)
        return changed

    def presses_that_matter(self, trigger: RunningBlock) -> int:
        """Return how many times to work a block to see all that it can do: more if it feeds a counter or a machine."""
        if _works_only_once(trigger):
            return 1
        downstream = self._downstream(trigger.id)
        for node in self._content.nodes:
            behaviour = node_behaviour(node)
            if node.id in downstream and behaviour and behaviour.name in ("counter", "machine"):
                return _MAX_PRESSES
        return 2

    def _downstream(self, start: str) -> dict[str, None]:
        """Return the ids that a block's signals reach, in the order in which they are found."""
        return flood_fill(self._acts_on[start], lambda owner: self._acts_on[owner])

    def _add_formulas(self) -> None:
        for block in self._world.blocks:
            if "schedule" in block.slots:
                self._acts_on[block.id].append(_PHASE)
            for formula in formulas_in(block.static.bound.p):
                for node in formula.inputs:
                    self.follows_the_clock |= node.key == "time"
                    if node.key == "phase":
                        self._acts_on[_PHASE].append(block.id)
                    for source in node.ids:
                        self._acts_on[source].append(block.id)

    def _add_nodes(self) -> None:
        for node in self._content.nodes:
            behaviour = node_behaviour(node)
            if behaviour is None:
                continue
            self.follows_the_clock |= behaviour.name in ("tick", "chance", "pick")
            if behaviour.name == "match":
                self._acts_on[_PHASE].append(node.id)


def _works_only_once(block: RunningBlock) -> bool:
    slots = block.slots
    if "break" in slots:
        return slots["break"]["respawn"] is None
    return "sensor" in slots and slots["sensor"]["mode"] == "once"


def _can_be_worked(block: RunningBlock) -> bool:
    slots = block.slots
    if "break" in slots and not fighters_can_break(block.static):
        return False
    return any(name in slots for name in _WORKED_BY_FIGHTERS)
