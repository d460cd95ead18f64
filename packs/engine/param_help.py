"""A parameter in words, for findings, `studio blocks`, schemas and the block reference."""

import json
from typing import Any

from packs.base.hints import listed
from packs.base.units import describe_unit, example_json, parse_quantity
from packs.engine.specs import Param


def describe(param: Param) -> str:
    """What the parameter takes, as a noun phrase."""
    match param.type:
        case "quantity":
            return describe_unit(param.unit or "plain") + _bounds(param)
        case "integer":
            return "a whole number" + _bounds(param)
        case "bool":
            return "true or false"
        case "enum":
            return f"one of {listed(param.values)}"
        case "text":
            return "text" + _bounds(param, " characters")
        case "colour":
            return "a colour, #rrggbb or #rrggbbaa"
        case "point":
            return f"a point [x, y], each {describe_unit(param.unit or 'length')}{_bounds(param)}"
        case "list" | "keyframes":
            assert param.of is not None
            each = "each" if param.type == "list" else "each {at, value, ease}, with a value that is"
            return f"a list{_bounds(param, ' items')}, {each} {describe(param.of)}"
        case "record":
            return f"an object with {listed(param.fields)}"
        case "union":
            return f'an object whose "{param.tag}" is one of {listed(param.variants)}'
        case "reference":
            return " or ".join(map(_target, param.to))
        case "asset":
            return (
                f'the name of {"an" if param.to[0] == "image" else "a"} {" or ".join(param.to)} in "assets"'
            )


def sample(param: Param) -> Any:
    """A value in source form that shows how the parameter is written."""
    if param.default is not None:
        return param.default
    match param.type:
        case "quantity" | "integer":
            return _sample_number(param)
        case "point":
            return [_sample_number(param)] * 2
        case "list":
            assert param.of is not None
            return [sample(param.of)] * min(param.min or 1, 3)
        case "keyframes" | "record":
            record = {name: sample(field) for name, field in param.fields.items() if field.required}
            return record if param.type == "record" else [record]
        case "union":
            fields = next(iter(param.variants.values())).params
            return {name: sample(field) for name, field in fields.items() if field.required}
        case "enum":
            return param.values[0]
        case _:
            return {"bool": True, "colour": "#ff8800"}.get(param.type, "...")


def sample_json(param: Param) -> str:
    return json.dumps(sample(param), ensure_ascii=False)


def _sample_number(param: Param) -> Any:
    """An everyday value, or the bound that is nearest to it."""
    usual = json.loads(example_json(param.unit)) if param.unit else 1

    def size(value: Any) -> int:
        return parse_quantity(str(value), param.unit) if param.unit else int(value)

    usual = usual if param.min is None else max(usual, param.min, key=size)
    return usual if param.max is None else min(usual, param.max, key=size)


def _bounds(param: Param, noun: str = "") -> str:
    if param.min is not None and param.max is not None:
        words = (
            f", {param.min}{noun}" if param.min == param.max else f", from {param.min} to {param.max}{noun}"
        )
    elif param.min is not None or param.max is not None:
        words = f", at least {param.min}{noun}" if param.max is None else f", at most {param.max}{noun}"
    else:
        words = ""
    return words + ("" if param.grid is None else f", in steps of {param.grid}")


def _target(target: str) -> str:
    sort, _, which = target.partition(":")
    match sort:
        case "builtin":
            return f"a built-in {which} (builtin:NAME)"
        case "item":
            return f"a pinned {which} ({which}/ID)"
        case "joint":
            return "a joint of the rig"
        case _:
            return f"the id of a {which} {sort}" if which else f"the id of a {sort}"
