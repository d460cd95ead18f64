"""Draws the sky and the distant scenery.

They are laid out on the screen, in screen heights, so they suit a map of any size.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from packs.analysis.background import Setting
from packs.preview.colours import WHITE, Colour, channels, fade, is_light, lighten, mix
from packs.preview.maps.measures import clamp, noise, share, wave
from packs.preview.scene import Camera, Gradient, Group, Point, Polygon, Shape, box, circle

_SKYLINE_LAYERS = 3
_MAX_STARS = 140
_MAX_CLOUDS = 10
# This far above or below the middle of the screen is out of sight.
_OFF_SCREEN = 0.7
# The x and the radius of each puff of a cloud.
_CLOUD_PUFFS = (-0.72, 0.2), (-0.4, 0.34), (0.02, 0.46), (0.44, 0.32), (0.74, 0.18)
# A pine's left side, from its foot to its tip, as shares of its width and height.
_PINE_LEFT_SIDE = (-0.5, 0), (-0.24, 0.34), (-0.36, 0.32), (-0.12, 0.67), (-0.22, 0.65), (0, 1)


class _Tower(NamedTuple):
    """One building of a city's skyline."""

    x0: float
    x1: float
    height: float


def draw_backdrop(setting: Setting, camera: Camera, *, pan: Point, aspect: float, seconds: float) -> Group:
    """Draw the stars, sun, clouds and skyline.

    `pan` is how far the camera is from the middle of the map, in screen heights.
    """
    shapes = list(_draw_stars(setting, aspect, seconds))
    shapes += _draw_sun(setting, aspect)
    shapes += _draw_clouds(setting, aspect, seconds)
    if setting.skyline in _RIDGES:
        for layer in range(_SKYLINE_LAYERS):
            shapes.append(_draw_skyline(setting, layer, pan, aspect))
    return Group(tuple(shapes), at=camera.centre, scale=camera.height)


def _draw_stars(setting: Setting, aspect: float, seconds: float) -> Iterator[Shape]:
    for star in range(round(_MAX_STARS * share(setting.stars))):
        x = (noise(star, 1) - 0.5) * aspect
        y = 0.5 - 0.7 * noise(star, 2) ** 1.4
        radius = 0.0007 + 0.0016 * noise(star, 4) ** 3
        opacity = 0.65 + 0.3 * wave(seconds / 3 + noise(star, 3))
        yield circle((x, y), radius, fade(WHITE, opacity))


def _draw_sun(setting: Setting, aspect: float) -> Iterator[Shape]:
    """Draw the sun and its halo, unless its colour is fully transparent."""
    alpha = channels(setting.sun)[3]
    if not alpha:
        return
    x = (share(setting.sun_across) - 0.5) * aspect
    y = share(setting.sun_height) - 0.5
    halo = tuple(fade(setting.sun, opacity) for opacity in (0.7, 0.36, 0.16, 0.05, 0))
    yield circle((x, y), 0.3, Gradient(halo, "out"))
    yield circle((x, y), 0.06, setting.sun)


def _draw_clouds(setting: Setting, aspect: float, seconds: float) -> Iterator[Shape]:
    """Draw clouds that drift to the right and come back on the left. They are faint in a dark sky."""
    opacity = 0.1
    if is_light(setting.horizon):
        opacity = 0.5
    colour = fade(lighten(setting.horizon, 0.5), opacity)
    span = aspect + 0.6
    for cloud in range(round(_MAX_CLOUDS * share(setting.clouds))):
        speed = 0.003 + 0.004 * noise(cloud, 5)
        x = (cloud * 0.382 * span + 0.35 + seconds * speed) % span - span / 2
        y = 0.1 + 0.33 * (cloud * 0.618 % 1)
        half_width = 0.08 + 0.08 * noise(cloud, 6)
        yield Group((Polygon(_cloud_outline(cloud), colour),), (x, y), scale=half_width)


@cache
def _cloud_outline(number: int) -> tuple[Point, ...]:
    """Return the outline of a cloud: a row of round puffs on a flat base from -1 to 1."""
    puffs = [(x, radius * (0.8 + 0.4 * noise(number, x))) for x, radius in _CLOUD_PUFFS]
    points = []
    for step in range(-40, 41):
        x = step / 40
        height_squared = max(radius**2 - (x - middle) ** 2 for middle, radius in puffs)
        points.append((x, 0.85 * math.sqrt(max(0, height_squared))))
    return tuple(points)


