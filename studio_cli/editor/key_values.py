"""Works out where a new key goes and what it must hold, so that adding it changes nothing at its own moment."""

from collections.abc import Mapping, Sequence
from typing import Any

from packs.animation.motions import LIFT_CHANNEL, X_CHANNEL, Channels, Motion
from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.skeleton import Pose
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.fixed import to_nearest
from packs.base.units import PLAIN_ONE
from packs.model.content import BoundBlock
from packs.packing.document_json import value_to_json
from packs.runtime.values import Env, resolve, sample
from studio_cli.editor.calls import Call, bad_call
from studio_cli.editor.performances import Performances

_NAMES_OF_CHANNELS = {X_CHANNEL: "x", LIFT_CHANNEL: "lift"}
# A motion that is made for a pose starts this many ticks before it, so that the figure does not jump.
_LEAD_IN_TICKS = 18


def keys_of(playback: Playback, block: BoundBlock, param: str) -> Sequence[Mapping[str, Any]]:
    """Return the keys in a parameter at the playback's gore level, with formulas off."""
    return resolve(block.p[param], Env(formulas=False, gore=playback.conditions.gore)) or ()


def timed_behaviour_of(playback: Playback, block: BoundBlock, name: str) -> TimedBehaviour:
    """Return one of the behaviours of a block that takes part in the playback."""
    return next(each for each in playback.timed_behaviours(name) if each.id == block.id)


def key_origin(playback: Playback, block: BoundBlock, param: str) -> tuple[int | None, int]:
    """Return the tick from which a parameter's keys are counted, and how fast they are played.

    The tick is None for keys that are counted from the start of the story, wherever their block is.
    """
    for bound in block.behaviours:
        if param not in bound.params.values() or bound.name in ("face", "curve"):
            continue
        behaviour = timed_behaviour_of(playback, block, bound.name)
        if bound.name == "motion":
            return behaviour.window.start, max(behaviour.slots["speed"], 1)
        return behaviour.window.start, PLAIN_ONE
    return None, PLAIN_ONE


def key_ticks_of(motion: Motion) -> list[int]:
    """Return the story tick of each of a motion's own keys, in its first lap."""
    speed = max(motion.slots["speed"], 1)
    return [motion.start + to_nearest(key["at"] * PLAIN_ONE, speed) for key in motion.slots["keys"] or ()]


def get_key_value(call: Call) -> dict[str, Any]:
    """Return the `value`, in stored units, that the keys in `param` of `block` give at their own time `at`.

    It is null if there are no keys yet.
    """
    block_id = call.get("block", str)
    param = call.get("param", str)
    at = max(0, call.get("at", int))
    performances = call.page.keep(Performances)
    with performances.lock:
        performance = performances.of(call, call.document().content)
        playback = performance.playback
        block = next((each for each in playback.content.blocks if each.id == block_id), None)
        if block is None or param not in block.p or block.spec.params[param].type != "keyframes":
            raise bad_call(f"{block_id} has no keys in {param}")
        for behaviour, motion in performance.cast.motions:
            if behaviour.id == block_id and behaviour.parameter_of("keys") == param:
                tick = motion.start + at * PLAIN_ONE // max(motion.slots["speed"], 1)
                under = motion.start_channels(_pose_under(performance, behaviour, tick))
                return {"value": _value_between_keys(motion, at, under)}
        keys = keys_of(playback, block, param)
        if not keys:
            return {"value": None}
        if block.behaviour("motion"):
            # It does not play in this version, so there is no pose to keep. An empty key holds the one before.
            return {"value": {}}
        return {"value": value_to_json(sample(keys, at))}


def get_pose_key(call: Call) -> dict[str, Any]:
    """Return the key to write in order to change `channels` of `actor` at `tick`. A channel is a joint, x or lift.

    | Key | Meaning |
    |---|---|
    | block, param | The motion: one of `selected` if that can do it. If `block` is null, add one at `start` |
    | at, index, isNew | The key's time in that motion, its place in the list, and whether it must be inserted |
    | value | What a new key must hold to keep the rest of the pose |
    | channels | For each channel, its `name` in the key, its `value` now, and the `rate` at which a drag changes it |
    """
    performances = call.page.keep(Performances)
    with performances.lock:
        performance = performances.of(call, call.document().content)
        cast = performance.cast
        playback = performance.playback
        actor_id = call.choice("actor", list(cast.actors))
        tick = call.tick("tick", playback.length)
        known = [*playback.rig.by_name, *_NAMES_OF_CHANNELS.values()]
        channels = [name for name in known if name in call.get("channels", list)]
        started = [
            (behaviour, motion)
            for behaviour, motion in cast.motions
            if cast.actor_of(behaviour) == actor_id and motion.start <= tick
        ]
        candidates = _motions_to_key(started, channels, tick)
        if not candidates:
            return _key_of_new_motion(
                performance, actor_id, [motion for _, motion in started], channels, tick
            )
        selected = call.get("selected", list, [])
        behaviour, motion = next((each for each in candidates if each[0].id in selected), candidates[0])
        return _key_of_motion(performance, behaviour, motion, channels, tick)


