"""Checks that each block of a profile gives its behaviours only what they can work with."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from packs.base.findings import Finding
from packs.base.hints import choose, quoted
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.behaviours.nodes import NODE_BEHAVIOUR_NAMES
from packs.engine.behaviours.slots import Behaviour, Slot
from packs.engine.checks.adoption import unadopted_use
from packs.engine.checks.builtin_usage import builtin_params_for_slot, builtin_uses, inherit_effect
from packs.engine.checks.slot_order import check_slot_order
from packs.engine.checks.slot_types import (
    SlotMismatch,
    allow_any_enum_value,
    find_mismatches,
    is_possible_value,
)
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import Binding, BlockSpec, Param


def check_bindings(profile: Profile) -> Iterator[Finding]:
    """Report every binding in the profile that its behaviour could not work with."""
    # The bindings that a block's modes share are checked once for each mode, but are reported only once.
    reported = set()
    for spec, spec_path in profile.every_spec():
        for index, binding in enumerate(spec.behaviours):
            binding_path = _binding_path(profile, spec, spec_path, index)
            for inner_path, mismatch in _check_binding(spec, binding, profile):
                path = binding_path + inner_path
                if (path, mismatch.found) in reported:
                    continue
                reported.add((path, mismatch.found))
                found = f"{spec.type}: {mismatch.found}"
                yield Finding(rule="bad-binding", path=path, found=found, hint=mismatch.hint)


def _binding_path(profile: Profile, spec: BlockSpec, spec_path: str, index: int) -> str:
    """Return where `spec.behaviours[index]` is declared. A mode's spec lists the block's bindings before its own."""
    block = profile.blocks.get(spec.type) or profile.nodes[spec.type]
    common_count = len(block.behaviours)
    if index >= common_count:
        return f"{spec_path}/behaviours/{index - common_count}"
    block_path, _, _ = spec_path.partition("/modes/")
    return f"{block_path}/behaviours/{index}"


def _check_binding(spec: BlockSpec, binding: Binding, profile: Profile) -> list[tuple[str, SlotMismatch]]:
    """Return each mismatch of one binding, after its path inside that binding."""
    behaviour = BEHAVIOURS.get(binding.use)
    if behaviour is None:
        found = f"no behaviour is called {quoted(binding.use)}"
        return [("/use", SlotMismatch(found, choose(binding.use, BEHAVIOURS)))]

    unadopted = unadopted_use(spec, binding, profile)
    if unadopted:
        return [(unadopted.path, SlotMismatch(f"{unadopted.part} is not in this profile", unadopted.hint))]

    mismatches = list(_check_slots_and_ports(spec, binding, behaviour, profile))
    if mismatches:
        return mismatches

    for mismatch in _check_behaviour_belongs(spec, binding, profile):
        mismatches.append(("", mismatch))
    for mismatch in check_slot_order(spec, binding):
        mismatches.append(("", mismatch))
    return mismatches


def _check_slots_and_ports(
    spec: BlockSpec, binding: Binding, behaviour: Behaviour, profile: Profile
) -> Iterator[tuple[str, SlotMismatch]]:
    """Report each slot and port that is wrongly bound, after its path inside the binding."""
    bound_slots = [*binding.params, *binding.constants]
    for name, slot in behaviour.slots.items():
        if slot.required and name not in bound_slots:
            found = f"the slot {name} of {behaviour.name} is not bound"
            yield "/slots", SlotMismatch(found, "Bind it to a parameter.")

    for name in bound_slots:
        slot_mismatches = list(_check_slot(spec, binding, name, profile))
        if slot_mismatches:
            yield f"/slots/{name}", slot_mismatches[0]

    for signal, port_name in binding.ports.items():
        for mismatch in _check_port(spec, behaviour, signal, port_name):
            yield f"/ports/{signal}", mismatch


def _check_slot(spec: BlockSpec, binding: Binding, name: str, profile: Profile) -> Iterator[SlotMismatch]:
    """Report what is wrong with the parameter or constant that is bound to the slot `name`."""
    slots = BEHAVIOURS[binding.use].slots
    if name not in slots:
        yield SlotMismatch(f"{binding.use} has no slot {quoted(name)}", choose(name, slots))
        return
    slot = slots[name]
    rig_values = tuple(_enum_values_from_rig(binding.use, name, profile))
    accepted = list(_accepted_params(binding.use, name, rig_values))

    if name in binding.constants:
        yield from _check_constant(binding.constants[name], slot, accepted, profile)
        return
    param_name = binding.params[name]
    if param_name not in spec.params:
        yield SlotMismatch(f"no parameter is called {quoted(param_name)}", choose(param_name, spec.params))
        return
    param = inherit_effect(spec.params[param_name], spec)
    yield from _check_param(param, name, slot, accepted)


@lru_cache(maxsize=1024)
def _accepted_params(behaviour: str, slot_name: str, rig_values: tuple[str, ...]) -> tuple[Param, ...]:
    """Return parameters that describe what a slot takes. What is bound to the slot must fit one of them.

    A slot that no built-in parameter is bound to takes any value of its type.
    """
    slot = BEHAVIOURS[behaviour].slots[slot_name]
    params = builtin_params_for_slot(behaviour, slot_name)
    if not params:
        unrestricted = Param(name=slot_name, type=slot.type, unit=slot.unit)
        if slot.type == "reference":
            unrestricted = replace(unrestricted, to=("block",))
        params = [unrestricted]

    if slot.cosmetic:
        return tuple(allow_any_enum_value(param) for param in params)
    known_values = [*slot.values, *rig_values]
    unique_values = tuple(dict.fromkeys(known_values))
    return tuple(replace(param, values=unique_values) for param in params)


def _enum_values_from_rig(behaviour: str, slot_name: str, profile: Profile) -> list[str]:
    """Return the values that the profile's rig adds to a slot: the activities and events of a skin's wearer."""
    if behaviour != "window":
        return []
    activities = profile.section("rig")["wearer"]["activities"]
    if slot_name == "during":
        return list(activities)
    events = []
    if slot_name == "event":
        for activity in activities.values():
            events += activity.get("events", ())
    return events


def _check_constant(
    value: Any, slot: Slot, accepted: list[Param], profile: Profile
) -> Iterator[SlotMismatch]:
    """Report a constant that is neither the slot's default nor a value of an accepted parameter."""
    if type(value) is type(slot.default) and value == slot.default:
        return
    if any(is_possible_value(param, value, profile) for param in accepted):
        return
    description = describe(replace(accepted[0], values=slot.values))
    hint = f"It takes {description}. Write a constant as it is compiled: 1500 for 1.5m."
    yield SlotMismatch(f"its behaviour cannot take {quoted(value)} here", hint)


