"""Applies the shared blocks that act on others each time content plays: curves, streams, conditions and variance.

The runtime, the gate and previews start from the result, so none of them needs to know of those blocks.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import replace
from typing import Any

from packs.base.fixed import clamp, to_nearest
from packs.base.rng import Stream
from packs.base.units import PLAIN_ONE
from packs.engine.specs import TIERS, Param, Tier, bounds
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import ByGore
from packs.model.formula import Formula, Input, Node
from packs.model.traversal import map_leaf_values
from packs.runtime.colours import brightened
from packs.runtime.values import Env, TimedInput, Waveform, resolve
from packs.runtime.waveforms import curve_waveform, noise_waveform

# Given a stream and two bounds, returns a number between them. A match draws it at random.
Draw = Callable[[Stream, int, int], int]
# Given a condition block and its odds, returns whether the condition wins its toss.
Toss = Callable[[BoundBlock, int], bool]


def as_played(content: Content, *, seed: int = 0, tier: Tier = "high") -> Content:
    """Return the content as it is in one match on one tier: draws made, and hidden blocks gone."""
    return without_blocks(with_draws(content, seed=seed), hidden_in_match(content, seed, tier))


def hidden_in_match(content: Content, seed: int, tier: Tier) -> set[str]:
    """Return the ids of the blocks that conditions leave out, with each toss made from the match's seed."""

    def toss(condition: BoundBlock, odds: int) -> bool:
        return Stream.named(seed, content.item, condition.id).chance(odds)

    return hidden_blocks(content, tier, toss)


def without_blocks(content: Content, block_ids: Set[str]) -> Content:
    if not block_ids:
        return content
    kept = tuple(block for block in content.blocks if block.id not in block_ids)
    return replace(content, blocks=kept)


def with_draws(content: Content, *, seed: int = 0, draw: Draw = Stream.between) -> Content:
    """Return the content with variance applied, and with curves and streams joined to the formulas that read them.

    No block is hidden.
    """
    waveforms = {}
    for block, curve in content.having("curve"):
        waveforms[block.id] = curve_waveform(curve.slots)
    for block, noise in content.having("noise"):
        waveforms[block.id] = _seeded_noise(noise, (seed, content.item, block.id), draw)
    factors = _variance_factors(content, seed, draw)
    if not waveforms and not factors:
        return content
    blocks = tuple(_varied_block(block, waveforms, factors.get(block.id, {})) for block in content.blocks)
    return replace(content, blocks=blocks)


def hidden_blocks(content: Content, tier: Tier, toss: Toss) -> set[str]:
    """Return the ids of the `look` blocks that conditions leave out, and of those that hang on them."""
    hidden: set[str] = set()
    for block, slots in resolved_slots(content, "condition"):
        phone_is_good_enough = TIERS.index(tier) >= TIERS.index(slots["fromTier"])
        if phone_is_good_enough and toss(block, slots["odds"]):
            hidden.update(slots["otherwise"])
        else:
            hidden.update(slots["show"])
    return looks_that_go_with(content, hidden)


def looks_that_go_with(content: Content, block_ids: Set[str]) -> set[str]:
    """Return the `look` blocks among these, and all that hang on any of these."""
    if not block_ids:
        return set()
    looks = {block.id for block in content.blocks if block.spec.effect == "look"}
    return _with_dependants(content, block_ids) & looks


def resolved_slots(content: Content, behaviour: str) -> Iterator[tuple[BoundBlock, Mapping[str, Any]]]:
    """Yield each block that has a behaviour, with that behaviour's slots at the usual gore level.

    The gate refuses a condition or variance that differs by gore, but a preview must still show one.
    """
    for block, bound in content.having(behaviour):
        yield block, resolve(bound.slots, Env())


def hangs_on(block: BoundBlock) -> Iterator[str]:
    """Yield the ids of the blocks that this one cannot do without, such as its anchor.

    Those are the blocks that it names singly. A list of blocks still works with one of them gone.
    """
    for name, param in block.spec.params.items():
        if param.type != "reference":
            continue
        if not any(target.startswith("block") for target in param.to):
            continue
        value = block.p[name]
        if isinstance(value, ByGore):
            yield from filter(None, value.levels.values())
        elif value:
            yield value


