"""Checks that a skin gives no advantage.

It measures how far the skin reaches, how much of its wearer it hides, and how much of the screen it covers.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from packs.animation.materials import coat_target, finish_of
from packs.animation.performance import Performance
from packs.animation.skeleton import Body, point_between, scale_by
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.trig import QUARTER_TURN, rotate
from packs.base.units import PLAIN_ONE
from packs.gate.figures.common import (
    Limits,
    find_in_versions,
    formula_advice,
    metres,
    path_of,
    percent,
    too_far_finding,
    without_repeats,
)
from packs.gate.figures.outlines import Outline
from packs.gate.figures.skin_outlines import Snapshot
from packs.gate.report import Check
from packs.runtime.points import Point, distance

# In mm: about how far apart the points along a bone are, at which hiding is measured.
_SAMPLE_SPACING = 130
# How many blocks a finding about screen cover names.
_MAX_BLOCKS_NAMED = 3


def check_size(snapshots: Sequence[Snapshot], versions: Sequence[Performance], limits: Limits) -> Check:
    """Check how far a skin reaches from its wearer, and how long its trails are."""
    reaches = _measure_reaches(snapshots, versions)
    lengths = _measure_trail_lengths(snapshots)
    findings: list[Finding] = []
    findings += _find_too_far(reaches, limits["reach"], "reaches", "size, scale, radius or offset")
    findings += _find_too_far(lengths, limits["trailLength"], "trails", "life or drift")
    furthest = max(reaches.values(), default=0)
    summary = f"It reaches {metres(furthest)} from the fighter, of {metres(limits['reach'])} allowed."
    if lengths:
        summary += f" It trails {metres(max(lengths.values()))}, of {metres(limits['trailLength'])} allowed."
    return Check.of("skin-size", summary, without_repeats(findings))


def _measure_reaches(
    snapshots: Sequence[Snapshot], versions: Sequence[Performance]
) -> Counter[TimedBehaviour]:
    """Return the furthest that each behaviour gets from the wearer.

    A ribbon is measured only at its head, and particles only where they are born.
    """
    reaches: Counter[TimedBehaviour] = Counter()

    def measure(behaviour: TimedBehaviour, body: Body, outline: Outline) -> None:
        reaches[behaviour] = max(reaches[behaviour], _reach_from_body(body, outline))

    for snapshot in snapshots:
        for drawn in snapshot.outlines:
            outline = drawn.outline
            if not drawn.trails:
                measure(drawn.behaviour, snapshot.body, outline)
            elif len(outline.points) > 1:
                measure(drawn.behaviour, snapshot.body, Outline(outline.points[:1], outline.radius))
    for skin in versions:
        body = skin.cast.body(skin.cast.lead, 0)
        for emitter in skin.playback.timed_behaviours("particles"):
            for place in skin.props.places(emitter.anchor, 0):
                measure(emitter, body, Outline([place.point], emitter.slots["size"] // 2))
    return reaches


def _reach_from_body(body: Body, outline: Outline) -> int:
    """Return how far the outline's furthest point is from the joint that is nearest to it."""
    joints = [bone.end for bone in body.bones]
    joints.append(body.hips)
    furthest = 0
    for point in outline.points:
        to_nearest_joint = min(distance(point, joint) for joint in joints)
        furthest = max(furthest, to_nearest_joint)
    return furthest + outline.radius


def _measure_trail_lengths(snapshots: Sequence[Snapshot]) -> Counter[TimedBehaviour]:
    """Return the furthest that each ribbon gets from its own head."""
    lengths: Counter[TimedBehaviour] = Counter()
    for snapshot in snapshots:
        for drawn in snapshot.outlines:
            points = drawn.outline.points
            if drawn.trails and len(points) > 1:
                length = max(distance(points[0], point) for point in points)
                lengths[drawn.behaviour] = max(lengths[drawn.behaviour], length)
    return lengths


def _find_too_far(
    distances: Counter[TimedBehaviour], limit: int, verb: str, parameters: str
) -> Iterator[Finding]:
    """Yield a finding for each behaviour whose distance is over the limit, the furthest first."""
    for behaviour, measured in distances.most_common():
        if measured > limit:
            yield too_far_finding(behaviour, measured, limit, verb=verb, parameters=parameters)


