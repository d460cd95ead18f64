"""Draws a map's art, ornaments and weather."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from packs.base.units import TICKS_PER_SECOND
from packs.model.content import BoundBlock, Content
from packs.preview.colours import WHITE, fade
from packs.preview.geometry import arc, scene_point
from packs.preview.languages import font_file
from packs.preview.limits import check_shape_count, shape_count
from packs.preview.maps.blocks import Depth, depth_of, in_pose
from packs.preview.maps.images import draw_image, draw_tile_layer
from packs.preview.maps.measures import metres, noise, share, turns
from packs.preview.maps.ornaments import draw_glow, draw_ornament
from packs.preview.maps.weather import draw_particles
from packs.preview.reel import Options
from packs.preview.scene import (
    Camera,
    Gradient,
    Group,
    Paint,
    Pattern,
    Point,
    Polygon,
    Shape,
    Sprite,
    Text,
    TileLayer,
    circle,
)
from packs.runtime.maps.geometry import Pose
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.values import Env, resolve

_DEPTH_BY_LAYER = {"back": Depth.BACK_ART, "middle": Depth.MIDDLE_ART, "front": Depth.FRONT_ART}
_STEPS_PER_TURN = 128


@dataclass(frozen=True, slots=True, kw_only=True)
class DecorContext:
    """What is needed to draw a map's decor at one moment."""

    content: Content
    options: Options
    env: Env
    signals: Mapping[str, int]
    seconds: float
    camera: Camera
    # How far the camera is from the middle of the map, in metres.
    pan: Point
    # The parts that art may ride on, by id.
    parts: Mapping[str, RunningBlock] = field(default_factory=dict)

    @property
    def tick(self) -> int:
        return round(self.seconds * TICKS_PER_SECOND)


def draw_decor(blocks: list[BoundBlock], context: DecorContext) -> dict[Depth, list[Shape]]:
    """Return the shapes of the decor that is showing, by layer."""
    layers: dict[Depth, list[Shape]] = defaultdict(list)
    total_shapes = 0
    for block in blocks:
        decor = block.behaviour("decor")
        if decor is None:
            continue
        show_signal = f"{block.id}.{decor.ports.get('show')}"
        if not context.signals.get(show_signal, 1):
            continue
        slots = resolve(decor.slots, context.env)
        part = context.parts.get(slots["on"])
        if part and not part.present:
            continue
        opacity = share(slots["opacity"])
        shapes = tuple(_fade_shape(shape, opacity) for shape in _draw_block(block, context))
        # Check after each block, because the shapes of thousands of ornaments would fill the memory.
        total_shapes += shape_count(shapes)
        check_shape_count(total_shapes)
        if part:
            depth = depth_of_art(slots["layer"], part.static)
            group = riding(shapes, part.static, part.pose)
        else:
            depth = depth_of_art(slots["layer"], None)
            parallax = share(slots["parallax"])
            group = Group(shapes, (context.pan[0] * parallax, context.pan[1] * parallax))
        layers[depth].append(replace(group, block=block.id))
    return layers


def depth_of_art(layer: str, part: StaticBlock | None) -> Depth:
    """Return the layer that art is drawn in. In the middle, art that rides on a part is in that part's layer."""
    if part and layer == "middle":
        return depth_of(part)
    return _DEPTH_BY_LAYER[layer]


def riding(shapes: tuple[Shape, ...], part: StaticBlock, pose: Pose) -> Group:
    """Return art where a part in this pose carries it. It goes up with the top of a part that rises."""
    return in_pose(shapes, part, pose._replace(dy=pose.dy + pose.rise))


def _draw_block(block: BoundBlock, context: DecorContext) -> Iterator[Shape]:
    """Draw each behaviour of a decor block that shows something."""
    for behaviour in block.behaviours:
        draw = _DRAW_BY_BEHAVIOUR.get(behaviour.name)
        if draw:
            yield from draw(resolve(behaviour.slots, context.env), context)


