"""Lettering on the stage, and speech bubbles."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.text_layout import Paragraph, lay_out
from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE
from packs.preview.colours import Colour, fade, is_light
from packs.preview.figures.bodies import INK
from packs.preview.geometry import polar, rounded, scene_point
from packs.preview.scene import Group, Point, Polygon, Shape, Stroke, Text, circle

_ENTRANCE_TICKS, _TICKS_PER_LETTER = 9, 2
_LINE_HEIGHT, _PADDING = 1.2, 0.11
_SPIKES = 28


def words_shapes(performance: Performance, tick: int) -> Iterator[Shape]:
    content = performance.showing.content
    for cue, slots, strength in performance.showing.acting("words", tick):
        paragraph, size, since = lay_out(content, slots), slots["size"] / 1000, cue.window.elapsed(tick) or 0
        text = "\n".join(paragraph.lines)
        if slots["entrance"] == "type":
            typed = 1 + since // _TICKS_PER_LETTER
            text = text[:typed] + "\n" * text[typed:].count("\n")
        left = max(0, 1 - since / _ENTRANCE_TICKS)
        # It overshoots a little before it settles.
        scale = 1 + 1.6 * left - 2.2 * left**2 if slots["entrance"] == "pop" else 1
        drop = 0.4 * left**2 if slots["entrance"] == "rise" else 0
        half = half_size(paragraph, size)
        middle = half[1] if slots["bubble"] else 0
        opacity = strength / PLAIN_ONE
        font = content.asset(slots["font"]).data if slots["font"] else None
        outline = slots["outline"] and fade(slots["outline"], opacity)
        letters = Text(text, (0, middle), size, fade(slots["colour"], opacity), outline=outline, font=font)
        paper = fade(INK if is_light(slots["colour"]) else "#ffffff", opacity)
        for place in performance.props.places(cue.anchor, tick):
            speaker = -place.facing * cue.anchor["offset"][0] / 1000
            bubble = _bubble(slots["bubble"], half, speaker, paper) if slots["bubble"] else []
            x, y = scene_point(place.point)
            yield Group((*bubble, letters), (x, y - drop), slots["angle"] / TURN, scale)


def half_size(paragraph: Paragraph, size: float) -> Point:
    """Half the width and height of the bubble around these lines."""
    return paragraph.width / 2000 + _PADDING, len(paragraph.lines) * size * _LINE_HEIGHT / 2 + _PADDING / 1.5


def _bubble(kind: str, half: Point, speaker: float, paper: Colour) -> list[Shape]:
    """It stands on the origin, and its tail points to the speaker's x."""
    wide, high = half
    root = max(0.14 - wide, min(wide - 0.14, speaker / 2))
    tip = (root + (speaker - root) / 3, -0.17)
    if kind == "thought":
        box = rounded(-wide, 0, wide, 2 * high, 0.1)
        puffs = max(2, round(wide / 0.11))
        edge = [
            (wide * (2 * (n + 0.5) / puffs - 1), y) for n in range(puffs) for y in (0.06, 2 * high - 0.06)
        ]
        edge += [(side * (wide - 0.04), high * share) for side in (-1, 1) for share in (0.7, 1.3)]
        return [Polygon(box, paper), *(circle(at, 0.13, paper) for at in edge), circle(tip, 0.045, paper)]
    tail = Polygon(((root - 0.08, 0.03), tip, (root + 0.08, 0.03)), paper)
    if kind == "shout":
        spikes = (polar(1.22 if n % 2 else 1.55, n / _SPIKES) for n in range(_SPIKES))
        points = tuple((x * wide * 0.92, high + y * high) for x, y in spikes)
        return [tail, Polygon(points, paper), Stroke(points, 0.02, paper, closed=True)]
    return [tail, Polygon(rounded(-wide, 0, wide, 2 * high, 0.14), paper)]
