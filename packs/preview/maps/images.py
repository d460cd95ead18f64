"""Draws the images of a map: stretched, repeated, nine-sliced, animated, or as a layer of tiles."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from packs.model.tile_rows import read_rows
from packs.model.tile_sheet import PixelBox, Sheet
from packs.preview.geometry import scene_point
from packs.preview.maps.measures import metres, turns
from packs.preview.scene import Bounds, Group, Pattern, Shape, Sprite, TileLayer
from packs.preview.textures import image_size
from packs.runtime.maps.art import cell_size, frame_at

# As many as a list of frames may have.
MAX_FRAMES = 64
_NO_BORDERS = {"left": 0, "right": 0, "top": 0, "bottom": 0}


class _Slice(NamedTuple):
    """One column or one row of a nine-sliced image."""

    # In the image.
    first_pixel: int
    end_pixel: int
    # In metres from the left or the top of the area that is filled.
    start: float
    end: float
    copy_length: float


def frames_of(slots: Mapping[str, Any], data: bytes) -> Sequence[int]:
    """Return the tiles that an image or a texture shows in turn. One that has no sheet has a single frame."""
    if slots["sheet"] is None:
        return (0,)
    frames: Sequence[int] | None = slots["frames"]
    return frames or range(max(Sheet(**slots["sheet"]).tile_count(image_size(data)), 1))


def draw_image(slots: Mapping[str, Any], data: bytes, tick: int) -> Iterator[Shape]:
    """Draw the behaviour `mural`. With no height given, it keeps the proportions of the image or of its tile."""
    source = _source_now(slots, data, tick)
    if source is None:
        return
    left, top, right, bottom = source
    width = metres(slots["width"])
    height = width * (bottom - top) / (right - left)
    if slots["height"]:
        height = metres(slots["height"])
    centre = scene_point(slots["at"])
    angle = turns(slots["angle"])
    needs_patterns = any(slots[name] for name in ("sheet", "nineSlice", "pixelated", "mirrored"))
    if slots["fit"] == "stretch" and not needs_patterns:
        yield Sprite(data, centre, (width, height), angle, slots["tint"])
        return
    patterns = fill_with_image(slots, data, (-width / 2, -height / 2, width / 2, height / 2), tick)
    yield Group(tuple(patterns), centre, angle, mirrored=slots["mirrored"])


def fill_with_image(slots: Mapping[str, Any], data: bytes, area: Bounds, tick: int) -> Iterator[Pattern]:
    """Yield the patterns that fill a box with an image: one, or up to nine if it is sliced."""
    source = _source_now(slots, data, tick)
    if source is None:
        return
    left, top, right, bottom = source
    x0, y0, x1, y1 = area
    borders = slots["nineSlice"] or _NO_BORDERS
    columns = _slices(slots, (left, right), (borders["left"], borders["right"]), x1 - x0)
    rows = _slices(slots, (top, bottom), (borders["top"], borders["bottom"]), y1 - y0)
    for row, column in product(rows, columns):
        yield Pattern(
            data=data,
            source=(column.first_pixel, row.first_pixel, column.end_pixel, row.end_pixel),
            bounds=(x0 + column.start, y1 - row.end, x0 + column.end, y1 - row.start),
            origin=(x0 + column.start, y1 - row.start),
            size=(column.copy_length, row.copy_length),
            tint=slots["tint"],
            pixelated=slots["pixelated"],
        )


def draw_tile_layer(slots: Mapping[str, Any], data: bytes, tick: int) -> TileLayer:
    """Draw the behaviour `tiling`."""
    swaps = []
    for animation in slots["animations"]:
        swaps.append((animation["tile"], frame_at(animation["frames"], animation["frameTime"], tick)))
    return TileLayer(
        data=data,
        sheet=Sheet(**slots["sheet"]),
        at=scene_point(slots["at"]),
        cell_size=scene_point(cell_size(slots)),
        rows=read_rows(slots["rows"]),
        swaps=tuple(swaps),
        tint=slots["tint"],
        pixelated=slots["pixelated"],
    )


def _source_now(slots: Mapping[str, Any], data: bytes, tick: int) -> PixelBox | None:
    """Return the pixels of the image that show on a tick, or None if its sheet lacks that frame."""
    size = image_size(data)
    if slots["sheet"] is None:
        return 0, 0, *size
    frame = frame_at(frames_of(slots, data), slots["frameTime"], tick)
    return Sheet(**slots["sheet"]).box_of(frame, size)


def _slices(
    slots: Mapping[str, Any], pixels: tuple[int, int], borders: tuple[int, int], length: float
) -> list[_Slice]:
    """Cut one axis into a border, a middle and a border, and return those that are not empty.

    Borders that are together longer than the area shrink in proportion, and leave no middle.
    """
    first, end = pixels
    middle_first = min(first + borders[0], end)
    middle_end = max(end - borders[1], middle_first)
    pixel_length = 1 / slots["pixelsPerMetre"]
    border_pixel_length = min(pixel_length, length / max(sum(borders), 1))
    start = borders[0] * border_pixel_length
    stop = length - borders[1] * border_pixel_length
    copy_length = stop - start
    if slots["fit"] == "repeat":
        copy_length = (middle_end - middle_first) * pixel_length
    slices = (
        _Slice(first, middle_first, 0, start, start),
        _Slice(middle_first, middle_end, start, stop, copy_length),
        _Slice(middle_end, end, stop, length, length - stop),
    )
    return [each for each in slices if each.end_pixel > each.first_pixel and each.end > each.start]
