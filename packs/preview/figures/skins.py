"""Builds the reel of a skin as it is worn: idle, running and jumping, and attacking if that shows anything."""

from dataclasses import replace

from packs.animation.effects import OPPONENT_X
from packs.animation.materials import Finish
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.skeleton import Pose, build_body
from packs.model.content import Content
from packs.preview.colours import WHITE
from packs.preview.figures.bodies import figure_shapes
from packs.preview.figures.cards import Card, Showroom
from packs.preview.figures.performance import performance_for
from packs.preview.figures.screen import sound_captions
from packs.preview.figures.shelf import kill_feed_shapes, kill_film_shapes, large_weapon_shapes
from packs.preview.figures.stage import PLAYER_COLOURS, stage_shapes
from packs.preview.geometry import MM_PER_METRE
from packs.preview.languages import title_text
from packs.preview.reel import Options, Reel
from packs.preview.scene import Group, Scene, Shape

_RARITY_COLOURS = {"common": "#aab4d4", "rare": "#4cc9f0", "epic": "#c77dff", "legendary": "#ffc53d"}
# At this tick the jump is near its top, and a shot has just landed.
_POSTER_TICK = 37
# In metres.
_STAGE_HEIGHT = 3.05
_SHELF_HEIGHT = 1.3
# In metres: how far left and right of the wearer each sort of card shows.
_STANDING_CARD = (-1, 1)
_MOVING_CARD = (-1.5, 0.9)
_ATTACKING_CARD = (-0.75, OPPONENT_X / MM_PER_METRE + 0.8)
_ONLY_CARD = (-3.2, 3.2)


def skin_reel(content: Content, options: Options, *, mirror: bool = False) -> Reel:
    """Return a skin's reel, with a card for each activity. With `--cam follow` it shows one card at a time.

    With `mirror`, the wearer faces left.
    """
    playback = performance_for(content, options).playback
    activities = _activities_to_show(playback)
    showroom = _make_showroom(playback, options)
    one_at_a_time = options.cam == "follow"
    loop = playback.length

    def cards_at(tick: int) -> list[Card]:
        loop_number, tick_in_loop = divmod(tick, loop)
        if one_at_a_time:
            skin = activities[loop_number % len(activities)]
            return [_make_card(skin, tick_in_loop, is_only_card=True)]
        return [_make_card(skin, tick_in_loop, is_only_card=False) for skin in activities]

    def scene(tick: int) -> Scene:
        cards = cards_at(tick)
        if mirror:
            cards = [card.mirrored() for card in cards]
        shelf_right = sum(card.width for card in cards) / 2
        on_shelf = list(large_weapon_shapes(activities[0], tick, _POSTER_TICK, showroom.accent))
        on_shelf += kill_feed_shapes(playback, shelf_right)
        on_shelf += kill_film_shapes(playback, shelf_right, showroom.accent, options)
        return showroom.scene(cards, options.aspect, on_shelf)

    length = loop
    if one_at_a_time:
        length *= len(activities)
    aspect = showroom.aspect([card.width for card in cards_at(0)])
    return Reel(length=length, poster=_POSTER_TICK, scene=scene, aspect=aspect)


def _activities_to_show(playback: Playback) -> list[Performance]:
    """Return the skin in each of its wearer's activities, leaving out an attack that would show nothing new."""
    activities = []
    for name in playback.rig.wearer.activities:
        skin = Performance(playback.content, replace(playback.conditions, activity=name))
        if not _is_attacking(skin.playback) or _has_something_for_attacks(skin.playback):
            activities.append(skin)
    return activities


def _is_attacking(playback: Playback) -> bool:
    """Return whether the wearer attacks in this playback's activity."""
    return bool(playback.event_window("attack").openings)


def _has_something_for_attacks(playback: Playback) -> bool:
    """Return whether the skin is a weapon or premium, or has a block that is for this activity or its events."""
    if playback.weapon or playback.timed_behaviours("premium"):
        return True
    for behaviour in playback.timed_behaviours("window"):
        if behaviour.window.openings or behaviour.slots["during"] != "always":
            return True
    return False


def _make_showroom(playback: Playback, options: Options) -> Showroom:
    """Return the showroom for a skin, in its rarity's colour, with a shelf if it has a weapon or a film."""
    rarity = "common"
    items = playback.timed_behaviours("wearable")
    if items and items[0].slots["rarity"]:
        rarity = items[0].slots["rarity"]
    has_film = any(link.slots["film"] for link in playback.timed_behaviours("film-link"))
    shelf_height = 0.0
    if playback.weapon or has_film:
        shelf_height = _SHELF_HEIGHT
    return Showroom(
        title=title_text(playback.content, options),
        label=rarity,
        accent=_RARITY_COLOURS.get(rarity, WHITE),
        stage_height=_STAGE_HEIGHT,
        shelf_height=shelf_height,
    )


def activity_shapes(skin: Performance, tick: int) -> list[Shape]:
    """Return the wearer in one activity, kept at x = 0, and a faint opponent if the wearer attacks."""
    shapes: list[Shape] = []
    if _is_attacking(skin.playback):
        shapes.append(Group(tuple(_opponent_shapes(skin.playback, tick)), opacity=0.3))
    shapes.append(Group(tuple(stage_shapes(skin, tick)), (-_wearer_x(skin, tick), 0)))
    return shapes


def _wearer_x(skin: Performance, tick: int) -> float:
    return skin.cast.body(skin.cast.lead, tick).hips[0] / MM_PER_METRE


def _make_card(skin: Performance, tick: int, *, is_only_card: bool) -> Card:
    """Return the card of one activity."""
    playback = skin.playback
    if is_only_card:
        left, right = _ONLY_CARD
    elif _is_attacking(playback):
        left, right = _ATTACKING_CARD
    elif _wearer_x(skin, tick):
        left, right = _MOVING_CARD
    else:
        left, right = _STANDING_CARD
    shapes = activity_shapes(skin, tick)
    shapes += sound_captions(skin, tick, right=right - 0.12, bottom=2.55, size=0.11)
    caption = playback.conditions.activity.capitalize()
    return Card(caption=caption, left=left, right=right, shapes=tuple(shapes))


def _opponent_shapes(playback: Playback, tick: int) -> list[Shape]:
    """Return the figure that the wearer attacks. It stands at rest, and reels for half a loop after a kill."""
    angles = playback.rig.rest_angles
    if playback.event_window("kill", playback.length // 2).is_open(tick):
        angles = playback.rig.pose("hit")
    body = build_body(playback.rig, Pose(angles), OPPONENT_X, facing=-1)
    return figure_shapes(body, PLAYER_COLOURS["extra"], Finish(), flat=True)
