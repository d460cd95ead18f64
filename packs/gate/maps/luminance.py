"""WCAG's luminance and contrast ratio, in whole numbers."""

from bisect import bisect_left
from functools import cache

from packs.base.units import PLAIN_ONE

# Light is counted in millionths of full white.
_FULL_LIGHT = 1_000_000
# WCAG adds 0.05 to both luminances, for the light of the room.
_AMBIENT_LIGHT = _FULL_LIGHT // 20
# Up to this value, an sRGB channel is in proportion to its light.
_MAX_LINEAR_CHANNEL = 10


def luminance(colour: bytes) -> int:
    """Return the relative luminance of a red, a green and a blue, in millionths."""
    red, green, blue = colour
    return (2126 * _light_of(red) + 7152 * _light_of(green) + 722 * _light_of(blue)) // PLAIN_ONE


def ratio_of(one_luminance: int, other_luminance: int) -> int:
    """Return the contrast ratio of two luminances, in 1/10000."""
    dark, light = sorted((one_luminance, other_luminance))
    return (light + _AMBIENT_LIGHT) * PLAIN_ONE // (dark + _AMBIENT_LIGHT)


@cache
def _light_of(channel: int) -> int:
    """Return the light of an sRGB channel, in millionths.

    It is `((channel / 255 + 0.055) / 1.055) ** 2.4`. To keep to whole numbers, the power 2.4 is taken as the fifth
    root of the twelfth power, and the root is found by a binary search.
    """
    if channel <= _MAX_LINEAR_CHANNEL:
        # This is channel / 255 / 12.92.
        return channel * _FULL_LIGHT * 100 // (255 * 1292)
    numerator = (1000 * channel + 55 * 255) ** 12
    denominator = (1055 * 255) ** 12
    return bisect_left(
        range(_FULL_LIGHT), numerator * _FULL_LIGHT**5, key=lambda light: light**5 * denominator
    )
