"""Draws what fighters climb, ride, press and pick up."""

from collections.abc import Iterator

from packs.preview.colours import WHITE, darken, fade, lighten
from packs.preview.geometry import arc, polar, rounded_box_outline, scene_point
from packs.preview.maps.block_view import CAUTION, GO, IRON, STEEL, BlockView, split_evenly
from packs.preview.maps.hazards import draw_stripes
from packs.preview.maps.measures import metres, wave
from packs.preview.maps.ornaments import draw_glow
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

_PISTOL_OUTLINE = (-0.3, -0.2), (-0.16, -0.2), (-0.1, 0.01), (0.36, 0.01), (0.36, 0.14), (-0.24, 0.14)
# As shares of the rock's width and height. The first six are its outline, and the last six its lit face.
_ROCK_POINTS = (0, 0), (0.02, 0.6), (0.22, 1), (0.78, 1), (1, 0.55), (1, 0), (0.55, 0), (0.42, 0.6)


def draw_ladder(view: BlockView) -> Iterator[Shape]:
    for bottom, top in split_evenly(view.y0, view.y1, 0.36):
        rung_y = (bottom + top) / 2
        yield box(view.x0, rung_y - 0.035, view.x1, rung_y + 0.035, lighten(view.colour, 0.15))
    for rail_x in view.x0, view.x1:
        yield Capsule((rail_x, view.y0), (rail_x, view.y1 + 0.2), 0.045, view.colour)


def draw_rope(view: BlockView) -> Iterator[Shape]:
    x = view.middle[0]
    yield Capsule((x, view.y0), (x, view.y1), 0.04, view.colour)
    for knot_y, _ in split_evenly(view.y0, view.y1, 0.6):
        yield circle((x, knot_y), 0.075, darken(view.colour, 0.2))
    yield circle((x, view.y1), 0.12, IRON)


def draw_net(view: BlockView) -> Iterator[Shape]:
    for x, _ in split_evenly(view.x0, view.x1, 0.4):
        yield box(x - 0.015, view.y0, x + 0.015, view.y1, view.colour)
    for y, _ in split_evenly(view.y0, view.y1, 0.4):
        yield box(view.x0, y - 0.015, view.x1, y + 0.015, view.colour)
    yield Stroke(corners(view.x0, view.y0, view.x1, view.y1), 0.07, darken(view.colour, 0.2), closed=True)


def draw_zipline(view: BlockView) -> Iterator[Shape]:
    """Draw a cable between two anchors, with a handle at its start."""
    start, end = view.ends
    yield Capsule(start, end, 0.025, view.colour)
    for anchor in start, end:
        yield circle(anchor, 0.13, IRON)
    x, y = start
    handle = (x, y), (x - 0.16, y - 0.36), (x + 0.16, y - 0.36)
    yield Stroke(handle, 0.05, CAUTION, closed=True)


def draw_door_markings(view: BlockView) -> Iterator[Shape]:
    """Draw a door's striped foot, its frame, and a lamp that is green while it is on."""
    stripes_height = min(0.3, view.height / 4)
    yield from draw_stripes(view.x0, view.y0, view.x1, view.y0 + stripes_height, CAUTION)
    yield Stroke(corners(view.x0, view.y0, view.x1, view.y1), 0.05, STEEL, closed=True)
    lamp_radius = min(0.12, view.width / 3, view.height / 3)
    yield circle(view.middle, lamp_radius, view.colour_by_state(on=GO, off="#ff5a4d"))


def draw_belt(view: BlockView) -> Iterator[Shape]:
    """Draw a conveyor belt, with arrows that point its way and move while it is on."""
    yield Polygon(rounded_box_outline(view.x0, view.y0, view.x1, view.y1, 0.2), IRON)
    speed = metres(view.block.belt)
    travelled = 0.0
    if view.block.on:
        travelled = speed * view.seconds
    half_height = min(view.height * 0.3, 0.16)
    tip_offset = half_height / 2
    if speed < 0:
        tip_offset = -tip_offset
    length = max(view.width - 4 * half_height, 0.01)
    y = view.middle[1]
    for start, _ in split_evenly(0, length, 0.5):
        x = view.x0 + 2 * half_height + (start + travelled) % length
        arrow = (x - tip_offset, y + half_height), (x + tip_offset, y), (x - tip_offset, y - half_height)
        yield Stroke(arrow, 0.05, view.colour)


def draw_bumper(view: BlockView) -> Iterator[Shape]:
    """Draw a pad on a base, with arrows that rise from it and fade."""
    x = view.middle[0]
    third = view.width / 3
    yield box(x - third, view.y0, x + third, view.middle[1], IRON)
    yield Polygon(
        rounded_box_outline(view.x0, view.y0 + view.height * 0.35, view.x1, view.y1, 0.1), view.colour
    )
    for arrow in range(3):
        risen = (arrow / 3 + view.seconds * 0.8) % 1
        y = view.y1 + 0.1 + 0.8 * risen
        yield Stroke(((x - 0.2, y), (x, y + 0.15), (x + 0.2, y)), 0.06, fade(view.colour, 1 - risen))


