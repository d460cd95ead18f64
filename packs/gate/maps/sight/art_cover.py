"""Measures how much of a map its art covers at one moment."""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cached_property

from PIL import Image

from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.part_changes import rounded
from packs.gate.maps.sight.scenery import Looks, Scenery
from packs.preview.maps.blocks import Depth
from packs.preview.scene import Shape
from packs.runtime.maps.geometry import Box
from packs.runtime.points import Point

# Art whose parallax is about the same is painted together.
_PARALLAX_ROUNDING = PLAIN_ONE // 20
_STEPS_PER_MEASURE = 12


class ArtCover:
    """The art of a map with given looks: what it puts in front of the fighters, and what behind."""

    def __init__(
        self, scenery: Scenery, looks: Looks, front_art: Sequence[ArtLayer], back_art: Sequence[ArtLayer]
    ) -> None:
        self._scenery = scenery
        self.looks = looks
        self._front_art = front_art
        self._back_art = back_art
        self._canvas = scenery.canvas
        self._covers: dict[tuple[tuple[ArtLayer, ...], tuple[ArtLayer, ...]], ArtCover] = {}

    @classmethod
    def of(cls, scenery: Scenery, looks: Looks) -> "ArtCover":
        """Return the art as the fighters have it."""
        back_art = [layer for layer in scenery.art if not layer.is_in_front]
        return cls(scenery, looks, scenery.front_art, back_art)

    def split_at(self, depth: Depth, without: Set[ArtLayer]) -> "ArtCover":
        """Return the art as a part in one layer has it: what is over that part is its front art."""
        art = [layer for layer in self._scenery.art if layer not in without]
        front = tuple(layer for layer in art if layer.depth >= depth)
        back = tuple(layer for layer in art if layer.depth < depth)
        if (front, back) not in self._covers:
            self._covers[front, back] = ArtCover(self._scenery, self.looks, front, back)
        return self._covers[front, back]

    def front_opacity(self, box: Box) -> int:
        """Return how much of a box the front art hides, as a share.

        Art with parallax moves with the camera. It counts with the camera on the box or at rest, whichever hides more.
        """
        opacity = self._front_opacity(box, (0, 0))
        if any(self._front_by_parallax):
            opacity = max(opacity, self._front_opacity(box, self._scenery.pan_to(box)))
        return opacity

    def colour_behind(self, x: int, y: int) -> bytes:
        """Return the red, green and blue of the sky and the back art at a point."""
        self._scenery.budget.spend(_STEPS_PER_MEASURE)
        return self._canvas.colour_at(self._background, x, y)

    def colour_of_art(self, x: int, y: int) -> bytes:
        """Return the red, green and blue of the sky and all the art at a point."""
        self._scenery.budget.spend(_STEPS_PER_MEASURE)
        return self._canvas.colour_at(self._all_art, x, y)

    def art_in_front_of(self, box: Box) -> list[ArtLayer]:
        """Return the front art that hides any of a box, starting with what hides the most."""
        opacities = {}
        for layer in self._front_art:
            opacities[layer] = ArtCover(self._scenery, self.looks, [layer], ()).front_opacity(box)
        hiding = [layer for layer in self._front_art if opacities[layer]]
        return sorted(hiding or self._front_art, key=lambda layer: -opacities[layer])

    def _front_opacity(self, box: Box, pan: Point) -> int:
        """Return how much of a box the front art hides, with the camera this far from the middle of the map."""
        transparency = PLAIN_ONE
        for parallax, opacities in self._front_by_parallax.items():
            self._scenery.budget.spend(_STEPS_PER_MEASURE)
            under_art = box.moved(-pan[0] * parallax // PLAIN_ONE, -pan[1] * parallax // PLAIN_ONE)
            opacity = self._canvas.mean_in(opacities, under_art)
            transparency = transparency * (PLAIN_ONE - opacity) // PLAIN_ONE
        return PLAIN_ONE - transparency

    @cached_property
    def _front_by_parallax(self) -> dict[int, Image.Image]:
        """For each parallax, a grey picture of the opacity of the front art that has it."""
        art_by_parallax = defaultdict(list)
        for layer in self._front_art:
            art_by_parallax[rounded(layer.parallax, _PARALLAX_ROUNDING)].append(layer)
        pictures = {}
        for parallax, art in art_by_parallax.items():
            pictures[parallax] = self._canvas.paint_overlay(self._draw(art)).opacity()
        return pictures

    @cached_property
    def _background(self) -> Image.Image:
        return self._painted_over(self._scenery.whole_sky, self._back_art)

    @cached_property
    def _all_art(self) -> Image.Image:
        return self._painted_over(self._background, self._front_art)

    def _painted_over(self, picture: Image.Image, art: Sequence[ArtLayer]) -> Image.Image:
        if not art:
            return picture
        return self._canvas.paint_overlay(self._draw(art)).laid_over(picture)

    def _draw(self, art: Sequence[ArtLayer]) -> list[Shape]:
        shapes: list[Shape] = []
        for layer in art:
            shapes += layer.draw(self.looks.get(layer, layer.strongest), self._canvas.area)
        return shapes
