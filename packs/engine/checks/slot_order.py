"""Two slots that every built-in block keeps in order, such as a box's left and right, must stay so."""

import operator
from collections.abc import Iterator

from packs.engine.checks.builtin_usage import uses_of
from packs.engine.checks.slot_types import SlotMismatch, missing_relation, relates
from packs.engine.specs import Binding, BlockSpec, bounds

_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def check_order(spec: BlockSpec, binding: Binding) -> Iterator[SlotMismatch]:
    bound = binding.params.keys() | binding.constants.keys()
    for left, sign, right in _usual_orders(binding.use):
        if not {left, right} <= bound:
            continue
        if all(_ORDERS[sign](a, b) for a in _ends(spec, binding, left) for b in _ends(spec, binding, right)):
            continue
        if left in binding.constants or right in binding.constants:
            hint = "Change the constant, or the range of the parameter."
            yield SlotMismatch(f"its behaviour needs {left} {sign} {right}", hint)
        elif not relates(spec.relations, relation := (binding.params[left], sign, binding.params[right])):
            yield missing_relation(relation)


def _usual_orders(behaviour: str) -> list[tuple[str, str, str]]:
    """As relations between slots."""
    uses, orders = uses_of(behaviour), []
    for spec, binding in uses:
        slot_of = {param: slot for slot, param in binding.params.items()}
        orders += [
            (slot_of[left], sign, slot_of[right])
            for left, sign, right in spec.relations
            if left in slot_of and right in slot_of and sign in _ORDERS
        ]
    return [order for order in dict.fromkeys(orders) if all(_keeps(*use, order) for use in uses)]


def _keeps(spec: BlockSpec, binding: Binding, order: tuple[str, str, str]) -> bool:
    left, sign, right = order
    if left not in binding.params or right not in binding.params:
        return True
    return relates(spec.relations, (binding.params[left], sign, binding.params[right]))


def _ends(spec: BlockSpec, binding: Binding, slot: str) -> tuple[int, ...]:
    if slot in binding.constants:
        return (binding.constants[slot],)
    return bounds(spec.params[binding.params[slot]])
