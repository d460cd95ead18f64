"""A skin, worn: idle, running and jumping, and attacking if it has anything to show then."""

from collections.abc import Iterator
from dataclasses import replace

from packs.preview.colours import WHITE, fade
from packs.preview.figures.bodies import figure
from packs.preview.figures.cards import Card, Showroom
from packs.preview.figures.effects import glow
from packs.preview.figures.props import model_shapes
from packs.preview.figures.stage import PLAYER_COLOURS, stage_shapes
from packs.preview.geometry import bounds, rounded, scene_point
from packs.preview.reel import Options, Reel
from packs.preview.scene import Group, Point, Polygon, Scene, Shape, Sprite, Text
from packs.sim.figures.coats import Finish, finish_of
from packs.sim.figures.effects import TARGET_X
from packs.sim.figures.performance import Performance
from packs.sim.figures.rig import Model
from packs.sim.figures.showing import Showing
from packs.sim.figures.skeleton import Pose, stand

_RARITY_COLOURS = {"common": "#aab4d4", "rare": "#4cc9f0", "epic": "#c77dff", "legendary": "#ffc53d"}
# The jump is near its top, and a shot has just landed.
_POSTER = 37


def skin_reel(performance: Performance, options: Options) -> Reel:
    showing = performance.showing
    activities = showing.rig.wearer.activities
    worn = [Performance(showing.content, replace(showing.conditions, activity=name)) for name in activities]
    worn = [each for each in worn if not _attacks(each.showing) or _shows_attacks(each.showing)]
    rarity = next((cue.slots["rarity"] for cue in showing.cues("wearable")), None) or "common"
    room = Showroom(
        title=showing.content.document.title,
        label=rarity,
        accent=_RARITY_COLOURS.get(rarity, WHITE),
        height=3.05,
        shelf=1.3 if showing.weapon else 0,
    )
    one_at_a_time, loop = options.cam == "follow", showing.length

    def scene(tick: int) -> Scene:
        shown = [worn[tick // loop % len(worn)]] if one_at_a_time else worn
        cards = [_card(each, tick % loop, wide=one_at_a_time) for each in shown]
        right = sum(card.right - card.left for card in cards) / 2
        return room.scene(
            cards, options.aspect, [*_weapon(showing, tick, room.accent), *_feed(showing, right)]
        )

    return Reel(length=loop * (len(worn) if one_at_a_time else 1), poster=_POSTER, scene=scene)


def _attacks(showing: Showing) -> bool:
    return bool(showing.on_event("attack").openings)


def _shows_attacks(showing: Showing) -> bool:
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


def _opponent(showing: Showing, tick: int) -> list[Shape]:
    killed = showing.on_event("kill", showing.length // 2).elapsed(tick) is not None
    pose = Pose(showing.rig.pose("hit" if killed else None))
    return figure(stand(showing.rig, pose, TARGET_X, -1), PLAYER_COLOURS["extra"], Finish(), flat=True)


def _weapon(showing: Showing, tick: int, accent: str) -> Iterator[Shape]:
    """A weapon is small in the hand, so it is also shown large."""
    for cue in showing.cues("wearable"):
        if showing.weapon:
            model = showing.rig.model(showing.weapon)
            yield glow((0, 0.75), 1.1, fade(accent, 0.2))
            yield _fitted(model, model.colour, finish_of(showing, cue.id, tick), (0, 0.75), (2.5, 1.1))


def _feed(showing: Showing, right: float) -> Iterator[Shape]:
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
                yield _fitted(model, icon["colour"], Finish(), (x, y), (0.62, 0.28))


def _fitted(model: Model, colour: str, finish: Finish, centre: Point, size: Point) -> Shape:
    points = [(0.0, 0.0)] if not model.shapes else []
    for shape in model.shapes:
        radius = shape.get("radius", 0)
        corners = shape.get("points") or [
            (shape["at"][0] + side, shape["at"][1] + side) for side in (-radius, radius)
        ]
        points += map(scene_point, corners)
    x0, y0, x1, y1 = bounds(points)
    scale = min(size[0] / max(x1 - x0, 0.01), size[1] / max(y1 - y0, 0.01))
    at = centre[0] - scale * (x0 + x1) / 2, centre[1] - scale * (y0 + y1) / 2
    return Group(tuple(model_shapes(model.shapes, colour, finish)), at, scale=scale)
