"""Draws the tile sheet of Windmill Hills, at 16 pixels a metre."""

import math
from collections.abc import Callable
from itertools import product

from brushes import CLEAR, EARTH, GOLD, GRASS, INK, LEAVES, RED, ROCK, WATER, WOOD, Picture, Ramp, sheet_of
from PIL import Image

SIDE = 16
# Says whether a pixel is ground. It also answers for pixels beyond the tile, so that edges carry on into the next.
Ground = Callable[[int, int], bool]

_TURF_DEPTHS = (5, 6, 7, 6, 5, 5, 6, 8, 8, 6, 5, 5, 6, 7, 6, 5)
_ROCK_LINE = (8, 8, 9, 10, 10, 9, 7, 6, 6, 7, 9, 11, 11, 10, 9, 8)
_CRAGS = (0, 1, 3, 5, 3, 1, 0, 0, 2, 4, 7, 4, 2, 1, 0, 0)


def tile_sheet() -> Image.Image:
    """Return the sheet. It has 8 tiles a row, and the comments give the number of each row's first."""
    tiles = [
        # 0: flat turf, the two halves of a slope, what is under the slope's foot, and a cliff's top.
        *(_ground(lambda _, y: y >= 0, seed, turf=True) for seed in range(4)),
        _ground(lambda x, y: y >= 15 - x // 2, 4, turf=True),
        _ground(lambda x, y: y >= 7 - x // 2, 5, turf=True),
        _ground(lambda x, y: y >= -1 - x // 2, 6, turf=True),
        _ground(lambda x, y: x >= 0 and y >= 0 and x + y > 1, 7, turf=True),
        # 8: earth, a cliff's side, and earth that turns to rock.
        *(_ground(_everywhere, seed) for seed in range(8, 12)),
        _ground(lambda x, _: x >= 0, 12),
        _ground(_everywhere, 13, rock_from=0),
        _ground(_everywhere, 14, rock_from=0),
        _ground(lambda x, y: x >= y, 15, rock_from=0),
        # 16: rock, its underside, its slant, and rock with a gem.
        *(_ground(_everywhere, seed, rock_from=-SIDE) for seed in range(16, 20)),
        _ground(lambda x, y: y < 8 + _CRAGS[x % SIDE], 20, rock_from=-SIDE),
        _ground(lambda x, y: x >= y - _CRAGS[x % SIDE] // 2, 21, rock_from=-SIDE),
        _gem(),
        _pond_wall(),
        # 24: flowers that sway. 28: a waterfall.
        *(_flowers(lean) for lean in (0, 1, 0, -1)),
        *(_waterfall(frame) for frame in range(4)),
        # 32: tall grass that sways. 36: a fence, a post, a brace and a vine.
        *(_tall_grass(lean) for lean in (0, 1, 0, -1)),
        _fence(),
        _post(),
        _brace(),
        _vine(),
    ]
    return sheet_of(tiles, 8)


def _everywhere(_x: int, _y: int) -> bool:
    return True


def _ground(is_ground: Ground, seed: int, *, turf: bool = False, rock_from: int = SIDE) -> Image.Image:
    """Draw earth over rock, cut to a shape. `rock_from` moves the line between them."""
    tile = Picture(SIDE, SIDE, seed)
    earth = _stones(EARTH, seed, count=3, radius=2.2)
    rock = _stones(ROCK, seed, count=5, radius=4)
    for x, y in product(range(SIDE), repeat=2):
        rock_line = rock_from + _ROCK_LINE[x]
        source = rock if y >= rock_line else earth
        tile.image.paste(source.crop((x, y, x + 1, y + 1)), (x, y))
        if y == rock_line:
            tile.pen.point((x, y), ROCK[3])
        if y == rock_line - 1:
            tile.pen.point((x, y), EARTH[0])
        depth = next((above for above in range(SIDE) if not is_ground(x, y - above - 1)), SIDE)
        if not is_ground(x, y):
            tile.pen.point((x, y), CLEAR)
        elif not (is_ground(x - 1, y) and is_ground(x + 1, y) and is_ground(x, y + 1)) and depth > 1:
            tile.pen.point((x, y), INK)
        elif turf and depth < _TURF_DEPTHS[x]:
            tile.shade(x, y, GRASS, 0.95 - 0.85 * depth / (_TURF_DEPTHS[x] - 1))
        elif turf and depth < _TURF_DEPTHS[x] + 2:
            tile.pen.point((x, y), EARTH[0])
    return tile.image


def _stones(ramp: Ramp, seed: int, *, count: int, radius: float) -> Image.Image:
    """Draw a tile of stones that keep clear of its edges, so that any two tiles fit together."""
    tile = Picture(SIDE, SIDE, seed)
    tile.pen.rectangle((0, 0, SIDE, SIDE), ramp[1])
    for _ in range(9):
        x, y = tile.dice.randrange(SIDE - 2), tile.dice.randrange(SIDE)
        tile.pen.line((x, y, x + tile.dice.randrange(3), y), ramp[tile.dice.choice((0, 2, 2))])
    for _ in range(tile.dice.randint(count - 2, count)):
        width = radius * tile.dice.uniform(0.7, 1.2)
        x, y = tile.dice.uniform(width, SIDE - width), tile.dice.uniform(width, SIDE - width - 1)
        tile.ball((x, y + 1), (width, width * 0.7), ramp[:1], 0)
        tile.ball((x, y), (width, width * 0.7), ramp, 0.56)
    return tile.image


def _gem() -> Image.Image:
    tile = Picture(SIDE, SIDE)
    tile.image.paste(_ground(_everywhere, 22, rock_from=-SIDE))
    for x, top in (5, 7), (11, 6), (8, 3):
        tile.pen.polygon(
            [(x, top), (x + 2, top + 3), (x + 1, 12), (x - 1, 12), (x - 2, top + 3)], "#46d6d0", INK
        )
        tile.pen.line((x, top + 2, x, top + 5), WATER[4])
    return tile.image


def _pond_wall() -> Image.Image:
    return _stones(("#3b6f8c", "#47809a", "#5592a6", "#67a5b2", "#67a5b2"), 23, count=4, radius=3)


def _flowers(lean: int) -> Image.Image:
    tile = Picture(SIDE, SIDE)
    for x, top, colour in (3, 9, WATER[4]), (8, 6, RED[3]), (12, 10, "#c99cff"):
        tile.pen.line((x, SIDE, x + lean, top), GRASS[1])
        tile.pen.point((x - 1, 14), GRASS[2])
        tile.pen.line((x + lean - 1, top, x + lean + 1, top), colour)
        tile.pen.line((x + lean, top - 1, x + lean, top + 1), colour)
        tile.pen.point((x + lean, top), GOLD)
    return tile.image


def _tall_grass(lean: int) -> Image.Image:
    tile = Picture(SIDE, SIDE, 1)
    for x in range(2, 14):
        height = tile.dice.randint(1, 6)
        tip = x + lean + tile.dice.randint(-1, 1)
        tile.pen.line((x, SIDE, tip, 15 - height), GRASS[1 + x % 3])
    return tile.image


def _waterfall(frame: int) -> Image.Image:
    tile = Picture(SIDE, SIDE, 3)
    for x in range(1, SIDE):
        start = tile.dice.randrange(SIDE)
        for y in range(SIDE):
            streak = (y - 4 * frame + start) % SIDE / SIDE
            tile.shade(x, y, WATER, 0.15 + 0.3 * math.sin(x / 5) + 0.5 * streak**3)
    return tile.image


def _fence() -> Image.Image:
    tile = Picture(SIDE, SIDE)
    for y in 7, 11:
        tile.pen.rectangle((0, y, SIDE, y + 1), WOOD[2])
        tile.pen.line((0, y, SIDE, y), WOOD[3])
    for x in 2, 10:
        tile.pen.rectangle((x, 4, x + 2, SIDE), WOOD[3])
        tile.pen.line((x + 2, 4, x + 2, SIDE), WOOD[1])
        tile.pen.line((x, 4, x + 1, 4), WOOD[4])
    return tile.image


def _post() -> Image.Image:
    tile = Picture(SIDE, SIDE)
    for x, shade in enumerate((1, 3, 2, 2, 1), start=6):
        tile.pen.line((x, 0, x, SIDE), WOOD[shade])
    tile.pen.line((8, 3, 8, 7), WOOD[1])
    return tile.image


def _brace() -> Image.Image:
    tile = Picture(SIDE, SIDE)
    for x, shade in enumerate((3, 2, 1), start=-1):
        tile.pen.line((x, 15, x + 15, 0), WOOD[shade])
    return tile.image


def _vine() -> Image.Image:
    tile = Picture(SIDE, SIDE, 5)
    for start, length in (4, 16), (11, 10):
        for y in range(length):
            x = start + round(math.sin(y * math.pi / 8))
            tile.pen.point((x, y), LEAVES[1])
            if y % 3 == 0:
                tile.ball((x + 0.5 + 1.5 * (-1) ** y, y + 1), (1.6, 1.2), LEAVES, 0.6)
    return tile.image
