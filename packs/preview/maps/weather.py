"""Draws particles in the air.

Each is placed from the time alone, so any tick can be drawn without the ticks before it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from packs.engine.specs import Tier
from packs.preview.colours import Colour, fade
from packs.preview.maps.measures import metres, noise, share, wave
from packs.preview.reel import Options
from packs.preview.scene import Camera, Capsule, Ellipse, Gradient, Shape, circle


@dataclass(frozen=True, slots=True)
class _Kind:
    """How the particles of one kind of weather look and move."""

    colour: Colour
    max_count: int
    # In metres a second, downwards.
    fall_speed: float
    # How far a particle wanders from side to side, and its radius. Both are in screen heights.
    wander: float
    radius: float


_KINDS = {
    "rain": _Kind("#d5e6ffa0", 320, 14, 0, 0.0014),
    "snow": _Kind("#ffffffe6", 280, 1.3, 0.02, 0.005),
    "embers": _Kind("#ffa040ff", 130, -1.4, 0.02, 0.0042),
    "leaves": _Kind("#e58a32ff", 60, 1, 0.05, 0.012),
    "dust": _Kind("#fff0c8a0", 160, 0.15, 0.03, 0.003),
    "fog": _Kind("#e8eef560", 10, 0.05, 0.05, 0.16),
}
_SHARE_BY_TIER: Mapping[Tier, float] = {"low": 0.35, "medium": 0.65, "high": 1}
# A raindrop is drawn as the path that it took in this time.
_STREAK_SECONDS = 0.045


def natural_colour(kind_name: str) -> Colour:
    """Return the colour of a kind of weather that is given none."""
    return _find_kind(kind_name).colour


def _find_kind(name: str) -> _Kind:
    """Return a kind of weather. Dust stands in for one that is not known here."""
    return _KINDS.get(name, _KINDS["dust"])


def draw_particles(
    slots: Mapping[str, Any], camera: Camera, options: Options, seconds: float
) -> Iterator[Shape]:
    """Draw a weather block's particles. They fill an area a little larger than the screen, and wrap round."""
    name = slots["kind"]
    kind = _find_kind(name)
    margin = 2 * kind.radius + 0.05
    width = camera.height * (options.aspect + 2 * margin)
    height = camera.height * (1 + 2 * margin)
    left = camera.centre[0] - width / 2
    bottom = camera.centre[1] - height / 2
    count = round(kind.max_count * share(slots["density"]) * _SHARE_BY_TIER[options.tier])
    for particle in range(count):
        index = particle + options.seed % 997 / 7
        # A particle that is nearer is larger, faster and clearer.
        nearness = 0.5 + noise(index, 2) / 2
        phase = noise(index, 3)
        speed_x = metres(slots["wind"]) * nearness
        speed_y = -kind.fall_speed * share(slots["speed"]) * nearness
        wander = kind.wander * camera.height * wave(seconds / 4 + phase)
        x = left + (noise(index, 0) * width + speed_x * seconds + wander - left) % width
        y = bottom + (noise(index, 1) * height + speed_y * seconds - bottom) % height
        radius = kind.radius * camera.height * nearness
        colour = fade(slots["colour"] or kind.colour, nearness)
        if name == "rain":
            tail = x - speed_x * _STREAK_SECONDS, y - speed_y * _STREAK_SECONDS
            yield Capsule((x, y), tail, radius, colour, 0)
        elif name == "leaves":
            yield Ellipse((x, y), (radius, radius / 2.2), colour, phase + seconds / 3)
        elif name == "fog":
            yield Ellipse((x, y), (4 * radius, radius), Gradient((colour, fade(colour, 0)), "out"))
        else:
            yield circle((x, y), radius, colour)
