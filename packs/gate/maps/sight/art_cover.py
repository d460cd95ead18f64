"""Measures how much of a map its art covers at one moment."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from PIL import Image

from packs.base.fixed import clamp, to_nearest
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.canvas import Canvas
from packs.gate.maps.sight.layers import ArtLayer
from packs.gate.maps.sight.scenery import Looks, Scenery
from packs.preview.scene import Shape
from packs.runtime.maps.geometry import Box
from packs.runtime.points import Point

# A quarter of a fighter's width.
_PIXEL_LENGTH = 125
_MAX_PIXELS = 250_000
# Art whose parallax is about the same is painted together.
_PARALLAX_ROUNDING = PLAIN_ONE // 20
_STEPS_PER_MEASURE = 12


class ArtCover:
    """The art of a map with given looks: what it puts in front of the fighters, and what behind."""

    def __init__(self, scenery: Scenery, looks: Looks, front_art: Sequence[ArtLayer] | None = None) -> None:
        self._scenery = scenery
        self._looks = looks
        self._front_art = front_art or scenery.front_art
        self._canvas = Canvas(
            scenery.model.frame, pixel_length=_PIXEL_LENGTH, max_pixels=_MAX_PIXELS, budget=scenery.budget
        )

    def front_opacity(self, box: Box) -> int:
        """Return how much of a box the front art hides, as a share.

        Art with parallax moves with the camera. It counts with the camera on the box or at rest, whichever hides more.
        """
        opacity = self._front_opacity(box, (0, 0))
        if any(self._front_by_parallax):
            opacity = max(opacity, self._front_opacity(box, self._pan_to(box)))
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
            opacities[layer] = ArtCover(self._scenery, self._looks, [layer]).front_opacity(box)
        hiding = [layer for layer in self._front_art if opacities[layer]]
        return sorted(hiding or self._front_art, key=lambda layer: -opacities[layer])

    def _front_opacity(self, box: Box, pan: Point) -> int:
        transparency = PLAIN_ONE
        for parallax, opacities in self._front_by_parallax.items():
            self._scenery.budget.spend(_STEPS_PER_MEASURE)
            under_art = box.moved(-pan[0] * parallax // PLAIN_ONE, -pan[1] * parallax // PLAIN_ONE)
            transparency = (
                transparency * (PLAIN_ONE - self._canvas.mean_in(opacities, under_art)) // PLAIN_ONE
            )
        return PLAIN_ONE - transparency

    def _pan_to(self, box: Box) -> Point:
        """Return how far from the middle of the map a camera is, when it follows something in a box."""
        frame = self._scenery.model.frame
        views = self._scenery.views
        max_x = max(frame.width - views.width, 0) // 2
        max_y = max(frame.height - views.height, 0) // 2
        x = box.middle[0] - frame.middle[0]
        y = box.middle[1] - frame.middle[1]
        return clamp(x, -max_x, max_x), clamp(y, -max_y, max_y)

    @cached_property
    def _front_by_parallax(self) -> dict[int, Image.Image]:
        """For each parallax, a grey picture of the opacity of the front art that has it."""
        art_by_parallax = defaultdict(list)
        for layer in self._front_art:
            art_by_parallax[to_nearest(layer.parallax, _PARALLAX_ROUNDING) * _PARALLAX_ROUNDING].append(layer)
        pictures = {}
        for parallax, art in art_by_parallax.items():
            pictures[parallax] = self._canvas.paint_overlay(self._draw(art)).opacity()
        return pictures

    @cached_property
    def _background(self) -> Image.Image:
        sky = self._canvas.paint_sky(self._scenery.setting({}))
        return self._painted_over(sky, self._scenery.back_art)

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
            shapes += layer.draw(self._looks.get(layer, layer.strongest), self._canvas.area)
        return shapes
