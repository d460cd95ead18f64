"""Draws each block of a map by its style, with the marks that show how it moves, warns or breaks."""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from packs.preview.colours import BLACK, WHITE, Colour, channels, fade, lighten
from packs.preview.geometry import arc, scene_point
from packs.preview.maps import devices, hazards
from packs.preview.maps.block_view import CAUTION, DANGER, IRON, STEEL, BlockView, DrawStyle, split_evenly
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import metres, noise, turns
from packs.preview.scene import Capsule, Group, Polygon, Shape, Stroke, Text, circle
from packs.runtime.maps.geometry import REST, Pose
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.static_block import StaticBlock


class Depth(IntEnum):
    """The layers that art, blocks and fighters are drawn in, from back to front."""

    BACK_ART = auto()
    MOUNTS = auto()
    SUNK = auto()
    GROUND = auto()
    MIDDLE_ART = auto()
    STANDING = auto()
    FIGHTERS = auto()
    OVER = auto()
    WARNINGS = auto()
    FRONT_ART = auto()


class Style(NamedTuple):
    """How the blocks of one style are drawn."""

    draw: DrawStyle
    default_colour: Colour
    depth: Depth


_STYLES = {
    "water": Style(hazards.draw_liquid, "#2f9be8", Depth.OVER),
    "acid": Style(hazards.draw_liquid, "#7fd02a", Depth.OVER),
    "lava": Style(hazards.draw_liquid, "#ff5a14", Depth.OVER),
    "kill": Style(hazards.draw_kill_zone, DANGER, Depth.OVER),
    "fire": Style(hazards.draw_fire, "#ff6a1f", Depth.OVER),
    "laser": Style(hazards.draw_laser, DANGER, Depth.OVER),
    "spikes": Style(hazards.draw_spikes, "#e4e9f2", Depth.STANDING),
    "saw": Style(hazards.draw_saw, STEEL, Depth.SUNK),
    "ball": Style(hazards.draw_ball, "#474d63", Depth.OVER),
    "boulder": Style(hazards.draw_boulder, "#a39a92", Depth.OVER),
    "crusher": Style(hazards.draw_crusher, "#6b7388", Depth.OVER),
    "field": Style(hazards.draw_field, "#a98bff", Depth.MOUNTS),
    "wind": Style(hazards.draw_field, "#dff4ff", Depth.MOUNTS),
    "magnet": Style(hazards.draw_magnet, "#e8467c", Depth.MOUNTS),
    "ladder": Style(devices.draw_ladder, "#9a5f30", Depth.STANDING),
    "rope": Style(devices.draw_rope, "#c79a58", Depth.SUNK),
    "net": Style(devices.draw_net, "#b08a50", Depth.SUNK),
    "zipline": Style(devices.draw_zipline, "#8b93a8", Depth.SUNK),
    "belt": Style(devices.draw_belt, CAUTION, Depth.STANDING),
    "bumper": Style(devices.draw_bumper, "#ff5fb0", Depth.STANDING),
    "portal": Style(devices.draw_portal, "#9a5cff", Depth.SUNK),
    "spawner": Style(devices.draw_spawner, "#ffd95e", Depth.STANDING),
    "zone": Style(devices.draw_zone, WHITE, Depth.MOUNTS),
    "plate": Style(devices.draw_plate, CAUTION, Depth.STANDING),
    "switch": Style(devices.draw_switch, "#ff5a4d", Depth.STANDING),
    "crate": Style(devices.draw_crate, "#c08a4a", Depth.STANDING),
    "barrel": Style(devices.draw_barrel, "#c2452f", Depth.STANDING),
    "rock": Style(devices.draw_rock, "#9a9caa", Depth.STANDING),
}
_TRACK_COLOUR = fade("#9aa3b8", 0.6)


def find_style(name: str) -> Style:
    """Return how a style is drawn. One that is not known here, as a game's own profile may have, is ground."""
    return _STYLES.get(name, _GROUND_STYLE)


def depth_of(part: StaticBlock) -> Depth:
    """Return the layer that a part is drawn in. A door is behind the ground, which it may slide into."""
    style_name = part.slots["shape"]["style"]
    if style_name == "door":
        return Depth.SUNK
    return find_style(style_name).depth


def draw_block(
    block: RunningBlock, ground: Ground, seconds: float, texture: Sequence[Shape] | None = None
) -> Iterator[tuple[Depth, Shape]]:
    """Yield the shapes of a block as it is now, each with the layer that it belongs in.

    `texture` takes the place of its own look. A block whose colour is wholly transparent has no look of its own.
    """
    static = block.static
    shape_slots = static.slots["shape"]
    style = find_style(shape_slots["style"])
    colour = shape_slots["colour"] or style.default_colour
    x0, y0, x1, y1 = map(metres, static.shape.bounds)
    view = BlockView(block, ground, colour, seconds, x0, y0, x1, y1)

    for mount in _draw_mounts(view):
        yield Depth.MOUNTS, mount
    if not block.present:
        if "body" in static.slots:
            yield style.depth, _apply_pose(block, tuple(_draw_dashed_outline(view)))
        return

    if shape_slots["rim"]:
        yield Depth.MOUNTS, _apply_pose(block, (_draw_rim(view),))
    shapes: list[Shape] = []
    if texture is not None:
        shapes += texture
    elif channels(colour)[3]:
        shapes += style.draw(view)
    if style is _GROUND_STYLE and "break" in static.slots:
        shapes += _draw_cracks(view)
    yield depth_of(static), _apply_pose(block, tuple(shapes))
    if static.motion in ("spin", "tilt") and "body" in static.slots:
        axle = circle((0, 0), 0.2, STEEL), circle((0, 0), 0.09, IRON)
        yield Depth.STANDING, Group(axle, scene_point(static.pivot))
    if block.warning:
        yield Depth.WARNINGS, _draw_warning_sign(view)


