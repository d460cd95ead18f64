"""Writes compiled values as a person would say them, with quantities in their units."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from packs.base.fixed import ONE
from packs.base.units import format_quantity, format_seconds, suffixes
from packs.engine.specs import GORE_LEVELS, Param
from packs.model.content import BoundBlock
from packs.model.document import ByGore
from packs.model.formula import STORED_PER_ONE, Constant, Formula, Input
from packs.review.exact_text import quote

DEFAULT_MAX_ITEMS = 12
# A `max_items` that cuts no list short.
ALL_ITEMS = sys.maxsize
_MAX_DECIMAL_PLACES = 8
_OPAQUE_ALPHA = "ff"
# For each operation that is written between its operands: its sign and its precedence.
_OPERATORS = {"add": ("+", 1), "sub": ("-", 1), "mul": ("*", 2), "div": ("/", 2)}
# The precedence of a number, an input or a call, which never needs brackets.
_HIGHEST_PRECEDENCE = 3
# How a unit ends, by the number of times that it is divided by seconds.
_RATE_SUFFIXES = ("", "/s", "/s2", "/s2/s", "/s2/s2")


class _Expression(NamedTuple):
    """Part of a formula as text, with the precedence of its outermost operation."""

    text: str
    precedence: int = _HIGHEST_PRECEDENCE


def value_in_words(param: Param, value: Any, *, max_items: int = DEFAULT_MAX_ITEMS) -> str:
    """Return a parameter's compiled value in words. A list is cut short after `max_items` items."""
    if value is None:
        return "none"
    if isinstance(value, ByGore):
        values = [value_in_words(param, value.levels[level], max_items=max_items) for level in GORE_LEVELS]
        return f"{' / '.join(values)} (at {' / '.join(GORE_LEVELS)} gore)"
    if isinstance(value, Formula):
        return f"{formula_text(value)} (with formulas off, {value_in_words(param, value.fallback)})"
    if param.type in ("record", "union"):
        fields = fields_in_words(param.fields_of(value), value, max_items=max_items)
        return f"({fields or 'nothing set'})"
    if param.of is not None:
        return _list_in_words(param, param.of, value, max_items)
    return _scalar_in_words(param, value)


def fields_in_words(
    params: Mapping[str, Param], values: Mapping[str, Any], *, max_items: int = DEFAULT_MAX_ITEMS
) -> str:
    """Return the name and value of each field that is set: "speed 2m/s, one way yes".

    An empty list is left out, unless it takes the place of a default that has items.
    """
    fields = []
    for name, param in params.items():
        value = values.get(name)
        if value is not None and (value != () or param.default):
            fields.append(f"{_split_camel_case(name)} {value_in_words(param, value, max_items=max_items)}")
    return ", ".join(fields)


def formula_text(formula: Formula) -> str:
    """Return a compiled formula as text, with only the brackets that it needs."""
    return formula.fold(_leaf_expression, _operation_expression).text


def join_words(phrases: Iterable[str], conjunction: str = "and") -> str:
    """Join phrases as in "a, b and c". With no phrases, return "nothing"."""
    items = list(phrases)
    if not items:
        return "nothing"
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def type_and_mode(block: BoundBlock) -> str:
    """Return a block's type, and its mode if it has one: "map.traverse, ladder"."""
    if block.spec.tag:
        return f"{block.spec.type}, {block.p[block.spec.tag]}"
    return block.spec.type


def _scalar_in_words(param: Param, value: Any) -> str:
    """Return a point, or a value that has no parts, in words."""
    match param.type:
        case "quantity" if param.unit == "time":
            return format_seconds(value)
        case "quantity":
            return format_quantity(value, param.unit or "plain")
        case "point":
            coordinates = [format_quantity(coordinate, param.unit or "length") for coordinate in value]
            return f"({', '.join(coordinates)})"
        case "bool":
            return "yes" if value else "no"
        case "colour" if value.endswith(_OPAQUE_ALPHA):
            return str(value[: len("#rrggbb")])
        case "text":
            return quote(value)
        case "reference":
            return str(value).removeprefix("builtin:")
        case _:
            return str(value)


def _list_in_words(param: Param, item_param: Param, items: Sequence[Any], max_items: int) -> str:
    """Return a list or a track of keyframes in words, and say how many items are left out."""
    texts = []
    for item in items[:max_items]:
        if param.type == "list":
            texts.append(value_in_words(item_param, item, max_items=max_items))
        else:
            texts.append(_keyframe_in_words(item_param, item, max_items))
    text = ", ".join(texts)
    if len(items) > max_items:
        text += f" and {len(items) - max_items} more"
    return f"[{text}]"


def _keyframe_in_words(value_param: Param, keyframe: Mapping[str, Any], max_items: int) -> str:
    """Return a keyframe's value and time, and its ease unless that is linear."""
    value = value_in_words(value_param, keyframe["value"], max_items=max_items)
    text = f"{value} at {format_seconds(keyframe['at'])}"
    if keyframe["ease"] != "linear":
        text += f" (ease {keyframe['ease']})"
    return text


def _leaf_expression(node: Constant | Input) -> _Expression:
    """Return the text of a formula's constant or input."""
    if isinstance(node, Constant):
        return _Expression(_constant_text(node))
    return _Expression(node.key.replace(",", ", "))


def _operation_expression(operation: str, operands: list[_Expression]) -> _Expression:
    """Return the text of an operation, as `a + b` or as `min(a, b)`."""
    if operation not in _OPERATORS:
        arguments = ", ".join(operand.text for operand in operands)
        return _Expression(f"{operation}({arguments})")
    sign, precedence = _OPERATORS[operation]
    left, right = operands
    left_text = left.text
    if left.precedence < precedence:
        left_text = f"({left_text})"
    right_text = right.text
    if right.precedence <= precedence:
        right_text = f"({right_text})"
    return _Expression(f"{left_text} {sign} {right_text}", precedence)


def _constant_text(constant: Constant) -> str:
    """Return the shortest decimal that compiles to this constant, with its unit."""
    base_unit, *rates = constant.unit.split("/")
    # A unit's first suffix is its usual one.
    suffix, (stored, written) = next(iter(suffixes(base_unit).items()))
    suffix_units_per_one = STORED_PER_ONE[base_unit] * written / stored
    exact = constant.value / ONE * suffix_units_per_one
    for places in range(_MAX_DECIMAL_PLACES + 1):
        rounded = round(exact, places)
        if round(rounded / suffix_units_per_one * ONE) == constant.value:
            break
    digits = f"{rounded:.{_MAX_DECIMAL_PLACES}f}".rstrip("0").rstrip(".")
    return digits + suffix + _RATE_SUFFIXES[len(rates)]


def _split_camel_case(name: str) -> str:
    """Turn a name such as oneWay into "one way". A lone capital stays, as in "hand R"."""

    def separate(match: re.Match[str]) -> str:
        word = match[0]
        if len(word) > 1:
            word = word.lower()
        return f" {word}"

    return re.sub(r"(?<=[a-z])[A-Z][a-z]*", separate, name)
