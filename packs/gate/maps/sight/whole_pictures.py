"""Paints all that a map shows at one moment. Each look of each layer is painted only once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from PIL import Image

from packs.gate.maps.sight.canvas import FULL, Canvas, Overlay
from packs.gate.maps.sight.layers import ArtLayer, BlockLayer, CameraLayer, Layer, Look, SkyLayer
from packs.gate.maps.sight.scenery import Scenery
from packs.preview.geometry import scene_point
from packs.preview.maps.measures import share
from packs.preview.painter import apply_grade
from packs.preview.scene import Grade, Polygon, Shape

_STEPS_PER_OVERLAY = 20
_PIXELS_PER_STEP = 40
# Grading a picture is about as much work as this many overlays.
_GRADE_OVERLAYS = 10


class WholePictures:
    """Small pictures of one map, without its fighters."""

    def __init__(self, scenery: Scenery, canvas: Canvas) -> None:
        self._scenery = scenery
        self._canvas = canvas
        self._overlays: dict[tuple[Layer, Look], Overlay] = {}
        self._skies: dict[Look, Image.Image] = {}
        self._channels_by_looks: dict[tuple[Look, ...], list[bytes]] = {}

    def channels(self, looks: tuple[Look, ...]) -> list[bytes]:
        """Return the red, the green and the blue of the picture for one moment's looks."""
        if looks not in self._channels_by_looks:
            self._channels_by_looks[looks] = [band.tobytes() for band in self._paint(looks).split()]
        return self._channels_by_looks[looks]

    def _paint(self, moment_looks: tuple[Look, ...]) -> Image.Image:
        """Paint the sky, then the art behind, the ground, the blocks that change and the art in front."""
        scenery = self._scenery
        looks = scenery.by_layer(moment_looks)
        setting = scenery.setting(looks)
        sky_look = None
        if scenery.sky:
            sky_look = looks.get(scenery.sky)
        if sky_look not in self._skies:
            self._skies[sky_look] = self._canvas.paint_sky(setting)

        picture = self._skies[sky_look]
        for entry in self._stack:
            if isinstance(entry, Overlay):
                picture = entry.laid_over(picture)
            elif looks[entry] is not None:
                picture = self._overlay(entry, looks[entry]).laid_over(picture)
        for camera in scenery.zooming_cameras:
            picture = _zoom_in(picture, camera.share_in_view(looks[camera]))
        steps_per_overlay = _STEPS_PER_OVERLAY + self._canvas.pixel_count // _PIXELS_PER_STEP
        scenery.budget.spend((len(self._stack) + _GRADE_OVERLAYS) * steps_per_overlay)
        return apply_grade(
            picture, Grade(saturation=share(setting.saturation), vignette=share(setting.vignette))
        )

    @cached_property
    def _stack(self) -> list[Overlay | ArtLayer | BlockLayer]:
        """What lies over the sky, from back to front. Layers that never change are painted already."""
        scenery = self._scenery
        ground = self._canvas.paint_overlay(_draw_fixed_ground(scenery))
        back = self._stack_art(scenery.back_art)
        front = self._stack_art(scenery.front_art)
        return [*back, ground, *scenery.changing_blocks, *front]

    def _stack_art(self, art: Sequence[ArtLayer]) -> Iterator[Overlay | ArtLayer]:
        """Yield the art that changes, and one overlay for each run of art between that does not."""
        for changes, layers in groupby(art, key=lambda layer: layer.changes):
            if changes:
                yield from layers
                continue
            shapes: list[Shape] = []
            for layer in layers:
                shapes += layer.draw(layer.strongest, self._canvas.area)
            yield self._canvas.paint_overlay(shapes)

    def _overlay(self, layer: ArtLayer | BlockLayer, look: Look) -> Overlay:
        if (layer, look) not in self._overlays:
            self._overlays[layer, look] = self._canvas.paint_overlay(layer.draw(look, self._canvas.area))
        return self._overlays[layer, look]

    def coverage(self, layer: Layer) -> int:
        """Return about how many pixels a layer covers."""
        if isinstance(layer, SkyLayer | CameraLayer):
            return self._canvas.pixel_count
        return sum(self._overlay(layer, layer.strongest).opacity().tobytes()) // FULL


def _zoom_in(picture: Image.Image, share_in_view: float) -> Image.Image:
    """Return the middle of a picture, enlarged to the size of the whole."""
    margin_x = picture.width * (1 - share_in_view) / 2
    margin_y = picture.height * (1 - share_in_view) / 2
    middle = margin_x, margin_y, picture.width - margin_x, picture.height - margin_y
    return picture.resize(picture.size, Image.Resampling.BILINEAR, middle)


def _draw_fixed_ground(scenery: Scenery) -> Iterator[Shape]:
    """Draw the ground that never changes, in flat colours."""
    for block in scenery.model.having("body"):
        if not block.changes and block.shape:
            for outline in block.shape.outlines:
                yield Polygon(tuple(map(scene_point, outline)), scenery.ground.colour(block))