def can_vary(block: BoundBlock, name: str) -> bool:
    """Return whether variance may change a parameter: it must be a number or a colour that only affects the look."""
    param = block.spec.params.get(name)
    if param is None:
        return False
    effect = param.effect or block.spec.effect
    return effect == "look" and param.type in ("quantity", "integer", "colour")


def _with_dependants(content: Content, block_ids: Set[str]) -> set[str]:
    """Return the ids, with those of all the blocks that hang on them at any remove."""
    dependants = defaultdict(list)
    for block in content.blocks:
        for needed_id in hangs_on(block):
            dependants[needed_id].append(block.id)
    reached = set(block_ids)
    pending = list(block_ids)
    while pending:
        new_ids = set(dependants[pending.pop()]) - reached
        reached |= new_ids
        pending.extend(new_ids)
    return reached


def _seeded_noise(noise: BoundBehaviour, stream_ids: tuple[str | int, ...], draw: Draw) -> Waveform:
    """Return a noise's waveform, in which each value is drawn from a stream of its own."""

    def draw_value(number: int) -> int:
        return draw(Stream.named(*stream_ids, number), noise.slots["low"], noise.slots["high"])

    return noise_waveform(noise.slots, draw_value)


def _variance_factors(content: Content, seed: int, draw: Draw) -> dict[str, dict[str, int]]:
    """Draw the factor, in 1/10000, for each varied parameter. The keys are the block's id, then the parameter."""
    factors: dict[str, dict[str, int]] = defaultdict(dict)
    for variance, slots in resolved_slots(content, "variance"):
        for target_id in slots["blocks"]:
            stream = Stream.named(seed, content.item, variance.id, target_id)
            factors[target_id][slots["parameter"]] = PLAIN_ONE + draw(stream, -slots["by"], slots["by"])
    return factors


def _varied_block(
    block: BoundBlock, waveforms: Mapping[str, Waveform], factors: Mapping[str, int]
) -> BoundBlock:
    """Return the block with its formulas joined to the waveforms, and its parameters scaled by the factors."""
    params = map_leaf_values(block.p, lambda value: _join_waveforms(value, waveforms))
    for name, factor in factors.items():
        if can_vary(block, name):
            params[name] = _scaled(params[name], block.spec.params[name], factor)
    behaviours = []
    for behaviour in block.behaviours:
        # Variance goes once it is applied, so that applying the shared blocks twice changes nothing.
        if behaviour.name != "variance":
            behaviours.append(_rebound(behaviour, params))
    return replace(block, p=params, behaviours=tuple(behaviours))


def _rebound(behaviour: BoundBehaviour, params: Mapping[str, Any]) -> BoundBehaviour:
    """Return the behaviour with its slots read again from its block's parameters."""
    slots = dict(behaviour.slots)
    for slot, name in behaviour.params.items():
        if params[name] is not None:
            slots[slot] = params[name]
    return replace(behaviour, slots=slots)


def _join_waveforms(value: Any, waveforms: Mapping[str, Waveform]) -> Any:
    """Return a formula with each `curve(ID)` and `random(ID)` reading its waveform. Other values stay."""
    if not isinstance(value, Formula):
        return value
    nodes: list[Node] = []
    for node in value.nodes:
        if (
            isinstance(node, Input)
            and node.unit == "plain"
            and len(node.ids) == 1
            and node.ids[0] in waveforms
        ):
            nodes.append(TimedInput("time", node.unit, waveforms[node.ids[0]]))
        else:
            nodes.append(node)
    return replace(value, nodes=tuple(nodes))


def _scaled(value: Any, param: Param, factor: int) -> Any:
    """Return a parameter's value with each number and colour in it multiplied by a factor in 1/10000."""

    def scale(leaf: Any) -> Any:
        if isinstance(leaf, str):
            return brightened(leaf, factor)
        if not isinstance(leaf, int):
            return leaf
        low, high = bounds(param)
        return clamp(to_nearest(leaf * factor, PLAIN_ONE), low, high)

    return map_leaf_values(value, scale)
