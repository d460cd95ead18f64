"""Behaviours that blocks of every kind may bind."""

from packs.base.units import PLAIN_ONE
from packs.engine.behaviours.slots import Behaviour, Slot, choice, flag, plain, time
from packs.engine.specs import TIERS

_REQUIRED_LIST = Slot("list", required=True)

BEHAVIOURS: tuple[Behaviour, ...] = (
    Behaviour(
        "detail",
        "A `look` block that a phone may leave out to stay within its budget.",
        {"droppable": flag(True)},
    ),
    Behaviour(
        "lettering",
        "Shows text, in a font from the pack or else in the game's own.",
        {"text": Slot("text", required=True), "font": Slot("asset")},
    ),
    Behaviour(
        "curve",
        "A plain number over time, for formulas. After its last key it will `hold`, `loop` or go `back-and-forth`.",
        {
            "keys": Slot("keyframes", required=True),
            "repeat": choice("hold", "loop", "back-and-forth", default="hold"),
        },
    ),
    Behaviour(
        "noise",
        "A seeded plain number from `low` to `high`, for formulas, drawn once or `every` so often.",
        {
            "low": plain(0),
            "high": plain(PLAIN_ONE),
            "every": time(),
            "smooth": flag(),
        },
    ),
    Behaviour(
        "condition",
        "Chooses between two sets of `look` blocks, by the phone's tier and by seeded chance.",
        {
            "show": _REQUIRED_LIST,
            "otherwise": Slot("list", default=()),
            "fromTier": choice(*TIERS, default="low"),
            "odds": plain(PLAIN_ONE),
        },
    ),
    Behaviour(
        "variance",
        "Scales a `look` parameter of other blocks by a seeded factor, within `by` of 1.",
        {
            "blocks": _REQUIRED_LIST,
            "parameter": Slot("text", required=True),
            "by": plain(required=True),
        },
    ),
    Behaviour(
        "route",
        "Points that other blocks may use, with their corners cut `rounding` times.",
        {"points": _REQUIRED_LIST, "rounding": Slot("integer", default=0)},
    ),
    Behaviour(
        "outlines", "Lists of points ({name, points}) that other blocks may use.", {"shapes": _REQUIRED_LIST}
    ),
    Behaviour("palette", "Colours ({name, colour}) that other blocks may use.", {"colours": _REQUIRED_LIST}),
    Behaviour(
        "phrases",
        "Texts ({name, text, translations}) that other blocks may use.",
        {"entries": _REQUIRED_LIST},
    ),
    Behaviour(
        "typefaces",
        "The fonts ({language, font}) in which translations are shown.",
        {"entries": _REQUIRED_LIST},
    ),
)
