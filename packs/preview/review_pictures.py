"""The pictures that a reviewer decides from. They are made at every upload, so their frames are few."""

import math
from dataclasses import dataclass

from packs.base.units import TICKS_PER_SECOND
from packs.engine.specs import GORE_LEVELS
from packs.model.content import Content
from packs.preview.kinds import reel_of
from packs.preview.limits import shape_count
from packs.preview.output import TICKS_PER_FRAME, Format, animation, cell_size, encode, side_by_side, still
from packs.preview.painter import Size
from packs.preview.reel import Options, Reel

_THUMBNAIL, _STILL, _ANIMATION, _PAIR = (320, 180), (960, 540), (480, 270), (1292, 368)
# For one animation: a crowded map gets fewer frames.
_MAX_FRAMES, _MAX_SHAPES = 48, 60_000
_MAP_TICKS = 4 * TICKS_PER_SECOND


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    caption: str
    media_type: str
    data: bytes


def review_pictures(content: Content) -> list[Picture]:
    """The thumbnail, a still, and then what suits the kind."""
    kind = content.document.kind
    reel = reel_of(content, Options())
    pictures = [
        _still("thumbnail", "Thumbnail", reel, _THUMBNAIL),
        _still("still", "The whole map" if kind == "map" else "At a glance", reel, _STILL),
    ]
    if kind == "map":
        routes = reel_of(content, Options(nav=True))
        pictures.append(_animation("animation", "The start of a match, with bots", reel, _MAP_TICKS))
        pictures.append(_still("navigation", "Where a fighter can go", routes, _STILL))
    elif kind == "film":
        for gore in GORE_LEVELS:
            at_level = reel_of(content, Options(gore=gore))
            pictures.append(_animation(f"gore-{gore}", f"Gore: {gore}", at_level, at_level.length))
    else:
        caption = "Worn: idle, running and jumping" if kind == "skin" else "From start to end"
        pictures.append(_animation("animation", caption, reel, reel.length))
    return pictures


def before_and_after(old: Content, new: Content) -> Picture:
    """Both at the same moment, so that only what changed differs."""
    cell = cell_size(2, _PAIR)
    before, after = (reel_of(content, Options(aspect=cell[0] / cell[1])) for content in (old, new))
    cells = [
        still(before, after.poster, cell, label="Before"),
        still(after, after.poster, cell, label="After"),
    ]
    return Picture(
        "before-and-after", "Before and after", Format.PNG.value, encode(side_by_side(cells, _PAIR))
    )


def _still(name: str, caption: str, reel: Reel, size: Size) -> Picture:
    return Picture(name, caption, Format.PNG.value, encode(still(reel, reel.poster, size)))


def _animation(name: str, caption: str, reel: Reel, length: int) -> Picture:
    frames = max(2, min(_MAX_FRAMES, _MAX_SHAPES // (1 + shape_count(reel.scene(reel.poster).shapes))))
    ticks = range(0, max(length, 1), max(TICKS_PER_FRAME, math.ceil(length / frames)))
    return Picture(name, caption, Format.WEBP.value, animation(reel, ticks, _ANIMATION, Format.WEBP))
