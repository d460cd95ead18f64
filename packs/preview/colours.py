"""Colours as documents compile them, `#rrggbbaa`. `#rrggbb` is opaque."""

from functools import lru_cache

Colour = str
Channels = tuple[int, int, int, int]

WHITE, BLACK = "#ffffff", "#000000"


@lru_cache(maxsize=4096)
def channels(colour: Colour) -> Channels:
    red, green, blue, *alpha = bytes.fromhex(colour[1:])
    return red, green, blue, alpha[0] if alpha else 255


def from_channels(*values: float) -> Colour:
    return "#" + bytes(min(255, max(0, round(value))) for value in values).hex()


def fade(colour: Colour, opacity: float) -> Colour:
    *rgb, alpha = channels(colour)
    return from_channels(*rgb, alpha * opacity)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    return from_channels(*(a + (b - a) * share for a, b in zip(channels(start), channels(end), strict=True)))


def lighten(colour: Colour, share: float) -> Colour:
    return mix(colour, from_channels(255, 255, 255, channels(colour)[3]), share)


def darken(colour: Colour, share: float) -> Colour:
    return mix(colour, from_channels(0, 0, 0, channels(colour)[3]), share)


def is_light(colour: Colour) -> bool:
    red, green, blue, _ = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue > 115
