"""Says how each kind of document is previewed: what builds its reel, and which pictures a reviewer gets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from packs.base.units import TICKS_PER_SECOND
from packs.engine.kinds import Kind
from packs.engine.specs import GORE_LEVELS
from packs.model.content import Content
from packs.preview.reel import Options, Reel
from packs.runtime.languages import in_language
from packs.runtime.variation import as_played


@dataclass(frozen=True, slots=True)
class ReviewStill:
    """A picture for a reviewer, of the reel's poster tick."""

    name: str
    caption: str
    options: Options = field(default_factory=Options)


@dataclass(frozen=True, slots=True)
class ReviewAnimation:
    """An animation for a reviewer, from the reel's start."""

    name: str
    caption: str
    options: Options = field(default_factory=Options)
    # How many ticks it covers. None is the whole reel.
    length: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class KindPreview:
    """How to preview one kind of document."""

    build_reel: Callable[[Content, Options], Reel]
    # What a reviewer is shown after the thumbnail, in order.
    review_pictures: tuple[ReviewStill | ReviewAnimation, ...]


# Each of these imports its code when it is first called. Maps and figures each bring in a whole simulation,
# which the other does not need.
def _map_reel(content: Content, options: Options) -> Reel:
    from packs.preview.maps.reels import reel

    return reel(content, options)


def _film_reel(content: Content, options: Options) -> Reel:
    from packs.preview.figures.films import film_reel

    return film_reel(content, options)


def _skin_reel(content: Content, options: Options) -> Reel:
    from packs.preview.figures.skins import skin_reel

    return skin_reel(content, options)


def _taunt_reel(content: Content, options: Options) -> Reel:
    from packs.preview.figures.taunts import taunt_reel

    return taunt_reel(content, options)


def _table_reel(content: Content, options: Options) -> Reel:
    from packs.preview.tables import table_reel

    return table_reel(content, options)


_AT_A_GLANCE = ReviewStill("still", "At a glance")
_AT_EACH_GORE_LEVEL = [
    ReviewAnimation(f"gore-{gore}", f"Gore: {gore}", Options(gore=gore)) for gore in GORE_LEVELS
]

PREVIEWS_BY_KIND: Mapping[Kind, KindPreview] = {
    "map": KindPreview(
        build_reel=_map_reel,
        review_pictures=(
            ReviewStill("still", "The whole map"),
            ReviewAnimation("animation", "The start of a match, with bots", length=4 * TICKS_PER_SECOND),
            ReviewStill("navigation", "Where a fighter can go", Options(nav=True)),
        ),
    ),
    "film": KindPreview(build_reel=_film_reel, review_pictures=(_AT_A_GLANCE, *_AT_EACH_GORE_LEVEL)),
    "skin": KindPreview(
        build_reel=_skin_reel,
        review_pictures=(_AT_A_GLANCE, ReviewAnimation("animation", "Worn: idle, running and jumping")),
    ),
    "taunt": KindPreview(
        build_reel=_taunt_reel,
        review_pictures=(_AT_A_GLANCE, ReviewAnimation("animation", "From start to end")),
    ),
    "data": KindPreview(build_reel=_table_reel, review_pictures=(ReviewStill("still", "The first rows"),)),
}


def reel_of(content: Content, options: Options) -> Reel:
    """Return the reel of any content, as a phone of the options' tier plays it with the options' seed."""
    return PREVIEWS_BY_KIND[content.kind.name].build_reel(as_shown(content, options), options)


def as_shown(content: Content, options: Options) -> Content:
    """Return the content in the options' language, with the draws of their seed and the blocks of their tier."""
    return as_played(in_language(content, options.language), seed=options.seed, tier=options.tier)
