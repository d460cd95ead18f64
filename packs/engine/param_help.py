"""Describes a parameter in words and by example, for findings, `studio blocks`, schemas and the block reference."""

import json
from collections.abc import Mapping
from typing import Any

from packs.base.hints import listed
from packs.base.units import describe_unit, example_json
from packs.engine.specs import Param, to_stored_units

_MAX_SAMPLE_ITEMS = 3


def describe(param: Param) -> str:
    """Return a noun phrase for what the parameter takes, such as "a whole number, from 1 to 8"."""
    match param.type:
        case "quantity":
            return describe_unit(param.unit or "plain") + _describe_bounds(param)
        case "integer":
            return "a whole number" + _describe_bounds(param)
        case "bool":
            return "true or false"
        case "enum":
            return f"one of {listed(param.values)}"
        case "text":
            return "text" + _describe_bounds(param, " characters")
        case "colour":
            return "a colour, #rrggbb or #rrggbbaa"
        case "point":
            coordinate = describe_unit(param.unit or "length") + _describe_bounds(param)
            return f"a point [x, y], each {coordinate}"
        case "list":
            assert param.of is not None
            length = _describe_bounds(param, " items")
            return f"a list{length}, each {describe(param.of)}"
        case "keyframes":
            assert param.of is not None
            length = _describe_bounds(param, " items")
            return f"a list{length}, each {{at, value, ease}}, with a value that is {describe(param.of)}"
        case "record":
            return f"an object with {listed(param.fields)}"
        case "union":
            return f'an object whose "{param.tag}" is one of {listed(param.variants)}'
        case "reference":
            return " or ".join(map(_describe_reference_target, param.to))
        case "asset":
            article = "an" if param.to[0] == "image" else "a"
            asset_types = " or ".join(param.to)
            return f'the name of {article} {asset_types} in "assets"'


def sample_json(param: Param) -> str:
    """Return an example value for the parameter, as the JSON text that an author would write."""
    return json.dumps(_sample_value(param), ensure_ascii=False)


def _sample_value(param: Param) -> Any:
    """Return an example value as an author would write it: the default, if the parameter has one."""
    if param.default is not None:
        return param.default
    match param.type:
        case "quantity" | "integer":
            return _sample_number(param)
        case "point":
            coordinate = _sample_number(param)
            return [coordinate, coordinate]
        case "list":
            assert param.of is not None
            count = min(param.min or 1, _MAX_SAMPLE_ITEMS)
            return [_sample_value(param.of)] * count
        case "keyframes":
            return [_sample_record(param.fields)]
        case "record":
            return _sample_record(param.fields)
        case "union":
            first_variant = next(iter(param.variants.values()))
            return _sample_record(first_variant.params)
        case "enum":
            return param.values[0]
        case "bool":
            return True
        case "colour":
            return "#ff8800"
        case _:
            return "..."


def _sample_record(fields: Mapping[str, Param]) -> dict[str, Any]:
    """Return an example object that has only the required fields."""
    record = {}
    for name, field in fields.items():
        if field.required:
            record[name] = _sample_value(field)
    return record


def _sample_number(param: Param) -> Any:
    """Return an everyday number in the parameter's unit, or the nearest bound if that number is out of range."""
    number = 1
    if param.unit:
        number = json.loads(example_json(param.unit))
    if param.min is not None and to_stored_units(param, number) < to_stored_units(param, param.min):
        number = param.min
    if param.max is not None and to_stored_units(param, number) > to_stored_units(param, param.max):
        number = param.max
    return number


def _describe_bounds(param: Param, noun: str = "") -> str:
    """Return the end of a description, such as ", from 1 to 8 items". It is empty if there are no bounds or grid."""
    if param.min is None and param.max is None:
        text = ""
    elif param.max is None:
        text = f", at least {param.min}{noun}"
    elif param.min is None:
        text = f", at most {param.max}{noun}"
    elif param.min == param.max:
        text = f", {param.min}{noun}"
    else:
        text = f", from {param.min} to {param.max}{noun}"

    if param.grid is not None:
        text += f", in steps of {param.grid}"
    return text


def _describe_reference_target(target: str) -> str:
    """Return a noun phrase for one entry of a reference's `to`, such as "builtin:weapon" or "block"."""
    category, _, detail = target.partition(":")
    if category == "builtin":
        return f"a built-in {detail} (builtin:NAME)"
    if category == "item":
        return f"a pinned {detail} ({detail}/ID)"
    if category == "joint":
        return "a joint of the rig"
    if detail:
        return f"the id of a {detail} {category}"
    return f"the id of a {category}"