def _check_param(param: Param, slot_name: str, slot: Slot, accepted: list[Param]) -> Iterator[SlotMismatch]:
    """Report how a parameter does not fit its slot. It is compared with the accepted one that it is closest to."""
    if param.type != slot.type or (slot.unit and param.unit != slot.unit):
        expected: str = slot.type
        if slot.unit:
            expected += f" in {slot.unit}"
        found = f"the slot {slot_name} takes a {expected}, and {param.name} is not one"
        yield SlotMismatch(found, f"Bind a {expected}.")
    elif slot.required and param.optional:
        found = f"the slot {slot_name} needs a value, and {param.name} is optional"
        yield SlotMismatch(found, "Give the parameter a default.")
    else:
        comparisons = [list(find_mismatches(param, builtin, param.name)) for builtin in accepted]
        yield from min(comparisons, key=len)


def _check_port(spec: BlockSpec, behaviour: Behaviour, signal: str, port_name: str) -> Iterator[SlotMismatch]:
    """Report a signal or a port that does not exist, or a port whose direction or type is not the signal's."""
    signal_types = {**behaviour.inputs, **behaviour.outputs}
    if signal not in signal_types:
        yield SlotMismatch(f"{behaviour.name} has no signal {quoted(signal)}", choose(signal, signal_types))
        return
    if port_name not in spec.ports:
        yield SlotMismatch(f"no port is called {quoted(port_name)}", choose(port_name, spec.ports))
        return

    port = spec.ports[port_name]
    direction = "in" if signal in behaviour.inputs else "out"
    if port.direction != direction or port.signal != signal_types[signal]:
        hint = f'Declare the port with "direction": "{direction}" and "signal": "{signal_types[signal]}".'
        yield SlotMismatch(f"the port {port_name} is not of the same type as the signal {signal}", hint)


def _check_behaviour_belongs(spec: BlockSpec, binding: Binding, profile: Profile) -> Iterator[SlotMismatch]:
    """Report a behaviour that this sort of block or node may not have."""
    name = binding.use
    is_node = spec.type in profile.nodes
    is_node_behaviour = name in NODE_BEHAVIOUR_NAMES
    if is_node != is_node_behaviour:
        section = "nodes" if is_node_behaviour else "blocks"
        hint = f'Remove it, or declare {spec.type} in "{section}".'
        yield SlotMismatch(f"{name} is a behaviour of {section}", hint)
    elif is_node and binding is not spec.behaviours[0]:
        yield SlotMismatch("a node has one behaviour", f"Declare another node for {name}, and wire the two.")
    elif spec.effect == "look" and _changes_play(name):
        found = f"{name} changes play, so no phone may leave it out"
        yield SlotMismatch(found, 'Give the block "effect": "sim".')


def _changes_play(behaviour: str) -> bool:
    """Return whether every built-in block that binds this behaviour is a `sim` block."""
    return all(use.spec.effect == "sim" for use in builtin_uses(behaviour))
