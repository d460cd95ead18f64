"""What fighters climb, ride, press and pick up."""

from collections.abc import Iterator

from packs.preview.colours import WHITE, darken, fade, lighten
from packs.preview.geometry import arc, polar, rounded, scene_point
from packs.preview.maps.draw_context import CAUTION, GO, IRON, STEEL, Subject, divided
from packs.preview.maps.hazards import stripes
from packs.preview.maps.measures import metres, wave
from packs.preview.maps.ornaments import light
from packs.preview.scene import (
    Capsule,
    Ellipse,
    Gradient,
    Group,
    Polygon,
    Shape,
    Stroke,
    box,
    circle,
    corners,
)

_PISTOL = (-0.3, -0.2), (-0.16, -0.2), (-0.1, 0.01), (0.36, 0.01), (0.36, 0.14), (-0.24, 0.14)


def ladder(it: Subject) -> Iterator[Shape]:
    for bottom, top in divided(it.y0, it.y1, 0.36):
        y = (bottom + top) / 2
        yield box(it.x0, y - 0.035, it.x1, y + 0.035, lighten(it.colour, 0.15))
    for x in it.x0, it.x1:
        yield Capsule((x, it.y0), (x, it.y1 + 0.2), 0.045, it.colour)


def rope(it: Subject) -> Iterator[Shape]:
    x = it.middle[0]
    yield Capsule((x, it.y0), (x, it.y1), 0.04, it.colour)
    for y, _ in divided(it.y0, it.y1, 0.6):
        yield circle((x, y), 0.075, darken(it.colour, 0.2))
    yield circle((x, it.y1), 0.12, IRON)


def net(it: Subject) -> Iterator[Shape]:
    for x, _ in divided(it.x0, it.x1, 0.4):
        yield box(x - 0.015, it.y0, x + 0.015, it.y1, it.colour)
    for y, _ in divided(it.y0, it.y1, 0.4):
        yield box(it.x0, y - 0.015, it.x1, y + 0.015, it.colour)
    yield Stroke(corners(it.x0, it.y0, it.x1, it.y1), 0.07, darken(it.colour, 0.2), closed=True)


def zipline(it: Subject) -> Iterator[Shape]:
    start, end = it.ends
    yield Capsule(start, end, 0.025, it.colour)
    for at in start, end:
        yield circle(at, 0.13, IRON)
    x, y = start
    yield Stroke(((x, y), (x - 0.16, y - 0.36), (x + 0.16, y - 0.36)), 0.05, CAUTION, closed=True)


def door_markings(it: Subject) -> Iterator[Shape]:
    band = min(0.3, it.height / 4)
    yield from stripes(it.x0, it.y0, it.x1, it.y0 + band, CAUTION)
    yield Stroke(corners(it.x0, it.y0, it.x1, it.y1), 0.05, STEEL, closed=True)
    yield circle(it.middle, min(0.12, it.width / 3, it.height / 3), GO if it.actor.on else "#ff5a4d")


def belt(it: Subject) -> Iterator[Shape]:
    speed = metres(it.actor.belt)
    yield Polygon(rounded(it.x0, it.y0, it.x1, it.y1, 0.2), IRON)
    half, travelled = min(it.height * 0.3, 0.16), speed * it.seconds * it.actor.on
    run, y = max(it.width - 4 * half, 0.01), it.middle[1]
    for start, _ in divided(0, run, 0.5):
        x, ahead = it.x0 + 2 * half + (start + travelled) % run, half if speed >= 0 else -half
        yield Stroke(
            ((x - ahead / 2, y + half), (x + ahead / 2, y), (x - ahead / 2, y - half)), 0.05, it.colour
        )


def bumper(it: Subject) -> Iterator[Shape]:
    x, third = it.middle[0], it.width / 3
    yield box(x - third, it.y0, x + third, it.middle[1], IRON)
    yield Polygon(rounded(it.x0, it.y0 + it.height * 0.35, it.x1, it.y1, 0.1), it.colour)
    for step in range(3):
        risen = (step / 3 + it.seconds * 0.8) % 1
        y = it.y1 + 0.1 + 0.8 * risen
        yield Stroke(((x - 0.2, y), (x, y + 0.15), (x + 0.2, y)), 0.06, fade(it.colour, 1 - risen))


def portal(it: Subject) -> Iterator[Shape]:
    colour = it.colour if it.actor.on else fade(it.colour, 0.35)
    rx, ry = it.width / 2, it.height / 2
    yield light(it.middle, 1.7 * max(rx, ry), fade(colour, 0.7))
    yield Ellipse(it.middle, (rx, ry), lighten(colour, 0.55))
    yield Ellipse(it.middle, (rx * 0.86, ry * 0.92), Gradient((darken(colour, 0.85), colour), "out"))
    for arm in range(3 * it.actor.on):
        start = arm / 3 - it.seconds * 0.5
        swirl = (polar(0.15 + step / 14, start + step / 20) for step in range(9))
        points = tuple((it.middle[0] + x * rx, it.middle[1] + y * ry) for x, y in swirl)
        yield Stroke(points, 0.04, lighten(colour, 0.7))