def draw_portal(view: BlockView) -> Iterator[Shape]:
    """Draw a glowing oval. It swirls while it is on, and is faint while it is off."""
    colour = view.colour_by_state(on=view.colour, off=fade(view.colour, 0.35))
    radius_x = view.width / 2
    radius_y = view.height / 2
    yield draw_glow(view.middle, 1.7 * max(radius_x, radius_y), fade(colour, 0.7))
    yield Ellipse(view.middle, (radius_x, radius_y), lighten(colour, 0.55))
    inside = Gradient((darken(colour, 0.85), colour), "out")
    yield Ellipse(view.middle, (radius_x * 0.86, radius_y * 0.92), inside)
    if not view.block.on:
        return
    for arm in range(3):
        start_angle = arm / 3 - view.seconds * 0.5
        points = []
        for step in range(9):
            x, y = polar(0.15 + step / 14, start_angle + step / 20)
            points.append((view.middle[0] + x * radius_x, view.middle[1] + y * radius_y))
        yield Stroke(tuple(points), 0.04, lighten(colour, 0.7))


def draw_portal_exit(view: BlockView) -> Iterator[Shape]:
    """Draw a faint oval where a portal leads."""
    x, y = scene_point(view.block.slots["teleport"]["to"])
    ring = tuple((x + dx * 0.45, y + 0.9 + dy * 0.9) for dx, dy in arc((0, 0), 1, 0, 1))
    yield Polygon(ring, fade(view.colour, 0.16))
    yield Stroke(ring, 0.04, fade(view.colour, 0.7))


def draw_spawner(view: BlockView) -> Iterator[Shape]:
    """Draw an item spawner's stand, with a pistol floating over it while an item is ready."""
    x = view.middle[0]
    if "supply" in view.block.static.slots and view.block.signal("supply", "ready"):
        item_at = x, view.y0 + 0.65 + 0.05 * wave(view.seconds / 1.5)
        pistol = Stroke(_PISTOL_OUTLINE, 0.07, IRON, closed=True), Polygon(_PISTOL_OUTLINE, WHITE)
        yield draw_glow(item_at, 0.9, fade(view.colour, 0.8))
        yield Group(pistol, at=item_at, angle=0.04)
    stand = (view.x0, view.y0), (view.x1, view.y0), (x + 0.28, view.y0 + 0.14), (x - 0.28, view.y0 + 0.14)
    yield Polygon(stand, IRON)
    yield box(x - 0.28, view.y0 + 0.12, x + 0.28, view.y0 + 0.17, view.colour)


def draw_zone(view: BlockView) -> Iterator[Shape]:
    """Draw a faint box with marked corners. It is only a hint, because players do not see zones."""
    colour = view.colour
    if _is_sensor_on(view):
        colour = GO
    yield box(view.x0, view.y0, view.x1, view.y1, fade(colour, 0.07))
    length = min(0.35, view.width / 3, view.height / 3)
    inward_steps = (length, length), (-length, length), (-length, -length), (length, -length)
    for (x, y), (dx, dy) in zip(corners(view.x0, view.y0, view.x1, view.y1), inward_steps, strict=True):
        yield Stroke(((x + dx, y), (x, y), (x, y + dy)), 0.04, fade(colour, 0.6))


def draw_plate(view: BlockView) -> Iterator[Shape]:
    """Draw a pressure plate. It is green and flat while it is pressed."""
    colour = view.colour
    height = view.height + 0.03
    if _is_sensor_on(view):
        colour = GO
        height = 0.07
    yield box(view.x0, view.y0, view.x1, view.y0 + 0.6, Gradient((fade(colour, 0), fade(colour, 0.35))))
    yield Polygon(rounded_box_outline(view.x0, view.y0, view.x1, view.y0 + height, 0.05), colour)
    yield box(view.x0 - 0.06, view.y0, view.x1 + 0.06, view.y0 + 0.04, IRON)


def draw_switch(view: BlockView) -> Iterator[Shape]:
    """Draw a lever. It is green and leans to the right while it is on."""
    colour = view.colour
    angle = 0.33
    if _is_sensor_on(view):
        colour = GO
        angle = 0.17
    hinge = view.middle[0], view.y0 + 0.15
    knob = polar(view.height * 0.7, angle, hinge)
    yield draw_glow(knob, 0.55, fade(colour, 0.7))
    yield Capsule(hinge, knob, 0.04, STEEL)
    yield circle(knob, 0.13, colour)
    yield Polygon(arc((hinge[0], view.y0), view.width / 2, 0, 0.5, 10), IRON)
    yield circle(hinge, 0.06, colour)


def _is_sensor_on(view: BlockView) -> bool:
    return "sensor" in view.block.static.slots and bool(view.block.signal("sensor", "on"))


def draw_crate(view: BlockView) -> Iterator[Shape]:
    edge = min(view.width, view.height) / 8
    inner = corners(view.x0 + edge, view.y0 + edge, view.x1 - edge, view.y1 - edge)
    yield box(view.x0, view.y0, view.x1, view.y1, view.colour)
    yield Polygon(inner, darken(view.colour, 0.3))
    yield Capsule(inner[0], inner[2], edge / 2, view.colour)
    yield Capsule(inner[1], inner[3], edge / 2, lighten(view.colour, 0.1))


def draw_barrel(view: BlockView) -> Iterator[Shape]:
    colour = view.colour
    shading = Gradient((darken(colour, 0.35), colour, lighten(colour, 0.15), colour), "right")
    yield Polygon(rounded_box_outline(view.x0, view.y0, view.x1, view.y1, view.width / 6), shading)
    for share_up in 0.22, 0.7:
        hoop_bottom = view.y0 + view.height * share_up
        hoop_top = view.y0 + view.height * (share_up + 0.08)
        yield box(view.x0, hoop_bottom, view.x1, hoop_top, IRON)


def draw_rock(view: BlockView) -> Iterator[Shape]:
    points = tuple((view.x0 + x * view.width, view.y0 + y * view.height) for x, y in _ROCK_POINTS)
    yield Polygon(points[:6], darken(view.colour, 0.25))
    yield Polygon(points[2:], view.colour)
