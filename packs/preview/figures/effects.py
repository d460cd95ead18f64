"""Draws particles, trails, radiance and ghosts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import cos, hypot, sin, tau

from packs.animation.effects import Ghost, Radiance, Trail
from packs.animation.materials import Finish
from packs.animation.particles import Particle
from packs.animation.rig import Joint
from packs.base.units import PLAIN_ONE
from packs.preview.colours import OPAQUE, Colour, channels, fade, lighten, mix
from packs.preview.figures.bodies import figure_shapes
from packs.preview.geometry import MM_PER_METRE, arc, heading, polar, scene_point
from packs.preview.scene import Capsule, Ellipse, Gradient, Group, Point, Polygon, Shape, Stroke, circle

_RAY_COUNT = 12
# How opaque a glow is, from its centre outwards.
_GLOW_SHARES = (1, 0.72, 0.3, 0.08, 0)
_DEFAULT_GHOST_COLOUR = "#ffffffb0"


def _star_outline() -> tuple[Point, ...]:
    """Return a five-pointed star of about width 1, with a point at the top."""
    radii = (0.58, 0.25) * 5
    return tuple(polar(radius, 0.25 + corner / 10) for corner, radius in enumerate(radii))


def _heart_outline() -> tuple[Point, ...]:
    """Return a heart of width 1."""
    points = []
    for step in range(20):
        angle = tau * step / 20
        x = sin(angle) ** 3 / 2
        y = (13 * cos(angle) - 5 * cos(2 * angle) - 2 * cos(3 * angle) - cos(4 * angle)) / 32
        points.append((x, y))
    return tuple(points)


_NOTE_HEAD = arc((-0.12, -0.36), 0.24, 0.1, 1, steps=8)
_NOTE_STEM = ((0.12, 0.3), (0.42, 0.12), (0.36, 0.42), (0.02, 0.64), (0.02, -0.2))
# The particle shapes that are drawn from a fixed outline, each of width 1.
_PARTICLE_OUTLINES: dict[str, tuple[Point, ...]] = {
    "star": _star_outline(),
    "square": ((-0.5, -0.3), (0.5, -0.3), (0.5, 0.3), (-0.5, 0.3)),
    "heart": _heart_outline(),
    "note": _NOTE_HEAD + _NOTE_STEM,
}
_TUMBLING_SHAPES = ("star", "square")


def particle_shape(particle: Particle) -> Shape:
    """Return the shape of one particle. It fades out in the last third of its life."""
    centre = scene_point(particle.point)
    size = particle.size / MM_PER_METRE
    age = particle.age / PLAIN_ONE
    colour = fade(particle.colour, min(1, 3 * (1 - age)))
    if particle.shape in _PARTICLE_OUTLINES:
        polygon = Polygon(_PARTICLE_OUTLINES[particle.shape], colour)
        return Group((polygon,), centre, _tumble_angle(particle), size)
    if particle.shape == "drop" and particle.landed:
        return Ellipse((centre[0], -size / 5), (size * 1.8, size * 0.35), colour)
    if particle.shape == "drop":
        return _streak_shape(particle, 0.8 * size, size * 0.42, colour)
    if particle.shape == "spark" and not particle.landed:
        return _streak_shape(particle, 1.6 * size, size * (0.2 * (1.2 - age)), colour)
    if particle.shape == "smoke":
        return circle(centre, size * (0.3 + 0.5 * age), fade(particle.colour, 0.6 * (1 - age)))
    if particle.shape == "ring":
        return Stroke(arc(centre, size * (0.3 + 0.3 * age), 0, 1, steps=10), size / 8, colour)
    return circle(centre, size / 2 * (1 - age / 2), colour)


def _tumble_angle(particle: Particle) -> float:
    """Return how far a particle is turned. One that tumbles makes one turn in its life, unless it lands."""
    if particle.shape not in _TUMBLING_SHAPES:
        return 0
    # The size is a random number that the particle keeps for life, so it serves as a starting angle.
    angle = particle.size / 7
    if not particle.landed:
        angle += particle.age / PLAIN_ONE
    return angle


def _streak_shape(particle: Particle, length_at_rest: float, radius: float, colour: Colour) -> Shape:
    """Return a flying particle with a thin tail behind it. The faster it flies, the longer the tail."""
    head = scene_point(particle.point)
    velocity = scene_point(particle.velocity)
    length = length_at_rest + hypot(*velocity)
    tail = polar(-length, heading((0, 0), velocity), head)
    return Capsule(head, tail, radius, colour, end_radius=radius / 4)


def trail_shapes(trail: Trail) -> Iterator[Shape]:
    """Yield a ribbon as four-sided pieces that narrow, and change colour or fade, towards its tail."""
    points: list[Point] = []
    for point in map(scene_point, trail.points):
        if not points or point != points[-1]:
            points.append(point)
    if len(points) < 2:
        return
    head_colour = trail.behaviour.slots["colour"]
    tail_colour = trail.behaviour.slots["endColour"] or fade(head_colour, 0)
    edges = _ribbon_edges(points, trail.width / MM_PER_METRE)
    for index, ((left, right), (next_left, next_right)) in enumerate(pairwise(edges)):
        colour = mix(head_colour, tail_colour, index / (len(edges) - 1))
        yield Polygon((left, next_left, next_right, right), fade(colour, trail.opacity / PLAIN_ONE))


def _ribbon_edges(points: Sequence[Point], width: float) -> list[tuple[Point, Point]]:
    """Return the left and right edge of a ribbon at each point of its middle line. It narrows to a fifth."""
    last = len(points) - 1
    edges = []
    for index, point in enumerate(points):
        previous_point = points[max(index - 1, 0)]
        next_point = points[min(index + 1, last)]
        sideways = heading(previous_point, next_point) + 0.25
        half_width = width / 2 * (1 - 0.8 * (index / last) ** 2)
        edges.append((polar(half_width, sideways, point), polar(-half_width, sideways, point)))
    return edges


def radiance_shapes(radiance: Radiance) -> Iterator[Shape]:
    """Yield a glow, a ring or rays, as the radiance's style says."""
    slots = radiance.behaviour.slots
    centre = scene_point(radiance.centre)
    radius = radiance.radius / MM_PER_METRE
    width = slots["width"] / MM_PER_METRE
    colour = fade(slots["colour"], radiance.opacity / PLAIN_ONE)
    if slots["style"] == "glow":
        yield glow(centre, radius, colour)
    elif slots["style"] == "ring":
        outer_edge = arc(centre, radius, 0, 1, steps=48)
        inner_edge = arc(centre, max(0, radius - width), 1, 0, steps=48)
        yield Polygon(outer_edge + inner_edge, colour)
    else:
        yield from _ray_shapes(centre, radius, width, colour)


