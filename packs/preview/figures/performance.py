"""Sets up the performance that a preview of a film, skin or taunt draws."""

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.model.content import Content
from packs.preview.reel import Options


def performance_for(content: Content, options: Options) -> Performance:
    """Return the content's performance at the options' gore level, phone tier and seed."""
    conditions = Conditions(gore=options.gore, tier=options.tier, seed=options.seed)
    return Performance(content, conditions)
