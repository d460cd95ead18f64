"""No spawn is much worse off than another, and most of the ground is in play."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from packs.analysis.intervals import Span, length
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.surfaces import Surface
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE
from packs.gate.maps.why_unreachable import cause
from packs.gate.maps.wording import first_of, metres, percent, seconds, spawn_at
from packs.gate.report import Check, Row
from packs.runtime.maps.definition import Spawn
from packs.runtime.maps.static_block import StaticBlock


def check_fairness(graph: Graph, spawns: Sequence[Spawn]) -> Check:
    supplies = graph.model.having("supply")
    weapons = [spot for block in supplies if (spot := graph.spot_to_touch(block))]
    to_rival: dict[Spawn, int] = {}
    to_weapon: dict[Spawn, int] = {}
    for spawn in spawns:
        rivals = [(graph.starts[other], other.x) for other in spawns if other is not spawn]
        here = [(graph.starts[spawn], spawn.x)]
        to_rival[spawn] = graph.ticks_to_nearest(here, rivals) or 0
        if to_rival[spawn] > graph.model.limits["fairnessSlackTicks"]:
            # Two fighters meet as soon as either gets to the other, and down is quicker than up.
            to_rival[spawn] = min(to_rival[spawn], graph.ticks_to_nearest(rivals, here) or 0)
        if (ticks := graph.ticks_to_nearest(here, weapons)) is not None:
            to_weapon[spawn] = ticks
    rows: list[Row] = [
        {"spawn": spawn.name, "toNearestSpawn": seconds(to_rival[spawn])}
        | ({"toNearestWeapon": seconds(to_weapon[spawn])} if spawn in to_weapon else {})
        for spawn in spawns
    ]
    findings = (
        *_unfair(to_rival, "another spawn", graph.model),
        *_unfair(to_weapon, "a weapon", graph.model),
    )
    summary = " ".join(
        f"The nearest {goal} is {seconds(min(times.values()))} to {seconds(max(times.values()))} away."
        for goal, times in (("other spawn", to_rival), ("weapon", to_weapon))
        if times
    )
    return Check.of("fairness", summary, first_of(findings), rows)


def _unfair(times: Mapping[Spawn, int], goal: str, model: MapModel) -> Iterator[Finding]:
    if not times:
        return
    best = min(times, key=times.__getitem__)
    limits = model.limits
    most = max(times[best] * limits["fairnessRatio"] // PLAIN_ONE, times[best] + limits["fairnessSlackTicks"])
    for spawn, ticks in times.items():
        if ticks > most:
            yield Finding(
                rule="spawns-unfair",
                path=spawn.path,
                found=f"{spawn_at(spawn)} is {seconds(ticks)} from {goal}, and {best.name} only {seconds(times[best])}",
                allowed=f"at most {seconds(most)}",
                hint=f"Move it closer to {goal}, give it a short cut, or put {goal} near it.",
            )


def check_ground(graph: Graph) -> Check:
    model = graph.model
    headroom = model.frame.y1 - model.fighter.height
    ground = [each for each in graph.surfaces if each.firm and each.y <= headroom]
    lost = [each for each in ground if each not in graph.reachable and not _is_roof(each.block, model)]
    reached = _length([each for each in ground if each in graph.reachable])
    share = reached * PLAIN_ONE // max(reached + _length(lost), 1)
    summary = f"Fighters can reach {percent(share)} of the ground: {metres(reached)} of it."
    least = model.limits["reachableShare"]
    if share >= least or not lost:
        return Check.of("reachable-ground", summary)
    lengths: Counter[StaticBlock] = Counter()
    for surface in lost:
        lengths[surface.block] += length([surface.underfoot])
    largest = [block for block, _ in lengths.most_common(5)]
    why = cause(graph.terrain, graph.reachable, [each for each in lost if each.block is largest[0]])
    finding = Finding(
        rule="ground-unreachable",
        path=largest[0].bound.path,
        found=f"Fighters can reach only {percent(share)} of the ground. The most that they cannot is on "
        f"{listed(block.id for block in largest)}: {why.found}",
        allowed=f"at least {percent(least)}",
        hint=f"{why.hint} Or remove {largest[0].id}, or draw it as scenery.",
    )
    return Check.of("reachable-ground", summary, [finding])


def _length(surfaces: Sequence[Surface]) -> int:
    """Where solids overlap, their common top counts once."""
    by_height: dict[int, list[Span]] = {}
    for surface in surfaces:
        by_height.setdefault(surface.y, []).append(surface.underfoot)
    return sum(map(length, by_height.values()))


def _is_roof(block: StaticBlock, model: MapModel) -> bool:
    """A solid that closes the map in from wall to wall was never meant to be stood on."""
    bounds, xs = block.shape.bounds, [spawn.x for spawn in model.spawns]
    model.budget.spend(len(xs))
    if not (block.is_solid and bounds.x0 < min(xs) and max(xs) < bounds.x1):
        return False
    # A room drawn as one polygon or grid has walls of its own.
    walls = [slab for body in model.bodies.within(bounds) if body.is_solid for slab in body.shape.slabs]
    lowest = min(spawn.y for spawn in model.spawns) + model.fighter.height
    tall = [slab for slab in walls if min(slab.bottom0, slab.bottom1) < lowest < max(slab.top0, slab.top1)]
    return any(slab.x1 <= min(xs) for slab in tall) and any(slab.x0 >= max(xs) for slab in tall)