def _draw_skyline(setting: Setting, layer: int, pan: Point, aspect: float) -> Group:
    """Draw one layer of the skyline. Layer 0 is the farthest, and moves least with the camera."""
    nearness = (layer + 1) / _SKYLINE_LAYERS
    shift_x = pan[0] * 0.25 * nearness
    shift_y = clamp(pan[1] * 0.12 * nearness, -0.1, 0.1)
    haze = mix(setting.horizon, setting.sky, 0.25)
    colour = mix(haze, setting.skyline_colour, 0.1 + 0.9 * nearness**1.2)
    left = shift_x - aspect / 2
    right = shift_x + aspect / 2
    base = -0.04 - 0.13 * layer

    ridge = [(x, base + height) for x, height in _RIDGES[setting.skyline](left, right, layer)]
    shapes: list[Shape] = [_fill_to(ridge, -_OFF_SCREEN, colour)]
    if setting.skyline == "cave":
        roof = [(x, 0.2 - base - height) for x, height in _cave_ridge(left, right, layer + _SKYLINE_LAYERS)]
        shapes.append(_fill_to(roof, _OFF_SCREEN, colour))
    if setting.skyline == "city" and layer > 0:
        shapes += _draw_windows(left, right, layer, base, mix(colour, "#ffd98a", 0.45 * nearness))
    return Group(tuple(shapes), at=(-shift_x, -shift_y))


def _fill_to(line: list[Point], y: float, colour: Colour) -> Polygon:
    """Fill the area between a line and a given height."""
    first_x = line[0][0]
    last_x = line[-1][0]
    return Polygon((*line, (last_x, y), (first_x, y)), colour)


def _steps_covering(left: float, right: float, width: float) -> range:
    """Return the numbers of the steps of a given width that cover a range, and a little more."""
    return range(math.floor(left / width) - 1, math.ceil(right / width) + 2)


def _mountain_ridge(left: float, right: float, layer: int) -> Iterator[Point]:
    """Yield the top edge of a row of jagged peaks, each seven steps wide."""
    width = 0.055 + 0.012 * layer
    for step in _steps_covering(left, right, width):
        peak, along = divmod(step + 3 * layer, 7)
        peak_height = 0.08 + 0.13 * noise(peak, layer)
        height = peak_height * (1 - abs(along - 3.5) / 3.5)
        x = (step + 0.5 * noise(step, 7)) * width
        yield x, height + 0.03 * noise(step, layer + 8) - 0.04


def _hill_ridge(left: float, right: float, layer: int) -> Iterator[Point]:
    """Yield the top edge of rolling hills."""
    width = 0.02
    for step in _steps_covering(left, right, width):
        x = step * width
        yield x, 0.045 * wave(x * 0.9 + layer * 0.37) + 0.022 * wave(x * 2.1 + layer * 0.8)


def _forest_ridge(left: float, right: float, layer: int) -> Iterator[Point]:
    """Yield the top edge of a row of pines."""
    width = 0.04 + 0.022 * layer
    right_side = [(-across, up) for across, up in reversed(_PINE_LEFT_SIDE)]
    for step in _steps_covering(left, right, width):
        x = step * width
        height = width * (1.2 + 1.3 * noise(step, layer))
        foot = 0.03 * wave(x * 0.8 + layer * 0.4) - 0.03
        for across, up in (*_PINE_LEFT_SIDE, *right_side):
            yield x + across * width, foot + up * height


def _cave_ridge(left: float, right: float, layer: int) -> Iterator[Point]:
    """Yield the top edge of a cave's floor, with a spire at every other step."""
    width = 0.035
    for step in _steps_covering(left, right, width):
        x = step * width
        spire = 0.0
        if step % 2:
            spire = 0.2 * noise(step, layer) ** 4
        yield x, spire + 0.035 * wave(x * 0.8 + layer * 0.3) - 0.1


def _city_ridge(left: float, right: float, layer: int) -> Iterator[Point]:
    """Yield the top edge of a row of towers."""
    street = -0.08
    for _, tower in _towers(left, right, layer):
        yield tower.x0, street
        yield tower.x0, tower.height
        yield tower.x1, tower.height
        yield tower.x1, street


def _towers(left: float, right: float, layer: int) -> Iterator[tuple[int, _Tower]]:
    """Yield the number and the shape of each tower of a city from `left` to `right`."""
    width = 0.06 + 0.025 * layer
    for step in _steps_covering(left, right, width):
        x1 = (step + 0.8 + 0.15 * noise(step, 9)) * width
        height = 0.26 * noise(step, layer) ** 1.5 - 0.03
        yield step, _Tower(step * width, x1, height)


def _draw_windows(left: float, right: float, layer: int, base: float, colour: Colour) -> Iterator[Shape]:
    """Draw the lit windows of a city's towers: about a quarter of eight rows of four."""
    for number, tower in _towers(left, right, layer):
        width = tower.x1 - tower.x0
        for window in range(32):
            if noise(window, number + layer / 3) >= 0.25:
                continue
            row, column = divmod(window, 4)
            x = tower.x0 + width * (0.14 + column * 0.2)
            y = base + tower.height - 0.025 * (1 + row)
            yield box(x, y, x + width * 0.1, y + 0.01, colour)


_RIDGES: dict[str, Callable[[float, float, int], Iterator[Point]]] = {
    "mountains": _mountain_ridge,
    "hills": _hill_ridge,
    "forest": _forest_ridge,
    "city": _city_ridge,
    "cave": _cave_ridge,
}
