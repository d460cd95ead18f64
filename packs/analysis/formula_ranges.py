"""The least and the most that a formula can give, by interval arithmetic. The true range may be narrower."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from packs.base import fixed
from packs.model.formula import OPERATIONS, Constant, Formula, Input, to_fixed
from packs.runtime.values import TimedInput

# The lowest value and the highest.
_Range = tuple[int, int]


def formula_range(formula: Formula, inputs: Mapping[str, Mapping[str, Any]]) -> _Range:
    """Return the lowest and the highest value of a formula, in stored units.

    `inputs` holds the inputs that the profile declares for the document's kind.
    """

    def range_of_leaf(leaf: Constant | Input) -> _Range:
        if isinstance(leaf, Constant):
            return leaf.value, leaf.value
        if isinstance(leaf, TimedInput):
            return to_fixed(leaf.waveform.low, leaf.unit), to_fixed(leaf.waveform.high, leaf.unit)
        return _range_of_input(leaf, inputs[leaf.name])

    low, high = formula.fold(range_of_leaf, _range_of_operation)
    return formula.stored(low), formula.stored(high)


def _range_of_input(leaf: Input, declared: Mapping[str, Any]) -> _Range:
    """Return the range that the profile declares for an input. An end that it leaves open is the widest possible."""
    low = fixed.LOWEST
    if declared.get("min") is not None:
        low = to_fixed(declared["min"], leaf.unit)
    high = fixed.HIGHEST
    if declared.get("max") is not None:
        high = to_fixed(declared["max"], leaf.unit)
    return low, high


def _range_of_operation(name: str, operands: list[_Range]) -> _Range:
    """Return the range of an operation's result, given the range of each operand."""
    calculate = OPERATIONS[name].function
    values_to_try = [_values_to_try(low, high) for low, high in operands]
    results = [calculate(*arguments) for arguments in product(*values_to_try)]
    return min(results), max(results)


def _values_to_try(low: int, high: int) -> set[int]:
    """Return the values of an operand at which a result can be at its lowest or highest.

    On either side of zero, every operation only rises or only falls with each operand. So they are the two ends of the
    range, and the values next to zero.
    """
    values = {low, high}
    for near_zero in (-1, 0, 1):
        if low <= near_zero <= high:
            values.add(near_zero)
    return values
