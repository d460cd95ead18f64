"""The things in a map's picture that can differ from one tick to the next: the sky, the camera, art and blocks.

Each has a `Look` at any moment. Numbers in a look are rounded, so that a match has few distinct looks.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from packs.analysis.background import Setting, setting_of
from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.signal_ranges import SignalRange
from packs.analysis.slot_ranges import slot_range
from packs.base.fixed import to_nearest
from packs.base.trig import HALF_TURN, TURN
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.engine.behaviours import BEHAVIOURS
from packs.model.content import BoundBlock
from packs.model.formula import formulas_in
from packs.preview.colours import fade
from packs.preview.maps.blocks import draw_block
from packs.preview.maps.decor import DecorContext, draw_decor
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import metres, share
from packs.preview.maps.weather import natural_colour
from packs.preview.reel import Options
from packs.preview.scene import Camera, Shape, box
from packs.runtime.maps.geometry import Box, Pose
from packs.runtime.maps.mechanisms.movers import slide_end
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.world import World
from packs.runtime.points import distance
from packs.runtime.values import Env, resolve

# The numbers that decide how a layer is drawn. None is art that does not show.
Look = tuple[int, ...] | None

_LENGTH_ROUNDING = 250
_ANGLE_ROUNDING = TURN // 64
_ROUNDING_BY_UNIT = {"length": _LENGTH_ROUNDING, "angle": _ANGLE_ROUNDING, "plain": PLAIN_ONE // 50}
# A block that moves more slowly than this, in millimetres or in angle a second, cannot make the picture flash.
_QUICK_SPEED = 6000
_QUICK_TURNING = HALF_TURN
# Weather is all over the view and drifts, so it counts as an even veil. This is its opacity at full density.
_FOG_OPACITY = 0.5
_PARTICLES_OPACITY = 0.03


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
        return tuple(_rounded(resolve(slot.value, env), slot.rounding) for slot in self._slots)

    def _block_with(self, look: tuple[int, ...]) -> BoundBlock:
        """Return the block with a look's numbers in place of its formulas."""
        behaviours = {behaviour.name: behaviour for behaviour in self.block.behaviours}
        for slot, number in zip(self._slots, look, strict=True):
            behaviour = behaviours[slot.behaviour]
            behaviours[slot.behaviour] = replace(behaviour, slots={**behaviour.slots, slot.name: number})
        return replace(self.block, behaviours=tuple(behaviours.values()))


class SkyLayer(FormulaLayer):
    """The block that sets the sky, the distant scenery and the grade of the whole picture."""

    def setting(self, look: Look) -> Setting:
        content = replace(self._model.content, blocks=(self._block_with(look or ()),))
        return setting_of(content, self._env)


class CameraLayer(FormulaLayer):
    """A camera rule whose height follows a formula. A zoom changes the whole picture."""

    def share_in_view(self, look: Look) -> float:
        """Return the height that the camera shows, as a share of the most that it can."""
        if not look or not self.strongest:
            return 1
        return min(look[0] / self.strongest[0], 1)


class ArtLayer(FormulaLayer):
    """A piece of art, some ornaments, or weather."""

    def __init__(
        self, block: BoundBlock, model: MapModel, env: Env, signals: Mapping[str, SignalRange]
    ) -> None:
        super().__init__(block, model, env)
        decor = next(behaviour for behaviour in block.behaviours if behaviour.name == "decor")
        self.is_in_front = resolve(decor.slots["layer"], env) == "front"
        self.parallax: int = resolve(decor.slots["parallax"], env)
        self._show_port = f"{block.id}.{decor.ports.get('show')}"
        show = signals.get(self._show_port)
        self._is_wired = show is not None
        if show and show.can_be_off:
            self.weakest = None
        if show and not show.can_be_on:
            self.strongest = None

    def look_now(self, world: World, env: Env) -> Look:
        if self._is_wired and not world.logic.signal(self._show_port):
            return None
        return super().look_now(world, env)

    def draw(self, look: Look, area: Box) -> list[Shape]:
        """Return its shapes for a look. Weather fills the area."""
        if look is None:
            return []
        block = self._block_with(look)
        weather = block.behaviour("weather")
        if weather:
            return [_draw_veil(resolve(weather.slots, self._env), area)]
        context = DecorContext(
            content=self._model.content,
            options=Options(),
            env=self._env,
            signals={},
            seconds=0,
            camera=Camera((0, 0), 1),
            pan=(0, 0),
        )
        shapes_by_layer = draw_decor([block], context)
        return list(chain.from_iterable(shapes_by_layer.values()))


