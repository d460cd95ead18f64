"""Draws what is behind a film's cast: a plain arena, or the sky and scenery that the film paints over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from packs.animation.playback import Playback
from packs.animation.timed_behaviours import Slots
from packs.base.rng import Stream
from packs.base.units import PLAIN_ONE
from packs.preview.colours import Colour, darken, fade, lighten, mix
from packs.preview.figures.effects import glow
from packs.preview.scene import Capsule, Gradient, Group, Polygon, Shape, box, circle

# In metres: how far the stage runs to each side.
_HALF_WIDTH = 60
# In metres: the height at which the horizon's colour has faded into the sky's.
_SKY_HEIGHT = 4.2
# Scenery moves with the camera by this share, and so looks far away.
_PARALLAX = 0.6
_STAR_COUNT = 90
_WINDOWS_PER_BUILDING = 4
_SEGMENTS_PER_STALK = 8
# Out of `PLAIN_ONE`.
_LEAF_CHANCE = 4000


@dataclass(frozen=True, slots=True)
class Backdrop:
    """The colours and scenery behind the cast at one tick. The defaults are the plain arena."""

    sky: Colour = "#39456b"
    horizon: Colour = "#8fa3c4"
    ground: Colour = "#232842"
    # The name and the opacity of each kind of scenery. There are several while one fades into the next.
    scenery: tuple[tuple[str, float], ...] = ()
    # If this is set, figures and props are drawn flat in this colour.
    silhouette: Colour | None = None


def backdrop_at(playback: Playback, tick: int) -> Backdrop:
    """Return the plain arena with each active backdrop faded in over it."""
    backdrop = Backdrop()
    for active in playback.active_behaviours("backdrop", tick):
        backdrop = _fade_into(backdrop, active.slots, active.strength / PLAIN_ONE)
    return backdrop


def _fade_into(old: Backdrop, slots: Slots, share: float) -> Backdrop:
    """Return the backdrop that is this share of the way from the old one to the one that the slots describe."""
    scenery = []
    if share < 1:
        scenery = [(name, opacity * (1 - share)) for name, opacity in old.scenery]
    scenery.append((slots["scenery"], share))
    silhouette = old.silhouette
    if share >= 0.5:
        silhouette = slots["silhouette"]
    return Backdrop(
        sky=mix(old.sky, slots["sky"] or old.sky, share),
        horizon=mix(old.horizon, slots["horizon"] or old.horizon, share),
        ground=mix(old.ground, slots["ground"] or old.ground, share),
        scenery=tuple(scenery),
        silhouette=silhouette,
    )


def backdrop_shapes(backdrop: Backdrop, camera_x: float) -> Iterator[Shape]:
    """Yield the sky, the scenery and the ground."""
    sky = Gradient((backdrop.sky, mix(backdrop.sky, backdrop.horizon, 0.4), backdrop.horizon))
    yield box(-_HALF_WIDTH, 0, _HALF_WIDTH, _SKY_HEIGHT, sky)
    for name, opacity in backdrop.scenery:
        if name in _SCENERY_BY_NAME:
            scenery_shapes = _SCENERY_BY_NAME[name](backdrop)
            yield Group(tuple(scenery_shapes), (camera_x * _PARALLAX, 0), opacity=opacity)
    yield box(-_HALF_WIDTH, -_HALF_WIDTH, _HALF_WIDTH, 0, backdrop.ground)
    ground_edge = mix(backdrop.ground, backdrop.horizon, 0.2)
    yield box(-_HALF_WIDTH, -0.16, _HALF_WIDTH, 0, ground_edge)


def _scenery_colour(backdrop: Backdrop, nearness: float) -> Colour:
    """Return the colour of scenery through haze. At a nearness of 0 it is lost in the horizon's colour."""
    nearest_colour = mix(backdrop.sky, backdrop.ground, 0.4)
    return mix(backdrop.horizon, nearest_colour, nearness)


def _sun_shapes(backdrop: Backdrop) -> Iterator[Shape]:
    centre = (0, 1.1)
    yield glow(centre, 3.2, fade(lighten(backdrop.horizon, 0.4), 0.7))
    yield circle(centre, 1.15, lighten(backdrop.horizon, 0.6))