def _motions_to_key(
    started: Sequence[tuple[TimedBehaviour, Motion]], channels: Sequence[str], tick: int
) -> list[tuple[TimedBehaviour, Motion]]:
    """Return the motions in which a key would show at this tick, the topmost first."""
    candidates = []
    for behaviour, motion in reversed(started):
        slots = motion.slots
        has_blended_out = slots["blendOut"] and tick >= motion.end + slots["blendOut"]
        moved = [name for name in channels if _moves(behaviour, name)]
        if has_blended_out or not slots["weight"] or not moved:
            continue
        # A key after the last would make every lap longer.
        has_run_out = slots["repeat"] > 1 and tick > motion.end
        is_trimmed = slots["from"] or slots["to"]
        has_own_keys = slots["keys"] and not slots["take"] and behaviour.parameter_of("keys")
        if has_own_keys and len(moved) == len(channels) and not (has_run_out or is_trimmed):
            candidates.append((behaviour, motion))
        if not slots["additive"]:
            break
    return candidates


def _moves(behaviour: TimedBehaviour, channel: str) -> bool:
    """Return whether a motion may move a channel. A layer has only some joints, and no x or lift."""
    if channel not in _NAMES_OF_CHANNELS.values():
        return not behaviour.slots["joints"] or channel in behaviour.slots["joints"]
    if channel == "x" and not behaviour.slots["travel"]:
        return False
    name = behaviour.parameter_of("keys")
    if name is None:
        return True
    key_value = behaviour.block.spec.params[name].of
    return key_value is not None and channel in key_value.fields


def _key_of_motion(
    performance: Performance, behaviour: TimedBehaviour, motion: Motion, channels: Sequence[str], tick: int
) -> dict[str, Any]:
    rig = motion.rig
    times = [key["at"] for key in motion.slots["keys"]]
    key_ticks = key_ticks_of(motion)
    at = to_nearest((tick - motion.start) * motion.slots["speed"], PLAIN_ONE)
    if tick in key_ticks:
        at = times[key_ticks.index(tick)]
    elif motion.slots["repeat"] > 1 and times[-1]:
        at = at % times[-1] or times[-1]
    pose_under = _pose_under(performance, behaviour, tick)
    under = motion.start_channels(pose_under)
    now = {**under, **motion.source.channels_at(at * PLAIN_ONE, under)}

    described = {}
    for name in channels:
        if name == "x":
            rate = _forward(performance, performance.cast.actor_of(behaviour), pose_under)
            rate *= PLAIN_ONE / motion.slots["travel"]
            described[name] = {"name": name, "value": now.get(X_CHANNEL, 0), "rate": rate}
        elif name == "lift":
            described[name] = {"name": name, "value": now.get(LIFT_CHANNEL, pose_under.lift), "rate": 1}
        else:
            joint = rig.by_name[name]
            if motion.slots["mirror"]:
                joint = rig.by_name[joint.opposite]
            described[name] = {"name": joint.name, "value": now.get(joint.index, 0), "rate": 1}
    return {
        "block": behaviour.id,
        "param": behaviour.parameter_of("keys"),
        "at": at,
        "index": sum(time < at for time in times),
        "isNew": at not in times,
        "value": _value_between_keys(motion, at, under),
        "channels": described,
    }


def _key_of_new_motion(
    performance: Performance, actor_id: str, started: Sequence[Motion], channels: Sequence[str], tick: int
) -> dict[str, Any]:
    """Return the first key of a motion that would play over those that have started."""
    start = 0
    if started:
        start = max(started[-1].start, tick - _LEAD_IN_TICKS)
    pose = performance.cast.opening_pose(actor_id)
    for motion in started:
        pose = motion.play_over(pose, tick)
    values = dict(zip(performance.playback.rig.by_name, pose.angles, strict=True)) | {
        "x": 0,
        "lift": pose.lift,
    }
    described: dict[str, Any] = {name: {"name": name, "value": values[name], "rate": 1} for name in channels}
    if "x" in described:
        described["x"]["rate"] = _forward(performance, actor_id, pose)
    return {
        "block": None,
        "start": start,
        "at": tick - start,
        "index": 0,
        "isNew": True,
        "value": {},
        "channels": described,
    }


def _forward(performance: Performance, actor_id: str, under: Pose) -> float:
    """Return 1 if a motion over this pose travels to the right of the stage, and -1 if to the left."""
    facing = performance.cast.actors[actor_id].facing
    if under.turned:
        return -facing
    return facing


def _pose_under(performance: Performance, behaviour: TimedBehaviour, tick: int) -> Pose:
    """Return the pose that an actor's earlier motions leave for this one."""
    cast = performance.cast
    actor_id = cast.actor_of(behaviour)
    pose = cast.opening_pose(actor_id)
    for earlier, motion in cast.motions:
        if earlier is behaviour:
            break
        if cast.actor_of(earlier) == actor_id:
            pose = motion.play_over(pose, tick, earlier.slots_at(tick)["weight"])
    return pose


def _value_between_keys(motion: Motion, at: int, under: Channels) -> dict[str, Any]:
    """Return a key's value with each channel that is on its way at this time. The rest stay as they were anyway."""
    earlier_times = [key["at"] for key in motion.slots["keys"] if key["at"] <= at]
    before = {**under, **motion.source.channels_at(max(earlier_times, default=0) * PLAIN_ONE, under)}
    value: dict[str, Any] = {}
    for channel, now in sorted(motion.source.channels_at(at * PLAIN_ONE, under).items()):
        if now == before.get(channel, 0):
            continue
        if channel >= 0:
            value.setdefault("joints", {})[motion.rig.joints[channel].name] = now
        elif channel in _NAMES_OF_CHANNELS:
            value[_NAMES_OF_CHANNELS[channel]] = now
    return value
