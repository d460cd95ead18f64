"""Draws hazards, liquids and forces.

A hazard is dim while it is off, amber while it warns, and glows while it is on.
"""

import math
from collections.abc import Iterator

from packs.preview.colours import WHITE, Colour, darken, fade, lighten, mix
from packs.preview.geometry import arc, clip_polygon, heading, polar
from packs.preview.maps.block_view import CAUTION, DANGER, IRON, STEEL, BlockView, split_evenly
from packs.preview.maps.measures import clamp, metres, noise, share, wave
from packs.preview.maps.ornaments import draw_glow
from packs.preview.scene import Capsule, Gradient, Group, Point, Polygon, Shape, Stroke, box, circle, corners

# How far spikes are turned to point each way, in turns.
_POINTING_UP = 0
_POINTING_LEFT = 0.25
_POINTING_DOWN = 0.5
_POINTING_RIGHT = 0.75
# How far each layer of a laser's glow reaches beyond the beam, in metres, and its opacity.
_LASER_GLOW = (0.26, 0.1), (0.15, 0.16), (0.06, 0.3), (0, 1)
_MAX_FIELD_STREAKS = 60


def draw_liquid(view: BlockView) -> Iterator[Shape]:
    """Draw a pool with waves and bubbles. It glows if it hurts, and is rougher while it warns."""
    wave_height = 0.05
    bubble_spacing = 1.1
    surface_colour = lighten(view.colour, 0.55)
    if view.block.warning:
        wave_height = 0.14
        bubble_spacing = 0.4
        surface_colour = CAUTION
    top = view.y1 + metres(view.block.pose.rise)
    wave_height = min(wave_height, (top - view.y0) / 3)
    xs = [view.x0] + [right for _, right in split_evenly(view.x0, view.x1, 0.25)]
    surface = tuple((x, top + wave_height * wave(x / 2.6 - view.seconds * 0.4)) for x in xs)

    opacity = 0.66
    if "hazard" in view.block.static.slots:
        opacity = 0.93
        glow = Gradient((fade(view.colour, 0), fade(view.colour, 0.38)))
        yield box(view.x0, top - wave_height, view.x1, top + 1.3, glow)
    shallow = fade(lighten(view.colour, 0.15), opacity)
    deep = fade(darken(view.colour, 0.35), opacity)
    yield Polygon((*surface, (view.x1, view.y0), (view.x0, view.y0)), Gradient((shallow, deep)))
    yield from _draw_bubbles(view, top, bubble_spacing)
    yield Stroke(surface, 0.08, surface_colour)


def _draw_bubbles(view: BlockView, top: float, spacing: float) -> Iterator[Shape]:
    """Draw bubbles that rise to the surface of a liquid, and get clearer as they rise."""
    start_depth = min(top - view.y0, 2) * 0.9
    for bubble, (left, right) in enumerate(split_evenly(view.x0, view.x1, spacing)):
        risen = (noise(bubble, 1) + view.seconds * 0.25) % 1
        x = left + (right - left) * (0.2 + 0.6 * noise(bubble, 2))
        y = top - start_depth * (1 - risen)
        yield circle((x, y), 0.03 + 0.06 * noise(bubble, 3), fade(lighten(view.colour, 0.6), risen * 0.8))


def draw_kill_zone(view: BlockView) -> Iterator[Shape]:
    """Draw a striped, translucent box."""
    strength = 0.25
    if view.block.on:
        strength = 1
    x0, y0, x1, y1 = view.x0, view.y0, view.x1, view.y1
    yield box(x0, y0, x1, y1, fade(darken(view.colour, 0.4), 0.55 * strength))
    yield from draw_stripes(x0, y0, x1, y1, fade(view.colour, 0.5 * strength))
    yield Stroke(corners(x0, y0, x1, y1), 0.05, fade(view.colour, strength), closed=True)


def draw_stripes(x0: float, y0: float, x1: float, y1: float, colour: Colour) -> Iterator[Shape]:
    """Draw diagonal stripes over half of a box."""
    height = y1 - y0
    for left, right in split_evenly(x0 - height, x1, clamp(height, 0.4, 0.9)):
        middle = (left + right) / 2
        stripe = [(left, y0), (middle, y0), (middle + height, y1), (left + height, y1)]
        yield Polygon(tuple(clip_polygon(stripe, x0, y0, x1, y1)), colour)