def check_fighter_visible(
    snapshots: Sequence[Snapshot], faintest_versions: Sequence[Performance], limits: Limits
) -> Check:
    """Check that the wearer and the weapon are opaque enough, and that the skin does not hide too much."""
    see_through = find_in_versions(faintest_versions, lambda skin: _find_see_through(skin, limits["opacity"]))
    findings = list(see_through)
    most_hidden = 0
    for snapshot in snapshots:
        share, counts = _measure_hiding(snapshot)
        most_hidden = max(most_hidden, share)
        if share > limits["hidden"]:
            worst, _ = counts.most_common(1)[0]
            findings.append(
                Finding(
                    rule="skin-hides-fighter",
                    path=path_of(worst),
                    found=f"While {snapshot.activity}, {percent(share)} of the fighter is hidden, most by {worst.id}",
                    allowed=f"at most {percent(limits['hidden'])}",
                    hint=f'Make {worst.id} smaller or move it aside. Art can also have "layer": "behind".',
                )
            )
    summary = f"It hides up to {percent(most_hidden)} of the fighter, of {percent(limits['hidden'])} allowed."
    if see_through:
        summary += f" {see_through[0].found}, of {percent(limits['opacity'])} needed."
    return Check.of("fighter-visible", summary, without_repeats(findings))


def _measure_hiding(snapshot: Snapshot) -> tuple[int, Counter[TimedBehaviour]]:
    """Return the share of the wearer that is hidden, and how many of its sample points each behaviour hides."""
    points = list(_sample_points(snapshot.body))
    hidden_by_behaviour: dict[TimedBehaviour, set[int]] = {}
    for drawn in snapshot.outlines:
        if drawn.hides:
            for index in drawn.outline.covered_indexes(points):
                hidden_by_behaviour.setdefault(drawn.behaviour, set()).add(index)
    all_hidden: set[int] = set()
    counts: Counter[TimedBehaviour] = Counter()
    for behaviour, hidden in hidden_by_behaviour.items():
        all_hidden |= hidden
        counts[behaviour] = len(hidden)
    return len(all_hidden) * PLAIN_ONE // len(points), counts


def _find_see_through(skin: Performance, min_opacity: int) -> Iterator[Finding]:
    """Yield a finding for each coat that helps to make the fighter or the weapon too faint.

    Those two are what an opponent must see. Art may be as faint as it likes.
    """
    playback = skin.playback
    item_ids = {item.id for item in playback.timed_behaviours("wearable")}
    for coat in playback.timed_behaviours("coat"):
        target = coat_target(playback, coat)
        if target is None:
            noun = "fighter"
        elif target in item_ids:
            noun = "weapon"
        else:
            continue
        opacity = finish_of(playback, target, 0).opacity
        if coat.slots["opacity"] < PLAIN_ONE and opacity < min_opacity:
            yield Finding(
                rule="skin-see-through",
                path=path_of(coat, "opacity"),
                found=f"The {noun} is drawn at {percent(opacity)} opacity",
                allowed=f"at least {percent(min_opacity)}, all coats multiplied",
                hint=f"Raise the opacity of {coat.id}{formula_advice(coat)}.",
            )


def _sample_points(body: Body) -> Iterator[Point]:
    """Yield points all over a figure, so that each stands for about the same area."""
    for bone in body.bones:
        if bone.joint.face:
            yield bone.end
            for quarter in range(4):
                x, y = rotate(bone.joint.radius * 2 // 3, 0, quarter * QUARTER_TURN)
                yield bone.end[0] + x, bone.end[1] + y
        else:
            piece_count = bone.joint.length // _SAMPLE_SPACING + 1
            for piece in range(piece_count):
                middle_of_piece = (2 * piece + 1) * PLAIN_ONE // (2 * piece_count)
                yield point_between(bone.start, bone.end, middle_of_piece)


def check_screen_cover(snapshots: Sequence[Snapshot], limits: Limits) -> Check:
    """Check the share of a 16:9 screen that a skin covers, at the moment when it covers most."""
    screen_area = max(limits["screenWidth"] ** 2 * 9 // 16, 1)
    areas = max(map(_measure_areas, snapshots), key=Counter.total, default=Counter[TimedBehaviour]())
    share = areas.total() * PLAIN_ONE // screen_area
    summary = f"It covers up to {percent(share)} of the screen, of {percent(limits['screenShare'])} allowed."
    if share <= limits["screenShare"]:
        return Check.of("screen-cover", summary)
    shares = []
    for behaviour, area in areas.most_common(_MAX_BLOCKS_NAMED):
        shares.append(f"{behaviour.id} {percent(area * PLAIN_ONE // screen_area)}")
    largest, _ = areas.most_common(1)[0]
    finding = Finding(
        rule="skin-covers-screen",
        path=path_of(largest),
        found=f"It covers {percent(share)} of the screen: {', '.join(shares)}",
        allowed=f"at most {percent(limits['screenShare'])}",
        hint=f"Make {largest.id} smaller or fainter, or remove it{formula_advice(largest)}.",
    )
    return Check.of("screen-cover", summary, [finding])


def _measure_areas(snapshot: Snapshot) -> Counter[TimedBehaviour]:
    """Return the area that each behaviour covers, in square mm. What is half see-through counts half."""
    areas: Counter[TimedBehaviour] = Counter()
    for drawn in snapshot.outlines:
        areas[drawn.behaviour] += scale_by(drawn.outline.area, drawn.opacity)
    return areas
