"""Checks every tick of a film: the cast is in the picture until its exit, and no bone is stretched."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packs.animation.performance import Performance
from packs.animation.skeleton import Bone
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE
from packs.gate.figures.common import (
    describe_moment,
    find_in_versions,
    metres,
    path_of,
    path_of_first,
    percent,
    seconds,
    without_repeats,
)
from packs.gate.figures.exits import exit_advice, exit_ticks, find_bad_exits
from packs.gate.report import Check
from packs.runtime.points import Point

# A hint asks for this share more width than is needed, so that following it is sure to be enough.
_SPARE_WIDTH = PLAIN_ONE // 50
# In mm: rounding alone can lengthen a bone by this much.
_ROUNDING_STRETCH = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class _OutOfFrame:
    """A moment at which an actor's head or hips are outside the picture."""

    tick: int
    actor_id: str
    body_part: str
    # The width that would show it, as a share of the picture's width. It is above `PLAIN_ONE`.
    width_needed: int


def check_framing(versions: Sequence[Performance]) -> Check:
    """Check that every exit is allowed, and that each actor stays in the picture until its exit."""
    summary = "The head and hips of each of the cast must stay in the picture."
    for actor_id, tick in exit_ticks(versions[0]).items():
        summary += f" {actor_id} may leave it after {seconds(tick)} of story time."
    findings: list[Finding] = []
    for film in versions:
        findings += find_bad_exits(film)
        # A shot gets one finding, at its worst moment, so that one change mends it.
        for shot, worst in _worst_moment_by_shot(film).items():
            findings.append(_out_of_frame_finding(film, shot, worst))
    return Check.of("framing", summary, without_repeats(findings))


def _worst_moment_by_shot(film: Performance) -> dict[TimedBehaviour | None, _OutOfFrame]:
    """Return, for each shot that loses an actor, the moment at which it is furthest out. None is for no shot."""
    worst: dict[TimedBehaviour | None, _OutOfFrame] = {}
    for moment in _find_moments_out_of_frame(film):
        shot = film.camera.current_shot(moment.tick)
        if shot not in worst or moment.width_needed > worst[shot].width_needed:
            worst[shot] = moment
    return worst


def _find_moments_out_of_frame(film: Performance) -> Iterator[_OutOfFrame]:
    """Yield every tick on screen at which the head or hips of an actor that has not exited are out of the picture."""
    exits = exit_ticks(film)
    for tick in sorted(set(film.playback.story_ticks)):
        view = film.camera.view(tick)
        bar_height = film.camera.bar_height(tick)
        for actor_id in film.cast.actors:
            if actor_id in exits and tick > exits[actor_id]:
                continue
            for body_part, point in _points_to_keep_in_frame(film, actor_id, tick):
                needed = view.width_to_show(point, bar_height) * PLAIN_ONE // max(view.width, 1)
                if needed > PLAIN_ONE:
                    yield _OutOfFrame(tick=tick, actor_id=actor_id, body_part=body_part, width_needed=needed)


def _points_to_keep_in_frame(film: Performance, actor_id: str, tick: int) -> Iterator[tuple[str, Point]]:
    """Yield the name and position of an actor's head and of its hips. One that is cut off may fly anywhere."""
    bones = film.cast.body(actor_id, tick).bones
    head = bones[film.playback.rig.head.index]
    if not head.severed:
        yield "head", head.end
    hips = bones[0]
    if not hips.severed:
        yield "hips", hips.start


def _out_of_frame_finding(film: Performance, shot: TimedBehaviour | None, worst: _OutOfFrame) -> Finding:
    """Return the finding for a shot that loses an actor. Its hint gives a width that would be enough."""
    tick = worst.tick
    moves = [move.behaviour for move in film.playback.active_behaviours("shot-move", tick)]
    widening = worst.width_needed + _SPARE_WIDTH
    if shot is not None:
        width = metres(shot.slots_at(tick)["width"] * widening // PLAIN_ONE)
        path = path_of(shot, "width")
        advice = f'Widen {shot.id} to "{width}" or move its centre'
    else:
        width = metres(film.camera.whole_stage_view.width * widening // PLAIN_ONE)
        path = path_of_first(moves)
        advice = f'Add a film.camera "{width}" wide'
    if moves:
        advice += f", or ease off {listed(move.id for move in moves)}"
    when = describe_moment(film.playback, tick)
    return Finding(
        rule="out-of-frame",
        path=path,
        found=f"At {when}, the picture loses the {worst.body_part} of {worst.actor_id}",
        hint=f"{advice}.{exit_advice(film, worst.actor_id, tick)}",
    )


def check_bones(versions: Sequence[Performance], max_stretch: int) -> Check:
    """Check that no reach stretches a bone by more than the share `max_stretch`."""
    findings = find_in_versions(versions, lambda film: _find_stretched_limbs(film, max_stretch))
    return Check.of("bones", f"No bone may stretch by more than {percent(max_stretch)}.", findings)


def _find_stretched_limbs(film: Performance, max_stretch: int) -> Iterator[Finding]:
    """Yield a finding for each reach that stretches a bone too far, at the tick when its limb is longest."""
    for reach in film.playback.timed_behaviours("reach"):
        if not reach.slots["touch"]:
            continue
        limbs = _limb_by_tick(film, reach)
        if not limbs:
            continue
        tick, limb = max(limbs.items(), key=lambda entry: _total_stretch(entry[1]))
        if not any(_is_overstretched(bone, max_stretch) for bone in limb):
            continue
        actor_id = film.cast.actor_of(reach)
        stretch = metres(_total_stretch(limb))
        when = describe_moment(film.playback, tick)
        yield Finding(
            rule="bone-stretch",
            path=path_of(reach, "offset"),
            found=f"At {when}, {reach.id} stretches {actor_id} by {stretch} to reach its target",
            allowed=f"bones at most {percent(max_stretch)} longer",
            hint=f"Bring the target or {actor_id} {stretch} closer, or end {reach.id} before they part.",
        )


def _limb_by_tick(film: Performance, reach: TimedBehaviour) -> dict[int, list[Bone]]:
    """Return the bones of the reaching limb, at each tick at which the reach acts."""
    rig = film.playback.rig
    joints = rig.limb(rig.by_name[reach.slots["limb"]])
    actor_id = film.cast.actor_of(reach)
    limbs = {}
    for tick in range(film.playback.length + 1):
        if reach.window.strength(tick):
            bones = film.cast.body(actor_id, tick).bones
            limbs[tick] = [bones[joint.index] for joint in joints]
    return limbs


def _total_stretch(limb: Sequence[Bone]) -> int:
    return sum(bone.stretch for bone in limb)


def _is_overstretched(bone: Bone, max_stretch: int) -> bool:
    """Return whether a bone is longer than the rig's by more than the share `max_stretch`."""
    return (bone.stretch - _ROUNDING_STRETCH) * PLAIN_ONE > bone.joint.length * max_stretch
