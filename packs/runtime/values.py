"""Works out what a parameter is worth at one moment: formulas evaluated, gore chosen, keyframes sampled."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from packs.base.fixed import ONE, mul, step, to_nearest
from packs.engine.specs import TIERS, GoreLevel, Tier
from packs.model.document import ByGore
from packs.model.formula import OPERATIONS, Constant, Formula, Input, to_fixed


@dataclass(frozen=True, slots=True, kw_only=True)
class Env:
    """Everything outside a document that its values can depend on."""

    # Each formula input by its key, in stored units. The input "tier" comes from `tier` instead.
    inputs: Mapping[str, int] = field(default_factory=dict)
    # With False, every formula is worth its `else`.
    formulas: bool = True
    gore: GoreLevel = "medium"
    tier: Tier = "high"


@dataclass(frozen=True, slots=True)
class Waveform:
    """A plain number that follows from the tick alone, with the least and the most that it can be."""

    at: Callable[[int], int]
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class TimedInput(Input):
    """A formula's `curve(ID)` or `random(ID)`, once `packs.runtime.variation` has joined it to that block."""

    waveform: Waveform


def resolve(value: Any, env: Env) -> Any:
    """Return a compiled value with every formula evaluated and every choice by gore made, at any depth."""
    if isinstance(value, int | str):
        return value
    if isinstance(value, Formula):
        return evaluate(value, env)
    if isinstance(value, ByGore):
        return resolve(value.levels[env.gore], env)
    if isinstance(value, tuple):
        return tuple(resolve(item, env) for item in value)
    if isinstance(value, Mapping):
        return {key: resolve(item, env) for key, item in value.items()}
    return value


def evaluate(formula: Formula, env: Env) -> int:
    """Return a formula's value in stored units. If it reads an input that `env` lacks, return its `else`."""
    if not env.formulas:
        return formula.fallback

    def leaf_value(node: Constant | Input) -> int:
        if isinstance(node, Constant):
            return node.value
        return to_fixed(_read_input(node, env), node.unit)

    try:
        result = formula.fold(leaf_value, _apply_operation)
    except KeyError:
        return formula.fallback
    return formula.stored(result)


def _read_input(node: Input, env: Env) -> int:
    """Return an input's value in stored units. Raises KeyError if `env` lacks it."""
    if isinstance(node, TimedInput):
        tick = env.inputs[node.key]
        return node.waveform.at(tick)
    if node.key == "tier":
        return TIERS.index(env.tier)
    return env.inputs[node.key]


def _apply_operation(name: str, operands: list[int]) -> int:
    return OPERATIONS[name][1](*operands)


# From the share of the time that has passed to the share of the way, both Q16.16.
EASES: Mapping[str, Callable[[int], int]] = {
    "linear": lambda t: t,
    "step": lambda t: step(ONE, t),
    "in": lambda t: mul(t, t),
    "out": lambda t: ONE - mul(ONE - t, ONE - t),
    "inOut": lambda t: mul(mul(t, t), 3 * ONE - 2 * t),
}


def sample(keyframes: Sequence[Mapping[str, Any]], tick: int) -> Any:
    """Return a resolved track's value at a tick. Before its first key and after its last, it holds that key."""
    keys_passed = bisect_right(keyframes, tick, key=itemgetter("at"))
    if keys_passed == 0:
        return keyframes[0]["value"]
    if keys_passed == len(keyframes):
        return keyframes[-1]["value"]
    before = keyframes[keys_passed - 1]
    after = keyframes[keys_passed]
    elapsed = to_nearest((tick - before["at"]) * ONE, after["at"] - before["at"])
    ease = EASES[after.get("ease", "linear")]
    return blend(before["value"], after["value"], ease(elapsed))


def blend(start: Any, end: Any, share: int) -> Any:
    """Return the value that is `share` (Q16.16) of the way from `start` to `end`.

    Numbers, points, colours and records of them blend. Anything else stays at `start` until the very end.
    """
    if type(start) is int and type(end) is int:
        return start + to_nearest((end - start) * share, ONE)
    if isinstance(start, tuple) and isinstance(end, tuple) and len(start) == len(end):
        return tuple(blend(a, b, share) for a, b in zip(start, end, strict=True))
    if isinstance(start, Mapping) and isinstance(end, Mapping) and start.keys() == end.keys():
        return {key: blend(start[key], end[key], share) for key in start}
    if _is_colour(start) and _is_colour(end):
        channels = blend(_channels_of(start), _channels_of(end), share)
        return "#" + bytes(channels).hex()
    if share >= ONE:
        return end
    return start


def _channels_of(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def _is_colour(value: Any) -> bool:
    if not isinstance(value, str) or len(value) != len("#rrggbbaa"):
        return False
    return value[0] == "#" and value[1:].strip("0123456789abcdef") == ""
