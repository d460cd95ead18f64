"""Runs the checks of a taunt, each also on its gloat."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from packs.animation.performance import Performance
from packs.animation.rig import Joint
from packs.animation.skeleton import wrap_angle
from packs.animation.text_layout import lay_out
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import quoted
from packs.gate.figures.attachments import find_attachment_faults
from packs.gate.figures.common import (
    Limits,
    degrees,
    find_in_versions,
    metres,
    path_of,
    seconds,
    without_repeats,
)
from packs.gate.figures.outlines import outlines_of
from packs.gate.figures.variants import conditions_to_check
from packs.gate.report import Check
from packs.model.content import Content
from packs.runtime.languages import MAX_LANGUAGES, in_language, languages_of

# Props are measured once in this many ticks. None can stray far and come back in so few.
_PROP_STEP_TICKS = 6


class _JointFault(NamedTuple):
    """The words for one joint that is past its limits. Several may share one finding."""

    found: str
    allowed: str


def taunt_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    """Yield a taunt's checks."""
    versions = [
        Performance(content, conditions) for conditions in conditions_to_check(content, formulas=formulas)
    ]
    limits = content.profile.section("limits")["taunt"]

    def find_in_all(find: Callable[[Performance, Limits], Iterator[Finding]]) -> list[Finding]:
        return find_in_versions(versions, lambda taunt: find(taunt, limits))

    longest = max(taunt.playback.screen_length for taunt in versions)
    summary = f"{seconds(longest)}, of {seconds(limits['ticks'])} allowed."
    yield Check.of("length", summary, find_in_all(_find_too_long))

    summary = f"It must start and end within {_describe_rest_limits(limits)} of the rest pose."
    yield Check.of("rest-pose", summary, find_in_all(_find_away_from_rest))

    summary = "Every joint must stay within the rig's limits."
    yield Check.of("joint-limits", summary, find_in_versions(versions, _find_joints_past_limits))

    summary = f"Props must stay within {metres(limits['propDistance'])} of their joints, or be caught."
    yield Check.of("props", summary, find_in_all(_find_prop_faults))

    summary = f"Words must fit their bubble in {limits['lines']} lines."
    findings = find_in_all(_find_overflowing_words)
    for language in languages_of(content)[:MAX_LANGUAGES]:
        translated = in_language(content, language)
        for version in versions:
            findings += _find_overflowing_words(Performance(translated, version.playback.conditions), limits)
    yield Check.of("words", summary, without_repeats(findings))


def _at_time(taunt: Performance, tick: int) -> str:
    """Return the opening words of a finding: "At 1s", or "At 1s of the gloat"."""
    if taunt.playback.conditions.gloat:
        return f"At {seconds(tick)} of the gloat"
    return f"At {seconds(tick)}"


def _describe_rest_limits(limits: Limits) -> str:
    """Return how far from the rest pose a taunt may start and end: "20deg and 0.3m"."""
    return f"{degrees(limits['restAngle'])} and {metres(limits['restDistance'])}"


