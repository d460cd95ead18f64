"""Lays out the blocks of a film, skin or taunt in story time, and says which parameters a drag would change.

It reads only behaviours, so a game's own blocks get tracks too.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from packs.animation.cast import Cast
from packs.animation.motions import Motion
from packs.animation.playback import Playback
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.model.content import BoundBlock
from studio_cli.editor.calls import Call
from studio_cli.editor.key_values import key_origin, keys_of, timed_behaviour_of
from studio_cli.editor.performances import GLOAT, Performances, shows_every_activity


@dataclass(frozen=True, slots=True)
class Time:
    """A time among a block's parameters. A drag of one tick to the right adds `rate` to its `value`."""

    path: tuple[str | int, ...]
    value: int
    rate: float = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    """A stretch of a track. `whole`, `left` and `right` are the times that change when that part is dragged."""

    start: int
    # None means that it never ends.
    end: int | None
    # "window", "motion", "mark", "length", "slow" or "settle".
    sort: str
    label: str = ""
    fades: tuple[int, int] = (0, 0)
    whole: list[Time] = field(default_factory=list)
    left: list[Time] = field(default_factory=list)
    right: list[Time] = field(default_factory=list)


class _PlaybackOfEveryBlock(Playback):
    """A playback that leaves no block out, so that those of other gore levels and versions can be placed too."""

    def takes_part(self, block: BoundBlock) -> bool:
        return True


def get_tracks(call: Call) -> dict[str, Any]:
    """Return a track for each block of the document `file`, and the story tick at each tick on screen."""
    performances = call.page.keep(Performances)
    with performances.lock:
        playback = performances.of(call, call.document().content).playback
        tracks = _tracks_of(playback)
        if shows_every_activity(call, playback):
            tracks = _tracks_of_every_activity(playback)
        return {
            "length": playback.length,
            "storyTicks": playback.story_ticks,
            "versions": _versions_of(playback),
            "tracks": tracks,
        }


def _tracks_of(playback: Playback) -> list[dict[str, Any]]:
    whole = _PlaybackOfEveryBlock(playback.content, playback.conditions)
    motions = {behaviour.id: motion for behaviour, motion in Cast(whole).motions}
    tracks = []
    for block in playback.content.blocks:
        track = _describe_track(whole, block, motions.get(block.id))
        tracks.append(track | {"plays": playback.takes_part(block)})
    return tracks


def _tracks_of_every_activity(playback: Playback) -> list[dict[str, Any]]:
    """Return each track of a skin as it is in the first activity in which its block acts."""
    by_activity = []
    for activity in playback.rig.wearer.activities:
        conditions = replace(playback.conditions, activity=activity)
        by_activity.append(_tracks_of(Playback(playback.content, conditions)))
    tracks = []
    for choices in zip(*by_activity, strict=True):
        tracks.append(max(choices, key=lambda track: (track["plays"], bool(track["spans"]))))
    return tracks


def _versions_of(playback: Playback) -> list[str]:
    """Return what the switch `version` may be, besides its default."""
    if playback.has_wearer:
        return list(playback.rig.wearer.activities)
    if playback.timed_behaviours("variant"):
        return [GLOAT]
    return []


def _describe_track(playback: Playback, block: BoundBlock, motion: Motion | None) -> dict[str, Any]:
    """Return a block's spans, the mark that they are counted from, and a lane for each of its lists of keys."""
    behaviours = {bound.name: timed_behaviour_of(playback, block, bound.name) for bound in block.behaviours}
    after = None
    spans = []
    if "mark" in behaviours:
        spans.append(_mark_span(behaviours["mark"]))
    elif "window" in behaviours:
        after = behaviours["window"].slots["after"]
        spans += _window_spans(behaviours["window"], playback.length, motion)
    if "running-time" in behaviours:
        spans += _clock_spans(behaviours["running-time"])
    if "settle" in behaviours:
        spans += _settle_spans(behaviours["settle"], playback.length)

    lanes = []
    for name, param in block.spec.params.items():
        if param.type == "keyframes":
            start, speed = key_origin(playback, block, name)
            times = [key["at"] for key in keys_of(playback, block, name)]
            lanes.append({"param": name, "start": start, "speed": speed / PLAIN_ONE, "times": times})
    return {"id": block.id, "after": after, "spans": list(map(asdict, spans)), "lanes": lanes}


