"""Chooses the points at which the gate looks to see whether a hazard shows."""

from collections.abc import Iterator
from typing import NamedTuple

from packs.analysis.map_model import MapModel
from packs.analysis.rounding import ceil_div
from packs.analysis.step_budget import Budget
from packs.base.fixed import clamp
from packs.runtime.maps.geometry import Box, Slab
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point

# A long hazard is judged in sections of about this length, so that one end cannot stand in for the other.
_SECTION_LENGTH = 2000
_SPACING = 250
_MIN_ROWS = 4
_MAX_ROWS = 16
_MAX_COLUMNS = 200
# Players judge a liquid by its surface, so only this much of its depth counts.
_LIQUID_DEPTH = 1000
_STEPS_PER_SAMPLE = 10


class Sample(NamedTuple):
    """A point of a hazard that is in the frame."""

    x: int
    y: int
    # The solid that it is inside, if any.
    ground: StaticBlock | None


def sample_sections(shape: Shape, model: MapModel, budget: Budget, *, is_liquid: bool) -> list[list[Sample]]:
    """Return the samples of each section of a hazard's shape, or nothing if no fighter could touch it.

    Samples that are inside the ground are used only for a hazard that barely sticks out of it.
    """
    clip = _intersection(shape.bounds, model.frame)
    if is_liquid:
        clip = clip._replace(y0=max(clip.y0, clip.y1 - _LIQUID_DEPTH))
    samples: list[Sample] = []
    for slab in shape.slabs:
        samples += _sample_slab(slab, clip, model, budget)
    in_the_open = [sample for sample in samples if not sample.ground]
    if not in_the_open and not find_jutting_corners(shape, model):
        return []

    length = max(clip.width, clip.height, 1)
    section_count = max(length // _SECTION_LENGTH, 1)
    sections: list[list[Sample]] = [[] for _ in range(section_count)]
    for sample in in_the_open or samples:
        along = sample.x - clip.x0
        if clip.height > clip.width:
            along = sample.y - clip.y0
        sections[min(along * section_count // length, section_count - 1)].append(sample)
    return [section for section in sections if section]


def find_jutting_corners(shape: Shape, model: MapModel) -> list[Point]:
    """Return the corners of a shape that are in the frame and out of every solid."""
    corners = []
    for outline in shape.outlines:
        for x, y in outline:
            if model.frame.grown(-1).contains(x, y) and not find_ground(x, y, model):
                corners.append((x, y))
    return corners


def find_ground(x: int, y: int, model: MapModel, *, or_ledge: bool = False) -> StaticBlock | None:
    """Return a solid that never changes and that has a point inside it or on its edge, if there is one."""
    spot = Box(x, y, x, y).grown(1)
    for body in model.bodies.around(x, y):
        if not body.changes and (body.is_solid or or_ledge) and body.shape.overlaps(spot):
            return body
    return None


def _intersection(box: Box, other: Box) -> Box:
    """Return what two boxes share. If they are apart, its width or its height is negative."""
    return Box(max(box.x0, other.x0), max(box.y0, other.y0), min(box.x1, other.x1), min(box.y1, other.y1))


def _sample_slab(slab: Slab, clip: Box, model: MapModel, budget: Budget) -> Iterator[Sample]:
    """Yield the middle of each cell of a grid over the part of a slab that is inside a box."""
    left = max(slab.x0, clip.x0)
    width = min(slab.x1, clip.x1) - left
    columns = clamp(ceil_div(width, _SPACING), 0, _MAX_COLUMNS)
    for column in range(columns):
        x = left + width * (2 * column + 1) // (2 * columns)
        bottom = max(slab.bottom(x), clip.y0)
        height = min(slab.top(x), clip.y1) - bottom
        if height <= 0:
            continue
        rows = clamp(ceil_div(height, _SPACING), _MIN_ROWS, _MAX_ROWS)
        budget.spend(rows * _STEPS_PER_SAMPLE)
        for row in range(rows):
            y = bottom + height * (2 * row + 1) // (2 * rows)
            yield Sample(x, y, find_ground(x, y, model))
