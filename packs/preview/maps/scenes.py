"""Puts together the scene of a map, as a match has it now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from packs.analysis.background import setting_of
from packs.base.units import TICKS_PER_SECOND
from packs.model.content import BoundBlock, Content
from packs.playtest.match import Match
from packs.preview.colours import BLACK, WHITE, fade
from packs.preview.geometry import scene_point
from packs.preview.languages import font_file
from packs.preview.maps import overlays
from packs.preview.maps.backdrop import draw_backdrop
from packs.preview.maps.block_view import CAUTION
from packs.preview.maps.blocks import Depth, draw_block
from packs.preview.maps.cameras import TrailPoint, above_a_strip, following_camera, whole_frame_camera
from packs.preview.maps.decor import DecorContext, draw_decor
from packs.preview.maps.fighters import draw_fighter, draw_spawn_pad
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import metres, share
from packs.preview.maps.part_textures import draw_texture, find_textures
from packs.preview.reel import Options
from packs.preview.scene import Camera, Grade, Gradient, Point, Scene, Shape, Text, box, of_block
from packs.runtime.fighters.buttons import horizontal
from packs.runtime.fighters.state import FighterState, Mode
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.world import World
from packs.runtime.values import Env

# The width of a thin line, in screen heights.
_THIN_LINE = 0.0028
# In screen heights.
_GAP_ABOVE_LEGEND = 0.02
_MAX_BANNERS = 4


class MapScenes:
    """Makes the scenes of one map, and keeps what does not change from one tick to the next."""

    def __init__(self, content: Content, options: Options) -> None:
        self._content = content
        self._options = options
        self._shown_blocks = [block for block in content.blocks if _shows_at_gore_level(block, options)]
        self._textures: dict[str, Mapping[str, Any]] = {}
        for texture in find_textures(self._shown_blocks, Env(gore=options.gore)):
            self._textures.update(dict.fromkeys(texture.parts, texture.slots))
        self._ground: Ground | None = None

    def scene(self, match: Match, trail: Sequence[TrailPoint] = ()) -> Scene:
        """Return the scene of a match as it is now. The camera follows `trail` if there is one."""
        world = match.world
        options = self._options
        seconds = world.tick / TICKS_PER_SECOND
        env = Env(inputs=world.env.inputs, formulas=world.env.formulas, gore=options.gore, tier=options.tier)
        setting = setting_of(self._content, env)
        if self._ground is None:
            self._ground = Ground(match.model, setting)
        camera, pan = self._place_camera(world.definition.frame, trail, env)
        overlay = _draw_banners(world)
        if options.nav:
            legend = overlays.draw_legend(match.graph, options.aspect)
            overlay += legend.shapes
            camera = above_a_strip(camera, legend.height + _GAP_ABOVE_LEGEND)

        context = DecorContext(
            content=self._content,
            options=options,
            env=env,
            signals=world.logic.signals(),
            seconds=seconds,
            camera=camera,
            pan=pan,
            parts={block.id: block for block in world.blocks if block.static.shape},
        )
        decor = draw_decor(self._shown_blocks, context)
        in_play = _draw_blocks_and_fighters(match, self._ground, self._draw_textures(context), seconds)
        pan_in_screens = pan[0] / camera.height, pan[1] / camera.height
        shapes: list[Shape] = []
        shapes.append(
            draw_backdrop(setting, camera, pan=pan_in_screens, aspect=options.aspect, seconds=seconds)
        )
        for depth in Depth:
            shapes += in_play[depth]
            shapes += decor[depth]

        line_width = _THIN_LINE * camera.height
        if options.nav:
            shapes.append(_dim_the_screen(camera, options.aspect))
            shapes += overlays.draw_navigation(match.graph, line_width)
        shapes += overlays.draw_failures(world, options.failing, line_width)
        return Scene(
            camera=camera,
            background=Gradient(setting.sky_colours),
            shapes=tuple(shapes),
            overlay=tuple(overlay),
            grade=Grade(saturation=share(setting.saturation), vignette=share(setting.vignette)),
        )

    def _draw_textures(self, context: DecorContext) -> dict[str, tuple[Shape, ...]]:
        """Return the shapes of each part's texture, by the part's id."""
        shapes_by_part = {}
        for part_id, slots in self._textures.items():
            part = context.parts.get(part_id)
            if part is None:
                continue
            data = self._content.asset(slots["image"]).data
            shapes = draw_texture(
                slots, data, part.static, tick=context.tick, rise=part.pose.rise, is_on=part.on
            )
            shapes_by_part[part_id] = tuple(shapes)
        return shapes_by_part

    def _place_camera(self, frame: Box, trail: Sequence[TrailPoint], env: Env) -> tuple[Camera, Point]:
        """Return the camera, and how far it has panned from the middle of the map, in metres."""
        aspect = self._options.aspect
        if not trail:
            return whole_frame_camera(frame, aspect), (0.0, 0.0)
        camera = following_camera(trail, self._shown_blocks, env, frame, aspect)
        middle_x, middle_y = scene_point(frame.middle)
        return camera, (camera.centre[0] - middle_x, camera.centre[1] - middle_y)


def facing_the_middle(x: int, frame: Box) -> int:
    """Return the way that a fighter at `x` faces to look at the middle of the map: 1 is right, -1 is left."""
    if x <= frame.middle[0]:
        return 1
    return -1


def _shows_at_gore_level(block: BoundBlock, options: Options) -> bool:
    return not block.gore or options.gore in block.gore


def _draw_blocks_and_fighters(
    match: Match, ground: Ground, textures: Mapping[str, Sequence[Shape]], seconds: float
) -> dict[Depth, list[Shape]]:
    """Return the shapes of everything that takes part in play, by layer."""
    layers: dict[Depth, list[Shape]] = defaultdict(list)
    for block in match.world.blocks:
        if block.static.shape:
            for depth, shape in draw_block(block, ground, seconds, textures.get(block.id)):
                layers[depth].append(of_block(block.id, shape))
    for number, spawn in enumerate(match.world.definition.spawns):
        pad = draw_spawn_pad(number, scene_point((spawn.x, spawn.y)))
        layers[Depth.STANDING].append(of_block(spawn.block, *pad))
    layers[Depth.FIGHTERS] += _draw_fighters(match, seconds)
    return layers


def _draw_fighters(match: Match, seconds: float) -> Iterator[Shape]:
    """Draw the fighters that are alive. In a match with none, draw one standing at each spawn."""
    definition = match.world.definition
    height = metres(definition.fighter.height)
    if not match.fighters:
        for number, spawn in enumerate(definition.spawns):
            at = scene_point((spawn.x, spawn.y))
            facing = facing_the_middle(spawn.x, definition.frame)
            figure = draw_fighter(number, at, facing=facing, doing="idle", height=height, seconds=seconds)
            yield of_block(spawn.block, figure)
    for fighter in match.fighters:
        if fighter.alive:
            number = definition.spawns.index(fighter.spawn)
            at = scene_point((fighter.x, fighter.y))
            doing = _pose_of(fighter)
            yield draw_fighter(number, at, facing=fighter.facing, doing=doing, height=height, seconds=seconds)


def _pose_of(fighter: FighterState) -> str:
    """Return the name of the pose in which to draw a fighter."""
    if fighter.mode in (Mode.CLIMB, Mode.ZIPLINE):
        return "climb"
    if fighter.mode == Mode.SWIM:
        return "swim"
    if fighter.mode == Mode.AIR and fighter.rise_speed > 0:
        return "jump"
    if fighter.mode == Mode.AIR:
        return "fall"
    if horizontal(fighter.buttons):
        return "run"
    return "idle"


def _dim_the_screen(camera: Camera, aspect: float) -> Shape:
    """Draw a dark, translucent box over the whole screen, so that what is drawn next stands out."""
    x, y = camera.centre
    reach = camera.height * (1 + aspect)
    return box(x - reach, y - reach, x + reach, y + reach, fade("#0a0c18", 0.55))


def _draw_banners(world: World) -> list[Shape]:
    """Draw the text of each event at the top of the screen: amber while it warns, white while it is on."""
    banners: list[Shape] = []
    for block in world.running:
        if "occasion" not in block.static.slots:
            continue
        if block.signal("occasion", "active"):
            colour = WHITE
        elif block.signal("occasion", "warning"):
            colour = CAUTION
        else:
            continue
        slots = block.slots["occasion"]
        if slots["text"]:
            font = font_file(world.definition.content, slots.get("font"))
            language = slots.get("language")
            at = 0, 0.4 - 0.08 * len(banners)
            banners.append(Text(slots["text"], at, 0.06, colour, outline=BLACK, font=font, language=language))
    return banners[:_MAX_BANNERS]
