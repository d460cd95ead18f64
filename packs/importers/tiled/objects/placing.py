"""Works out the parameters that say where a block is, from the shape of its object.

It goes by the slots of the block's `shape` behaviour, so it also serves the blocks of a game's own profile.
"""

from collections.abc import Sequence
from typing import Any

from packs.engine.specs import BlockSpec
from packs.importers.tiled.blocks import (
    format_angle,
    format_edges,
    format_length,
    format_point,
    format_points,
)
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.source import Element, OutlineKind
from packs.runtime.maps.geometry import Box
from packs.runtime.points import Point

# For a block with no `shape`, such as art, these are the parameters that say where it is.
_PARAM_BY_SLOT = {name: name for name in ("x0", "y0", "x1", "y1", "at", "width", "height", "radius")}
_PARAM_BY_SLOT["outline"] = "points"
_PLACING_TYPES = ("quantity", "point", "list")
_QUARTER_TURN = 90


def find_mode(spec: BlockSpec, element: Element) -> str | None:
    """Return the mode of a block that is drawn as this object is: as a polygon, or as a line."""
    slot = "outline"
    if element.outline.kind is OutlineKind.LINE:
        slot = "line"
    for name, mode in spec.modes.items():
        if slot in _bound_params(mode, "shape"):
            return name
    return None


def place_block(spec: BlockSpec, element: Element, projection: Projection) -> tuple[dict[str, Any], bool]:
    """Return the parameters that the object's shape gives, and whether they give its outline too."""
    assert element.object is not None
    shape_params = _bound_params(spec, "shape")
    param_by_slot = {}
    for slot, name in (shape_params or _PARAM_BY_SLOT).items():
        if name in spec.params and spec.params[name].type in _PLACING_TYPES:
            param_by_slot[slot] = name
    points = projection.points_of(element)
    box = projection.bounding_box(element)
    params: dict[str, Any] = {}
    is_turned = element.object.rotation % _QUARTER_TURN != 0
    if element.object.rotation and "angle" in spec.params and element.outline.kind is OutlineKind.AREA:
        box = _box_around(box.middle, projection.size_of(element.object.size))
        params["angle"] = format_angle(-element.object.rotation)
        is_turned = False

    values = _read_edges(box, points)
    path_param = _bound_params(spec, "path").get("path")
    is_path = element.outline.kind is OutlineKind.LINE and path_param is not None and "at" in param_by_slot
    if is_path and path_param:
        values["at"] = format_point(points[0])
        params[path_param] = format_offsets(points)
    elif "rows" in param_by_slot:
        values["at"] = format_point((box.x0, box.y0))
    elif "radius" in param_by_slot or not shape_params:
        values |= _read_size(box) | {"at": format_point(box.middle)}
    else:
        values |= _read_size(box) | {"at": format_point(base_of(box))}
    if "x" in param_by_slot:
        # A post's width is not the author's to draw.
        values.pop("width", None)
    for slot, name in param_by_slot.items():
        if slot in values:
            params[name] = values[slot]

    is_box = len(points) == len(box.outline) and not is_turned and set(points) == set(box.outline)
    follows_points = is_path or bool(param_by_slot.keys() & {"outline", "line", "start", "radius"})
    is_exact = is_box or follows_points or "angle" in params or element.outline.kind is not OutlineKind.AREA
    return params, is_exact or not param_by_slot


def is_offset(spec: BlockSpec, param_name: str) -> bool:
    """Return whether a parameter's points are offsets from where the block is drawn."""
    return param_name in (_bound_params(spec, "path").get("path"), _bound_params(spec, "slide").get("by"))


def format_offsets(points: Sequence[Point]) -> list[list[str]]:
    """Return the points after the first, as offsets from the first."""
    start_x, start_y = points[0]
    return format_points([(x - start_x, y - start_y) for x, y in points[1:]])


def base_of(box: Box) -> Point:
    return box.middle[0], box.y0


def _bound_params(spec: BlockSpec, behaviour_name: str) -> dict[str, str]:
    """Return the parameter that is bound to each slot of one of the block's behaviours."""
    for binding in spec.behaviours:
        if binding.use == behaviour_name:
            return dict(binding.params)
    return {}


def _box_around(middle: Point, size: tuple[int, int]) -> Box:
    left = middle[0] - size[0] // 2
    bottom = middle[1] - size[1] // 2
    return Box(left, bottom, left + size[0], bottom + size[1])


def _read_edges(box: Box, points: Sequence[Point]) -> dict[str, Any]:
    """Return the values for the slots of a box, a post, a bar, a line and a polygon."""
    values = format_edges(box)
    values["x"] = format_length(box.middle[0])
    values["line"] = values["outline"] = format_points(points)
    start, end = points[0], points[-1]
    if set(points) == set(box.outline) and box.width and box.height:
        # A bar runs along the middle of a rectangle, the long way.
        x, y = box.middle
        if box.width >= box.height:
            start, end = (box.x0, y), (box.x1, y)
        else:
            start, end = (x, box.y1), (x, box.y0)
    values["start"] = format_point(start)
    if end != start:
        values["end"] = format_point(end)
    return values


def _read_size(box: Box) -> dict[str, Any]:
    """Return the slots for a size. A point has none, so its block keeps the defaults."""
    values = {}
    if box.width:
        values["width"] = format_length(box.width)
    if box.height:
        values["height"] = format_length(box.height)
    if box.width and box.height:
        values["radius"] = format_length(max(box.width, box.height) // 2)
    return values
