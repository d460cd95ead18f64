"""The sky and the distant scenery. They are laid out on the screen, so they suit a map of any size."""

import math
from collections.abc import Callable, Iterator
from functools import cache

from packs.analysis.background import Setting
from packs.preview.colours import WHITE, channels, fade, is_light, lighten, mix
from packs.preview.maps.measures import noise, share, wave
from packs.preview.scene import Camera, Gradient, Group, Point, Polygon, Shape, box, circle

_LAYERS = 3
_MAX_STARS, _MAX_CLOUDS = 140, 10
_PUFFS = (-0.72, 0.2), (-0.4, 0.34), (0.02, 0.46), (0.44, 0.32), (0.74, 0.18)


def backdrop(setting: Setting, camera: Camera, *, pan: Point, aspect: float, seconds: float) -> Group:
    """`pan` is how far the camera is from the middle of the map, in screen heights."""
    shapes = [*_stars(setting, aspect, seconds), *_sun(setting, aspect), *_clouds(setting, aspect, seconds)]
    if setting.skyline in _RIDGES:
        for layer in range(_LAYERS):
            shapes += _skyline(setting, layer, pan, aspect)
    return Group(tuple(shapes), at=camera.centre, scale=camera.height)


def _stars(setting: Setting, aspect: float, seconds: float) -> Iterator[Shape]:
    for star in range(round(_MAX_STARS * share(setting.stars))):
        at = (noise(star, 1) - 0.5) * aspect, 0.5 - 0.7 * noise(star, 2) ** 1.4
        twinkle = 0.65 + 0.3 * wave(seconds / 3 + noise(star, 3))
        yield circle(at, 0.0007 + 0.0016 * noise(star, 4) ** 3, fade(WHITE, twinkle))


def _sun(setting: Setting, aspect: float) -> Iterator[Shape]:
    if channels(setting.sun)[3]:
        at = (share(setting.sun_across) - 0.5) * aspect, share(setting.sun_height) - 0.5
        halo = tuple(fade(setting.sun, opacity) for opacity in (0.7, 0.36, 0.16, 0.05, 0))
        yield circle(at, 0.3, Gradient(halo, "out"))
        yield circle(at, 0.06, setting.sun)


def _clouds(setting: Setting, aspect: float, seconds: float) -> Iterator[Shape]:
    colour = fade(lighten(setting.horizon, 0.5), 0.5 if is_light(setting.horizon) else 0.1)
    span = aspect + 0.6
    for cloud in range(round(_MAX_CLOUDS * share(setting.clouds))):
        x = (cloud * 0.382 * span + 0.35 + seconds * (0.003 + 0.004 * noise(cloud, 5))) % span - span / 2
        y, half = 0.1 + 0.33 * (cloud * 0.618 % 1), 0.08 + 0.08 * noise(cloud, 6)
        yield Group((Polygon(_cloud(cloud), colour),), (x, y), scale=half)


@cache
def _cloud(number: int) -> tuple[Point, ...]:
    """A flat base from -1 to 1, under a row of puffs."""
    puffs = [(x, radius * (0.8 + 0.4 * noise(number, x))) for x, radius in _PUFFS]
    xs = (step / 40 for step in range(-40, 41))
    heights = ((x, max(radius**2 - (x - middle) ** 2 for middle, radius in puffs)) for x in xs)
    return tuple((x, 0.85 * math.sqrt(max(0, square))) for x, square in heights)


