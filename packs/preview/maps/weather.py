"""Particles in the air. Each is placed from the time alone, so any tick can be drawn without the rest."""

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
    colour: Colour
    most: int
    # Metres a second, downwards.
    fall: float
    # How far it wanders from side to side, and its radius, in screen heights.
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
_STREAK_SECONDS = 0.045


def particles(slots: Mapping[str, Any], camera: Camera, options: Options, seconds: float) -> Iterator[Shape]:
    name = slots["kind"]
    kind = _KINDS.get(name, _KINDS["dust"])
    margin = 2 * kind.radius + 0.05
    width, height = camera.height * (options.aspect + 2 * margin), camera.height * (1 + 2 * margin)
    left, bottom = camera.centre[0] - width / 2, camera.centre[1] - height / 2
    for particle in range(round(kind.most * share(slots["density"]) * _SHARE_BY_TIER[options.tier])):
        across, up, nearness, phase = (noise(particle + options.seed % 997 / 7, salt) for salt in range(4))
        nearness = 0.5 + nearness / 2
        vx, vy = metres(slots["wind"]) * nearness, -kind.fall * share(slots["speed"]) * nearness
        wander = kind.wander * camera.height * wave(seconds / 4 + phase)
        x = left + (across * width + vx * seconds + wander - left) % width
        y = bottom + (up * height + vy * seconds - bottom) % height
        radius = kind.radius * camera.height * nearness
        colour = fade(slots["colour"] or kind.colour, nearness)
        if name == "rain":
            yield Capsule((x, y), (x - vx * _STREAK_SECONDS, y - vy * _STREAK_SECONDS), radius, colour, 0)
        elif name == "leaves":
            yield Ellipse((x, y), (radius, radius / 2.2), colour, phase + seconds / 3)
        elif name == "fog":
            yield Ellipse((x, y), (4 * radius, radius), Gradient((colour, fade(colour, 0)), "out"))
        else:
            yield circle((x, y), radius, colour)
