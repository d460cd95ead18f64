"""Turns the way that Tiled draws a layer or a tile into the parameters of `map.art`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from packs.base.fixed import clamp
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.importers.tiled.blocks import format_point
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.source import Flips, Layer, Pixels, Source
from packs.model.tile_sheet import Sheet
from packs.runtime.points import Point

MAX_FRAMES = 64
# Tiles of this many pixels or fewer are taken for pixel art.
_MAX_PIXEL_ART_TILE = 32
_WHITE = (1, 1, 1, 1)
# Whether to mirror an image from left to right, and the degrees to turn it anticlockwise then.
MIRROR_AND_TURN_BY_FLIPS = {
    Flips(): (False, 0),
    Flips(x=True): (True, 0),
    Flips(y=True): (True, 180),
    Flips(x=True, y=True): (False, 180),
    Flips(diagonal=True): (True, 90),
    Flips(x=True, diagonal=True): (False, -90),
    Flips(y=True, diagonal=True): (False, 90),
    Flips(x=True, y=True, diagonal=True): (True, -90),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class ArtStyle:
    """How one layer's art is placed and drawn."""

    source: Source
    layer: Layer
    projection: Projection
    # The middle of the map's frame. With the camera there, art with parallax is where it is written.
    middle: Point
    is_front: bool

    @property
    def parallax(self) -> float:
        """Return the share of the camera's movement that the layer follows."""
        return min(max(1 - self.layer.style.parallax[0], 0), 1)

    def point(self, point: Pixels) -> Point:
        """Return where Tiled shows a point of the layer while the camera is on the middle of the frame."""
        x, y = self.projection.exact_point(point)
        origin_x, origin_y = self.projection.exact_point(self.source.parallax_origin)
        factor_x, factor_y = self.layer.style.parallax
        x += round((self.middle[0] - origin_x) * (1 - factor_x))
        y += round((self.middle[1] - origin_y) * (1 - factor_y))
        return x, y

    def place(self, point: Pixels) -> list[str]:
        """Return a point of the layer as a parameter."""
        return format_point(self.point(point))

    def params(self, opacity: float = 1) -> dict[str, Any]:
        """Return the parameters that all of the layer's art has. `opacity` is an object's own."""
        style = self.layer.style
        params: dict[str, Any] = {}
        if self.is_front:
            params["layer"] = "front"
        if style.opacity * opacity < 1:
            params["opacity"] = _format_share(max(style.opacity * opacity, 0))
        if self.parallax:
            params["parallax"] = _format_share(self.parallax)
        if style.tint != _WHITE:
            channels = bytes(round(share * 255) for share in style.tint)
            params["tint"] = f"#{channels.hex()}"
        if self.source.tile_size[0] <= _MAX_PIXEL_ART_TILE:
            params["pixelated"] = True
        return params

    def list_losses(self) -> list[str]:
        """Return a sentence for each part of the layer's style that our art cannot have."""
        style = self.layer.style
        sentences = []
        if not all(math.isclose(factor, 1 - self.parallax) for factor in style.parallax):
            factors = " and ".join(f"{factor:g}" for factor in style.parallax)
            sentences.append(
                f'The parallax of "{self.layer.name}", {factors}: it scrolls at {1 - self.parallax:g} both ways.'
            )
        if style.blend_mode != "normal":
            sentences.append(f'The blend mode of "{self.layer.name}".')
        return sentences


def sheet_param(sheet: Sheet) -> dict[str, int]:
    """Return a sheet as a parameter, without a margin or a spacing that is 0."""
    return {name: pixels for name, pixels in sheet._asdict().items() if pixels}


def animation_params(frames: Sequence[tuple[int, int]]) -> dict[str, Any]:
    """Return `frames` and `frameTime`, given each frame's tile and milliseconds.

    Our frames all last as long, so a longer one is repeated.
    """
    frames = frames[:MAX_FRAMES]
    ticks = [max(round(milliseconds * TICKS_PER_SECOND / 1000), 1) for _, milliseconds in frames]
    step = math.gcd(*ticks)
    while sum(max(round(length / step), 1) for length in ticks) > MAX_FRAMES:
        step += max(step // 8, 1)
    tiles = []
    for (tile, _), length in zip(frames, ticks, strict=True):
        tiles += [tile] * max(round(length / step), 1)
    return {"frames": tiles, "frameTime": format_quantity(clamp(step, 1, 60 * TICKS_PER_SECOND), "time")}


def _format_share(share: float) -> str:
    return f"{round(share * 100, 2):g}%"
