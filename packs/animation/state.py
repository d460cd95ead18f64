"""Lists all that a game draws or plays of a film, skin or taunt at one tick, as the words of a state.

The C# runtime writes the same words in the same order: see docs/runtime.md. Where a text's lines break is not among
them. That depends on fonts and on Unicode's tables, so a game is given the text, its size and its width.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from packs.animation.cast import Actor
from packs.animation.materials import Finish, finish_of
from packs.animation.performance import Performance
from packs.animation.props import Prop
from packs.animation.skeleton import Body, scale_by
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point
from packs.runtime.state_hash import NO_INDEX, NO_VALUE, text_word

# A thing's values by name, in order. A value is a word, a record, or a list of either.
Record = dict[str, Any]

# A player's own colour is the game's business, so the fighter's materials are sampled over this one.
_SAMPLE_COLOUR = "#808080ff"


def state_fields(performance: Performance, tick: int) -> list[tuple[str, int]]:
    """Return each word of the state at a tick of story time, with a name such as `props[0].x`."""
    fields: list[tuple[str, int]] = []
    for name, value in state_record(performance, tick).items():
        _flatten(name, value, fields)
    return fields


def _flatten(name: str, value: Any, fields: list[tuple[str, int]]) -> None:
    """Append a value's words. A list is its length, and then its items."""
    if isinstance(value, list):
        fields.append((f"{name}.count", len(value)))
        for index, item in enumerate(value):
            _flatten(f"{name}[{index}]", item, fields)
    elif isinstance(value, dict):
        for key, inner in value.items():
            _flatten(f"{name}.{key}", inner, fields)
    else:
        fields.append((name, int(value)))


def state_record(performance: Performance, tick: int) -> Record:
    """Return the state at a tick of story time, before it is flattened into words."""
    playback = performance.playback
    actors = performance.cast.back_to_front(tick)
    return {
        "tick": tick,
        "storyLength": playback.length,
        "screenTick": playback.screen_tick(tick),
        "screenLength": playback.screen_length,
        "view": _view(performance, tick),
        "barHeight": performance.camera.bar_height(tick),
        "actors": [_actor(performance, actor, tick) for actor in actors],
        "finish": _fighter_finish(performance, tick),
        "props": [_prop(performance, prop, actors, tick) for prop in performance.props.visible(tick)],
        "particles": list(_particles(performance, tick)),
        "trails": list(_trails(performance, tick)),
        "radiance": list(_radiance(performance, tick)),
        "ghosts": list(_ghosts(performance, tick)),
        "words": list(_words(performance, tick)),
        "sounds": list(_sounds(performance, tick)),
        "musicVolume": performance.ducked(PLAIN_ONE, tick),
        "screens": list(_screens(performance, tick)),
        "backdrops": list(_backdrops(performance, tick)),
        "marks": list(_marks(performance, tick)),
    }


def _view(performance: Performance, tick: int) -> Record:
    """Return what the camera shows. A kind that has no camera has zeros here."""
    if not performance.playback.content.kind.has_camera:
        return dict.fromkeys(("x", "y", "width", "roll"), 0)
    view = performance.camera.view(tick)
    return {**_point(view.centre), "width": view.width, "roll": view.roll}


def _actor(performance: Performance, actor: Actor, tick: int) -> Record:
    face = None
    face_colour = None
    expression = performance.cast.expression(actor.id, tick)
    if expression is not None:
        face, face_colour = expression
    return {
        "id": _text(actor.id),
        "role": _text(actor.role),
        "colour": _colour(actor.colour),
        "face": _text(face),
        "faceColour": _colour(face_colour),
        **_body(performance.cast.body(actor.id, tick)),
    }


def _body(body: Body) -> Record:
    bones = []
    for bone, angle in zip(body.bones, body.pose.angles, strict=True):
        bones.append(
            {
                "angle": angle,
                "start": _point(bone.start),
                "end": _point(bone.end),
                "rotation": bone.rotation,
                "severed": bone.severed,
            }
        )
    return {"facing": body.facing, "lift": body.pose.lift, "bones": bones}


def _fighter_finish(performance: Performance, tick: int) -> Record:
    """Return the materials on the figure. If there are any, they are sampled at both ends of each bone."""
    finish = finish_of(performance.playback, None, tick)
    samples = []
    if finish.coats:
        for joint in performance.playback.rig.joints:
            for along in (joint.depth, joint.depth + joint.length):
                samples.append(_colour(finish.colour(_SAMPLE_COLOUR, along, joint.name)))
    return {"outline": _colour(finish.outline), "opacity": finish.opacity, "samples": samples}


def _prop(performance: Performance, prop: Prop, actors: Sequence[Actor], tick: int) -> Record:
    slots = prop.attachment.slots
    finish = finish_of(performance.playback, prop.attachment.id, tick)
    holder = NO_INDEX
    if prop.holder is not None:
        holder = [actor.id for actor in actors].index(prop.holder)
    return {
        "block": _block(prop.attachment),
        "holder": holder,
        **_point(prop.place.point),
        "angle": prop.place.angle,
        "facing": prop.place.facing,
        "scale": prop.scale,
        "tip": _point(prop.tip.point),
        "behind": slots["layer"] == "behind",
        "colour": _colour(prop.colour),
        "opacity": scale_by(prop.opacity, finish.opacity),
        "outline": _colour(finish.outline),
        "image": _text(slots["image"]),
        "imageSize": _point(slots["size"]),
        "shapes": [_shape(shape, prop.colour, finish) for shape in prop.shapes],
    }


