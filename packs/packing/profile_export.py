"""Exports a profile in the form that a game's runtime reads: every value compiled, and no help texts.

A value is written as a pack writes it. Whatever has an order that matters is a list.
"""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from packs.base.units import parse_quantity
from packs.documents.compiler.values import compiled_default
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.behaviours.slots import Behaviour
from packs.engine.profile import Profile
from packs.engine.specs import TIERS, Binding, BlockSpec, Param, Signal, bounds
from packs.packing.document_json import value_to_json
from packs.packing.hashes import profile_hash

EXPORT_FORMAT = 1
# The types whose `min` and `max` bound a number, or a count of items or characters.
_BOUNDED_TYPES = ("quantity", "integer", "point", "text", "list", "keyframes")


def export_profile(profile: Profile) -> dict[str, Any]:
    """Return the profile as JSON, with defaults, bounds and bindings in stored units."""
    exported: dict[str, Any] = {
        "exportFormat": EXPORT_FORMAT,
        "name": profile.name,
        "api": profile.api,
        "simVersion": profile.sim_version,
        "hash": profile_hash(profile),
        "platforms": list(profile.platforms),
        "builtins": {group: list(names) for group, names in profile.builtins.items()},
    }
    for section in ("limits", "budgets", "fighter", "inputs"):
        exported[section] = profile.section(section)
    exported["rig"] = _rig_json(profile.section("rig"))
    exported["behaviours"] = {name: _behaviour_json(behaviour) for name, behaviour in BEHAVIOURS.items()}
    exported["blocks"] = {name: _spec_json(spec, profile) for name, spec in profile.blocks.items()}
    exported["nodes"] = {name: _spec_json(spec, profile) for name, spec in profile.nodes.items()}
    return exported


def _rig_json(declared: Mapping[str, Any]) -> dict[str, Any]:
    """Return the rig with its angles, which a profile writes as text, in stored units."""
    rig = deepcopy(dict(declared))
    for joint in rig["joints"]:
        joint["direction"] = parse_quantity(joint["direction"], "angle")
        if "limits" in joint:
            joint["limits"] = [parse_quantity(text, "angle") for text in joint["limits"]]
    for name, angles in rig["poses"].items():
        rig["poses"][name] = _stored_angles(angles)
    for keys in rig["clips"].values():
        for key in keys:
            key["value"]["joints"] = _stored_angles(key["value"].get("joints", {}))
    return rig


def _stored_angles(angles: Mapping[str, str]) -> dict[str, int]:
    return {joint: parse_quantity(text, "angle") for joint, text in angles.items()}


def _behaviour_json(behaviour: Behaviour) -> dict[str, Any]:
    slots = []
    for name, slot in behaviour.slots.items():
        exported: dict[str, Any] = {"name": name, "type": slot.type}
        if slot.default is not None:
            exported["default"] = value_to_json(slot.default)
        slots.append(exported)
    return {
        "slots": slots,
        "inputs": _signals_json(behaviour.inputs),
        "outputs": _signals_json(behaviour.outputs),
    }


def _signals_json(signals: Mapping[str, Signal]) -> list[dict[str, str]]:
    return [{"name": name, "signal": signal} for name, signal in signals.items()]


def _spec_json(spec: BlockSpec, profile: Profile) -> dict[str, Any]:
    """Return a type of block or node. Each of its `modes` is a whole spec."""
    ports = []
    for port in spec.ports.values():
        ports.append({"name": port.name, "direction": port.direction, "signal": port.signal})
    exported: dict[str, Any] = {
        "kinds": list(spec.kinds),
        "effect": spec.effect,
        "since": spec.since,
        "cost": {tier: spec.cost.get(tier, 0) for tier in TIERS},
        "params": _params_json(spec.params, profile),
        "relations": [list(relation) for relation in spec.relations],
        "minCount": spec.min_count,
        "ports": ports,
        "behaviours": [_binding_json(binding) for binding in spec.behaviours],
    }
    if spec.max_count is not None:
        exported["maxCount"] = spec.max_count
    if spec.modes:
        exported["tag"] = spec.tag
        exported["modes"] = {name: _spec_json(mode, profile) for name, mode in spec.modes.items()}
    return exported


def _binding_json(binding: Binding) -> dict[str, Any]:
    constants = {}
    for slot, value in binding.constants.items():
        constants[slot] = value_to_json(value)
    return {
        "use": binding.use,
        "params": dict(binding.params),
        "constants": constants,
        "ports": dict(binding.ports),
    }


def _params_json(params: Mapping[str, Param], profile: Profile) -> list[dict[str, Any]]:
    return [{"name": name, **_param_json(param, profile)} for name, param in params.items()]


def _param_json(param: Param, profile: Profile) -> dict[str, Any]:
    """Return a parameter's declaration. A key that does not apply is left out."""
    exported: dict[str, Any] = {"type": param.type}
    if param.unit:
        exported["unit"] = param.unit
    if param.type in _BOUNDED_TYPES:
        exported["min"], exported["max"] = bounds(param)
    if param.default is not None:
        exported["default"] = value_to_json(compiled_default(param, profile))
    if param.optional:
        exported["optional"] = True
    if param.effect:
        exported["effect"] = param.effect
    if param.expr:
        exported["expr"] = True
    if param.values:
        exported["values"] = list(param.values)
    if param.to:
        exported["to"] = list(param.to)
    if param.of:
        exported["of"] = _param_json(param.of, profile)
    if param.fields:
        exported["fields"] = _params_json(param.fields, profile)
    if param.relations:
        exported["relations"] = [list(relation) for relation in param.relations]
    if param.variants:
        exported["tag"] = param.tag
        exported["variants"] = {}
        for name, variant in param.variants.items():
            exported["variants"][name] = _params_json(variant.params, profile)
    return exported
