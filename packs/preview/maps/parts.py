"""Draws each part of a map by its style, with the marks that say how it moves, warns or breaks."""

import math
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import pairwise

from packs.preview.colours import BLACK, WHITE, Colour, fade, lighten
from packs.preview.geometry import arc, scene_point
from packs.preview.maps import devices, hazards
from packs.preview.maps.draw_context import CAUTION, DANGER, IRON, STEEL, Style, Subject, divided
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import metres, noise, turns
from packs.preview.scene import Capsule, Group, Polygon, Shape, Stroke, Text, circle
from packs.runtime.maps.geometry import REST
from packs.runtime.maps.running_block import RunningBlock


class Depth(IntEnum):
    """From back to front."""

    MOUNTS = auto()
    SUNK = auto()
    GROUND = auto()
    STANDING = auto()
    FIGHTERS = auto()
    OVER = auto()
    WARNINGS = auto()


_STYLES: dict[str, tuple[Style, Colour, Depth]] = {
    "water": (hazards.liquid, "#2f9be8", Depth.OVER),
    "acid": (hazards.liquid, "#7fd02a", Depth.OVER),
    "lava": (hazards.liquid, "#ff5a14", Depth.OVER),
    "kill": (hazards.kill_zone, DANGER, Depth.OVER),
    "fire": (hazards.fire, "#ff6a1f", Depth.OVER),
    "laser": (hazards.laser, DANGER, Depth.OVER),
    "spikes": (hazards.spikes, "#e4e9f2", Depth.STANDING),
    "saw": (hazards.saw, STEEL, Depth.SUNK),
    "ball": (hazards.ball, "#474d63", Depth.OVER),
    "boulder": (hazards.boulder, "#a39a92", Depth.OVER),
    "crusher": (hazards.crusher, "#6b7388", Depth.OVER),
    "field": (hazards.field, "#a98bff", Depth.MOUNTS),
    "wind": (hazards.field, "#dff4ff", Depth.MOUNTS),
    "magnet": (hazards.magnet, "#e8467c", Depth.MOUNTS),
    "ladder": (devices.ladder, "#9a5f30", Depth.STANDING),
    "rope": (devices.rope, "#c79a58", Depth.SUNK),
    "net": (devices.net, "#b08a50", Depth.SUNK),
    "zipline": (devices.zipline, "#8b93a8", Depth.SUNK),
    "belt": (devices.belt, CAUTION, Depth.STANDING),
    "bumper": (devices.bumper, "#ff5fb0", Depth.STANDING),
    "portal": (devices.portal, "#9a5cff", Depth.SUNK),
    "spawner": (devices.spawner, "#ffd95e", Depth.STANDING),
    "zone": (devices.zone, WHITE, Depth.MOUNTS),
    "plate": (devices.plate, CAUTION, Depth.STANDING),
    "switch": (devices.switch, "#ff5a4d", Depth.STANDING),
    "crate": (devices.crate, "#c08a4a", Depth.STANDING),
    "barrel": (devices.barrel, "#c2452f", Depth.STANDING),
    "rock": (devices.rock, "#9a9caa", Depth.STANDING),
}
_TRACK = fade("#9aa3b8", 0.6)


def part_shapes(actor: RunningBlock, ground: Ground, seconds: float) -> Iterator[tuple[Depth, Shape]]:
    """A style that is not known here, as a game's own profile may have, is drawn as ground."""
    block = actor.static
    shape = block.slots["shape"]
    draw, colour, depth = _STYLES.get(shape["style"], (None, WHITE, Depth.GROUND))
    it = Subject(actor, ground, shape["colour"] or colour, seconds, *map(metres, block.shape.bounds))
    yield from ((Depth.MOUNTS, mount) for mount in _mounts(it))
    if shape["rim"] and actor.present:
        yield Depth.MOUNTS, _posed(actor, (_rim(it),))
    if not actor.present:
        if "body" in block.slots:
            yield depth, _posed(actor, tuple(_ghost(it)))
        return
    shapes = tuple(draw(it)) if draw else ground.shapes(block)
    if shape["style"] == "door":
        depth, shapes = Depth.SUNK, (*shapes, *devices.door_markings(it))
    if not draw and "break" in block.slots:
        shapes += tuple(_cracks(it))
    yield depth, _posed(actor, shapes)
    if block.motion in ("spin", "tilt") and "body" in block.slots:
        yield (
            Depth.STANDING,
            Group((circle((0, 0), 0.2, STEEL), circle((0, 0), 0.09, IRON)), scene_point(block.pivot)),
        )
    if actor.warning:
        yield Depth.WARNINGS, _warning_sign(it)


