"""Whether each block gives its behaviours only what they can work with."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from packs.base.findings import Finding
from packs.base.hints import choose, quoted
from packs.engine.behaviours import BEHAVIOURS, nodes
from packs.engine.behaviours.slots import Behaviour, Slot
from packs.engine.checks.builtin_usage import params_for, uses_of, with_effect
from packs.engine.checks.slot_order import check_order
from packs.engine.checks.slot_types import SlotMismatch, could_give, misfits, with_any_values
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import Binding, BlockSpec, Param

_OF_NODES = {behaviour.name for behaviour in nodes.BEHAVIOURS}


def check_bindings(profile: Profile) -> Iterator[Finding]:
    # A block's common bindings come up again in each of its modes.
    reported = set()
    for spec, path in profile.every_spec():
        block_path = "/".join(path.split("/")[:3])
        common = len((profile.blocks.get(spec.type) or profile.nodes[spec.type]).behaviours)
        for index, binding in enumerate(spec.behaviours):
            at = (
                f"{block_path}/behaviours/{index}"
                if index < common
                else f"{path}/behaviours/{index - common}"
            )
            for step, (found, hint) in _check_binding(spec, binding, profile):
                if (at, step, found) not in reported:
                    reported.add((at, step, found))
                    yield Finding(
                        rule="bad-binding", path=at + step, found=f"{spec.type}: {found}", hint=hint
                    )


def _check_binding(spec: BlockSpec, binding: Binding, profile: Profile) -> list[tuple[str, SlotMismatch]]:
    """Each misfit with its path from the binding."""
    behaviour = BEHAVIOURS.get(binding.use)
    if behaviour is None:
        return [
            (
                "/use",
                SlotMismatch(
                    f"no behaviour is called {quoted(binding.use)}", choose(binding.use, BEHAVIOURS)
                ),
            )
        ]
    bound = [*binding.params, *binding.constants]
    found = [
        (
            "/slots",
            SlotMismatch(f"the slot {name} of {behaviour.name} is not bound", "Bind it to a parameter."),
        )
        for name, slot in behaviour.slots.items()
        if slot.required and name not in bound
    ]
    for name in bound:
        if misfit := next(_check_slot(spec, binding, name, profile), None):
            found.append((f"/slots/{name}", misfit))
    for signal, port in binding.ports.items():
        found += ((f"/ports/{signal}", misfit) for misfit in _check_port(spec, behaviour, signal, port))
    return found or [
        ("", each) for each in (*_check_place(spec, binding, profile), *check_order(spec, binding))
    ]


def _check_slot(spec: BlockSpec, binding: Binding, name: str, profile: Profile) -> Iterator[SlotMismatch]:
    slots = BEHAVIOURS[binding.use].slots
    if name not in slots:
        yield SlotMismatch(f"{binding.use} has no slot {quoted(name)}", choose(name, slots))
        return
    slot, usual = slots[name], _usual_params(binding.use, name, profile)
    if name in binding.constants:
        yield from _check_constant(binding.constants[name], slot, usual, profile)
    elif param := spec.params.get(binding.params[name]):
        yield from _check_param(with_effect(param, spec), name, slot, usual)
    else:
        yield SlotMismatch(
            f"no parameter is called {quoted(binding.params[name])}",
            choose(binding.params[name], spec.params),
        )


def _usual_params(behaviour: str, name: str, profile: Profile) -> list[Param]:
    """What a slot takes. One that no built-in parameter is bound to takes any value of its type."""
    slot = BEHAVIOURS[behaviour].slots[name]
    anything = Param(
        name=name, type=slot.type, unit=slot.unit, to=("block",) if slot.type == "reference" else ()
    )
    values = tuple(dict.fromkeys((*slot.values, *_from_rig(behaviour, name, profile))))
    usual = params_for(behaviour, name) or [anything]
    return [with_any_values(param) if slot.cosmetic else replace(param, values=values) for param in usual]


def _from_rig(behaviour: str, slot: str, profile: Profile) -> list[str]:
    """A game's rig may give a skin's wearer more to do than ours does."""
    activities = profile.section("rig")["wearer"]["activities"]
    if (behaviour, slot) == ("window", "event"):
        return [event for activity in activities.values() for event in activity.get("events", ())]
    return list(activities) if (behaviour, slot) == ("window", "during") else []


def _check_constant(value: Any, slot: Slot, usual: list[Param], profile: Profile) -> Iterator[SlotMismatch]:
    is_default = type(value) is type(slot.default) and value == slot.default
    if not (is_default or any(could_give(param, value, profile) for param in usual)):
        takes = describe(replace(usual[0], values=slot.values))
        hint = f"It takes {takes}. Write a constant as it is compiled: 1500 for 1.5m."
        yield SlotMismatch(f"its behaviour cannot take {quoted(value)} here", hint)


def _check_param(param: Param, name: str, slot: Slot, usual: list[Param]) -> Iterator[SlotMismatch]:
    if param.type != slot.type or (slot.unit and param.unit != slot.unit):
        takes = f"{slot.type} in {slot.unit}" if slot.unit else slot.type
        yield SlotMismatch(
            f"the slot {name} takes a {takes}, and {param.name} is not one", f"Bind a {takes}."
        )
    elif slot.required and param.optional:
        yield SlotMismatch(
            f"the slot {name} needs a value, and {param.name} is optional", "Give the parameter a default."
        )
    else:
        yield from min((list(misfits(param, each, param.name)) for each in usual), key=len)


def _check_port(spec: BlockSpec, behaviour: Behaviour, signal: str, name: str) -> Iterator[SlotMismatch]:
    signals = {**behaviour.inputs, **behaviour.outputs}
    direction = "in" if signal in behaviour.inputs else "out"
    if signal not in signals:
        yield SlotMismatch(f"{behaviour.name} has no signal {quoted(signal)}", choose(signal, signals))
    elif name not in spec.ports:
        yield SlotMismatch(f"no port is called {quoted(name)}", choose(name, spec.ports))
    elif (spec.ports[name].direction, spec.ports[name].signal) != (direction, signals[signal]):
        hint = f'Declare the port with "direction": "{direction}" and "signal": "{signals[signal]}".'
        yield SlotMismatch(f"the port {name} is not of the same type as the signal {signal}", hint)


def _check_place(spec: BlockSpec, binding: Binding, profile: Profile) -> Iterator[SlotMismatch]:
    """Whether the behaviour belongs in such a block or node."""
    name, is_node = binding.use, spec.type in profile.nodes
    if is_node != (name in _OF_NODES):
        listing = "nodes" if name in _OF_NODES else "blocks"
        yield SlotMismatch(
            f"{name} is a behaviour of {listing}", f'Remove it, or declare {spec.type} in "{listing}".'
        )
    elif is_node and binding is not spec.behaviours[0]:
        yield SlotMismatch("a node has one behaviour", f"Declare another node for {name}, and wire the two.")
    elif spec.effect == "look" and all(usual.effect == "sim" for usual, _ in uses_of(name)):
        yield SlotMismatch(
            f"{name} changes play, so no phone may leave it out", 'Give the block "effect": "sim".'
        )
