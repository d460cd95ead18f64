"""A compiled block opened against its profile: defaults filled in, and behaviours bound."""

from collections.abc import Mapping
from typing import Any

from packs.documents.compiler.values import default_of
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.profile import Profile
from packs.engine.specs import Binding, BlockSpec, Param
from packs.model.content import BoundBehaviour, BoundBlock
from packs.model.document import Block, ByGore


def spec_of(block: Block, profile: Profile) -> BlockSpec:
    """The spec of the block's own mode."""
    spec = profile.blocks.get(block.type) or profile.nodes[block.type]
    return spec.modes[block.p.get(spec.tag, spec.params[spec.tag].default)] if spec.tag else spec


def part_of(block: Block, path: str, profile: Profile) -> BoundBlock:
    spec = spec_of(block, profile)
    p = _filled_fields(spec.params, block.p, profile)
    behaviours = tuple(_bind(binding, p) for binding in spec.behaviours)
    return BoundBlock(id=block.id, path=path, spec=spec, p=p, behaviours=behaviours, gore=block.gore)


def _bind(binding: Binding, p: Mapping[str, Any]) -> BoundBehaviour:
    slots = {name: slot.default for name, slot in BEHAVIOURS[binding.use].slots.items()}
    slots |= binding.constants
    slots |= {slot: p[name] for slot, name in binding.params.items() if p[name] is not None}
    return BoundBehaviour(name=binding.use, slots=slots, ports=binding.ports, params=binding.params)


def _filled_fields(
    params: Mapping[str, Param], values: Mapping[str, Any], profile: Profile
) -> dict[str, Any]:
    return {
        name: _filled(param, values[name] if name in values else default_of(param, profile), profile)
        for name, param in params.items()
    }


def _filled(param: Param, value: Any, profile: Profile) -> Any:
    if value is None:
        return None
    if isinstance(value, ByGore):
        return ByGore({level: _filled(param, each, profile) for level, each in value.levels.items()})
    match param.type:
        case "record":
            return _filled_fields(param.fields, value, profile)
        case "union":
            return _filled_fields(param.variants[value[param.tag]].params, value, profile)
        case "keyframes":
            return tuple(_filled_fields(param.fields, key, profile) for key in value)
        case "list":
            assert param.of is not None
            return tuple(_filled(param.of, each, profile) for each in value)
        case _:
            return value
