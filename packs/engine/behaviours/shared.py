"""Behaviours that blocks of every kind may bind."""

from packs.engine.behaviours import nodes
from packs.engine.behaviours.slots import Behaviour, Slot

BEHAVIOURS: tuple[Behaviour, ...] = (
    *nodes.BEHAVIOURS,
    Behaviour(
        "detail",
        "A `look` block that a phone may leave out to stay within its budget.",
        {"droppable": Slot("bool", default=True)},
    ),
    Behaviour(
        "lettering",
        "Shows text, in a font from the pack or else in the game's own.",
        {"text": Slot("text", required=True), "font": Slot("asset")},
    ),
)
