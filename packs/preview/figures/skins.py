"""A skin, worn: idle, running and jumping, and attacking if it has anything to show then."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from packs.animation.effects import TARGET_X
from packs.animation.materials import Finish, finish_of
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.props import Prop
from packs.animation.skeleton import Pose, stand
from packs.preview.colours import WHITE, fade
from packs.preview.figures.bodies import figure
from packs.preview.figures.cards import Card, Showroom
from packs.preview.figures.effects import glow
from packs.preview.figures.props import Outline, model_shapes, prop_shape
from packs.preview.figures.stage import PLAYER_COLOURS, stage_shapes
from packs.preview.geometry import bounds, rounded, scene_point
from packs.preview.reel import Options, Reel
from packs.preview.scene import Group, Point, Polygon, Scene, Shape, Sprite, Text
from packs.runtime import points as plane

_RARITY_COLOURS = {"common": "#aab4d4", "rare": "#4cc9f0", "epic": "#c77dff", "legendary": "#ffc53d"}
# The jump is near its top, and a shot has just landed.
_POSTER = 37


def skin_reel(performance: Performance, options: Options) -> Reel:
    showing = performance.showing
    activities = showing.rig.wearer.activities
    worn = [Performance(showing.content, replace(showing.conditions, activity=name)) for name in activities]
    worn = [each for each in worn if not _attacks(each.showing) or _shows_attacks(each.showing)]
    rarity = next((cue.slots["rarity"] for cue in showing.cues("wearable")), None) or "common"
    has_film = any(cue.slots["film"] for cue in showing.cues("film-link"))
    room = Showroom(
        title=showing.content.document.title,
        label=rarity,
        accent=_RARITY_COLOURS.get(rarity, WHITE),
        height=3.05,
        shelf=1.3 if showing.weapon or has_film else 0,
    )
    one_at_a_time, loop = options.cam == "follow", showing.length

    def cards_at(tick: int) -> list[Card]:
        shown = [worn[tick // loop % len(worn)]] if one_at_a_time else worn
        return [_card(each, tick % loop, wide=one_at_a_time) for each in shown]

    def scene(tick: int) -> Scene:
        cards = cards_at(tick)
        right = sum(card.right - card.left for card in cards) / 2
        shelf = [
            *_weapon(worn[0], tick, room.accent),
            *_feed(showing, right),
            *_kill_film(showing, right, room.accent),
        ]
        return room.scene(cards, options.aspect, shelf)

    widths = [card.right - card.left for card in cards_at(0)]
    length = loop * (len(worn) if one_at_a_time else 1)
    return Reel(length=length, poster=_POSTER, scene=scene, aspect=room.aspect(widths))


def _attacks(showing: Playback) -> bool:
    return bool(showing.on_event("attack").openings)


def _shows_attacks(showing: Playback) -> bool:
    own = (cue for cue in showing.cues("window") if cue.window.openings or cue.slots["during"] != "always")
    return bool(showing.weapon or showing.cues("premium") or any(own))


def _card(performance: Performance, tick: int, *, wide: bool) -> Card:
    showing, cast = performance.showing, performance.cast
    x = cast.body(cast.lead, tick).hips[0] / 1000
    shapes: list[Shape] = [Group(tuple(stage_shapes(performance, tick)), (-x, 0))]
    left, right = (-1.5, 0.9) if x else (-1, 1)
    if _attacks(showing):
        left, right = -0.75, TARGET_X / 1000 + 0.8
        shapes.insert(0, Group(tuple(_opponent(showing, tick)), opacity=0.3))
    if wide:
        left, right = -3.2, 3.2
    return Card(
        caption=showing.conditions.activity.capitalize(), left=left, right=right, shapes=tuple(shapes)
    )


def _opponent(showing: Playback, tick: int) -> list[Shape]:
    killed = showing.on_event("kill", showing.length // 2).elapsed(tick) is not None
    pose = Pose(showing.rig.pose("hit" if killed else None))
    return figure(stand(showing.rig, pose, TARGET_X, -1), PLAYER_COLOURS["extra"], Finish(), flat=True)


def _weapon(performance: Performance, tick: int, accent: str) -> Iterator[Shape]:
    """A weapon is small in the hand, so it is also shown large, with the art that is on it."""
    showing = performance.showing
    for cue in showing.cues("wearable"):
        if showing.weapon and cue.id in performance.props.attachments:
            props = performance.props.laid_flat(cue.id, tick)
            shapes = [
                prop_shape(showing.content, each, finish_of(showing, each.cue.id, tick)) for each in props
            ]
            # Fitted to one moment, so that it keeps still while its art moves.
            poster = performance.props.laid_flat(cue.id, _POSTER)
            points = [each.on_stage(point) for each in poster for point in _corners_of(each)]
            yield glow((0, 0.75), 1.1, fade(accent, 0.2))
            yield _fitted(shapes, points, (0, 0.75), (2.5, 1.2))


def _kill_film(showing: Playback, right: float, accent: str) -> Iterator[Shape]:
    for cue in showing.cues("film-link"):
        if film := showing.content.deps.get(cue.slots["film"]):
            x, y, title = right - 0.95, 0.92, film.document.title.replace("\n", " ")
            yield Polygon(rounded(x - 1.1, y - 0.27, x + 1.1, y + 0.27, 0.12), "#ffffff18")
            yield Polygon(((x - 0.93, y - 0.13), (x - 0.93, y + 0.13), (x - 0.7, y)), accent)
            yield Text("KILL FILM", (x - 0.56, y + 0.12), 0.12, accent, "left")
            yield Text(title, (x - 0.56, y - 0.09), min(0.19, 2.8 / (len(title) + 1)), WHITE, "left")


def _feed(showing: Playback, right: float) -> Iterator[Shape]:
    for cue in showing.cues("premium"):
        if icon := cue.slots["feedIcon"]:
            x, y = right - 0.95, 0.36
            yield Polygon(rounded(x - 1.1, y - 0.2, x + 1.1, y + 0.2, 0.2), "#ffffff18")
            yield Text("You", (x - 0.42, y), 0.18, PLAYER_COLOURS["killer"], "right")
            yield Text("Rival", (x + 0.42, y), 0.18, PLAYER_COLOURS["victim"], "left")
            if icon["image"]:
                yield Sprite(showing.content.asset(icon["image"]).data, (x, y), (0.32, 0.32))
            else:
                model = showing.rig.model(icon["model"] or showing.weapon)
                shapes = model_shapes(model.shapes, icon["colour"], Finish())
                yield _fitted(shapes, _corners(model.shapes), (x, y), (0.62, 0.28))


def _corners_of(prop: Prop) -> Iterator[plane.Point]:
    yield from _corners(prop.shapes)
    if prop.cue.slots["image"]:
        width, height = prop.cue.slots["size"]
        yield from product((-width // 2, width // 2), (-height // 2, height // 2))


def _corners(shapes: Iterable[Outline]) -> Iterator[plane.Point]:
    for shape in shapes:
        radius = shape.get("radius", 0)
        yield from shape.get("points") or [
            (shape["at"][0] + side, shape["at"][1] + side) for side in (-radius, radius)
        ]


def _fitted(shapes: Iterable[Shape], corners: Iterable[plane.Point], centre: Point, size: Point) -> Shape:
    x0, y0, x1, y1 = bounds([scene_point(corner) for corner in corners] or [(0, 0)])
    scale = min(size[0] / max(x1 - x0, 0.01), size[1] / max(y1 - y0, 0.01))
    at = centre[0] - scale * (x0 + x1) / 2, centre[1] - scale * (y0 + y1) / 2
    return Group(tuple(shapes), at, scale=scale)
