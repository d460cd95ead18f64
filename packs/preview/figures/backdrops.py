"""What stands behind a film's cast: a plain arena, or the sky and scenery that the film paints over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from packs.animation.playback import Playback
from packs.base.rng import Stream
from packs.base.units import PLAIN_ONE
from packs.preview.colours import Colour, darken, fade, lighten, mix
from packs.preview.figures.effects import glow
from packs.preview.scene import Capsule, Gradient, Group, Polygon, Shape, box, circle

# In metres: how far the stage runs to each side, and how high the sky takes to reach its own colour.
_REACH, _SKY = 60, 4.2
# Scenery moves with the camera by this share, and so looks far away.
_PARALLAX = 0.6


@dataclass(frozen=True, slots=True)
class Backdrop:
    sky: Colour = "#39456b"
    horizon: Colour = "#8fa3c4"
    ground: Colour = "#232842"
    # Each with its opacity.
    scenery: tuple[tuple[str, float], ...] = ()
    silhouette: Colour | None = None


def backdrop_at(showing: Playback, tick: int) -> Backdrop:
    backdrop = Backdrop()
    for _, slots, strength in showing.acting("backdrop", tick):
        share = strength / PLAIN_ONE
        old = {"sky": backdrop.sky, "horizon": backdrop.horizon, "ground": backdrop.ground}
        sky, horizon, ground = (mix(colour, slots[name] or colour, share) for name, colour in old.items())
        fading = tuple((name, opacity * (1 - share)) for name, opacity in backdrop.scenery if share < 1)
        silhouette = slots["silhouette"] if share >= 0.5 else backdrop.silhouette
        backdrop = Backdrop(sky, horizon, ground, (*fading, (slots["scenery"], share)), silhouette)
    return backdrop


def backdrop_shapes(backdrop: Backdrop, camera_x: float) -> Iterator[Shape]:
    yield box(
        -_REACH,
        0,
        _REACH,
        _SKY,
        Gradient((backdrop.sky, mix(backdrop.sky, backdrop.horizon, 0.4), backdrop.horizon)),
    )
    for name, opacity in backdrop.scenery:
        if name in _SCENERY:
            yield Group(tuple(_SCENERY[name](backdrop)), (camera_x * _PARALLAX, 0), opacity=opacity)
    yield box(-_REACH, -_REACH, _REACH, 0, backdrop.ground)
    yield box(-_REACH, -0.16, _REACH, 0, mix(backdrop.ground, backdrop.horizon, 0.2))


def _haze(backdrop: Backdrop, nearness: float) -> Colour:
    return mix(backdrop.horizon, mix(backdrop.sky, backdrop.ground, 0.4), nearness)


def _sun(backdrop: Backdrop) -> Iterator[Shape]:
    yield glow((0, 1.1), 3.2, fade(lighten(backdrop.horizon, 0.4), 0.7))
    yield circle((0, 1.1), 1.15, lighten(backdrop.horizon, 0.6))


def _moon(backdrop: Backdrop) -> Iterator[Shape]:
    luck, light = Stream.named("stars"), lighten(backdrop.horizon, 0.8)
    for _ in range(90):
        at = luck.between(-1200, 1200) / 100, luck.between(120, 700) / 100
        yield circle(at, luck.between(6, 18) / 1000, fade(light, 0.7))
    yield glow((0.3, 2.1), 2.4, fade(light, 0.45))
    yield circle((0.3, 2.1), 0.95, light)
    for x, y, radius in ((0, 2.4, 0.18), (0.65, 1.85, 0.24), (0.1, 1.7, 0.1)):
        yield circle((x, y), radius, darken(light, 0.06))


def _mesas(backdrop: Backdrop) -> Iterator[Shape]:
    yield from _sun(backdrop)
    luck = Stream.named("mesas")
    for nearness, low, high in ((0.25, 90, 170), (0.5, 30, 80)):
        for n in range(-6, 6):
            x = 4.4 * n + 1 + nearness + luck.below(60) / 100
            wide, top = luck.between(150, 260) / 100, luck.between(low, high) / 100
            rise = ((-0.7, 0), (0, 0.4), (0.2, 1), (wide - 0.3, 1), (wide - 0.1, 0.45), (wide + 0.7, 0))
            yield Polygon(tuple((x + dx, top * share) for dx, share in rise), _haze(backdrop, nearness))


def _city(backdrop: Backdrop) -> Iterator[Shape]:
    luck = Stream.named("city")
    for nearness, low, high in ((0.45, 160, 340), (0.8, 70, 200)):
        for n in range(-16, 16):
            x, top = 0.95 * n + nearness, luck.between(low, high) / 100
            yield box(x, 0, x + 0.8, top, _haze(backdrop, nearness))
            for _ in range(4):
                left, y = x + 0.12 + 0.22 * luck.below(3), top - 0.25 * luck.between(1, 4)
                yield box(left, y, left + 0.1, y + 0.12, fade(lighten(backdrop.horizon, 0.5), 0.6))


def _bamboo(backdrop: Backdrop) -> Iterator[Shape]:
    yield from _moon(backdrop)
    luck = Stream.named("bamboo")
    for n in (*range(-18, -2), *range(4, 18)):
        x, lean = 0.62 * n + luck.below(35) / 100, luck.between(-6, 6) / 100
        colour, length = _haze(backdrop, luck.between(55, 100) / 100), luck.between(70, 100) / 100
        for node in range(8):
            y = node * length
            yield Capsule(
                (x + lean * y, y + 0.055), (x + lean * (y + length), y + length - 0.055), 0.05, colour
            )
            if node > 1 and luck.chance(4000):
                start, side = x + lean * y, luck.choice((-1, 1))
                yield Polygon(
                    ((start, y), (start + side * 0.25, y + 0.1), (start + side * 0.62, y - 0.12)), colour
                )


_SCENERY: dict[str, Callable[[Backdrop], Iterator[Shape]]] = {
    "sun": _sun,
    "moon": _moon,
    "mesas": _mesas,
    "city": _city,
    "bamboo": _bamboo,
}
