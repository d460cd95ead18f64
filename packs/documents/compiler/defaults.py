"""Prepares a compiled block for use: fills in the profile's defaults, and binds the block's behaviours."""

from collections.abc import Mapping
from typing import Any

from packs.documents.compiler.values import compiled_default
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.profile import Profile
from packs.engine.specs import Binding, BlockSpec, Param
from packs.model.content import BoundBehaviour, BoundBlock
from packs.model.document import Block, ByGore


def spec_of(block: Block, profile: Profile) -> BlockSpec:
    """Return the spec of a block or node. For a type that has modes, return the spec of the block's mode."""
    spec = profile.blocks.get(block.type) or profile.nodes[block.type]
    if not spec.tag:
        return spec
    default_mode = spec.params[spec.tag].default
    return spec.modes[block.p.get(spec.tag, default_mode)]


def bind_block(block: Block, path: str, profile: Profile) -> BoundBlock:
    """Return the block with its defaults filled in at every depth, and its behaviours bound."""
    spec = spec_of(block, profile)
    values = _fill_fields(spec.params, block.p, profile)
    behaviours = tuple(_bind_behaviour(binding, values) for binding in spec.behaviours)
    return BoundBlock(id=block.id, path=path, spec=spec, p=values, behaviours=behaviours, gore=block.gore)


def _bind_behaviour(binding: Binding, values: Mapping[str, Any]) -> BoundBehaviour:
    """Give each slot of a behaviour its value: the block's parameter, the profile's constant, or its default."""
    slots = {name: slot.default for name, slot in BEHAVIOURS[binding.use].slots.items()}
    slots.update(binding.constants)
    for slot_name, param_name in binding.params.items():
        if values[param_name] is not None:
            slots[slot_name] = values[param_name]
    return BoundBehaviour(name=binding.use, slots=slots, ports=binding.ports, params=binding.params)


def _fill_fields(params: Mapping[str, Param], values: Mapping[str, Any], profile: Profile) -> dict[str, Any]:
    """Return a value for every parameter, using the default where `values` has none."""
    filled = {}
    for name, param in params.items():
        if name in values:
            filled[name] = _fill_value(param, values[name], profile)
        else:
            filled[name] = _fill_value(param, compiled_default(param, profile), profile)
    return filled


def _fill_value(param: Param, value: Any, profile: Profile) -> Any:
    """Return the value with defaults filled into every record, union and keyframe inside it."""
    if value is None:
        return None
    if isinstance(value, ByGore):
        return ByGore({level: _fill_value(param, inner, profile) for level, inner in value.levels.items()})
    match param.type:
        case "record" | "union":
            return _fill_fields(param.fields_of(value), value, profile)
        case "keyframes":
            return tuple(_fill_fields(param.fields, keyframe, profile) for keyframe in value)
        case "list":
            assert param.of is not None
            return tuple(_fill_value(param.of, item, profile) for item in value)
        case _:
            return value