def _skyline(setting: Setting, layer: int, pan: Point, aspect: float) -> Iterator[Shape]:
    nearness = (layer + 1) / _LAYERS
    x, y = pan[0] * 0.25 * nearness, max(-0.1, min(0.1, pan[1] * 0.12 * nearness))
    colour = mix(mix(setting.horizon, setting.sky, 0.25), setting.skyline_colour, 0.1 + 0.9 * nearness**1.2)
    left, right = x - aspect / 2, x + aspect / 2
    base = -0.04 - 0.13 * layer
    ridge = [(px, base + height) for px, height in _RIDGES[setting.skyline](left, right, layer)]
    shapes: list[Shape] = [Polygon((*ridge, (ridge[-1][0], -0.7), (ridge[0][0], -0.7)), colour)]
    if setting.skyline == "cave":
        roof = [(px, 0.2 - base - height) for px, height in _spires(left, right, layer + _LAYERS)]
        shapes.append(Polygon((*roof, (roof[-1][0], 0.7), (roof[0][0], 0.7)), colour))
    if setting.skyline == "city" and layer:
        shapes += _windows(left, right, layer, base, mix(colour, "#ffd98a", 0.45 * nearness))
    yield Group(tuple(shapes), at=(-x, -y))


def _steps(left: float, right: float, width: float) -> range:
    return range(math.floor(left / width) - 1, math.ceil(right / width) + 2)


def _mountains(left: float, right: float, layer: int) -> Iterator[Point]:
    width = 0.055 + 0.012 * layer
    for step in _steps(left, right, width):
        peak, along = divmod(step + 3 * layer, 7)
        height = (0.08 + 0.13 * noise(peak, layer)) * (1 - abs(along - 3.5) / 3.5)
        yield (step + 0.5 * noise(step, 7)) * width, height + 0.03 * noise(step, layer + 8) - 0.04


def _hills(left: float, right: float, layer: int) -> Iterator[Point]:
    for step in _steps(left, right, 0.02):
        x = step * 0.02
        yield x, 0.045 * wave(x * 0.9 + layer * 0.37) + 0.022 * wave(x * 2.1 + layer * 0.8)


def _forest(left: float, right: float, layer: int) -> Iterator[Point]:
    width = 0.04 + 0.022 * layer
    # A pine's left side, from its foot to its tip, as shares of its width and height.
    side = (-0.5, 0), (-0.24, 0.34), (-0.36, 0.32), (-0.12, 0.67), (-0.22, 0.65), (0, 1)
    for step in _steps(left, right, width):
        x, height = step * width, width * (1.2 + 1.3 * noise(step, layer))
        foot = 0.03 * wave(x * 0.8 + layer * 0.4) - 0.03
        for across, up in (*side, *((-across, up) for across, up in reversed(side))):
            yield x + across * width, foot + up * height


def _tower(step: int, layer: int) -> tuple[float, float, float]:
    width = 0.06 + 0.025 * layer
    return step * width, (step + 0.8 + 0.15 * noise(step, 9)) * width, 0.26 * noise(step, layer) ** 1.5 - 0.03


def _city(left: float, right: float, layer: int) -> Iterator[Point]:
    for step in _steps(left, right, _tower(1, layer)[0]):
        x0, x1, height = _tower(step, layer)
        yield from ((x0, -0.08), (x0, height), (x1, height), (x1, -0.08))


def _windows(left: float, right: float, layer: int, base: float, colour: str) -> Iterator[Shape]:
    for step in _steps(left, right, _tower(1, layer)[0]):
        x0, x1, height = _tower(step, layer)
        for window in range(32):
            if noise(window, step + layer / 3) < 0.25:
                x, y = x0 + (x1 - x0) * (0.14 + window % 4 * 0.2), base + height - 0.025 * (1 + window // 4)
                yield box(x, y, x + (x1 - x0) * 0.1, y + 0.01, colour)


def _spires(left: float, right: float, layer: int) -> Iterator[Point]:
    for step in _steps(left, right, 0.035):
        x = step * 0.035
        spire = 0.2 * noise(step, layer) ** 4 if step % 2 else 0
        yield x, spire + 0.035 * wave(x * 0.8 + layer * 0.3) - 0.1


_RIDGES: dict[str, Callable[[float, float, int], Iterator[Point]]] = {
    "mountains": _mountains,
    "hills": _hills,
    "forest": _forest,
    "city": _city,
    "cave": _spires,
}
