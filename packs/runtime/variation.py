"""Applies the shared blocks that act on others each time content plays: curves, streams, conditions and variance.

The simulation, the gate and previews start from the result, so none of them needs to know of those blocks.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from packs.base.fixed import ONE, clamp, to_nearest
from packs.base.rng import CERTAIN, Stream
from packs.base.units import PLAIN_ONE
from packs.engine.specs import TIERS, Param, Tier, bounds
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import ByGore
from packs.model.formula import Formula, Input, Node
from packs.model.traversal import mapped
from packs.runtime.colours import brightened
from packs.runtime.values import EASES, Env, TimedInput, Waveform, blend, resolve, sample

# For the gate, which tries every draw at its lowest and at its highest.
Extreme = Literal["low", "high"]


def as_played(content: Content, *, seed: int = 0, tier: Tier = "high") -> Content:
    """The content as one phone shows it in one match."""
    hidden = hidden_blocks(content, tier, lambda part, odds: _stream(content, seed, part.id).chance(odds))
    return _without(with_draws(content, seed=seed), hidden)


def at_extreme(content: Content, extreme: Extreme) -> Content:
    """Every draw at its lowest on the weakest phone, or at its highest on the best."""
    won = (lambda _, odds: odds > 0) if extreme == "high" else (lambda _, odds: odds >= CERTAIN)
    return _without(with_draws(content, extreme=extreme), hidden_blocks(content, extreme, won))


def _without(content: Content, hidden: Set[str]) -> Content:
    return (
        replace(content, blocks=tuple(p for p in content.blocks if p.id not in hidden)) if hidden else content
    )


def with_draws(content: Content, *, seed: int = 0, extreme: Extreme | None = None) -> Content:
    """Curves and streams joined to the formulas that read them, and variance applied. No block is hidden."""
    timed = {part.id: _curve(bound) for part, bound in content.having("curve")}
    timed |= {part.id: _noise(content, part, bound, seed, extreme) for part, bound in content.having("noise")}
    factors: dict[str, dict[str, int]] = {}
    for part, slots in settled(content, "variance"):
        by = slots["by"]
        for target in slots["blocks"]:
            drawn = _draw(_stream(content, seed, part.id, target), -by, by, extreme)
            factors.setdefault(target, {})[slots["parameter"]] = PLAIN_ONE + drawn
    if not (timed or factors):
        return content
    return replace(
        content, blocks=tuple(_changed(part, timed, factors.get(part.id, {})) for part in content.blocks)
    )


def hidden_blocks(content: Content, tier: Tier, toss: Callable[[BoundBlock, int], bool]) -> set[str]:
    """The `look` blocks that conditions leave out, with those that hang on them."""
    hidden: set[str] = set()
    for part, slots in settled(content, "condition"):
        holds = TIERS.index(tier) >= TIERS.index(slots["fromTier"]) and toss(part, slots["odds"])
        hidden.update(slots["otherwise" if holds else "show"])
    if not hidden:
        return hidden
    hangers: dict[str, list[str]] = {}
    for part in content.blocks:
        for id in hangs_on(part):
            hangers.setdefault(id, []).append(part.id)
    pending = list(hidden)
    while pending:
        found = set(hangers.get(pending.pop(), ())) - hidden
        hidden |= found
        pending += found
    return hidden & {part.id for part in content.blocks if part.spec.effect == "look"}


def settled(content: Content, behaviour: str) -> Iterator[tuple[BoundBlock, Mapping[str, Any]]]:
    """The gate refuses a condition or variance that differs by gore. A preview of one takes the usual level."""
    return ((part, resolve(bound.slots, Env())) for part, bound in content.having(behaviour))


def hangs_on(part: BoundBlock) -> Iterator[str]:
    """The blocks that it names singly, such as its anchor. A list of blocks still works with one of them gone."""
    for name, param in part.spec.params.items():
        if param.type == "reference" and any(target.startswith("block") for target in param.to):
            value = part.p[name]
            yield from filter(None, value.levels.values() if isinstance(value, ByGore) else [value])


def can_vary(part: BoundBlock, name: str) -> bool:
    param = part.spec.params.get(name)
    if param is None or (param.effect or part.spec.effect) != "look":
        return False
    return param.type in ("quantity", "integer", "colour")


def _stream(content: Content, seed: int, *ids: str | int) -> Stream:
    return Stream.named(seed, content.item, *ids)


def _draw(stream: Stream, low: int, high: int, extreme: Extreme | None) -> int:
    return stream.between(low, high) if extreme is None else low if extreme == "low" else high


def _curve(bound: BoundBehaviour) -> Waveform:
    keys, repeat = bound.slots["keys"], bound.slots["repeat"]
    length = keys[-1]["at"]

    def at(tick: int) -> int:
        if length and repeat == "loop":
            tick %= length
        elif length and repeat == "back-and-forth":
            tick = length - abs(tick % (2 * length) - length)
        return int(sample(keys, tick))

    values = [key["value"] for key in keys]
    return Waveform(at, min(values), max(values))


def _noise(
    content: Content, part: BoundBlock, bound: BoundBehaviour, seed: int, extreme: Extreme | None
) -> Waveform:
    every, low, high = bound.slots["every"], bound.slots["low"], bound.slots["high"]

    # Each draw has a stream of its own, so that any moment can be shown without playing up to it.
    @lru_cache(maxsize=4)
    def draw(number: int) -> int:
        return _draw(_stream(content, seed, part.id, number), low, high, extreme)

    def at(tick: int) -> int:
        number, since = divmod(tick, every) if every else (0, 0)
        if not (since and bound.slots["smooth"]):
            return draw(number)
        return int(blend(draw(number), draw(number + 1), EASES["inOut"](to_nearest(since * ONE, every))))

    return Waveform(at, low, high)


def _changed(part: BoundBlock, timed: Mapping[str, Waveform], factors: Mapping[str, int]) -> BoundBlock:
    def rewired(node: Node) -> Node:
        if isinstance(node, Input) and node.unit == "plain" and len(node.ids) == 1 and node.ids[0] in timed:
            return TimedInput("time", node.unit, timed[node.ids[0]])
        return node

    def joined(value: Any) -> Any:
        return replace(value, nodes=tuple(map(rewired, value.nodes))) if isinstance(value, Formula) else value

    p = mapped(part.p, joined)
    for name, factor in factors.items():
        if can_vary(part, name):
            p[name] = _varied(p[name], part.spec.params[name], factor)
    behaviours = (
        replace(
            bound,
            slots={**bound.slots, **{s: p[name] for s, name in bound.params.items() if p[name] is not None}},
        )
        for bound in part.behaviours
        # Gone once applied, so that applying the shared blocks twice changes nothing.
        if bound.name != "variance"
    )
    return replace(part, p=p, behaviours=tuple(behaviours))


def _varied(value: Any, param: Param, factor: int) -> Any:
    def scaled(each: Any) -> Any:
        if isinstance(each, str):
            return brightened(each, factor)
        if not isinstance(each, int):
            return each
        return clamp(to_nearest(each * factor, PLAIN_ONE), *bounds(param))

    return mapped(value, scaled)
