"""What lies over the whole picture: the grade, flashes, speed lines, bars, and captions for sounds."""

from collections.abc import Iterator
from dataclasses import replace

from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.rig import builtin_name
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.rng import Stream
from packs.base.units import PLAIN_ONE
from packs.preview.colours import BLACK, WHITE, Colour, fade
from packs.preview.geometry import polar
from packs.preview.scene import Grade, Polygon, Shape, Text, box

# Speed lines are drawn afresh this often, as they would be by hand.
_LINE_TICKS = 4


def grade_at(showing: Playback, tick: int) -> Grade:
    grade = Grade()
    for _, slots, strength in showing.acting("screen", tick):
        factors = {
            name: getattr(grade, name) * (1 + (slots[name] - PLAIN_ONE) * strength / PLAIN_ONE**2)
            for name in ("saturation", "contrast", "brightness")
        }
        grade = replace(
            grade, **factors, vignette=max(grade.vignette, slots["vignette"] * strength / PLAIN_ONE**2)
        )
    return grade


def screen_shapes(performance: Performance, tick: int, aspect: float) -> Iterator[Shape]:
    for cue, slots, strength in performance.showing.acting("screen", tick):
        if slots["colour"] and slots["opacity"]:
            yield box(
                -aspect, -1, aspect, 1, fade(slots["colour"], slots["opacity"] * strength / PLAIN_ONE**2)
            )
        if slots["lines"]:
            luck = Stream.named(performance.showing.conditions.seed, cue.id, tick // _LINE_TICKS)
            yield from _lines(slots, luck, fade(slots["colour"] or WHITE, strength / PLAIN_ONE), aspect)
    if bars := performance.camera.bars(tick) / PLAIN_ONE:
        yield box(-aspect, 0.5 - bars, aspect, 1, BLACK)
        yield box(-aspect, -1, aspect, bars - 0.5, BLACK)


def _lines(slots: Slots, luck: Stream, colour: Colour, aspect: float) -> Iterator[Shape]:
    for n in range(slots["lines"]):
        place = (n + luck.below(100) / 100) / slots["lines"]
        near, width = luck.between(30, 46) / 100, luck.between(1, 3) / 1000
        if slots["style"] == "radial":
            points = polar(near, place), polar(0.8, place - width), polar(0.8, place + width)
            yield Polygon(tuple((x * aspect, y * 1.2) for x, y in points), colour)
        else:
            x, y = aspect * luck.between(-50, 50) / 100, place - 0.5
            yield Polygon(((x - near, y), (x, y + width), (x + near, y), (x, y - width)), colour)


def sound_captions(
    performance: Performance, tick: int, right: float, bottom: float, size: float
) -> Iterator[Shape]:
    """A picture has no sound, so each one that is playing is named, beside a meter of its volume."""
    playing = [
        cue for cue, slots, _ in performance.showing.acting("audio", tick) if slots["sound"] or slots["file"]
    ]
    for row, cue in enumerate(playing):
        y, level = bottom + 1.3 * size * row, performance.volume(cue, tick) / PLAIN_ONE
        left = right - 1.6 * size
        for share, opacity in ((1, 0.25), (level, 0.8)):
            x, low = left + share * 1.6 * size, y - 0.35 * size
            yield Polygon(((left, low), (x, low), (x, low + share * 0.7 * size)), fade(WHITE, opacity))
        yield Text(_name(cue), (left - 0.3 * size, y), size, fade(WHITE, 0.7), "right")


def _name(cue: TimedBehaviour) -> str:
    return builtin_name(cue.slots["sound"]) or cue.slots["file"]
