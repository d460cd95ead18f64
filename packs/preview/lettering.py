"""Gives the outlines of shaped text, and draws them as an image. A character that its font lacks is a box."""

import math
import unicodedata
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw

from packs.assets.bidi import starts_right_to_left
from packs.assets.shaping import Line, shape_line
from packs.preview.colours import channels
from packs.preview.geometry import bounds
from packs.preview.glyph_outlines import Ring, glyph_rings
from packs.preview.scene import Text

# How far a text's outline reaches beyond its letters.
OUTLINE_EMS = 0.1
_PADDING_EMS = 0.1
_LINE_HEIGHT_EMS = 1.2
# From the middle of a line down to its baseline.
_BASELINE_EMS = 0.35
# Stacked accents and deep tails reach this far above and below the text's box.
_OVERHANG_EMS = 0.4
# In pixels to the em. Larger letters are scaled up, and smaller ones are drawn larger and averaged down.
_MIN_SIZE = 4
_MAX_SIZE = 256
_SMOOTH_SIZE = 64
# These keep the work on one text small, whatever its font holds. Longer text is cut.
_MAX_CHARACTERS = 240
_MAX_PIXELS = 4_000_000
_MAX_POINTS = 100_000
_MAX_EMS_PER_CHARACTER = 4
_MAX_GLYPHS_PER_CHARACTER = 4
# The share of a short line's spare room that goes on its left.
_INDENT_BY_ALIGNMENT = {"left": 0, "centre": 0.5, "right": 1}
# Unicode's categories for control characters and lone surrogates.
_UNPRINTABLE = ("Cc", "Cs")


class TextOutline(NamedTuple):
    """Shaped text, in ems with y up, about the middle of its box. Each glyph is rings, filled by the nonzero rule."""

    glyphs: tuple[tuple[Ring, ...], ...]
    width: float
    height: float


class _Layout(NamedTuple):
    """All that decides the outlines of a text."""

    text: str
    font: bytes | None
    language: str | None
    align: str
    has_outline: bool


def text_size(text: str, size: float, font: bytes | None = None) -> tuple[float, float]:
    """Return the width and height that a `Text` of this `size` takes."""
    outline = _outline(_Layout(_printable_text(text), font, None, "centre", has_outline=False))
    return outline.width * size, outline.height * size


def text_outline(text: Text) -> TextOutline:
    """Return the outlines of a text's glyphs, and the size of its box."""
    return _outline(_layout_of(text))


def render_text(text: Text, pixels_per_em: float) -> tuple[Image.Image, float]:
    """Return an image of the text at about this size, and how many of its pixels make one unit of the scene."""
    layout = _layout_of(text)
    size = max(_MIN_SIZE, int(min(pixels_per_em, _MAX_SIZE, _largest_size(_outline(layout)))))
    return _render(layout, size, text.fill, text.outline), size / text.size


def _layout_of(text: Text) -> _Layout:
    return _Layout(_printable_text(text.text), text.font, text.language, text.align, bool(text.outline))


def _printable_text(text: str) -> str:
    """Return the text cut to the longest allowed, with a space for each character that cannot be drawn."""
    printable = ""
    for letter in text[:_MAX_CHARACTERS]:
        if letter != "\n" and unicodedata.category(letter) in _UNPRINTABLE:
            printable += " "
        else:
            printable += letter
    return printable


def _shape_lines(layout: _Layout) -> list[Line]:
    """Shape each line. All run in the direction of the text's language, or else of its first letter."""
    if layout.language:
        from packs.base.language_registry import is_right_to_left  # Only a translation pays for the import.

        right_to_left = is_right_to_left(layout.language)
    else:
        right_to_left = starts_right_to_left(layout.text)
    lines = []
    for text in layout.text.split("\n"):
        glyphs, width = shape_line(text, layout.font, layout.language, right_to_left=right_to_left)
        width = max(0, min(width, _MAX_EMS_PER_CHARACTER * len(text)))
        lines.append(Line(glyphs[: _MAX_GLYPHS_PER_CHARACTER * len(text)], width))
    return lines


