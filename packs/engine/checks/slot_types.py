"""Checks that a parameter or a constant gives a slot only values that a built-in parameter could give it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from packs.base.hints import listed, quoted
from packs.engine.checks.builtin_usage import inherit_effect
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import Param, Relation, bounds

_UNBIND_HINT = 'Or leave the slot unbound, and mark the parameter "modelled": false.'
_MIRROR_SIGN = str.maketrans("<>", "><")


class SlotMismatch(NamedTuple):
    """Something that a block gives a behaviour and that the behaviour cannot use. It becomes a finding."""

    found: str
    hint: str


def find_mismatches(param: Param, builtin: Param, name: str) -> Iterator[SlotMismatch]:
    """Report each way in which `param` allows a value that `builtin` does not, at any depth.

    Both parameters must have their effect set. `name` is what the messages call `param`.
    """
    if (param.type, param.unit, param.tag) != (builtin.type, builtin.unit, builtin.tag):
        yield SlotMismatch(f"its behaviour cannot read {name}", f"Declare it as {describe(builtin)}.")
        return
    if builtin.values:
        yield from _check_values_known(name, param.values, builtin.values)
    yield from _check_range(param, builtin, name)
    yield from _check_abilities(param, builtin, name)

    if param.type == "list" and param.of and builtin.of:
        item = inherit_effect(param.of, param)
        builtin_item = inherit_effect(builtin.of, builtin)
        yield from find_mismatches(item, builtin_item, f"{name}[]")
    elif param.type == "union":
        yield from _check_variants(param, builtin, name)
    else:
        yield from _check_fields(param, builtin, name)


def allow_any_enum_value(param: Param) -> Param:
    """Return the parameter with no values listed for its enums, at any depth, so that every value matches them."""
    fields = {name: allow_any_enum_value(field) for name, field in param.fields.items()}
    item = None
    if param.of is not None:
        item = allow_any_enum_value(param.of)
    return replace(param, values=(), fields=fields, of=item)


def has_relation(relations: Collection[Relation], wanted: Relation) -> bool:
    """Return whether `wanted` is among the relations, written either way round: `a < b` or `b > a`."""
    left, sign, right = wanted
    mirrored = (right, sign.translate(_MIRROR_SIGN), left)
    return wanted in relations or mirrored in relations


def missing_relation(relation: Relation) -> SlotMismatch:
    """Return the mismatch for a relation that a behaviour needs and that the block does not declare."""
    left, sign, right = relation
    hint = f'Add ["{left}", "{sign}", "{right}"] to "relations".'
    return SlotMismatch(f"its behaviour needs {left} {sign} {right}", hint)


def _check_values_known(name: str, values: Collection[str], known: Collection[str]) -> Iterator[SlotMismatch]:
    """Report the first enum value or variant that the behaviour does not know."""
    for value in values:
        if value not in known:
            found = f"its behaviour does not know the {name} {quoted(value)}"
            yield SlotMismatch(found, f"Keep to {listed(known)}. {_UNBIND_HINT}")
            return


def _check_range(param: Param, builtin: Param, name: str) -> Iterator[SlotMismatch]:
    """Report a range that goes beyond the built-in parameter's."""
    low, high = bounds(param)
    builtin_low, builtin_high = bounds(builtin)
    if low >= builtin_low and high <= builtin_high:
        return
    limits = []
    if builtin.min is not None:
        limits.append(f'"min": {quoted(builtin.min)}')
    if builtin.max is not None:
        limits.append(f'"max": {quoted(builtin.max)}')
    hint = f"Keep it within {', '.join(limits)}. {_UNBIND_HINT}"
    yield SlotMismatch(f"{name} has a wider range than its behaviour", hint)


