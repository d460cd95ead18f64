"""The checks of a taunt, each also on its gloat."""

from collections.abc import Callable, Iterator

from packs.animation.performance import Performance
from packs.animation.rig import Joint
from packs.animation.skeleton import wrapped
from packs.animation.text_layout import lay_out
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import quoted
from packs.gate.figures.attachments import attachment_findings
from packs.gate.figures.common import Limits, degrees, metres, once_each, path_of, seconds
from packs.gate.figures.outlines import outlines_of
from packs.gate.figures.variants import conditions_of
from packs.gate.report import Check
from packs.model.content import Content

# Props are measured this often. None can stray far and come back in so few ticks.
_PROP_STEP = 6


def taunt_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    versions = [Performance(content, each) for each in conditions_of(content, formulas=formulas)]
    limits = content.profile.section("limits")["taunt"]

    def check(name: str, summary: str, find: Callable[[Performance, Limits], Iterator[Finding]]) -> Check:
        return Check.of(
            name, summary, once_each(finding for each in versions for finding in find(each, limits))
        )

    longest = max(each.showing.playing_length for each in versions)
    yield check("length", f"{seconds(longest)}, of {seconds(limits['ticks'])} allowed.", _too_long)
    near = f"{degrees(limits['restAngle'])} and {metres(limits['restDistance'])}"
    yield check("rest-pose", f"It must start and end within {near} of the rest pose.", _away_from_rest)
    yield check("joint-limits", "Every joint must stay within the rig's limits.", _beyond_limits)
    yield check(
        "props",
        f"Props must stay within {metres(limits['propDistance'])} of their joints, or be caught.",
        _loose,
    )
    yield check("words", f"Words must fit their bubble in {limits['lines']} lines.", _overflowing)


def _when(taunt: Performance, tick: int) -> str:
    return f"At {seconds(tick)}" + (" of the gloat" if taunt.showing.conditions.gloat else "")


