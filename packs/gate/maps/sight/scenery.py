"""A map as one player's phone draws it: what the checks of sight start from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from PIL import Image

from packs.analysis.background import Setting, setting_of
from packs.analysis.content_facts import (
    differs_by_gore,
    inputs_read,
)
from packs.analysis.navigation.block_states import find_signal_ranges
from packs.analysis.navigation.graph import Graph
from packs.analysis.signal_ranges import SignalRange, possible_signal_ranges
from packs.analysis.step_budget import Budget
from packs.base.fixed import clamp
from packs.engine.specs import GORE_LEVELS, TIERS, Tier
from packs.gate.cost import cost_on
from packs.gate.maps.sight.art_layers import ArtLayer, DecorLayer, TextureLayer, texture_layers
from packs.gate.maps.sight.canvas import Canvas
from packs.gate.maps.sight.layers import BlockLayer, CameraLayer, Layer, Look, SkyLayer
from packs.gate.maps.sight.views import find_views
from packs.gate.maps.sight.watching import Watcher
from packs.model.content import BoundBlock, Content
from packs.preview.maps.ground import Ground
from packs.preview.maps.part_textures import find_textures
from packs.runtime.languages import MAX_LANGUAGES, in_language, languages_of
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.points import Point
from packs.runtime.values import Env

# The look of each layer that changes. Any other layer is at its strongest.
Looks = Mapping[Layer, Look]

# A quarter of a fighter's width.
_PIXEL_LENGTH = 125
_MAX_PIXELS = 250_000
# The art that may be all that shows a solid or a hazard, so that it matters whether a phone drops it.
_STAND_INS = ("mural", "tiling", "texture", "panel", "circle")


class Scenery:
    """The layers of a map at one gore level, tier and language, and the recordings of those that change."""

    def __init__(self, graph: Graph, env: Env, budget: Budget, language: str | None = None) -> None:
        self.graph = graph
        self.language = language
        self._translated = in_language(graph.model.content, language)
        self.model = graph.model
        self.limits = graph.model.limits
        self.env = env
        self.budget = budget
        self.views = find_views(self.model)
        # The whole frame.
        self.canvas = Canvas(
            self.model.frame, pixel_length=_PIXEL_LENGTH, max_pixels=_MAX_PIXELS, budget=budget
        )
        self.parts = {block.id: positions for block, positions in graph.surface_map.positions.items()}
        self._dropped_ids = _find_dropped_art(self.model.content, env.tier)

        self.sky: SkyLayer | None = None
        for block in self._blocks_having("setting")[:1]:
            self.sky = SkyLayer(block, self.model, env)
        cameras = [CameraLayer(block, self.model, env) for block in self._blocks_having("viewpoint")]
        self.zooming_cameras = [camera for camera in cameras if camera.changes]
        self._textures = find_textures(self._blocks_having("texture"), env)
        self.textured_ids = {part_id for texture in self._textures for part_id in texture.parts}
        # From back to front.
        self.art = sorted(self._find_art(), key=lambda layer: layer.depth)
        self.front_art = [layer for layer in self.art if _can_hide_fighters(layer)]

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.model, self.setting({}))

    @cached_property
    def blocks_walked_on(self) -> set[StaticBlock]:
        return {surface.block for surface in self.graph.reachable}

    @cached_property
    def changing_blocks(self) -> list[BlockLayer]:
        layers = []
        for positions in self.graph.surface_map.positions.values():
            if BlockLayer.can_change(positions, self.model):
                is_textured = positions.block.id in self.textured_ids
                layers.append(
                    BlockLayer(positions, self.model, self.env, self.ground, is_textured=is_textured)
                )
        return layers

    @cached_property
    def changing(self) -> list[Layer]:
        """Every layer whose look can change. The looks in a recording are in this order."""
        layers: list[Layer] = []
        if self.sky and self.sky.changes:
            layers.append(self.sky)
        layers += [layer for layer in self.art if layer.changes]
        layers += self.changing_blocks
        layers += self.zooming_cameras
        return layers

    @cached_property
    def watcher(self) -> Watcher:
        reachable_ids = {block.id for block in self._fighter_counts}
        return Watcher(
            self.model.content,
            self.changing,
            reachable_ids=reachable_ids,
            signals=self._signals,
            env=self.env,
            budget=self.budget,
        )

    def by_layer(self, looks: Sequence[Look]) -> Looks:
        """Return the looks of one moment of a recording, by layer."""
        return dict(zip(self.changing, looks, strict=True))

    def setting(self, looks: Looks) -> Setting:
        """Return the sky and the distant scenery, given the looks of the layers that change."""
        if self.sky and self.sky in looks:
            return self.sky.setting(looks[self.sky])
        return setting_of(self.model.content, self.env)

    def sky_in(self, canvas: Canvas) -> Image.Image:
        """Return the sky and the distant scenery behind a part of the map, as they are with all of it in view."""
        return self.canvas.enlarge_part(self.whole_sky, canvas)

    @cached_property
    def whole_sky(self) -> Image.Image:
        return self.canvas.paint_sky(self.setting({}))

    def pan_to(self, box: Box) -> Point:
        """Return how far from the middle of the map a camera is, when it follows something in a box."""
        frame = self.model.frame
        max_x = max(frame.width - self.views.width, 0) // 2
        max_y = max(frame.height - self.views.height, 0) // 2
        x = box.middle[0] - frame.middle[0]
        y = box.middle[1] - frame.middle[1]
        return clamp(x, -max_x, max_x), clamp(y, -max_y, max_y)

    @cached_property
    def _fighter_counts(self) -> Mapping[StaticBlock, int]:
        return self.graph.count_fighters_touching()

    @cached_property
    def _signals(self) -> Mapping[str, SignalRange]:
        """The values that each signal can take."""
        signals = find_signal_ranges(self.model, self._fighter_counts)
        # It is empty if no block in play has a wire, though logic nodes may still drive the art.
        return signals or possible_signal_ranges(self.model.content, free=())

    def _find_art(self) -> list[ArtLayer]:
        """Return the textures, and then the art that can ever show."""
        layers: list[ArtLayer] = []
        for texture in self._textures:
            layers += texture_layers(texture, self.parts, self.model, self.env)
        for block in self._blocks_having("decor"):
            layers.append(DecorLayer(block, self.model, self.env, self._signals, self.parts))
        return [layer for layer in layers if layer.strongest is not None]

    def _blocks_having(self, behaviour: str) -> list[BoundBlock]:
        """Return the blocks that have a behaviour, and show at this gore level and tier."""
        blocks = []
        for block, _ in self._translated.having(behaviour):
            if block.is_for(self.env.gore) and block.id not in self._dropped_ids:
                blocks.append(block)
        return blocks


def find_sceneries(graph: Graph, *, budget_name: str) -> Iterator[Scenery]:
    """Yield the map at each gore level, tier and language in which it may look different."""
    model = graph.model
    settings = list(_find_player_settings(model.content, formulas=model.definition.formulas))
    for env in settings:
        yield Scenery(graph, env, model.budget.separate(budget_name))
    # Translations share a budget of their own, so that they take nothing from the map as it is written.
    translations_budget = model.budget.separate(f"translated {budget_name}")
    for language in _find_languages_of_signs(model.content):
        for env in settings:
            yield Scenery(graph, env, translations_budget, language)


def _find_player_settings(content: Content, *, formulas: bool) -> Iterator[Env]:
    """Yield the usual gore level and tier, and each other pair at which the map may look different."""
    usual = Env(formulas=formulas)
    gore_levels = [usual.gore]
    if any(map(differs_by_gore, content.blocks)):
        gore_levels += [level for level in GORE_LEVELS if level != usual.gore]
    tiers = [usual.tier]
    reads_the_tier = formulas and "tier" in inputs_read(content)
    usually_dropped = _find_dropped_art(content, usual.tier)
    for tier in TIERS:
        if tier != usual.tier and (reads_the_tier or _find_dropped_art(content, tier) != usually_dropped):
            tiers.append(tier)
    for gore in gore_levels:
        for tier in tiers:
            yield replace(usual, gore=gore, tier=tier)


def _find_dropped_art(content: Content, tier: Tier) -> set[str]:
    """Return the ids of the images, shapes and textures that a tier leaves out to stay in its budget."""
    return {block.id for block in cost_on(content, tier).dropped if any(map(block.behaviour, _STAND_INS))}


def _can_hide_fighters(layer: ArtLayer) -> bool:
    """Return whether art is in front of living fighters. The texture of a deadly hazard is not."""
    if isinstance(layer, TextureLayer) and layer.part and _kills(layer.part.block):
        return False
    return layer.is_in_front


def _kills(part: StaticBlock) -> bool:
    """Return whether a part is a hazard that kills at a touch."""
    return "hazard" in part.slots and part.slots["hazard"]["damage"] is None


def _find_languages_of_signs(content: Content) -> Iterator[str]:
    """Yield each language in which a sign reads otherwise than it is written."""
    for language in languages_of(content)[:MAX_LANGUAGES]:
        if any("language" in sign.slots for _, sign in in_language(content, language).having("sign")):
            yield language
