"""All that a performance has on its stage at one tick, back to front."""

from collections.abc import Iterator
from itertools import islice

from packs.animation.cast import Actor
from packs.animation.materials import finish_of
from packs.animation.performance import Performance
from packs.animation.props import Prop
from packs.preview.colours import Colour
from packs.preview.figures import bodies, effects
from packs.preview.figures.props import prop_shape
from packs.preview.figures.speech import words_shapes
from packs.preview.scene import Shape

# Stand-ins for the players' own colours. None is red, so that blood shows on each.
PLAYER_COLOURS = {"killer": "#4cc9f0ff", "victim": "#ffb703ff", "extra": "#eef1f7ff"}
# More would slow a picture down, and add nothing that a reviewer could see.
_MAX_PARTICLES = 800


def stage_shapes(performance: Performance, tick: int, silhouette: Colour | None = None) -> Iterator[Shape]:
    showing, cast = performance.showing, performance.cast
    props = list(performance.props.visible(tick))
    radiance = list(performance.effects.radiance(tick))

    def drawn(holder: str | None, layer: str) -> Iterator[Shape]:
        for prop in props:
            if prop.holder == holder and prop.cue.slots["layer"] == layer:
                yield prop_shape(showing.content, prop, finish_of(showing, prop.cue.id, tick), silhouette)

    for each in radiance:
        if not each.cue.slots["grows"]:
            yield from effects.radiance_shapes(each)
    yield from (bodies.shadow(cast.body(actor, tick)) for actor in cast.actors)
    yield from drawn(None, "behind")
    for trail in performance.effects.trails(tick):
        yield from effects.trail_shapes(trail)
    for actor in cast.back_to_front(tick):
        yield from drawn(actor.id, "behind")
        yield from _actor(performance, actor, tick, silhouette)
        yield from drawn(actor.id, "front")
        yield from _grips(performance, actor, props, tick, silhouette)
    yield from drawn(None, "front")
    yield from (effects.ghost_shape(ghost, showing.rig.head) for ghost in performance.effects.ghosts(tick))
    for each in radiance:
        if each.cue.slots["grows"]:
            yield from effects.radiance_shapes(each)
    yield from map(effects.particle_shape, islice(performance.effects.particles(tick), _MAX_PARTICLES))
    yield from words_shapes(performance, tick)


def _colour(actor: Actor) -> Colour:
    return actor.colour or PLAYER_COLOURS.get(actor.role, PLAYER_COLOURS["extra"])


def _actor(performance: Performance, actor: Actor, tick: int, silhouette: Colour | None) -> Iterator[Shape]:
    body, head = performance.cast.body(actor.id, tick), performance.showing.rig.head
    finish = finish_of(performance.showing, None, tick)
    yield from bodies.figure(body, silhouette or _colour(actor), finish, flat=bool(silhouette))
    if not silhouette and (expression := performance.cast.expression(actor.id, tick)):
        yield bodies.face(body, head, *expression, _colour(actor))


def _grips(
    performance: Performance, actor: Actor, props: list[Prop], tick: int, silhouette: Colour | None
) -> Iterator[Shape]:
    """The near hand again, over what it holds."""
    holding = {prop.cue.anchor["joint"] for prop in props if prop.holder == actor.id}
    finish = finish_of(performance.showing, None, tick)
    for bone in performance.cast.body(actor.id, tick).bones:
        if bone.joint.grips and not bone.joint.far and bone.joint.name in holding:
            yield bodies.bone_shape(bone, silhouette or _colour(actor), finish)
