"""A taunt, beside its gloat if it has one."""

from collections.abc import Iterator
from dataclasses import replace

from packs.preview.figures.bodies import face, figure
from packs.preview.figures.cards import Card, Showroom
from packs.preview.figures.screen import sound_captions
from packs.preview.figures.stage import PLAYER_COLOURS, stage_shapes
from packs.preview.reel import Options, Reel
from packs.preview.scene import Scene, Shape
from packs.sim.figures.coats import Finish
from packs.sim.figures.performance import Performance
from packs.sim.figures.showing import Showing
from packs.sim.figures.skeleton import Pose, stand, wrapped

# In mm, from a fallen figure's feet to its hips.
_FALLEN_LEGS = 850


def taunt_reel(performance: Performance, options: Options) -> Reel:
    showing = performance.showing
    versions = {"": performance}
    if showing.cues("variant"):
        gloat = Performance(showing.content, replace(showing.conditions, gloat=True))
        versions = {"Any time": performance, "Gloat": gloat}
    labels = (cue.slots["label"] or "" for cue in showing.cues("running-time"))
    top = max(each.camera.extent.top for each in versions.values()) / 1000
    room = Showroom(
        title=showing.content.document.title,
        label=next(labels, ""),
        accent="#ffd166",
        height=max(3.1, top + 0.4),
    )

    def scene(playing: int) -> Scene:
        cards = [_card(caption, each, each.showing.story_tick(playing)) for caption, each in versions.items()]
        return room.scene(cards, options.aspect)

    return Reel(length=showing.playing_length, poster=_poster(performance), scene=scene)


def _card(caption: str, performance: Performance, tick: int) -> Card:
    showing, extent = performance.showing, performance.camera.extent
    margin = 0.9 if caption else 2.6
    left, right = min(-0.5, extent.left / 1000) - margin, max(0.9, extent.right / 1000) + margin
    shapes: list[Shape] = []
    if showing.conditions.gloat and (feet := showing.cues("variant")[0].slots["fallen"]):
        shapes += _fallen(showing, feet)
        right = max(right, feet / 1000 + 2.1)
    shapes += [*stage_shapes(performance, tick), *sound_captions(performance, tick, right - 0.12, -0.3, 0.11)]
    return Card(caption=caption, left=left, right=right, shapes=tuple(shapes))


def _fallen(showing: Showing, feet: int) -> Iterator[Shape]:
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
