"""Mixes and fades colours. A colour is `#rrggbbaa`, as documents compile it, or `#rrggbb` if it is opaque."""

from functools import lru_cache

Colour = str
# Red, green, blue and alpha, each from 0 to 255.
Channels = tuple[int, int, int, int]

WHITE = "#ffffff"
BLACK = "#000000"
OPAQUE = 255
# A colour that is brighter than this, out of 255, counts as light.
_LIGHT_BRIGHTNESS = 115


@lru_cache(maxsize=4096)
def channels(colour: Colour) -> Channels:
    """Return a colour's red, green, blue and alpha."""
    red, green, blue, *alpha = bytes.fromhex(colour[1:])
    if not alpha:
        return red, green, blue, OPAQUE
    return red, green, blue, alpha[0]


def from_channels(*values: float) -> Colour:
    """Return the colour with these channels, each rounded and held between 0 and 255."""
    return "#" + bytes(min(255, max(0, round(value))) for value in values).hex()


def fade(colour: Colour, opacity: float) -> Colour:
    """Return the colour with its alpha multiplied by `opacity`."""
    red, green, blue, alpha = channels(colour)
    return from_channels(red, green, blue, alpha * opacity)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """Return the colour that is this share of the way from `start` to `end`."""
    pairs = zip(channels(start), channels(end), strict=True)
    mixed = [old + (new - old) * share for old, new in pairs]
    return from_channels(*mixed)


def lighten(colour: Colour, share: float) -> Colour:
    """Return the colour mixed with this share of white. Its alpha does not change."""
    alpha = channels(colour)[3]
    return mix(colour, from_channels(255, 255, 255, alpha), share)


def darken(colour: Colour, share: float) -> Colour:
    """Return the colour mixed with this share of black. Its alpha does not change."""
    alpha = channels(colour)[3]
    return mix(colour, from_channels(0, 0, 0, alpha), share)


def is_light(colour: Colour) -> bool:
    """Return whether dark marks show better than light ones on this colour."""
    red, green, blue, _ = channels(colour)
    brightness = 0.299 * red + 0.587 * green + 0.114 * blue
    return brightness > _LIGHT_BRIGHTNESS
