"""The least and the most that a formula can give, by interval arithmetic. The true range may be narrower."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from packs.base import fixed
from packs.model.formula import OPERATIONS, Constant, Formula, Input, to_fixed
from packs.runtime.values import TimedInput

_Range = tuple[int, int]


def formula_range(formula: Formula, inputs: Mapping[str, Mapping[str, Any]]) -> _Range:
    """In stored units. `inputs` is what the profile declares for the document's kind."""

    def leaf(node: Constant | Input) -> _Range:
        if isinstance(node, Constant):
            return node.value, node.value
        if isinstance(node, TimedInput):
            return to_fixed(node.waveform.low, node.unit), to_fixed(node.waveform.high, node.unit)
        low, high = (inputs[node.name].get(bound) for bound in ("min", "max"))
        return (
            fixed.LOWEST if low is None else to_fixed(low, node.unit),
            fixed.HIGHEST if high is None else to_fixed(high, node.unit),
        )

    low, high = formula.fold(leaf, _operate)
    return formula.stored(low), formula.stored(high)


def _operate(name: str, operands: list[_Range]) -> _Range:
    # Every operation is monotonic in each operand on either side of zero, so its extremes are at these points.
    points = ({low, high, *(near for near in (-1, 0, 1) if low <= near <= high)} for low, high in operands)
    results = [OPERATIONS[name][1](*each) for each in product(*points)]
    return min(results), max(results)
