"""Writes the blocks of a draft map, as a document holds them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.units import format_quantity
from packs.importers.tiled.merging import SolidShapes, join_into_columns, merge_boxes
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.roles import Role
from packs.importers.tiled.source import Element
from packs.preview.colours import is_light, lighten
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

Block = dict[str, Any]

# The frame leaves a margin beside and below what was drawn, and room above it for a jump.
_MARGIN_MM = 1000
_HEADROOM_MM = 4000
_MAX_COORDINATE_MM = 1_000_000
_MAX_TERRAIN_POINTS = 128
# How much lighter than a dark sky its horizon is.
_HORIZON_LIGHTENING = 0.08


class _UnnamedBlock(NamedTuple):
    """A block that has no id yet."""

    type: str
    params: dict[str, Any]


_ZONE_BY_ROLE = {
    Role.SPIKES: _UnnamedBlock("map.spikes", {}),
    Role.LAVA: _UnnamedBlock("map.liquid", {"kind": "lava"}),
    Role.WATER: _UnnamedBlock("map.liquid", {"kind": "water"}),
    Role.KILL: _UnnamedBlock("map.hazard", {"kind": "kill"}),
}


def make_blocks(
    elements_by_role: Mapping[Role, Sequence[Element]], projection: Projection, background: str | None
) -> list[Block]:
    """Return all of the map's blocks except its spawns. Raises Refusal if the map is too wide or too high."""
    framed_boxes: list[Box] = []
    for role in (Role.GROUND, Role.LEDGE, Role.LADDER):
        framed_boxes.extend(map(projection.bounding_box, elements_by_role[role]))
    blocks = [_make_frame_block(framed_boxes)]
    if background:
        blocks.append(_make_look_block(background))
    for role in Role:
        unnamed_blocks = _make_role_blocks(role, elements_by_role[role], projection)
        for number, block in enumerate(unnamed_blocks, start=1):
            blocks.append({"id": f"{role.value}-{number}", "type": block.type, "p": block.params})
    return blocks


def make_spawns_block(points: Sequence[Point]) -> Block:
    return {"id": "spawns", "type": "map.spawns", "p": {"points": _format_points(points)}}


def format_length(millimetres: int) -> str:
    return format_quantity(millimetres, "length")


def _make_frame_block(boxes: Sequence[Box]) -> Block:
    """Return the frame around the boxes. Raises Refusal if it reaches too far from the origin."""
    drawn = bounds_of(box.outline for box in boxes)
    frame = Box(drawn.x0 - _MARGIN_MM, drawn.y0 - _MARGIN_MM, drawn.x1 + _MARGIN_MM, drawn.y1 + _HEADROOM_MM)
    if max(map(abs, frame)) > _MAX_COORDINATE_MM:
        found = (
            f"The map would be {format_length(frame.x1 - frame.x0)} by {format_length(frame.y1 - frame.y0)}"
        )
        hint = "Give a smaller --scale, or cut the map down in Tiled."
        raise Refusal(Finding(rule="tiled-too-large", found=found, hint=hint))
    return {"id": "frame", "type": "map.frame", "p": _format_edges(frame)}


def _make_look_block(sky: str) -> Block:
    """Return a day look for a light sky colour, and a night look for a dark one."""
    if is_light(sky):
        params = {"theme": "meadow", "sky": sky}
    else:
        params = {"theme": "night", "horizon": lighten(sky, _HORIZON_LIGHTENING), "sky": sky}
    return {"id": "look", "type": "map.look", "p": params}


def _make_role_blocks(role: Role, elements: Sequence[Element], projection: Projection) -> list[_UnnamedBlock]:
    """Return the blocks for all the elements that have one role. Spawns get none here."""
    if role is Role.GROUND:
        return _make_solid_blocks(projection.solid_shapes(elements))
    if role is Role.LEDGE:
        ledges = _make_solid_blocks(projection.solid_shapes(elements))
        for ledge in ledges:
            ledge.params["oneWay"] = True
        return ledges
    if role is Role.LADDER:
        return _make_ladder_blocks(map(projection.bounding_box, elements))
    if role in _ZONE_BY_ROLE:
        return _make_zone_blocks(role, map(projection.bounding_box, elements), projection.tile_mm)
    return []


def _make_solid_blocks(shapes: SolidShapes) -> list[_UnnamedBlock]:
    """Return the blocks for solid shapes. Boxes are merged, and a shape that is repeated is written once."""
    blocks = []
    for box in merge_boxes(shapes.boxes):
        blocks.append(_UnnamedBlock("map.solid", _format_edges(box)))
    for ramp in dict.fromkeys(shapes.ramps):
        slope = "falling"
        if ramp.rises_to_right:
            slope = "rising"
        blocks.append(_UnnamedBlock("map.solid", {**_format_edges(ramp.box), "slope": slope}))
    for points in dict.fromkeys(shapes.polygons):
        # A polygon with too many corners keeps evenly spaced ones.
        step = math.ceil(len(points) / _MAX_TERRAIN_POINTS)
        blocks.append(_make_terrain_block("polygon", points[::step]))
    for points in dict.fromkeys(shapes.lines):
        # A line with too many points is split into lines that share their ends.
        for start in range(0, len(points) - 1, _MAX_TERRAIN_POINTS - 1):
            blocks.append(_make_terrain_block("line", points[start : start + _MAX_TERRAIN_POINTS]))
    return blocks


def _make_terrain_block(kind: str, points: Sequence[Point]) -> _UnnamedBlock:
    return _UnnamedBlock("map.terrain", {"kind": kind, "points": _format_points(points)})


def _make_ladder_blocks(boxes: Iterable[Box]) -> list[_UnnamedBlock]:
    """Return one ladder for each column of boxes."""
    boxes_with_height = [box for box in boxes if box.y0 < box.y1]
    blocks = []
    for column in join_into_columns(boxes_with_height):
        params = {
            "kind": "ladder",
            "x": format_length(column.middle[0]),
            "y0": format_length(column.y0),
            "y1": format_length(column.y1),
        }
        blocks.append(_UnnamedBlock("map.traverse", params))
    return blocks


def _make_zone_blocks(role: Role, boxes: Iterable[Box], tile_mm: int) -> list[_UnnamedBlock]:
    """Return the spikes, liquids or kill zones that cover the boxes."""
    zone = _ZONE_BY_ROLE[role]
    boxes_with_area = [box for box in boxes if box.x0 < box.x1 and box.y0 < box.y1]
    blocks = []
    for box in merge_boxes(boxes_with_area):
        if role is Role.SPIKES and box.y1 - box.y0 == tile_mm:
            # Spikes are drawn in the lower half of their tile.
            box = box._replace(y1=box.middle[1])
        blocks.append(_UnnamedBlock(zone.type, zone.params | _format_edges(box)))
    return blocks


def _format_edges(box: Box) -> dict[str, Any]:
    """Return a box as the parameters x0, y0, x1 and y1."""
    return {edge: format_length(value) for edge, value in box._asdict().items()}


def _format_points(points: Sequence[Point]) -> list[list[str]]:
    return [[format_length(x), format_length(y)] for x, y in points]