def _draw_ground(view: BlockView) -> Iterator[Shape]:
    """Draw solid ground, with markings if it is a door."""
    static = view.block.static
    yield from view.ground.shapes(static)
    if static.slots["shape"]["style"] == "door":
        yield from devices.draw_door_markings(view)


_GROUND_STYLE = Style(_draw_ground, WHITE, Depth.GROUND)


def in_pose(shapes: tuple[Shape, ...], part: StaticBlock, pose: Pose) -> Group:
    """Turn and move shapes, drawn where the document puts a part, as a pose says. Its `rise` is left to the caller."""
    if pose == REST:
        return Group(shapes)
    pivot_x, pivot_y = scene_point(part.pivot)
    around_pivot = Group(shapes, (-pivot_x, -pivot_y))
    at = pivot_x + metres(pose.dx), pivot_y + metres(pose.dy)
    return Group((around_pivot,), at, turns(pose.angle))


def _apply_pose(block: RunningBlock, shapes: tuple[Shape, ...]) -> Group:
    return in_pose(shapes, block.static, block.pose)


def _draw_mounts(view: BlockView) -> Iterator[Shape]:
    """Draw what holds a block or shows where it goes, such as a track, a chain or a piston."""
    static = view.block.static
    style = static.slots["shape"]["style"]
    pivot = scene_point(static.pivot)
    middle_now = scene_point(view.block.shape.bounds.middle)
    if static.motion == "path":
        yield from _draw_track(view)
    elif static.motion == "swing":
        yield Capsule(pivot, middle_now, 0.02, IRON)
        yield from hazards.draw_dashes(pivot, middle_now, 0.055, "#7d8496")
        yield circle(pivot, 0.16, IRON)
    elif static.motion == "spin" and "body" in static.slots and pivot != view.middle:
        yield Capsule(pivot, middle_now, 0.06, _TRACK_COLOUR)
    elif static.motion == "tilt":
        x, y = pivot
        yield Polygon((pivot, (x - 0.45, y - 0.8), (x + 0.45, y - 0.8)), IRON)
    elif static.motion == "drop":
        # The next one to fall shows under its hatch.
        yield Polygon(arc((view.middle[0], view.y1), view.width * 0.4, 0.5, 1, 4), view.colour)
        yield Capsule((view.x0, view.y1 + 0.08), (view.x1, view.y1 + 0.08), 0.1, IRON)
    elif style == "crusher":
        yield Capsule((view.middle[0], view.y1 + 0.3), middle_now, min(0.16, view.width / 4), "#8b93a8")
    if style == "portal" and "teleport" in static.slots:
        yield from devices.draw_portal_exit(view)


def _draw_track(view: BlockView) -> Iterator[Shape]:
    """Draw the path that a block moves along, with a dot at each stop."""
    path_slots = view.block.slots["path"]
    x, y = view.middle
    stops = [view.middle]
    for dx, dy in map(scene_point, path_slots["path"]):
        stops.append((x + dx, y + dy))
    yield Stroke(tuple(stops), 0.06, _TRACK_COLOUR, closed=path_slots["repeat"] == "loop")
    for stop in stops:
        yield circle(stop, 0.1, _TRACK_COLOUR)


def _draw_rim(view: BlockView) -> Shape:
    """Draw the ring around a wheel. It is paler than the beams, because nobody can stand on it."""
    static = view.block.static
    radius = max(math.dist(scene_point(corner), view.middle) for corner in static.shape.outlines[0])
    ring = arc(view.middle, radius * 0.95, 0, 1, 48)
    return Stroke(ring, radius * 0.09, lighten(view.ground.colour(static), 0.2), closed=True)


def _draw_dashed_outline(view: BlockView) -> Iterator[Shape]:
    """Draw the outline that marks where a solid block was, while it is gone."""
    for outline in view.block.static.shape.outlines:
        closed_outline = (*outline, outline[0])
        for start, end in pairwise(map(scene_point, closed_outline)):
            yield from hazards.draw_dashes(start, end, 0.018, fade(WHITE, 0.5))


def _draw_cracks(view: BlockView) -> Iterator[Shape]:
    """Draw zigzag cracks across the short side of a block that can break. They turn amber as it warns."""
    colour = fade(WHITE, 0.45)
    if view.block.warning:
        colour = CAUTION
    for crack, (start, end) in enumerate(split_evenly(0, max(view.width, view.height), 0.8)):
        points = []
        for bend in range(4):
            along = start + (end - start) * (0.3 + 0.4 * noise(crack, bend))
            share_across = bend / 3
            if view.width > view.height:
                points.append((view.x0 + along, view.y0 + share_across * view.height))
            else:
                points.append((view.x0 + share_across * view.width, view.y0 + along))
        yield Stroke(tuple(points), 0.035, colour)


def _draw_warning_sign(view: BlockView) -> Group:
    """Draw an amber triangle with an exclamation mark above a block."""
    bounds = view.block.shape.bounds
    at = metres(bounds.middle[0]), metres(bounds.y1) + 0.55
    triangle = (-0.3, -0.22), (0.3, -0.22), (0, 0.3)
    shapes = (
        Stroke(triangle, 0.12, BLACK, closed=True),
        Polygon(triangle, CAUTION),
        Text("!", (0, -0.03), 0.4, BLACK),
    )
    return Group(shapes, at, scale=0.6 + 0.6 * view.warning_strength)
