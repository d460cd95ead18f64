"""Small, real asset files, made on the spot."""

import array
import io
import math

import soundfile
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image


def image(format="PNG", size=(48, 32), mode="RGB", **options):
    out = io.BytesIO()
    Image.radial_gradient("L").resize(size).convert(mode).save(out, format, **options)
    return out.getvalue()


def sound(format="WAV", subtype=None, seconds=0.5, rate=16_000, channels=1):
    samples = array.array(
        "h", (int(9000 * math.sin(n * n / 9000)) for n in range(int(seconds * rate) * channels))
    )
    out = io.BytesIO()
    with soundfile.SoundFile(out, "w", rate, channels, subtype, format=format) as file:
        file.buffer_write(samples, "int16")
    return out.getvalue()


def font(characters="ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz !?", *, truetype=True):
    names = [".notdef", *(f"u{ord(character):04X}" for character in characters)]
    builder = FontBuilder(1000, isTTF=truetype)
    builder.updateHead(created=0, modified=0)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, characters), names[1:], strict=True)))
    if truetype:
        builder.setupGlyf({name: _triangle(TTGlyphPen(None)).glyph() for name in names})
    else:
        outlines = {name: _triangle(T2CharStringPen(600, None)).getCharString() for name in names}
        builder.setupCFF("Triangles", {}, outlines, {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangles", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    out = io.BytesIO()
    builder.save(out)
    return out.getvalue()


def _triangle(pen):
    pen.moveTo((0, 0))
    pen.lineTo((250, 700))
    pen.lineTo((500, 0))
    pen.closePath()
    return pen
