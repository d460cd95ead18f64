"""Draws what lies over the whole picture: the colour grade, flashes, speed lines, bars, and captions for sounds."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.playback import ActiveBehaviour, Playback
from packs.animation.rig import builtin_name
from packs.animation.timed_behaviours import Slots
from packs.base.rng import Stream
from packs.base.units import PLAIN_ONE
from packs.preview.colours import BLACK, WHITE, Colour, fade
from packs.preview.geometry import polar
from packs.preview.scene import Grade, Polygon, Shape, Text, box

# Speed lines are drawn afresh once in this many ticks, as they would be by hand.
_SPEED_LINE_TICKS = 4


def grade_at(playback: Playback, tick: int) -> Grade:
    """Return the colour grade of all the active screen effects. Their factors multiply; the darkest vignette wins."""
    grade = Grade()
    for screen in playback.active_behaviours("screen", tick):
        vignette = screen.slots["vignette"] * screen.strength / PLAIN_ONE**2
        grade = Grade(
            saturation=grade.saturation * _grade_factor(screen, "saturation"),
            contrast=grade.contrast * _grade_factor(screen, "contrast"),
            brightness=grade.brightness * _grade_factor(screen, "brightness"),
            vignette=max(grade.vignette, vignette),
        )
    return grade


def _grade_factor(screen: ActiveBehaviour, slot: str) -> float:
    """Return a slot's factor, which goes back towards 1 as the effect fades."""
    change: int = screen.slots[slot] - PLAIN_ONE
    factor: float = 1 + change * screen.strength / PLAIN_ONE**2
    return factor


def screen_shapes(performance: Performance, tick: int, aspect: float) -> Iterator[Shape]:
    """Yield the washes of colour, the speed lines and the letterbox bars, in screen space."""
    playback = performance.playback
    for screen, slots, strength in playback.active_behaviours("screen", tick):
        if slots["colour"] and slots["opacity"]:
            opacity = slots["opacity"] * strength / PLAIN_ONE**2
            yield box(-aspect, -1, aspect, 1, fade(slots["colour"], opacity))
        if slots["lines"]:
            random = Stream.named(playback.conditions.seed, screen.id, tick // _SPEED_LINE_TICKS)
            colour = fade(slots["colour"] or WHITE, strength / PLAIN_ONE)
            yield from _speed_line_shapes(slots, random, colour, aspect)
    bar_height = performance.camera.bar_height(tick) / PLAIN_ONE
    if bar_height:
        yield box(-aspect, 0.5 - bar_height, aspect, 1, BLACK)
        yield box(-aspect, -1, aspect, bar_height - 0.5, BLACK)


def _speed_line_shapes(slots: Slots, random: Stream, colour: Colour, aspect: float) -> Iterator[Shape]:
    """Yield thin pointed lines that aim at the picture's centre, or that lie level across it."""
    count = slots["lines"]
    for number in range(count):
        # From 0 to 1: around the centre for radial lines, and up the picture for level ones.
        position = (number + random.below(100) / 100) / count
        # From the centre to a radial line's tip, or from a level line's middle to its tips.
        tip_distance = random.between(30, 46) / 100
        half_width = random.between(1, 3) / 1000
        if slots["style"] == "radial":
            tip = polar(tip_distance, position)
            wedge = (tip, polar(0.8, position - half_width), polar(0.8, position + half_width))
            points = tuple((x * aspect, y * 1.2) for x, y in wedge)
        else:
            x = aspect * random.between(-50, 50) / 100
            y = position - 0.5
            points = ((x - tip_distance, y), (x, y + half_width), (x + tip_distance, y), (x, y - half_width))
        yield Polygon(points, colour)


def sound_captions(
    performance: Performance, tick: int, *, right: float, bottom: float, size: float
) -> Iterator[Shape]:
    """Yield the name of each sound that is playing, beside a meter of its volume, since a picture has no sound.

    The rows are stacked upwards from `bottom`. `size` is the height of their letters.
    """
    meter_left = right - 1.6 * size
    row = 0
    for sound, slots, _ in performance.playback.active_behaviours("audio", tick):
        if not (slots["sound"] or slots["file"]):
            continue
        y = bottom + 1.3 * size * row
        volume = performance.volume(sound, tick) / PLAIN_ONE
        yield _meter_shape(meter_left, y, size, 1, fade(WHITE, 0.25))
        yield _meter_shape(meter_left, y, size, volume, fade(WHITE, 0.8))
        name = builtin_name(sound.slots["sound"]) or sound.slots["file"]
        yield Text(name, (meter_left - 0.3 * size, y), size, fade(WHITE, 0.7), "right")
        row += 1


def _meter_shape(left: float, y: float, size: float, volume: float, colour: Colour) -> Shape:
    """Return the wedge of a volume meter, filled from the left as far as `volume`, which is 1 when full."""
    right = left + volume * 1.6 * size
    bottom = y - 0.35 * size
    top = bottom + volume * 0.7 * size
    return Polygon(((left, bottom), (right, bottom), (right, top)), colour)
