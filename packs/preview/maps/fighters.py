"""Stick figures on a map, there to show its scale and how it plays."""

from collections.abc import Iterator

from packs.preview.colours import Colour, darken, fade
from packs.preview.geometry import polar
from packs.preview.maps.measures import wave
from packs.preview.scene import Ellipse, Group, Point, Shape, Stroke, circle

TEAM_COLOURS = "#ff4d5a", "#38b6ff", "#ffd93b", "#52e07c", "#c77dff", "#ff9440"
_DRAWN_HEIGHT = 1.8
_DOWN = -0.25

# Degrees forward from straight down, for the upper and lower part of a limb.
Limb = tuple[float, float]


def fighter(number: int, at: Point, *, facing: int, doing: str, height: float, seconds: float) -> Group:
    lean, legs, arms = _pose(doing, seconds + number * 0.37)
    drop = max(-_limb((0, 0), leg, 0.44)[-1][1] for leg in legs)
    hips = 0, (0.9 if doing in ("jump", "fall", "climb", "swim") else drop + 0.06)
    shoulders, head = (polar(length, 0.25 - lean / 360, hips) for length in (0.5, 0.74))
    lines = [(hips, shoulders), *(_limb(hips, leg, 0.44) for leg in legs)]
    lines += (_limb(shoulders, arm, 0.3) for arm in arms)
    colour = team_colour(number)
    shapes: list[Shape] = []
    # The dark edge keeps a figure clear on a sky of any colour.
    for grown, fill in (0.035, darken(colour, 0.75)), (0, colour):
        shapes += (Stroke(line, 0.11 + 2 * grown, fill) for line in lines)
        shapes.append(circle(head, 0.19 + grown, fill))
    return Group(tuple(shapes), at, scale=height / _DRAWN_HEIGHT, mirrored=facing < 0)


def spawn_pad(number: int, at: Point) -> Iterator[Shape]:
    yield Ellipse(at, (0.6, 0.12), fade(team_colour(number), 0.35))
    yield Ellipse(at, (0.42, 0.06), team_colour(number))


def team_colour(number: int) -> Colour:
    return TEAM_COLOURS[number % len(TEAM_COLOURS)]


def _limb(root: Point, limb: Limb, length: float) -> tuple[Point, ...]:
    joint = polar(length, _DOWN + limb[0] / 360, root)
    return root, joint, polar(length, _DOWN + limb[1] / 360, joint)


def _pose(doing: str, seconds: float) -> tuple[float, list[Limb], list[Limb]]:
    """The body's forward lean, the legs and the arms."""
    beats = [(wave(seconds * 2.2 + side), wave(seconds * 2.2 + side + 0.25)) for side in (0, 0.5)]
    if doing == "run":
        legs = [(12 + 45 * swing, 45 * swing - 30 - 35 * lift) for swing, lift in beats]
        return 14, legs, [(-50 * swing, 80 - 50 * swing) for swing, _ in beats]
    if doing == "jump":
        return 8, [(70, -10), (-10, -55)], [(130, 160), (-50, -10)]
    if doing == "fall":
        return -4, [(30, 0), (-15, -35)], [(110, 150), (-110, -150)]
    if doing in ("climb", "swim"):
        legs = [(40 + 30 * swing, -15) for swing, _ in beats]
        return 3, legs, [(130 - 30 * swing, 175) for swing, _ in beats]
    breath = 3 * wave(seconds / 1.6)
    return (
        5,
        [(32 + breath, 4 - breath), (-14 + breath, -32 - breath)],
        [(62, 140 + breath), (-48, 35 + breath)],
    )
