"""A compiled formula: a short program for a stack machine, and the value to use when formulas are off."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from packs.base import fixed
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND, TURN
from packs.model.document import ByGore

_T = TypeVar("_T")


class Operation(NamedTuple):
    """An operation of the stack machine, on Q16.16 numbers."""

    operand_count: int
    function: Callable[..., int]


OPERATIONS: Mapping[str, Operation] = {
    "add": Operation(2, fixed.add),
    "sub": Operation(2, fixed.sub),
    "mul": Operation(2, fixed.mul),
    "div": Operation(2, fixed.div),
    "min": Operation(2, min),
    "max": Operation(2, max),
    "clamp": Operation(3, fixed.clamp),
    "abs": Operation(1, fixed.absolute),
    "lerp": Operation(3, fixed.lerp),
    "step": Operation(2, fixed.step),
}
# How many stored units make a metre, a second, a turn or 1. A "count" is a whole number, stored as itself.
STORED_PER_ONE = {"length": 1000, "time": TICKS_PER_SECOND, "angle": TURN, "plain": PLAIN_ONE, "count": 1}


def to_fixed(stored: int, unit: str) -> int:
    """Convert stored units to Q16.16 metres, seconds or turns. The result is rounded, and saturates."""
    dimension = unit.partition("/")[0]
    value = fixed.to_nearest(stored * fixed.ONE, STORED_PER_ONE[dimension])
    return fixed.saturate(value)


def to_stored(value: int, unit: str) -> int:
    """Convert Q16.16 metres, seconds or turns to the nearest stored unit."""
    dimension = unit.partition("/")[0]
    return fixed.to_nearest(value * STORED_PER_ONE[dimension], fixed.ONE)


@dataclass(frozen=True, slots=True)
class Constant:
    """A number in a formula."""

    # Q16.16, in metres, seconds and turns.
    value: int
    # The game ignores this. `studio explain` shows it.
    unit: str


@dataclass(frozen=True, slots=True)
class Input:
    """A value that a formula reads from the game."""

    # The input's name, and any ids that it takes: "alive", "counter(hits)" or "distance(lift,floor)".
    key: str
    unit: str

    @property
    def name(self) -> str:
        """Return the key without its ids: "counter" for "counter(hits)"."""
        return self.key.partition("(")[0]

    @property
    def ids(self) -> tuple[str, ...]:
        """Return the ids between the key's brackets."""
        between_brackets = self.key.partition("(")[2].removesuffix(")")
        if not between_brackets:
            return ()
        return tuple(between_brackets.split(","))


# One step of a formula. A string names one of `OPERATIONS`, which replaces its operands on the stack with its result.
Node = Constant | Input | str


@dataclass(frozen=True, slots=True, kw_only=True)
class Formula:
    """A parameter's value that is computed while the game runs.

    The result is clamped to the parameter's bounds. Those are stored in the pack, so that every version of the app
    clamps it alike.
    """

    # The program, in postfix order.
    nodes: tuple[Node, ...]
    unit: str
    # The `else`: the value to use when formulas are off. This and the two bounds are in stored units.
    fallback: int
    low: int | None = None
    high: int | None = None

    @property
    def inputs(self) -> tuple[Input, ...]:
        """Return each input that the formula reads, once, in the order of first use."""
        inputs = [node for node in self.nodes if isinstance(node, Input)]
        return tuple(dict.fromkeys(inputs))

    def fold(self, leaf: Callable[[Constant | Input], _T], operate: Callable[[str, list[_T]], _T]) -> _T:
        """Run the program on any type of value, such as numbers, ranges or words.

        `leaf` gives the value of a constant or an input. `operate` applies the named operation to its operands.
        """
        stack: list[_T] = []
        for node in self.nodes:
            if isinstance(node, str):
                count = OPERATIONS[node].operand_count
                operands = stack[-count:]
                del stack[-count:]
                stack.append(operate(node, operands))
            else:
                stack.append(leaf(node))
        return stack[0]

    def stored(self, result: int) -> int:
        """Convert a Q16.16 result to the parameter's value: in stored units, and within the bounds."""
        value = to_stored(result, self.unit)
        if self.low is not None and value < self.low:
            return self.low
        if self.high is not None and value > self.high:
            return self.high
        return value

    def to_json(self) -> dict[str, Any]:
        """Return the formula as a pack stores it."""
        program = [_node_to_json(node) for node in self.nodes]
        value: dict[str, Any] = {"expr": program, "unit": self.unit, "else": self.fallback}
        if self.low is not None:
            value["min"] = self.low
        if self.high is not None:
            value["max"] = self.high
        return value

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        """Read a formula as a pack stores it."""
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
    if isinstance(node, Input):
        return {"input": node.key, "unit": node.unit}
    return {"op": node}


def _node_from_json(value: Mapping[str, Any]) -> Node:
    if "const" in value:
        return Constant(value["const"], value["unit"])
    if "input" in value:
        return Input(value["input"], value["unit"])
    return str(value["op"])


def formulas_in(value: Any) -> Iterator[Formula]:
    """Yield every formula in a compiled value, at any depth."""
    if isinstance(value, Formula):
        yield value
    elif isinstance(value, ByGore):
        yield from formulas_in(value.levels)
    elif isinstance(value, Mapping):
        for inner in value.values():
            yield from formulas_in(inner)
    elif isinstance(value, tuple):
        for item in value:
            yield from formulas_in(item)
