"""Sets a skin's formulas to the ends of their ranges, because its caps must hold whatever its wearer does."""

from dataclasses import replace
from typing import Any

from packs.analysis.extreme_draws import Extreme
from packs.analysis.formula_ranges import formula_range
from packs.model.content import Content
from packs.model.formula import Formula
from packs.model.traversal import map_leaf_values


def with_formulas_at(content: Content, extreme: Extreme) -> Content:
    """Return the content with each formula of its behaviours replaced by the least or the most that it can give."""
    inputs = content.profile.section("inputs")[content.kind.name]

    def extreme_of(value: Any) -> Any:
        if not isinstance(value, Formula):
            return value
        least, most = formula_range(value, inputs)
        if extreme == "high":
            return most
        return least

    blocks = []
    for block in content.blocks:
        behaviours = [
            replace(bound, slots=map_leaf_values(bound.slots, extreme_of)) for bound in block.behaviours
        ]
        blocks.append(replace(block, behaviours=tuple(behaviours)))
    return replace(content, blocks=tuple(blocks))
