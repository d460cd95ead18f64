"""The palette and the brushes of Windmill Hills. A ramp is a list of colours from dark to light."""

import math
import random
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw

Ramp = Sequence[str]

INK = "#2a1e33"
GRASS = ("#1f5a44", "#2f8443", "#58b33f", "#93d94a", "#d2f06e")
LEAVES = ("#1f5a4d", "#2f7d4f", "#4ba650", "#7fcb55", "#bde672")
BLOSSOM = ("#8a3f73", "#c55d8c", "#ee8aa8", "#ffb8c4", "#ffe3e0")
EARTH = ("#40263a", "#5c343c", "#7a4641", "#995e48", "#bd7f57")
ROCK = ("#2f2645", "#413659", "#554a70", "#6e6488", "#8f87a3")
WOOD = ("#43252e", "#6d3a30", "#9a5a36", "#c98744", "#efbc6b")
PLASTER = ("#9d8a9c", "#c4aea8", "#e3cfb8", "#f6e9cf", "#fffaea")
RED = ("#64243f", "#972f45", "#cc4448", "#ee6d52", "#ff9f73")
TEAL = ("#20405f", "#226282", "#2a8ca0", "#46b9b4", "#8fe2c8")
WATER = ("#3d7fd0", "#55a6e8", "#83cdf6", "#c2ecff", "#ffffff")
CLOUD = ("#b4c3ec", "#cdd7f5", "#e6eafb", "#fbf6f8", "#ffffff")
GOLD = "#ffd35c"
CLEAR = (0, 0, 0, 0)


class Picture:
    """A small picture that is drawn pixel by pixel. Its dice are seeded, so it is the same every time."""

    def __init__(self, width: int, height: int, seed: int = 0) -> None:
        self.image = Image.new("RGBA", (width, height))
        self.pen = ImageDraw.Draw(self.image)
        self.dice = random.Random(seed)

    def shade(self, x: int, y: int, ramp: Ramp, light: float) -> None:
        """Paint a pixel with a ramp's colour for a light from 0 to 1. Two colours meet in a chequer."""
        step = light * len(ramp) + 0.24 * ((x + y) % 2) - 0.12
        self.pen.point((x, y), ramp[min(max(int(step), 0), len(ramp) - 1)])

    def ball(self, centre: tuple[float, float], radii: tuple[float, float], ramp: Ramp, light: float) -> None:
        """Paint a ball that is lit from the top left."""
        for y in range(int(centre[1] - radii[1]), int(centre[1] + radii[1]) + 1):
            for x in range(int(centre[0] - radii[0]), int(centre[0] + radii[0]) + 1):
                across = (x + 0.5 - centre[0]) / radii[0]
                down = (y + 0.5 - centre[1]) / radii[1]
                if math.hypot(across, down) <= 1:
                    self.shade(x, y, ramp, light - 0.12 * across - 0.22 * down)

    def is_painted(self, x: int, y: int) -> bool:
        return self.image.crop((x, y, x + 1, y + 1)).getbbox() is not None

    def outlined(self, colour: str) -> Image.Image:
        """Return the picture with a line around all that is painted. It needs a clear pixel at each edge."""
        alpha = self.image.getchannel("A")
        result = Image.new("RGBA", self.image.size)
        for step in (1, 0), (-1, 0), (0, 1), (0, -1):
            result.paste(colour, mask=ImageChops.offset(alpha, *step))
        result.alpha_composite(self.image)
        return result


def sheet_of(images: Sequence[Image.Image], columns: int) -> Image.Image:
    """Return images of one size as a sheet, in reading order."""
    width, height = images[0].size
    sheet = Image.new("RGBA", (columns * width, math.ceil(len(images) / columns) * height))
    for number, image in enumerate(images):
        row, column = divmod(number, columns)
        sheet.paste(image, (column * width, row * height))
    return sheet
