"""Checks that solids stand out from what is behind them."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

from packs.analysis.background import colours_behind, ground_colour
from packs.analysis.block_facts import slot_pointer
from packs.analysis.map_model import MapModel
from packs.base.findings import Finding
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE
from packs.gate.maps.wording import first_findings
from packs.gate.report import Check
from packs.runtime.colours import painted_over
from packs.runtime.maps.static_block import StaticBlock

# Light is counted in millionths of full white.
_FULL_LIGHT = 1_000_000
# WCAG adds 0.05 to both luminances, for the light of the room.
_AMBIENT_LIGHT = _FULL_LIGHT // 20
# Up to this value, an sRGB channel is in proportion to its light.
_MAX_LINEAR_CHANNEL = 10
# A hint suggests whichever of these stands out more.
_SUGGESTED_COLOURS = ("#1c1a2eff", "#f2efe6ff")


class _Contrast(NamedTuple):
    """A solid's contrast ratio against one colour behind it."""

    ratio: int
    background: str


def check_contrast(model: MapModel) -> Check:
    """Check that ground, and any solid with a colour of its own, can be seen against its background."""
    min_ratio = model.limits["contrast"]
    default_colour = ground_colour(model.content)
    ratios = []
    findings = []
    for solid in model.having("body"):
        if not _needs_contrast(solid, model):
            continue
        lowest = _lowest_contrast(solid, _own_colour(solid) or default_colour, model)
        ratios.append(lowest.ratio)
        if lowest.ratio < min_ratio:
            findings.append(_low_contrast_finding(solid, lowest, min_ratio))

    if ratios:
        summary = f"The faintest solid has a contrast of {_format_ratio(min(ratios))}."
    else:
        summary = "There are no solids."
    return Check.of("contrast", summary, first_findings(findings))


def contrast_ratio(colour: str, other_colour: str) -> int:
    """Return WCAG's contrast ratio of two colours, in 1/10000."""
    dark, light = sorted((_luminance(colour), _luminance(other_colour)))
    return (light + _AMBIENT_LIGHT) * PLAIN_ONE // (dark + _AMBIENT_LIGHT)


def _own_colour(solid: StaticBlock) -> str | None:
    """Return the colour that the author gave a solid, if any."""
    colour: str | None = solid.slots["shape"]["colour"]
    return colour


def _needs_contrast(solid: StaticBlock, model: MapModel) -> bool:
    """Return whether a solid is in the frame, and is drawn in a colour that the map chooses.

    A solid that is not ground and has no colour of its own, such as a door or a crate, is drawn in the game's colours.
    """
    if not solid.shape or not solid.shape.bounds.overlaps(model.frame):
        return False
    is_ground = solid.slots["shape"]["style"] in ("ground", "platform")
    return is_ground or _own_colour(solid) is not None


def _lowest_contrast(solid: StaticBlock, colour: str, model: MapModel) -> _Contrast:
    """Return a solid's lowest contrast at the middle of its top, which is the edge that players judge."""
    bounds = solid.shape.bounds
    frame = model.frame
    x = clamp(bounds.middle[0], frame.x0, frame.x1)
    y = clamp(bounds.y1, frame.y0, frame.y1)
    contrasts = []
    for background in colours_behind(model.content, x, y):
        as_seen = painted_over(background.colour, colour)
        contrasts.append(_Contrast(contrast_ratio(as_seen, background.colour), background.colour))
    return min(contrasts)


def _luminance(colour: str) -> int:
    """Return WCAG's relative luminance of a colour, in millionths."""
    red, green, blue = bytes.fromhex(colour[1:7])
    return (2126 * _light_of(red) + 7152 * _light_of(green) + 722 * _light_of(blue)) // PLAIN_ONE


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


def _format_ratio(ratio: int) -> str:
    """Return a ratio in 1/10000 as text: "1.50:1"."""
    whole, fraction = divmod(ratio, PLAIN_ONE)
    return f"{whole}.{fraction // 100:02}:1"


def _low_contrast_finding(solid: StaticBlock, contrast: _Contrast, min_ratio: int) -> Finding:
    suggestion = max(_SUGGESTED_COLOURS, key=lambda colour: contrast_ratio(colour, contrast.background))
    path = solid.bound.path
    if _own_colour(solid):
        path = slot_pointer(solid, "shape", "colour")
    return Finding(
        rule="low-contrast",
        path=path,
        found=f"{solid.id} has a contrast of {_format_ratio(contrast.ratio)} "
        f"against the {_without_alpha(contrast.background)} behind it",
        allowed=f"at least {_format_ratio(min_ratio)}",
        hint=f'Give {solid.id} a colour such as "{_without_alpha(suggestion)}", or change the background.',
    )


def _without_alpha(colour: str) -> str:
    """Return "#rrggbbaa" as "#rrggbb"."""
    return colour[:7]
