"""The ways in which a document can be shown. The gate tries each that can differ from the others."""

from collections.abc import Mapping
from typing import Any

from packs.animation.playback import Conditions
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.model.content import BoundBlock, Content
from packs.model.document import ByGore
from packs.model.formula import formulas_in


def conditions_of(content: Content, *, formulas: bool) -> list[Conditions]:
    by_gore = content.document.kind == "film" or any(map(varies_by_gore, content.blocks))
    read = {
        each.name for part in content.blocks for formula in formulas_in(part.p) for each in formula.inputs
    }
    usual = Conditions()
    return [
        Conditions(gore=gore, tier=tier, formulas=formulas, gloat=gloat)
        for gloat in ((False, True) if any(content.having("variant")) else (False,))
        for tier in (TIERS if formulas and "tier" in read else (usual.tier,))
        for gore in (GORE_LEVELS if by_gore else (usual.gore,))
    ]


def varies_by_gore(part: BoundBlock) -> bool:
    return bool(part.gore) or has_value_by_gore(part.p)


def has_value_by_gore(value: Any) -> bool:
    if isinstance(value, Mapping | tuple):
        return any(map(has_value_by_gore, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, ByGore)
