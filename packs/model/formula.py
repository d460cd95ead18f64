"""A compiled formula: a short program for a stack machine, and the value to use when formulas are off."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from packs.base import fixed
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND, TURN
from packs.model.document import ByGore

_T = TypeVar("_T")

# How many stored units make a metre, a second, a turn or 1. A "count" is a whole number, stored as itself.
STORED_PER_ONE = {"length": 1000, "time": TICKS_PER_SECOND, "angle": TURN, "plain": PLAIN_ONE, "count": 1}
OPERATIONS: Mapping[str, tuple[int, Callable[..., int]]] = {
    "add": (2, fixed.add),
    "sub": (2, fixed.sub),
    "mul": (2, fixed.mul),
    "div": (2, fixed.div),
    "min": (2, min),
    "max": (2, max),
    "clamp": (3, fixed.clamp),
    "abs": (1, fixed.absolute),
    "lerp": (3, fixed.lerp),
    "step": (2, fixed.step),
}


def to_fixed(stored: int, unit: str) -> int:
    return fixed.saturate(fixed.to_nearest(stored * fixed.ONE, STORED_PER_ONE[unit.partition("/")[0]]))


def to_stored(value: int, unit: str) -> int:
    return fixed.to_nearest(value * STORED_PER_ONE[unit.partition("/")[0]], fixed.ONE)


@dataclass(frozen=True, slots=True)
class Constant:
    """`value` is Q16.16, in metres, seconds and turns. The game ignores `unit`; `explain` shows it."""

    value: int
    unit: str


@dataclass(frozen=True, slots=True)
class Input:
    """`key` is "alive", or with the ids that it takes "counter(hits)" or "distance(lift,floor)"."""

    key: str
    unit: str

    @property
    def name(self) -> str:
        return self.key.partition("(")[0]

    @property
    def ids(self) -> tuple[str, ...]:
        inside = self.key.partition("(")[2].removesuffix(")")
        return tuple(inside.split(",")) if inside else ()


# A string is one of `OPERATIONS`. It replaces its operands on the stack with its result.
Node = Constant | Input | str


@dataclass(frozen=True, slots=True, kw_only=True)
class Formula:
    """`nodes` are in postfix order. `fallback` (the `else`), `low` and `high` are in stored units.

    The result is held between its parameter's bounds. They travel in the pack, so that every version of the
    app holds it alike.
    """

    nodes: tuple[Node, ...]
    unit: str
    fallback: int
    low: int | None = None
    high: int | None = None

    @property
    def inputs(self) -> tuple[Input, ...]:
        return tuple(dict.fromkeys(node for node in self.nodes if isinstance(node, Input)))

    def fold(self, leaf: Callable[[Constant | Input], _T], operate: Callable[[str, list[_T]], _T]) -> _T:
        """Run the program over any kind of value: numbers, ranges or words."""
        stack: list[_T] = []
        for node in self.nodes:
            if isinstance(node, str):
                count = OPERATIONS[node][0]
                stack[-count:] = [operate(node, stack[-count:])]
            else:
                stack.append(leaf(node))
        return stack[0]

    def stored(self, result: int) -> int:
        """A Q16.16 result as the parameter's value."""
        value = to_stored(result, self.unit)
        if self.low is not None and value < self.low:
            return self.low
        return self.high if self.high is not None and value > self.high else value

    def to_json(self) -> dict[str, Any]:
        bounds = {key: bound for key, bound in (("min", self.low), ("max", self.high)) if bound is not None}
        return {
            "expr": list(map(_node_to_json, self.nodes)),
            "unit": self.unit,
            "else": self.fallback,
            **bounds,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        return cls(
            nodes=tuple(map(_node_from_json, value["expr"])),
            unit=value["unit"],
            fallback=value["else"],
            low=value.get("min"),
            high=value.get("max"),
        )


def _node_to_json(node: Node) -> dict[str, Any]:
    if isinstance(node, Constant):
        return {"const": node.value, "unit": node.unit}
    return {"input": node.key, "unit": node.unit} if isinstance(node, Input) else {"op": node}


def _node_from_json(value: Mapping[str, Any]) -> Node:
    if "const" in value:
        return Constant(value["const"], value["unit"])
    return Input(value["input"], value["unit"]) if "input" in value else str(value["op"])


def formulas_in(value: Any) -> Iterator[Formula]:
    """Every formula in a compiled value, at any depth."""
    if isinstance(value, Formula):
        yield value
    elif isinstance(value, ByGore):
        yield from formulas_in(value.levels)
    elif isinstance(value, Mapping | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from formulas_in(inner)
