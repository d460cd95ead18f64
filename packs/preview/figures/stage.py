"""Draws everything that a performance has on its stage at one tick, back to front."""

from collections.abc import Iterator
from itertools import islice

from packs.animation.cast import Actor
from packs.animation.materials import finish_of
from packs.animation.performance import Performance
from packs.animation.props import Prop
from packs.preview.colours import Colour
from packs.preview.figures.bodies import bone_shape, figure_shapes, shadow_shape
from packs.preview.figures.effects import ghost_shape, particle_shape, radiance_shapes, trail_shapes
from packs.preview.figures.faces import face_shape
from packs.preview.figures.props import prop_shape
from packs.preview.figures.speech import words_shapes
from packs.preview.scene import Shape, of_block

# These stand in for the players' own colours. None is red, so that blood shows on each.
PLAYER_COLOURS = {"killer": "#4cc9f0ff", "victim": "#ffb703ff", "extra": "#eef1f7ff"}
# More would slow a picture down, and add nothing that a reviewer could see.
_MAX_PARTICLES = 800


def stage_shapes(performance: Performance, tick: int, silhouette: Colour | None = None) -> Iterator[Shape]:
    """Yield the figures, props, effects and words. With a `silhouette`, figures and props are all that colour."""
    playback = performance.playback
    cast = performance.cast
    effects = performance.effects
    props = list(performance.props.visible(tick))
    all_radiance = list(effects.radiance(tick))

    def prop_shapes(holder: str | None, layer: str) -> Iterator[Shape]:
        """Yield the props on one layer of an actor, or of the stage if `holder` is None."""
        for prop in props:
            if prop.holder == holder and prop.attachment.slots["layer"] == layer:
                finish = finish_of(playback, prop.attachment.id, tick)
                yield of_block(prop.attachment.id, prop_shape(playback.content, prop, finish, silhouette))

    # An aura is behind everything. Radiance that grows, such as a shock wave, comes later, in front of the cast.
    for radiance in all_radiance:
        if not radiance.behaviour.slots["grows"]:
            yield of_block(radiance.behaviour.id, *radiance_shapes(radiance))
    for actor_id in cast.actors:
        yield of_block(actor_id, shadow_shape(cast.body(actor_id, tick)))
    yield from prop_shapes(None, "behind")
    for trail in effects.trails(tick):
        yield of_block(trail.behaviour.id, *trail_shapes(trail))

    for actor in cast.back_to_front(tick):
        yield from prop_shapes(actor.id, "behind")
        yield of_block(actor.id, *_actor_shapes(performance, actor, tick, silhouette))
        yield from prop_shapes(actor.id, "front")
        yield of_block(actor.id, *_gripping_hand_shapes(performance, actor, props, tick, silhouette))

    yield from prop_shapes(None, "front")
    for ghost in effects.ghosts(tick):
        yield of_block(ghost.behaviour.id, ghost_shape(ghost, playback.rig.head))
    for radiance in all_radiance:
        if radiance.behaviour.slots["grows"]:
            yield of_block(radiance.behaviour.id, *radiance_shapes(radiance))
    for particle in islice(effects.particles(tick), _MAX_PARTICLES):
        yield of_block(particle.behaviour.id, particle_shape(particle))
    yield from words_shapes(performance, tick)


def _colour_of(actor: Actor) -> Colour:
    """Return the colour that the document gives an actor, or else the one for its role."""
    return actor.colour or PLAYER_COLOURS.get(actor.role, PLAYER_COLOURS["extra"])


def _actor_shapes(
    performance: Performance, actor: Actor, tick: int, silhouette: Colour | None
) -> Iterator[Shape]:
    """Yield an actor's body and its face. A silhouette has no face."""
    body = performance.cast.body(actor.id, tick)
    finish = finish_of(performance.playback, None, tick)
    if silhouette:
        yield from figure_shapes(body, silhouette, finish, flat=True)
        return
    colour = _colour_of(actor)
    yield from figure_shapes(body, colour, finish)
    expression = performance.cast.expression(actor.id, tick)
    if expression is not None:
        yield face_shape(body, performance.playback.rig.head, expression, colour)


def _gripping_hand_shapes(
    performance: Performance, actor: Actor, props: list[Prop], tick: int, silhouette: Colour | None
) -> Iterator[Shape]:
    """Yield the actor's near hand again if it holds a prop, so that the hand is drawn over the prop."""
    joints_with_props = {prop.attachment.anchor["joint"] for prop in props if prop.holder == actor.id}
    finish = finish_of(performance.playback, None, tick)
    for bone in performance.cast.body(actor.id, tick).bones:
        joint = bone.joint
        if joint.grips and not joint.far and joint.name in joints_with_props:
            yield bone_shape(bone, silhouette or _colour_of(actor), finish)
