"""A map as the analysis sees it: its definition, with the worst case of each formula that safety depends on."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from packs.analysis.formula_ranges import formula_range
from packs.analysis.opening_ground import find_opening_ground
from packs.analysis.spatial_index import SpatialIndex
from packs.analysis.step_budget import Budget
from packs.model.content import Content
from packs.model.formula import Formula
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock

# What the gate relies on must hold all through a match, so these slots count as the worst that a formula can give.
_WORST_CASES: Mapping[str, Mapping[str, Callable[[tuple[int, int]], int]]] = {
    "cycle": {"warn": min},
    "rise": {"warn": min},
    "launch": {"height": min},
    "sensor": {"hold": min},
    "force": {"pushY": min, "gravity": max},
}
# The steps that each corner of an outline costs, beside one for each other corner.
_STEPS_PER_CORNER = 16


class MapModel:
    """The facts about a map that every analysis starts from, and the budget that they all spend.

    Its blocks are for reasoning only. A match runs `definition`, whose formulas have their true values.
    """

    def __init__(self, content: Content, *, formulas: bool = True, budget: Budget | None = None) -> None:
        self.content = content
        self.budget = budget or Budget()
        self.definition = MapDefinition(content, formulas=formulas)
        self.fighter = self.definition.fighter
        self.frame = self.definition.frame
        self.spawns = self.definition.spawns
        self.limits: Mapping[str, int] = content.profile.section("limits")["map"]
        for block in self.definition.blocks:
            self.budget.spend(_steps_to_model(block.shape))
        self.blocks = tuple(self._at_worst(block) for block in self.definition.blocks)
        self.by_id = {block.id: block for block in self.blocks}
        self._wired_inputs = frozenset(str(wire.target) for wire in content.document.wires)

    @property
    def size(self) -> str:
        """The map's class of size: the one that its frame declares, or else the smallest that it fits."""
        declared: str | None = self.having("frame")[0].slots["frame"]["size"]
        if declared:
            return declared
        for size in ("small", "medium"):
            if self.frame.width <= self.limits[f"{size}Width"]:
                return size
        return "large"

    def having(self, behaviour: str) -> list[StaticBlock]:
        """Return the blocks that have a behaviour, in the document's order."""
        return [block for block in self.blocks if behaviour in block.slots]

    @cached_property
    def bodies(self) -> SpatialIndex[StaticBlock]:
        """The blocks that bear a fighter, indexed by where they are written."""
        entries = [(block.shape.bounds, block) for block in self.having("body")]
        return SpatialIndex(entries, self.budget)

    @cached_property
    def opening_ground(self) -> frozenset[str]:
        """The ids of the bodies under spawns that can change, but that stand still while the match opens."""
        return find_opening_ground(self.definition, self.limits["graceTicks"], self.budget)

    def is_wired(self, block: StaticBlock, behaviour: str, *signals: str) -> bool:
        """Return whether a wire leads into any of these signals of a block's behaviour."""
        return any(block.port(behaviour, signal) in self._wired_inputs for signal in signals)

    def _at_worst(self, block: StaticBlock) -> StaticBlock:
        """Return the block with each formula in `_WORST_CASES` at the worst value that it can give."""
        if not self.definition.formulas:
            return block
        inputs = self.content.profile.section("inputs")["map"]
        slots = dict(block.slots)
        for behaviour in block.slots:
            for name, worst_of in _WORST_CASES.get(behaviour, {}).items():
                value = block.behaviour(behaviour).slots[name]
                if isinstance(value, Formula):
                    slots[behaviour] = {**slots[behaviour], name: worst_of(formula_range(value, inputs))}
        return replace(block, slots=slots)


def _steps_to_model(shape: Shape) -> int:
    steps = 0
    for outline in shape.outlines + shape.ledges:
        steps += len(outline) * (len(outline) + _STEPS_PER_CORNER)
    return steps
