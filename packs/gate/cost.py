"""What a pack costs a phone of each tier, in the profile's points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.rng import CERTAIN
from packs.engine.specs import GORE_LEVELS, TIERS, Tier
from packs.gate.report import Check
from packs.model.content import BoundBlock, Content
from packs.runtime.variation import hidden_blocks

_NAMED = 5


@dataclass(frozen=True, slots=True)
class Cost:
    """At the dearest gore level. `total` is what remains once the phone has left out the parts in `dropped`."""

    tier: Tier
    total: int
    budget: int
    kept: tuple[BoundBlock, ...]
    dropped: tuple[BoundBlock, ...]

    @property
    def before_dropping(self) -> int:
        return self.total + _sum(self.dropped, self.tier)


def cost_on(content: Content, tier: Tier) -> Cost:
    budget = content.profile.section("budgets")["cost"][content.document.kind][tier]
    # A block that chance may show is paid for, so only what both tosses hide is free.
    hidden = hidden_blocks(content, tier, lambda _, odds: odds > 0)
    hidden &= hidden_blocks(content, tier, lambda _, odds: odds >= CERTAIN)
    parts = [part for part in (*content.blocks, *content.nodes) if part.id not in hidden]
    by_gore = ([part for part in parts if not part.gore or gore in part.gore] for gore in GORE_LEVELS)
    costs = (_within(budget, shown, tier) for shown in by_gore)
    return max(costs, key=lambda cost: (max(cost.total, budget), cost.before_dropping))


def check_cost(content: Content) -> Check:
    costs = [cost_on(content, tier) for tier in TIERS]
    rows = [
        {
            "tier": c.tier,
            "cost": c.total,
            "budget": c.budget,
            "dropped": ", ".join(part.id for part in c.dropped),
        }
        for c in costs
    ]
    summary = "; ".join(
        f"{cost.total:,} of {cost.budget:,} on {cost.tier}"
        + (f", leaving out {listed((part.id for part in cost.dropped), most=_NAMED)}" if cost.dropped else "")
        for cost in costs
    )
    return Check.of("cost", f"{summary}.", [_over(cost) for cost in costs if cost.total > cost.budget], rows)


def _sum(parts: Iterable[BoundBlock], tier: Tier) -> int:
    return sum(part.spec.cost.get(tier, 0) for part in parts)


def _within(budget: int, parts: Sequence[BoundBlock], tier: Tier) -> Cost:
    """Leaves out what may be left out, dearest first, and no more than it must."""
    total, kept, dropped = _sum(parts, tier), [], []
    for part in sorted(parts, key=lambda part: -part.spec.cost.get(tier, 0)):
        if total > budget and _may_drop(part) and part.spec.cost.get(tier):
            total -= part.spec.cost[tier]
            dropped.append(part)
        else:
            kept.append(part)
    return Cost(tier, total, budget, tuple(kept), tuple(dropped))


def _may_drop(part: BoundBlock) -> bool:
    detail = part.behaviour("detail")
    return part.spec.effect == "look" and detail is not None and detail.slots["droppable"] is True


def _over(cost: Cost) -> Finding:
    dearest = ", ".join(f"{part.id} ({part.spec.cost.get(cost.tier, 0)})" for part in cost.kept[:_NAMED])
    return Finding(
        rule="over-budget",
        path=cost.kept[0].path,
        found=f"It costs {cost.total:,} on the {cost.tier} tier. The costliest blocks are {dearest}",
        allowed=f"at most {cost.budget:,}",
        hint=f"Save {cost.total - cost.budget:,}: remove or merge blocks, or let phones drop `look` blocks, with "
        '"droppable" or a cond block.',
    )
