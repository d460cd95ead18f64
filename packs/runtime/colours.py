"""Mixes compiled colours, `#rrggbbaa`, in integers."""

from functools import lru_cache

from packs.base.fixed import ONE, to_nearest
from packs.base.units import PLAIN_ONE
from packs.runtime.values import blend

_FULL_CHANNEL = 255
# Where the alpha starts in a colour's text.
_ALPHA = len("#rrggbb")


@lru_cache(maxsize=8192)
def painted_over(under: str, paint: str, opacity: int = PLAIN_ONE) -> str:
    """Return the colour of a surface after paint is put on it.

    The paint's alpha thins the paint, and never makes the surface see-through.
    """
    paint_alpha = int(paint[_ALPHA:], 16)
    share = opacity * paint_alpha * ONE // (PLAIN_ONE * _FULL_CHANNEL)
    fully_painted = paint[:_ALPHA] + under[_ALPHA:]
    return str(blend(under, fully_painted, share))


def brightened(colour: str, factor: int) -> str:
    """Return the colour with its red, green and blue multiplied by a factor in 1/10000."""
    channels = bytearray.fromhex(colour[1:_ALPHA])
    for index, channel in enumerate(channels):
        channels[index] = min(to_nearest(channel * factor, PLAIN_ONE), _FULL_CHANNEL)
    return "#" + channels.hex() + colour[_ALPHA:]
