"""Solid ground: a fill, a texture, and a trim where it can be stood on.

Textures are laid on one grid for the whole map, so that solids which touch read as one mass.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from packs.analysis.background import Setting
from packs.analysis.map_model import MapModel
from packs.analysis.spatial_index import SpatialIndex
from packs.analysis.step_budget import Budget
from packs.preview.colours import Colour, darken, fade, is_light, lighten, mix
from packs.preview.geometry import bounds, cut_to, scene_point
from packs.preview.maps.measures import metres, noise
from packs.preview.scene import Gradient, Paint, Point, Polygon, Shape
from packs.runtime.maps.geometry import Box, Outline, Slab, bounds_of
from packs.runtime.maps.static_block import StaticBlock


@dataclass(frozen=True, slots=True)
class _Material:
    # How the map's ground colour leans, and the trim that replaces the map's.
    tint: Colour | None
    trim: Colour | None
    # Its texture is staggered blocks of this size in metres, of which a share is drawn.
    width: float
    height: float
    share: float
    opacity: float = 1


_MATERIALS = {
    "stone": _Material(None, None, 1, 0.5, 0.62),
    "metal": _Material("#66758f", "#c9d6ea", 1.5, 1, 1),
    "wood": _Material("#8a5127", "#dda463", 2, 0.25, 1),
    "grass": _Material("#5e3d24", "#7ed147", 0.4, 0.25, 0.12),
    "sand": _Material("#b5803f", "#f7d890", 1.6, 0.16, 0.2),
    "ice": _Material("#4aa0e0", "#eefaff", 0.5, 1.2, 0.4),
    "glass": _Material("#7fd8e0", "#e0ffff", 1, 2, 1, opacity=0.6),
}
_TRIM_DEPTH, _SHADOW_DEPTH = 110, 190
_DARK_DEPTH = 4
# Past this many blocks a map's textures are enlarged, and past twice as many they are left out.
_MAX_BLOCKS = 1200


class Ground:
    def __init__(self, model: MapModel, setting: Setting) -> None:
        self._setting = setting
        bodies = model.having("body")
        fixed = [slab for body in bodies if _is_fixed(body) for slab in body.shape.slabs]
        self._fixed = SpatialIndex(((bounds_of([_corners(slab)]), slab) for slab in fixed), Budget())
        area = sum(map(_area, (slab for body in bodies for slab in _slabs(body))))
        self._coarseness = max(1, math.sqrt(2 * area / _MAX_BLOCKS))
        self._blocks_left = 2 * _MAX_BLOCKS
        self._daylight = metres(min((spawn.y for spawn in model.spawns), default=model.frame.y0))
        self._drawn: dict[str, tuple[Shape, ...]] = {}

    def shapes(self, block: StaticBlock) -> tuple[Shape, ...]:
        """As the fixture is written, before any motion."""
        if block.id not in self._drawn:
            self._drawn[block.id] = tuple(self._draw(block))
        return self._drawn[block.id]

    def colour(self, block: StaticBlock) -> Colour:
        shape, ground = block.slots["shape"], self._setting.ground
        tint = _MATERIALS.get(shape["material"], _MATERIALS["stone"]).tint
        return shape["colour"] or mix(ground, tint or ground, 0.45)

    def is_at(self, x: int, y: int) -> bool:
        return any(slab.overlaps(Box(x, y, x, y).grown(1)) for slab in self._fixed.around(x, y))

    def _draw(self, block: StaticBlock) -> Iterator[Shape]:
        shape = block.slots["shape"]
        material = _MATERIALS.get(shape["material"], _MATERIALS["stone"])
        colour = self.colour(block)
        trim = material.trim or (lighten(colour, 0.4) if shape["colour"] else self._setting.trim)
        for outline in block.shape.outlines + block.shape.ledges:
            points = tuple(map(scene_point, outline))
            yield Polygon(points, self._fill(fade(colour, material.opacity), points))
        for slab in _slabs(block):
            yield from self._texture(slab, material, colour)
        for slab in _slabs(block):
            for x0, x1 in self._open_stretches(slab) if _is_fixed(block) else [(slab.x0, slab.x1)]:
                yield _band(slab, x0, x1, _SHADOW_DEPTH, darken(colour, 0.3))
                yield _band(slab, x0, x1, _TRIM_DEPTH, trim)

    def _shaded(self, colour: Colour, y: float) -> Colour:
        """Ground darkens with its depth below the lowest spawn."""
        return darken(colour, 0.45 * min(1, max(0, self._daylight - y) / _DARK_DEPTH))

    def _fill(self, colour: Colour, points: Sequence[Point]) -> Paint:
        _, bottom, _, top = bounds(points)
        shades = tuple(self._shaded(colour, top + (bottom - top) * step / 8) for step in range(9))
        return shades[0] if shades[0] == shades[-1] else Gradient(shades)

    def _texture(self, slab: Slab, material: _Material, colour: Colour) -> Iterator[Shape]:
        outline = list(map(scene_point, _corners(slab)))
        x0, y0, x1, y1 = bounds(outline)
        width, height, joint = (size * self._coarseness for size in (material.width, material.height, 0.03))
        contrast = 1.4 if is_light(colour) else 1
        columns = range(math.floor(x0 / width) - 1, math.ceil(x1 / width))
        for row, column in product(range(math.floor(y0 / height), math.ceil(y1 / height)), columns):
            if self._blocks_left <= 0:
                return
            if noise(column, row) < material.share:
                x, y = (column + row % 2 / 2) * width, row * height
                block = cut_to(outline, x + joint, y + joint, x + width - joint, y + height - joint)
                lit = lighten(colour, contrast * (0.04 + 0.07 * noise(row, column + 0.5)))
                self._blocks_left -= 1
                yield Polygon(tuple(block), self._shaded(lit, y + height / 2))

    def _open_stretches(self, slab: Slab) -> Iterator[tuple[int, int]]:
        """The parts of a slab's top that no fixed ground lies on."""
        top = Box(slab.x0, min(slab.top0, slab.top1), slab.x1, max(slab.top0, slab.top1) + 1)
        start = slab.x0
        for x0, x1 in sorted(_covered(slab, self._fixed.within(top))):
            if x0 > start:
                yield start, x0
            start = max(start, x1)
        if start < slab.x1:
            yield start, slab.x1


