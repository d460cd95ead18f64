"""What one phone shows of a pack, which depends on its tier and its gore level and never changes play."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from packs.engine.specs import GoreLevel, Param, Tier
from packs.model.content import Content
from packs.model.document import ByGore
from packs.model.formula import Formula
from packs.runtime.budget import drop_to_fit
from packs.runtime.state_hash import NO_VALUE, text_word, tick_hash
from packs.runtime.values import Env, evaluate
from packs.runtime.variation import hidden_in_match, looks_that_go_with, with_draws, without_blocks


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """All that a run depends on, beside its pack and what players do."""

    seed: int = 0
    tier: Tier = "high"
    gore: GoreLevel = "medium"
    # With False, every formula is worth its `else`.
    formulas: bool = True


def on_phone(content: Content, setup: Setup) -> Content:
    """Return the content with its draws made, and without the blocks that conditions or the budget leave out."""
    hidden = hidden_in_match(content, setup.seed, setup.tier)
    cost = drop_to_fit(content, hidden, setup.tier, setup.gore)
    dropped = looks_that_go_with(content, {block.id for block in cost.dropped})
    return without_blocks(with_draws(content, seed=setup.seed), hidden | dropped)


class Look:
    """The parameters of every block that a phone shows, as words.

    The first word is the hash of all that holds still. Each of the others is a formula's value.
    """

    def __init__(self, content: Content, setup: Setup) -> None:
        self._setup = setup
        self.names = ["parameters"]
        self._formulas: list[Formula] = []
        index_of = {block.id: index for index, block in enumerate(content.blocks)}
        still_words = []
        for block in on_phone(content, setup).blocks:
            if not block.is_for(setup.gore):
                continue
            still_words.append(index_of[block.id])
            for name, param in block.spec.params.items():
                for leaf in _leaves(param, block.p[name], setup.gore):
                    if isinstance(leaf, Formula):
                        self.names.append(f"{block.id}.{name}")
                        self._formulas.append(leaf)
                    else:
                        still_words.append(leaf)
        self._still_hash = tick_hash(still_words)

    def words(self, inputs: Mapping[str, int]) -> list[int]:
        """Return the words at a moment when formulas read these inputs."""
        env = Env(inputs=inputs, formulas=self._setup.formulas, tier=self._setup.tier)
        return [self._still_hash, *(evaluate(formula, env) for formula in self._formulas)]


def _leaves(param: Param, value: Any, gore: GoreLevel) -> Iterator[int | Formula]:
    """Yield the words and formulas of a value, depth first. A list begins with its length."""
    if isinstance(value, ByGore):
        yield from _leaves(param, value.levels[gore], gore)
    elif value is None:
        yield NO_VALUE
    elif isinstance(value, int | Formula):
        yield value
    elif param.type == "colour":
        yield int(value.removeprefix("#"), 16)
    elif isinstance(value, str):
        yield text_word(value)
    elif isinstance(value, tuple):
        yield len(value)
        for item in value:
            yield from _item_leaves(param, item, gore)
    else:
        yield from _field_leaves(param.fields_of(value), value, gore)


def _item_leaves(param: Param, item: Any, gore: GoreLevel) -> Iterator[int | Formula]:
    """Yield the leaves of a list's item, a track's key or a point's coordinate."""
    if param.type == "keyframes":
        return _field_leaves(param.fields, item, gore)
    return _leaves(param.of or param, item, gore)


def _field_leaves(
    params: Mapping[str, Param], values: Mapping[str, Any], gore: GoreLevel
) -> Iterator[int | Formula]:
    for name, param in params.items():
        yield from _leaves(param, values[name], gore)
