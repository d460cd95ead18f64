"""A map's art, ornaments and weather."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from packs.model.content import BoundBlock, Content
from packs.preview.colours import WHITE, fade
from packs.preview.geometry import scene_point
from packs.preview.limits import check_shapes, shape_count
from packs.preview.maps.measures import metres, noise, share, turns
from packs.preview.maps.ornaments import light, ornament
from packs.preview.maps.weather import particles
from packs.preview.reel import Options
from packs.preview.scene import Camera, Gradient, Group, Point, Polygon, Shape, Sprite, Text
from packs.preview.textures import sprite_image
from packs.runtime.values import Env, resolve


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    content: Content
    options: Options
    env: Env
    signals: Mapping[str, int]
    seconds: float
    camera: Camera
    # How far the camera is from the middle of the map.
    pan: Point


def decor(parts: list[BoundBlock], moment: Moment) -> dict[str, list[Shape]]:
    """By layer: "back" and "front"."""
    layers: dict[str, list[Shape]] = {"back": [], "front": []}
    count = 0
    for part in parts:
        placing = part.behaviour("decor")
        if placing is None or not moment.signals.get(f"{part.id}.{placing.ports.get('show')}", 1):
            continue
        slots = resolve(placing.slots, moment.env)
        shapes = tuple(
            _faded(shape, share(slots["opacity"]))
            for bound in part.behaviours
            if bound.name in _DRAWERS
            for shape in _DRAWERS[bound.name](resolve(bound.slots, moment.env), moment)
        )
        # Checked as it grows, since the shapes of thousands of ornaments would fill the memory first.
        check_shapes(count := count + shape_count(shapes))
        at = moment.pan[0] * share(slots["parallax"]), moment.pan[1] * share(slots["parallax"])
        layers[slots["layer"]].append(Group(shapes, at))
    return layers


def _faded(shape: Shape, opacity: float) -> Shape:
    """By its colours where it can be, which is far cheaper than a translucent group."""
    if opacity == 1:
        return shape
    if isinstance(shape, Group):
        return replace(shape, opacity=opacity)
    if isinstance(shape, Sprite):
        return replace(shape, tint=fade(shape.tint or WHITE, opacity))
    if isinstance(shape, Text):
        return replace(
            shape, fill=fade(shape.fill, opacity), outline=shape.outline and fade(shape.outline, opacity)
        )
    if isinstance(shape.fill, Gradient):
        colours = tuple(fade(colour, opacity) for colour in shape.fill.colours)
        return replace(shape, fill=Gradient(colours, shape.fill.direction))
    return replace(shape, fill=fade(shape.fill, opacity))


def _mural(slots: Mapping[str, Any], moment: Moment) -> Iterator[Shape]:
    data = moment.content.asset(slots["image"]).data
    image, width = sprite_image(data), metres(slots["width"])
    height = metres(slots["height"]) if slots["height"] else width * image.height / image.width
    yield Sprite(data, scene_point(slots["at"]), (width, height), turns(slots["angle"]), slots["tint"])


def _panel(slots: Mapping[str, Any], _moment: Moment) -> Iterator[Shape]:
    top, bottom = slots["colour"], slots["bottomColour"]
    yield Polygon(tuple(map(scene_point, slots["points"])), Gradient((top, bottom)) if bottom else top)


def _sign(slots: Mapping[str, Any], moment: Moment) -> Iterator[Shape]:
    yield Text(
        slots["text"],
        scene_point(slots["at"]),
        metres(slots["size"]),
        slots["colour"],
        angle=turns(slots["angle"]),
        outline=slots["outline"],
        font=moment.content.asset(slots["font"]).data if slots["font"] else None,
    )


def _lamplight(slots: Mapping[str, Any], _moment: Moment) -> Iterator[Shape]:
    yield light(scene_point(slots["at"]), metres(slots["radius"]), slots["colour"])


def _ornaments(slots: Mapping[str, Any], moment: Moment) -> Iterator[Shape]:
    for x, y in map(scene_point, slots["points"]):
        scale = share(slots["scale"]) * (1 + share(slots["variety"]) * (2 * noise(x, y) - 1))
        yield Group(ornament(slots["kind"], slots["colour"], moment.seconds + x), (x, y), scale=scale)


def _weather(slots: Mapping[str, Any], moment: Moment) -> Iterator[Shape]:
    return particles(slots, moment.camera, moment.options, moment.seconds)


_DRAWERS = {
    "mural": _mural,
    "panel": _panel,
    "sign": _sign,
    "lamplight": _lamplight,
    "ornaments": _ornaments,
    "weather": _weather,
}
