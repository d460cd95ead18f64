"""The reel of any content."""

from packs.model.content import Content
from packs.preview.reel import Options, Reel
from packs.runtime.variation import as_played


def reel_of(content: Content, options: Options) -> Reel:
    # Each side brings in its whole simulation, which the other does not need.
    if content.document.kind == "map":
        from packs.preview.maps.reels import reel
    else:
        from packs.preview.figures.reels import reel
    return reel(as_played(content, seed=options.seed, tier=options.tier), options)
