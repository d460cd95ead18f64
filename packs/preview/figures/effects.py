"""Particles, trails, radiance and ghosts."""

from collections.abc import Iterator
from itertools import pairwise
from math import cos, hypot, sin, tau

from packs.animation.effects import Ghost, Particle, Radiance, Trail
from packs.animation.materials import Finish
from packs.animation.rig import Joint
from packs.base.units import PLAIN_ONE
from packs.preview.colours import Colour, fade, lighten, mix
from packs.preview.figures.bodies import figure
from packs.preview.geometry import arc, heading, polar, scene_point
from packs.preview.scene import Capsule, Ellipse, Gradient, Group, Point, Polygon, Shape, Stroke, circle

_RAYS = 12
# Outlines of width 1.
_OUTLINES: dict[str, tuple[Point, ...]] = {
    "star": tuple(polar(0.25 if n % 2 else 0.58, 0.25 + n / 10) for n in range(10)),
    "square": ((-0.5, -0.3), (0.5, -0.3), (0.5, 0.3), (-0.5, 0.3)),
    "heart": tuple(
        (sin(t) ** 3 / 2, (13 * cos(t) - 5 * cos(2 * t) - 2 * cos(3 * t) - cos(4 * t)) / 32)
        for t in (tau * n / 20 for n in range(20))
    ),
    "note": (
        *arc((-0.12, -0.36), 0.24, 0.1, 1, 8),
        (0.12, 0.3),
        (0.42, 0.12),
        (0.36, 0.42),
        (0.02, 0.64),
        (0.02, -0.2),
    ),
}
_TUMBLING = ("star", "square")


def particle_shape(particle: Particle) -> Shape:
    at, size, age = scene_point(particle.point), particle.size / 1000, particle.age / PLAIN_ONE
    colour = fade(particle.colour, min(1, 3 * (1 - age)))
    step = scene_point(particle.step)
    if particle.shape in _OUTLINES:
        # The size is a random number that the particle keeps for life, so it serves as a phase.
        angle = particle.size / 7 + (0 if particle.landed else age) if particle.shape in _TUMBLING else 0
        return Group((Polygon(_OUTLINES[particle.shape], colour),), at, angle, size)
    if particle.landed and particle.shape == "drop":
        return Ellipse((at[0], -size / 5), (size * 1.8, size * 0.35), colour)
    if particle.shape in ("drop", "spark") and not particle.landed:
        back = (0.8 if particle.shape == "drop" else 1.6) * size + hypot(*step)
        radius = size * (0.42 if particle.shape == "drop" else 0.2 * (1.2 - age))
        return Capsule(at, polar(-back, heading((0, 0), step), at), radius, colour, radius / 4)
    if particle.shape == "smoke":
        return circle(at, size * (0.3 + 0.5 * age), fade(particle.colour, 0.6 * (1 - age)))
    if particle.shape == "ring":
        return Stroke(arc(at, size * (0.3 + 0.3 * age), 0, 1, 10), size / 8, colour)
    return circle(at, size / 2 * (1 - age / 2), colour)


def trail_shapes(trail: Trail) -> Iterator[Shape]:
    slots, points = trail.cue.slots, [scene_point(point) for point in trail.points]
    points = [point for point, before in zip(points, [None, *points], strict=False) if point != before]
    if len(points) < 2:
        return
    edges = []
    for n, point in enumerate(points):
        across = heading(points[max(n - 1, 0)], points[min(n + 1, len(points) - 1)]) + 0.25
        half = trail.width / 2000 * (1 - 0.8 * (n / (len(points) - 1)) ** 2)
        edges.append((polar(half, across, point), polar(-half, across, point)))
    tail = slots["endColour"] or fade(slots["colour"], 0)
    for n, (near, far) in enumerate(pairwise(edges)):
        colour = fade(mix(slots["colour"], tail, n / (len(edges) - 1)), trail.opacity / PLAIN_ONE)
        yield Polygon((near[0], far[0], far[1], near[1]), colour)


def radiance_shapes(radiance: Radiance) -> Iterator[Shape]:
    slots, centre, radius = radiance.cue.slots, scene_point(radiance.centre), radiance.radius / 1000
    colour, width = fade(slots["colour"], radiance.opacity / PLAIN_ONE), slots["width"] / 1000
    if slots["style"] == "glow":
        yield glow(centre, radius, colour)
    elif slots["style"] == "ring":
        yield Polygon(
            (*arc(centre, radius, 0, 1, 48), *arc(centre, max(0, radius - width), 1, 0, 48)), colour
        )
    else:
        for n in range(_RAYS):
            reach = radius * (0.78 if n % 2 else 1)
            yield Capsule(
                polar(0.55 * radius, n / _RAYS, centre),
                polar(reach, n / _RAYS, centre),
                width / 2,
                colour,
                0.002,
            )


def glow(centre: Point, radius: float, colour: Colour) -> Shape:
    return circle(
        centre, radius, Gradient(tuple(fade(colour, share) for share in (1, 0.72, 0.3, 0.08, 0)), "out")
    )


def ghost_shape(ghost: Ghost, head: Joint) -> Shape:
    colour: Colour = ghost.cue.slots["colour"] or "#ffffffb0"
    solid, top = colour[:7], scene_point(ghost.body.bones[head.index].end)
    shapes = [
        glow(scene_point(ghost.body.hips), 1.3, fade(solid, 0.35)),
        *figure(ghost.body, solid, Finish(), flat=True),
    ]
    if ghost.cue.slots["halo"]:
        ring = tuple((top[0] + x, top[1] + 0.3 + 0.28 * y) for x, y in arc((0, 0), 0.19, 0, 1, 14))
        shapes.append(Stroke(ring, 0.035, lighten("#ffd23f", 0.3)))
    return Group(tuple(shapes), opacity=ghost.opacity / PLAIN_ONE * int(colour[7:], 16) / 255)
