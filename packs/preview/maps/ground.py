"""Draws solid ground: a fill, a texture, and a trim where a fighter can stand.

Textures are laid on one grid for the whole map, so that solids which touch look like one mass.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from packs.analysis.background import Setting
from packs.analysis.map_model import MapModel
from packs.analysis.spatial_index import SpatialIndex
from packs.analysis.step_budget import Budget
from packs.preview.colours import Colour, darken, fade, is_light, lighten, mix
from packs.preview.geometry import bounds, clip_polygon, scene_point
from packs.preview.maps.measures import clamp, metres, noise
from packs.preview.scene import Gradient, Paint, Point, Polygon, Shape
from packs.runtime.maps.geometry import Box, Outline, Slab, bounds_of
from packs.runtime.maps.static_block import StaticBlock


@dataclass(frozen=True, slots=True)
class _Material:
    """The colours of a material, and its texture of staggered bricks."""

    # This is mixed into the map's ground colour.
    tint: Colour | None
    # This replaces the map's trim colour.
    trim: Colour | None
    # These are in metres.
    brick_width: float
    brick_height: float
    share_of_bricks_drawn: float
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
_TRIM_DEPTH_MM = 110
_SHADOW_DEPTH_MM = 190
_DARKEST_DEPTH_METRES = 4
_BRICK_JOINT_METRES = 0.03
# A map that needs more bricks than this gets larger ones. After twice as many, the rest are left out.
_MAX_BRICKS = 1200


class Ground:
    """Draws the ground of one map, and keeps each block's shapes for later ticks."""

    def __init__(self, model: MapModel, setting: Setting) -> None:
        self._setting = setting
        fixed_slabs = []
        areas: list[float] = []
        for body in model.having("body"):
            areas += map(_area, _all_slabs(body))
            if _is_fixed_ground(body):
                for slab in body.shape.slabs:
                    fixed_slabs.append((bounds_of([_corners(slab)]), slab))
        self._fixed_slabs = SpatialIndex(fixed_slabs, Budget())
        self._brick_scale = max(1, math.sqrt(2 * sum(areas) / _MAX_BRICKS))
        self._bricks_left = 2 * _MAX_BRICKS
        self._lowest_spawn_y = metres(min((spawn.y for spawn in model.spawns), default=model.frame.y0))
        self._shapes_by_id: dict[str, tuple[Shape, ...]] = {}

    def shapes(self, block: StaticBlock) -> tuple[Shape, ...]:
        """Return a block's shapes where the document puts it, before any motion."""
        if block.id not in self._shapes_by_id:
            self._shapes_by_id[block.id] = tuple(self._draw(block))
        return self._shapes_by_id[block.id]

    def colour(self, block: StaticBlock) -> Colour:
        """Return a block's own colour, or else the map's ground colour tinted by the block's material."""
        own_colour: Colour | None = block.slots["shape"]["colour"]
        if own_colour:
            return own_colour
        ground = self._setting.ground
        return mix(ground, _material(block).tint or ground, 0.45)

    def is_at(self, x: int, y: int) -> bool:
        """Return whether there is fixed ground at a point, given in millimetres."""
        spot = Box(x, y, x, y).grown(1)
        return any(slab.overlaps(spot) for slab in self._fixed_slabs.around(x, y))

    def _draw(self, block: StaticBlock) -> Iterator[Shape]:
        """Draw a block's fill, then its texture, then its trim."""
        material = _material(block)
        colour = self.colour(block)
        for outline in block.shape.outlines + block.shape.ledges:
            points = tuple(map(scene_point, outline))
            yield Polygon(points, self._fill(fade(colour, material.opacity), points))
        for slab in _all_slabs(block):
            yield from self._draw_bricks(slab, material, colour)
        trim = self._trim_colour(block)
        for slab in _all_slabs(block):
            for x0, x1 in self._find_open_stretches(block, slab):
                yield _draw_top_band(slab, x0, x1, _SHADOW_DEPTH_MM, darken(colour, 0.3))
                yield _draw_top_band(slab, x0, x1, _TRIM_DEPTH_MM, trim)

    def _trim_colour(self, block: StaticBlock) -> Colour:
        """Return the material's trim, or else a lighter shade of the block's own colour, or the map's."""
        material = _material(block)
        if material.trim:
            return material.trim
        if block.slots["shape"]["colour"]:
            return lighten(self.colour(block), 0.4)
        return self._setting.trim

    def _fill(self, colour: Colour, points: Sequence[Point]) -> Paint:
        """Return the paint for an outline: one colour, or a gradient if it darkens with depth."""
        _, bottom, _, top = bounds(points)
        heights = [top + (bottom - top) * step / 8 for step in range(9)]
        shades = tuple(_shade(colour, self._lowest_spawn_y - y) for y in heights)
        if shades[0] == shades[-1]:
            return shades[0]
        return Gradient(shades)

    def _draw_bricks(self, slab: Slab, material: _Material, colour: Colour) -> tuple[Shape, ...]:
        """Draw the texture of a slab, until the map has no bricks left."""
        if self._bricks_left <= 0:
            return ()
        all_bricks = _lay_bricks(slab, material, colour, self._brick_scale, self._lowest_spawn_y)
        bricks = all_bricks[: self._bricks_left]
        self._bricks_left -= len(bricks)
        return bricks

    def _find_open_stretches(self, block: StaticBlock, slab: Slab) -> Iterator[tuple[int, int]]:
        """Yield the ranges of x along a slab's top that no fixed ground lies on.

        The whole top counts as open unless the block is fixed ground too.
        """
        if not _is_fixed_ground(block):
            yield slab.x0, slab.x1
            return
        top = Box(slab.x0, min(slab.top0, slab.top1), slab.x1, max(slab.top0, slab.top1) + 1)
        start = slab.x0
        for x0, x1 in sorted(_find_covered_stretches(slab, self._fixed_slabs.within(top))):
            if x0 > start:
                yield start, x0
            start = max(start, x1)
        if start < slab.x1:
            yield start, slab.x1


