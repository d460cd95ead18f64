"""The lowest and the highest value that a number of a map's block can have during one match."""

from packs.analysis.formula_ranges import formula_range
from packs.analysis.map_model import MapModel
from packs.model.content import BoundBlock
from packs.model.document import ByGore
from packs.model.formula import Formula


def slot_range(block: BoundBlock, behaviour: str, slot: str, model: MapModel) -> tuple[int, int]:
    """Return the lowest and the highest value of a numeric slot, at any gore level.

    A formula's true range may be narrower. Raises KeyError if the block lacks the behaviour.
    """
    bound = block.behaviour(behaviour)
    if bound is None:
        raise KeyError(behaviour)
    values = [bound.slots[slot]]
    if isinstance(bound.slots[slot], ByGore):
        values = list(bound.slots[slot].levels.values())

    inputs = dict(model.content.profile.section("inputs")["map"])
    inputs["time"] = {"min": 0, "max": model.limits["matchTicks"]}
    extremes: list[int] = []
    for value in values:
        if not isinstance(value, Formula):
            extremes.append(value)
        elif model.definition.formulas:
            extremes += formula_range(value, inputs)
        else:
            extremes.append(value.fallback)
    return min(extremes), max(extremes)
