"""What a pack costs a phone of each tier, in the profile's points."""

from packs.analysis.extreme_draws import EXTREME_TOSSES
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.engine.specs import GORE_LEVELS, TIERS, Tier
from packs.gate.report import Check, Row
from packs.model.content import Content
from packs.runtime.budget import Cost, drop_to_fit
from packs.runtime.variation import hidden_blocks

_MAX_BLOCKS_NAMED = 5
_MANY_IMAGES = 20


def cost_on(content: Content, tier: Tier) -> Cost:
    """Return what a pack costs on a tier, at the gore level where it costs most."""
    # A block that chance may show is paid for, so only a block that is hidden at both extremes is free.
    hidden_at_low = hidden_blocks(content, tier, EXTREME_TOSSES["low"])
    hidden_at_high = hidden_blocks(content, tier, EXTREME_TOSSES["high"])
    always_hidden = hidden_at_low & hidden_at_high
    costs = [drop_to_fit(content, always_hidden, tier, gore) for gore in GORE_LEVELS]
    # The level that is furthest over the budget is the worst. If all fit, it is the one that starts highest.
    return max(costs, key=lambda cost: (max(cost.total, cost.budget), cost.before_dropping))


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


def _over_budget_finding(cost: Cost) -> Finding:
    costliest = cost.kept[:_MAX_BLOCKS_NAMED]
    named = ", ".join(f"{block.id} ({cost.by_id[block.id]})" for block in costliest)
    hint = (
        f"Save {cost.total - cost.budget:,}: remove or merge blocks, or let phones drop `look` blocks, with "
        '"droppable" or a cond block.'
    )
    if sum(1 for block in cost.kept if block.behaviour("mural")) >= _MANY_IMAGES:
        hint += ' Many images cost far less as one map.art of the kind "tiles", or as a map.texture on the ground.'
    return Finding(
        rule="over-budget",
        path=costliest[0].path,
        found=f"It costs {cost.total:,} on the {cost.tier} tier. The costliest blocks are {named}",
        allowed=f"at most {cost.budget:,}",
        hint=hint,
    )
