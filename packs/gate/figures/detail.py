"""How much a skin draws, from its numbers alone: one with too much is refused without drawing it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from packs.animation.cast import thrown
from packs.animation.performance import Performance
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.units import TICKS_PER_SECOND
from packs.gate.figures.common import Limits, formula_note, metres, once_each, path_of, too_far
from packs.gate.report import Check


def check_detail(worn: Sequence[Performance], limits: Limits) -> Check:
    particles, points = (max(map(count, worn), key=Counter.total) for count in (_particles, _points))
    flights, limit = [flight for each in worn for flight in _flights(each)], limits["trailLength"]
    findings = [
        *(
            too_far(cue, "throws particles", far, limit, "speed, life or gravity")
            for cue, far in flights
            if far > limit
        ),
        *_too_many(particles, limits["particles"], "particles at once", "Lower the rate or the life of"),
        *_too_many(points, limits["points"], "points of art", "Use fewer shapes or anchors in"),
    ]
    summary = (
        f"Up to {particles.total()} particles of {limits['particles']} allowed, "
        f"and {points.total()} points of art of {limits['points']}."
    )
    if flights:
        summary += f" Particles fly {metres(max(far for _, far in flights))}, of {metres(limit)} allowed."
    return Check.of("skin-detail", summary, once_each(findings))


def _particles(skin: Performance) -> Counter[TimedBehaviour]:
    alive: Counter[TimedBehaviour] = Counter()
    for cue in skin.effects.sprays:
        each = cue.slots["count"] + cue.slots["rate"] * cue.slots["life"] // TICKS_PER_SECOND
        alive[cue] = each * len(skin.props.places(cue.anchor, 0))
    return alive


def _points(skin: Performance) -> Counter[TimedBehaviour]:
    points: Counter[TimedBehaviour] = Counter()
    for prop in skin.props.visible(0):
        points[prop.cue] += sum(len(shape.get("points", ())) or 1 for shape in prop.shapes)
    return points


def _flights(skin: Performance) -> Iterator[tuple[TimedBehaviour, int]]:
    for cue in skin.showing.cues("particles"):
        speed, gravity, life = (cue.slots[name] for name in ("speed", "gravity", "life"))
        across, fall = thrown(speed, 0, gravity, life)
        yield cue, across + abs(fall)


def _too_many(counts: Counter[TimedBehaviour], limit: int, what: str, fix: str) -> Iterator[Finding]:
    if counts.total() > limit:
        cue, count = counts.most_common(1)[0]
        yield Finding(
            rule="skin-too-detailed",
            path=path_of(cue),
            found=f"It has up to {counts.total()} {what}, {count} of them from {cue.id}",
            allowed=f"at most {limit}",
            hint=f"{fix} {cue.id}{formula_note(cue)}.",
        )
