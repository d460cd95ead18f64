"""Lists the ways in which a document can be shown. The gate tries each that can differ from the others."""

from collections.abc import Sequence
from itertools import product

from packs.analysis.content_facts import differs_by_gore, inputs_read
from packs.animation.playback import Conditions
from packs.engine.specs import GORE_LEVELS, TIERS, GoreLevel, Tier
from packs.model.content import Content


def conditions_to_check(content: Content, *, formulas: bool) -> list[Conditions]:
    """Return every combination of gloat, phone tier and gore level that can make a difference to the content."""
    usual = Conditions()
    gloats = [False]
    if any(content.having("variant")):
        gloats.append(True)
    tiers: Sequence[Tier] = [usual.tier]
    if formulas and "tier" in inputs_read(content):
        tiers = TIERS
    gore_levels: Sequence[GoreLevel] = [usual.gore]
    if content.kind.varies_by_gore or any(map(differs_by_gore, content.blocks)):
        gore_levels = GORE_LEVELS
    all_conditions = []
    for gloat, tier, gore in product(gloats, tiers, gore_levels):
        all_conditions.append(Conditions(gore=gore, tier=tier, formulas=formulas, gloat=gloat))
    return all_conditions