def _posed(actor: RunningBlock, shapes: tuple[Shape, ...]) -> Group:
    if actor.pose == REST:
        return Group(shapes)
    x, y = scene_point(actor.static.pivot)
    at = x + metres(actor.pose.dx), y + metres(actor.pose.dy)
    return Group((Group(shapes, (-x, -y)),), at, turns(actor.pose.angle))


def _mounts(it: Subject) -> Iterator[Shape]:
    """What holds a part, or shows where it goes."""
    actor, block = it.actor, it.actor.static
    style, pivot, now = (
        block.slots["shape"]["style"],
        scene_point(block.pivot),
        scene_point(actor.shape.bounds.middle),
    )
    if block.motion == "path":
        path = actor.slots["path"]
        stops = [
            it.middle,
            *((it.middle[0] + x, it.middle[1] + y) for x, y in map(scene_point, path["path"])),
        ]
        yield Stroke(tuple(stops), 0.06, _TRACK, closed=path["repeat"] == "loop")
        yield from (circle(stop, 0.1, _TRACK) for stop in stops)
    elif block.motion == "swing":
        yield Capsule(pivot, now, 0.02, IRON)
        yield from hazards.dashes(pivot, now, 0.055, "#7d8496")
        yield circle(pivot, 0.16, IRON)
    elif block.motion == "spin" and "body" in block.slots and pivot != it.middle:
        yield Capsule(pivot, now, 0.06, _TRACK)
    elif block.motion == "tilt":
        yield Polygon((pivot, (pivot[0] - 0.45, pivot[1] - 0.8), (pivot[0] + 0.45, pivot[1] - 0.8)), IRON)
    elif block.motion == "drop":
        # The next one shows under its hatch.
        yield Polygon(arc((it.middle[0], it.y1), it.width * 0.4, 0.5, 1, 4), it.colour)
        yield Capsule((it.x0, it.y1 + 0.08), (it.x1, it.y1 + 0.08), 0.1, IRON)
    elif style == "crusher":
        yield Capsule((it.middle[0], it.y1 + 0.3), now, min(0.16, it.width / 4), "#8b93a8")
    if style == "portal" and "teleport" in block.slots:
        yield from devices.portal_exit(it)


def _rim(it: Subject) -> Shape:
    """Paler than the beams, since nobody can stand on it."""
    block = it.actor.static
    radius = max(math.dist(scene_point(corner), it.middle) for corner in block.shape.outlines[0])
    ring = tuple(arc(it.middle, radius * 0.95, 0, 1, 48))
    return Stroke(ring, radius * 0.09, lighten(it.ground.colour(block), 0.2), closed=True)


def _ghost(it: Subject) -> Iterator[Shape]:
    for outline in it.actor.static.shape.outlines:
        for start, end in pairwise(map(scene_point, (*outline, outline[0]))):
            yield from hazards.dashes(start, end, 0.018, fade(WHITE, 0.5))


def _cracks(it: Subject) -> Iterator[Shape]:
    wide = it.width > it.height
    for n, (start, end) in enumerate(divided(0, max(it.width, it.height), 0.8)):
        zigzag = ((start + (end - start) * (0.3 + 0.4 * noise(n, bend)), bend / 3) for bend in range(4))
        points = (
            (it.x0 + a, it.y0 + b * it.height) if wide else (it.x0 + b * it.width, it.y0 + a)
            for a, b in zigzag
        )
        yield Stroke(tuple(points), 0.035, CAUTION if it.actor.warning else fade(WHITE, 0.45))


def _warning_sign(it: Subject) -> Group:
    box = it.actor.shape.bounds
    at = metres(box.middle[0]), metres(box.y1) + 0.55
    triangle = (-0.3, -0.22), (0.3, -0.22), (0, 0.3)
    shapes = (
        Stroke(triangle, 0.12, BLACK, closed=True),
        Polygon(triangle, CAUTION),
        Text("!", (0, -0.03), 0.4, BLACK),
    )
    return Group(shapes, at, scale=0.6 + 0.6 * it.pulse)
