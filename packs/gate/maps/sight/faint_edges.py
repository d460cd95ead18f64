"""Measures how well the edges of solids show in the painted picture, with its images, textures and tiles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from PIL import Image, ImageFilter

from packs.analysis.rounding import ceil_div
from packs.analysis.spatial_index import SpatialIndex
from packs.base.units import PLAIN_ONE
from packs.gate.maps.luminance import luminance, ratio_of
from packs.gate.maps.sight.art_layers import ArtLayer, ArtLook
from packs.gate.maps.sight.canvas import Canvas
from packs.gate.maps.sight.layers import Look
from packs.gate.maps.sight.neighbours import join_neighbours
from packs.gate.maps.sight.part_changes import pose_in_frame
from packs.gate.maps.sight.scenery import Looks, Scenery
from packs.preview.geometry import scene_point
from packs.preview.maps.blocks import Depth, depth_of
from packs.preview.scene import Group, Polygon, Shape
from packs.runtime.maps.geometry import Box, Slab, bounds_of
from packs.runtime.maps.shapes import Shape as Outlines
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point

_PIXEL_LENGTH = 125
# The map is painted in squares with this side, and only where it has edges.
_SQUARE = 16_000
_SQUARE_MARGIN = 1000
_SPACING = 375
# Art seldom follows an edge exactly, so the colours are read at these distances inside it and outside it.
_INSIDE = (62, 187, 312)
_OUTSIDE = (187, 437)
_UP, _LEFT, _RIGHT, _DOWN = (0, 1), (-1, 0), (1, 0), (0, -1)
# A solid is judged by the first of these that is open: its top, or else its sides, or else its underside.
_SIDES_IN_TURN = ((_UP,), (_LEFT, _RIGHT), (_DOWN,))
# The places along an edge are joined on a grid with this spacing.
_JOINING_GRID = 500
_STEPS_PER_PLACE = 30


class _Place(NamedTuple):
    """A point on an edge, and the direction that leads out of the solid."""

    x: int
    y: int
    outwards: Point

    def moved_out(self, length: int) -> Point:
        return self.x + self.outwards[0] * length, self.y + self.outwards[1] * length

    @property
    def square(self) -> tuple[int, int]:
        return self.x // _SQUARE, self.y // _SQUARE


class Faintness(NamedTuple):
    """The stretch of a solid's edge that shows least, and the contrast that most of it stays under."""

    ratio: int
    bounds: Box


