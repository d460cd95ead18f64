"""Draws a map's art, ornaments and weather."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from packs.model.content import BoundBlock, Content
from packs.preview.colours import WHITE, fade
from packs.preview.geometry import scene_point
from packs.preview.limits import check_shape_count, shape_count
from packs.preview.maps.measures import metres, noise, share, turns
from packs.preview.maps.ornaments import draw_glow, draw_ornament
from packs.preview.maps.weather import draw_particles
from packs.preview.reel import Options
from packs.preview.scene import Camera, Gradient, Group, Paint, Point, Polygon, Shape, Sprite, Text
from packs.preview.textures import sprite_size
from packs.runtime.values import Env, resolve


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


def draw_decor(blocks: list[BoundBlock], context: DecorContext) -> dict[str, list[Shape]]:
    """Return the shapes of the decor that is showing, by layer: "back" and "front"."""
    layers: dict[str, list[Shape]] = {"back": [], "front": []}
    total_shapes = 0
    for block in blocks:
        decor = block.behaviour("decor")
        if decor is None:
            continue
        show_signal = f"{block.id}.{decor.ports.get('show')}"
        if not context.signals.get(show_signal, 1):
            continue
        slots = resolve(decor.slots, context.env)
        opacity = share(slots["opacity"])
        shapes = tuple(_fade_shape(shape, opacity) for shape in _draw_block(block, context))
        # Check after each block, because the shapes of thousands of ornaments would fill the memory.
        total_shapes += shape_count(shapes)
        check_shape_count(total_shapes)
        parallax = share(slots["parallax"])
        shift = context.pan[0] * parallax, context.pan[1] * parallax
        layers[slots["layer"]].append(Group(shapes, shift, block=block.id))
    return layers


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
    if isinstance(shape, Sprite):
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
    """Draw an image. With no height given, it keeps its proportions."""
    data = context.content.asset(slots["image"]).data
    pixels_across, pixels_down = sprite_size(data)
    width = metres(slots["width"])
    height = width * pixels_down / pixels_across
    if slots["height"]:
        height = metres(slots["height"])
    yield Sprite(data, scene_point(slots["at"]), (width, height), turns(slots["angle"]), slots["tint"])


def _draw_panel(slots: Mapping[str, Any], _context: DecorContext) -> Iterator[Shape]:
    """Draw a polygon in one colour, or in a gradient from top to bottom."""
    fill: Paint = slots["colour"]
    if slots["bottomColour"]:
        fill = Gradient((slots["colour"], slots["bottomColour"]))
    yield Polygon(tuple(map(scene_point, slots["points"])), fill)


def _draw_sign(slots: Mapping[str, Any], context: DecorContext) -> Iterator[Shape]:
    font = None
    if slots["font"]:
        font = context.content.asset(slots["font"]).data
    yield Text(
        slots["text"],
        scene_point(slots["at"]),
        metres(slots["size"]),
        slots["colour"],
        angle=turns(slots["angle"]),
        outline=slots["outline"],
        font=font,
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
    "panel": _draw_panel,
    "sign": _draw_sign,
    "lamplight": _draw_lamplight,
    "ornaments": _draw_ornaments,
    "weather": _draw_weather,
}