def _moon_shapes(backdrop: Backdrop) -> Iterator[Shape]:
    """Yield stars, and a moon with craters."""
    random = Stream.named("stars")
    moonlight = lighten(backdrop.horizon, 0.8)
    for _ in range(_STAR_COUNT):
        x = random.between(-1200, 1200) / 100
        y = random.between(120, 700) / 100
        radius = random.between(6, 18) / 1000
        yield circle((x, y), radius, fade(moonlight, 0.7))
    centre = (0.3, 2.1)
    yield glow(centre, 2.4, fade(moonlight, 0.45))
    yield circle(centre, 0.95, moonlight)
    crater_colour = darken(moonlight, 0.06)
    yield circle((0, 2.4), 0.18, crater_colour)
    yield circle((0.65, 1.85), 0.24, crater_colour)
    yield circle((0.1, 1.7), 0.1, crater_colour)


def _mesa_shapes(backdrop: Backdrop) -> Iterator[Shape]:
    """Yield the sun, a far row of tall flat-topped hills, and a near row of low ones."""
    yield from _sun_shapes(backdrop)
    random = Stream.named("mesas")
    for nearness, min_height_cm, max_height_cm in ((0.25, 90, 170), (0.5, 30, 80)):
        for number in range(-6, 6):
            x = 4.4 * number + 1 + nearness + random.below(60) / 100
            width = random.between(150, 260) / 100
            height = random.between(min_height_cm, max_height_cm) / 100
            # Each point is a distance from x, and a share of the height.
            profile = ((-0.7, 0), (0, 0.4), (0.2, 1), (width - 0.3, 1), (width - 0.1, 0.45), (width + 0.7, 0))
            points = tuple((x + offset, height * share) for offset, share in profile)
            yield Polygon(points, _scenery_colour(backdrop, nearness))


def _city_shapes(backdrop: Backdrop) -> Iterator[Shape]:
    """Yield a far row of tall buildings and a near row of low ones, with lit windows."""
    random = Stream.named("city")
    window_colour = fade(lighten(backdrop.horizon, 0.5), 0.6)
    for nearness, min_height_cm, max_height_cm in ((0.45, 160, 340), (0.8, 70, 200)):
        for number in range(-16, 16):
            x = 0.95 * number + nearness
            height = random.between(min_height_cm, max_height_cm) / 100
            yield box(x, 0, x + 0.8, height, _scenery_colour(backdrop, nearness))
            for _ in range(_WINDOWS_PER_BUILDING):
                left = x + 0.12 + 0.22 * random.below(3)
                bottom = height - 0.25 * random.between(1, 4)
                yield box(left, bottom, left + 0.1, bottom + 0.12, window_colour)


def _bamboo_shapes(backdrop: Backdrop) -> Iterator[Shape]:
    """Yield the moon, and stalks of bamboo on each side of it."""
    yield from _moon_shapes(backdrop)
    random = Stream.named("bamboo")
    for number in (*range(-18, -2), *range(4, 18)):
        x = 0.62 * number + random.below(35) / 100
        yield from _bamboo_stalk_shapes(backdrop, x, random)


def _bamboo_stalk_shapes(backdrop: Backdrop, x: float, random: Stream) -> Iterator[Shape]:
    lean = random.between(-6, 6) / 100
    colour = _scenery_colour(backdrop, random.between(55, 100) / 100)
    segment_length = random.between(70, 100) / 100
    for segment in range(_SEGMENTS_PER_STALK):
        bottom = segment * segment_length
        top = bottom + segment_length
        bottom_x = x + lean * bottom
        top_x = x + lean * top
        yield Capsule((bottom_x, bottom + 0.055), (top_x, top - 0.055), 0.05, colour)
        if segment > 1 and random.chance(_LEAF_CHANCE):
            side = random.choice((-1, 1))
            leaf_middle = (bottom_x + side * 0.25, bottom + 0.1)
            leaf_tip = (bottom_x + side * 0.62, bottom - 0.12)
            yield Polygon(((bottom_x, bottom), leaf_middle, leaf_tip), colour)


_SCENERY_BY_NAME: dict[str, Callable[[Backdrop], Iterator[Shape]]] = {
    "sun": _sun_shapes,
    "moon": _moon_shapes,
    "mesas": _mesa_shapes,
    "city": _city_shapes,
    "bamboo": _bamboo_shapes,
}
