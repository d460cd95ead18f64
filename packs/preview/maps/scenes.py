"""A scene of a map as a match has it now."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from packs.analysis.background import setting_of
from packs.base.units import TICKS_PER_SECOND
from packs.model.content import Content
from packs.playtest.match import Match
from packs.preview.colours import BLACK, WHITE, fade
from packs.preview.geometry import scene_point
from packs.preview.maps import cameras, overlays
from packs.preview.maps.backdrop import backdrop
from packs.preview.maps.decor import Moment, decor
from packs.preview.maps.draw_context import CAUTION
from packs.preview.maps.fighters import fighter, spawn_pad
from packs.preview.maps.ground import Ground
from packs.preview.maps.measures import metres, share
from packs.preview.maps.parts import Depth, part_shapes
from packs.preview.reel import Options
from packs.preview.scene import Camera, Grade, Gradient, Scene, Shape, Text, box
from packs.runtime.maps.world import World
from packs.runtime.values import Env

# A thin line, in screen heights.
_LINE = 0.0028


class MapScenes:
    """Keeps what does not change from one tick to the next."""

    def __init__(self, content: Content, options: Options) -> None:
        self._content, self._options = content, options
        self._looks = [part for part in content.blocks if _shows(part.gore, options)]
        self._ground: Ground | None = None

    def scene(self, match: Match, trail: Sequence[cameras.Step] = ()) -> Scene:
        """The camera follows `trail` if there is one."""
        world, options = match.world, self._options
        frame, seconds = world.definition.frame, world.tick / TICKS_PER_SECOND
        env = Env(inputs=world.env.inputs, formulas=world.env.formulas, gore=options.gore, tier=options.tier)
        setting = setting_of(self._content, env)
        self._ground = self._ground or Ground(match.model, setting)
        camera, pan = cameras.fitting(frame, options.aspect), (0.0, 0.0)
        if trail:
            camera = cameras.following(trail, self._looks, env, frame, options.aspect)
            pan = camera.centre[0] - metres(frame.middle[0]), camera.centre[1] - metres(frame.middle[1])
        moment = Moment(
            content=self._content,
            options=options,
            env=env,
            signals=world.logic.signals(),
            seconds=seconds,
            camera=camera,
            pan=pan,
        )
        art, screens = decor(self._looks, moment), (pan[0] / camera.height, pan[1] / camera.height)
        shapes = [
            backdrop(setting, camera, pan=screens, aspect=options.aspect, seconds=seconds),
            *art["back"],
            *_in_play(match, self._ground, seconds),
            *art["front"],
        ]
        overlay = list(_banners(world))
        if options.nav:
            shapes += _veil(camera, options.aspect), *overlays.navigation(match.graph, _LINE * camera.height)
            overlay += overlays.legend(match.graph, options.aspect)
        shapes += overlays.failures(world, options.failing, _LINE * camera.height)
        return Scene(
            camera=camera,
            background=Gradient(setting.sky_colours),
            shapes=tuple(shapes),
            overlay=tuple(overlay),
            grade=Grade(saturation=share(setting.saturation), vignette=share(setting.vignette)),
        )


def _shows(levels: Sequence[str], options: Options) -> bool:
    return not levels or options.gore in levels


def _in_play(match: Match, ground: Ground, seconds: float) -> Iterator[Shape]:
    model = match.world.definition
    layers: dict[Depth, list[Shape]] = defaultdict(list)
    for actor in match.world.blocks:
        for depth, shape in part_shapes(actor, ground, seconds) if actor.static.shape else ():
            layers[depth].append(shape)
    for number, spawn in enumerate(model.spawns):
        layers[Depth.STANDING] += spawn_pad(number, scene_point((spawn.x, spawn.y)))
    standing = [
        (number, spawn.x, spawn.y, 1 if spawn.x <= model.frame.middle[0] else -1, "idle")
        for number, spawn in enumerate(model.spawns)
    ]
    playing = [(bot.number, bot.x, bot.y, bot.facing, bot.doing) for bot in match.bots]
    height = metres(model.fighter.height)
    layers[Depth.FIGHTERS] += (
        fighter(number, scene_point((x, y)), facing=facing, doing=doing, height=height, seconds=seconds)
        for number, x, y, facing, doing in playing or standing
        if doing != "dead"
    )
    return (shape for depth in Depth for shape in layers[depth])


def _veil(camera: Camera, aspect: float) -> Shape:
    (x, y), reach = camera.centre, camera.height * (1 + aspect)
    return box(x - reach, y - reach, x + reach, y + reach, fade("#0a0c18", 0.55))


def _banners(world: World) -> Iterator[Shape]:
    events = (actor for actor in world.running if "occasion" in actor.static.slots)
    shown = [a for a in events if a.signal("occasion", "active") or a.signal("occasion", "warning")]
    for row, actor in enumerate([actor for actor in shown if actor.slots["occasion"]["text"]][:4]):
        colour = WHITE if actor.signal("occasion", "active") else CAUTION
        yield Text(actor.slots["occasion"]["text"], (0, 0.4 - 0.08 * row), 0.06, colour, outline=BLACK)
