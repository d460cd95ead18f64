"""How much of a map a screen shows, by the map's camera rules."""

from typing import NamedTuple

from packs.analysis.map_model import MapModel
from packs.analysis.slot_ranges import slot_range
from packs.engine.behaviours import BEHAVIOURS
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point
from packs.runtime.values import Env, resolve

_DEFAULT_HEIGHT: int = BEHAVIOURS["viewpoint"].slots["height"].default
_SCREEN_WIDTH = 16
_SCREEN_HEIGHT = 9


class Views(NamedTuple):
    """The views that players can have of a map."""

    # The size of the closest view, in which anything takes up the largest share of the screen.
    width: int
    height: int
    # All that any view can show. It may be more than the frame.
    area: Box


def find_views(model: MapModel) -> Views:
    """Return the closest view of a map, and all that can be in view."""
    frame = model.frame
    whole_frame_height = max(frame.height, frame.width * _SCREEN_HEIGHT // _SCREEN_WIDTH)
    heights = [whole_frame_height]
    boxes = [frame]
    default_rule_applies = True
    for block, rule in model.content.having("viewpoint"):
        lowest, highest = slot_range(block, "viewpoint", "height", model)
        heights.append(lowest)
        boxes.append(_view_box(resolve(rule.slots["centre"], Env()) or frame.middle, highest))
        if rule.slots["within"] is None:
            default_rule_applies = False
    if default_rule_applies:
        heights.append(_DEFAULT_HEIGHT)
    closest = _view_box(frame.middle, min(heights))
    boxes.append(closest)
    return Views(closest.width, closest.height, bounds_of(box.outline for box in boxes))


def _view_box(centre: Point, height: int) -> Box:
    """Return what a screen shows of the map, given its centre and its height."""
    x, y = centre
    half_width = height * _SCREEN_WIDTH // _SCREEN_HEIGHT // 2
    return Box(x - half_width, y - height // 2, x + half_width, y + height // 2)