def _find_too_long(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    """Yield a finding if the taunt lasts too long on screen."""
    length = taunt.playback.screen_length
    if length <= limits["ticks"]:
        return
    max_length = seconds(limits["ticks"])
    for clock in taunt.playback.timed_behaviours("running-time"):
        yield Finding(
            rule="taunt-too-long",
            path=path_of(clock, "length"),
            found=f"The taunt lasts {seconds(length)}",
            allowed=f"at most {max_length}",
            hint=f'Set its length to "{max_length}", and end its motions by then.',
        )


def _find_away_from_rest(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    """Yield a finding if the taunt starts away from the rest pose, and another if it ends so."""
    for tick, verb, blend_parameter in ((0, "starts", "in"), (taunt.playback.length, "ends", "out")):
        pose = taunt.cast.body(taunt.cast.lead, tick).pose
        joint_name, angle = _joint_furthest_from_rest(taunt, pose.angles)
        distance = max(abs(pose.x), pose.lift)
        hint = (
            f'Add a perf.blend with "{blend_parameter}": "0.3s", '
            f'or key "builtin:rest" with x and lift 0m at {seconds(tick)}.'
        )
        if pose.turned:
            fault = "facing the other way"
            hint = f'Key "turned": false at {seconds(tick)}.'
        elif angle > limits["restAngle"]:
            fault = f"with {joint_name} {degrees(angle)} from the rest pose"
        elif distance > limits["restDistance"]:
            fault = f"{metres(distance)} from where the fighter stood"
        else:
            continue
        yield Finding(
            rule=f"taunt-{verb}-away",
            path=path_of(_latest_motion(taunt, tick)),
            found=f"{_at_time(taunt, tick)} it {verb} {fault}",
            allowed=f"within {_describe_rest_limits(limits)}",
            hint=hint,
        )


def _joint_furthest_from_rest(taunt: Performance, angles: tuple[int, ...]) -> tuple[str, int]:
    """Return the name of the joint that is turned furthest from the rest pose, and by what angle."""
    rig = taunt.playback.rig
    turns = {}
    for joint in rig.joints:
        turns[joint.name] = abs(wrap_angle(angles[joint.index] - rig.rest_angles[joint.index]))
    furthest = max(turns, key=lambda name: turns[name])
    return furthest, turns[furthest]


def _latest_motion(taunt: Performance, tick: int) -> TimedBehaviour | None:
    """Return the figure's motion that started last by this tick, and so plays over all the others."""
    cast = taunt.cast
    for behaviour, motion in reversed(cast.motions):
        if motion.start <= tick and cast.actor_of(behaviour) == cast.lead:
            return behaviour
    return None


def _find_joints_past_limits(taunt: Performance) -> Iterator[Finding]:
    """Yield one finding for each block that turns any joints past the rig's limits."""
    for behaviour, faults in _joint_faults_by_cause(taunt).items():
        allowed = ", ".join(fault.allowed for fault in faults)
        to_change = "the motions"
        if behaviour is not None:
            to_change = behaviour.id
        yield Finding(
            rule="joint-limit",
            path=path_of(behaviour),
            found=". ".join(fault.found for fault in faults),
            allowed=allowed,
            hint=f"Change {to_change} to keep {allowed}. Additive layers add to the angle.",
        )


def _joint_faults_by_cause(taunt: Performance) -> dict[TimedBehaviour | None, list[_JointFault]]:
    """Return each joint that passes its limits, at its worst tick, under the behaviour that turned it there."""
    poses = [taunt.cast.body(taunt.cast.lead, tick).pose for tick in range(taunt.playback.length + 1)]
    faults: dict[TimedBehaviour | None, list[_JointFault]] = {}
    for joint in taunt.playback.rig.joints:
        if not joint.limits:
            continue
        least, greatest = joint.limits
        angles = [wrap_angle(pose.angles[joint.index]) for pose in poses]
        excesses = [max(least - angle, angle - greatest) for angle in angles]
        worst_excess = max(excesses)
        if worst_excess <= 0:
            continue
        tick = excesses.index(worst_excess)
        fault = _JointFault(
            found=f"{_at_time(taunt, tick)} {joint.name} is at {degrees(angles[tick])}",
            allowed=f"{joint.name} from {degrees(least)} to {degrees(greatest)}",
        )
        cause = _last_to_turn_joint(taunt, joint, tick)
        faults.setdefault(cause, []).append(fault)
    return faults


def _last_to_turn_joint(taunt: Performance, joint: Joint, tick: int) -> TimedBehaviour | None:
    """Return the last motion or reach that changes this joint's angle at this tick."""
    rig = taunt.playback.rig
    last = None
    pose = taunt.cast.opening_pose(taunt.cast.lead)
    for behaviour, motion in taunt.cast.motions:
        angle_before = pose.angles[joint.index]
        pose = motion.play_over(pose, tick, behaviour.slots_at(tick)["weight"])
        if pose.angles[joint.index] != angle_before:
            last = behaviour
    for reach in taunt.playback.active_behaviours("reach", tick):
        if joint in rig.limb(rig.by_name[reach.slots["limb"]]):
            last = reach.behaviour
    return last


def _find_prop_faults(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    """Yield a finding for each prop that is empty or nowhere, is not caught, or floats away from its holder."""
    yield from find_attachment_faults(taunt)
    length = taunt.playback.length
    for attachment in taunt.props.attachments.values():
        end = min(attachment.window.end or length, length)
        yield from _find_uncaught_tosses(taunt, attachment, end)
        flights = taunt.props.flights(attachment.id)
        for tick in range(attachment.window.start, end, _PROP_STEP_TICKS):
            is_in_the_air = any(flight.window.strength(tick) for flight in flights)
            if not is_in_the_air:
                yield from _find_detached_props(taunt, attachment, tick, limits["propDistance"])


def _find_uncaught_tosses(taunt: Performance, attachment: TimedBehaviour, end: int) -> Iterator[Finding]:
    """Yield a finding for each toss that is still in the air at the next toss, or at the tick `end`."""
    flights = taunt.props.flights(attachment.id)
    for next_index, flight in enumerate(flights, 1):
        deadline = end
        event = "it or the taunt ends"
        if next_index < len(flights) and flights[next_index].window.start < end:
            deadline = flights[next_index].window.start
            event = "it is thrown again"
        ticks_late = (flight.window.end or end) - deadline
        if ticks_late > 0:
            yield Finding(
                rule="toss-not-caught",
                path=path_of(flight, "duration"),
                found=f"{attachment.id} is still in the air at {seconds(deadline)}, when {event}",
                hint=f"Make {flight.id} start {seconds(ticks_late)} sooner, or last that much less.",
            )


def _find_detached_props(
    taunt: Performance, attachment: TimedBehaviour, tick: int, max_gap: int
) -> Iterator[Finding]:
    """Yield a finding if, at this tick, all of a prop's shapes are over `max_gap` from what holds it."""
    anchor_without_offset = {**taunt.props.anchor_at(attachment, tick), "offset": (0, 0)}
    grips = taunt.props.places(anchor_without_offset, tick)
    props = taunt.props.of_attachment(attachment.id, tick)
    for prop, grip in zip(props, grips, strict=False):
        gap = min((outline.distance_to(grip.point) for outline in outlines_of(prop)), default=0)
        if gap > max_gap:
            yield Finding(
                rule="prop-detached",
                path=path_of(attachment, "offset"),
                found=f"{_at_time(taunt, tick)} {attachment.id} floats {metres(gap)} from what holds it",
                allowed=f"at most {metres(max_gap)}",
                hint=f"Move its offset or its shapes {metres(gap - max_gap)} closer. To throw it, use a perf.toss.",
            )


def _find_overflowing_words(taunt: Performance, limits: Limits) -> Iterator[Finding]:
    """Yield a finding for each text that has a word wider than its bubble, or that takes too many lines."""
    max_lines = limits["lines"]
    for words in taunt.playback.timed_behaviours("words"):
        paragraph = lay_out(taunt.playback.content, words.slots)
        max_width = words.slots["width"]
        if max_width and paragraph.width > max_width:
            width_needed = metres(paragraph.width)
            fault = f"needs {width_needed} for its longest word"
            hint = f'Set "width" to "{width_needed}", make "size" smaller, or put a space in that word.'
        elif len(paragraph.lines) > max_lines:
            first_extra_line = quoted(paragraph.lines[max_lines])
            fault = f"takes {len(paragraph.lines)} lines"
            hint = f'Cut it from {first_extra_line} on, raise "width", or make "size" smaller.'
        else:
            continue
        allowed = f"{max_lines} lines"
        if max_width:
            allowed += f" of {metres(max_width)}"
        subject = "The text"
        if words.slots.get("language"):
            subject = f"In {words.slots['language']}, the text"
        yield Finding(
            rule="words-overflow",
            path=words.slots.get("translation") or path_of(words, "text"),
            found=f"{subject} of {words.id} {fault}",
            allowed=allowed,
            hint=hint,
        )
