"""Gives the values that a scenario can `get` from a film, skin or taunt, for one block at one tick."""

from packs.animation.materials import finish_of
from packs.animation.performance import Performance
from packs.animation.skeleton import wrap_angle
from packs.animation.text_layout import lay_out
from packs.animation.timed_behaviours import TimedBehaviour
from packs.playtest.scenarios import Reading
from packs.runtime.points import Point

Readings = dict[str, Reading]
# The id of the picture as all the camera blocks leave it. A block with this id has these values and its own.
CAMERA = "camera"
_FACING_NAMES = {1: "right", -1: "left"}


def story_tick(performance: Performance, tick: int) -> int:
    """Return the tick that shows at a tick of a script. A wearer loops for ever. Anything else stays as it ended."""
    if performance.playback.has_wearer:
        return tick
    return min(tick, performance.playback.length)


def readable_ids(performance: Performance) -> list[str]:
    """Return the ids that a scenario can get values from: the actors, the blocks, and a film's camera."""
    content = performance.playback.content
    ids = list(performance.cast.actors)
    ids += [block.id for block in content.blocks]
    if content.kind.has_camera:
        ids.append(CAMERA)
    return list(dict.fromkeys(ids))


def behaviours_of_block(performance: Performance, block_id: str) -> dict[str, TimedBehaviour]:
    """Return a block's behaviours by name, or nothing if it does not take part in this version."""
    behaviours = {}
    for name in _declared_behaviour_names(performance, block_id):
        for behaviour in performance.playback.timed_behaviours(name):
            if behaviour.id == block_id:
                behaviours[name] = behaviour
    return behaviours


def is_left_out(performance: Performance, block_id: str) -> bool:
    """Return whether this is a block that only other versions have."""
    is_in_document = any(block.id == block_id for block in performance.playback.content.blocks)
    return is_in_document and not behaviours_of_block(performance, block_id)


def readings_of(performance: Performance, block_id: str, tick: int) -> Readings:
    """Return every value that a block, an actor or the camera has at this tick, by name."""
    playback = performance.playback
    behaviours = behaviours_of_block(performance, block_id)
    is_active = any(behaviour.window.is_open(tick) for behaviour in behaviours.values())
    readings = {"active": Reading(is_active)}
    if block_id in performance.cast.actors:
        readings |= _actor_readings(performance, block_id, tick)
    if block_id == CAMERA:
        readings |= _camera_readings(performance, tick)
    if "attachment" in behaviours:
        readings |= _prop_readings(performance, block_id, tick)
    # An emitter that this version leaves out still has a count, of 0.
    declared_names = _declared_behaviour_names(performance, block_id)
    if "particles" in declared_names or "premium" in declared_names:
        emitter_ids = [particle.behaviour.id for particle in performance.effects.particles(tick)]
        readings["count"] = Reading(emitter_ids.count(block_id))
    if "audio" in behaviours:
        readings["volume"] = Reading(performance.volume(behaviours["audio"], tick), "plain")
        if behaviours["audio"].slots["range"] is not None:
            readings["range"] = Reading(behaviours["audio"].slots["range"], "length")
    if "radiance" in behaviours:
        readings["radius"] = Reading(behaviours["radiance"].slots_at(tick)["radius"], "length")
    if "words" in behaviours:
        paragraph = lay_out(playback.content, behaviours["words"].slots_at(tick))
        readings["lines"] = Reading(len(paragraph.lines))
    if "mark" in behaviours:
        readings["event"] = Reading(behaviours["mark"].slots["event"] or "")
    if "running-time" in behaviours:
        readings["onScreen"] = Reading(playback.screen_length, "time")
    return readings


def _declared_behaviour_names(performance: Performance, block_id: str) -> list[str]:
    """Return the names of a block's behaviours, whether or not it takes part in this version."""
    for block in performance.playback.content.blocks:
        if block.id == block_id:
            return [bound.name for bound in block.behaviours]
    return []


def _actor_readings(performance: Performance, actor_id: str, tick: int) -> Readings:
    """Return where an actor is, how it looks, and the angle of each of its joints."""
    body = performance.cast.body(actor_id, tick)
    face = "none"
    expression = performance.cast.expression(actor_id, tick)
    if expression is not None:
        face = expression.name
    readings = {
        "active": Reading(True),
        **_position_readings(body.hips),
        "lift": Reading(body.pose.lift, "length"),
        "facing": Reading(_FACING_NAMES[body.facing]),
        "face": Reading(face),
        "whole": Reading(not any(bone.severed for bone in body.bones)),
    }
    for joint in performance.playback.rig.joints:
        readings[joint.name] = Reading(wrap_angle(body.pose.angles[joint.index]), "angle")
    return readings


def _camera_readings(performance: Performance, tick: int) -> Readings:
    view = performance.camera.view(tick)
    return {
        **_position_readings(view.centre),
        "width": Reading(view.width, "length"),
        "roll": Reading(view.roll, "angle"),
    }


def _prop_readings(performance: Performance, block_id: str, tick: int) -> Readings:
    """Return the position, angle and colour of an attachment's first prop, or nothing if it is nowhere."""
    props = performance.props.of_attachment(block_id, tick)
    if not props:
        return {}
    prop = props[0]
    colour = finish_of(performance.playback, block_id, tick).colour(prop.colour, 0)
    return {
        **_position_readings(prop.place.point),
        "angle": Reading(wrap_angle(prop.place.angle), "angle"),
        # An author writes an opaque colour without its alpha.
        "colour": Reading(colour.removesuffix("ff")),
    }


def _position_readings(point: Point) -> Readings:
    return {"x": Reading(point[0], "length"), "y": Reading(point[1], "length")}
