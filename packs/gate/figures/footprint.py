"""No advantage: how far a skin reaches, how much of its wearer it hides, and how much of the screen it covers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from packs.animation.materials import finish_of, target_of
from packs.animation.performance import Performance
from packs.animation.skeleton import Body, between, scaled
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.trig import QUARTER_TURN, rotate
from packs.base.units import PLAIN_ONE
from packs.gate.figures.common import Limits, formula_note, metres, once_each, path_of, percent, too_far
from packs.gate.figures.outlines import Outline
from packs.gate.figures.skin_outlines import Moment
from packs.gate.report import Check
from packs.runtime.points import Point, distance


def check_size(moments: Sequence[Moment], worn: Sequence[Performance], limits: Limits) -> Check:
    reaches: dict[TimedBehaviour, int] = {}
    lengths: dict[TimedBehaviour, int] = {}

    def note(cue: TimedBehaviour, body: Body, outline: Outline) -> None:
        joints = [body.hips, *(bone.end for bone in body.bones)]
        reach = (
            max(min(distance(point, joint) for joint in joints) for point in outline.points) + outline.radius
        )
        reaches[cue] = max(reaches.get(cue, 0), reach)

    for moment in moments:
        for patch in moment.patches:
            if not patch.trails:
                note(patch.cue, moment.body, patch.outline)
            elif len(points := patch.outline.points) > 1:
                note(patch.cue, moment.body, Outline(points[:1], patch.outline.radius))
                lengths[patch.cue] = max(lengths.get(patch.cue, 0), *(distance(points[0], p) for p in points))
    for each in worn:
        for cue in each.showing.cues("particles"):
            for place in each.props.places(cue.anchor, 0):
                note(cue, each.cast.body(each.cast.lead, 0), Outline([place.point], cue.slots["size"] // 2))
    findings = [
        *_over(reaches, limits["reach"], "reaches", "size, scale, radius or offset"),
        *_over(lengths, limits["trailLength"], "trails", "life or drift"),
    ]
    furthest = max(reaches.values(), default=0)
    summary = f"It reaches {metres(furthest)} from the fighter, of {metres(limits['reach'])} allowed."
    if lengths:
        summary += f" It trails {metres(max(lengths.values()))}, of {metres(limits['trailLength'])} allowed."
    return Check.of("skin-size", summary, once_each(findings))


def _over(
    measures: Mapping[TimedBehaviour, int], limit: int, does: str, parameters: str
) -> Iterator[Finding]:
    """The furthest first."""
    for cue, far in Counter(measures).most_common():
        if far > limit:
            yield too_far(cue, does, far, limit, parameters)


def check_hiding(moments: Sequence[Moment], faintest: Sequence[Performance], limits: Limits) -> Check:
    findings, most = [finding for each in faintest for finding in _see_through(each, limits["opacity"])], 0
    for moment in moments:
        points = list(_body_points(moment.body))
        hidden = [(p.cue, index) for p in moment.patches if p.hides for index in p.outline.covered(points)]
        share = len({index for _, index in hidden}) * PLAIN_ONE // len(points)
        most = max(most, share)
        if share > limits["hidden"]:
            cue = Counter(cue for cue, _ in dict.fromkeys(hidden)).most_common(1)[0][0]
            findings.append(
                Finding(
                    rule="skin-hides-fighter",
                    path=path_of(cue),
                    found=f"While {moment.activity}, {percent(share)} of the fighter is hidden, most by {cue.id}",
                    allowed=f"at most {percent(limits['hidden'])}",
                    hint=f'Make {cue.id} smaller or move it aside. Art can also have "layer": "behind".',
                )
            )
    summary = f"It hides up to {percent(most)} of the fighter, of {percent(limits['hidden'])} allowed."
    if faint := next((each for each in findings if each.rule == "skin-see-through"), None):
        summary += f" {faint.found}, of {percent(limits['opacity'])} needed."
    return Check.of("fighter-visible", summary, once_each(findings))


def _see_through(skin: Performance, least: int) -> Iterator[Finding]:
    showing = skin.showing
    # Art may be as faint as it likes. The fighter and the weapon are what an opponent must see.
    needed = {None, *(cue.id for cue in showing.cues("wearable"))}
    for cue in showing.cues("coat"):
        target = target_of(showing, cue)
        opacity = finish_of(showing, target, 0).opacity
        if target in needed and cue.slots["opacity"] < PLAIN_ONE and opacity < least:
            yield Finding(
                rule="skin-see-through",
                path=path_of(cue, "opacity"),
                found=f"The {'weapon' if target else 'fighter'} is drawn at {percent(opacity)} opacity",
                allowed=f"at least {percent(least)}, all coats multiplied",
                hint=f"Raise the opacity of {cue.id}{formula_note(cue)}.",
            )


def _body_points(body: Body) -> Iterator[Point]:
    """Points spread over the figure about as its area is."""
    for bone in body.bones:
        if bone.joint.face:
            yield bone.end
            for n in range(4):
                x, y = rotate(bone.joint.radius * 2 // 3, 0, n * QUARTER_TURN)
                yield bone.end[0] + x, bone.end[1] + y
        else:
            count = bone.joint.length // 130 + 1
            yield from (
                between(bone.start, bone.end, (2 * n + 1) * PLAIN_ONE // (2 * count)) for n in range(count)
            )


def check_cover(moments: Sequence[Moment], limits: Limits) -> Check:
    screen = max(limits["screenWidth"] ** 2 * 9 // 16, 1)
    worst: Counter[TimedBehaviour] = Counter()
    for moment in moments:
        areas: Counter[TimedBehaviour] = Counter()
        for patch in moment.patches:
            areas[patch.cue] += scaled(patch.outline.area, patch.opacity)
        worst = max(worst, areas, key=Counter.total)
    share, findings = worst.total() * PLAIN_ONE // screen, []
    if share > limits["screenShare"]:
        largest = worst.most_common(3)
        findings.append(
            Finding(
                rule="skin-covers-screen",
                path=path_of(largest[0][0]),
                found=f"It covers {percent(share)} of the screen: "
                + ", ".join(f"{cue.id} {percent(area * PLAIN_ONE // screen)}" for cue, area in largest),
                allowed=f"at most {percent(limits['screenShare'])}",
                hint=f"Make {largest[0][0].id} smaller or fainter, or remove it{formula_note(largest[0][0])}.",
            )
        )
    summary = f"It covers up to {percent(share)} of the screen, of {percent(limits['screenShare'])} allowed."
    return Check.of("screen-cover", summary, findings)
