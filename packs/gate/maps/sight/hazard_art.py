"""Recognises art that stands in for a hazard. An author may make a hazard see-through, and draw it another way."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any

from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.spatial_index import SpatialIndex
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.art_layers import ArtLayer, ArtLook
from packs.gate.maps.sight.canvas import FULL, Canvas, Overlay, colour_difference
from packs.gate.maps.sight.scenery import Looks, Scenery
from packs.model.tile_rows import read_rows
from packs.preview.scene import Shape
from packs.runtime.maps.art import cell_size
from packs.runtime.maps.geometry import REST, Box, Pose, carried
from packs.runtime.values import resolve

# Art that reaches further than this from a hazard is scenery, and tells a player nothing about it.
_MARGIN = 1000
_PIXEL_LENGTH = 60
_MAX_PIXELS = 10_000


class HazardArt:
    """The art of a map that stays put, all showing: art for a hazard may be wired to show only while that is on."""

    def __init__(self, scenery: Scenery, hazards: Sequence[MoverPositions]) -> None:
        self._scenery = scenery
        self._hazards = hazards
        self._cover = ArtCover.of(scenery, {})
        self._fixed_art = [layer for layer in scenery.art if not layer.parallax and not layer.part]

    def shows(self, hazard: MoverPositions, x: int, y: int) -> bool:
        """Return whether a hazard's own tile, or art of about its size, is at a point and stands out from above it."""
        if len(hazard.stops) > 1:
            return False
        around = hazard.bounds.grown(_MARGIN)
        fits = any(_is_inside(art, around) for art in self._bounds.within(Box(x, y, x, y)))
        if not fits and not any(tiles.marks_a_hazard(x, y) for tiles in self._tile_layers):
            return False
        here = self._cover.colour_of_art(x, y)
        above = self._cover.colour_of_art(x, around.y1 + _MARGIN // 2)
        difference = colour_difference(here, above) * PLAIN_ONE // FULL
        return difference >= self._scenery.limits["hazardDifference"]

    @cached_property
    def _bounds(self) -> SpatialIndex[Box]:
        """The bounds of each shape and image."""
        entries = []
        for layer in self._fixed_art:
            if any(map(layer.block.behaviour, ("panel", "mural", "circle"))):
                entries.append((layer.written_bounds, layer.written_bounds))
        return SpatialIndex(entries, self._scenery.budget)

    @cached_property
    def _tile_layers(self) -> list["_HazardTiles"]:
        layers = []
        for layer in self._fixed_art:
            tiling = layer.block.behaviour("tiling")
            if tiling:
                layers.append(
                    _HazardTiles(resolve(tiling.slots, self._scenery.env), self._hazards, self._scenery)
                )
        return layers


class _HazardTiles:
    """The tiles of one layer that mean danger. A tile does if at least half of its uses are on hazards."""

    def __init__(self, slots: Mapping[str, Any], hazards: Sequence[MoverPositions], scenery: Scenery) -> None:
        self._corner = slots["at"]
        self._cell_size = cell_size(slots)
        # By column and row, from the bottom left.
        self._tiles: dict[tuple[int, int], int] = {}
        for row, cells in enumerate(reversed(read_rows(slots["rows"]))):
            scenery.budget.spend(len(cells))
            self._tiles.update({(column, row): cell.tile for column, cell in enumerate(cells) if cell})

        on_hazards: set[tuple[int, int]] = set()
        for hazard in hazards:
            bounds = hazard.bounds
            left, bottom = self._place_of(bounds.x0, bounds.y0)
            right, top = self._place_of(bounds.x1 - 1, bounds.y1 - 1)
            scenery.budget.spend((right - left + 1) * (top - bottom + 1))
            on_hazards.update(self._tiles.keys() & product(range(left, right + 1), range(bottom, top + 1)))
        uses = Counter(self._tiles.values())
        uses_on_hazards = Counter(self._tiles[place] for place in on_hazards)
        self._hazard_tiles = {tile for tile, count in uses_on_hazards.items() if 2 * count >= uses[tile]}

    def marks_a_hazard(self, x: int, y: int) -> bool:
        return self._tiles.get(self._place_of(x, y)) in self._hazard_tiles

    def _place_of(self, x: int, y: int) -> tuple[int, int]:
        return (x - self._corner[0]) // self._cell_size[0], (y - self._corner[1]) // self._cell_size[1]


class CarriedArt:
    """The texture of one hazard and the art that rides on it, which go wherever it goes."""

    def __init__(self, hazard: MoverPositions, scenery: Scenery) -> None:
        self._hazard = hazard
        self._scenery = scenery
        layers = [layer for layer in scenery.art if layer.part is hazard]
        around = hazard.block.shape.bounds.grown(_MARGIN)
        # The art that is the hazard's look, and the art that is too large to tell a player where the hazard is.
        self.fitting = [layer for layer in layers if _is_inside(layer.written_bounds, around)]
        self.oversized = [layer for layer in layers if layer not in self.fitting]
        self._overlays: dict[tuple[Any, ...], tuple[Canvas, Overlay]] = {}

    def seen_over(
        self,
        layers: Sequence[ArtLayer],
        looks: Looks,
        pose: Pose,
        point: tuple[int, int],
        behind: Sequence[int],
    ) -> tuple[Sequence[int], int]:
        """Return the colour that some of the layers leave at a point, and their opacity there as a share.

        The hazard is in `pose`, and `behind` is the colour under the layers.
        """
        if not layers:
            return behind, 0
        canvas, overlay = self._overlay(layers, looks, pose.rise)
        x, y = carried(point, pose._replace(rise=0), REST, self._hazard.block.pivot)
        on_black = canvas.colour_at(overlay.on_black, x, y)
        through = canvas.colour_at(overlay.transparency, x, y)
        colour = [on_black[index] + behind[index] * through[index] // FULL for index in range(len(on_black))]
        return colour, PLAIN_ONE - max(through) * PLAIN_ONE // FULL

    def _overlay(self, layers: Sequence[ArtLayer], looks: Looks, rise: int) -> tuple[Canvas, Overlay]:
        """Paint layers where the hazard is written, as they are while it is on."""
        own_looks = []
        for layer in layers:
            numbers, frames, *_ = looks.get(layer) or layer.samples[0]
            own_looks.append((layer, ArtLook(numbers, frames, Pose(rise=rise))))
        key = tuple(own_looks)
        if key not in self._overlays:
            area = self._hazard.block.shape_at(Pose(rise=rise)).bounds
            canvas = Canvas(
                area.grown(1), pixel_length=_PIXEL_LENGTH, max_pixels=_MAX_PIXELS, budget=self._scenery.budget
            )
            shapes: list[Shape] = []
            for layer, look in own_looks:
                shapes += layer.draw(look, None)
            self._overlays[key] = canvas, canvas.paint_overlay(shapes)
        return self._overlays[key]


def _is_inside(inner: Box, outer: Box) -> bool:
    return outer.contains(inner.x0, inner.y0) and outer.contains(inner.x1, inner.y1)