def _ray_shapes(centre: Point, radius: float, width: float, colour: Colour) -> Iterator[Shape]:
    """Yield pointed rays around a centre, long and short by turns."""
    for ray in range(_RAY_COUNT):
        direction = ray / _RAY_COUNT
        tip_radius = radius
        if ray % 2 == 1:
            tip_radius *= 0.78
        base = polar(0.55 * radius, direction, centre)
        tip = polar(tip_radius, direction, centre)
        yield Capsule(base, tip, width / 2, colour, end_radius=0.002)


def glow(centre: Point, radius: float, colour: Colour) -> Shape:
    """Return a disc of light that fades to nothing at its edge."""
    colours = tuple(fade(colour, share) for share in _GLOW_SHARES)
    return circle(centre, radius, Gradient(colours, "out"))


def ghost_shape(ghost: Ghost, head: Joint) -> Shape:
    """Return a glowing figure, with a halo if it has one. It is drawn solid, and then faded as a whole."""
    slots = ghost.behaviour.slots
    colour: Colour = slots["colour"] or _DEFAULT_GHOST_COLOUR
    solid_colour = colour[:7]
    alpha = channels(colour)[3]
    shapes = [glow(scene_point(ghost.body.hips), 1.3, fade(solid_colour, 0.35))]
    shapes += figure_shapes(ghost.body, solid_colour, Finish(), flat=True)
    if slots["halo"]:
        shapes.append(_halo_shape(scene_point(ghost.body.bones[head.index].end)))
    return Group(tuple(shapes), opacity=ghost.opacity / PLAIN_ONE * alpha / OPAQUE)


def _halo_shape(head_centre: Point) -> Shape:
    """Return a flattened golden ring above a head."""
    head_x, head_y = head_centre
    ring = arc((0, 0), 0.19, 0, 1, steps=14)
    points = tuple((head_x + x, head_y + 0.3 + 0.28 * y) for x, y in ring)
    return Stroke(points, 0.035, lighten("#ffd23f", 0.3))
