"""A map as one player's phone draws it: what the checks of sight start from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from packs.analysis.background import Setting, setting_of
from packs.analysis.navigation.block_states import find_signal_ranges
from packs.analysis.navigation.graph import Graph
from packs.analysis.signal_ranges import SignalRange, possible_signal_ranges
from packs.analysis.step_budget import Budget
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.gate.maps.sight.layers import ArtLayer, BlockLayer, CameraLayer, Layer, Look, SkyLayer
from packs.gate.maps.sight.plans import formula_inputs
from packs.gate.maps.sight.views import find_views
from packs.gate.maps.sight.watching import Watcher
from packs.model.content import BoundBlock, Content
from packs.model.document import ByGore
from packs.preview.maps.ground import Ground
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.values import Env

# The look of each layer that changes. Any other layer is at its strongest.
Looks = Mapping[Layer, Look]


class Scenery:
    """The layers of a map at one gore level and tier, and the recordings of those that change."""

    def __init__(self, graph: Graph, env: Env, budget: Budget) -> None:
        self.graph = graph
        self.model = graph.model
        self.limits = graph.model.limits
        self.env = env
        self.budget = budget
        self.views = find_views(self.model)
        self._fighter_counts = graph.count_fighters_touching()

        self.sky: SkyLayer | None = None
        for block in self._blocks_having("setting")[:1]:
            self.sky = SkyLayer(block, self.model, env)
        cameras = [CameraLayer(block, self.model, env) for block in self._blocks_having("viewpoint")]
        self.zooming_cameras = [camera for camera in cameras if camera.changes]
        art = self._find_art()
        self.back_art = [layer for layer in art if not layer.is_in_front]
        self.front_art = [layer for layer in art if layer.is_in_front]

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
                layers.append(BlockLayer(positions, self.model, self.env, self.ground))
        return layers

    @cached_property
    def changing(self) -> list[Layer]:
        """Every layer whose look can change. The looks in a recording are in this order."""
        layers: list[Layer] = []
        if self.sky and self.sky.changes:
            layers.append(self.sky)
        layers += [layer for layer in self.back_art + self.front_art if layer.changes]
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
        if self.sky and self.sky in looks:
            return self.sky.setting(looks[self.sky])
        return setting_of(self.model.content, self.env)

    @cached_property
    def _signals(self) -> Mapping[str, SignalRange]:
        """The values that each signal can take."""
        signals = find_signal_ranges(self.model, self._fighter_counts)
        # It is empty if no block in play has a wire, though logic nodes may still drive the art.
        return signals or possible_signal_ranges(self.model.content, free=())

    def _find_art(self) -> list[ArtLayer]:
        """Return the art that can ever show."""
        layers = [
            ArtLayer(block, self.model, self.env, self._signals) for block in self._blocks_having("decor")
        ]
        return [layer for layer in layers if layer.strongest is not None]

    def _blocks_having(self, behaviour: str) -> list[BoundBlock]:
        """Return the blocks that have a behaviour, and show at this gore level."""
        blocks = []
        for block, _ in self.model.content.having(behaviour):
            if not block.gore or self.env.gore in block.gore:
                blocks.append(block)
        return blocks


def find_player_settings(content: Content, *, formulas: bool) -> Iterator[Env]:
    """Yield the usual gore level and tier, and each other pair at which the map may look different."""
    usual = Env(formulas=formulas)
    gore_levels = [usual.gore]
    if _differs_by_gore(content):
        gore_levels += [level for level in GORE_LEVELS if level != usual.gore]
    tiers = [usual.tier]
    if formulas and "tier" in formula_inputs(content):
        tiers += [tier for tier in TIERS if tier != usual.tier]
    for gore in gore_levels:
        for tier in tiers:
            yield replace(usual, gore=gore, tier=tier)


def _differs_by_gore(content: Content) -> bool:
    for block in content.blocks:
        if block.gore or any(isinstance(value, ByGore) for value in block.p.values()):
            return True
    return False