def _shape(shape: Mapping[str, Any], prop_colour: str, finish: Finish) -> Record:
    """Return one of a prop's shapes. If it has no colour of its own, the materials are sampled at its first point."""
    if shape["kind"] == "circle":
        points = [shape["at"]]
        size = shape["radius"]
    elif shape["kind"] == "line":
        points = shape["points"]
        size = shape["width"]
    else:
        points = shape["points"]
        size = 0
    colour = shape.get("colour") or finish.colour(prop_colour, points[0][0])
    return {"kind": _text(shape["kind"]), "size": size, "colour": _colour(colour), "points": _points(points)}


def _particles(performance: Performance, tick: int) -> Iterator[Record]:
    for particle in performance.effects.particles(tick):
        yield {
            "block": _block(particle.behaviour),
            **_point(particle.point),
            "velocity": _point(particle.velocity),
            "size": particle.size,
            "shape": _text(particle.shape),
            "colour": _colour(particle.colour),
            "age": particle.age,
            "landed": particle.landed,
        }


def _trails(performance: Performance, tick: int) -> Iterator[Record]:
    for trail in performance.effects.trails(tick):
        yield {
            "block": _block(trail.behaviour),
            "width": trail.width,
            "opacity": trail.opacity,
            "colour": _colour(trail.behaviour.slots["colour"]),
            "endColour": _colour(trail.behaviour.slots["endColour"]),
            "points": _points(trail.points),
        }


def _radiance(performance: Performance, tick: int) -> Iterator[Record]:
    for radiance in performance.effects.radiance(tick):
        slots = radiance.behaviour.slots
        yield {
            "block": _block(radiance.behaviour),
            "style": _text(slots["style"]),
            **_point(radiance.centre),
            "radius": radiance.radius,
            "width": slots["width"],
            "colour": _colour(slots["colour"]),
            "opacity": radiance.opacity,
            "grows": slots["grows"],
        }


def _ghosts(performance: Performance, tick: int) -> Iterator[Record]:
    for ghost in performance.effects.ghosts(tick):
        yield {
            "block": _block(ghost.behaviour),
            "colour": _colour(ghost.behaviour.slots["colour"]),
            "halo": ghost.behaviour.slots["halo"],
            "opacity": ghost.opacity,
            **_body(ghost.body),
        }


def _words(performance: Performance, tick: int) -> Iterator[Record]:
    for words, slots, strength in performance.playback.active_behaviours("words", tick):
        for place in performance.props.places(words.anchor, tick):
            yield {
                "block": _block(words),
                "text": _text(slots["text"]),
                "font": _text(slots["font"]),
                **_point(place.point),
                "speakerOffset": -place.facing * words.anchor["offset"][0],
                "size": slots["size"],
                "maxWidth": slots["width"] or 0,
                "angle": slots["angle"],
                "colour": _colour(slots["colour"]),
                "outline": _colour(slots["outline"]),
                "opacity": strength,
                "entrance": _text(slots["entrance"]),
                "bubble": _text(slots["bubble"]),
                "elapsed": words.window.elapsed(tick),
            }


def _sounds(performance: Performance, tick: int) -> Iterator[Record]:
    for sound, slots, _ in performance.playback.active_behaviours("audio", tick):
        if not (slots["sound"] or slots["file"]):
            continue
        record: Record = {
            "block": _block(sound),
            "builtin": _text(slots["sound"]),
            "asset": _text(slots["file"]),
            "music": slots["music"],
            "volume": performance.volume(sound, tick),
            "elapsed": sound.window.elapsed(tick),
        }
        if slots["range"] is not None:
            record["range"] = slots["range"]
        yield record


def _screens(performance: Performance, tick: int) -> Iterator[Record]:
    for screen, slots, strength in performance.playback.active_behaviours("screen", tick):
        yield {
            "block": _block(screen),
            "strength": strength,
            "colour": _colour(slots["colour"]),
            "opacity": scale_by(slots["opacity"], strength),
            "saturation": _faded_factor(slots["saturation"], strength),
            "contrast": _faded_factor(slots["contrast"], strength),
            "brightness": _faded_factor(slots["brightness"], strength),
            "vignette": scale_by(slots["vignette"], strength),
            "lines": slots["lines"],
            "lineStyle": _text(slots["style"]),
        }


def _faded_factor(factor: int, strength: int) -> int:
    """Return a factor that goes back towards 1 as its effect fades."""
    return PLAIN_ONE + scale_by(factor - PLAIN_ONE, strength)


def _backdrops(performance: Performance, tick: int) -> Iterator[Record]:
    for backdrop, slots, strength in performance.playback.active_behaviours("backdrop", tick):
        yield {
            "block": _block(backdrop),
            "strength": strength,
            "sky": _colour(slots["sky"]),
            "horizon": _colour(slots["horizon"]),
            "ground": _colour(slots["ground"]),
            "scenery": _text(slots["scenery"]),
            "silhouette": _colour(slots["silhouette"]),
        }


def _marks(performance: Performance, tick: int) -> Iterator[Record]:
    """Yield the marks that the story has reached."""
    for mark, slots, _ in performance.playback.active_behaviours("mark", tick):
        yield {"block": _block(mark), "event": _text(slots["event"]), "elapsed": mark.window.elapsed(tick)}


def _block(behaviour: TimedBehaviour) -> int:
    """Return the index of a behaviour's block among all the document's blocks, shown or not."""
    return int(behaviour.block.path.removeprefix("/blocks/"))


def _point(point: Point) -> Record:
    return {"x": point[0], "y": point[1]}


def _points(points: Iterable[Point]) -> list[Record]:
    return list(map(_point, points))


def _text(text: str | None) -> int:
    if text is None:
        return NO_VALUE
    return text_word(text)


def _colour(colour: str | None) -> int:
    if colour is None:
        return NO_VALUE
    return int(colour[1:], 16)
