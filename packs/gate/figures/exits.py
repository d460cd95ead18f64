"""Who may leave a film's picture, and from when. An exit is declared, so that an accident is still caught."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.gate.figures.common import path_of, seconds

# The victim is in the picture for this many ticks after the kill, so that the blow is seen to land.
_KILL_SEEN = 6


def exits(film: Performance) -> dict[str, int]:
    """For each cast member with a sound exit, the last tick at which it must be in the picture."""
    return {
        cue.id: _held_until(cue, mark, film)
        for cue in film.showing.cues("actor")
        for mark in _usable_marks(film, cue)
        if mark.id == cue.slots["exit"]
    }


def bad_exits(film: Performance) -> Iterator[Finding]:
    sound = exits(film)
    for cue in film.showing.cues("actor"):
        if not cue.slots["exit"] or cue.id in sound:
            continue
        if _survives(film, cue):
            found = f"{cue.id} has an exit, but play goes on from where it stands"
            hint = f'Remove "exit" from {cue.id}, and keep it in the picture.'
        elif kill := _kill(film):
            found = f"{cue.id} exits at {cue.slots['exit']}, before the kill"
            hint = f'Write "{kill.id}", or a later mark. The kill is at {seconds(kill.window.start)} of story time.'
        else:
            found = f"{cue.id} has an exit, but no mark says when the kill is"
            hint = 'Give the film.mark of the blow "event": "kill".'
        yield Finding(rule="bad-exit", path=path_of(cue, "exit"), found=found, hint=hint)


def exit_advice(film: Performance, actor: str, tick: int) -> str:
    """How to declare that the actor is meant to be out of the picture at this tick, if it may be."""
    cue = next(cue for cue in film.showing.cues("actor") if cue.id == actor)
    if _survives(film, cue):
        return ""
    meant = f" If {actor} is meant to leave the picture,"
    if marks := [mark for mark in _usable_marks(film, cue) if _held_until(cue, mark, film) < tick]:
        first = min(marks, key=lambda mark: mark.window.start)
        return f'{meant} give it "exit": "{first.id}" instead.'
    if cue.slots["role"] != "victim":
        return f'{meant} name an earlier film.mark in its "exit" instead.'
    if _kill(film):
        return f' An "exit" lets {actor} leave only {seconds(_KILL_SEEN)} after the kill.'
    return f'{meant} add a film.mark with "event": "kill" before then, and name that in its "exit".'


def _survives(film: Performance, actor: TimedBehaviour) -> bool:
    return actor.slots["role"] == "killer" or bool(film.cast.cues("settle", actor.id))


def _kill(film: Performance) -> TimedBehaviour | None:
    kills = (cue for cue in film.showing.cues("mark") if cue.slots["event"] == "kill")
    return max(kills, key=lambda cue: cue.window.start, default=None)


def _usable_marks(film: Performance, actor: TimedBehaviour) -> list[TimedBehaviour]:
    marks, kill = film.showing.cues("mark"), _kill(film)
    if _survives(film, actor):
        return []
    if actor.slots["role"] != "victim":
        return marks
    return [mark for mark in marks if kill and mark.window.start >= kill.window.start]


def _held_until(actor: TimedBehaviour, mark: TimedBehaviour, film: Performance) -> int:
    kill = _kill(film) if actor.slots["role"] == "victim" else None
    return max(mark.window.start, kill.window.start + _KILL_SEEN if kill else 0)
