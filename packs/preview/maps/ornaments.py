"""Draws the stock ornaments. Each stands on the origin, at its natural size."""

from collections.abc import Callable, Iterator

from packs.preview.colours import Colour, darken, fade, lighten
from packs.preview.geometry import arc
from packs.preview.maps.measures import noise, wave
from packs.preview.scene import Capsule, Ellipse, Gradient, Point, Polygon, Shape, Stroke, box, circle

_BARK = "#4d3526"
_IRON = "#3a3f4f"


def draw_ornament(kind: str, colour: Colour | None, seconds: float) -> tuple[Shape, ...]:
    """Draw one ornament, in its natural colour unless another is given.

    A game's own profile may name kinds that only the game can draw. A rock stands in for them.
    """
    draw, natural_colour = _KINDS.get(kind, _KINDS["rock"])
    return tuple(draw(colour or natural_colour, seconds))


def draw_glow(centre: Point, radius: float, colour: Colour) -> Shape:
    """Draw a disc of light that fades to nothing at its edge."""
    colours = tuple(fade(colour, opacity) for opacity in (1, 0.5, 0.2, 0.05, 0))
    return circle(centre, radius, Gradient(colours, "out"))


def _draw_tree(colour: Colour, seconds: float) -> Iterator[Shape]:
    sway = 0.04 * wave(seconds / 4)
    yield Polygon(((-0.2, 0), (0.2, 0), (0.11, 0.4), (0.08, 2.2), (-0.08, 2.2), (-0.12, 0.4)), _BARK)
    yield Capsule((0, 1.3), (0.55, 2.0), 0.06, _BARK, 0.03)
    yield circle((-0.65 + sway, 2.25), 0.62, darken(colour, 0.2))
    yield circle((0.68 + sway, 2.35), 0.6, darken(colour, 0.12))
    yield circle((sway, 2.7), 0.8, colour)
    yield circle((0.2 + sway, 2.95), 0.42, lighten(colour, 0.14))


def _draw_pine(colour: Colour, _seconds: float) -> Iterator[Shape]:
    yield box(-0.11, 0, 0.11, 0.7, _BARK)
    for tier in range(4):
        half_width = 1 - 0.19 * tier
        foot = 0.55 + 0.65 * tier
        tip = 0, foot + 1.2
        yield Polygon(((-half_width, foot), (half_width, foot), tip), darken(colour, 0.2 - 0.05 * tier))
        yield Polygon(((0, foot), (half_width, foot), tip), lighten(colour, 0.04 * tier))


def _draw_bush(colour: Colour, _seconds: float) -> Iterator[Shape]:
    for x, radius, shade in ((-0.5, 0.5, 0.2), (0.55, 0.45, 0.12), (0, 0.75, 0)):
        yield Polygon(arc((x, 0), radius, 0, 0.5, 12), darken(colour, shade))
    yield circle((0.18, 0.45), 0.18, lighten(colour, 0.14))


def _draw_grass(colour: Colour, seconds: float) -> Iterator[Shape]:
    for blade in range(-3, 4):
        x = blade * 0.08
        tip = x * 1.8 + 0.03 * wave(seconds / 2 + blade / 9), 0.22 + 0.25 * noise(blade)
        yield Polygon(((x - 0.04, 0), (x + 0.04, 0), tip), darken(colour, 0.15 * (blade % 2)))


def _draw_rock(colour: Colour, _seconds: float) -> Iterator[Shape]:
    yield Polygon(((-0.6, 0), (-0.45, 0.4), (-0.05, 0.62), (0.38, 0.48), (0.6, 0)), darken(colour, 0.2))
    yield Polygon(((-0.05, 0.62), (0.38, 0.48), (0.6, 0), (0.15, 0), (0.08, 0.35)), colour)


def _draw_crystal(colour: Colour, _seconds: float) -> Iterator[Shape]:
    yield draw_glow((0, 0.5), 1.4, fade(colour, 0.45))
    for foot, x, height in ((-0.2, -0.5, 0.7), (0.2, 0.5, 0.8), (0, 0.05, 1.3)):
        shoulder = foot + (x - foot) * 0.75
        yield Polygon(((foot - 0.1, 0), (shoulder - 0.17, height * 0.72), (x, height), (foot, 0)), colour)
        facet = (foot + 0.1, 0), (shoulder + 0.17, height * 0.72), (x, height), (foot, 0)
        yield Polygon(facet, lighten(colour, 0.45))


def _draw_mushroom(colour: Colour, _seconds: float) -> Iterator[Shape]:
    yield Polygon(((-0.12, 0), (0.12, 0), (0.08, 0.45), (-0.08, 0.45)), "#f0e6d2")
    yield Polygon(arc((0, 0.38), 0.4, 0, 0.5, 12), colour)
    for spot in (-0.2, 0.52), (0.03, 0.66), (0.22, 0.5):
        yield circle(spot, 0.055, "#fff6e6")


