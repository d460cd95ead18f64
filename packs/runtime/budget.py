"""Keeps a pack within a phone's budget, by leaving out `look` blocks and never `sim` ones."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from packs.engine.profile import Profile
from packs.engine.specs import GoreLevel, Tier
from packs.model.content import BoundBlock, Content
from packs.runtime.maps.art import tiles_in_one_view
from packs.runtime.values import Env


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
    # The cost of each of those, by its id.
    by_id: Mapping[str, int]

    @property
    def before_dropping(self) -> int:
        """What the pack would cost if the phone left nothing out."""
        return sum(self.by_id.values())


def block_cost(block: BoundBlock, profile: Profile, tier: Tier, gore: GoreLevel) -> int:
    """Return a block's cost. A tile layer is one mesh, and pays besides for the tiles that a screen can show."""
    cost = block.spec.cost.get(tier, 0)
    tiling = block.behaviour("tiling")
    if tiling is None:
        return cost
    prices = profile.section("budgets")["tiles"]
    tiles = tiles_in_one_view(tiling, (prices["viewWidth"], prices["viewHeight"]), Env(gore=gore))
    tiles_per_point: int = max(prices["perPoint"], 1)
    return cost + tiles // tiles_per_point


def drop_to_fit(content: Content, hidden: Set[str], tier: Tier, gore: GoreLevel) -> Cost:
    """Return the cost after leaving out droppable blocks, the costliest first, and no more of them than it must.

    The blocks in `hidden`, and those of other gore levels, cost nothing.
    """
    budget = content.profile.section("budgets")["cost"][content.document.kind][tier]
    blocks = []
    for block in (*content.blocks, *content.nodes):
        if block.id not in hidden and block.is_for(gore):
            blocks.append(block)
    costs = {block.id: block_cost(block, content.profile, tier, gore) for block in blocks}
    total = sum(costs.values())
    kept = []
    dropped = []
    for block in sorted(blocks, key=lambda block: -costs[block.id]):
        saving = costs[block.id]
        if total > budget and saving and _is_droppable(block):
            total -= saving
            dropped.append(block)
        else:
            kept.append(block)
    return Cost(tier, total, budget, tuple(kept), tuple(dropped), costs)


def _is_droppable(block: BoundBlock) -> bool:
    """Return whether a phone may leave a block out: it changes only the look, and its author allows it."""
    detail = block.behaviour("detail")
    return block.spec.effect == "look" and detail is not None and detail.slots["droppable"] is True
