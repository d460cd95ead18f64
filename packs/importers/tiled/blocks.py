"""Writes the blocks of a draft map, as a document holds them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.units import format_quantity
from packs.importers.tiled.merging import SolidShapes, join_into_columns, merge_boxes
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.roles import Role, Roles
from packs.importers.tiled.source import Element
from packs.preview.colours import is_light, lighten
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

Block = dict[str, Any]

CLEAR = "#00000000"
# The frame leaves a margin beside and below what was drawn, and room above it for a jump.
_MARGIN_MM = 1000
_HEADROOM_MM = 4000
_MAX_COORDINATE_MM = 1_000_000
_MAX_TERRAIN_POINTS = 128
# This leaves room in an id for a number.
_MAX_STEM_LENGTH = 56
# How much lighter than a dark sky its horizon is.
_HORIZON_LIGHTENING = 0.08


class BlockId(str):
    """A parameter's value that is the id of another block of the draft. An update may give that another id."""

    __slots__ = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class MadeBlock:
    """A block of the draft, with what the next import needs in order to know it again."""

    id: str
    type: str
    params: dict[str, Any]
    # What it was made from, such as "object 7". Blocks that share one, as all ground does, differ by their boxes.
    source: str
    box: Box | None = None
    # True if nothing in Tiled says what it should be. An edit by hand then wins with no conflict.
    is_guess: bool = False

    def to_json(self) -> Block:
        return {"id": self.id, "type": self.type, "p": self.params}


class Ids:
    """Hands out ids for blocks, each only once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def take(self, wanted: str) -> str:
        """Return this id if it is free, and otherwise one like it with the next free number."""
        stem, _, ending = wanted.rpartition("-")
        number = 1
        if stem and ending.isdecimal():
            number = int(ending)
        else:
            stem = wanted
        free_id = wanted
        while free_id in self._taken:
            number += 1
            free_id = f"{stem[:_MAX_STEM_LENGTH]}-{number}"
        self._taken.add(free_id)
        return free_id


class _UnnamedBlock(NamedTuple):
    """A block that has no id yet."""

    type: str
    params: dict[str, Any]
    box: Box


# The type and the parameters of each role's block.
_ZONE_BY_ROLE: dict[Role, tuple[str, dict[str, Any]]] = {
    Role.SPIKES: ("map.spikes", {}),
    Role.LAVA: ("map.liquid", {"kind": "lava"}),
    Role.WATER: ("map.liquid", {"kind": "water"}),
    Role.KILL: ("map.hazard", {"kind": "kill"}),
}


def make_role_blocks(roles: Roles, projection: Projection, ids: Ids) -> list[MadeBlock]:
    """Return the blocks for the ground, the ladders, the hazards and the liquids."""
    blocks = []
    for role in Role:
        # Ground that is made one-way in Tiled is still the same block.
        source = Role.GROUND if role is Role.LEDGE else role
        for number, block in enumerate(_make_role_blocks(role, roles.having(role), projection), start=1):
            block_id = ids.take(f"{role.value}-{number}")
            blocks.append(
                MadeBlock(
                    id=block_id, type=block.type, params=block.params, source=source.value, box=block.box
                )
            )
    return blocks


def make_spawns_block(block_id: str, points: Sequence[Point], *, is_guess: bool = False) -> MadeBlock:
    params = {"points": format_points(points)}
    return MadeBlock(id=block_id, type="map.spawns", params=params, source="spawns", is_guess=is_guess)


def frame_around(boxes: Sequence[Box]) -> Box:
    """Return the frame for a map with these boxes. Raises Refusal if it reaches too far from the origin."""
    drawn = bounds_of(box.outline for box in boxes)
    frame = Box(drawn.x0 - _MARGIN_MM, drawn.y0 - _MARGIN_MM, drawn.x1 + _MARGIN_MM, drawn.y1 + _HEADROOM_MM)
    if max(map(abs, frame)) > _MAX_COORDINATE_MM:
        found = f"The map would be {format_length(frame.width)} by {format_length(frame.height)}"
        hint = "Give a smaller --scale, or cut the map down in Tiled."
        raise Refusal(Finding(rule="tiled-too-large", found=found, hint=hint))
    return frame


def make_frame_block(block_id: str, frame: Box) -> MadeBlock:
    return MadeBlock(id=block_id, type="map.frame", params=format_edges(frame), source="frame")


def make_look_block(block_id: str, sky: str, *, is_plain: bool) -> MadeBlock:
    """Return a day look for a light sky colour, and a night look for a dark one.

    A plain sky is all one colour, as in Tiled. It is for a map that brings its own art.
    """
    params: dict[str, Any] = {"theme": "meadow", "sky": sky}
    if not is_light(sky):
        params = {"theme": "night", "horizon": lighten(sky, _HORIZON_LIGHTENING), "sky": sky}
    if is_plain:
        params |= {"horizon": sky, "skyline": "none", "sun": CLEAR, "saturation": "100%"}
        params |= dict.fromkeys(("stars", "clouds", "vignette"), "0%")
    return MadeBlock(id=block_id, type="map.look", params=params, source="look")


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
        blocks.append(_UnnamedBlock("map.solid", format_edges(box), box))
    for ramp in dict.fromkeys(shapes.ramps):
        slope = "falling"
        if ramp.rises_to_right:
            slope = "rising"
        blocks.append(_UnnamedBlock("map.solid", {**format_edges(ramp.box), "slope": slope}, ramp.box))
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
    return _UnnamedBlock("map.terrain", {"kind": kind, "points": format_points(points)}, bounds_of([points]))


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
        blocks.append(_UnnamedBlock("map.traverse", params, column))
    return blocks


def _make_zone_blocks(role: Role, boxes: Iterable[Box], tile_mm: int) -> list[_UnnamedBlock]:
    """Return the spikes, liquids or kill zones that cover the boxes."""
    block_type, params = _ZONE_BY_ROLE[role]
    boxes_with_area = [box for box in boxes if box.x0 < box.x1 and box.y0 < box.y1]
    blocks = []
    for box in merge_boxes(boxes_with_area):
        if role is Role.SPIKES and box.y1 - box.y0 == tile_mm:
            # Spikes are drawn in the lower half of their tile.
            box = box._replace(y1=box.middle[1])
        blocks.append(_UnnamedBlock(block_type, params | format_edges(box), box))
    return blocks


def format_edges(box: Box) -> dict[str, Any]:
    """Return a box as the parameters x0, y0, x1 and y1."""
    return {edge: format_length(value) for edge, value in box._asdict().items()}


def format_length(millimetres: int) -> str:
    return format_quantity(millimetres, "length")


def format_angle(degrees: float) -> str:
    """Return an angle as a parameter, from -180deg to 180deg."""
    return f"{round((degrees + 180) % 360 - 180, 2):g}deg"


def format_point(point: Point) -> list[str]:
    return [format_length(point[0]), format_length(point[1])]


def format_points(points: Sequence[Point]) -> list[list[str]]:
    return [format_point(point) for point in points]
