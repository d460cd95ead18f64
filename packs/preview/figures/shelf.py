"""Draws what goes on the shelf above a skin's cards: its weapon, its line in the kill feed, and its kill film."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from packs.animation.materials import Finish, finish_of
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.props import Prop
from packs.preview.colours import Colour, fade
from packs.preview.figures.effects import glow
from packs.preview.figures.props import StoredShape, model_shapes, prop_shape
from packs.preview.figures.stage import PLAYER_COLOURS
from packs.preview.geometry import bounds, rounded_box_outline, scene_point
from packs.preview.languages import title_text
from packs.preview.reel import Options
from packs.preview.scene import Group, Point, Polygon, Shape, Sprite, Text

# In metres.
_WEAPON_CENTRE = (0, 0.75)
_WEAPON_SIZE = (2.5, 1.2)
# The kill feed and the kill film are each on a plate, whose centre is this far in from the shelf's right.
_PLATE_INSET = 0.95
_PLATE_HALF_WIDTH = 1.1
_PLATE_COLOUR = "#ffffff18"
# Shapes are taken to be at least this wide and high, so that fitting them never divides by zero.
_MIN_FITTED_SIZE = 0.01


def large_weapon_shapes(skin: Performance, tick: int, fit_tick: int, accent: Colour) -> Iterator[Shape]:
    """Yield the skin's weapon drawn large, with the art that is on it, since it is small in the hand.

    It is fitted to the shelf as it is at `fit_tick`, so that it keeps still while its art moves.
    """
    playback = skin.playback
    if not playback.weapon:
        return
    for item in playback.timed_behaviours("wearable"):
        if item.id not in skin.props.attachments:
            continue
        shapes = []
        for prop in skin.props.at_origin(item.id, tick):
            finish = finish_of(playback, prop.attachment.id, tick)
            shapes.append(prop_shape(playback.content, prop, finish))
        outer_points: list[tuple[int, int]] = []
        for prop in skin.props.at_origin(item.id, fit_tick):
            outer_points += map(prop.to_stage, _outer_points_of_prop(prop))
        yield glow(_WEAPON_CENTRE, 1.1, fade(accent, 0.2))
        yield _fit_into_box(shapes, outer_points, _WEAPON_CENTRE, _WEAPON_SIZE)


def kill_film_shapes(
    playback: Playback, shelf_right: float, accent: Colour, options: Options
) -> Iterator[Shape]:
    """Yield a plate with a play button and the title of the film that the skin pins, if it pins one."""
    x = shelf_right - _PLATE_INSET
    y = 0.92
    for link in playback.timed_behaviours("film-link"):
        film = playback.content.deps.get(link.slots["film"])
        if film is None:
            continue
        title = title_text(film, options)
        title_size = min(0.19, 2.8 / (len(title.text) + 1))
        plate = rounded_box_outline(x - _PLATE_HALF_WIDTH, y - 0.27, x + _PLATE_HALF_WIDTH, y + 0.27, 0.12)
        play_button = ((x - 0.93, y - 0.13), (x - 0.93, y + 0.13), (x - 0.7, y))
        yield Polygon(plate, _PLATE_COLOUR)
        yield Polygon(play_button, accent)
        yield Text("KILL FILM", (x - 0.56, y + 0.12), 0.12, accent, "left")
        yield replace(title, at=(x - 0.56, y - 0.09), size=title_size)


def kill_feed_shapes(playback: Playback, shelf_right: float) -> Iterator[Shape]:
    """Yield a sample line of the kill feed with a premium skin's icon in it, if it has an icon."""
    x = shelf_right - _PLATE_INSET
    y = 0.36
    for premium in playback.timed_behaviours("premium"):
        icon = premium.slots["feedIcon"]
        if not icon:
            continue
        plate = rounded_box_outline(x - _PLATE_HALF_WIDTH, y - 0.2, x + _PLATE_HALF_WIDTH, y + 0.2, 0.2)
        yield Polygon(plate, _PLATE_COLOUR)
        yield Text("You", (x - 0.42, y), 0.18, PLAYER_COLOURS["killer"], "right")
        yield Text("Rival", (x + 0.42, y), 0.18, PLAYER_COLOURS["victim"], "left")
        if icon["image"]:
            yield Sprite(playback.content.asset(icon["image"]).data, (x, y), (0.32, 0.32))
        else:
            model = playback.rig.model(icon["model"] or playback.weapon)
            shapes = model_shapes(model.shapes, icon["colour"], Finish())
            yield _fit_into_box(shapes, _outer_points_of_shapes(model.shapes), (x, y), (0.62, 0.28))


def _outer_points_of_prop(prop: Prop) -> Iterator[tuple[int, int]]:
    """Yield points, in the prop's own mm, whose bounding box holds its shapes and its image."""
    yield from _outer_points_of_shapes(prop.shapes)
    if prop.attachment.slots["image"]:
        width, height = prop.attachment.slots["size"]
        for x in (-width // 2, width // 2):
            for y in (-height // 2, height // 2):
                yield x, y


def _outer_points_of_shapes(shapes: Iterable[StoredShape]) -> Iterator[tuple[int, int]]:
    """Yield points, in mm, whose bounding box holds these shapes."""
    for shape in shapes:
        if shape.get("points"):
            yield from shape["points"]
        else:
            x, y = shape["at"]
            radius = shape.get("radius", 0)
            yield x - radius, y - radius
            yield x + radius, y + radius


def _fit_into_box(
    shapes: Iterable[Shape], outer_points_mm: Iterable[tuple[int, int]], centre: Point, size: Point
) -> Shape:
    """Return the shapes scaled and moved so that their outer points just fit a box of this centre and size."""
    outer_points = [scene_point(point) for point in outer_points_mm]
    x0, y0, x1, y1 = bounds(outer_points or [(0, 0)])
    width = max(x1 - x0, _MIN_FITTED_SIZE)
    height = max(y1 - y0, _MIN_FITTED_SIZE)
    scale = min(size[0] / width, size[1] / height)
    x = centre[0] - scale * (x0 + x1) / 2
    y = centre[1] - scale * (y0 + y1) / 2
    return Group(tuple(shapes), (x, y), scale=scale)