def draw_fire(view: BlockView) -> Iterator[Shape]:
    """Draw a row of flames on a burner. They are low while it is off."""
    flame_height = min(view.height, 0.2)
    if view.block.on:
        flame_height = view.height
        glow = Gradient((fade(view.colour, 0), fade(view.colour, 0.45)))
        yield box(view.x0, view.y0, view.x1, view.y1, glow)
    core_colour = mix(view.colour, "#fff0a0", 0.75)
    for size, colour in (1, view.colour), (0.55, core_colour):
        for flame, (left, right) in enumerate(split_evenly(view.x0, view.x1, 0.4)):
            x = (left + right) / 2
            radius = min((right - left) * 0.55, flame_height / 2) * size
            flicker = wave(view.seconds * (1.5 + noise(flame)) + noise(flame, 1))
            tip = x + 0.06 * flicker, view.y0 + flame_height * size * (0.8 + 0.2 * flicker)
            yield Capsule((x, view.y0 + radius), tip, radius, fade(colour, 0.9), 0.01)
    yield box(view.x0, view.y0, view.x1, view.y0 + min(0.1, view.height), IRON)


def draw_spikes(view: BlockView) -> Iterator[Shape]:
    """Draw a row of spikes. They are mostly drawn in while off, and half out while they warn."""
    angle = _find_spike_angle(view)
    if angle in (_POINTING_LEFT, _POINTING_RIGHT):
        row_length = view.height
        spike_length = view.width
    else:
        row_length = view.width
        spike_length = view.height
    share_out = 0.25
    if view.block.on:
        share_out = 1
    elif view.block.warning:
        share_out = 0.45

    foot = -spike_length / 2
    tip = foot + spike_length * share_out
    shapes = []
    for left, right in split_evenly(-row_length / 2, row_length / 2, clamp(spike_length * 0.6, 0.3, 0.6)):
        middle = (left + right) / 2
        shapes.append(Polygon(((left, foot), (right, foot), (middle, tip)), darken(view.colour, 0.45)))
        shapes.append(Polygon(((middle, foot), (right, foot), (middle, tip)), view.colour))
    base_top = foot + min(0.07, spike_length / 4)
    base_colour = view.colour_by_state(on=DANGER, off=IRON)
    shapes.append(box(-row_length / 2, foot, row_length / 2, base_top, base_colour))
    yield Group(tuple(shapes), view.middle, angle)


def _find_spike_angle(view: BlockView) -> float:
    """Return the angle that points spikes away from the floor, ceiling or wall that they are fixed to."""
    bounds = view.block.static.shape.bounds
    x, y = bounds.middle
    around = bounds.grown(50)
    # Each angle goes with the point that would be behind the spikes.
    floor_or_ceiling = [(_POINTING_UP, (x, around.y0)), (_POINTING_DOWN, (x, around.y1))]
    walls = [(_POINTING_RIGHT, (around.x0, y)), (_POINTING_LEFT, (around.x1, y))]
    candidates = floor_or_ceiling + walls
    if view.height > view.width:
        candidates = walls + floor_or_ceiling
    for angle, behind in candidates:
        if view.ground.is_at(*behind):
            return angle
    likeliest_angle, _ = candidates[0]
    return likeliest_angle


def draw_laser(view: BlockView) -> Iterator[Shape]:
    """Draw a beam between two emitters. It is a dashed line while it is off."""
    start, end = view.ends
    radius = metres(view.block.static.slots["shape"]["thickness"]) / 2
    if view.block.on:
        for reach, opacity in _LASER_GLOW:
            yield Capsule(start, end, radius + reach, fade(view.colour, opacity))
        yield Capsule(start, end, radius * 0.45, lighten(view.colour, 0.85))
    elif view.block.warning:
        yield from draw_dashes(start, end, 0.03, fade(CAUTION, view.warning_strength))
    else:
        yield from draw_dashes(start, end, 0.015, fade(view.colour, 0.45))
    lens_colour = view.colour
    if view.block.warning:
        lens_colour = CAUTION
    for emitter in start, end:
        yield circle(emitter, radius + 0.15, IRON)
        yield circle(emitter, radius + 0.04, lens_colour)


def draw_dashes(start: Point, end: Point, radius: float, colour: Colour) -> Iterator[Shape]:
    """Draw a dashed line between two points."""
    angle = heading(start, end)
    for near, far in split_evenly(0, math.dist(start, end), 0.35):
        yield Capsule(polar(near, angle, start), polar((near + far) / 2, angle, start), radius, colour)


def draw_saw(view: BlockView) -> Iterator[Shape]:
    """Draw a round blade. It turns and glows while it is on."""
    radius = view.width / 2
    angle = 0.0
    if view.block.on:
        angle = -view.seconds * 1.3 * view.block.status.direction
        yield draw_glow(view.middle, radius * 1.7, fade(DANGER, 0.8))
    yield Polygon(_star_outline(view.middle, radius * 0.76, radius, 12, angle, lean=0.95), view.colour)
    yield circle(view.middle, radius * 0.58, darken(view.colour, 0.25))
    yield circle(view.middle, radius * 0.24, view.colour_by_state(on=DANGER, off=IRON))
    yield circle(view.middle, radius * 0.09, IRON)


