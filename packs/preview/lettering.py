"""Text as an image. Characters that no font on this machine has are drawn as boxes."""

import io
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from packs.preview.colours import channels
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
_PROBE_SIZE = 32
# Larger letters are scaled up from this size, and longer text is cut, so that one text's image stays small.
_LARGEST_SIZE, _MAX_CHARACTERS, _MAX_PIXELS = 256, 240, 4_000_000


def text_size(text: str, size: float, font: bytes | None = None) -> tuple[float, float]:
    """The width and height that a `Text` of this `size` takes."""
    image = _letters(_printable(text), font, _PROBE_SIZE, "#ffffff", None, "centre")
    return image.width * size / _PROBE_SIZE, image.height * size / _PROBE_SIZE


def lettering(text: Text, pixels: float) -> tuple[Image.Image, float]:
    """The text at about `pixels` to the em, and how many of the image's pixels make one unit of its space."""
    printable = _printable(text.text)
    lines = printable.split("\n")
    ems = 2 * len(lines) * max(1, *map(len, lines))
    size = max(4, int(min(pixels, _LARGEST_SIZE, (_MAX_PIXELS / ems) ** 0.5)))
    return _letters(printable, text.font, size, text.fill, text.outline, text.align), size / text.size


def _printable(text: str) -> str:
    return "".join(
        " " if unicodedata.category(letter) in ("Cc", "Cs") and letter != "\n" else letter
        for letter in text[:_MAX_CHARACTERS]
    )


@lru_cache(maxsize=128)
def _letters(
    text: str, data: bytes | None, size: int, fill: str, outline: str | None, align: str
) -> Image.Image:
    try:
        return _draw(text, _font_for(text, data).font_variant(size=size), fill, outline, align)
    except OSError:
        # FreeType refuses some fonts, or some of their glyphs, only when it comes to draw them.
        return _draw(text, _builtin_font().font_variant(size=size), fill, outline, align)


def _draw(text: str, font: Font, fill: str, outline: str | None, align: str) -> Image.Image:
    edge = max(1, round(font.size / 10)) if outline else 0
    lines, line_height = text.split("\n"), 1.2 * font.size
    widths = [min(font.getlength(line), 4 * font.size * len(line)) for line in lines]
    margin = edge + round(font.size / 10)
    size = (int(max(widths)) + 2 * margin + 1, int(line_height * len(lines)) + 2 * margin)
    # Transparent pixels carry the edge's colour, so that scaling leaves no dark fringe.
    image = Image.new("RGBA", size, (*channels(outline or fill)[:3], 0))
    for row, (line, width) in enumerate(zip(lines, widths, strict=True)):
        x = margin + (max(widths) - width) * {"left": 0, "centre": 0.5, "right": 1}[align]
        ImageDraw.Draw(image).text(
            (x, margin + line_height * (row + 0.5)),
            line,
            fill=channels(fill),
            font=font,
            anchor="lm",
            stroke_width=edge,
            stroke_fill=channels(outline) if outline else None,
        )
    return image


def _font_for(text: str, data: bytes | None) -> Font:
    letters = {letter for letter in text if not letter.isspace()}
    tried = []
    for font in _fonts(data):
        missing = sum(not _has_glyph(font, letter) for letter in letters)
        if not missing:
            return font
        tried.append((missing, font))
    return min(tried, key=lambda entry: entry[0])[1]


def _fonts(data: bytes | None) -> Iterator[Font]:
    if data is not None:
        yield _asset_font(data)
    yield _builtin_font()
    yield from filter(None, map(_system_font, _SYSTEM_FONTS))


@lru_cache(maxsize=4096)
def _has_glyph(font: Font, letter: str) -> bool:
    def drawn(character: str) -> tuple[object, bytes]:
        return font.getbbox(character), bytes(font.getmask(character))

    # A font draws all that it lacks alike, and it surely lacks a noncharacter.
    return drawn(letter) != drawn("\U0010ffff")


@lru_cache(maxsize=4)
def _asset_font(data: bytes) -> Font:
    return ImageFont.truetype(io.BytesIO(data), _PROBE_SIZE)


@cache
def _builtin_font() -> Font:
    font = ImageFont.load_default(_PROBE_SIZE)
    assert isinstance(font, Font), "Pillow was built without FreeType"
    return font


@cache
def _system_font(name: str) -> Font | None:
    with suppress(OSError):
        return ImageFont.truetype(name, _PROBE_SIZE)
    return None