@lru_cache(maxsize=128)
def _outline(layout: _Layout) -> TextOutline:
    lines = _shape_lines(layout)
    width = max(line.width for line in lines)
    height = _LINE_HEIGHT_EMS * len(lines)
    glyphs = []
    points_left = _MAX_POINTS
    for row, line in enumerate(lines):
        left = (width - line.width) * _INDENT_BY_ALIGNMENT[layout.align] - width / 2
        baseline = height / 2 - _LINE_HEIGHT_EMS * (row + 0.5) - _BASELINE_EMS
        for glyph in line.glyphs:
            if points_left <= 0:
                break
            rings = glyph_rings(glyph.typeface, glyph.id)
            points_left -= sum(map(len, rings))
            if rings:
                glyphs.append(tuple(_moved(ring, left + glyph.x, baseline + glyph.y) for ring in rings))
    margin = _PADDING_EMS
    if layout.has_outline:
        margin += OUTLINE_EMS
    return TextOutline(tuple(glyphs), width + 2 * margin, height + 2 * margin)


def _moved(ring: Ring, dx: float, dy: float) -> Ring:
    return tuple((x + dx, y + dy) for x, y in ring)


def _largest_size(outline: TextOutline) -> float:
    """Return the most pixels to the em at which a text's image stays small enough."""
    return math.sqrt(_MAX_PIXELS / (outline.width * (outline.height + 2 * _OVERHANG_EMS)))


@lru_cache(maxsize=128)
def _render(layout: _Layout, size: int, fill: str, outline: str | None) -> Image.Image:
    """Return a transparent image with the text in its middle."""
    letters, rim = _masks(layout, size)
    # Transparent pixels carry the colour of the letters' edge, so that scaling leaves no dark fringe.
    red, green, blue, _ = channels(outline or fill)
    image = Image.new("RGBA", letters.size, (red, green, blue, 0))
    if outline:
        image.paste(channels(outline), mask=rim)
    image.paste(channels(fill), mask=letters)
    return image


@lru_cache(maxsize=64)
def _masks(layout: _Layout, size: int) -> tuple[Image.Image, Image.Image | None]:
    """Return a mask of a text's letters, and one of the rim around them if it has an outline."""
    outline = _outline(layout)
    oversample = max(1, min(math.ceil(_SMOOTH_SIZE / size), int(_largest_size(outline) / size)))
    scale = size * oversample
    width = math.ceil(outline.width * size) * oversample
    height = math.ceil((outline.height + 2 * _OVERHANG_EMS) * size) * oversample

    def in_pixels(ring: Ring) -> Ring:
        return tuple((width / 2 + x * scale, height / 2 - y * scale) for x, y in ring)

    letters = Image.new("L", (width, height))
    all_rings: list[Ring] = []
    for glyph in outline.glyphs:
        rings = list(map(in_pixels, glyph))
        _fill_glyph(letters, rings)
        all_rings += rings
    if not layout.has_outline:
        return letters.reduce(oversample), None
    rim = letters.copy()
    _stroke_rings(rim, all_rings, OUTLINE_EMS * scale)
    return letters.reduce(oversample), rim.reduce(oversample)


def _fill_glyph(mask: Image.Image, rings: list[Ring]) -> None:
    """Add one glyph to a mask. A ring that winds against the glyph's largest is a hole."""
    x0, _, x1, _ = bounds(chain.from_iterable(rings))
    left = max(0, int(x0))
    right = min(mask.width, int(x1) + 1)
    if left >= right:
        return
    # It is drawn apart, so that its holes do not cut into the glyphs that it overlaps.
    glyph = Image.new("L", (right - left, mask.height))
    pen = ImageDraw.Draw(glyph)
    areas_and_rings = sorted(((_signed_area(ring), ring) for ring in rings), key=lambda pair: -abs(pair[0]))
    largest_area = areas_and_rings[0][0]
    for area, ring in areas_and_rings:
        is_hole = area * largest_area < 0
        pen.polygon(_moved(ring, -left, 0), fill=0 if is_hole else 255)
    mask.paste(255, (left, 0), glyph)


def _signed_area(ring: Ring) -> float:
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise((*ring, ring[0]))) / 2


def _stroke_rings(mask: Image.Image, rings: list[Ring], radius: float) -> None:
    """Draw a line with round corners along each ring."""
    pen = ImageDraw.Draw(mask)
    for ring in rings:
        pen.line((*ring, ring[0]), fill=255, width=round(2 * radius))
        for x, y in ring:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=255)
