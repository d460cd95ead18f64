"""Checks that no spawn is much further than another from its nearest rival, or from a weapon."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, Spot
from packs.base.findings import Finding
from packs.base.units import PLAIN_ONE
from packs.gate.maps.wording import first_findings, seconds, spawn_at
from packs.gate.report import Check
from packs.runtime.maps.definition import Spawn


def check_fairness(graph: Graph, spawns: Sequence[Spawn]) -> Check:
    """Check how long each spawn's fighter needs to get to a rival and to a weapon, against the best spawn."""
    weapons = _weapon_spots(graph)
    ticks_to_rival: dict[Spawn, int] = {}
    ticks_to_weapon: dict[Spawn, int] = {}
    rows = []
    for spawn in spawns:
        ticks_to_rival[spawn] = _ticks_to_meet_a_rival(graph, spawn, spawns)
        row = {"spawn": spawn.name, "toNearestSpawn": seconds(ticks_to_rival[spawn])}
        ticks = graph.ticks_to_nearest([_spot_of(spawn, graph)], weapons)
        if ticks is not None:
            ticks_to_weapon[spawn] = ticks
            row["toNearestWeapon"] = seconds(ticks)
        rows.append(row)

    findings = chain(
        _unfair_spawn_findings(ticks_to_rival, "another spawn", graph.model),
        _unfair_spawn_findings(ticks_to_weapon, "a weapon", graph.model),
    )
    sentences = []
    if ticks_to_rival:
        sentences.append(_describe_times(ticks_to_rival, "other spawn"))
    if ticks_to_weapon:
        sentences.append(_describe_times(ticks_to_weapon, "weapon"))
    return Check.of("fairness", " ".join(sentences), first_findings(findings), rows)


def _spot_of(spawn: Spawn, graph: Graph) -> Spot:
    """Return where in the graph a spawn's fighter starts."""
    return graph.starts[spawn], spawn.x


def _weapon_spots(graph: Graph) -> list[Spot]:
    """Return a spot from which to take the weapon of each spawner that can be reached."""
    spots = []
    for spawner in graph.model.having("supply"):
        spot = graph.spot_to_touch(spawner)
        if spot:
            spots.append(spot)
    return spots


def _ticks_to_meet_a_rival(graph: Graph, spawn: Spawn, spawns: Sequence[Spawn]) -> int:
    """Return how soon a spawn's fighter can meet the fighter of another spawn."""
    own_spot = [_spot_of(spawn, graph)]
    rival_spots = []
    for other in spawns:
        if other is not spawn:
            rival_spots.append(_spot_of(other, graph))
    ticks_there = graph.ticks_to_nearest(own_spot, rival_spots) or 0
    if ticks_there <= graph.model.limits["fairnessSlackTicks"]:
        return ticks_there
    # Two fighters meet as soon as either gets to the other, and down is quicker than up.
    ticks_back = graph.ticks_to_nearest(rival_spots, own_spot) or 0
    return min(ticks_there, ticks_back)


def _describe_times(times: Mapping[Spawn, int], goal: str) -> str:
    """Return a sentence that gives the shortest and the longest of the spawns' times to a goal."""
    return f"The nearest {goal} is {seconds(min(times.values()))} to {seconds(max(times.values()))} away."


def _unfair_spawn_findings(times: Mapping[Spawn, int], goal: str, model: MapModel) -> Iterator[Finding]:
    """Yield a finding for each spawn whose time is over the best spawn's by both the ratio and the slack."""
    if not times:
        return
    best_spawn = min(times, key=lambda spawn: times[spawn])
    best_ticks = times[best_spawn]
    limit_by_ratio = best_ticks * model.limits["fairnessRatio"] // PLAIN_ONE
    limit_by_slack = best_ticks + model.limits["fairnessSlackTicks"]
    max_ticks = max(limit_by_ratio, limit_by_slack)
    for spawn, ticks in times.items():
        if ticks > max_ticks:
            yield Finding(
                rule="spawns-unfair",
                path=spawn.path,
                found=f"{spawn_at(spawn)} is {seconds(ticks)} from {goal}, "
                f"and {best_spawn.name} only {seconds(best_ticks)}",
                allowed=f"at most {seconds(max_ticks)}",
                hint=f"Move it closer to {goal}, give it a short cut, or put {goal} near it.",
            )