def _time_in(behaviour: TimedBehaviour, slot: str, value: int, rate: float = 1) -> list[Time]:
    """Return the time that fills a slot, or nothing if no parameter does."""
    name = behaviour.parameter_of(slot)
    if name is None:
        return []
    return [Time((name,), value, rate)]


def _mark_span(mark: TimedBehaviour) -> Span:
    tick = mark.window.start
    return Span(
        start=tick, end=tick, sort="mark", label=mark.slots["event"] or "", whole=_time_in(mark, "at", tick)
    )


def _window_spans(behaviour: TimedBehaviour, length: int, motion: Motion | None) -> list[Span]:
    """Return when a block acts. In a skin that is at each of its events, or else all the time."""
    window = behaviour.window
    fades = (window.fade_in, window.fade_out)
    duration = window.duration
    if duration is None:
        duration = max(1, length - window.start)
    right = _time_in(behaviour, "duration", duration)
    if window.openings is not None:
        event = behaviour.slots["event"]
        return [
            Span(start=tick, end=tick + duration, sort="window", label=event, fades=fades, right=right)
            for tick in window.openings
        ]
    if window.loop is not None:
        return [Span(start=0, end=None, sort="window", label=behaviour.slots["during"])]

    whole = _time_in(behaviour, "at", behaviour.slots["at"])
    if motion:
        return [_motion_span(behaviour.block, motion, whole)]
    span = Span(start=window.start, end=None, sort="window", fades=fades, whole=whole, right=right)
    if window.duration is None:
        return [replace(span, left=whole)]
    left = []
    if whole and right:
        left = whole + _time_in(behaviour, "duration", duration, rate=-1)
    return [replace(span, end=window.end, left=left)]


def _motion_span(block: BoundBlock, motion: Motion, whole: list[Time]) -> Span:
    """Return the span of a motion. Trimming a clip or a take changes which part of it is played."""
    bound = block.behaviour("motion")
    assert bound is not None
    slots = motion.slots
    first, last = motion.played_range
    rate = slots["speed"] / PLAIN_ONE / slots["repeat"]
    left = []
    right = []
    if whole and "from" in bound.params:
        left = [*whole, Time((bound.params["from"],), first, rate)]
    if "to" in bound.params:
        right = [Time((bound.params["to"],), last, rate)]
    label = slots["take"] or (slots["clip"] or "").removeprefix("builtin:")
    return Span(
        start=motion.start, end=motion.end, sort="motion", label=label, whole=whole, left=left, right=right
    )


def _clock_spans(clock: TimedBehaviour) -> list[Span]:
    """Return the whole length, and each stretch of slow motion."""
    length = clock.slots["length"]
    spans = [Span(start=0, end=length, sort="length", right=_time_in(clock, "length", length))]
    name = clock.parameter_of("slow")
    if name is None:
        return spans
    for index, stretch in enumerate(clock.slots["slow"]):
        start = Time((name, index, "at"), stretch["at"])
        duration = Time((name, index, "duration"), stretch["duration"])
        slow = Span(
            start=start.value,
            end=start.value + duration.value,
            sort="slow",
            label=f"×{stretch['speed'] / PLAIN_ONE:g}",
            whole=[start],
            left=[start, Time(duration.path, duration.value, rate=-1)],
            right=[duration],
        )
        spans.append(slow)
    return spans


def _settle_spans(settle: TimedBehaviour, length: int) -> list[Span]:
    """Return the stretches at the start and at the end in which the pose is eased."""
    enter = settle.slots["enter"]
    leave = settle.slots["leave"]
    spans = []
    if enter:
        spans.append(Span(start=0, end=enter, sort="settle", right=_time_in(settle, "enter", enter)))
    if leave:
        left = _time_in(settle, "leave", leave, rate=-1)
        spans.append(Span(start=length - leave, end=length, sort="settle", left=left))
    return spans
