"""Hazards, liquids and forces. A hazard that is off is dim, one that warns is amber, one that is on glows."""

import math
from collections.abc import Iterator

from packs.preview.colours import WHITE, darken, fade, lighten, mix
from packs.preview.geometry import arc, cut_to, heading, polar
from packs.preview.maps.draw_context import CAUTION, DANGER, IRON, STEEL, Subject, divided
from packs.preview.maps.measures import metres, noise, share, wave
from packs.preview.maps.ornaments import light
from packs.preview.scene import Capsule, Gradient, Group, Point, Polygon, Shape, Stroke, box, circle, corners


def liquid(it: Subject) -> Iterator[Shape]:
    top = it.y1 + metres(it.actor.pose.rise)
    hurts = "hazard" in it.actor.static.slots
    swell = min(0.14 if it.actor.warning else 0.05, (top - it.y0) / 3)
    xs = [it.x0, *(x for _, x in divided(it.x0, it.x1, 0.25))]
    surface = tuple((x, top + swell * wave(x / 2.6 - it.seconds * 0.4)) for x in xs)
    if hurts:
        yield box(it.x0, top - swell, it.x1, top + 1.3, Gradient((fade(it.colour, 0), fade(it.colour, 0.38))))
    depths = (lighten(it.colour, 0.15), darken(it.colour, 0.35))
    fill = Gradient(tuple(fade(colour, 0.93 if hurts else 0.66) for colour in depths))
    yield Polygon((*surface, (it.x1, it.y0), (it.x0, it.y0)), fill)
    for n, (left, right) in enumerate(divided(it.x0, it.x1, 0.4 if it.actor.warning else 1.1)):
        risen = (noise(n, 1) + it.seconds * 0.25) % 1
        at = left + (right - left) * (0.2 + 0.6 * noise(n, 2)), top - min(top - it.y0, 2) * 0.9 * (1 - risen)
        yield circle(at, 0.03 + 0.06 * noise(n, 3), fade(lighten(it.colour, 0.6), risen * 0.8))
    yield Stroke(surface, 0.08, CAUTION if it.actor.warning else lighten(it.colour, 0.55))


def kill_zone(it: Subject) -> Iterator[Shape]:
    strength = 1 if it.actor.on else 0.25
    yield box(it.x0, it.y0, it.x1, it.y1, fade(darken(it.colour, 0.4), 0.55 * strength))
    yield from stripes(it.x0, it.y0, it.x1, it.y1, fade(it.colour, 0.5 * strength))
    yield Stroke(corners(it.x0, it.y0, it.x1, it.y1), 0.05, fade(it.colour, strength), closed=True)


def stripes(x0: float, y0: float, x1: float, y1: float, colour: str) -> Iterator[Shape]:
    height = y1 - y0
    for left, right in divided(x0 - height, x1, min(0.9, max(0.4, height))):
        half = (left + right) / 2
        stripe = [(left, y0), (half, y0), (half + height, y1), (left + height, y1)]
        yield Polygon(tuple(cut_to(stripe, x0, y0, x1, y1)), colour)


def fire(it: Subject) -> Iterator[Shape]:
    tall = it.height if it.actor.on else min(it.height, 0.2)
    if it.actor.on:
        yield box(it.x0, it.y0, it.x1, it.y1, Gradient((fade(it.colour, 0), fade(it.colour, 0.45))))
    for size, colour in ((1, it.colour), (0.55, mix(it.colour, "#fff0a0", 0.75))):
        for n, (left, right) in enumerate(divided(it.x0, it.x1, 0.4)):
            x, radius = (left + right) / 2, min((right - left) * 0.55, tall / 2) * size
            flicker = wave(it.seconds * (1.5 + noise(n)) + noise(n, 1))
            tip = x + 0.06 * flicker, it.y0 + tall * size * (0.8 + 0.2 * flicker)
            yield Capsule((x, it.y0 + radius), tip, radius, fade(colour, 0.9), 0.01)
    yield box(it.x0, it.y0, it.x1, it.y0 + min(0.1, it.height), IRON)


def spikes(it: Subject) -> Iterator[Shape]:
    """They point away from the floor, ceiling or wall that they are fixed to."""
    bounds = it.actor.static.shape.bounds
    (x, y), around = bounds.middle, bounds.grown(50)
    level, upright = (
        [(0, (x, around.y0)), (0.5, (x, around.y1))],
        [(0.75, (around.x0, y)), (0.25, (around.x1, y))],
    )
    sides = upright + level if it.height > it.width else level + upright
    angle = next((angle for angle, behind in sides if it.ground.is_at(*behind)), sides[0][0])
    across, tall = (it.height, it.width) if angle % 0.5 else (it.width, it.height)
    foot = -tall / 2
    tip = foot + tall * (1 if it.actor.on else 0.45 if it.actor.warning else 0.25)
    shapes = []
    for left, right in divided(-across / 2, across / 2, min(0.6, max(0.3, tall * 0.6))):
        middle = (left + right) / 2
        shapes.append(Polygon(((left, foot), (right, foot), (middle, tip)), darken(it.colour, 0.45)))
        shapes.append(Polygon(((middle, foot), (right, foot), (middle, tip)), it.colour))
    base = box(-across / 2, foot, across / 2, foot + min(0.07, tall / 4), DANGER if it.actor.on else IRON)
    yield Group((*shapes, base), it.middle, angle)


