"""What a pack costs a phone of each tier, in the profile's points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from packs.analysis.extreme_draws import EXTREME_TOSSES
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.engine.specs import GORE_LEVELS, TIERS, Tier
from packs.gate.report import Check, Row
from packs.model.content import BoundBlock, Content
from packs.runtime.variation import hidden_blocks

_MAX_BLOCKS_NAMED = 5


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


def cost_on(content: Content, tier: Tier) -> Cost:
    """Return what a pack costs on a tier, at the gore level where it costs most."""
    budget = content.profile.section("budgets")["cost"][content.document.kind][tier]
    # A block that chance may show is paid for, so only a block that is hidden at both extremes is free.
    hidden_at_low = hidden_blocks(content, tier, EXTREME_TOSSES["low"])
    hidden_at_high = hidden_blocks(content, tier, EXTREME_TOSSES["high"])
    always_hidden = hidden_at_low & hidden_at_high
    blocks = [block for block in (*content.blocks, *content.nodes) if block.id not in always_hidden]

    costs = []
    for gore in GORE_LEVELS:
        shown = [block for block in blocks if not block.gore or gore in block.gore]
        costs.append(_drop_to_fit(shown, budget, tier))
    # The level that is furthest over the budget is the worst. If all fit, it is the one that starts highest.
    return max(costs, key=lambda cost: (max(cost.total, budget), cost.before_dropping))


def check_cost(content: Content) -> Check:
    """Check that a pack is within its budget on every tier."""
    rows: list[Row] = []
    descriptions = []
    findings = []
    for tier in TIERS:
        cost = cost_on(content, tier)
        dropped_ids = [block.id for block in cost.dropped]
        rows.append(
            {"tier": tier, "cost": cost.total, "budget": cost.budget, "dropped": ", ".join(dropped_ids)}
        )
        description = f"{cost.total:,} of {cost.budget:,} on {tier}"
        if dropped_ids:
            description += f", leaving out {listed(dropped_ids, most=_MAX_BLOCKS_NAMED)}"
        descriptions.append(description)
        if cost.total > cost.budget:
            findings.append(_over_budget_finding(cost))
    return Check.of("cost", "; ".join(descriptions) + ".", findings, rows)


def _block_cost(block: BoundBlock, tier: Tier) -> int:
    return block.spec.cost.get(tier, 0)


def _total_cost(blocks: Iterable[BoundBlock], tier: Tier) -> int:
    return sum(_block_cost(block, tier) for block in blocks)


def _drop_to_fit(blocks: Sequence[BoundBlock], budget: int, tier: Tier) -> Cost:
    """Return the cost after leaving out droppable blocks, the costliest first, and no more of them than it must."""
    total = _total_cost(blocks, tier)
    kept = []
    dropped = []
    for block in sorted(blocks, key=lambda block: -_block_cost(block, tier)):
        saving = _block_cost(block, tier)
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


def _over_budget_finding(cost: Cost) -> Finding:
    costliest = cost.kept[:_MAX_BLOCKS_NAMED]
    named = ", ".join(f"{block.id} ({_block_cost(block, cost.tier)})" for block in costliest)
    return Finding(
        rule="over-budget",
        path=costliest[0].path,
        found=f"It costs {cost.total:,} on the {cost.tier} tier. The costliest blocks are {named}",
        allowed=f"at most {cost.budget:,}",
        hint=f"Save {cost.total - cost.budget:,}: remove or merge blocks, or let phones drop `look` blocks, with "
        '"droppable" or a cond block.',
    )
