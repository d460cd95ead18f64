"""Makes stills, animations and contact sheets of a reel, and encodes them as the bytes of a file."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum

from PIL import Image, ImageChops

from packs.base.units import TICKS_PER_SECOND
from packs.preview.colours import WHITE
from packs.preview.geometry import rounded_box_outline
from packs.preview.lettering import text_size
from packs.preview.painter import Size, paint
from packs.preview.reel import Reel
from packs.preview.scene import Polygon, Scene, Text

# This gives twenty frames a second. GIF counts in hundredths of a second, and three ticks are exactly five.
TICKS_PER_FRAME = 3
# In pixels: the gap around the cells of a sheet, and the height of a label's letters.
_GUTTER = 4
_LABEL_SIZE = 15
_GUTTER_COLOUR = "#12141c"
# How many frames a GIF's palette is chosen from.
_PALETTE_SAMPLES = 8
# The range of the dither, in levels out of 255.
_DITHER_RANGE = 8


class Format(Enum):
    """The kinds of image file. Each one's value is its media type."""

    PNG = "image/png"
    GIF = "image/gif"
    WEBP = "image/webp"
    JPEG = "image/jpeg"


def encode(image: Image.Image, file_format: Format = Format.PNG) -> bytes:
    """Return the bytes of an image file."""
    file = io.BytesIO()
    # The default compression takes three times as long to save a tenth of the bytes.
    image.save(file, file_format.name, compress_level=3, quality=90)
    return file.getvalue()


def still(reel: Reel, tick: int, size: Size, *, label: str = "") -> Image.Image:
    """Return a picture of the reel at one tick, with the label, if any, in its top right corner."""
    scene = reel.scene(tick)
    if label:
        scene = _with_label(scene, label, size)
    return paint(scene, size)


def animation(
    reel: Reel,
    ticks: range,
    size: Size,
    file_format: Format,
    on_frame: Callable[[int], None] = lambda _frames_done: None,
) -> bytes:
    """Return the bytes of an animation that plays at the speed of the game, and loops.

    The format may not be JPEG, which cannot move. `on_frame` is told how many frames are done, after each one.
    """
    frames = []
    for tick in ticks:
        frames.append(paint(reel.scene(tick), size, oversample=2))
        on_frame(len(frames))
    if file_format is Format.GIF:
        frames = _with_shared_palette(frames)
    milliseconds_per_frame = round(1000 * ticks.step / TICKS_PER_SECOND)
    file = io.BytesIO()
    frames[0].save(
        file,
        file_format.name,
        save_all=True,
        append_images=frames[1:],
        duration=milliseconds_per_frame,
        loop=0,
        quality=80,
        method=1,
    )
    return file.getvalue()


def contact_sheet(reel: Reel, ticks: Sequence[int], size: Size) -> Image.Image:
    """Return a grid of stills in reading order, each labelled with its time."""
    cell = cell_size(len(ticks), size, reel.aspect)
    stills = [still(reel, tick, cell, label=time_label(tick)) for tick in ticks]
    return side_by_side(stills, size)


def cell_size(count: int, size: Size, aspect: float | None = None) -> Size:
    """Return the size of each of `count` cells on a sheet.

    With no `aspect`, the grid has about as many rows as columns. Otherwise it is the grid in whose cells a picture
    of that aspect is largest.
    """
    if aspect is None:
        return _cell_size_in_columns(count, size, math.ceil(math.sqrt(count)))
    cells = [_cell_size_in_columns(count, size, columns) for columns in range(1, count + 1)]
    return max(cells, key=lambda cell: min(cell[0], cell[1] * aspect))


def _cell_size_in_columns(count: int, size: Size, columns: int) -> Size:
    """Return the size of each of `count` cells, on a sheet with this many columns."""
    rows = math.ceil(count / columns)
    width = (size[0] - _GUTTER) // columns - _GUTTER
    height = (size[1] - _GUTTER) // rows - _GUTTER
    return max(1, width), max(1, height)


def side_by_side(cells: Sequence[Image.Image], size: Size) -> Image.Image:
    """Return a sheet with these pictures on it in reading order. Each must have the size that `cell_size` gives."""
    columns = max(1, (size[0] - _GUTTER) // (cells[0].width + _GUTTER))
    sheet = Image.new("RGB", size, _GUTTER_COLOUR)
    for index, cell in enumerate(cells):
        row, column = divmod(index, columns)
        left = _GUTTER + column * (cell.width + _GUTTER)
        top = _GUTTER + row * (cell.height + _GUTTER)
        sheet.paste(cell, (left, top))
    return sheet


def evenly_spaced_ticks(start: int, length: int, count: int) -> list[int]:
    """Return up to `count` different ticks, evenly spaced from `start` to `start + length`."""
    gaps = max(count - 1, 1)
    ticks = {start + round(length * index / gaps) for index in range(count)}
    return sorted(ticks)


def time_label(tick: int) -> str:
    """Write a tick in seconds: "1.50s"."""
    return f"{tick / TICKS_PER_SECOND:.2f}s"


def _with_label(scene: Scene, label: str, size: Size) -> Scene:
    """Return the scene with a label on a dark plate in its top right corner."""
    width, height = size
    em = _LABEL_SIZE / height
    label_width, _ = text_size(label, em)
    right = width / height / 2 - em / 3
    left = right - label_width - em / 2
    top = 0.5 - em / 3
    bottom = top - 1.4 * em
    plate = Polygon(rounded_box_outline(left, bottom, right, top, em / 3), "#000000b0")
    words = Text(label, ((left + right) / 2, (bottom + top) / 2), em, WHITE)
    return replace(scene, overlay=(*scene.overlay, plate, words))


def _with_shared_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """Return the frames dithered and reduced to one palette, for a GIF.

    With a palette for each frame, what stands still would shimmer, and would be stored again in every frame.
    """
    palette = _choose_palette(frames)
    dither = _dither_pattern(frames[0].size)
    reduced_frames = []
    for frame in frames:
        dithered = ImageChops.add(frame, dither, offset=-_DITHER_RANGE // 2)
        reduced_frames.append(dithered.quantize(palette=palette, dither=Image.Dither.NONE))
    return reduced_frames


def _choose_palette(frames: list[Image.Image]) -> Image.Image:
    """Return an image whose palette suits the whole animation, chosen from small copies of a few frames."""
    indexes = evenly_spaced_ticks(0, len(frames) - 1, _PALETTE_SAMPLES)
    width = max(1, frames[0].width // 3)
    height = max(1, frames[0].height // 3)
    samples = Image.new("RGB", (width, height * len(indexes)))
    for row, index in enumerate(indexes):
        samples.paste(frames[index].resize((width, height), Image.Resampling.NEAREST), (0, row * height))
    # Median cut serves wide gradients and forgets small things, such as a fighter. Coverage does the reverse.
    gradient_colours = samples.quantize(175, Image.Quantize.MEDIANCUT).getpalette() or []
    detail_colours = samples.quantize(80, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(gradient_colours + detail_colours)
    return palette


def _dither_pattern(size: Size) -> Image.Image:
    """Return a fixed 2 by 2 pattern, tiled to this size, that softens bands of colour when added to a frame.

    Error diffusion would crawl from frame to frame.
    """
    width, height = size
    step = _DITHER_RANGE // 4
    even_row = (bytes([0, 2 * step]) * width)[:width]
    odd_row = (bytes([3 * step, step]) * width)[:width]
    pixels = ((even_row + odd_row) * math.ceil(height / 2))[: width * height]
    return Image.frombytes("L", size, pixels).convert("RGB")
