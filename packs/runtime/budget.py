"""Keeps a pack within a phone's budget, by leaving out `look` blocks and never `sim` ones."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from packs.engine.specs import GoreLevel, Tier
from packs.model.content import BoundBlock, Content


@dataclass(frozen=True, slots=True)
class Cost:
    """What a pack costs on one tier."""

    tier: Tier
    # The cost of the blocks in `kept`.
    total: int
    budget: int
    # The blocks that the phone shows, and those that it leaves out to stay in its budget. The costliest are first.
    kept: tuple[BoundBlock, ...]
    dropped: tuple[BoundBlock, ...]

    @property
    def before_dropping(self) -> int:
        """What the pack would cost if the phone left nothing out."""
        return self.total + _total_cost(self.dropped, self.tier)


def block_cost(block: BoundBlock, tier: Tier) -> int:
    return block.spec.cost.get(tier, 0)


def _total_cost(blocks: Iterable[BoundBlock], tier: Tier) -> int:
    return sum(block_cost(block, tier) for block in blocks)


def drop_to_fit(content: Content, hidden: Set[str], tier: Tier, gore: GoreLevel) -> Cost:
    """Return the cost after leaving out droppable blocks, the costliest first, and no more of them than it must.

    The blocks in `hidden`, and those of other gore levels, cost nothing.
    """
    budget = content.profile.section("budgets")["cost"][content.document.kind][tier]
    blocks = []
    for block in (*content.blocks, *content.nodes):
        if block.id not in hidden and block.is_for(gore):
            blocks.append(block)
    total = _total_cost(blocks, tier)
    kept = []
    dropped = []
    for block in sorted(blocks, key=lambda block: -block_cost(block, tier)):
        saving = block_cost(block, tier)
        if total > budget and saving and _is_droppable(block):
            total -= saving
            dropped.append(block)
        else:
            kept.append(block)
    return Cost(tier, total, budget, tuple(kept), tuple(dropped))


def _is_droppable(block: BoundBlock) -> bool:
    """Return whether a phone may leave a block out: it changes only the look, and its author allows it."""
    detail = block.behaviour("detail")
    return block.spec.effect == "look" and detail is not None and detail.slots["droppable"] is True
