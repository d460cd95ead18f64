"""Small images whose every pixel is known, and the blocks that show them."""

import io

from PIL import Image

from tests.support.maps import block

COLOURS = {
    "r": (255, 0, 0, 255),
    "g": (0, 255, 0, 255),
    "b": (0, 0, 255, 255),
    "y": (255, 255, 0, 255),
    "w": (255, 255, 255, 255),
    "k": (0, 0, 0, 255),
    "d": (30, 30, 30, 255),
    ".": (0, 0, 0, 0),
}


def pixels(*rows, scale=1):
    """Return a PNG with a pixel, or a square of `scale` pixels, for each letter."""
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    image.putdata([COLOURS[letter] for row in rows for letter in row])
    stream = io.BytesIO()
    image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST).save(stream, "PNG")
    return stream.getvalue()


def sheet(side=1, **more):
    return {"width": side, "height": side, **more}


def image(id, asset, x0, y0, x1, y1, **p):
    at = (x0 + x1) / 2, (y0 + y1) / 2
    return block(id, "art", kind="image", image=asset, at=at, width=x1 - x0, height=y1 - y0, **p)


def tiles(id, asset, at, rows, **p):
    return block(id, "art", kind="tiles", image=asset, at=at, rows=rows, **{"sheet": sheet(), **p})


def texture(id, asset, *parts, **p):
    return block(id, "texture", image=asset, parts=list(parts), **p)
