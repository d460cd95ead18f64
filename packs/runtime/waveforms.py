"""Turns `curve` and `noise` behaviours into numbers that follow from the tick."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from packs.base.fixed import ONE, floor_div, floor_mod, to_nearest
from packs.runtime.values import EASES, Waveform, blend, sample


def curve_waveform(slots: Mapping[str, Any]) -> Waveform:
    """Return the waveform that follows a curve's keys, and repeats them if the curve says so."""
    keys = slots["keys"]
    length = keys[-1]["at"]

    def value_at(tick: int) -> int:
        if length and slots["repeat"] == "loop":
            tick = floor_mod(tick, length)
        elif length and slots["repeat"] == "back-and-forth":
            tick = length - abs(floor_mod(tick, 2 * length) - length)
        return int(sample(keys, tick))

    values = [key["value"] for key in keys]
    return Waveform(value_at, min(values), max(values))


def noise_waveform(slots: Mapping[str, Any], draw: Callable[[int], int]) -> Waveform:
    """Return the waveform that takes a new random value `every` so often. `draw(N)` gives the Nth value.

    No value depends on the one before, so any moment can be shown without playing up to it.
    """
    every = slots["every"]
    cached_draw = lru_cache(maxsize=4)(draw)

    def value_at(tick: int) -> int:
        if not every:
            return cached_draw(0)
        number = floor_div(tick, every)
        ticks_since_draw = floor_mod(tick, every)
        if ticks_since_draw == 0 or not slots["smooth"]:
            return cached_draw(number)
        share = EASES["inOut"](to_nearest(ticks_since_draw * ONE, every))
        return int(blend(cached_draw(number), cached_draw(number + 1), share))

    return Waveform(value_at, slots["low"], slots["high"])
