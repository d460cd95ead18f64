"""Dresses an example map with random art of every kind, on parts that move, rise, turn and vanish."""

import json
import random
from functools import cache

from packs.engine.specs import GORE_LEVELS, TIERS
from tests.support import media
from tests.support.arenas import block, formula
from tests.support.documents import content_of
from tests.support.examples import EXAMPLES, shipped_content

_MAPS = [file for file in sorted(EXAMPLES.glob("maps/*.json")) if '"assets"' not in file.read_text("utf-8")]
_IMAGES = {"wide": media.image(size=(48, 32)), "tall": media.image(size=(21, 40))}


def dressed_map(number):
    """Return the content of a map with random art. The same number always gives the same one."""
    rng = random.Random(number)
    file = _MAPS[number % len(_MAPS)]
    parts = _parts_of(file)
    added = []
    for index in range(4):
        chosen = rng.sample(parts, len(parts) // 3)
        added.append(block(f"texture-{index}", "map.texture", parts=chosen, **_image_fill(rng)))
    for index, make in enumerate((_image, _tiles, _circle) * 4):
        placing = _some(rng, layer=rng.choice(("middle", "front")), opacity="60%", droppable=True)
        placing |= rng.choice(({"on": rng.choice(parts)}, {"parallax": "40%"}, {}))
        added.append(block(f"art-{index}", "map.art", at=_point(rng), **placing, **make(rng)))
    for limited in rng.sample(added, 3):
        limited["gore"] = [rng.choice(GORE_LEVELS)]
    shown = [each["id"] for each in rng.sample(added, 3)]
    added.append(block("by-tier", "cond", fromTier=rng.choice(TIERS), show=shown))

    document = json.loads(file.read_text("utf-8"))
    document["blocks"] += added
    document["assets"] = {name: f"{name}.png" for name in _IMAGES}
    return content_of(document, assets=_IMAGES)


@cache
def _parts_of(file):
    return [each.id for each in shipped_content(file).blocks if each.behaviour("shape")]


def _some(rng, **parameters):
    """Return each of the parameters with a chance of one in two."""
    return {name: value for name, value in parameters.items() if rng.random() < 0.5}


def _length(rng, least, most):
    return f"{rng.randint(least, most)}mm"


def _point(rng):
    return [_length(rng, -9000, 9000), _length(rng, -2000, 7000)]


def _sheet(rng):
    return {"width": rng.randint(6, 12), "height": rng.randint(6, 12), **_some(rng, margin=2, spacing=1)}


def _frames(rng):
    """Some of these tiles are not in the sheet."""
    return [rng.randrange(7) for _ in range(rng.randint(1, 4))]


def _image_fill(rng):
    borders = {side: rng.randrange(6) for side in ("left", "right", "top", "bottom")}
    fill = {"image": rng.choice(list(_IMAGES)), "fit": rng.choice(("stretch", "repeat"))}
    fill["pixelsPerMetre"] = rng.randint(3, 16)
    if rng.random() < 0.5:
        fill |= {"sheet": _sheet(rng), **_some(rng, frames=_frames(rng), frameTime="7t")}
    return fill | _some(rng, nineSlice=borders, pixelated=True, tint="#80c0ffc0")


def _image(rng):
    angle = rng.choice(("33deg", "-100deg", formula("time / 1s * 50deg", "10deg")))
    shape = _some(rng, height=_length(rng, 300, 6000), angle=angle, mirrored=True)
    return {"kind": "image", "width": _length(rng, 300, 9000), **shape, **_image_fill(rng)}


def _tiles(rng):
    def cell():
        flips = "".join(rng.sample("dhv", rng.randrange(4)))
        return rng.choice((".", "99", *(f"{tile}{flips}" for tile in range(5))))

    rows = ["  ".join(cell() for _ in range(rng.randint(1, 30))) for _ in range(rng.randint(1, 12))]
    animations = [{"tile": rng.randrange(3), "frames": _frames(rng), "frameTime": "5t"} for _ in range(3)]
    layer = {"kind": "tiles", "image": rng.choice(list(_IMAGES)), "sheet": _sheet(rng), "rows": rows}
    sizes = _some(rng, tile=_length(rng, 300, 2000), tileHeight=_length(rng, 300, 2000))
    return layer | sizes | _some(rng, animations=animations, pixelated=True, tint="#ff8040")


def _circle(rng):
    circle = {"kind": "circle", "radius": _length(rng, 300, 4000), "colour": "#c9a27ee0"}
    if rng.random() < 0.6:
        end = rng.choice((f"{rng.randint(-500, 500)}deg", formula("time / 1s * 40deg", "90deg")))
        circle |= {"kind": "arc", "from": f"{rng.randint(-200, 200)}deg", "to": end}
    return circle | _some(rng, thickness=_length(rng, 100, 3000))