# An edit leaves most slabs as they were, and their bricks are most of the work of a scene.
@lru_cache(maxsize=128)
def _lay_bricks(
    slab: Slab, material: _Material, colour: Colour, scale: float, lowest_spawn_y: float
) -> tuple[Shape, ...]:
    """Return the bricks of a slab, up to as many as a whole map may have."""
    outline = list(map(scene_point, _corners(slab)))
    x0, y0, x1, y1 = bounds(outline)
    width = material.brick_width * scale
    height = material.brick_height * scale
    joint = _BRICK_JOINT_METRES * scale
    contrast = 1.0
    if is_light(colour):
        contrast = 1.4
    rows = range(math.floor(y0 / height), math.ceil(y1 / height))
    columns = range(math.floor(x0 / width) - 1, math.ceil(x1 / width))
    bricks: list[Shape] = []
    for row, column in product(rows, columns):
        if len(bricks) == 2 * _MAX_BRICKS:
            break
        if noise(column, row) >= material.share_of_bricks_drawn:
            continue
        # Every other row is shifted by half a brick.
        x = (column + row % 2 / 2) * width
        y = row * height
        brick = clip_polygon(outline, x + joint, y + joint, x + width - joint, y + height - joint)
        brick_colour = lighten(colour, contrast * (0.04 + 0.07 * noise(row, column + 0.5)))
        bricks.append(Polygon(tuple(brick), _shade(brick_colour, lowest_spawn_y - (y + height / 2))))
    return tuple(bricks)


@lru_cache(maxsize=4096)
def _shade(colour: Colour, depth: float) -> Colour:
    """Darken a colour for a depth below the lowest spawn, in metres."""
    return darken(colour, 0.45 * clamp(depth / _DARKEST_DEPTH_METRES, 0, 1))


def _material(block: StaticBlock) -> _Material:
    """Return a block's material. Stone stands in for one that is not known here."""
    return _MATERIALS.get(block.slots["shape"]["material"], _MATERIALS["stone"])


def _is_fixed_ground(block: StaticBlock) -> bool:
    return "shape" in block.slots and block.slots["shape"]["style"] == "ground" and not block.motion


def _all_slabs(block: StaticBlock) -> tuple[Slab, ...]:
    """Return the slabs of a block's solids and of its ledges."""
    return block.shape.slabs + block.shape.ledge_slabs


def _corners(slab: Slab) -> Outline:
    """Return a slab's corners, anticlockwise from the bottom left."""
    return (slab.x0, slab.bottom0), (slab.x1, slab.bottom1), (slab.x1, slab.top1), (slab.x0, slab.top0)


def _area(slab: Slab) -> float:
    """Return a slab's area in square metres."""
    return metres(slab.x1 - slab.x0) * metres(slab.top0 + slab.top1 - slab.bottom0 - slab.bottom1) / 2


def _find_covered_stretches(slab: Slab, others: Iterable[Slab]) -> Iterator[tuple[int, int]]:
    """Yield the ranges of x where other slabs lie on a slab's top."""
    for other in others:
        if other.x0 >= slab.x1 or slab.x0 >= other.x1:
            continue
        x0 = max(slab.x0, other.x0)
        x1 = min(slab.x1, other.x1)
        middle = (x0 + x1) // 2
        if other.bottom(middle) <= slab.top(middle) + 1 < other.top(middle):
            yield x0, x1


def _draw_top_band(slab: Slab, x0: int, x1: int, depth: int, colour: Colour) -> Polygon:
    """Draw a band along a slab's top. It is never deeper than the slab, which may come to a point."""
    points = [(x0, slab.top(x0)), (x1, slab.top(x1))]
    for x in x1, max(x0, x1 - depth), min(x1, x0 + depth), x0:
        points.append((x, max(slab.top(x) - depth, slab.bottom(x))))
    return Polygon(tuple(map(scene_point, points)), colour)
