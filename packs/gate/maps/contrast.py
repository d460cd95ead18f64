"""Solids stand out from what is behind them."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from packs.analysis.background import colours_behind, ground_colour
from packs.analysis.block_facts import slot_pointer
from packs.analysis.map_model import MapModel
from packs.base.findings import Finding
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE
from packs.gate.maps.wording import first_of
from packs.gate.report import Check
from packs.runtime.colours import painted_over
from packs.runtime.maps.static_block import StaticBlock

_MILLION = 1_000_000


def check_contrast(model: MapModel) -> Check:
    least, usual = model.limits["contrast"], ground_colour(model.content)
    solids = [each for each in model.having("body") if each.shape and each.shape.bounds.overlaps(model.frame)]
    worst = [
        (*min(_contrasts(solid, usual, model)), solid) for solid in solids if _own(solid) or _is_ground(solid)
    ]
    findings = (_too_faint(solid, ratio, behind, least) for ratio, behind, solid in worst if ratio < least)
    faintest = min((ratio for ratio, _, _ in worst), default=None)
    summary = (
        f"The faintest solid has a contrast of {_ratio(faintest)}." if faintest else "There are no solids."
    )
    return Check.of("contrast", summary, first_of(findings))


def _own(solid: StaticBlock) -> str | None:
    colour: str | None = solid.slots["shape"]["colour"]
    return colour


def _is_ground(solid: StaticBlock) -> bool:
    """Other things with no colour of their own, such as doors and crates, are drawn in the game's colours."""
    return solid.slots["shape"]["style"] in ("ground", "platform")


def _contrasts(solid: StaticBlock, usual: str, model: MapModel) -> Iterator[tuple[int, str]]:
    """Against each colour behind the middle of its top, which is the edge that players judge."""
    bounds, frame, colour = solid.shape.bounds, model.frame, _own(solid) or usual
    x, y = clamp(bounds.middle[0], frame.x0, frame.x1), clamp(bounds.y1, frame.y0, frame.y1)
    for behind in colours_behind(model.content, x, y):
        yield contrast(painted_over(behind.colour, colour), behind.colour), behind.colour


def contrast(one: str, other: str) -> int:
    """WCAG's contrast ratio, in 1/10000."""
    dark, light = sorted((_luminance(one), _luminance(other)))
    return (light + _MILLION // 20) * PLAIN_ONE // (dark + _MILLION // 20)


def _luminance(colour: str) -> int:
    red, green, blue = map(_linear, bytes.fromhex(colour[1:7]))
    return (2126 * red + 7152 * green + 722 * blue) // PLAIN_ONE


@cache
def _linear(channel: int) -> int:
    """An sRGB channel as light, in millionths. The power 2.4 is taken as the fifth root of the twelfth."""
    if channel <= 10:
        return channel * _MILLION * 100 // (255 * 1292)
    above, below = (1000 * channel + 55 * 255) ** 12, (1055 * 255) ** 12
    return bisect_left(range(_MILLION), above * _MILLION**5, key=lambda light: light**5 * below)


def _ratio(ratio: int) -> str:
    return f"{ratio // PLAIN_ONE}.{ratio % PLAIN_ONE // 100:02}:1"


def _too_faint(solid: StaticBlock, ratio: int, behind: str, least: int) -> Finding:
    better = max(("#1c1a2eff", "#f2efe6ff"), key=lambda colour: contrast(colour, behind))
    return Finding(
        rule="low-contrast",
        path=slot_pointer(solid, "shape", "colour") if _own(solid) else solid.bound.path,
        found=f"{solid.id} has a contrast of {_ratio(ratio)} against the {behind[:7]} behind it",
        allowed=f"at least {_ratio(least)}",
        hint=f'Give {solid.id} a colour such as "{better[:7]}", or change the background.',
    )
