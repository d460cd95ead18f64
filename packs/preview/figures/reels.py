"""The reel of a film, a skin or a taunt."""

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.model.content import Content
from packs.preview.figures.films import film_reel
from packs.preview.figures.skins import skin_reel
from packs.preview.figures.taunts import taunt_reel
from packs.preview.reel import Options, Reel
from packs.runtime.variation import as_played

_REELS = {"film": film_reel, "skin": skin_reel, "taunt": taunt_reel}


def reel(content: Content, options: Options) -> Reel:
    conditions = Conditions(gore=options.gore, tier=options.tier, seed=options.seed)
    played = as_played(content, seed=options.seed, tier=options.tier)
    return _REELS[content.document.kind](Performance(played, conditions), options)
