"""A skin's caps must hold whatever its wearer does, so its formulas are taken at the ends of their ranges."""

from dataclasses import replace
from typing import Any

from packs.analysis.extreme_draws import Extreme
from packs.analysis.formula_ranges import formula_range
from packs.model.content import Content
from packs.model.formula import Formula
from packs.model.traversal import mapped


def with_formulas_at(content: Content, extreme: Extreme) -> Content:
    """With each formula of its behaviours replaced by the least, or the most, that it can come to."""
    inputs = content.profile.section("inputs")[content.document.kind]

    def fixed(value: Any) -> Any:
        return formula_range(value, inputs)[extreme == "high"] if isinstance(value, Formula) else value

    parts = (
        replace(part, behaviours=tuple(replace(b, slots=mapped(b.slots, fixed)) for b in part.behaviours))
        for part in content.blocks
    )
    return replace(content, blocks=tuple(parts))
