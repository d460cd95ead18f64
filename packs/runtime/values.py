"""What a parameter is worth at one moment: formulas evaluated, gore chosen, keyframes sampled."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from packs.base.fixed import ONE, mul, to_nearest
from packs.engine.specs import TIERS, GoreLevel, Tier
from packs.model.document import ByGore
from packs.model.formula import OPERATIONS, Constant, Formula, Input, to_fixed


@dataclass(frozen=True, slots=True, kw_only=True)
class Env:
    """`inputs` holds each formula input by its key, in stored units. The input "tier" comes from `tier`."""

    inputs: Mapping[str, int] = field(default_factory=dict)
    formulas: bool = True
    gore: GoreLevel = "medium"
    tier: Tier = "high"


@dataclass(frozen=True, slots=True)
class Waveform:
    """A plain number that follows from the tick alone, and the least and the most that it can be."""

    at: Callable[[int], int]
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class TimedInput(Input):
    """What `packs.runtime.variation` puts in place of curve(ID) or random(ID): the time, read through that block."""

    waveform: Waveform


def resolve(value: Any, env: Env) -> Any:
    """A compiled value with no formula or choice by gore left in it, at any depth."""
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
    """In stored units. A formula that reads an input which `env` does not model is worth its `else`."""
    if not env.formulas:
        return formula.fallback

    def leaf(node: Constant | Input) -> int:
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, TimedInput):
            return to_fixed(node.waveform.at(env.inputs[node.key]), node.unit)
        return to_fixed(TIERS.index(env.tier) if node.key == "tier" else env.inputs[node.key], node.unit)

    try:
        return formula.stored(formula.fold(leaf, lambda name, operands: OPERATIONS[name][1](*operands)))
    except KeyError:
        return formula.fallback


# From the share of the time that has passed to the share of the way, both Q16.16.
EASES: Mapping[str, Callable[[int], int]] = {
    "linear": lambda t: t,
    "step": lambda t: ONE if t >= ONE else 0,
    "in": lambda t: mul(t, t),
    "out": lambda t: ONE - mul(ONE - t, ONE - t),
    "inOut": lambda t: mul(mul(t, t), 3 * ONE - 2 * t),
}


def sample(keyframes: Sequence[Mapping[str, Any]], tick: int) -> Any:
    """The value of a resolved track. Before its first key and after its last, it holds that key."""
    index = bisect_right(keyframes, tick, key=lambda key: key["at"])
    if index in (0, len(keyframes)):
        return keyframes[max(index - 1, 0)]["value"]
    before, after = keyframes[index - 1], keyframes[index]
    elapsed = to_nearest((tick - before["at"]) * ONE, after["at"] - before["at"])
    return blend(before["value"], after["value"], EASES[after.get("ease", "linear")](elapsed))


def blend(start: Any, end: Any, share: int) -> Any:
    """`share` (Q16.16) of the way between numbers, points, colours or records of them. All else holds."""
    if type(start) is int and type(end) is int:
        return start + to_nearest((end - start) * share, ONE)
    if isinstance(start, tuple) and isinstance(end, tuple) and len(start) == len(end):
        return tuple(blend(a, b, share) for a, b in zip(start, end, strict=True))
    if isinstance(start, Mapping) and isinstance(end, Mapping) and start.keys() == end.keys():
        return {key: blend(start[key], end[key], share) for key in start}
    if _is_colour(start) and _is_colour(end):
        channels = blend(tuple(bytes.fromhex(start[1:])), tuple(bytes.fromhex(end[1:])), share)
        return "#" + bytes(channels).hex()
    return end if share >= ONE else start


def _is_colour(value: Any) -> bool:
    return (
        isinstance(value, str)
        and len(value) == 9
        and value[0] == "#"
        and not value[1:].strip("0123456789abcdef")
    )
