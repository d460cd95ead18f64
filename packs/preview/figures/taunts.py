"""Builds the reel of a taunt, beside its gloat if it has one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from packs.animation.cast import Expression
from packs.animation.materials import Finish
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.skeleton import Pose, build_body, wrap_angle
from packs.animation.text_layout import lay_out
from packs.model.content import Content
from packs.preview.figures.bodies import figure_shapes
from packs.preview.figures.cards import Card, Showroom
from packs.preview.figures.faces import face_shape
from packs.preview.figures.performance import performance_for
from packs.preview.figures.screen import sound_captions
from packs.preview.figures.speech import bubble_half_size
from packs.preview.figures.stage import PLAYER_COLOURS, stage_shapes
from packs.preview.geometry import MM_PER_METRE, scene_point
from packs.preview.languages import title_text
from packs.preview.reel import Options, Reel
from packs.preview.scene import Scene, Shape

_ACCENT = "#ffd166"
# In mm: from a fallen figure's feet to its hips.
_FALLEN_LEG_LENGTH = 850
# In metres: how much of a card a fallen figure needs, from its feet.
_FALLEN_ROOM = 2.3
# In metres: the room on each side of the figure on a sheet's tile, on one of two cards, and on a card alone.
_TILE_MARGIN = 0.3
_PAIR_MARGIN = 0.9
_SINGLE_MARGIN = 2.6
# A shout's spikes reach about half as far again as its words do.
_SPIKE_REACH = 1.5
# The poster is chosen from one tick in this many.
_POSTER_STEP_TICKS = 3


class _Space(NamedTuple):
    """The part of the stage that a card must show, in metres."""

    left: float
    right: float
    top: float


def taunt_reel(content: Content, options: Options) -> Reel:
    """Return a taunt's reel, with a card for each of its versions."""
    taunt = performance_for(content, options)
    playback = taunt.playback
    versions = _versions_by_caption(taunt)
    if options.tiled:
        margin = _TILE_MARGIN
    elif len(versions) > 1:
        margin = _PAIR_MARGIN
    else:
        margin = _SINGLE_MARGIN
    spaces = {caption: _space_needed(version, margin) for caption, version in versions.items()}
    showroom = Showroom(
        title=title_text(playback.content, options),
        label=_label_of(playback),
        accent=_ACCENT,
        stage_height=max(space.top for space in spaces.values()),
        has_heading=not options.tiled,
    )

    def scene(screen_tick: int) -> Scene:
        cards = []
        for caption, version in versions.items():
            tick = version.playback.story_tick(screen_tick)
            cards.append(_make_card(caption, version, tick, spaces[caption]))
        return showroom.scene(cards, options.aspect)

    aspect = showroom.aspect([space.right - space.left for space in spaces.values()])
    return Reel(length=playback.screen_length, poster=_poster_tick(taunt), scene=scene, aspect=aspect)


def _versions_by_caption(taunt: Performance) -> dict[str, Performance]:
    """Return the taunt and its gloat, by their cards' captions. A taunt with no gloat needs no caption."""
    playback = taunt.playback
    if not playback.timed_behaviours("variant"):
        return {"": taunt}
    gloat = Performance(playback.content, replace(playback.conditions, gloat=True))
    return {"Any time": taunt, "Gloat": gloat}


def _label_of(playback: Playback) -> str:
    """Return the words that say what sort of taunt it is, or nothing if it does not say."""
    clocks = playback.timed_behaviours("running-time")
    if not clocks:
        return ""
    return clocks[0].slots["label"] or ""


def _space_needed(taunt: Performance, margin: float) -> _Space:
    """Return the space that holds the figure with this margin, all its words, and any fallen opponent."""
    playback = taunt.playback
    extent = taunt.camera.extent
    left = min(-0.5, extent.left / MM_PER_METRE) - margin
    right = max(0.9, extent.right / MM_PER_METRE) + margin
    top = max(3.1, extent.top / MM_PER_METRE + 0.4)
    for words in playback.timed_behaviours("words"):
        paragraph = lay_out(playback.content, words.slots)
        half_width, half_height = bubble_half_size(paragraph, words.slots["size"] / MM_PER_METRE)
        half_width *= _SPIKE_REACH
        half_height *= _SPIKE_REACH
        for place in taunt.props.places(words.anchor, words.window.start):
            x, y = scene_point(place.point)
            left = min(left, x - half_width)
            right = max(right, x + half_width)
            top = max(top, y + 1.8 * half_height)
    feet_x = _fallen_feet_x(playback)
    if feet_x:
        right = max(right, feet_x / MM_PER_METRE + _FALLEN_ROOM)
    return _Space(left, right, top)


def _fallen_feet_x(playback: Playback) -> int | None:
    """Return where the feet of a gloat's fallen opponent are, in mm, or None if there is no such opponent."""
    if not playback.conditions.gloat:
        return None
    feet_x: int | None = playback.timed_behaviours("variant")[0].slots["fallen"]
    return feet_x


def taunt_shapes(taunt: Performance, tick: int) -> list[Shape]:
    """Return what one version of a taunt has on its stage, with the opponent that a gloat stands over."""
    shapes: list[Shape] = []
    feet_x = _fallen_feet_x(taunt.playback)
    if feet_x:
        shapes += _fallen_opponent_shapes(taunt.playback, feet_x)
    shapes += stage_shapes(taunt, tick)
    return shapes


def _make_card(caption: str, taunt: Performance, tick: int, space: _Space) -> Card:
    shapes = taunt_shapes(taunt, tick)
    shapes += sound_captions(taunt, tick, right=space.right - 0.12, bottom=-0.3, size=0.11)
    return Card(caption=caption, left=space.left, right=space.right, shapes=tuple(shapes))


def _fallen_opponent_shapes(playback: Playback, feet_x: int) -> Iterator[Shape]:
    rig = playback.rig
    colour = PLAYER_COLOURS["victim"]
    body = build_body(rig, Pose(rig.fallen_angles), feet_x + _FALLEN_LEG_LENGTH, facing=-1)
    yield from figure_shapes(body, colour, Finish())
    yield face_shape(body, rig.head, Expression("dead", colour=None), colour)


def _poster_tick(taunt: Performance) -> int:
    """Return the tick in the middle of the first words, or with no words the one furthest from the rest pose."""
    playback = taunt.playback
    all_words = playback.timed_behaviours("words")
    if all_words:
        window = all_words[0].window
        end = window.end or playback.length
        return min((window.start + end) // 2, playback.length)

    def total_turn_from_rest(tick: int) -> int:
        angles = taunt.cast.body(taunt.cast.lead, tick).pose.angles
        pairs = zip(angles, playback.rig.rest_angles, strict=True)
        return sum(abs(wrap_angle(angle - rest_angle)) for angle, rest_angle in pairs)

    return max(range(0, playback.length, _POSTER_STEP_TICKS), key=total_turn_from_rest)
