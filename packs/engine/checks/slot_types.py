"""Whether a parameter or a constant can give a behaviour only what a built-in parameter could."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from packs.base.hints import listed, quoted
from packs.engine.checks.builtin_usage import with_effect
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import Param, bounds

_UNBIND = 'Or leave the slot unbound, and mark the parameter "modelled": false.'


class SlotMismatch(NamedTuple):
    found: str
    hint: str


def _unknown_values(name: str, values: Collection[str], known: Collection[str]) -> Iterator[SlotMismatch]:
    if unknown := [value for value in values if value not in known]:
        found = f"its behaviour does not know the {name} {quoted(unknown[0])}"
        yield SlotMismatch(found, f"Keep to {listed(known)}. {_UNBIND}")


def misfits(param: Param, usual: Param, name: str) -> Iterator[SlotMismatch]:
    """Each way in which `param` can give what `usual` cannot, at any depth. Both have their effect set."""
    if _shape(param) != _shape(usual):
        yield SlotMismatch(f"its behaviour cannot read {name}", f"Declare it as {describe(usual)}.")
        return
    if usual.values:
        yield from _unknown_values(name, param.values, usual.values)
    yield from _too_wide(param, usual, name)
    if param.type == "list" and param.of and usual.of:
        yield from misfits(with_effect(param.of, param), with_effect(usual.of, usual), f"{name}[]")
    elif param.type == "union":
        yield from _unknown_values(f"{name}.{param.tag}", param.variants, usual.variants)
        for case in (case for case in param.variants if case in usual.variants):
            yield from _field_misfits(_as_record(param, case), _as_record(usual, case), name)
    else:
        yield from _field_misfits(param, usual, name)


def with_any_values(param: Param) -> Param:
    """With no values listed for its enums, at any depth, so that every value fits them."""
    fields = {name: with_any_values(field) for name, field in param.fields.items()}
    return replace(param, values=(), fields=fields, of=param.of and with_any_values(param.of))


def _as_record(union: Param, case: str) -> Param:
    variant = union.variants[case]
    return replace(union, type="record", fields=variant.params, relations=variant.relations)


def _field_misfits(record: Param, usual: Param, name: str) -> Iterator[SlotMismatch]:
    if record.fields.keys() != usual.fields.keys():
        yield SlotMismatch(f"its behaviour cannot read {name}", f"Give it the fields {listed(usual.fields)}.")
        return
    for key, field in record.fields.items():
        if field.optional and not usual.fields[key].optional:
            yield SlotMismatch(f"its behaviour needs a value for {name}.{key}", "Give the field a default.")
        yield from misfits(with_effect(field, record), with_effect(usual.fields[key], usual), f"{name}.{key}")
    yield from (missing_relation(each) for each in usual.relations if not relates(record.relations, each))


def relates(relations: Collection[tuple[str, str, str]], wanted: tuple[str, str, str]) -> bool:
    left, sign, right = wanted
    return wanted in relations or (right, sign.translate(str.maketrans("<>", "><")), left) in relations


def missing_relation(relation: tuple[str, str, str]) -> SlotMismatch:
    hint = 'Add ["{}", "{}", "{}"] to "relations".'.format(*relation)
    return SlotMismatch(f"its behaviour needs {' '.join(relation)}", hint)


def _shape(param: Param) -> tuple[str, str | None, str]:
    return param.type, param.unit, param.tag


def _too_wide(param: Param, usual: Param, name: str) -> Iterator[SlotMismatch]:
    (low, high), (least, most) = bounds(param), bounds(usual)
    if low < least or high > most:
        ends = [
            f'"{key}": {quoted(end)}'
            for key, end in (("min", usual.min), ("max", usual.max))
            if end is not None
        ]
        yield SlotMismatch(
            f"{name} has a wider range than its behaviour", f"Keep it within {', '.join(ends)}. {_UNBIND}"
        )
    if param.expr and not usual.expr:
        yield SlotMismatch(f"its behaviour cannot work out a formula for {name}", 'Delete "expr".')
    if (param.effect, usual.effect) == ("look", "sim"):
        yield SlotMismatch(
            f"{name} changes play, so it must not differ by gore level", 'Give it "effect": "sim".'
        )
    # Any type of block will do where one does, and so will any group of built-ins.
    if not _sorts(param) <= _sorts(usual):
        yield SlotMismatch(f"{name} can name what its behaviour cannot use", f"Keep it to {describe(usual)}.")


def _sorts(param: Param) -> set[str]:
    return {target.partition(":")[0] for target in param.to}


def could_give(param: Param, value: Any, profile: Profile) -> bool:
    """Whether a constant is among the parameter's compiled values, with every default filled in."""
    low, high = bounds(param)
    match param.type, value:
        case (("quantity" | "integer"), int()):
            return not isinstance(value, bool) and low <= value <= high
        case "point", (x, y):
            return all(type(each) is int and low <= each <= high for each in (x, y))
        case "bool", bool():
            return True
        case "enum", str():
            return value in param.values or not param.values
        case "text", str():
            return low <= len(value) <= high
        case "colour", str():
            return bool(re.fullmatch(r"#[0-9a-f]{8}", value))
        case "reference", str():
            return value in _fixed_names(param, profile)
        case "list", tuple() if param.of:
            return low <= len(value) <= high and all(could_give(param.of, each, profile) for each in value)
        case "record", dict() if not param.relations:
            return _could_give_fields(param.fields, value, profile)
        case _:
            return False


def _could_give_fields(fields: Mapping[str, Param], value: Mapping[str, Any], profile: Profile) -> bool:
    return value.keys() == fields.keys() and all(
        could_give(fields[key], value[key], profile) for key in value
    )


def _fixed_names(param: Param, profile: Profile) -> list[str]:
    """What a reference can name whatever the document."""
    groups = (group for group in profile.builtins if f"builtin:{group}" in param.to)
    builtins = [f"builtin:{name}" for group in groups for name in profile.builtins[group]]
    return builtins + (profile.joints if "joint" in param.to else [])
