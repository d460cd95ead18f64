"""The things in a map's picture that can differ from one tick to the next: the sky, the camera and blocks.

Art is in `art_layers`. Each has a `Look` at any moment. Its numbers are rounded, so that a match has few looks.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from packs.analysis.background import Setting, setting_of
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.slot_ranges import slot_range
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE
from packs.engine.behaviours import BEHAVIOURS
from packs.gate.maps.sight.part_changes import (
    ANGLE_ROUNDING,
    LENGTH_ROUNDING,
    is_switched,
    moves_quickly,
    pose_in_frame,
    rounded,
    rounded_pose,
)
from packs.model.content import BoundBlock
from packs.model.formula import formulas_in
from packs.preview.maps.blocks import depth_of, draw_block
from packs.preview.maps.ground import Ground
from packs.preview.scene import Shape
from packs.runtime.maps.geometry import Box, Pose
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World
from packs.runtime.values import Env, resolve

# The values that decide how a layer is drawn. None is art that does not show.
Look = tuple[Any, ...] | None

_ROUNDING_BY_UNIT = {"length": LENGTH_ROUNDING, "angle": ANGLE_ROUNDING, "plain": PLAIN_ONE // 50}
_MAX_NAMES = 6


class Layer(Protocol):
    """Something in a map's picture that can be watched."""

    block: BoundBlock
    strongest: Look

    def look_now(self, world: World, env: Env) -> Look:
        """Return its look in a running map."""


def names_of(layers: Iterable[Layer]) -> str:
    """Return the ids of the first few layers, for a finding."""
    return listed([layer.block.id for layer in layers], most=_MAX_NAMES)


@dataclass(frozen=True, slots=True)
class _FormulaSlot:
    """A slot of a look block that follows a formula."""

    behaviour: str
    name: str
    value: Any
    rounding: int


class FormulaLayer:
    """A block that only affects the look, and whose look is the values of its formulas."""

    def __init__(self, block: BoundBlock, model: MapModel, env: Env) -> None:
        self.block = block
        self._model = model
        self._env = env
        self._slots = list(_find_formula_slots(block, model))
        ranges = [slot_range(block, slot.behaviour, slot.name, model) for slot in self._slots]
        self.weakest: Look = tuple(lowest for lowest, _ in ranges)
        self.strongest: Look = tuple(highest for _, highest in ranges)

    @property
    def changes(self) -> bool:
        return self.weakest != self.strongest

    def look_now(self, world: World, env: Env) -> Look:
        """Return its look in a running map. `env` has the world's inputs, and the player's gore level and tier."""
        return tuple(rounded(resolve(slot.value, env), slot.rounding) for slot in self._slots)

    def block_with(self, look: tuple[int, ...]) -> BoundBlock:
        """Return the block with a look's numbers in place of its formulas."""
        behaviours = {behaviour.name: behaviour for behaviour in self.block.behaviours}
        for slot, number in zip(self._slots, look, strict=True):
            behaviour = behaviours[slot.behaviour]
            behaviours[slot.behaviour] = replace(behaviour, slots={**behaviour.slots, slot.name: number})
        return replace(self.block, behaviours=tuple(behaviours.values()))


class SkyLayer(FormulaLayer):
    """The block that sets the sky, the distant scenery and the grade of the whole picture."""

    def setting(self, look: Look) -> Setting:
        content = replace(self._model.content, blocks=(self.block_with(look or ()),))
        return setting_of(content, self._env)


class CameraLayer(FormulaLayer):
    """A camera rule whose height follows a formula. A zoom changes the whole picture."""

    def share_in_view(self, look: Look) -> float:
        """Return the height that the camera shows, as a share of the most that it can."""
        if not look or not self.strongest:
            return 1
        return min(look[0] / self.strongest[0], 1)


class BlockLayer:
    """A block in play that turns on and off, comes and goes, or moves quickly."""

    def __init__(
        self, positions: MoverPositions, model: MapModel, env: Env, ground: Ground, *, is_textured: bool
    ) -> None:
        static = positions.block
        self.block = static.bound
        self.depth = depth_of(static)
        # A texture is a layer of its own, and takes the place of the block's look.
        self._texture = () if is_textured else None
        self._ground = ground
        self._moves_quickly = moves_quickly(positions, model)
        self._resting_pose = pose_in_frame(positions, model.frame)
        self.strongest: Look = (*self._resting_pose, True, False, True)
        self._model = model
        self._env = env
        self._static = static

    @staticmethod
    def can_change(positions: MoverPositions, model: MapModel) -> bool:
        """Return whether a block changes in a way that can make the picture flash."""
        return is_switched(positions) or moves_quickly(positions, model)

    def look_now(self, world: World, env: Env) -> Look:
        """Return its pose, and whether it is on, warns and is there. A slow block counts as standing still."""
        block = world.by_id[self.block.id]
        pose = self._resting_pose
        if self._moves_quickly:
            pose = rounded_pose(block.pose)
        return (*pose, block.on, block.warning, block.present)

    def draw(self, look: Look, area: Box) -> list[Shape]:
        """Return its shapes for a look."""
        if look is None:
            return []
        dx, dy, angle, rise, on, warning, present = look
        shape_slots = resolve(self._static.behaviour("shape").slots, self._env)
        static = replace(self._static, slots={**self._static.slots, "shape": shape_slots})
        block = RunningBlock(static, self._model.definition)
        block.status.pose = Pose(dx, dy, angle, rise)
        block.status.on = bool(on)
        block.status.warning = bool(warning)
        block.status.present = bool(present)
        return [shape for _, shape in draw_block(block, self._ground, 0, self._texture)]


def _find_formula_slots(block: BoundBlock, model: MapModel) -> Iterator[_FormulaSlot]:
    """Yield the slots of a block that follow a formula. With formulas off there are none."""
    if not model.definition.formulas:
        return
    for behaviour in block.behaviours:
        for name, value in behaviour.slots.items():
            if any(formulas_in(value)):
                unit = BEHAVIOURS[behaviour.name].slots[name].unit
                yield _FormulaSlot(behaviour.name, name, value, _ROUNDING_BY_UNIT.get(unit or "", 1))
