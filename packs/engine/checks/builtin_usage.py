"""Looks up how the built-in blocks use each behaviour.

The gate, the simulation and the previews are written and tested only for the values that built-in blocks can give
a behaviour. So another profile may give it nothing more.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from packs.engine.loading import builtin_profile
from packs.engine.specs import Binding, BlockSpec, Param


class BuiltinUse(NamedTuple):
    """A built-in block, and its binding of one behaviour."""

    spec: BlockSpec
    binding: Binding


def builtin_uses(behaviour: str) -> list[BuiltinUse]:
    """Return every binding of this behaviour in the built-in profile."""
    return _uses_by_behaviour().get(behaviour, [])


def builtin_params_for_slot(behaviour: str, slot: str) -> list[Param]:
    """Return the built-in parameters that are bound to a slot, each with the effect that it has in its block."""
    params = []
    for spec, binding in builtin_uses(behaviour):
        if slot in binding.params:
            param = spec.params[binding.params[slot]]
            params.append(inherit_effect(param, spec))
    return params


def inherit_effect(param: Param, owner: BlockSpec | Param) -> Param:
    """Return the parameter with its owner's effect, unless it has an effect of its own."""
    if param.effect:
        return param
    return replace(param, effect=owner.effect)


@cache
def _uses_by_behaviour() -> Mapping[str, list[BuiltinUse]]:
    uses = defaultdict(list)
    for spec, _ in builtin_profile().every_spec():
        for binding in spec.behaviours:
            uses[binding.use].append(BuiltinUse(spec, binding))
    return uses
