"""Makes the pictures that a reviewer decides from. They are made at every upload, so they have few frames."""

import math
from dataclasses import dataclass
from functools import cache

from packs.model.content import Content
from packs.preview.kinds import PREVIEWS_BY_KIND, ReviewAnimation, ReviewStill, reel_of
from packs.preview.languages import language_picture_name
from packs.preview.limits import shape_count
from packs.preview.output import TICKS_PER_FRAME, Format, animation, cell_size, encode, side_by_side, still
from packs.preview.painter import Size, paint
from packs.preview.reel import Options, Reel
from packs.preview.specimens import specimen_scene
from packs.runtime.languages import MAX_LANGUAGES, languages_of

_THUMBNAIL = ReviewStill("thumbnail", "Thumbnail")
_THUMBNAIL_SIZE = (320, 180)
_STILL_SIZE = (960, 540)
_ANIMATION_SIZE = (480, 270)
_PAIR_SIZE = (1292, 368)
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
    for index, language in enumerate(languages_of(content)[:MAX_LANGUAGES]):
        pictures.append(_language_picture(content, language, index))
    return pictures


def _language_picture(content: Content, language: str, index: int) -> Picture:
    """Return a still in one language, beside all that language's texts in their fonts."""
    cell = cell_size(2, _PAIR_SIZE)
    aspect = cell[0] / cell[1]
    reel = reel_of(content, Options(language=language, aspect=aspect, bots=0))
    specimen = paint(specimen_scene(content, language, aspect), cell)
    sheet = side_by_side([still(reel, reel.poster, cell), specimen], _PAIR_SIZE)
    return Picture(language_picture_name(index), f"In {language}", Format.PNG.value, encode(sheet))


def before_and_after(old: Content, new: Content, language: str | None = None) -> Picture:
    """Return two revisions side by side. Both are at the same moment, so that only what changed differs."""
    cell = cell_size(2, _PAIR_SIZE)
    options = Options(aspect=cell[0] / cell[1], language=language)
    before = reel_of(old, options)
    after = reel_of(new, options)
    cells = [
        still(before, after.poster, cell, label="Before"),
        still(after, after.poster, cell, label="After"),
    ]
    sheet = side_by_side(cells, _PAIR_SIZE)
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