def laser(it: Subject) -> Iterator[Shape]:
    start, end = it.ends
    radius = metres(it.actor.static.slots["shape"]["thickness"]) / 2
    if it.actor.on:
        for reach, opacity in ((0.26, 0.1), (0.15, 0.16), (0.06, 0.3), (0, 1)):
            yield Capsule(start, end, radius + reach, fade(it.colour, opacity))
        yield Capsule(start, end, radius * 0.45, lighten(it.colour, 0.85))
    else:
        colour = fade(CAUTION, it.pulse) if it.actor.warning else fade(it.colour, 0.45)
        yield from dashes(start, end, 0.03 if it.actor.warning else 0.015, colour)
    for at in start, end:
        yield circle(at, radius + 0.15, IRON)
        yield circle(at, radius + 0.04, CAUTION if it.actor.warning else it.colour)


def dashes(start: Point, end: Point, radius: float, colour: str) -> Iterator[Shape]:
    along = heading(start, end)
    for near, far in divided(0, math.dist(start, end), 0.35):
        yield Capsule(polar(near, along, start), polar((near + far) / 2, along, start), radius, colour)


def saw(it: Subject) -> Iterator[Shape]:
    radius, turned = it.width / 2, -it.seconds * 1.3 * it.actor.on * it.actor.status.direction
    if it.actor.on:
        yield light(it.middle, radius * 1.7, fade(DANGER, 0.8))
    yield Polygon(_star(it.middle, radius * 0.76, radius, 12, turned, lean=0.95), it.colour)
    yield circle(it.middle, radius * 0.58, darken(it.colour, 0.25))
    yield circle(it.middle, radius * 0.24, DANGER if it.actor.on else IRON)
    yield circle(it.middle, radius * 0.09, IRON)


def ball(it: Subject) -> Iterator[Shape]:
    radius = it.width / 2
    yield Polygon(
        _star(it.middle, radius * 0.6, radius * 1.15, 9, 0, lean=0.5), STEEL if it.actor.on else IRON
    )
    yield circle(it.middle, radius * 0.8, it.colour)
    yield circle(polar(radius * 0.3, 0.15, it.middle), radius * 0.28, lighten(it.colour, 0.2))
    yield circle(it.middle, radius * 0.16, DANGER if it.actor.on else IRON)


def _star(
    centre: Point, inner: float, outer: float, tips: int, angle: float, *, lean: float
) -> tuple[Point, ...]:
    steps = (
        (radius, (tip + part) / tips) for tip in range(tips) for radius, part in ((inner, 0), (outer, lean))
    )
    return tuple(polar(radius, angle + turn, centre) for radius, turn in steps)


def boulder(it: Subject) -> Iterator[Shape]:
    radius = it.width / 2
    if it.actor.on:
        streak = Gradient((fade(WHITE, 0), fade(WHITE, 0.45)))
        yield box(it.x0 + radius / 4, it.middle[1], it.x1 - radius / 4, it.y1 + 3 * radius, streak)
    edge = tuple(polar(radius * (0.88 + 0.16 * noise(n)), n / 9, it.middle) for n in range(9))
    yield Polygon(edge, darken(it.colour, 0.25))
    yield Polygon((*edge[:5], polar(radius * 0.3, 0.7, it.middle)), it.colour)


def crusher(it: Subject) -> Iterator[Shape]:
    tooth = min(0.22, it.height / 4)
    for left, right in divided(it.x0, it.x1, 0.35):
        yield Polygon(((left, it.y0 + tooth), (right, it.y0 + tooth), ((left + right) / 2, it.y0)), STEEL)
    yield box(it.x0, it.y0 + tooth, it.x1, it.y1, it.colour)
    yield box(it.x0, it.y0 + tooth, it.x1, it.y0 + 2 * tooth, "#1b1d26")
    yield from stripes(it.x0, it.y0 + tooth, it.x1, it.y0 + 2 * tooth, CAUTION)
    lamp = DANGER if it.actor.on else CAUTION if it.actor.warning else IRON
    yield circle((it.middle[0], (it.y0 + 2 * tooth + it.y1) / 2), tooth * 0.6, lamp)


def field(it: Subject) -> Iterator[Shape]:
    yield box(it.x0, it.y0, it.x1, it.y1, fade(it.colour, 0.16 if it.actor.on else 0.05))
    if not it.actor.on or "force" not in it.actor.static.slots:
        return
    force = it.actor.slots["force"]
    vx, vy = metres(force["pushX"]), metres(force["pushY"]) + 2 * (1 - share(force["gravity"]))
    for mote in range(min(60, 4 + round(it.width * it.height * 0.8))):
        x = it.x0 + (noise(mote, 1) * it.width + vx * it.seconds) % it.width
        y = it.y0 + (noise(mote, 2) * it.height + vy * it.seconds) % it.height
        tail = min(it.x1, max(it.x0, x - vx * 0.18)), min(it.y1, max(it.y0, y - vy * 0.18))
        yield Capsule((x, y), tail, 0.035, fade(lighten(it.colour, 0.5), 0.75), 0.005)


def magnet(it: Subject) -> Iterator[Shape]:
    for ring in range(3 * it.actor.on):
        left = (ring / 3 - it.seconds / 2) % 1
        yield Stroke(arc(it.middle, it.width / 2 * left, 0, 1, 32), 0.04, fade(it.colour, 0.8 - 0.6 * left))
    yield circle(it.middle, it.width / 2, fade(it.colour, 0.1))
    x, y = it.middle
    yield Stroke(
        ((x + 0.22, y - 0.2), *arc(it.middle, 0.22, 0, 0.5, 8), (x - 0.22, y - 0.2)), 0.18, it.colour
    )
    for side in -0.22, 0.22:
        yield box(x + side - 0.09, y - 0.34, x + side + 0.09, y - 0.16, STEEL)
