"""What the built-in blocks give each behaviour.

The gate, the simulation and the previews are written and tested for that much, so another profile may give a
behaviour no more.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from packs.engine.loading import builtin_profile
from packs.engine.specs import Binding, BlockSpec, Param

Use = tuple[BlockSpec, Binding]


def uses_of(behaviour: str) -> list[Use]:
    return _uses().get(behaviour, [])


def params_for(behaviour: str, slot: str) -> list[Param]:
    """The parameters that are bound to a slot, each with the effect that it has in its block."""
    return [
        with_effect(spec.params[binding.params[slot]], spec)
        for spec, binding in uses_of(behaviour)
        if slot in binding.params
    ]


def with_effect(param: Param, owner: BlockSpec | Param) -> Param:
    return param if param.effect else replace(param, effect=owner.effect)


@cache
def _uses() -> Mapping[str, list[Use]]:
    uses = defaultdict(list)
    for spec, _ in builtin_profile().every_spec():
        for binding in spec.behaviours:
            uses[binding.use].append((spec, binding))
    return uses
