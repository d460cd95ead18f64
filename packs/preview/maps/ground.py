"""Solid ground: a fill, a texture, and a trim where it can be stood on.

Textures are laid on one grid for the whole map, so that solids which touch read as one mass.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from packs.preview.colours import Colour, darken, fade, is_light, lighten, mix
from packs.preview.geometry import bounds, cut_to
from packs.preview.maps.measures import metres, noise, place
from packs.preview.scene import Polygon, Shape
from packs.sim.maps.fixture import Fixture
from packs.sim.maps.geometry import Box, Slab
from packs.sim.maps.layout import Layout
from packs.sim.scenery import Setting


@dataclass(frozen=True, slots=True)
class _Material:
    # How the map's ground colour leans, and the trim that replaces the map's.
    tint: Colour | None
    trim: Colour | None
    # Its texture is staggered blocks of this size in metres, of which a share is drawn.
    width: float
    height: float
    share: float


_MATERIALS = {
    "stone": _Material(None, None, 1, 0.5, 0.62),
    "metal": _Material("#66758f", "#c9d6ea", 1.5, 1, 1),
    "wood": _Material("#8a5127", "#dda463", 2, 0.25, 1),
    "grass": _Material("#5e3d24", "#7ed147", 0.4, 0.25, 0.12),
    "sand": _Material("#b5803f", "#f7d890", 1.6, 0.16, 0.2),
    "ice": _Material("#4aa0e0", "#eefaff", 0.5, 1.2, 0.4),
    "glass": _Material("#7fd8e0", "#e0ffff", 1, 2, 1),
}
_TRIM_DEPTH, _SHADOW_DEPTH = 110, 190
# Past this many blocks a map's textures are enlarged, and past twice as many they are left out.
_MOST_BLOCKS = 1200
_MOST_NEIGHBOURS = 64


class Ground:
    def __init__(self, layout: Layout, setting: Setting) -> None:
        self._layout, self._setting = layout, setting
        slabs = (slab for fixture in layout.having("body") for slab in _slabs(fixture))
        area = sum(metres(s.x1 - s.x0) * metres(s.top0 + s.top1 - s.bottom0 - s.bottom1) / 2 for s in slabs)
        self._coarseness = max(1, math.sqrt(2 * area / _MOST_BLOCKS))
        self._blocks_left = 2 * _MOST_BLOCKS
        self._drawn: dict[str, tuple[Shape, ...]] = {}

    def shapes(self, fixture: Fixture) -> tuple[Shape, ...]:
        """As the fixture is written, before any motion."""
        if fixture.id not in self._drawn:
            self._drawn[fixture.id] = tuple(self._draw(fixture))
        return self._drawn[fixture.id]

    def is_at(self, x: int, y: int) -> bool:
        spot = Box(x, y, x, y).grown(1)
        return any(fixture.form.overlaps(spot) for fixture in self._layout.bodies.around(x, y))

    def _draw(self, fixture: Fixture) -> Iterator[Shape]:
        shape = fixture.slots["shape"]
        material = _MATERIALS.get(shape["material"], _MATERIALS["stone"])
        colour = shape["colour"] or mix(self._setting.ground, material.tint or self._setting.ground, 0.45)
        trim = material.trim or (lighten(colour, 0.4) if shape["colour"] else self._setting.trim)
        for outline in fixture.form.outlines + fixture.form.ledges:
            yield Polygon(
                tuple(map(place, outline)), fade(colour, 0.6 if shape["material"] == "glass" else 1)
            )
        for slab in _slabs(fixture):
            yield from self._texture(slab, material, colour)
        for slab in _slabs(fixture):
            for x0, x1 in self._open_stretches(fixture, slab):
                yield _band(slab, x0, x1, _SHADOW_DEPTH, darken(colour, 0.3))
                yield _band(slab, x0, x1, _TRIM_DEPTH, trim)

    def _texture(self, slab: Slab, material: _Material, colour: Colour) -> Iterator[Shape]:
        corners = (slab.x0, slab.bottom0), (slab.x1, slab.bottom1), (slab.x1, slab.top1), (slab.x0, slab.top0)
        outline = list(map(place, corners))
        x0, y0, x1, y1 = bounds(outline)
        width, height, joint = (size * self._coarseness for size in (material.width, material.height, 0.03))
        contrast = 1.8 if is_light(colour) else 1
        columns = range(math.floor(x0 / width) - 1, math.ceil(x1 / width))
        for row, column in product(range(math.floor(y0 / height), math.ceil(y1 / height)), columns):
            if self._blocks_left <= 0:
                return
            if noise(column, row) < material.share:
                left, bottom = (column + row % 2 / 2) * width, row * height
                block = cut_to(
                    outline, left + joint, bottom + joint, left + width - joint, bottom + height - joint
                )
                self._blocks_left -= 1
                if len(block) > 2:
                    yield Polygon(
                        tuple(block), lighten(colour, contrast * (0.04 + 0.07 * noise(row, column + 0.5)))
                    )

    def _open_stretches(self, fixture: Fixture, slab: Slab) -> Iterator[tuple[int, int]]:
        """The parts of a slab's top that no fixed ground lies on."""
        top = Box(slab.x0, min(slab.top0, slab.top1), slab.x1, max(slab.top0, slab.top1) + 1)
        near = [fixture] if fixture.motion else self._layout.bodies.within(top)[:_MOST_NEIGHBOURS]
        fixed = (each for each in near if each is fixture or each.slots["shape"]["style"] == "ground")
        start = slab.x0
        for x0, x1 in sorted(_covered(slab, (other for each in fixed for other in each.form.slabs))):
            if x0 > start:
                yield start, x0
            start = max(start, x1)
        if start < slab.x1:
            yield start, slab.x1


def _slabs(fixture: Fixture) -> tuple[Slab, ...]:
    return fixture.form.slabs + fixture.form.ledge_slabs


def _covered(slab: Slab, others: Iterable[Slab]) -> Iterator[tuple[int, int]]:
    for other in others:
        if other.x0 < slab.x1 and slab.x0 < other.x1:
            x0, x1 = max(slab.x0, other.x0), min(slab.x1, other.x1)
            middle = (x0 + x1) // 2
            if other.bottom(middle) <= slab.top(middle) + 1 < other.top(middle):
                yield x0, x1


def _band(slab: Slab, x0: int, x1: int, depth: int, colour: Colour) -> Polygon:
    under = [(x, max(slab.top(x) - depth, slab.bottom(x))) for x in (x1, min(x1, x0 + depth), x0)]
    under.insert(1, (x := max(x0, x1 - depth), max(slab.top(x) - depth, slab.bottom(x))))
    return Polygon(tuple(map(place, ((x0, slab.top(x0)), (x1, slab.top(x1)), *under))), colour)
