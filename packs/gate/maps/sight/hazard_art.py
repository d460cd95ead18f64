"""Recognises art that stands in for a hazard. An author may make a hazard see-through, and draw it another way."""

from collections.abc import Iterator
from functools import cached_property

from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.spatial_index import SpatialIndex
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.canvas import FULL, colour_difference
from packs.gate.maps.sight.scenery import Scenery
from packs.preview.textures import sprite_image
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.values import resolve

# Art that reaches further than this from a hazard is scenery, and tells a player nothing about it.
_MARGIN = 1000


class HazardArt:
    """The shapes and images of a map, all showing: art for a hazard may be wired to show only while that is on."""

    def __init__(self, scenery: Scenery) -> None:
        self._scenery = scenery
        self._cover = ArtCover(scenery, {})

    def shows(self, hazard: MoverPositions, x: int, y: int) -> bool:
        """Return whether art of about a hazard's size is at a point, and stands out from what is above it."""
        if len(hazard.stops) > 1:
            return False
        around = hazard.bounds.grown(_MARGIN)
        for art in self._bounds.within(Box(x, y, x, y)):
            if around.contains(art.x0, art.y0) and around.contains(art.x1, art.y1):
                here = self._cover.colour_of_art(x, y)
                above = self._cover.colour_of_art(x, around.y1 + _MARGIN // 2)
                difference = colour_difference(here, above) * PLAIN_ONE // FULL
                return difference >= self._scenery.limits["hazardDifference"]
        return False

    @cached_property
    def _bounds(self) -> SpatialIndex[Box]:
        entries = [(bounds, bounds) for bounds in _find_art_bounds(self._scenery)]
        return SpatialIndex(entries, self._scenery.budget)


def _find_art_bounds(scenery: Scenery) -> Iterator[Box]:
    """Yield the bounds of each shape and image that stays put in the map."""
    for layer in scenery.back_art + scenery.front_art:
        if layer.parallax:
            continue
        panel = layer.block.behaviour("panel")
        if panel:
            yield bounds_of([resolve(panel.slots["points"], scenery.env)])
        mural = layer.block.behaviour("mural")
        if mural:
            slots = resolve(mural.slots, scenery.env)
            image = sprite_image(scenery.model.content.asset(slots["image"]).data)
            half_width = slots["width"] // 2
            half_height = (slots["height"] or slots["width"] * image.height // image.width) // 2
            yield Box(-half_width, -half_height, half_width, half_height).moved(*slots["at"])
