"""Stills, animations and contact sheets of a reel, as the bytes of a file."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum

from PIL import Image, ImageChops

from packs.base.units import TICKS_PER_SECOND
from packs.preview.geometry import rounded
from packs.preview.lettering import text_size
from packs.preview.painter import Size, paint
from packs.preview.reel import Reel
from packs.preview.scene import Polygon, Scene, Text

# Twenty frames a second: GIF counts in hundredths of a second, and three ticks are exactly five.
TICKS_PER_FRAME = 3
_GUTTER, _GUTTER_COLOUR = 4, "#12141c"
_LABEL_PIXELS = 15
_GRAIN = 8


class Format(Enum):
    PNG = "image/png"
    GIF = "image/gif"
    WEBP = "image/webp"
    JPEG = "image/jpeg"


def encode(image: Image.Image, format: Format = Format.PNG) -> bytes:
    file = io.BytesIO()
    # The default compression takes three times as long to save a tenth of the bytes.
    image.save(file, format.name, compress_level=3, quality=90)
    return file.getvalue()


def still(reel: Reel, tick: int, size: Size, *, label: str = "") -> Image.Image:
    return paint(_labelled(reel.scene(tick), label, size), size)


def animation(
    reel: Reel, ticks: range, size: Size, format: Format, on_frame: Callable[[int], None] = lambda _done: None
) -> bytes:
    """Plays at the speed of the game, and loops. JPEG cannot move."""
    frames = []
    for tick in ticks:
        frames.append(paint(reel.scene(tick), size, oversample=2))
        on_frame(len(frames))
    first, *rest = _in_one_palette(frames) if format is Format.GIF else frames
    file, duration = io.BytesIO(), round(1000 * ticks.step / TICKS_PER_SECOND)
    first.save(
        file, format.name, save_all=True, append_images=rest, duration=duration, loop=0, quality=80, method=1
    )
    return file.getvalue()


def contact_sheet(reel: Reel, ticks: Sequence[int], size: Size) -> Image.Image:
    """Stills in reading order, each labelled with its time."""
    cell = cell_size(len(ticks), size, reel.aspect)
    return side_by_side([still(reel, tick, cell, label=time_label(tick)) for tick in ticks], size)


def cell_size(count: int, size: Size, aspect: float | None = None) -> Size:
    """In a grid that is nearly square, or in the one where something of this aspect is largest."""

    def in_columns(columns: int) -> Size:
        rows = math.ceil(count / columns)
        return max(1, (size[0] - _GUTTER) // columns - _GUTTER), max(1, (size[1] - _GUTTER) // rows - _GUTTER)

    if aspect is None:
        return in_columns(math.ceil(math.sqrt(count)))
    return max(map(in_columns, range(1, count + 1)), key=lambda cell: min(cell[0], cell[1] * aspect))


def side_by_side(cells: Sequence[Image.Image], size: Size) -> Image.Image:
    """`cells` are of `cell_size`."""
    columns = max(1, (size[0] - _GUTTER) // (cells[0].width + _GUTTER))
    sheet = Image.new("RGB", size, _GUTTER_COLOUR)
    for index, cell in enumerate(cells):
        row, column = divmod(index, columns)
        sheet.paste(
            cell, (_GUTTER + column * (cell.width + _GUTTER), _GUTTER + row * (cell.height + _GUTTER))
        )
    return sheet


def spread(start: int, length: int, count: int) -> list[int]:
    """Up to `count` ticks, evenly from the start of a stretch to its end."""
    return sorted({start + round(length * index / max(count - 1, 1)) for index in range(count)})


def time_label(tick: int) -> str:
    return f"{tick / TICKS_PER_SECOND:.2f}s"


def _labelled(scene: Scene, label: str, size: Size) -> Scene:
    if not label:
        return scene
    em = _LABEL_PIXELS / size[1]
    right, top = size[0] / size[1] / 2 - em / 3, 0.5 - em / 3
    left, bottom = right - text_size(label, em)[0] - em / 2, top - 1.4 * em
    plate = Polygon(rounded(left, bottom, right, top, em / 3), "#000000b0")
    words = Text(label, ((left + right) / 2, (bottom + top) / 2), em, "#ffffff")
    return replace(scene, overlay=(*scene.overlay, plate, words))


def _in_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """With a palette a frame, what stands still would shimmer and be stored again in every frame."""
    samples = [frames[index] for index in spread(0, len(frames) - 1, 8)]
    width, height = max(1, frames[0].width // 3), max(1, frames[0].height // 3)
    strip = Image.new("RGB", (width, height * len(samples)))
    for row, sample in enumerate(samples):
        strip.paste(sample.resize((width, height), Image.Resampling.NEAREST), (0, row * height))
    # Median cut serves wide gradients and forgets small things, such as a fighter. Coverage does the reverse.
    methods = (175, Image.Quantize.MEDIANCUT), (80, Image.Quantize.MAXCOVERAGE)
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for method in methods for level in strip.quantize(*method).getpalette() or ()])
    grain = _grain(frames[0].size)
    dithered = (ImageChops.add(frame, grain, offset=-_GRAIN // 2) for frame in frames)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in dithered]


def _grain(size: Size) -> Image.Image:
    """An ordered dither, which softens bands. Error diffusion would crawl from frame to frame."""
    width, height = size
    rows = [(bytes(_GRAIN * step // 4 for step in steps) * width)[:width] for steps in ((0, 2), (3, 1))]
    return Image.frombytes("L", size, b"".join(rows[y % 2] for y in range(height))).convert("RGB")
