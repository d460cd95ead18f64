"""Checks that solids stand out from what is behind them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from packs.analysis.background import colours_behind, ground_colour
from packs.analysis.block_facts import slot_pointer
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph
from packs.base.findings import Finding, Refusal
from packs.base.fixed import clamp
from packs.base.units import PLAIN_ONE
from packs.gate.maps.luminance import luminance, ratio_of
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.checks import too_much_work_finding, with_player_settings
from packs.gate.maps.sight.faint_edges import Edges, Faintness
from packs.gate.maps.sight.lasting_faults import Describe, find_lasting_faults
from packs.gate.maps.sight.scenery import Scenery, find_sceneries
from packs.gate.maps.wording import first_findings, point
from packs.gate.report import Check
from packs.preview.colours import OPAQUE, channels
from packs.preview.maps.blocks import Depth
from packs.runtime.colours import painted_over
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock

# The art whose colours only a picture can tell.
_PICTURE_BEHAVIOURS = ("mural", "tiling", "texture", "circle")
# A hint suggests whichever of these stands out more.
_SUGGESTED_COLOURS = ("#1c1a2eff", "#f2efe6ff")


class _Contrast(NamedTuple):
    """A solid's contrast ratio against one colour behind it."""

    ratio: int
    background: str


def check_contrast(graph: Graph) -> Check:
    """Check that ground, and any solid with a colour or a texture of its own, can be seen against its background."""
    ratios: list[int] = []
    findings: dict[str | None, Finding] = {}
    warnings = []
    try:
        # To spend its budget only gives a warning, as with the other checks of sight.
        for scenery in find_sceneries(graph, budget_name="contrast"):
            for finding in _Judge(scenery, ratios).findings():
                findings.setdefault(finding.path, with_player_settings(finding, scenery))
    except Refusal:
        warnings.append(too_much_work_finding("contrast"))

    if ratios:
        summary = f"The faintest solid has a contrast of {_format_ratio(min(ratios))}."
    else:
        summary = "There are no solids."
    return Check.of("contrast", summary, first_findings(findings.values()), warnings=warnings)


class _Judge:
    """Judges a map's solids at one gore level and tier, and adds the contrast of each to `ratios`.

    A plain solid on a plain background is judged by those colours. Any other is judged by the painted picture.
    """

    def __init__(self, scenery: Scenery, ratios: list[int]) -> None:
        self._scenery = scenery
        self._model = scenery.model
        self._ratios = ratios
        self._min_ratio = scenery.limits["contrast"]
        self._solids = [solid for solid in self._model.having("body") if _needs_contrast(solid, scenery)]
        self._edges = Edges(scenery, self._solids)

    def findings(self) -> Iterator[Finding]:
        """Yield a finding for each solid that is too faint."""
        default_colour = ground_colour(self._model.content)
        painted = []
        for solid in self._solids:
            if self._needs_painting(solid):
                painted.append(solid)
                continue
            lowest = _lowest_contrast(solid, _own_colour(solid) or default_colour, self._model)
            self._ratios.append(lowest.ratio)
            if lowest.ratio < self._min_ratio:
                yield _low_contrast_finding(solid, lowest, self._min_ratio)
        if not painted:
            return
        # Art that passes over a solid, such as a blackout, says nothing of how the solid usually looks.
        at_strongest = self._edges.faintest(painted, {})
        at_weakest = self._edges.faintest(painted, {layer: layer.weakest for layer in self._edges.art})
        self._ratios += [max(at_strongest[solid], at_weakest[solid]).ratio for solid in at_strongest]
        yield from find_lasting_faults(self._scenery, self._edges.art, partial(self._judge_picture, painted))

    def _needs_painting(self, solid: StaticBlock) -> bool:
        """Return whether art may hide a solid, or may show one that is see-through."""
        for layer in self._edges.art_near(solid):
            if any(map(layer.block.behaviour, _PICTURE_BEHAVIOURS)):
                return True
            if not layer.block.behaviour("panel"):
                continue
            is_in_the_middle = layer.depth not in (Depth.BACK_ART, Depth.FRONT_ART)
            if is_in_the_middle or layer.part or _is_see_through(solid):
                return True
        return False

    def _judge_picture(
        self, solids: Sequence[StaticBlock], cover: ArtCover, vacant: Sequence[Box]
    ) -> dict[str, Describe]:
        """Return a fault for each solid whose edge is too faint at one moment, unless no fighter is near it."""
        faults: dict[str, Describe] = {}
        for solid, faintness in self._edges.faintest(solids, cover.looks).items():
            is_vacant = any(area.grown(1).contains(*faintness.bounds.middle) for area in vacant)
            if faintness.ratio < self._min_ratio and not is_vacant:
                faults[solid.id] = partial(_faint_edge_finding, solid, faintness, self._min_ratio)
        return faults


def contrast_ratio(colour: str, other_colour: str) -> int:
    """Return WCAG's contrast ratio of two colours, in 1/10000."""
    return ratio_of(luminance(bytes.fromhex(colour[1:7])), luminance(bytes.fromhex(other_colour[1:7])))


def _own_colour(solid: StaticBlock) -> str | None:
    """Return the colour that the author gave a solid, if any."""
    colour: str | None = solid.slots["shape"]["colour"]
    return colour


def _is_see_through(solid: StaticBlock) -> bool:
    colour = _own_colour(solid)
    return colour is not None and channels(colour)[3] < OPAQUE


def _needs_contrast(solid: StaticBlock, scenery: Scenery) -> bool:
    """Return whether a solid is in the frame, and is drawn in a colour or a texture that the map chooses.

    A solid that is not ground and has no colour of its own, such as a door or a crate, is drawn in the game's colours.
    """
    if not solid.shape or not solid.shape.bounds.overlaps(scenery.model.frame):
        return False
    is_ground = solid.slots["shape"]["style"] in ("ground", "platform")
    return is_ground or _own_colour(solid) is not None or solid.id in scenery.textured_ids


def _lowest_contrast(solid: StaticBlock, colour: str, model: MapModel) -> _Contrast:
    """Return a solid's lowest contrast at the middle of its top, which is the edge that players judge."""
    bounds = solid.shape.bounds
    frame = model.frame
    x = clamp(bounds.middle[0], frame.x0, frame.x1)
    y = clamp(bounds.y1, frame.y0, frame.y1)
    contrasts = []
    for background in colours_behind(model.content, x, y):
        as_seen = painted_over(background, colour)
        contrasts.append(_Contrast(contrast_ratio(as_seen, background), background))
    return min(contrasts)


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


def _faint_edge_finding(solid: StaticBlock, faintness: Faintness, min_ratio: int) -> Finding:
    x0, y0, x1, y1 = faintness.bounds
    return Finding(
        rule="low-contrast",
        path=solid.bound.path,
        found=f"As it is drawn with its art, the edge of {solid.id} has a contrast of {_format_ratio(faintness.ratio)} "
        f"from {point(x0, y0)} to {point(x1, y1)}",
        allowed=f"at least {_format_ratio(min_ratio)}",
        hint=f'Make {solid.id} or its art lighter or darker along that edge, or give the art behind it a "tint". '
        "If nothing is drawn there, add a texture or tiles.",
    )


def _without_alpha(colour: str) -> str:
    """Return "#rrggbbaa" as "#rrggbb"."""
    return colour[:7]
