"""The box that a block never leaves, however it is driven."""

from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.maps.mechanisms.movers import slide_end, waypoints
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point, distance


def reach_of(block: StaticBlock, definition: MapDefinition) -> Box:
    """Return a box that holds a block in every pose that it can take."""
    bounds = block.shape.bounds
    if block.motion == "path":
        return _moved_through(bounds, waypoints(block.slots["path"]))
    if block.motion in ("spin", "swing", "tilt"):
        return _turned_any_way(block)
    if block.motion == "slide":
        end = slide_end(block)
        if end.angle:
            bounds = _turned_any_way(block)
        return _moved_through(bounds, [(0, 0), (end.dx, end.dy)])
    if block.motion == "rise":
        return bounds._replace(y1=max(bounds.y1, block.slots["rise"]["to"]))
    if block.motion == "drop":
        return bounds._replace(y0=min(bounds.y0, definition.frame.y0 - 2 * bounds.height))
    return bounds


def _moved_through(box: Box, offsets: list[Point]) -> Box:
    """Return the box around all the places that a box is moved to."""
    return bounds_of(box.moved(dx, dy).outline for dx, dy in offsets)


def _turned_any_way(block: StaticBlock) -> Box:
    """Return the box around the circle that a block sweeps about its pivot."""
    radius = distance(block.pivot, block.shape.bounds.middle) + block.shape.radius
    return Box(*block.pivot, *block.pivot).grown(radius + 2)
