"""A map's art and textures, as layers that the gate can watch and paint."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.mover_positions import MoverPositions
from packs.analysis.signal_ranges import SignalRange
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.extents import extent_of
from packs.gate.maps.sight.layers import FormulaLayer, Look
from packs.gate.maps.sight.part_changes import is_switched, moves_quickly, pose_in_frame, rounded_pose
from packs.model.content import BoundBlock
from packs.preview.colours import fade
from packs.preview.maps.blocks import Depth, depth_of, in_pose
from packs.preview.maps.decor import DecorContext, depth_of_art, draw_decor, riding
from packs.preview.maps.images import MAX_FRAMES, frames_of
from packs.preview.maps.measures import metres, share
from packs.preview.maps.part_textures import Texture, draw_texture
from packs.preview.maps.weather import natural_colour
from packs.preview.reel import Options
from packs.preview.scene import Camera, Shape, box
from packs.runtime.maps.art import frame_at
from packs.runtime.maps.geometry import REST, Box, Pose
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.maps.world import World
from packs.runtime.points import distance
from packs.runtime.values import Env, resolve

# Weather is all over the view and drifts, so it counts as an even veil. This is its opacity at full density.
_FOG_OPACITY = 0.5
_PARTICLES_OPACITY = 0.03
# Art that rides on a part is first tried at this many of the part's stops.
_MAX_POSES_TRIED = 8


class ArtLook(NamedTuple):
    """How a piece of art looks at one moment."""

    # The values of its formulas, and the frame of each of its animations.
    numbers: tuple[int, ...]
    frames: tuple[int, ...]
    # The state of the part that it is on.
    pose: Pose = REST
    is_on: bool = True
    is_present: bool = True


class _Animation(NamedTuple):
    frames: Sequence[int]
    frame_ticks: int


class ArtLayer:
    """Something that is drawn in a map, and that may follow formulas, a wire, a part and its own frames."""

    # How far it moves with the camera.
    parallax = 0

    def __init__(
        self,
        block: BoundBlock,
        model: MapModel,
        env: Env,
        *,
        depth: Depth,
        part: MoverPositions | None,
        show: SignalRange | None = None,
    ) -> None:
        self.block = block
        self.depth = depth
        self.part = part
        self._model = model
        self._env = env
        self._formulas = FormulaLayer(block, model, env)
        self._animations = _find_animations(block, model, env)
        self._first_frames = tuple(animation.frames[0] for animation in self._animations)
        self._resting_pose = REST
        if part:
            self._resting_pose = pose_in_frame(part, model.frame)

        self._strongest = ArtLook(self._formulas.strongest or (), self._first_frames, self._resting_pose)
        self.strongest: Look = self._strongest
        self.weakest: Look = self._strongest._replace(
            numbers=self._formulas.weakest or (), is_present=not part or part.is_always_present
        )
        if show and show.can_be_off:
            self.weakest = None
        if show and not show.can_be_on:
            self.strongest = None

    @property
    def is_in_front(self) -> bool:
        """Whether it is drawn over the fighters."""
        return self.depth > Depth.FIGHTERS

    @cached_property
    def changes(self) -> bool:
        return self.can_blink or self.weakest != self.strongest or len(self.samples) > 1

    @cached_property
    def can_blink(self) -> bool:
        """Whether it can change quickly by more than its frames."""
        if self.weakest is None or self._formulas.changes or self._is_quick:
            return True
        return self.part is not None and is_switched(self.part)

    @cached_property
    def frame_samples(self) -> list[ArtLook]:
        """Its strongest look in each of its frames. The animations of a tile layer step together."""
        count = max((len(animation.frames) for animation in self._animations), default=1)
        samples = []
        for step in range(min(count, MAX_FRAMES)):
            frames = tuple(frame_at(animation.frames, 1, step) for animation in self._animations)
            samples.append(self._strongest._replace(frames=frames))
        return list(dict.fromkeys(samples))

    @cached_property
    def samples(self) -> list[ArtLook]:
        """Strongest looks that between them have each frame, and poses from all along its part's way."""
        poses = [self._resting_pose]
        if self.part:
            stops = self.part.stops
            for step in range(_MAX_POSES_TRIED):
                poses.append(stops[(len(stops) - 1) * step // (_MAX_POSES_TRIED - 1)])
        poses = list(dict.fromkeys(poses))
        samples = []
        for step in range(max(len(poses), len(self.frame_samples))):
            look = self.frame_samples[step % len(self.frame_samples)]
            samples.append(look._replace(pose=poses[step % len(poses)]))
        return samples

    @cached_property
    def written_bounds(self) -> Box:
        """The box that holds it at its strongest, where the document puts it."""
        return extent_of(self.draw(self._strongest._replace(pose=REST), None))

    @cached_property
    def resting_bounds(self) -> Box:
        """The box that holds it while its part rests, wherever the camera is."""
        frame = self._model.frame
        drift = max(frame.width, frame.height) * self.parallax // PLAIN_ONE // 2
        return extent_of(self.draw(self._strongest, None)).grown(drift)

    def look_now(self, world: World, env: Env) -> Look:
        """Return its look in a running map."""
        numbers = self._formulas.look_now(world, env) or ()
        frames = tuple([frame_at(*animation, world.tick) for animation in self._animations])
        if self.part is None:
            return ArtLook(numbers, frames)
        running = world.by_id[self.part.block.id]
        return ArtLook(numbers, frames, rounded_pose(running.pose), running.on, running.present)

    def held(self, look: Look, *, pose: bool, frames: bool) -> Look:
        """Return a look with its part at rest, or with its first frames, or both."""
        if look is None:
            return None
        held = ArtLook(*look)
        if pose:
            held = held._replace(pose=self._resting_pose)
        if frames:
            held = held._replace(frames=self._first_frames)
        return held

    def look_for_flashes(self, look: Look, *, flickers: bool) -> Look:
        """Return a look without the changes that cannot flash: slow motion, and frames unless it `flickers`."""
        return self.held(look, pose=not self._is_quick, frames=not flickers)

    def draw(self, look: Look, area: Box | None) -> list[Shape]:
        """Return its shapes for a look. What lies outside `area`, if one is given, may be left out."""
        if look is None or not ArtLook(*look).is_present:
            return []
        return self._draw(ArtLook(*look), area)

    def _draw(self, look: ArtLook, area: Box | None) -> list[Shape]:
        raise NotImplementedError

    def _block_with(self, look: ArtLook) -> BoundBlock:
        """Return the block with a look's numbers in place of its formulas, and with only that look's frames."""
        block = self._formulas.block_with(look.numbers)
        behaviours = []
        for behaviour in block.behaviours:
            slots = dict(behaviour.slots)
            if behaviour.name == "mural":
                slots["frames"] = look.frames[:1]
            elif behaviour.name == "tiling":
                animations = zip(resolve(slots["animations"], self._env), look.frames, strict=False)
                slots["animations"] = tuple(
                    {**animation, "frames": (frame,)} for animation, frame in animations
                )
            behaviours.append(replace(behaviour, slots=slots))
        return replace(block, behaviours=tuple(behaviours))

    @cached_property
    def _is_quick(self) -> bool:
        if self.part is None or len(self.part.stops) == 1:
            return False
        reach = max(distance(self.part.block.pivot, corner) for corner in self.written_bounds.outline)
        return moves_quickly(self.part, self._model, reach)


class DecorLayer(ArtLayer):
    """A piece of art, some ornaments, or weather."""

    def __init__(
        self,
        block: BoundBlock,
        model: MapModel,
        env: Env,
        signals: Mapping[str, SignalRange],
        parts: Mapping[str, MoverPositions],
    ) -> None:
        decor = next(behaviour for behaviour in block.behaviours if behaviour.name == "decor")
        slots = resolve(decor.slots, env)
        part = parts.get(slots["on"])
        if part:
            depth = depth_of_art(slots["layer"], part.block)
        else:
            depth = depth_of_art(slots["layer"], None)
            self.parallax = slots["parallax"]
        self._show_port = f"{block.id}.{decor.ports.get('show')}"
        show = signals.get(self._show_port)
        self._is_wired = show is not None
        super().__init__(block, model, env, depth=depth, part=part, show=show)

    def look_now(self, world: World, env: Env) -> Look:
        if self._is_wired and not world.logic.signal(self._show_port):
            return None
        return super().look_now(world, env)

    def _draw(self, look: ArtLook, area: Box | None) -> list[Shape]:
        block = self._block_with(look)
        weather = block.behaviour("weather")
        if weather:
            return [_draw_veil(resolve(weather.slots, self._env), area or self._model.frame)]
        context = DecorContext(
            content=self._model.content,
            options=Options(),
            env=self._env,
            signals={},
            seconds=0,
            camera=Camera((0, 0), 1),
            pan=(0, 0),
        )
        shapes = tuple(chain.from_iterable(draw_decor([block], context).values()))
        if self.part:
            return [riding(shapes, self.part.block, look.pose)]
        return list(shapes)


class TextureLayer(ArtLayer):
    """A texture on one part that can change, or on any number of parts in one layer that cannot."""

    def __init__(
        self,
        texture: Texture,
        painted: Sequence[StaticBlock],
        part: MoverPositions | None,
        model: MapModel,
        env: Env,
    ) -> None:
        super().__init__(texture.block, model, env, depth=depth_of(painted[0]), part=part)
        self._slots = texture.slots
        self._painted = painted

    def _draw(self, look: ArtLook, area: Box | None) -> list[Shape]:
        slots = {**self._slots, "frames": look.frames}
        data = self._model.content.asset(slots["image"]).data
        shapes: list[Shape] = []
        for part in self._painted:
            if self.part or area is None or part.shape.bounds.overlaps(area):
                texture = draw_texture(slots, data, part, tick=0, rise=look.pose.rise, is_on=look.is_on)
                shapes.append(in_pose(tuple(texture), part, look.pose))
        return shapes


def texture_layers(
    texture: Texture, parts: Mapping[str, MoverPositions], model: MapModel, env: Env
) -> list[TextureLayer]:
    """Return a texture's layers: one for each part that changes or is a hazard, and one for the rest at each depth."""
    layers = []
    fixed_by_depth: dict[Depth, list[StaticBlock]] = {}
    for part_id in texture.parts:
        part = parts.get(part_id)
        if part is None:
            continue
        if part.is_fixed and "hazard" not in part.block.slots:
            fixed_by_depth.setdefault(depth_of(part.block), []).append(part.block)
        else:
            layers.append(TextureLayer(texture, [part.block], part, model, env))
    for painted in fixed_by_depth.values():
        layers.append(TextureLayer(texture, painted, None, model, env))
    return layers


def _find_animations(block: BoundBlock, model: MapModel, env: Env) -> list[_Animation]:
    """Return the animations of a block's image or of its tiles. A still image has one, of a single frame."""
    image = block.behaviour("mural") or block.behaviour("texture")
    if image:
        slots = resolve(image.slots, env)
        return [_Animation(frames_of(slots, model.content.asset(slots["image"]).data), slots["frameTime"])]
    tiling = block.behaviour("tiling")
    if tiling is None:
        return []
    return [
        _Animation(each["frames"], each["frameTime"]) for each in resolve(tiling.slots["animations"], env)
    ]


def _draw_veil(weather: Mapping[str, Any], area: Box) -> Shape:
    """Draw weather as one translucent colour over a whole area."""
    opacity = _PARTICLES_OPACITY
    if weather["kind"] == "fog":
        opacity = _FOG_OPACITY
    colour = weather["colour"] or natural_colour(weather["kind"])
    x0, y0, x1, y1 = map(metres, area)
    return box(x0, y0, x1, y1, fade(colour, opacity * share(weather["density"])))
