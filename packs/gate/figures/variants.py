"""Lists the ways in which a document can be shown. The gate tries each that can differ from the others."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from packs.animation.playback import Conditions
from packs.engine.specs import GORE_LEVELS, TIERS, GoreLevel, Tier
from packs.model.content import Content
from packs.model.document import ByGore
from packs.model.formula import formulas_in


def conditions_to_check(content: Content, *, formulas: bool) -> list[Conditions]:
    """Return every combination of gloat, phone tier and gore level that can make a difference to the content."""
    usual = Conditions()
    gloats = [False]
    if any(content.having("variant")):
        gloats.append(True)
    tiers: Sequence[Tier] = [usual.tier]
    if formulas and _reads_tier(content):
        tiers = TIERS
    gore_levels: Sequence[GoreLevel] = [usual.gore]
    if _varies_by_gore(content):
        gore_levels = GORE_LEVELS
    all_conditions = []
    for gloat, tier, gore in product(gloats, tiers, gore_levels):
        all_conditions.append(Conditions(gore=gore, tier=tier, formulas=formulas, gloat=gloat))
    return all_conditions


def _reads_tier(content: Content) -> bool:
    """Return whether any formula reads the phone's tier."""
    for block in content.blocks:
        for formula in formulas_in(block.p):
            if any(read.name == "tier" for read in formula.inputs):
                return True
    return False


def _varies_by_gore(content: Content) -> bool:
    """Return whether the content's kind, or any of its blocks or values, depends on the gore level."""
    if content.kind.varies_by_gore:
        return True
    return any(block.gore or has_value_by_gore(block.p) for block in content.blocks)


def has_value_by_gore(value: Any) -> bool:
    """Return whether a value, or anything inside it, is written once for each gore level."""
    if isinstance(value, Mapping):
        return any(map(has_value_by_gore, value.values()))
    if isinstance(value, tuple):
        return any(map(has_value_by_gore, value))
    return isinstance(value, ByGore)
