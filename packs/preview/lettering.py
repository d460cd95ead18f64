"""Draws text as an image. Characters that no font on this machine has are drawn as boxes."""

import io
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from packs.preview.colours import WHITE, channels
from packs.preview.scene import Text

Font = ImageFont.FreeTypeFont

# Pillow's own font is Latin only. These ship with Linux distributions, macOS or Windows.
_SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "NotoSansCJK-Regular.ttc",
    "wqy-zenhei.ttc",
    "DroidSansFallbackFull.ttf",
    "FreeSerif.ttf",
    "Arial Unicode.ttf",
    "segoeui.ttf",
    "msyh.ttc",
    "malgun.ttf",
)
# In pixels to the em: the size at which fonts are loaded and text is measured.
_MEASURING_SIZE = 32
_MIN_SIZE = 4
# These keep one text's image small. Larger letters are scaled up from this size, and longer text is cut.
_MAX_SIZE = 256
_MAX_CHARACTERS = 240
_MAX_PIXELS = 4_000_000
_MAX_EMS_PER_CHARACTER = 4
_LINE_HEIGHT = 1.2
# The share of a short line's spare room that goes on its left.
_INDENT_BY_ALIGNMENT = {"left": 0, "centre": 0.5, "right": 1}
# Unicode's categories for control characters and lone surrogates.
_UNPRINTABLE = ("Cc", "Cs")
# Unicode promises never to use this code point, so no font has it.
_NONCHARACTER = "\U0010ffff"


def text_size(text: str, size: float, font: bytes | None = None) -> tuple[float, float]:
    """Return the width and height that a `Text` of this `size` takes."""
    image = _render(_printable_text(text), font, _MEASURING_SIZE, WHITE, None, "centre")
    return image.width * size / _MEASURING_SIZE, image.height * size / _MEASURING_SIZE


def render_text(text: Text, pixels_per_em: float) -> tuple[Image.Image, float]:
    """Return an image of the text at about this size, and how many of its pixels make one unit of the scene."""
    printable = _printable_text(text.text)
    lines = printable.split("\n")
    longest_line = max(1, *map(len, lines))
    area_in_ems = 2 * len(lines) * longest_line
    size_that_fits = (_MAX_PIXELS / area_in_ems) ** 0.5
    size = max(_MIN_SIZE, int(min(pixels_per_em, _MAX_SIZE, size_that_fits)))
    image = _render(printable, text.font, size, text.fill, text.outline, text.align)
    return image, size / text.size


def _printable_text(text: str) -> str:
    """Return the text cut to the longest allowed, with a space for each character that cannot be drawn."""
    printable = ""
    for letter in text[:_MAX_CHARACTERS]:
        if letter != "\n" and unicodedata.category(letter) in _UNPRINTABLE:
            printable += " "
        else:
            printable += letter
    return printable


@lru_cache(maxsize=128)
def _render(
    text: str, font_file: bytes | None, size: int, fill: str, outline: str | None, align: str
) -> Image.Image:
    """Return an image of the text in the font that suits it best, or in Pillow's own if that one fails."""
    try:
        font = _best_font(text, font_file).font_variant(size=size)
        return _render_in_font(text, font, fill, outline, align)
    except OSError:
        # FreeType refuses some fonts, or some of their glyphs, only when it comes to draw them.
        font = _builtin_font().font_variant(size=size)
        return _render_in_font(text, font, fill, outline, align)


def _render_in_font(text: str, font: Font, fill: str, outline: str | None, align: str) -> Image.Image:
    """Return a transparent image that is just large enough for the text, with the text drawn on it."""
    padding = round(font.size / 10)
    outline_width = 0
    outline_channels = None
    if outline:
        outline_width = max(1, padding)
        outline_channels = channels(outline)
    margin = padding + outline_width

    lines = text.split("\n")
    line_height = _LINE_HEIGHT * font.size
    widths = [min(font.getlength(line), _MAX_EMS_PER_CHARACTER * font.size * len(line)) for line in lines]
    image_width = int(max(widths)) + 2 * margin + 1
    image_height = int(line_height * len(lines)) + 2 * margin
    # Transparent pixels carry the colour of the letters' edge, so that scaling leaves no dark fringe.
    red, green, blue, _ = channels(outline or fill)
    image = Image.new("RGBA", (image_width, image_height), (red, green, blue, 0))

    for row, line in enumerate(lines):
        x = margin + (max(widths) - widths[row]) * _INDENT_BY_ALIGNMENT[align]
        y = margin + line_height * (row + 0.5)
        ImageDraw.Draw(image).text(
            (x, y),
            line,
            fill=channels(fill),
            font=font,
            anchor="lm",
            stroke_width=outline_width,
            stroke_fill=outline_channels,
        )
    return image


def _best_font(text: str, font_file: bytes | None) -> Font:
    """Return the first font that has every letter of the text, or else the one that lacks fewest."""
    letters = {letter for letter in text if not letter.isspace()}
    missing_counts = {}
    for font in _candidate_fonts(font_file):
        missing = [letter for letter in letters if not _has_glyph(font, letter)]
        if not missing:
            return font
        missing_counts[font] = len(missing)
    return min(missing_counts, key=lambda font: missing_counts[font])


def _candidate_fonts(font_file: bytes | None) -> Iterator[Font]:
    """Yield the fonts to try, in order: the document's own, Pillow's, and those of this machine."""
    if font_file is not None:
        yield _asset_font(font_file)
    yield _builtin_font()
    for name in _SYSTEM_FONTS:
        font = _system_font(name)
        if font is not None:
            yield font


@lru_cache(maxsize=4096)
def _has_glyph(font: Font, letter: str) -> bool:
    """Return whether a font has a letter. It draws every character that it lacks in the same way."""

    def appearance(character: str) -> tuple[object, bytes]:
        return font.getbbox(character), bytes(font.getmask(character))

    return appearance(letter) != appearance(_NONCHARACTER)


@lru_cache(maxsize=4)
def _asset_font(font_file: bytes) -> Font:
    return ImageFont.truetype(io.BytesIO(font_file), _MEASURING_SIZE)


@cache
def _builtin_font() -> Font:
    font = ImageFont.load_default(_MEASURING_SIZE)
    assert isinstance(font, Font), "Pillow was built without FreeType"
    return font


@cache
def _system_font(name: str) -> Font | None:
    """Return the font with this file name, or None if this machine lacks it."""
    try:
        return ImageFont.truetype(name, _MEASURING_SIZE)
    except OSError:
        return None