def _draw_torch(colour: Colour, seconds: float) -> Iterator[Shape]:
    flicker = wave(seconds * 2.3) * wave(seconds * 0.9 + 0.3)
    yield draw_glow((0, 1.5), 1.6, fade(colour, 0.5 + 0.06 * flicker))
    yield box(-0.04, 0, 0.04, 1.2, _BARK)
    yield Capsule((0, 1.44), (0.05 * flicker, 1.85 + 0.06 * flicker), 0.15, colour, 0.015)
    yield Capsule((0, 1.42), (0.02 * flicker, 1.62), 0.08, lighten(colour, 0.7), 0.01)
    yield Polygon(((-0.06, 1.12), (0.06, 1.12), (0.17, 1.36), (-0.17, 1.36)), _IRON)


def _draw_lamp(colour: Colour, _seconds: float) -> Iterator[Shape]:
    beam = (0.35, 2.4), (0.65, 2.4), (1.4, 0), (-0.4, 0)
    yield Polygon(beam, Gradient((fade(colour, 0.4), fade(colour, 0))))
    yield draw_glow((0.5, 2.4), 0.9, fade(colour, 0.7))
    yield Stroke(((0, 0.05), (0, 2.35), (0.15, 2.58), (0.5, 2.58)), 0.08, _IRON)
    yield box(-0.1, 0, 0.1, 0.35, _IRON)
    yield circle((0.5, 2.42), 0.1, lighten(colour, 0.6))
    yield Polygon(arc((0.5, 2.42), 0.2, 0, 0.5, 8), _IRON)


def _draw_banner(colour: Colour, seconds: float) -> Iterator[Shape]:
    ripple = [(step * 0.14, 0.012 * step * wave(seconds * 0.8 - step / 7)) for step in range(9)]
    top_edge = [(x, 2.7 + y) for x, y in ripple]
    bottom_edge = [(x, 2.05 + y) for x, y in reversed(ripple)]
    notch = 0.85, 2.38 + ripple[6][1]
    yield Polygon((*top_edge, notch, *bottom_edge), Gradient((darken(colour, 0.2), colour), "right"))
    yield box(-0.035, 0, 0.035, 2.8, _IRON)
    yield circle((0, 2.84), 0.07, "#e8c15a")


def _draw_pillar(colour: Colour, _seconds: float) -> Iterator[Shape]:
    yield box(-0.3, 0, 0.3, 3.5, darken(colour, 0.12))
    for x in -0.19, -0.03, 0.13:
        yield box(x, 0.3, x + 0.06, 3.2, darken(colour, 0.28))
    for half_width, bottom, top in (0.46, 0, 0.16), (0.38, 0.16, 0.3), (0.38, 3.2, 3.34), (0.46, 3.34, 3.5):
        yield box(-half_width, bottom, half_width, top, colour)


def _draw_fence(colour: Colour, _seconds: float) -> Iterator[Shape]:
    for y in 0.25, 0.6:
        yield box(-1, y, 1, y + 0.09, darken(colour, 0.22))
    for x in -0.8, -0.4, 0, 0.4, 0.8:
        yield Polygon(((x - 0.08, 0), (x + 0.08, 0), (x + 0.08, 0.85), (x, 0.96), (x - 0.08, 0.85)), colour)


def _draw_chain(colour: Colour, seconds: float) -> Iterator[Shape]:
    for link in range(11):
        at = 0.008 * link * wave(seconds / 3), -0.1 - 0.18 * link
        is_side_on = link % 2 == 1
        if is_side_on:
            yield Ellipse(at, (0.03, 0.12), darken(colour, 0.25))
        else:
            yield Ellipse(at, (0.07, 0.12), colour)


# The function that draws each kind, and its natural colour.
_KINDS: dict[str, tuple[Callable[[Colour, float], Iterator[Shape]], Colour]] = {
    "tree": (_draw_tree, "#4c9a4a"),
    "pine": (_draw_pine, "#2f7355"),
    "bush": (_draw_bush, "#56a84f"),
    "grass": (_draw_grass, "#6cc24a"),
    "rock": (_draw_rock, "#8d8f9c"),
    "crystal": (_draw_crystal, "#55d6f0"),
    "mushroom": (_draw_mushroom, "#e0524a"),
    "torch": (_draw_torch, "#ff9a36"),
    "lamp": (_draw_lamp, "#ffe2a0"),
    "banner": (_draw_banner, "#d8434f"),
    "pillar": (_draw_pillar, "#b8ad9c"),
    "fence": (_draw_fence, "#a97c50"),
    "chain": (_draw_chain, "#7d8496"),
}
