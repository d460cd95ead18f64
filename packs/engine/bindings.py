"""Whether each block binds its behaviours' slots and signals to things of the right type."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from packs.base.findings import Finding
from packs.base.wording import choose, listed, quoted
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.behaviours.slots import Behaviour, Slot
from packs.engine.describing import describe
from packs.engine.loading import builtin_profile
from packs.engine.profile import Profile
from packs.engine.specs import Binding, BlockSpec, Effect, Param

_COMPILED: Mapping[str, type] = {
    **dict.fromkeys(("quantity", "integer"), int),
    **dict.fromkeys(("enum", "text", "colour", "reference", "asset"), str),
    **dict.fromkeys(("point", "list", "keyframes"), tuple),
    **dict.fromkeys(("record", "union"), dict),
    "bool": bool,
}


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
            for step, found, hint in _check_binding(spec, binding):
                if (at, step, found) not in reported:
                    reported.add((at, step, found))
                    yield Finding(
                        rule="bad-binding", path=at + step, found=f"{spec.type}: {found}", hint=hint
                    )


def _check_binding(spec: BlockSpec, binding: Binding) -> Iterator[tuple[str, str, str]]:
    behaviour = BEHAVIOURS.get(binding.use)
    if behaviour is None:
        yield "/use", f"no behaviour is called {quoted(binding.use)}", choose(binding.use, BEHAVIOURS)
        return
    for name, slot in behaviour.slots.items():
        if slot.required and name not in binding.params and name not in binding.constants:
            yield "/slots", f"the slot {name} of {behaviour.name} is not bound", "Bind it to a parameter."
    for name in (*binding.params, *binding.constants):
        if name not in behaviour.slots:
            yield (
                f"/slots/{name}",
                f"{behaviour.name} has no slot {quoted(name)}",
                choose(name, behaviour.slots),
            )
        elif mistake := _check_slot(spec, binding, name, behaviour.slots[name]):
            yield f"/slots/{name}", *mistake
    for signal, port in binding.ports.items():
        if mistake := _check_port(spec, behaviour, signal, port):
            yield f"/ports/{signal}", *mistake


def _check_slot(spec: BlockSpec, binding: Binding, name: str, slot: Slot) -> tuple[str, str] | None:
    takes = f"{slot.type} in {slot.unit}" if slot.unit else slot.type
    if name in binding.constants:
        value = binding.constants[name]
        fits = type(value) is _COMPILED[slot.type]
        return None if fits else (f"{quoted(value)} is no {takes}", "Write a compiled value: 1500 for 1.5m.")
    param = spec.params.get(binding.params[name])
    if param is None:
        return f"no parameter is called {quoted(binding.params[name])}", choose(
            binding.params[name], spec.params
        )
    if param.type != slot.type or (slot.unit and param.unit != slot.unit):
        return f"the slot {name} takes a {takes}, and {param.name} is not one", f"Bind a {takes}."
    if slot.required and param.optional:
        return f"the slot {name} needs a value, and {param.name} is optional", "Give the parameter a default."
    return _check_inside(param, _builtin_params()[binding.use, name], param.effect or spec.effect)


def _check_inside(param: Param, models: list[Param], effect: Effect) -> tuple[str, str] | None:
    """A slot states only its outer type. Inside that, its behaviour knows what the built-in blocks give it."""
    if not models:
        return None
    if (param.of or param.fields or param.variants) and _shape(param) not in map(_shape, models):
        return f"its behaviour cannot read the parts of {param.name}", f"Declare it as {describe(models[0])}."
    # A look that nobody knows is drawn as the usual one, but play must not be modelled as something else.
    known = dict.fromkeys(value for model in models for value in model.values)
    if effect == "sim" and (unknown := [value for value in param.values if value not in known]):
        hint = (
            f'Keep to {listed(known)}. Or leave the slot unbound, and mark the parameter "modelled": false.'
        )
        return f"its behaviour does not know the {param.name} {quoted(unknown[0])}", hint
    return None


def _check_port(spec: BlockSpec, behaviour: Behaviour, signal: str, name: str) -> tuple[str, str] | None:
    signals = {**behaviour.inputs, **behaviour.outputs}
    if signal not in signals:
        return f"{behaviour.name} has no signal {quoted(signal)}", choose(signal, signals)
    if name not in spec.ports:
        return f"no port is called {quoted(name)}", choose(name, spec.ports)
    direction = "in" if signal in behaviour.inputs else "out"
    if (spec.ports[name].direction, spec.ports[name].signal) != (direction, signals[signal]):
        hint = f'Declare the port with "direction": "{direction}" and "signal": "{signals[signal]}".'
        return f"the port {name} is not of the same type as the signal {signal}", hint
    return None


@cache
def _builtin_params() -> Mapping[tuple[str, str], list[Param]]:
    """By behaviour and slot."""
    bound: dict[tuple[str, str], list[Param]] = defaultdict(list)
    for spec, _ in builtin_profile().every_spec():
        for binding in spec.behaviours:
            for slot, name in binding.params.items():
                bound[binding.use, slot] += [spec.params[name]] if name in spec.params else []
    return bound


def _shape(param: Param) -> Any:
    def shapes(params: Mapping[str, Param]) -> dict[str, Any]:
        return {name: _shape(each) for name, each in params.items()}

    variants = {name: shapes(variant.params) for name, variant in param.variants.items()}
    return param.type, param.unit, param.of and _shape(param.of), shapes(param.fields), variants
