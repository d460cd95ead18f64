"""Content with every random draw at its lowest or at its highest, so that the gate can check both ends."""

from collections.abc import Mapping
from typing import Literal

from packs.base.rng import CERTAIN
from packs.model.content import Content
from packs.runtime.variation import Draw, Toss, hidden_blocks, with_draws, without_blocks

Extreme = Literal["low", "high"]

EXTREME_DRAWS: Mapping[Extreme, Draw] = {
    "low": lambda stream, low, high: low,
    "high": lambda stream, low, high: high,
}
# At the low end a condition holds only if it is certain. At the high end it holds if it has any chance.
EXTREME_TOSSES: Mapping[Extreme, Toss] = {
    "low": lambda condition, odds: odds >= CERTAIN,
    "high": lambda condition, odds: odds > 0,
}


def at_extreme(content: Content, extreme: Extreme) -> Content:
    """Return the content with every draw at its lowest on the weakest phone, or at its highest on the best."""
    drawn = with_draws(content, draw=EXTREME_DRAWS[extreme])
    hidden = hidden_blocks(content, extreme, EXTREME_TOSSES[extreme])
    return without_blocks(drawn, hidden)
