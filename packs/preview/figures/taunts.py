"""A taunt, beside its gloat if it has one."""

from collections.abc import Iterator
from dataclasses import replace

from packs.animation.materials import Finish
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.skeleton import Pose, stand, wrapped
from packs.animation.text_layout import lay_out
from packs.preview.figures.bodies import face, figure
from packs.preview.figures.cards import Card, Showroom
from packs.preview.figures.screen import sound_captions
from packs.preview.figures.speech import half_size
from packs.preview.figures.stage import PLAYER_COLOURS, stage_shapes
from packs.preview.geometry import scene_point
from packs.preview.reel import Options, Reel
from packs.preview.scene import Scene, Shape

# In mm, from a fallen figure's feet to its hips.
_FALLEN_LEGS = 850
# What a card must show, in metres: its left, right and top.
_Space = tuple[float, float, float]


def taunt_reel(performance: Performance, options: Options) -> Reel:
    showing = performance.showing
    versions = {"": performance}
    if showing.cues("variant"):
        gloat = Performance(showing.content, replace(showing.conditions, gloat=True))
        versions = {"Any time": performance, "Gloat": gloat}
    labels = (cue.slots["label"] or "" for cue in showing.cues("running-time"))
    margin = 0.3 if options.tiled else 0.9 if len(versions) > 1 else 2.6
    spaces = {caption: _space(each, margin) for caption, each in versions.items()}
    room = Showroom(
        title=showing.content.document.title,
        label=next(labels, ""),
        accent="#ffd166",
        height=max(top for _, _, top in spaces.values()),
        headed=not options.tiled,
    )

    def scene(playing: int) -> Scene:
        cards = [
            _card(caption, each, each.showing.story_tick(playing), spaces[caption])
            for caption, each in versions.items()
        ]
        return room.scene(cards, options.aspect)

    aspect = room.aspect([right - left for left, right, _ in spaces.values()])
    return Reel(length=showing.playing_length, poster=_poster(performance), scene=scene, aspect=aspect)


def _space(performance: Performance, margin: float) -> _Space:
    showing, extent = performance.showing, performance.camera.extent
    left, right = min(-0.5, extent.left / 1000) - margin, max(0.9, extent.right / 1000) + margin
    top = max(3.1, extent.top / 1000 + 0.4)
    for cue in showing.cues("words"):
        # A shout's spikes reach about half as far again as its words do.
        wide, high = (
            1.5 * half for half in half_size(lay_out(showing.content, cue.slots), cue.slots["size"] / 1000)
        )
        for place in performance.props.places(cue.anchor, cue.window.start):
            x, y = scene_point(place.point)
            left, right, top = min(left, x - wide), max(right, x + wide), max(top, y + 1.8 * high)
    if feet := _fallen_feet(showing):
        right = max(right, feet / 1000 + 2.3)
    return left, right, top


def _fallen_feet(showing: Playback) -> int | None:
    return showing.cues("variant")[0].slots["fallen"] if showing.conditions.gloat else None


def _card(caption: str, performance: Performance, tick: int, space: _Space) -> Card:
    (left, right, _), feet = space, _fallen_feet(performance.showing)
    shapes = (
        *(_fallen(performance.showing, feet) if feet else ()),
        *stage_shapes(performance, tick),
        *sound_captions(performance, tick, right - 0.12, -0.3, 0.11),
    )
    return Card(caption=caption, left=left, right=right, shapes=shapes)


def _fallen(showing: Playback, feet: int) -> Iterator[Shape]:
    body = stand(showing.rig, Pose(showing.rig.fallen), feet + _FALLEN_LEGS, -1)
    yield from figure(body, PLAYER_COLOURS["victim"], Finish())
    yield face(body, showing.rig.head, "dead", None, PLAYER_COLOURS["victim"])


def _poster(performance: Performance) -> int:
    """The middle of the first words, or with none the moment that is furthest from standing still."""
    showing, cast = performance.showing, performance.cast
    for cue in showing.cues("words"):
        return min((cue.window.start + (cue.window.end or showing.length)) // 2, showing.length)

    def effort(tick: int) -> int:
        angles = cast.body(cast.lead, tick).pose.angles
        return sum(abs(wrapped(angle - rest)) for angle, rest in zip(angles, showing.rig.rest, strict=True))

    return max(range(0, showing.length, 3), key=effort)
