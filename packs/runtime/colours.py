"""Compiled colours, `#rrggbbaa`, in integers."""

from functools import lru_cache

from packs.base.fixed import ONE, to_nearest
from packs.base.units import PLAIN_ONE
from packs.runtime.values import blend


@lru_cache(maxsize=8192)
def painted_over(under: str, paint: str, opacity: int = PLAIN_ONE) -> str:
    """The paint's alpha thins it, and never makes what is under it see-through."""
    share = opacity * int(paint[7:], 16) * ONE // (PLAIN_ONE * 255)
    return str(blend(under, paint[:7] + under[7:], share))


def brightened(colour: str, factor: int) -> str:
    *channels, alpha = bytes.fromhex(colour[1:])
    return "#" + bytes([*(min(to_nearest(each * factor, PLAIN_ONE), 255) for each in channels), alpha]).hex()
