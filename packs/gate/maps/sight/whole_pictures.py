"""Paints all that a map shows at one moment. Each look of each layer is painted only once."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import groupby

from PIL import Image, ImageChops

from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.canvas import FULL, Canvas, Overlay
from packs.gate.maps.sight.layers import BlockLayer, Layer, Look
from packs.gate.maps.sight.scenery import Scenery
from packs.preview.geometry import scene_point
from packs.preview.maps.blocks import Depth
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
        behind = [layer for layer in scenery.art if layer.depth < Depth.GROUND]
        over: list[ArtLayer | BlockLayer] = [*scenery.changing_blocks, *scenery.art[len(behind) :]]
        over.sort(key=lambda layer: layer.depth)
        return [*self._stack_layers(behind), ground, *self._stack_layers(over)]

    def _stack_layers(
        self, stack: Sequence[ArtLayer | BlockLayer]
    ) -> Iterator[Overlay | ArtLayer | BlockLayer]:
        """Yield the layers that change, and one overlay for each run of layers between that do not."""
        changing = set(self._scenery.changing)
        for changes, layers in groupby(stack, key=lambda layer: layer in changing):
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
        if not isinstance(layer, ArtLayer | BlockLayer):
            return self._canvas.pixel_count
        return sum(self._overlay(layer, layer.strongest).opacity().tobytes()) // FULL

    def flickering_pixels(self, layer: ArtLayer, min_change: int) -> list[int]:
        """Return the pixels in which a layer's frames differ by this many levels, over black or over white."""
        if len(layer.frame_samples) == 1:
            return []
        overlays = [self._overlay(layer, look) for look in layer.frame_samples]
        on_black = [overlay.on_black for overlay in overlays]
        on_white = [ImageChops.add(overlay.on_black, overlay.transparency) for overlay in overlays]
        bands: list[Image.Image] = []
        for pictures in on_black, on_white:
            spread = ImageChops.subtract(
                reduce(ImageChops.lighter, pictures), reduce(ImageChops.darker, pictures)
            )
            bands += spread.split()
        changes = reduce(ImageChops.lighter, bands).tobytes()
        return [pixel for pixel, change in enumerate(changes) if change >= min_change]


def _zoom_in(picture: Image.Image, share_in_view: float) -> Image.Image:
    """Return the middle of a picture, enlarged to the size of the whole."""
    margin_x = picture.width * (1 - share_in_view) / 2
    margin_y = picture.height * (1 - share_in_view) / 2
    middle = margin_x, margin_y, picture.width - margin_x, picture.height - margin_y
    return picture.resize(picture.size, Image.Resampling.BILINEAR, middle)


def _draw_fixed_ground(scenery: Scenery) -> Iterator[Shape]:
    """Draw the ground that never changes and has no texture, in flat colours."""
    for block in scenery.model.having("body"):
        if not block.changes and block.id not in scenery.textured_ids:
            for outline in block.shape.outlines:
                yield Polygon(tuple(map(scene_point, outline)), scenery.ground.colour(block))
