"""Checks that fighters can reach enough of a map's fixed ground."""

from collections import Counter
from collections.abc import Sequence

from packs.analysis.intervals import Interval, total_length
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph
from packs.analysis.navigation.surfaces import Surface
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE
from packs.gate.maps.why_unreachable import explain_unreachable
from packs.gate.maps.wording import metres, percent
from packs.gate.report import Check
from packs.runtime.maps.static_block import StaticBlock

_MAX_BLOCKS_NAMED = 5


def check_reachable_ground(graph: Graph) -> Check:
    """Check the share of the fixed ground that fighters can reach. The roof of a closed room does not count."""
    model = graph.model
    highest_with_headroom = model.frame.y1 - model.fighter.height
    reachable = []
    unreachable = []
    for surface in graph.surfaces:
        if not surface.is_fixed_ground or surface.y > highest_with_headroom:
            continue
        if surface in graph.reachable:
            reachable.append(surface)
        elif not _is_roof(surface.block, model):
            unreachable.append(surface)

    reachable_length = _ground_length(reachable)
    whole_length = reachable_length + _ground_length(unreachable)
    share = reachable_length * PLAIN_ONE // max(whole_length, 1)
    summary = f"Fighters can reach {percent(share)} of the ground: {metres(reachable_length)} of it."
    findings = []
    if unreachable and share < model.limits["reachableShare"]:
        findings.append(_unreachable_ground_finding(graph, unreachable, share))
    return Check.of("reachable-ground", summary, findings)


def _unreachable_ground_finding(graph: Graph, unreachable: Sequence[Surface], share: int) -> Finding:
    """Return a finding that names the blocks with the most unreachable ground, and explains the first."""
    lengths: Counter[StaticBlock] = Counter()
    for surface in unreachable:
        left, right = surface.underfoot
        lengths[surface.block] += right - left
    worst_blocks = [block for block, _ in lengths.most_common(_MAX_BLOCKS_NAMED)]
    worst = worst_blocks[0]
    on_worst = [surface for surface in unreachable if surface.block is worst]
    cause = explain_unreachable(graph.surface_map, graph.reachable, on_worst)
    return Finding(
        rule="ground-unreachable",
        path=worst.bound.path,
        found=f"Fighters can reach only {percent(share)} of the ground. The most that they cannot is on "
        f"{listed(block.id for block in worst_blocks)}: {cause.found}",
        allowed=f"at least {percent(graph.model.limits['reachableShare'])}",
        hint=f"{cause.hint} Or remove {worst.id}, or draw it as scenery.",
    )


def _ground_length(surfaces: Sequence[Surface]) -> int:
    """Return the length of the ground under some surfaces. Where solids overlap, their common top counts once."""
    by_height: dict[int, list[Interval]] = {}
    for surface in surfaces:
        by_height.setdefault(surface.y, []).append(surface.underfoot)
    return sum(total_length(intervals) for intervals in by_height.values())


def _is_roof(block: StaticBlock, model: MapModel) -> bool:
    """Return whether a solid closes the map in from wall to wall, and so was never meant to be stood on."""
    model.budget.spend(len(model.spawns))
    if not block.is_solid:
        return False
    bounds = block.shape.bounds
    leftmost_spawn = min(spawn.x for spawn in model.spawns)
    rightmost_spawn = max(spawn.x for spawn in model.spawns)
    if bounds.x0 >= leftmost_spawn or bounds.x1 <= rightmost_spawn:
        return False

    head_height = min(spawn.y for spawn in model.spawns) + model.fighter.height
    walls = []
    # The block itself is among these, since a room that is drawn as one polygon or grid has walls of its own.
    for body in model.bodies.within(bounds):
        if not body.is_solid:
            continue
        for slab in body.shape.slabs:
            if min(slab.bottom0, slab.bottom1) < head_height < max(slab.top0, slab.top1):
                walls.append(slab)
    has_left_wall = any(wall.x1 <= leftmost_spawn for wall in walls)
    has_right_wall = any(wall.x0 >= rightmost_spawn for wall in walls)
    return has_left_wall and has_right_wall