def _fade_shape(shape: Shape, opacity: float) -> Shape:
    """Make a shape translucent.

    Its colours are faded where that is possible, which is far cheaper to paint than a translucent group.
    """
    if opacity == 1:
        return shape
    if isinstance(shape, Group):
        return replace(shape, opacity=opacity)
    if isinstance(shape, Sprite | Pattern | TileLayer):
        return replace(shape, tint=fade(shape.tint or WHITE, opacity))
    if isinstance(shape, Text):
        outline = shape.outline
        if outline:
            outline = fade(outline, opacity)
        return replace(shape, fill=fade(shape.fill, opacity), outline=outline)
    if isinstance(shape.fill, Gradient):
        colours = tuple(fade(colour, opacity) for colour in shape.fill.colours)
        return replace(shape, fill=Gradient(colours, shape.fill.direction))
    return replace(shape, fill=fade(shape.fill, opacity))


def _draw_mural(slots: Mapping[str, Any], context: DecorContext) -> Iterator[Shape]:
    return draw_image(slots, context.content.asset(slots["image"]).data, context.tick)


def _draw_tiling(slots: Mapping[str, Any], context: DecorContext) -> Iterator[Shape]:
    yield draw_tile_layer(slots, context.content.asset(slots["image"]).data, context.tick)


def _draw_circle(slots: Mapping[str, Any], _context: DecorContext) -> Iterator[Shape]:
    """Draw a disc or a ring, or the part of one that lies between two angles."""
    centre = scene_point(slots["at"])
    radius = metres(slots["radius"])
    start = turns(min(slots["from"], slots["to"]))
    sweep = min(turns(abs(slots["to"] - slots["from"])), 1)
    if not sweep:
        return
    inner_radius = max(radius - metres(slots["thickness"] or slots["radius"]), 0)
    if sweep == 1 and not inner_radius:
        yield circle(centre, radius, slots["colour"])
        return
    steps = math.ceil(sweep * _STEPS_PER_TURN)
    outer = arc(centre, radius, start, start + sweep, steps)
    inner: tuple[Point, ...] = (centre,)
    if inner_radius:
        inner = arc(centre, inner_radius, start + sweep, start, steps)
    yield Polygon(outer + inner, slots["colour"])


def _draw_panel(slots: Mapping[str, Any], _context: DecorContext) -> Iterator[Shape]:
    """Draw a polygon in one colour, or in a gradient from top to bottom."""
    fill: Paint = slots["colour"]
    if slots["bottomColour"]:
        fill = Gradient((slots["colour"], slots["bottomColour"]))
    yield Polygon(tuple(map(scene_point, slots["points"])), fill)


def _draw_sign(slots: Mapping[str, Any], context: DecorContext) -> Iterator[Shape]:
    yield Text(
        slots["text"],
        scene_point(slots["at"]),
        metres(slots["size"]),
        slots["colour"],
        angle=turns(slots["angle"]),
        outline=slots["outline"],
        font=font_file(context.content, slots["font"]),
        language=slots.get("language"),
    )


def _draw_lamplight(slots: Mapping[str, Any], _context: DecorContext) -> Iterator[Shape]:
    yield draw_glow(scene_point(slots["at"]), metres(slots["radius"]), slots["colour"])


def _draw_ornaments(slots: Mapping[str, Any], context: DecorContext) -> Iterator[Shape]:
    """Draw an ornament at each point. Its place decides its size and its phase, so that no two match."""
    for x, y in map(scene_point, slots["points"]):
        size_change = share(slots["variety"]) * (2 * noise(x, y) - 1)
        scale = share(slots["scale"]) * (1 + size_change)
        shapes = draw_ornament(slots["kind"], slots["colour"], context.seconds + x)
        yield Group(shapes, (x, y), scale=scale)


def _draw_weather(slots: Mapping[str, Any], context: DecorContext) -> Iterator[Shape]:
    return draw_particles(slots, context.camera, context.options, context.seconds)


_DRAW_BY_BEHAVIOUR = {
    "mural": _draw_mural,
    "tiling": _draw_tiling,
    "circle": _draw_circle,
    "panel": _draw_panel,
    "sign": _draw_sign,
    "lamplight": _draw_lamplight,
    "ornaments": _draw_ornaments,
    "weather": _draw_weather,
}