def draw_ball(view: BlockView) -> Iterator[Shape]:
    """Draw a spiked ball."""
    radius = view.width / 2
    spikes = _star_outline(view.middle, radius * 0.6, radius * 1.15, 9, 0, lean=0.5)
    yield Polygon(spikes, view.colour_by_state(on=STEEL, off=IRON))
    yield circle(view.middle, radius * 0.8, view.colour)
    yield circle(polar(radius * 0.3, 0.15, view.middle), radius * 0.28, lighten(view.colour, 0.2))
    yield circle(view.middle, radius * 0.16, view.colour_by_state(on=DANGER, off=IRON))


def _star_outline(
    centre: Point, inner: float, outer: float, tips: int, angle: float, *, lean: float
) -> tuple[Point, ...]:
    """Return a star's outline. `lean` is how far each tip is from one notch to the next: 0.5 is upright."""
    points = []
    for tip in range(tips):
        points.append(polar(inner, angle + tip / tips, centre))
        points.append(polar(outer, angle + (tip + lean) / tips, centre))
    return tuple(points)


def draw_boulder(view: BlockView) -> Iterator[Shape]:
    """Draw a rough, round stone, with a streak above it while it is on."""
    radius = view.width / 2
    if view.block.on:
        streak = Gradient((fade(WHITE, 0), fade(WHITE, 0.45)))
        yield box(view.x0 + radius / 4, view.middle[1], view.x1 - radius / 4, view.y1 + 3 * radius, streak)
    outline = []
    for corner in range(9):
        outline.append(polar(radius * (0.88 + 0.16 * noise(corner)), corner / 9, view.middle))
    lit_face = (*outline[:5], polar(radius * 0.3, 0.7, view.middle))
    yield Polygon(tuple(outline), darken(view.colour, 0.25))
    yield Polygon(lit_face, view.colour)


def draw_crusher(view: BlockView) -> Iterator[Shape]:
    """Draw a heavy block with teeth, a striped band, and a lamp that shows its state."""
    tooth_height = min(0.22, view.height / 4)
    body_bottom = view.y0 + tooth_height
    band_top = view.y0 + 2 * tooth_height
    for left, right in split_evenly(view.x0, view.x1, 0.35):
        yield Polygon(((left, body_bottom), (right, body_bottom), ((left + right) / 2, view.y0)), STEEL)
    yield box(view.x0, body_bottom, view.x1, view.y1, view.colour)
    yield box(view.x0, body_bottom, view.x1, band_top, "#1b1d26")
    yield from draw_stripes(view.x0, body_bottom, view.x1, band_top, CAUTION)
    lamp_colour = IRON
    if view.block.on:
        lamp_colour = DANGER
    elif view.block.warning:
        lamp_colour = CAUTION
    yield circle((view.middle[0], (band_top + view.y1) / 2), tooth_height * 0.6, lamp_colour)


def draw_field(view: BlockView) -> Iterator[Shape]:
    """Draw a faint box. While it is on, streaks drift through it the way that it pushes."""
    fill = view.colour_by_state(on=fade(view.colour, 0.16), off=fade(view.colour, 0.05))
    yield box(view.x0, view.y0, view.x1, view.y1, fill)
    if not view.block.on or "force" not in view.block.static.slots:
        return
    force = view.block.slots["force"]
    speed_x = metres(force["pushX"])
    speed_y = metres(force["pushY"]) + 2 * (1 - share(force["gravity"]))
    for streak in range(min(_MAX_FIELD_STREAKS, 4 + round(view.width * view.height * 0.8))):
        x = view.x0 + (noise(streak, 1) * view.width + speed_x * view.seconds) % view.width
        y = view.y0 + (noise(streak, 2) * view.height + speed_y * view.seconds) % view.height
        tail = clamp(x - speed_x * 0.18, view.x0, view.x1), clamp(y - speed_y * 0.18, view.y0, view.y1)
        yield Capsule((x, y), tail, 0.035, fade(lighten(view.colour, 0.5), 0.75), 0.005)


def draw_magnet(view: BlockView) -> Iterator[Shape]:
    """Draw a horseshoe magnet in a faint disc, with rings that close in on it while it is on."""
    radius = view.width / 2
    if view.block.on:
        for ring in range(3):
            size = (ring / 3 - view.seconds / 2) % 1
            yield Stroke(arc(view.middle, radius * size, 0, 1, 32), 0.04, fade(view.colour, 0.8 - 0.6 * size))
    yield circle(view.middle, radius, fade(view.colour, 0.1))
    x, y = view.middle
    horseshoe = (x + 0.22, y - 0.2), *arc(view.middle, 0.22, 0, 0.5, 8), (x - 0.22, y - 0.2)
    yield Stroke(horseshoe, 0.18, view.colour)
    for side in -0.22, 0.22:
        yield box(x + side - 0.09, y - 0.34, x + side + 0.09, y - 0.16, STEEL)