def _too_long(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    for clock in taunt.showing.cues("running-time"):
        if (ticks := taunt.showing.playing_length) > limits["ticks"]:
            yield Finding(
                rule="taunt-too-long",
                path=path_of(clock, "length"),
                found=f"The taunt lasts {seconds(ticks)}",
                allowed=f"at most {seconds(limits['ticks'])}",
                hint=f'Set its length to "{seconds(limits["ticks"])}", and end its motions by then.',
            )


def _away_from_rest(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    rig, lead = taunt.showing.rig, taunt.cast.lead
    for tick, end, side in ((0, "starts", "in"), (taunt.showing.length, "ends", "out")):
        pose = taunt.cast.body(lead, tick).pose
        off = {
            joint.name: abs(wrapped(pose.angles[joint.index] - rig.rest[joint.index])) for joint in rig.joints
        }
        joint, away = max(off, key=off.__getitem__), max(abs(pose.x), pose.lift)
        hint = f'Add a perf.blend with "{side}": "0.3s", or key "builtin:rest" with x and lift 0m at {seconds(tick)}.'
        if pose.turned:
            fault, hint = "facing the other way", f'Key "turned": false at {seconds(tick)}.'
        elif off[joint] > limits["restAngle"]:
            fault = f"with {joint} {degrees(off[joint])} from the rest pose"
        elif away > limits["restDistance"]:
            fault = f"{metres(away)} from where the fighter stood"
        else:
            continue
        cue = _last_mover(taunt, lead, tick)
        yield Finding(
            rule=f"taunt-{end}-away",
            path=path_of(cue) if cue else "/blocks",
            found=f"{_when(taunt, tick)} it {end} {fault}",
            allowed=f"within {degrees(limits['restAngle'])} and {metres(limits['restDistance'])}",
            hint=hint,
        )


def _beyond_limits(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    poses = [taunt.cast.body(taunt.cast.lead, tick).pose for tick in range(taunt.showing.length + 1)]
    faults: dict[TimedBehaviour | None, list[tuple[str, str]]] = {}
    for joint in taunt.showing.rig.joints:
        if joint.limits:
            low, high = joint.limits
            angles = [wrapped(pose.angles[joint.index]) for pose in poses]
            excess = [max(low - angle, angle - high) for angle in angles]
            tick = excess.index(max(excess))
            if excess[tick] > 0:
                found = f"{_when(taunt, tick)} {joint.name} is at {degrees(angles[tick])}"
                allowed = f"{joint.name} from {degrees(low)} to {degrees(high)}"
                faults.setdefault(_bender(taunt, joint, tick), []).append((found, allowed))
    for cue, each in faults.items():
        allowed = ", ".join(allowed for _, allowed in each)
        yield Finding(
            rule="joint-limit",
            path=path_of(cue) if cue else "/blocks",
            found=". ".join(found for found, _ in each),
            allowed=allowed,
            hint=f"Change {cue.id if cue else 'the motions'} to keep {allowed}. Additive layers add to the angle.",
        )


def _bender(taunt: Performance, joint: Joint, tick: int) -> TimedBehaviour | None:
    """The last block to change this joint's angle."""
    rig, cast = taunt.showing.rig, taunt.cast
    bender, pose = None, cast.opening(cast.lead)
    for cue, motion in cast.motions:
        before, pose = pose, motion.over(pose, tick, cue.at(tick)["weight"])
        if pose.angles[joint.index] != before.angles[joint.index]:
            bender = cue
    for cue, slots, _ in taunt.showing.acting("reach", tick):
        if joint in rig.limb(rig.by_name[slots["limb"]]):
            bender = cue
    return bender


def _loose(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    yield from attachment_findings(taunt)
    for cue in taunt.props.attachments.values():
        flights = taunt.props.flights(cue.id)
        end = min(cue.window.end or taunt.showing.length, taunt.showing.length)
        for flight, following in zip(flights, [*flights[1:], None], strict=False):
            deadline = min(end, following.window.start) if following else end
            if (late := (flight.window.end or end) - deadline) > 0:
                yield Finding(
                    rule="toss-not-caught",
                    path=path_of(flight, "duration"),
                    found=f"{cue.id} is still in the air at {seconds(deadline)}, when "
                    + ("it is thrown again" if deadline < end else "it or the taunt ends"),
                    hint=f"Make {flight.id} start {seconds(late)} sooner, or last that much less.",
                )
        for tick in range(cue.window.start, end, _PROP_STEP):
            if not any(flight.window.strength(tick) for flight in flights):
                yield from _adrift(taunt, cue, tick, limits["propDistance"])


def _adrift(taunt: Performance, cue: TimedBehaviour, tick: int, most: int) -> Iterator[Finding]:
    holds = taunt.props.places({**taunt.props.anchor_at(cue, tick), "offset": (0, 0)}, tick)
    for prop, hold in zip(taunt.props.of(cue.id, tick), holds, strict=False):
        if (gap := min((outline.gap(hold.point) for outline in outlines_of(prop)), default=0)) > most:
            yield Finding(
                rule="prop-detached",
                path=path_of(cue, "offset"),
                found=f"{_when(taunt, tick)} {cue.id} floats {metres(gap)} from what holds it",
                allowed=f"at most {metres(most)}",
                hint=f"Move its offset or its shapes {metres(gap - most)} closer. To throw it, use a perf.toss.",
            )


def _overflowing(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    for cue in taunt.showing.cues("words"):
        paragraph, width = lay_out(taunt.showing.content, cue.slots), cue.slots["width"]
        if width and paragraph.width > width:
            found = f"needs {metres(paragraph.width)} for its longest word"
            hint = f'Set "width" to "{metres(paragraph.width)}", make "size" smaller, or put a space in that word.'
        elif len(paragraph.lines) > limits["lines"]:
            found = f"takes {len(paragraph.lines)} lines"
            hint = f'Cut it from {quoted(paragraph.lines[limits["lines"]])} on, raise "width", or make "size" smaller.'
        else:
            continue
        yield Finding(
            rule="words-overflow",
            path=path_of(cue, "text"),
            found=f"The text of {cue.id} {found}",
            allowed=f"{limits['lines']} lines" + (f" of {metres(width)}" if width else ""),
            hint=hint,
        )


def _last_mover(performance: Performance, actor: str, tick: int) -> TimedBehaviour | None:
    """The motion that has the last word on a figure at this tick."""
    cast = performance.cast
    begun = [cue for cue, motion in cast.motions if motion.start <= tick and cast.actor_of(cue) == actor]
    return begun[-1] if begun else None
