"""Checks how much a skin draws. It works from the numbers alone, so one with too much is refused undrawn."""

from collections import Counter
from collections.abc import Iterator, Sequence

from packs.animation.ballistics import flight_offset
from packs.animation.performance import Performance
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.units import TICKS_PER_SECOND
from packs.gate.figures.common import (
    Limits,
    formula_advice,
    metres,
    path_of,
    too_far_finding,
    without_repeats,
)
from packs.gate.report import Check


def check_detail(versions: Sequence[Performance], limits: Limits) -> Check:
    """Check how many particles and points of art a skin has at most, and how far its particles fly."""
    particles = max(map(_count_particles, versions), key=Counter.total)
    points = max(map(_count_art_points, versions), key=Counter.total)
    max_distance = limits["trailLength"]

    findings = []
    distances = []
    for skin in versions:
        for emitter in skin.playback.timed_behaviours("particles"):
            distance = _flight_distance(emitter)
            distances.append(distance)
            if distance > max_distance:
                finding = too_far_finding(
                    emitter,
                    distance,
                    max_distance,
                    verb="throws particles",
                    parameters="speed, life or gravity",
                )
                findings.append(finding)
    findings += _find_too_many(
        particles, limits["particles"], "particles at once", "Lower the rate or the life of"
    )
    findings += _find_too_many(points, limits["points"], "points of art", "Use fewer shapes or anchors in")

    summary = (
        f"Up to {particles.total()} particles of {limits['particles']} allowed, "
        f"and {points.total()} points of art of {limits['points']}."
    )
    if distances:
        summary += f" Particles fly {metres(max(distances))}, of {metres(max_distance)} allowed."
    return Check.of("skin-detail", summary, without_repeats(findings))


def _count_particles(skin: Performance) -> Counter[TimedBehaviour]:
    """Return the most particles that each emitter can have alive at once."""
    counts: Counter[TimedBehaviour] = Counter()
    for emitter in skin.effects.emitters:
        slots = emitter.slots
        count_per_place = slots["count"] + slots["rate"] * slots["life"] // TICKS_PER_SECOND
        counts[emitter] = count_per_place * len(skin.props.places(emitter.anchor, 0))
    return counts


def _count_art_points(skin: Performance) -> Counter[TimedBehaviour]:
    """Return how many points each attachment's shapes have. A circle counts as one."""
    counts: Counter[TimedBehaviour] = Counter()
    for prop in skin.props.visible(0):
        for shape in prop.shapes:
            counts[prop.attachment] += max(1, len(shape.get("points", ())))
    return counts


def _flight_distance(emitter: TimedBehaviour) -> int:
    """Return the furthest that a particle can get in its life: as far as it is thrown, plus as far as it falls."""
    slots = emitter.slots
    thrown, fallen = flight_offset(slots["speed"], 0, slots["gravity"], slots["life"])
    return thrown + abs(fallen)


def _find_too_many(counts: Counter[TimedBehaviour], limit: int, noun: str, advice: str) -> Iterator[Finding]:
    """Yield a finding, at the block with the highest count, if the counts add up to more than the limit."""
    if counts.total() <= limit:
        return
    largest, count = counts.most_common(1)[0]
    yield Finding(
        rule="skin-too-detailed",
        path=path_of(largest),
        found=f"It has up to {counts.total()} {noun}, {count} of them from {largest.id}",
        allowed=f"at most {limit}",
        hint=f"{advice} {largest.id}{formula_advice(largest)}.",
    )
