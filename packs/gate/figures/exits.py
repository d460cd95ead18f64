"""Decides who may leave a film's picture, and from when.

An exit must be declared, so that a figure that leaves the picture by accident is still caught.
"""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.gate.figures.common import path_of, seconds

# The victim stays in the picture for this many ticks after the kill, so that the blow is seen to land.
_TICKS_IN_PICTURE_AFTER_KILL = 6


def exit_ticks(film: Performance) -> dict[str, int]:
    """Return, for each cast member with a valid exit, the last tick at which it must be in the picture."""
    ticks = {}
    for actor in film.playback.timed_behaviours("actor"):
        for mark in _allowed_exit_marks(film, actor):
            if mark.id == actor.slots["exit"]:
                ticks[actor.id] = _last_tick_in_picture(film, actor, mark)
    return ticks


def find_bad_exits(film: Performance) -> Iterator[Finding]:
    """Yield a finding for each cast member whose `exit` is not allowed."""
    valid_exits = exit_ticks(film)
    kill = _kill_mark(film)
    for actor in film.playback.timed_behaviours("actor"):
        if not actor.slots["exit"] or actor.id in valid_exits:
            continue
        if survives(film, actor.id):
            found = f"{actor.id} has an exit, but play goes on from where it stands"
            hint = f'Remove "exit" from {actor.id}, and keep it in the picture.'
        elif kill is not None:
            kill_time = seconds(kill.window.start)
            found = f"{actor.id} exits at {actor.slots['exit']}, before the kill"
            hint = f'Write "{kill.id}", or a later mark. The kill is at {kill_time} of story time.'
        else:
            found = f"{actor.id} has an exit, but no mark says when the kill is"
            hint = 'Give the film.mark of the blow "event": "kill".'
        yield Finding(rule="bad-exit", path=path_of(actor, "exit"), found=found, hint=hint)


def exit_advice(film: Performance, actor_id: str, tick: int) -> str:
    """Return a sentence, to add to a hint, on how to declare that an actor is out of the picture at this tick.

    It is empty for an actor that may never leave.
    """
    if survives(film, actor_id):
        return ""
    actors = {actor.id: actor for actor in film.playback.timed_behaviours("actor")}
    actor = actors[actor_id]
    if_meant = f" If {actor_id} is meant to leave the picture,"
    for mark in sorted(_allowed_exit_marks(film, actor), key=lambda mark: mark.window.start):
        if _last_tick_in_picture(film, actor, mark) < tick:
            return f'{if_meant} give it "exit": "{mark.id}" instead.'
    if actor.slots["role"] != "victim":
        return f'{if_meant} name an earlier film.mark in its "exit" instead.'
    if _kill_mark(film) is not None:
        return (
            f' An "exit" lets {actor_id} leave only {seconds(_TICKS_IN_PICTURE_AFTER_KILL)} after the kill.'
        )
    return f'{if_meant} add a film.mark with "event": "kill" before then, and name that in its "exit".'


def survives(film: Performance, actor_id: str) -> bool:
    """Return whether play goes on from where this actor ends: it is the killer, or it has a `film.handoff`."""
    if film.cast.actors[actor_id].role == "killer":
        return True
    return bool(film.cast.behaviours_of(actor_id, "settle"))


def _kill_mark(film: Performance) -> TimedBehaviour | None:
    """Return the latest mark whose event is "kill", if there is one."""
    kills = [mark for mark in film.playback.timed_behaviours("mark") if mark.slots["event"] == "kill"]
    return max(kills, key=lambda mark: mark.window.start, default=None)


def _allowed_exit_marks(film: Performance, actor: TimedBehaviour) -> list[TimedBehaviour]:
    """Return the marks at which an actor may exit.

    A survivor has none. The victim has the kill and any later mark. Anyone else has every mark.
    """
    if survives(film, actor.id):
        return []
    marks = film.playback.timed_behaviours("mark")
    if actor.slots["role"] != "victim":
        return marks
    kill = _kill_mark(film)
    if kill is None:
        return []
    return [mark for mark in marks if mark.window.start >= kill.window.start]


def _last_tick_in_picture(film: Performance, actor: TimedBehaviour, exit_mark: TimedBehaviour) -> int:
    """Return the last tick at which an actor must be in the picture, if it exits at this mark."""
    earliest = 0
    kill = _kill_mark(film)
    if actor.slots["role"] == "victim" and kill is not None:
        earliest = kill.window.start + _TICKS_IN_PICTURE_AFTER_KILL
    return max(exit_mark.window.start, earliest)
