"""Checks that a block keeps two slots in order if every built-in block does, such as a box's left and right."""

import operator
from collections.abc import Iterator
from itertools import product

from packs.engine.checks.builtin_usage import BuiltinUse, builtin_uses
from packs.engine.checks.slot_types import SlotMismatch, has_relation, missing_relation
from packs.engine.specs import Binding, BlockSpec, Relation, bounds

_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def check_slot_order(spec: BlockSpec, binding: Binding) -> Iterator[SlotMismatch]:
    """Report each pair of slots that this binding could fill in the wrong order."""
    bound_slots = binding.params.keys() | binding.constants.keys()
    for order in _required_orders(binding.use):
        left, sign, right = order
        if left not in bound_slots or right not in bound_slots:
            continue
        if _ranges_ensure_order(spec, binding, order):
            continue

        if left in binding.constants or right in binding.constants:
            hint = "Change the constant, or the range of the parameter."
            yield SlotMismatch(f"its behaviour needs {left} {sign} {right}", hint)
            continue
        relation = (binding.params[left], sign, binding.params[right])
        if not has_relation(spec.relations, relation):
            yield missing_relation(relation)


def _required_orders(behaviour: str) -> list[Relation]:
    """Return the relations between a behaviour's slots that every built-in block keeps."""
    uses = builtin_uses(behaviour)
    declared_orders = []
    for spec, binding in uses:
        slot_by_param = {param: slot for slot, param in binding.params.items()}
        for left, sign, right in spec.relations:
            if sign in _COMPARISONS and left in slot_by_param and right in slot_by_param:
                declared_orders.append((slot_by_param[left], sign, slot_by_param[right]))

    required = []
    for order in dict.fromkeys(declared_orders):
        if all(_keeps_order(use, order) for use in uses):
            required.append(order)
    return required


def _keeps_order(use: BuiltinUse, order: Relation) -> bool:
    """Return whether a built-in block declares this order between two slots, or does not bind both to parameters."""
    left, sign, right = order
    params = use.binding.params
    if left not in params or right not in params:
        return True
    return has_relation(use.spec.relations, (params[left], sign, params[right]))


def _ranges_ensure_order(spec: BlockSpec, binding: Binding, order: Relation) -> bool:
    """Return whether the order holds for all the values that the two slots can have, even without a relation."""
    left, sign, right = order
    compare = _COMPARISONS[sign]
    pairs = product(_extreme_values(spec, binding, left), _extreme_values(spec, binding, right))
    return all(compare(left_value, right_value) for left_value, right_value in pairs)


def _extreme_values(spec: BlockSpec, binding: Binding, slot: str) -> tuple[int, ...]:
    """Return a slot's constant, or the lowest and highest value of its parameter."""
    if slot in binding.constants:
        return (binding.constants[slot],)
    return bounds(spec.params[binding.params[slot]])
