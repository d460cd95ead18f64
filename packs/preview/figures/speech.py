"""Draws words on the stage, and the speech bubbles around them."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.playback import ActiveBehaviour
from packs.animation.text_layout import Paragraph, lay_out
from packs.base.trig import TURN
from packs.base.units import PLAIN_ONE
from packs.model.content import Content
from packs.preview.colours import WHITE, Colour, fade, is_light
from packs.preview.figures.bodies import INK
from packs.preview.geometry import MM_PER_METRE, polar, rounded_box_outline, scene_point
from packs.preview.languages import font_file
from packs.preview.scene import Group, Point, Polygon, Shape, Stroke, Text, circle

# How long words take to pop or rise into place, and how long a letter takes to type.
_ENTRANCE_TICKS = 9
_TICKS_PER_LETTER = 2
# As a share of the letters' size.
_LINE_HEIGHT = 1.2
# In metres.
_PADDING = 0.11
_CORNER_RADIUS = 0.14
_SHOUT_SPIKES = 14


def words_shapes(performance: Performance, tick: int) -> Iterator[Shape]:
    """Yield each text that is on the stage at this tick, with its bubble if it has one."""
    for words in performance.playback.active_behaviours("words", tick):
        yield from _shapes_of_one_text(performance, words, tick)


def _shapes_of_one_text(performance: Performance, words: ActiveBehaviour, tick: int) -> Iterator[Shape]:
    """Yield a text and its bubble as one group, at each place of its anchor."""
    behaviour, slots, strength = words
    content = performance.playback.content
    paragraph = lay_out(content, slots)
    elapsed = behaviour.window.elapsed(tick) or 0
    half_size = bubble_half_size(paragraph, slots["size"] / MM_PER_METRE)
    letters = _letters_shape(content, words, paragraph, elapsed)
    scale, drop = _entrance_scale_and_drop(slots["entrance"], elapsed)
    bubble_colour = WHITE
    if is_light(slots["colour"]):
        bubble_colour = INK
    bubble_colour = fade(bubble_colour, strength / PLAIN_ONE)

    for place in performance.props.places(behaviour.anchor, tick):
        shapes = []
        if slots["bubble"]:
            speaker_x = -place.facing * behaviour.anchor["offset"][0] / MM_PER_METRE
            shapes = _bubble_shapes(slots["bubble"], half_size, speaker_x, bubble_colour)
        shapes.append(letters)
        x, y = scene_point(place.point)
        yield Group(tuple(shapes), (x, y - drop), slots["angle"] / TURN, scale, block=behaviour.id)


def _letters_shape(content: Content, words: ActiveBehaviour, paragraph: Paragraph, elapsed: int) -> Text:
    """Return as much of a text as has been typed, centred in its bubble, or on the origin if it has none."""
    slots = words.slots
    size = slots["size"] / MM_PER_METRE
    opacity = words.strength / PLAIN_ONE
    text = "\n".join(paragraph.lines)
    if slots["entrance"] == "type":
        letters_typed = 1 + elapsed // _TICKS_PER_LETTER
        # The lines that are still to come are kept, empty, so that those already typed do not move.
        lines_to_come = text[letters_typed:].count("\n")
        text = text[:letters_typed] + "\n" * lines_to_come
    y: float = 0
    if slots["bubble"]:
        _, y = bubble_half_size(paragraph, size)
    font = font_file(content, slots["font"])
    outline = None
    if slots["outline"]:
        outline = fade(slots["outline"], opacity)
    fill = fade(slots["colour"], opacity)
    return Text(text, (0, y), size, fill, outline=outline, font=font, language=slots.get("language"))


def _entrance_scale_and_drop(entrance: str | None, elapsed: int) -> tuple[float, float]:
    """Return the scale of words that are coming in, and how many metres below their place they still are."""
    remaining = max(0, 1 - elapsed / _ENTRANCE_TICKS)
    if entrance == "pop":
        # It overshoots a little before it settles.
        return 1 + 1.6 * remaining - 2.2 * remaining**2, 0
    if entrance == "rise":
        return 1, 0.4 * remaining**2
    return 1, 0


def bubble_half_size(paragraph: Paragraph, letter_size: float) -> Point:
    """Return half the width and half the height of the bubble around these lines."""
    text_width = paragraph.width / MM_PER_METRE
    text_height = len(paragraph.lines) * letter_size * _LINE_HEIGHT
    return text_width / 2 + _PADDING, text_height / 2 + _PADDING / 1.5


def _bubble_shapes(style: str, half_size: Point, speaker_x: float, colour: Colour) -> list[Shape]:
    """Return a bubble that stands on the origin, with a tail that points towards the speaker."""
    half_width, half_height = half_size
    # The tail starts on the straight part of the lower edge.
    straight_half_width = half_width - _CORNER_RADIUS
    tail_x = max(-straight_half_width, min(straight_half_width, speaker_x / 2))
    tail_tip = (tail_x + (speaker_x - tail_x) / 3, -0.17)
    if style == "thought":
        return [*_cloud_shapes(half_size, colour), circle(tail_tip, 0.045, colour)]
    tail = Polygon(((tail_x - 0.08, 0.03), tail_tip, (tail_x + 0.08, 0.03)), colour)
    if style == "shout":
        outline = _spiked_outline(half_size)
        return [tail, Polygon(outline, colour), Stroke(outline, 0.02, colour, closed=True)]
    outline = rounded_box_outline(-half_width, 0, half_width, 2 * half_height, _CORNER_RADIUS)
    return [tail, Polygon(outline, colour)]


def _cloud_shapes(half_size: Point, colour: Colour) -> list[Shape]:
    """Return a thought's cloud: a box with round puffs along its four edges."""
    half_width, half_height = half_size
    puffs_per_row = max(2, round(half_width / 0.11))
    puff_centres = []
    for puff in range(puffs_per_row):
        x = half_width * (2 * (puff + 0.5) / puffs_per_row - 1)
        puff_centres.append((x, 0.06))
        puff_centres.append((x, 2 * half_height - 0.06))
    for side in (-1, 1):
        x = side * (half_width - 0.04)
        puff_centres.append((x, half_height * 0.7))
        puff_centres.append((x, half_height * 1.3))
    shapes: list[Shape] = [
        Polygon(rounded_box_outline(-half_width, 0, half_width, 2 * half_height, 0.1), colour)
    ]
    for centre in puff_centres:
        shapes.append(circle(centre, 0.13, colour))
    return shapes


def _spiked_outline(half_size: Point) -> tuple[Point, ...]:
    """Return the outline of a shout's bubble."""
    half_width, half_height = half_size
    radii = (1.55, 1.22) * _SHOUT_SPIKES
    points = []
    for corner, radius in enumerate(radii):
        x, y = polar(radius, corner / len(radii))
        points.append((x * half_width * 0.92, half_height + y * half_height))
    return tuple(points)