def _check_abilities(param: Param, builtin: Param, name: str) -> Iterator[SlotMismatch]:
    """Report formulas, values by gore level and reference targets that the built-in parameter does not allow."""
    if param.expr and not builtin.expr:
        yield SlotMismatch(f"its behaviour cannot work out a formula for {name}", 'Delete "expr".')
    if param.effect == "look" and builtin.effect == "sim":
        found = f"{name} changes play, so it must not differ by gore level"
        yield SlotMismatch(found, 'Give it "effect": "sim".')
    # A behaviour that takes one type of block takes any type. The same goes for groups of built-ins.
    if not _target_categories(param).issubset(_target_categories(builtin)):
        yield SlotMismatch(
            f"{name} can name what its behaviour cannot use", f"Keep it to {describe(builtin)}."
        )


def _target_categories(param: Param) -> set[str]:
    """Return what a parameter may refer to, without the details: "block" for "block:map.door"."""
    return {target.partition(":")[0] for target in param.to}


def _check_variants(union: Param, builtin: Param, name: str) -> Iterator[SlotMismatch]:
    """Report a variant that the built-in union lacks, and compare the fields of the others."""
    yield from _check_values_known(f"{name}.{union.tag}", union.variants, builtin.variants)
    for case in union.variants:
        if case in builtin.variants:
            yield from _check_fields(_variant_as_record(union, case), _variant_as_record(builtin, case), name)


def _variant_as_record(union: Param, case: str) -> Param:
    variant = union.variants[case]
    return replace(union, type="record", fields=variant.params, relations=variant.relations)


def _check_fields(record: Param, builtin: Param, name: str) -> Iterator[SlotMismatch]:
    """Report each way in which a record's fields and relations do not match those of the built-in record."""
    if record.fields.keys() != builtin.fields.keys():
        yield SlotMismatch(
            f"its behaviour cannot read {name}", f"Give it the fields {listed(builtin.fields)}."
        )
        return
    for key in record.fields:
        field = inherit_effect(record.fields[key], record)
        builtin_field = inherit_effect(builtin.fields[key], builtin)
        if field.optional and not builtin_field.optional:
            yield SlotMismatch(f"its behaviour needs a value for {name}.{key}", "Give the field a default.")
        yield from find_mismatches(field, builtin_field, f"{name}.{key}")
    for relation in builtin.relations:
        if not has_relation(record.relations, relation):
            yield missing_relation(relation)


def is_possible_value(param: Param, value: Any, profile: Profile) -> bool:
    """Return whether a constant is a value that the parameter could compile to, with every default filled in."""
    low, high = bounds(param)
    match param.type, value:
        case (("quantity" | "integer"), _):
            return _is_integer_between(value, low, high)
        case "point", (x, y):
            return _is_integer_between(x, low, high) and _is_integer_between(y, low, high)
        case "bool", bool():
            return True
        case "enum", str():
            return value in param.values or not param.values
        case "text", str():
            return low <= len(value) <= high
        case "colour", str():
            return re.fullmatch(r"#[0-9a-f]{8}", value) is not None
        case "reference", str():
            return value in _names_in_every_document(param, profile)
        case "list", tuple() if param.of:
            if not low <= len(value) <= high:
                return False
            return all(is_possible_value(param.of, item, profile) for item in value)
        case "record", dict() if not param.relations:
            return _is_possible_record(param.fields, value, profile)
        case _:
            return False


def _is_integer_between(value: Any, low: int, high: int) -> bool:
    # `isinstance` would accept True and False too.
    return type(value) is int and low <= value <= high


def _is_possible_record(fields: Mapping[str, Param], value: Mapping[str, Any], profile: Profile) -> bool:
    """Return whether a constant has exactly these fields, each with a value that it could compile to."""
    if value.keys() != fields.keys():
        return False
    return all(is_possible_value(fields[key], value[key], profile) for key in value)


def _names_in_every_document(reference: Param, profile: Profile) -> list[str]:
    """Return what a reference can name whatever the document holds: built-ins and joints."""
    names = []
    for group, builtin_names in profile.builtins.items():
        if f"builtin:{group}" in reference.to:
            names += [f"builtin:{name}" for name in builtin_names]
    if "joint" in reference.to:
        names += profile.joints
    return names
