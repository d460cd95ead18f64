"""Paints the parts of a map with their textures, cut to their outlines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from packs.model.content import BoundBlock
from packs.preview.colours import WHITE, fade
from packs.preview.geometry import overlap, scene_point
from packs.preview.maps.images import fill_with_image
from packs.preview.maps.measures import metres
from packs.preview.scene import Group, Pattern, Polygon, Shape, circle
from packs.runtime.maps.geometry import Box, Outline, Pose, bounds_of
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.values import Env, resolve

# Players must be able to tell a hazard that rests from one that is on.
_RESTING_HAZARD_OPACITY = 0.35


class Texture(NamedTuple):
    """A texture block, its slots, and the ids of the parts that it shows on."""

    block: BoundBlock
    slots: Mapping[str, Any]
    parts: tuple[str, ...]


def find_textures(blocks: Sequence[BoundBlock], env: Env) -> list[Texture]:
    """Return the textures among some blocks, in order. A part that several name belongs to the last of them."""
    textures = []
    taken: set[str] = set()
    for block in reversed(blocks):
        behaviour = block.behaviour("texture")
        if behaviour is None:
            continue
        slots = resolve(behaviour.slots, env)
        parts = tuple(part for part in dict.fromkeys(slots["parts"]) if part not in taken)
        taken.update(parts)
        textures.append(Texture(block, slots, parts))
    return textures[::-1]


def draw_texture(
    slots: Mapping[str, Any], data: bytes, part: StaticBlock, *, tick: int, rise: int, is_on: bool
) -> Iterator[Shape]:
    """Draw a texture on a part, where the document puts that part. `rise` lifts its top."""
    if "hazard" in part.slots and "body" not in part.slots and not is_on:
        slots = {**slots, "tint": fade(slots["tint"] or WHITE, _RESTING_HAZARD_OPACITY)}
    shape = part.shape_at(Pose(rise=rise))
    form = part.slots["shape"]
    outlines = shape.outlines + shape.ledges
    if form["beams"] > 1:
        outlines = outlines[:1]
    bounds = bounds_of(outlines)
    x0, y0, x1, y1 = map(metres, bounds)
    patterns = tuple(fill_with_image(slots, data, (x0, y0, x1, y1), tick))

    if form["at"] and form["radius"]:
        yield Group(patterns, clip=circle(scene_point(form["at"]), metres(form["radius"]), WHITE))
        return
    shapes: list[Shape] = []
    for outline in outlines:
        shapes += _cut_to_outline(patterns, outline)
    yield from shapes
    x, y = scene_point(bounds.middle)
    for beam in range(1, form["beams"]):
        yield Group((Group(tuple(shapes), (-x, -y)),), (x, y), beam / form["beams"] / 2)


def _cut_to_outline(patterns: Sequence[Pattern], outline: Outline) -> Sequence[Shape]:
    """Return what the patterns show inside an outline. An upright box needs no mask, which is slow to paint."""
    bounds = bounds_of([outline])
    inside = tuple(_cut_to_box(patterns, bounds))
    if outline == bounds.outline:
        return inside
    return (Group(inside, clip=Polygon(tuple(map(scene_point, outline)), WHITE)),)


def _cut_to_box(patterns: Sequence[Pattern], box: Box) -> Iterator[Pattern]:
    left, bottom, right, top = map(metres, box)
    for pattern in patterns:
        common = overlap(pattern.bounds, (left, bottom, right, top))
        if common is not None:
            yield replace(pattern, bounds=common)
