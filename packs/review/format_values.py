"""Compiled values as a person would say them, with quantities in their units."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from packs.base.fixed import ONE
from packs.base.units import format_quantity, suffixes
from packs.engine.specs import GORE_LEVELS, Param
from packs.model.content import BoundBlock
from packs.model.document import ByGore
from packs.model.formula import STORED_PER_ONE, Constant, Formula, Input

_SIGNS = {"add": ("+", 1), "sub": ("-", 1), "mul": ("*", 2), "div": ("/", 2)}
_TIGHTEST = 3


def value_in_words(param: Param, value: Any, *, most: int = 12) -> str:
    """Of a list, at most `most` items are given."""
    if value is None:
        return "none"
    if isinstance(value, ByGore):
        each = (value_in_words(param, value.levels[level], most=most) for level in GORE_LEVELS)
        return f"{' / '.join(each)} (at {' / '.join(GORE_LEVELS)} gore)"
    if isinstance(value, Formula):
        return f"{formula_text(value)} (with formulas off, {value_in_words(param, value.fallback)})"
    if param.type in ("record", "union"):
        return f"({fields_in_words(fields_of(param, value), value, most=most) or 'nothing set'})"
    if param.of is not None:
        items = [_item(param, param.of, each, most) for each in value[:most]]
        return f"[{', '.join(items)}{f' and {len(value) - most} more' if len(value) > most else ''}]"
    return _simple(param, value)


def _simple(param: Param, value: Any) -> str:
    match param.type:
        case "quantity":
            return format_quantity(value, param.unit or "plain")
        case "point":
            return f"({', '.join(format_quantity(each, param.unit or 'length') for each in value)})"
        case "bool":
            return "yes" if value else "no"
        case "colour":
            return str(value[:7] if value.endswith("ff") else value)
        case "text":
            return f'"{" ".join(value.splitlines())}"'
        case "reference":
            return str(value).removeprefix("builtin:")
        case _:
            return str(value)


def _item(param: Param, of: Param, item: Any, most: int) -> str:
    if param.type == "list":
        return value_in_words(of, item, most=most)
    ease = "" if item["ease"] == "linear" else f" (ease {item['ease']})"
    return f"{value_in_words(of, item['value'], most=most)} at {format_quantity(item['at'], 'time')}{ease}"


def fields_of(param: Param, value: Mapping[str, Any]) -> Mapping[str, Param]:
    return param.variants[value[param.tag]].params if param.type == "union" else param.fields


def fields_in_words(params: Mapping[str, Param], values: Mapping[str, Any], *, most: int = 12) -> str:
    given = (name for name in params if values.get(name) not in (None, ()))
    return ", ".join(
        f"{spaced(name)} {value_in_words(params[name], values[name], most=most)}" for name in given
    )


def formula_text(formula: Formula) -> str:
    def leaf(node: Constant | Input) -> tuple[str, int]:
        return _constant(node) if isinstance(node, Constant) else node.key.replace(",", ", "), _TIGHTEST

    def operate(name: str, operands: list[tuple[str, int]]) -> tuple[str, int]:
        if name not in _SIGNS:
            return f"{name}({', '.join(text for text, _ in operands)})", _TIGHTEST
        sign, binding = _SIGNS[name]
        (left, left_binding), (right, right_binding) = operands
        left = f"({left})" if left_binding < binding else left
        return f"{left} {sign} {f'({right})' if right_binding <= binding else right}", binding

    return formula.fold(leaf, operate)[0]


def _constant(constant: Constant) -> str:
    """The shortest decimal that compiles to it."""
    base, *rates = constant.unit.split("/")
    suffix, (stored, written) = next(iter(suffixes(base).items()))
    per_one = STORED_PER_ONE[base] * written / stored
    exact = constant.value / ONE * per_one
    shown = next(
        n for n in (round(exact, places) for places in range(9)) if round(n / per_one * ONE) == constant.value
    )
    return f"{shown:.8f}".rstrip("0").rstrip(".") + suffix + ("", "/s", "/s2", "/s2/s", "/s2/s2")[len(rates)]


def spaced(name: str) -> str:
    """A name such as oneWay as words. A lone capital stays, as in "hand R"."""
    return re.sub(
        r"(?<=[a-z])[A-Z][a-z]*", lambda word: f" {word[0].lower() if word[0][1:] else word[0]}", name
    )


def joined(phrases: Iterable[str], word: str = "and") -> str:
    *most, last = list(phrases) or ["nothing"]
    return f"{', '.join(most)} {word} {last}" if most else last


def sort_of(part: BoundBlock) -> str:
    """Its type, and its mode if it has one: "map.traverse, ladder"."""
    return f"{part.spec.type}, {part.p[part.spec.tag]}" if part.spec.tag else part.spec.type
