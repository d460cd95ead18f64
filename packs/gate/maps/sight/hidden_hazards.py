"""Finds hazards that players cannot see: see-through, the colour of their background, tiny, or behind something."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from enum import Enum, auto
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from packs.analysis.block_facts import slot_pointer
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.base.findings import Finding
from packs.base.fixed import toward_zero
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.canvas import FULL, colour_difference
from packs.gate.maps.sight.hazard_art import CarriedArt, HazardArt
from packs.gate.maps.sight.hazard_samples import Sample, find_ground, find_jutting_corners, sample_sections
from packs.gate.maps.sight.lasting_faults import Describe, find_lasting_faults
from packs.gate.maps.sight.layers import names_of
from packs.gate.maps.sight.scenery import Scenery
from packs.gate.maps.wording import metres, percent, point
from packs.preview.colours import channels
from packs.preview.maps.blocks import Depth, find_style
from packs.runtime.maps.geometry import Box, Pose, bounds_of
from packs.runtime.maps.shapes import Shape
from packs.runtime.values import resolve

_LIQUIDS = ("lava", "acid")
# The game draws these in one colour. Its other hazards have light and dark parts, and show against anything.
_ONE_COLOUR_STYLES = (*_LIQUIDS, "kill", "fire", "laser")
# Anything smaller is a speck on a phone.
_MIN_LENGTH = 100
# A hint asks for a hazard to stick out by this much more, which is about a row of samples.
_CLEAR_OF_GROUND = 250
# A section shows if one of its samples in this many does.
_SAMPLES_PER_SEEN = 4


class _Cause(Enum):
    """Why a hazard cannot be seen."""

    SEE_THROUGH = auto()
    SAME_COLOUR = auto()
    FRONT_ART = auto()
    OWN_ART = auto()
    GROUND = auto()
    TINY = auto()


class _Unseen(NamedTuple):
    """A part of a hazard that cannot be seen."""

    cause: _Cause
    bounds: Box


def find_hidden_hazards(scenery: Scenery) -> Iterator[Finding]:
    """Yield a finding for each hazard that can hurt a fighter, and that cannot be seen for long."""
    surface_map = scenery.graph.surface_map
    harmful = [positions for positions in surface_map.positions.values() if surface_map.is_harmful(positions)]
    if not harmful:
        return
    point_of_no_return = _lowest_ground(scenery) - scenery.model.fighter.height
    hazard_art = HazardArt(scenery, harmful)
    hazards = []
    for positions in harmful:
        # A fighter who is far under all the ground is falling out of the frame anyway.
        if positions.bounds.y1 > point_of_no_return:
            hazards.append(_Hazard(positions, scenery, hazard_art))
    own_art: set[ArtLayer] = set()
    for hazard in hazards:
        own_art.update(hazard.carried.fitting)
    yield from find_lasting_faults(scenery, scenery.art, partial(_judge, hazards, own_art))


def _judge(
    hazards: Sequence["_Hazard"], own_art: Set[ArtLayer], whole_cover: ArtCover, vacant: Sequence[Box]
) -> dict[str, Describe]:
    """Return a fault for each hazard that cannot be seen at one moment. `own_art` is the hazards' own look."""
    faults: dict[str, Describe] = {}
    covers = {depth: whole_cover.split_at(depth, own_art) for depth in {hazard.depth for hazard in hazards}}
    for hazard in hazards:
        cover = covers[hazard.depth]
        unseen = hazard.find_unseen(cover)
        if unseen and not any(area.contains(*unseen.bounds.middle) for area in vacant):
            faults[hazard.block.id] = partial(hazard.finding, cover, unseen)
    return faults