class Edges:
    """The edges of a map's solids. A solid that moves is judged at rest, with its art."""

    def __init__(self, scenery: Scenery, solids: Sequence[StaticBlock]) -> None:
        self._scenery = scenery
        self._shapes: dict[StaticBlock, Outlines] = {}
        for solid in solids:
            self._shapes[solid] = solid.shape_at(pose_in_frame(scenery.parts[solid.id], scenery.model.frame))
        self._solids = SpatialIndex(
            [(shape.bounds, solid) for solid, shape in self._shapes.items()], scenery.budget
        )
        # The game draws ornaments and weather its own way, so they cannot be relied on to show an edge.
        self.art = [
            layer for layer in scenery.art if not any(map(layer.block.behaviour, ("ornaments", "weather")))
        ]
        self._stretches: dict[StaticBlock, list[list[_Place]]] = {}
        self._squares: dict[tuple[object, ...], _Square] = {}

    def art_near(self, solid: StaticBlock) -> list[ArtLayer]:
        """Return the art that may be on a solid or just outside it."""
        return self._art_index.within(self._shapes[solid].bounds.grown(max(_OUTSIDE)))

    def faintest(self, solids: Sequence[StaticBlock], looks: Looks) -> dict[StaticBlock, Faintness]:
        """Return the faintest part of each solid that has an open edge."""
        squares: dict[tuple[int, int], _Square] = {}
        results = {}
        for solid in solids:
            parts: list[Faintness] = []
            for stretch in self._open_stretches(solid):
                for place in stretch:
                    if place.square not in squares:
                        squares[place.square] = self._square(place.square, looks)
                ratios = [squares[place.square].contrast_at(place) for place in stretch]
                parts += self._faint_parts(stretch, ratios)
            if parts:
                results[solid] = min(parts)
        return results

    def _faint_parts(self, stretch: Sequence[_Place], ratios: Sequence[int]) -> Iterator[Faintness]:
        """Yield the contrast that half of a stretch reaches, and the best in its faintest part of `hiddenLength`."""
        self._scenery.budget.spend(len(stretch))
        yield Faintness(sorted(ratios)[len(ratios) // 2], _bounds_of(stretch))
        count = self._scenery.limits["hiddenLength"] // _SPACING + 2
        starts = range(len(stretch) - count + 1)
        if starts:
            start = min(starts, key=lambda start: max(ratios[start : start + count]))
            yield Faintness(max(ratios[start : start + count]), _bounds_of(stretch[start : start + count]))

    def _open_stretches(self, solid: StaticBlock) -> list[list[_Place]]:
        """Return the places along each unbroken stretch of the edge that a solid is judged by."""
        if solid not in self._stretches:
            places_by_cell = defaultdict(list)
            for place in self._open_places(self._shapes[solid]):
                places_by_cell[place.x // _JOINING_GRID, place.y // _JOINING_GRID].append(place)
            self._stretches[solid] = [sorted(chain(*group)) for group in join_neighbours(places_by_cell)]
        return self._stretches[solid]

    def _open_places(self, shape: Outlines) -> list[_Place]:
        """Return the places on the first side of a shape that has open air beside it."""
        frame = self._scenery.model.frame
        for sides in _SIDES_IN_TURN:
            places = []
            for slab, side in product(shape.slabs + shape.ledge_slabs, sides):
                for place in _places_along(slab, side):
                    self._scenery.budget.spend(_STEPS_PER_PLACE)
                    outside = place.moved_out(min(_OUTSIDE))
                    is_in_frame = frame.contains(place.x, place.y) and frame.contains(*outside)
                    if is_in_frame and not self._is_solid(*outside):
                        places.append(place)
            if places:
                return places
        return []

    def _is_solid(self, x: int, y: int) -> bool:
        spot = Box(x, y, x, y).grown(1)
        return any(self._shapes[solid].overlaps(spot) for solid in self._solids.around(x, y))

    @cached_property
    def _art_index(self) -> SpatialIndex[ArtLayer]:
        return SpatialIndex([(layer.resting_bounds, layer) for layer in self.art], self._scenery.budget)

    def _square(self, square: tuple[int, int], looks: Looks) -> "_Square":
        """Return the picture of one square. It is painted again only if some art in it looks different."""
        left = square[0] * _SQUARE
        bottom = square[1] * _SQUARE
        area = Box(left, bottom, left + _SQUARE, bottom + _SQUARE).grown(_SQUARE_MARGIN)
        nearby = set(self._art_index.within(area))
        art = {}
        for layer in self.art:
            if layer in nearby:
                art[layer] = _at_rest(layer, looks.get(layer, layer.strongest))
        key = (square, *art.values())
        if key not in self._squares:
            canvas = Canvas(
                area, pixel_length=_PIXEL_LENGTH, max_pixels=area.width**2, budget=self._scenery.budget
            )
            picture = canvas.paint_overlay(self._draw(area, art)).laid_over(self._scenery.sky_in(canvas))
            self._squares[key] = _Square(canvas, picture)
        return self._squares[key]

    def _draw(self, area: Box, art: Mapping[ArtLayer, Look]) -> list[Shape]:
        """Draw the solids in flat colours, and the art as a camera on the area sees it."""
        scenery = self._scenery
        layers: dict[Depth, list[Shape]] = defaultdict(list)
        for solid in self._solids.within(area):
            if solid.id in scenery.textured_ids:
                continue
            shape = self._shapes[solid]
            for outline in shape.outlines + shape.ledges:
                if bounds_of([outline]).overlaps(area):
                    polygon = Polygon(tuple(map(scene_point, outline)), scenery.ground.colour(solid))
                    layers[depth_of(solid)].append(polygon)
        pan_x, pan_y = scenery.pan_to(area)
        for layer, look in art.items():
            if look is not None:
                shift = scene_point(
                    (pan_x * layer.parallax // PLAIN_ONE, pan_y * layer.parallax // PLAIN_ONE)
                )
                layers[layer.depth].append(Group(tuple(layer.draw(look, area)), shift))
        return [shape for depth in Depth for shape in layers[depth]]


class _Square:
    """The picture of one square of a map."""

    def __init__(self, canvas: Canvas, picture: Image.Image) -> None:
        self._canvas = canvas
        # Each colour is a mean along the edge, so that a speck is not taken for one.
        self._along_rows = picture.filter(ImageFilter.BoxBlur((1, 0))).tobytes()
        self._along_columns = picture.filter(ImageFilter.BoxBlur((0, 1))).tobytes()
        self._contrasts: dict[_Place, int] = {}

    def contrast_at(self, place: _Place) -> int:
        """Return the best contrast between a colour just inside an edge and one just outside it."""
        if place not in self._contrasts:
            self._canvas.budget.spend(_STEPS_PER_PLACE)
            inside = [self._light_at(place, -length) for length in _INSIDE]
            outside = [self._light_at(place, length) for length in _OUTSIDE]
            self._contrasts[place] = max(
                ratio_of(min(inside), max(outside)), ratio_of(max(inside), min(outside))
            )
        return self._contrasts[place]

    def _light_at(self, place: _Place, length: int) -> int:
        """Return the luminance at a distance out from an edge. A negative distance is inside the solid."""
        pixels = self._along_columns
        if place.outwards in (_UP, _DOWN):
            pixels = self._along_rows
        column, row = self._canvas.pixel_at(*place.moved_out(length))
        start = 3 * (row * self._canvas.size[0] + column)
        return luminance(pixels[start : start + 3])


def _at_rest(layer: ArtLayer, look: Look) -> Look:
    """Return a look as it is while the layer's part is there and at rest."""
    held = layer.held(look, pose=True, frames=False)
    if held is None:
        return None
    return ArtLook(*held)._replace(is_on=True, is_present=True)


def _places_along(slab: Slab, side: Point) -> Iterator[_Place]:
    """Yield evenly spaced places along one side of a slab."""
    if side in (_UP, _DOWN):
        height_at = slab.top if side == _UP else slab.bottom
        for x in _spread(slab.x0, slab.x1):
            yield _Place(x, height_at(x), side)
        return
    x = slab.x0 if side == _LEFT else slab.x1
    for y in _spread(slab.bottom(x), slab.top(x)):
        yield _Place(x, y, side)


def _spread(start: int, end: int) -> list[int]:
    """Return the middle of each of the equal pieces that a line is cut into."""
    count = ceil_div(end - start, _SPACING)
    return [start + (end - start) * (2 * index + 1) // (2 * count) for index in range(count)]


def _bounds_of(places: Sequence[_Place]) -> Box:
    return bounds_of([[(place.x, place.y) for place in places]])
