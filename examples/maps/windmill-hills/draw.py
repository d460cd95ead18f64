"""Draws the images of Windmill Hills, at 16 pixels a metre. Run it to write them beside this file."""

import math
from itertools import product
from pathlib import Path

from brushes import (
    BLOSSOM,
    CLEAR,
    CLOUD,
    GOLD,
    INK,
    LEAVES,
    PLASTER,
    RED,
    ROCK,
    TEAL,
    WOOD,
    Picture,
    Ramp,
    sheet_of,
)
from PIL import Image
from tiles import tile_sheet


def mill() -> Image.Image:
    """Draw a round tower with a stone foot, a tiled cap, a door and windows."""
    picture = Picture(88, 152, 1)
    for y in range(42, 151):
        half = 20 + (y - 42) * 0.15
        for x in range(round(44 - half), round(44 + half)):
            across = (x + 0.5 - 44) / half
            light = 0.78 - 0.4 * (across + 0.35) ** 2 - 0.3 * (y < 48)
            course, along = y // 6, int(math.asin(min(max(across, -1), 1)) * 30 + 50 + y // 6 % 2 * 5)
            is_joint = y % 6 == 0 or along % 10 == 0
            stone = (course * 7 + along // 10 * 13) % 11
            if y >= 120:
                picture.shade(x, y, (*ROCK[2:], *PLASTER[1:3]), light - 0.4 * is_joint + stone / 60)
            else:
                picture.shade(x, y, PLASTER, light - 0.2 * (is_joint and stone < 3))
    for y in range(8, 44):
        half = 2 + 25 * ((y - 8) / 35) ** 0.75
        for x in range(round(44 - half), round(44 + half)):
            is_joint = y % 5 == 3 or (x + y // 5 * 3) % 6 == 0
            picture.shade(x, y, RED, 0.7 - 0.3 * ((x - 44) / half + 0.4) ** 2 - 0.2 * is_joint)
    picture.ball((44, 6), (2.5, 2.5), (WOOD[3], GOLD), 0.6)
    _arch(picture, (33, 118, 54, 150), WOOD[2])
    for x in range(38, 52, 4):
        picture.pen.line((x, 124, x, 150), WOOD[1])
    picture.pen.rectangle((49, 137, 50, 138), GOLD)
    for left, top in (38, 80), (22, 98), (55, 98):
        _arch(picture, (left, top, left + 11, top + 14), GOLD)
        picture.pen.line((left + 5, top + 2, left + 5, top + 14), WOOD[1])
        picture.pen.line((left + 2, top + 8, left + 9, top + 8), WOOD[1])
        picture.pen.rectangle((left - 1, top + 15, left + 12, top + 16), TEAL[2])
    for _ in range(34):
        height = picture.dice.triangular(0, 44, 0)
        picture.ball((73 - height * 0.15 + picture.dice.uniform(-6, 6), 147 - height), (3, 2.4), LEAVES, 0.55)
    return picture.outlined(ROCK[1])


def _arch(picture: Picture, box: tuple[int, int, int, int], fill: str) -> None:
    left, top, right, bottom = box
    for inset, colour in (0, WOOD[1]), (2, fill):
        inner = left + inset, top + inset, right - inset, bottom
        picture.pen.rounded_rectangle(
            inner, (right - left) // 2 - inset, colour, corners=(True, True, False, False)
        )


def sails() -> Image.Image:
    """Draw the two cloths of one beam, which runs through the middle."""
    half = Picture(116, 44)
    half.pen.rectangle((70, 3, 114, 19), PLASTER[4], WOOD[2])
    half.pen.rectangle((71, 15, 113, 18), PLASTER[3])
    half.pen.rectangle((100, 4, 106, 18), RED[3])
    for x in range(70, 115, 7):
        half.pen.line((x, 2, x, 20), WOOD[3])
    half.pen.line((70, 11, 114, 11), PLASTER[2])
    return Image.alpha_composite(half.image, half.image.rotate(180))


def plank() -> Image.Image:
    """Draw a plank with iron ends, to be cut in slices."""
    picture = Picture(28, 6)
    for y, shade in enumerate((4, 2, 1, 1, 0)):
        picture.pen.line((0, y, 28, y), WOOD[shade])
    picture.pen.line((0, 5, 28, 5), INK)
    picture.pen.line((13, 1, 13, 4), WOOD[0])
    picture.pen.line((16, 2, 20, 2), WOOD[2])
    for left in 0, 22:
        picture.pen.rectangle((left, 0, left + 5, 5), ROCK[2], INK)
        picture.pen.rectangle((left + 2, 2, left + 3, 3), GOLD)
    return picture.image


def ladder() -> Image.Image:
    """Draw one rung."""
    picture = Picture(10, 6)
    picture.pen.rectangle((0, 2, 9, 3), WOOD[1])
    picture.pen.line((0, 2, 9, 2), WOOD[4])
    for x, shade in (0, 3), (1, 1), (8, 3), (9, 1):
        picture.pen.line((x, 0, x, 6), WOOD[shade])
    return picture.image


def barrel() -> Image.Image:
    picture = Picture(16, 18)
    for y in range(1, 17):
        inset = 1 + (y < 4 or y > 13)
        ramp = ROCK if y in (4, 13) else WOOD
        for x in range(inset, 16 - inset):
            picture.shade(x, y, ramp, 0.75 - abs(x - 5) / 16 - 0.2 * (x % 4 == 0))
    return picture.outlined(INK)


def tree(ramp: Ramp, seed: int) -> Image.Image:
    """Draw a trunk, and a crown of clumps that are each made of small leaves."""
    picture = Picture(88, 96, seed)
    for y in range(40, 95):
        middle = 44 + 3 * math.sin(y / 11)
        half = 2.5 + 5 * ((y - 40) / 55) ** 4
        for x in range(round(middle - half), round(middle + half)):
            picture.shade(x, y, WOOD, 0.45 - 0.25 * (x - middle) / half - 0.2 * (y < 66))
    picture.pen.line((43, 72, 26, 52), WOOD[1], 3)
    picture.pen.line((44, 66, 62, 50), WOOD[1], 3)
    for x, y, radius in (44, 20, 15), (26, 30, 13), (62, 31, 13), (18, 46, 11), (70, 47, 11), (44, 42, 16):
        picture.ball((x, y + 2), (radius + 2, radius), ramp, 0.25)
        for _ in range(radius * 5):
            angle = picture.dice.uniform(0, math.tau)
            reach = math.sqrt(picture.dice.random())
            across, down = reach * math.cos(angle), reach * math.sin(angle)
            leaf = x + across * (radius + 1), y + down * (radius - 1)
            picture.ball(leaf, (3.2, 2.4), ramp, 0.66 - 0.14 * across - 0.3 * down - y / 260)
    return picture.outlined(ramp[0])


def balloon(ramp: Ramp) -> Image.Image:
    """Draw a striped balloon, with ropes down to the ends of a plank."""
    picture = Picture(64, 128)
    for y in range(1, 72):
        half = math.sqrt(max(29**2 - (y - 30) ** 2, 1))
        if y > 46:
            half = 24 - (y - 46) * 0.68
        for x in range(round(32 - half), round(32 + half)):
            across = min(max((x + 0.5 - 32) / half, -1), 1)
            stripe = round(math.asin(across) * 2.3) % 2
            light = 0.85 - 0.3 * (across + 0.35) ** 2 - ((y - 18) / 85) ** 2
            picture.shade(x, y, (ramp, PLASTER)[stripe], light - 0.1 * (1 - stripe))
    picture.pen.rectangle((24, 70, 39, 73), WOOD[3], WOOD[1])
    picture.image.paste(picture.outlined(ramp[0]))
    for top, bottom in (25, 3), (38, 60):
        picture.pen.line((top, 74, bottom, 127), WOOD[2])
    return picture.image


def flag(frame: int) -> Image.Image:
    """Draw one of the four frames of a pennant on its pole."""
    picture = Picture(32, 48)
    for x in range(5, 30):
        phase = x / 3.2 - frame * math.pi / 2
        middle = 11 + math.sin(phase) * (x - 3) / 12
        half = 6 - (x - 5) * 0.2
        for y in range(round(middle - half), round(middle + half)):
            picture.shade(x, y, RED, 0.58 + 0.2 * math.cos(phase))
    picture.pen.rectangle((3, 4, 4, 46), WOOD[3])
    picture.ball((4, 3), (2, 2), (GOLD,), 1)
    return picture.outlined(WOOD[0])


def mountains() -> Image.Image:
    """Draw two ranges in the haze. The left edge carries on from the right."""
    width, height = 768, 224
    picture = Picture(width, height)
    far = ((70, 50), (215, 8), (330, 66), (470, 34), (610, 4), (715, 62))
    near = ((10, 112), (140, 92), (290, 122), (410, 106), (545, 96), (680, 116))
    _range(picture, far, ("#93aee6", "#a9c4f0", "#d3defa", "#f7f7ff"), snow_line=74)
    _range(picture, near, ("#7fa9d6", "#92c3dc", "#8fc3cf", "#aedbcf"), snow_line=140)
    return picture.image


def _range(picture: Picture, peaks: tuple[tuple[int, int], ...], colours: Ramp, *, snow_line: int) -> None:
    """Draw peaks with a lit side and a shaded one. The colours are shade and light, and then those of the tops."""
    width, height = picture.image.size
    for (peak_x, peak_y), x in product(sorted(peaks, key=lambda peak: peak[1]), range(width)):
        away = (x - peak_x + width // 2) % width - width // 2
        top = peak_y + abs(away) * 0.8 + 3 * math.sin(away / 7) + 1.5 * math.sin(away / 2.7)
        for y in range(round(top), height):
            ridge = (y - peak_y) * 0.2 + 5 * math.sin((y - peak_y) / 7) + 2 * math.sin((y - peak_y) / 2.3)
            is_top = y < snow_line + 9 * math.sin(away / 6) + 5 * math.sin(away / 2.2) - abs(away) * 0.2
            picture.pen.point((x, y), colours[2 * is_top + (away < ridge)])


def cloud_bank() -> Image.Image:
    """Draw a sea of clouds. The left edge carries on from the right."""
    width = 384
    picture = Picture(width, 144, 4)
    picture.pen.rectangle((0, 50, width, 144), CLOUD[1])
    for level in range(34, 160, 20):
        for x in range(0, width, 24):
            radius = picture.dice.uniform(14, 27)
            centre = x + picture.dice.uniform(-8, 8), level + picture.dice.uniform(-11, 11)
            for shift in -width, 0, width:
                picture.ball(
                    (centre[0] + shift, centre[1]), (radius, radius * 0.75), CLOUD, 0.72 - level / 420
                )
    return picture.image


def cloud() -> Image.Image:
    picture = Picture(112, 36)
    for x, y, radius in (
        (48, 16, 15),
        (68, 21, 13),
        (30, 24, 12),
        (86, 28, 10),
        (14, 30, 8),
        (54, 29, 13),
        (100, 32, 7),
    ):
        picture.ball((x, y), (radius * 1.2, radius), CLOUD, 1 - y / 90)
    picture.pen.rectangle((0, 33, 112, 36), CLEAR)
    return picture.image


def main() -> None:
    images = {
        "tiles": tile_sheet(),
        "mill": mill(),
        "sails": sails(),
        "plank": plank(),
        "ladder": ladder(),
        "barrel": barrel(),
        "trees": sheet_of([tree(LEAVES, 1), tree(BLOSSOM, 2)], 2),
        "balloons": sheet_of([balloon(RED), balloon(TEAL)], 2),
        "flag": sheet_of([flag(frame) for frame in range(4)], 4),
        "mountains": mountains(),
        "cloud-bank": cloud_bank(),
        "cloud": cloud(),
    }
    for name, image in images.items():
        image.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


if __name__ == "__main__":
    main()