class _Hazard:
    """One hazard, and how it is drawn."""

    def __init__(self, positions: MoverPositions, scenery: Scenery, hazard_art: HazardArt) -> None:
        self.block = positions.block
        self._positions = positions
        self._scenery = scenery
        self._hazard_art = hazard_art
        slots = resolve(self.block.behaviour("shape").slots, scenery.env)
        style = find_style(slots["style"])
        self._is_liquid = slots["style"] in _LIQUIDS
        self.depth = style.depth
        self.carried = CarriedArt(positions, scenery)
        self._is_behind_ground = style.depth < Depth.GROUND
        self._has_one_colour = bool(slots["colour"]) or slots["style"] in _ONE_COLOUR_STYLES
        *self._colour, self._alpha = channels(slots["colour"] or style.default_colour)
        if self.block.id in scenery.textured_ids:
            self._has_one_colour = True
            self._alpha = 0
        self._min_difference = scenery.limits["hazardDifference"] * FULL // PLAIN_ONE
        self._is_see_through = self._alpha < FULL // 2

    def find_unseen(self, cover: ArtCover) -> _Unseen | None:
        """Return a part that cannot be seen. One that moves may pass behind things, for under half of its way."""
        unseen_parts = []
        for pose, shape, sections in self._stops:
            unseen = self._find_unseen_at_stop(pose, shape, sections, cover)
            if unseen:
                unseen_parts.append(unseen)
        if unseen_parts and 2 * len(unseen_parts) >= len(self._stops):
            return unseen_parts[0]
        return None

    @cached_property
    def _stops(self) -> list[tuple[Pose, Shape, list[list[Sample]]]]:
        """Its pose, its shape and its samples, at each stop at which a fighter could touch it."""
        scenery = self._scenery
        shapes = list(zip(self._positions.stops, self._positions.shapes, strict=True))
        if self.block.motion == "rise":
            shapes = shapes[-1:]
        stops = []
        for pose, shape in shapes:
            sections = sample_sections(shape, scenery.model, scenery.budget, is_liquid=self._is_liquid)
            if sections:
                stops.append((pose, shape, sections))
        return stops

    def _find_unseen_at_stop(
        self, pose: Pose, shape: Shape, sections: list[list[Sample]], cover: ArtCover
    ) -> _Unseen | None:
        """Return a part that cannot be seen while the hazard has this shape."""
        if max(shape.bounds.width, shape.bounds.height) < _MIN_LENGTH:
            return _Unseen(_Cause.TINY, shape.bounds)
        if self._is_behind_ground and self._barely_breaks_the_floor(shape, sections):
            return _Unseen(_Cause.GROUND, shape.bounds)
        for section in sections:
            causes = Counter(self._why_unseen(sample, pose, cover) for sample in section)
            seen_count = causes.pop(None, 0)
            commonest_cause = max(causes, key=causes.__getitem__, default=None)
            if commonest_cause and seen_count * _SAMPLES_PER_SEEN < len(section):
                return _Unseen(commonest_cause, bounds_of([[(sample.x, sample.y) for sample in section]]))
        return None

    def _barely_breaks_the_floor(self, shape: Shape, sections: list[list[Sample]]) -> bool:
        """Return whether it sticks up out of a floor that fighters walk on, by too little to show."""
        model = self._scenery.model
        highest_sample = max(sample.y for sample in chain.from_iterable(sections))
        for x, y in find_jutting_corners(shape, model):
            if y - highest_sample < _MIN_LENGTH or y < shape.bounds.y1:
                continue
            if find_ground(x, y - _MIN_LENGTH, model) in self._scenery.blocks_walked_on:
                return True
        return False

    def _why_unseen(self, sample: Sample, pose: Pose, cover: ArtCover) -> _Cause | None:
        """Return why the hazard cannot be seen at a point, or None if it can."""
        x, y, ground = sample
        if self._is_see_through and self._hazard_art.shows(self._positions, x, y):
            return None
        if self._is_behind_ground and find_ground(x, y, self._scenery.model, or_ledge=True):
            return _Cause.GROUND
        over_it = [layer for layer in self.carried.oversized if layer.depth >= self.depth]
        _, carried_opacity = self.carried.seen_over(over_it, cover.looks, pose, (x, y), self._colour)
        opacity = max(cover.front_opacity(Box(x, y, x, y)), carried_opacity)
        if opacity >= self._scenery.limits["hiddenOpacity"]:
            return _Cause.FRONT_ART
        if not self._has_one_colour and not self.carried.fitting:
            return None
        behind: Sequence[int] = cover.colour_behind(x, y)
        if ground and ground.id not in self._scenery.textured_ids:
            *ground_colour, ground_alpha = channels(self._scenery.ground.colour(ground))
            behind = _mixed(behind, ground_colour, ground_alpha)
        return self._why_it_blends_in(sample, pose, cover, behind)

    def _why_it_blends_in(
        self, sample: Sample, pose: Pose, cover: ArtCover, behind: Sequence[int]
    ) -> _Cause | None:
        """Return why the hazard, with its texture and the art on it, looks like the colour behind it at a point."""
        at = sample.x, sample.y
        under_it = [layer for layer in self.carried.fitting if layer.depth < self.depth]
        over_it = [layer for layer in self.carried.fitting if layer.depth >= self.depth]
        colour, _ = self.carried.seen_over(under_it, cover.looks, pose, at, behind)
        colour = _mixed(colour, self._colour, self._alpha)
        colour, opacity = self.carried.seen_over(over_it, cover.looks, pose, at, colour)
        if not self._has_one_colour and opacity < self._scenery.limits["hiddenOpacity"]:
            return None
        if colour_difference(colour, behind) >= self._min_difference:
            return None
        if opacity or self.block.id in self._scenery.textured_ids:
            return _Cause.OWN_ART
        if self._is_see_through:
            return _Cause.SEE_THROUGH
        return _Cause.SAME_COLOUR

    def finding(self, cover: ArtCover, unseen: _Unseen) -> Finding:
        """Return the finding for a part that cannot be seen."""
        name = self.block.id
        path = self.block.bound.path
        if unseen.cause == _Cause.FRONT_ART:
            names = names_of(cover.art_in_front_of(unseen.bounds))
            reason = f"it is behind {names}"
            hint = f'Give {names} "layer": "back", or move it off {name}.'
        elif unseen.cause == _Cause.OWN_ART:
            names = names_of(self.carried.fitting)
            reason = f"{names} draws it see-through, or in the colour of what is behind it"
            hint = f"Make {names} cover at least a quarter of {name}, in colours that stand out."
        elif unseen.cause == _Cause.GROUND:
            reason = "it is behind the ground"
            hint = f"Move {name} {metres(_CLEAR_OF_GROUND)} or more further out of the ground, or clear of any ledge."
        elif unseen.cause == _Cause.TINY:
            reason = "it is too small"
            hint = f"Make {name} at least {metres(_MIN_LENGTH)} across."
        elif unseen.cause == _Cause.SEE_THROUGH:
            reason = "it is see-through"
            path = slot_pointer(self.block, "shape", "colour")
            hint = (
                f'Remove the "colour" of {name}, give it an opaque one, or draw it with art of its own size.'
            )
        else:
            reason = "it has the colour of what is behind it"
            path = slot_pointer(self.block, "shape", "colour")
            difference = percent(self._scenery.limits["hazardDifference"])
            hint = f'Give {name} a "colour" that differs from its background by {difference} in red, green or blue.'
        found = f"{name} cannot be seen at {point(*unseen.bounds.middle)}: {reason}"
        return Finding(rule="hazard-not-visible", path=path, found=found, hint=hint)


def _mixed(under: Sequence[int], over: Sequence[int], alpha: int) -> list[int]:
    """Return the red, green and blue of one colour painted over another."""
    return [low + toward_zero((high - low) * alpha, FULL) for low, high in zip(under, over, strict=True)]


def _lowest_ground(scenery: Scenery) -> int:
    """Return the height of the lowest thing that a fighter could land on or hold."""
    heights = [surface.y for surface in scenery.graph.surfaces]
    for body in scenery.model.having("body"):
        heights += [min(slab.top0, slab.top1) for slab in body.shape.slabs]
    return min(heights, default=scenery.model.frame.y0)
