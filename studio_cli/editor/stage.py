"""Gives the page the stage of a film, skin or taunt: its scene, and the joints and anchors that can be dragged."""

from dataclasses import replace
from typing import Any

from packs.animation.performance import Performance
from packs.animation.skeleton import Body
from packs.preview.figures.films import film_scene
from packs.preview.figures.screen import sound_captions
from packs.preview.figures.skins import activity_shapes
from packs.preview.figures.taunts import taunt_shapes
from packs.preview.reel import Options
from packs.preview.scene import Camera, Gradient, Group, Scene, Shape, box
from packs.preview.scene_json import SceneSender
from studio_cli.editor.calls import Call
from studio_cli.editor.drafts import content_with_draft
from studio_cli.editor.key_values import key_ticks_of
from studio_cli.editor.performances import Performances, shows_every_activity
from studio_cli.editor.scenes import read_options

# In metres: the left, bottom, right and top of what is shown of a taunt or a skin. It does not follow the pose, so
# that the figure stays under the mouse.
_STUDIO_BOX = (-2, -0.25, 2, 2.95)
# A gloat has a fallen opponent in front of the figure.
_GLOAT_BOX = (-1.8, -0.25, 3.4, 2.95)
_WALL = Gradient(("#2c3358", "#56608c"))
_FLOOR = (box(-50, -50, 50, 0, "#232842"), box(-50, -0.1, 50, 0, "#343b5e"))


def get_stage(call: Call) -> dict[str, Any]:
    """Return the stage of the document `file` at `tick` of story time.

    With `draft`, a list of commands, it is the stage that they would make. Nothing is saved. Figures and anchors are
    in mm of the stage, before `mirror`. The scene has the stage's x of `originX` at its own 0.
    """
    options = read_options(call)
    mirror = call.get("mirror", bool, False)
    content = content_with_draft(call)
    performances = call.page.keep(Performances)
    with performances.lock:
        performance = performances.of(call, content)
        playback = performance.playback
        tick = call.tick("tick", playback.length, 0)
        answer: dict[str, Any] = {"tick": tick, "originX": 0, "figures": [], "anchors": []}
        if shows_every_activity(call, playback):
            reel = performances.skin_reel(playback.content, replace(options, cam=None), mirror=mirror)
            scene = reel.scene(tick)
        else:
            scene = _scene_of(performance, tick, options)
            if mirror:
                scene = _mirrored(scene)
            answer.update(_describe_handles(performance, tick))
    since = call.get("since", str, "")
    answer["scene"] = call.page.keep(SceneSender).send(scene, aspect=options.aspect, since=since)
    return answer


def get_pose(call: Call) -> tuple[int, ...]:
    """Return the angle of each joint of `actor` at `tick`, with every block applied."""
    performances = call.page.keep(Performances)
    with performances.lock:
        performance = performances.of(call, call.document().content)
        tick = call.tick("tick", performance.playback.length)
        return performance.cast.body(call.choice("actor", list(performance.cast.actors)), tick).pose.angles


def _scene_of(performance: Performance, tick: int, options: Options) -> Scene:
    """Return a film as its camera sees it, or one version of a taunt or a skin on a bare floor."""
    playback = performance.playback
    if playback.content.kind.has_camera:
        return film_scene(performance, tick, options)
    if playback.has_wearer:
        shapes = activity_shapes(performance, tick)
    else:
        shapes = taunt_shapes(performance, tick)
    bounds = _GLOAT_BOX if playback.conditions.gloat else _STUDIO_BOX
    captions = sound_captions(performance, tick, right=options.aspect / 2 - 0.025, bottom=-0.468, size=0.026)
    return Scene(
        camera=Camera.fitting(*bounds, aspect=options.aspect),
        background=_WALL,
        shapes=(*_FLOOR, *shapes),
        overlay=tuple(captions),
    )


def _mirrored(scene: Scene) -> Scene:
    """Return a scene with left and right swapped. Its words still read forwards."""
    x, y = scene.camera.centre
    camera = replace(scene.camera, centre=(-x, y), angle=-scene.camera.angle)
    return replace(scene, camera=camera, shapes=tuple(map(_mirrored_shape, scene.shapes)))


def _mirrored_shape(shape: Shape) -> Group:
    if isinstance(shape, Group):
        return Group((shape,), mirrored=True, block=shape.block)
    return Group((shape,), mirrored=True)


def _describe_handles(performance: Performance, tick: int) -> dict[str, Any]:
    """Return the anchors, and the figures that can be posed. A skin's wearer cannot be, and the scene follows it."""
    cast = performance.cast
    anchors = _describe_anchors(performance, tick)
    if performance.playback.has_wearer:
        return {"anchors": anchors, "originX": cast.body(cast.lead, tick).hips[0]}
    figures = [_describe_figure(performance, actor_id, tick) for actor_id in cast.actors]
    return {"anchors": anchors, "figures": figures}


def _describe_figure(performance: Performance, actor_id: str, tick: int) -> dict[str, Any]:
    """Return an actor's body, the blocks that move it, and its bodies at the keys on each side of this tick."""
    cast = performance.cast
    own_motions = [(each, motion) for each, motion in cast.motions if cast.actor_of(each) == actor_id]
    key_ticks = [key_tick for _, motion in own_motions for key_tick in key_ticks_of(motion)]
    neighbours = {
        "before": max((each for each in key_ticks if each < tick), default=None),
        "after": min((each for each in key_ticks if each > tick), default=None),
    }
    ghosts = {}
    for side, key_tick in neighbours.items():
        if key_tick is not None:
            ghosts[side] = _bones_of(cast.body(actor_id, key_tick))
    body = cast.body(actor_id, tick)
    return {
        "id": actor_id,
        "facing": body.facing,
        "angles": body.pose.angles,
        "lift": body.pose.lift,
        "bones": _bones_of(body),
        "severed": [bone.joint.index for bone in body.bones if bone.severed],
        "motions": [behaviour.id for behaviour, _ in own_motions],
        "ghosts": ghosts,
    }


def _bones_of(body: Body) -> list[Any]:
    return [(bone.start, bone.end) for bone in body.bones]


def _describe_anchors(performance: Performance, tick: int) -> list[dict[str, Any]]:
    """Return where each block that acts now is anchored, if a parameter holds its offset."""
    props = performance.props
    anchors = []
    for behaviour in performance.playback.timed_behaviours("anchor"):
        bound = behaviour.block.behaviour("anchor")
        if not (bound and "offset" in bound.params and behaviour.window.is_open(tick)):
            continue
        for place in props.places(props.anchor_at(behaviour, tick), tick):
            anchors.append(
                {
                    "block": behaviour.id,
                    "param": bound.params["offset"],
                    "offset": behaviour.anchor["offset"],
                    "point": place.point,
                    "angle": place.angle,
                    "facing": place.facing,
                }
            )
    return anchors
