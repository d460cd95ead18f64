"""Makes the pictures that a reviewer decides from. They are made at every upload, so they have few frames."""

import math
from dataclasses import dataclass
from functools import cache

from packs.model.content import Content
from packs.preview.kinds import PREVIEWS_BY_KIND, ReviewAnimation, ReviewStill, reel_of
from packs.preview.limits import shape_count
from packs.preview.output import TICKS_PER_FRAME, Format, animation, cell_size, encode, side_by_side, still
from packs.preview.painter import Size
from packs.preview.reel import Options, Reel

_THUMBNAIL = ReviewStill("thumbnail", "Thumbnail")
_THUMBNAIL_SIZE = (320, 180)
_STILL_SIZE = (960, 540)
_ANIMATION_SIZE = (480, 270)
_BEFORE_AND_AFTER_SIZE = (1292, 368)
# These are for one animation. A crowded map gets fewer frames, to stay within the shapes.
_MIN_FRAMES = 2
_MAX_FRAMES = 48
_MAX_SHAPES = 60_000


@dataclass(frozen=True, slots=True)
class Picture:
    """An image file, with the name that it is stored under and the caption that a reviewer reads."""

    name: str
    caption: str
    media_type: str
    data: bytes


def review_pictures(content: Content) -> list[Picture]:
    """Return the thumbnail, and then the stills and animations that suit the content's kind."""

    @cache
    def reel_with(options: Options) -> Reel:
        return reel_of(content, options)

    pictures = [_make_still(_THUMBNAIL, reel_with(_THUMBNAIL.options), _THUMBNAIL_SIZE)]
    for wanted in PREVIEWS_BY_KIND[content.kind.name].review_pictures:
        reel = reel_with(wanted.options)
        if isinstance(wanted, ReviewStill):
            pictures.append(_make_still(wanted, reel, _STILL_SIZE))
        else:
            pictures.append(make_animation(wanted, reel))
    return pictures


def before_and_after(old: Content, new: Content) -> Picture:
    """Return two revisions side by side. Both are at the same moment, so that only what changed differs."""
    cell = cell_size(2, _BEFORE_AND_AFTER_SIZE)
    options = Options(aspect=cell[0] / cell[1])
    before = reel_of(old, options)
    after = reel_of(new, options)
    cells = [
        still(before, after.poster, cell, label="Before"),
        still(after, after.poster, cell, label="After"),
    ]
    sheet = side_by_side(cells, _BEFORE_AND_AFTER_SIZE)
    return Picture("before-and-after", "Before and after", Format.PNG.value, encode(sheet))


def _make_still(wanted: ReviewStill, reel: Reel, size: Size) -> Picture:
    image = still(reel, reel.poster, size)
    return Picture(wanted.name, wanted.caption, Format.PNG.value, encode(image))


def make_animation(wanted: ReviewAnimation, reel: Reel) -> Picture:
    """Return an animation with as many frames as its number of shapes allows."""
    length = wanted.length or reel.length
    shapes_per_frame = 1 + shape_count(reel.scene(reel.poster).shapes)
    frame_count = max(_MIN_FRAMES, min(_MAX_FRAMES, _MAX_SHAPES // shapes_per_frame))
    ticks_per_frame = max(TICKS_PER_FRAME, math.ceil(length / frame_count))
    ticks = range(reel.start, reel.start + max(length, 1), ticks_per_frame)
    data = animation(reel, ticks, _ANIMATION_SIZE, Format.WEBP)
    return Picture(wanted.name, wanted.caption, Format.WEBP.value, data)