def portal_exit(it: Subject) -> Iterator[Shape]:
    x, y = scene_point(it.actor.slots["teleport"]["to"])
    ring = tuple((x + dx * 0.45, y + 0.9 + dy * 0.9) for dx, dy in arc((0, 0), 1, 0, 1))
    yield Polygon(ring, fade(it.colour, 0.16))
    yield Stroke(ring, 0.04, fade(it.colour, 0.7))


def spawner(it: Subject) -> Iterator[Shape]:
    x = it.middle[0]
    if "supply" in it.actor.static.slots and it.actor.signal("supply", "ready"):
        at = x, it.y0 + 0.65 + 0.05 * wave(it.seconds / 1.5)
        yield light(at, 0.9, fade(it.colour, 0.8))
        yield Group((Stroke(_PISTOL, 0.07, IRON, closed=True), Polygon(_PISTOL, WHITE)), at=at, angle=0.04)
    yield Polygon(((it.x0, it.y0), (it.x1, it.y0), (x + 0.28, it.y0 + 0.14), (x - 0.28, it.y0 + 0.14)), IRON)
    yield box(x - 0.28, it.y0 + 0.12, x + 0.28, it.y0 + 0.17, it.colour)


def zone(it: Subject) -> Iterator[Shape]:
    """Players do not see zones, so it is only hinted at."""
    colour = GO if _senses(it) else it.colour
    yield box(it.x0, it.y0, it.x1, it.y1, fade(colour, 0.07))
    reach = min(0.35, it.width / 3, it.height / 3)
    for x, y in corners(it.x0, it.y0, it.x1, it.y1):
        dx, dy = (reach if x == it.x0 else -reach), (reach if y == it.y0 else -reach)
        yield Stroke(((x + dx, y), (x, y), (x, y + dy)), 0.04, fade(colour, 0.6))


def plate(it: Subject) -> Iterator[Shape]:
    pressed = _senses(it)
    colour = GO if pressed else it.colour
    yield box(it.x0, it.y0, it.x1, it.y0 + 0.6, Gradient((fade(colour, 0), fade(colour, 0.35))))
    yield Polygon(rounded(it.x0, it.y0, it.x1, it.y0 + (0.07 if pressed else it.height + 0.03), 0.05), colour)
    yield box(it.x0 - 0.06, it.y0, it.x1 + 0.06, it.y0 + 0.04, IRON)


def switch(it: Subject) -> Iterator[Shape]:
    on, hinge = _senses(it), (it.middle[0], it.y0 + 0.15)
    knob, colour = polar(it.height * 0.7, 0.17 if on else 0.33, hinge), GO if on else it.colour
    yield light(knob, 0.55, fade(colour, 0.7))
    yield Capsule(hinge, knob, 0.04, STEEL)
    yield circle(knob, 0.13, colour)
    yield Polygon(arc((hinge[0], it.y0), it.width / 2, 0, 0.5, 10), IRON)
    yield circle(hinge, 0.06, colour)


def _senses(it: Subject) -> bool:
    return "sensor" in it.actor.static.slots and bool(it.actor.signal("sensor", "on"))


def crate(it: Subject) -> Iterator[Shape]:
    edge = min(it.width, it.height) / 8
    inner = corners(it.x0 + edge, it.y0 + edge, it.x1 - edge, it.y1 - edge)
    yield box(it.x0, it.y0, it.x1, it.y1, it.colour)
    yield Polygon(inner, darken(it.colour, 0.3))
    yield Capsule(inner[0], inner[2], edge / 2, it.colour)
    yield Capsule(inner[1], inner[3], edge / 2, lighten(it.colour, 0.1))


def barrel(it: Subject) -> Iterator[Shape]:
    shading = Gradient((darken(it.colour, 0.35), it.colour, lighten(it.colour, 0.15), it.colour), "right")
    yield Polygon(rounded(it.x0, it.y0, it.x1, it.y1, it.width / 6), shading)
    for part in 0.22, 0.7:
        yield box(it.x0, it.y0 + it.height * part, it.x1, it.y0 + it.height * (part + 0.08), IRON)


def rock(it: Subject) -> Iterator[Shape]:
    outline = (0, 0), (0.02, 0.6), (0.22, 1), (0.78, 1), (1, 0.55), (1, 0), (0.55, 0), (0.42, 0.6)
    points = tuple((it.x0 + x * it.width, it.y0 + y * it.height) for x, y in outline)
    yield Polygon(points[:6], darken(it.colour, 0.25))
    yield Polygon(points[2:], it.colour)
