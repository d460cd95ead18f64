"""What a scenario can `get` from a film, skin or taunt: each block's values at one tick."""

from packs.animation.materials import finish_of
from packs.animation.performance import Performance
from packs.animation.skeleton import wrapped
from packs.animation.text_layout import lay_out
from packs.animation.timed_behaviours import TimedBehaviour
from packs.playtest.scenarios import Reading

Readings = dict[str, Reading]
# The picture as all camera blocks leave it. A block may have this id too, and then has these values as well.
CAMERA = "camera"


def names_of(performance: Performance) -> list[str]:
    parts = performance.showing.content.blocks
    camera = [CAMERA] if performance.showing.content.document.kind == "film" else []
    return list(dict.fromkeys([*performance.cast.actors, *(part.id for part in parts), *camera]))


def cues_of(performance: Performance, id: str) -> dict[str, TimedBehaviour]:
    """A block's cues in this version, by behaviour."""
    showing = performance.showing
    names = [bound.name for part in showing.content.blocks if part.id == id for bound in part.behaviours]
    return {name: cue for name in names for cue in showing.cues(name) if cue.id == id}


def is_left_out(performance: Performance, id: str) -> bool:
    """Whether it is a block that only other versions have."""
    return any(part.id == id for part in performance.showing.content.blocks) and not cues_of(performance, id)


def readings_of(performance: Performance, id: str, tick: int) -> Readings:
    showing = performance.showing
    names = [bound.name for part in showing.content.blocks if part.id == id for bound in part.behaviours]
    cues = cues_of(performance, id)
    readings = {"active": Reading(any(cue.window.elapsed(tick) is not None for cue in cues.values()))}
    if id in performance.cast.actors:
        readings |= _figure(performance, id, tick)
    if id == CAMERA:
        view = performance.camera.view(tick)
        readings |= {
            **_point(view.centre),
            "width": Reading(view.width, "length"),
            "roll": Reading(view.roll, "angle"),
        }
    if "attachment" in cues:
        for prop in performance.props.of(id, tick)[:1]:
            readings |= {**_point(prop.place.point), "angle": Reading(wrapped(prop.place.angle), "angle")}
            readings["colour"] = Reading(_written(finish_of(showing, id, tick).colour(prop.colour, 0)))
    if "particles" in names or "premium" in names:
        readings["count"] = Reading(sum(each.cue.id == id for each in performance.effects.particles(tick)))
    if "audio" in cues:
        readings["volume"] = Reading(performance.volume(cues["audio"], tick), "plain")
    if "radiance" in cues:
        readings["radius"] = Reading(cues["radiance"].at(tick)["radius"], "length")
    if "words" in cues:
        readings["lines"] = Reading(len(lay_out(showing.content, cues["words"].at(tick)).lines))
    if "mark" in cues:
        readings["event"] = Reading(cues["mark"].slots["event"] or "")
    if "running-time" in cues:
        readings["onScreen"] = Reading(showing.playing_length, "time")
    return readings


def _figure(performance: Performance, actor: str, tick: int) -> Readings:
    body, expression = performance.cast.body(actor, tick), performance.cast.expression(actor, tick)
    return {
        "active": Reading(True),
        **_point(body.hips),
        "lift": Reading(body.pose.lift, "length"),
        "facing": Reading("right" if body.facing > 0 else "left"),
        "face": Reading(expression[0] if expression else "none"),
        "whole": Reading(not any(bone.severed for bone in body.bones)),
        **{b.joint.name: Reading(wrapped(body.pose.angles[b.joint.index]), "angle") for b in body.bones},
    }


def _point(point: tuple[int, int]) -> Readings:
    return {"x": Reading(point[0], "length"), "y": Reading(point[1], "length")}


def _written(colour: str) -> str:
    return colour.removesuffix("ff")