class BlockLayer:
    """A block in play that turns on and off, comes and goes, or moves quickly."""

    def __init__(self, positions: MoverPositions, model: MapModel, env: Env, ground: Ground) -> None:
        static = positions.block
        self.block = static.bound
        self._ground = ground
        self._moves_quickly = _moves_quickly(positions, model)
        self._resting_pose = _pose_in_frame(positions, model.frame)
        self.strongest: Look = (*self._resting_pose, True, False, True)
        self._model = model
        self._env = env
        self._static = static

    @staticmethod
    def can_change(positions: MoverPositions, model: MapModel) -> bool:
        """Return whether a block changes in a way that can make the picture flash."""
        return _is_switched(positions) or _moves_quickly(positions, model)

    def look_now(self, world: World, env: Env) -> Look:
        """Return its pose, and whether it is on, warns and is there. A slow block counts as standing still."""
        block = world.by_id[self.block.id]
        pose = self._resting_pose
        if self._moves_quickly:
            pose = _rounded_pose(block.pose)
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
        return [shape for _, shape in draw_block(block, self._ground, 0)]


Layer = SkyLayer | CameraLayer | ArtLayer | BlockLayer


def _find_formula_slots(block: BoundBlock, model: MapModel) -> Iterator[_FormulaSlot]:
    """Yield the slots of a block that follow a formula. With formulas off there are none."""
    if not model.definition.formulas:
        return
    for behaviour in block.behaviours:
        for name, value in behaviour.slots.items():
            if any(formulas_in(value)):
                unit = BEHAVIOURS[behaviour.name].slots[name].unit
                yield _FormulaSlot(behaviour.name, name, value, _ROUNDING_BY_UNIT.get(unit or "", 1))


def _rounded(value: int, rounding: int) -> int:
    return to_nearest(value, rounding) * rounding


def _rounded_pose(pose: Pose) -> Pose:
    return Pose(
        dx=_rounded(pose.dx, _LENGTH_ROUNDING),
        dy=_rounded(pose.dy, _LENGTH_ROUNDING),
        angle=_rounded(pose.angle, _ANGLE_ROUNDING) % TURN,
        rise=_rounded(pose.rise, _LENGTH_ROUNDING),
    )


def _draw_veil(weather: Mapping[str, Any], area: Box) -> Shape:
    """Draw weather as one translucent colour over a whole area."""
    opacity = _PARTICLES_OPACITY
    if weather["kind"] == "fog":
        opacity = _FOG_OPACITY
    colour = weather["colour"] or natural_colour(weather["kind"])
    x0, y0, x1, y1 = map(metres, area)
    return box(x0, y0, x1, y1, fade(colour, opacity * share(weather["density"])))


def _pose_in_frame(positions: MoverPositions, frame: Box) -> Pose:
    """Return the stop at which most of a block's box is inside the frame."""

    def area_in_frame(stop: int) -> int:
        bounds = positions.shapes[stop].bounds
        width = min(bounds.x1, frame.x1) - max(bounds.x0, frame.x0)
        height = min(bounds.y1, frame.y1) - max(bounds.y0, frame.y0)
        return max(width, 0) * max(height, 0)

    return positions.stops[max(range(len(positions.stops)), key=area_in_frame)]


def _is_switched(positions: MoverPositions) -> bool:
    """Return whether a block can come and go, or can be drawn both on and off."""
    block = positions.block
    if "break" in block.slots and block.slots["break"]["after"] is not None:
        return True
    if not positions.is_always_present:
        return True
    # Power changes no more than a lamp on a solid, and nothing on a liquid. Players do not see zones.
    if "body" in block.slots or block.motion == "rise" or "sensor" in block.slots:
        return False
    return not positions.is_always_on or "teleport" in block.slots


def _moves_quickly(positions: MoverPositions, model: MapModel) -> bool:
    """Return whether a block can move quickly enough to make the picture flash."""
    block = positions.block
    motion = block.motion
    if motion is None or motion == "tilt" or not positions.states.can_be_on:
        return False
    if motion == "swing":
        shortest_period, _ = slot_range(block.bound, "swing", "period", model)
        return shortest_period <= TICKS_PER_SECOND
    if motion == "slide":
        shortest_time, _ = slot_range(block.bound, "slide", "time", model)
        shortest_time = max(min(shortest_time, block.slots["slide"]["back"] or shortest_time), 1)
        end = slide_end(block)
        speed = distance((0, 0), (end.dx, end.dy)) * TICKS_PER_SECOND // shortest_time
        turning = abs(end.angle) * TICKS_PER_SECOND // shortest_time
        return speed >= _QUICK_SPEED or turning >= _QUICK_TURNING
    lowest, highest = slot_range(block.bound, motion, "speed", model)
    if motion == "spin":
        return max(-lowest, highest) >= _QUICK_TURNING
    return highest >= _QUICK_SPEED