def _is_fixed(block: StaticBlock) -> bool:
    return "shape" in block.slots and block.slots["shape"]["style"] == "ground" and not block.motion


def _slabs(block: StaticBlock) -> tuple[Slab, ...]:
    return block.shape.slabs + block.shape.ledge_slabs


def _corners(slab: Slab) -> Outline:
    return (slab.x0, slab.bottom0), (slab.x1, slab.bottom1), (slab.x1, slab.top1), (slab.x0, slab.top0)


def _area(slab: Slab) -> float:
    return metres(slab.x1 - slab.x0) * metres(slab.top0 + slab.top1 - slab.bottom0 - slab.bottom1) / 2


def _covered(slab: Slab, others: Iterable[Slab]) -> Iterator[tuple[int, int]]:
    for other in others:
        if other.x0 < slab.x1 and slab.x0 < other.x1:
            x0, x1 = max(slab.x0, other.x0), min(slab.x1, other.x1)
            middle = (x0 + x1) // 2
            if other.bottom(middle) <= slab.top(middle) + 1 < other.top(middle):
                yield x0, x1


def _band(slab: Slab, x0: int, x1: int, depth: int, colour: Colour) -> Polygon:
    """Along the top, and never deeper than the slab, which may come to a point."""
    xs = x1, max(x0, x1 - depth), min(x1, x0 + depth), x0
    under = [(x, max(slab.top(x) - depth, slab.bottom(x))) for x in xs]
    return Polygon(tuple(map(scene_point, ((x0, slab.top(x0)), (x1, slab.top(x1)), *under))), colour)
