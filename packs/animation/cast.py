"""Holds the figures of a playback, and works out where each one's bones are at any tick.

A pose is built in this order: motions by their start, joint tracks, settling, reaches, and last the cuts.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from packs.animation.ballistics import flight_offset, ticks_to_fall
from packs.animation.motions import KeyedSource, Motion, Source, TakeSource, ramp
from packs.animation.playback import Playback
from packs.animation.rig import builtin_name
from packs.animation.skeleton import (
    Body,
    Bone,
    Place,
    Pose,
    Reach,
    apply_reach,
    blend_angles,
    build_body,
    scale_by,
)
from packs.animation.timed_behaviours import Slots, TimedBehaviour, default_slots
from packs.assets.takes import read_take
from packs.base.trig import rotate
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.points import Point
from packs.runtime.values import sample

# The id of the figure of a skin or a taunt, which no block puts on the stage.
SELF = "self"
# At tick 0 a skin's wearer has already played this many loops, so that trails have a past to show.
_LOOPS_BEFORE_START = 20
_REPEAT_FOREVER = 1 << 30
_FACINGS = {"left": -1, "right": 1}


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    """One figure, as it stands at the start."""

    id: str
    role: str
    x: int
    # 1 for right, and -1 for left.
    facing: int
    opening_angles: tuple[int, ...]
    colour: str | None = None


class Expression(NamedTuple):
    """The face that a figure pulls, and the colour to draw it in if the block gives one."""

    name: str
    colour: str | None


class Cast:
    """Poses every figure. The "lead" is the first one, and a block that names no actor acts on it."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._rig = playback.rig
        self.actors: dict[str, Actor] = {}
        for member in playback.timed_behaviours("actor"):
            self.actors[member.id] = self._make_actor(member.id, member.slots)
        if not self.actors:
            self.actors[SELF] = self._make_actor(SELF, default_slots("actor"))
        self.lead = next(iter(self.actors))
        # Each stage of a pose is kept, by actor and tick.
        self._bodies_before_reaches: dict[tuple[str, int], Body] = {}
        self._bodies_before_cuts: dict[tuple[str, int], Body] = {}
        self._bodies: dict[tuple[str, int], Body] = {}

    def _make_actor(self, actor_id: str, slots: Slots) -> Actor:
        return Actor(
            id=actor_id,
            role=slots["role"],
            x=slots["x"],
            facing=_FACINGS[slots["facing"]],
            opening_angles=self._rig.pose(slots["pose"]),
            colour=slots["colour"],
        )

    def actor_of(self, behaviour: TimedBehaviour) -> str:
        """Return the id of the actor that a behaviour acts on: the one it names, its own block, or the lead."""
        actor_id: str = behaviour.slots["actor"] or behaviour.id
        if actor_id in self.actors:
            return actor_id
        return self.lead

    def behaviours_of(self, actor_id: str, name: str) -> list[TimedBehaviour]:
        """Return the behaviours of this name that act on this actor, in the order of the document."""
        behaviours = self._playback.timed_behaviours(name)
        return [behaviour for behaviour in behaviours if self.actor_of(behaviour) == actor_id]

    @cached_property
    def motions(self) -> list[tuple[TimedBehaviour, Motion]]:
        """Return every actor's motions in the order that they start, each with the behaviour that declares it."""
        behaviours = self._playback.timed_behaviours("motion")
        motions = []
        for behaviour in sorted(behaviours, key=lambda behaviour: behaviour.window.start):
            source = self._motion_source(behaviour.slots)
            motion = Motion(rig=self._rig, source=source, start=behaviour.window.start, slots=behaviour.slots)
            motions.append((behaviour, motion))
        return motions

    def _motion_source(self, slots: Slots) -> Source:
        """Return what a motion plays: its take, or else its own keys, or else a built-in clip."""
        if slots["take"]:
            asset = self._playback.content.asset(slots["take"])
            return TakeSource(self._rig, read_take(asset.data))
        keys = slots["keys"] or self._rig.clips.get(builtin_name(slots["clip"]), ())
        return KeyedSource(self._rig, keys)

    def opening_pose(self, actor_id: str) -> Pose:
        return Pose(self.actors[actor_id].opening_angles)

    def body(self, actor_id: str, tick: int) -> Body:
        """Return where the actor's bones are at this tick, with everything applied."""
        if (actor_id, tick) in self._bodies:
            return self._bodies[actor_id, tick]
        body = self._body_before_cuts(actor_id, tick)
        cuts = self.behaviours_of(actor_id, "sever")
        # The earliest cut is applied last, so that it wins a bone that two cuts would take.
        for cut in sorted(cuts, key=lambda cut: cut.window.start, reverse=True):
            if tick >= cut.window.start:
                body_when_cut = self._body_before_cuts(actor_id, cut.window.start)
                body = self._apply_cut(body, body_when_cut, cut, tick)
        self._bodies[actor_id, tick] = body
        return body

    def expression(self, actor_id: str, tick: int) -> Expression | None:
        """Return the face that the actor pulls, or None if it has none. The last block with keys decides."""
        for face in reversed(self.behaviours_of(actor_id, "face")):
            if face.slots["keys"]:
                return Expression(sample(face.slots["keys"], tick), face.slots["colour"])
        return None

    def back_to_front(self, tick: int) -> list[Actor]:
        """Return the actors in the order to draw them. Those that the last active order omits are at the back."""
        order: tuple[str, ...] = ()
        for stacking in self._playback.active_behaviours("stacking", tick):
            order = stacking.slots["order"]
        ranks = {actor_id: rank for rank, actor_id in enumerate(order)}
        return sorted(self.actors.values(), key=lambda actor: ranks.get(actor.id, -1))

    def _reach_target(self, reach: TimedBehaviour, tick: int) -> Point:
        """Return the point that a reach goes for.

        It sees figures as they are before their own reaches, so that two may hold each other.
        """
        anchor = reach.anchor
        if not (anchor["on"] or anchor["joint"]):
            return Place(0, 0).offset_by(anchor["offset"]).point
        actor_id = anchor["on"]
        if actor_id not in self.actors:
            actor_id = self.lead
        joint = self._rig.by_name.get(anchor["joint"], self._rig.chest)
        mount = self._body_before_reaches(actor_id, tick).mount(joint)
        return mount.without_angle().offset_by(anchor["offset"]).point

    def _body_before_cuts(self, actor_id: str, tick: int) -> Body:
        """Return the actor's body with its reaches applied, and nothing cut off."""
        if (actor_id, tick) in self._bodies_before_cuts:
            return self._bodies_before_cuts[actor_id, tick]
        body = self._body_before_reaches(actor_id, tick)
        for behaviour in self.behaviours_of(actor_id, "reach"):
            strength = behaviour.window.strength(tick)
            if not strength:
                continue
            reach = Reach(
                end=self._rig.by_name[behaviour.slots["limb"]],
                target=self._reach_target(behaviour, tick),
                touch=behaviour.slots["touch"],
                bends_backwards=behaviour.slots["bend"] == "reversed",
                strength=strength,
            )
            body = apply_reach(self._rig, body, reach)
        self._bodies_before_cuts[actor_id, tick] = body
        return body

    def _body_before_reaches(self, actor_id: str, tick: int) -> Body:
        """Return the actor's body as its motions, joint tracks and settling leave it, where the game puts it."""
        if (actor_id, tick) in self._bodies_before_reaches:
            return self._bodies_before_reaches[actor_id, tick]
        actor = self.actors[actor_id]
        pose = self.opening_pose(actor_id)
        pose = self._apply_motions(actor_id, pose, tick)
        pose = self._apply_joint_tracks(actor_id, pose, tick)
        pose = self._apply_settling(actor_id, pose, tick)
        place = self._playback.conditions.steering.place_at(tick)
        if place is None:
            body = build_body(self._rig, pose, actor.x, actor.facing)
        else:
            body = build_body(self._rig, Pose(pose.angles, lift=place.y), place.x, place.facing)
        self._bodies_before_reaches[actor_id, tick] = body
        return body

    @cached_property
    def _wearer_motion(self) -> Motion:
        """Return the endless motion of a skin's wearer, such as running."""
        source = self._playback.activity_clip
        slots = default_slots("motion", repeat=_REPEAT_FOREVER)
        return Motion(rig=self._rig, source=source, start=-_LOOPS_BEFORE_START * source.length, slots=slots)

    def _apply_motions(self, actor_id: str, pose: Pose, tick: int) -> Pose:
        """Play the wearer's activity over the pose, and then each of the actor's motions that has started."""
        if self._playback.has_wearer:
            pose = self._wearer_motion.play_over(pose, tick)
        for behaviour, motion in self.motions:
            if tick >= motion.start and self.actor_of(behaviour) == actor_id:
                pose = motion.play_over(pose, tick, behaviour.slots_at(tick)["weight"])
        return pose

    def _apply_joint_tracks(self, actor_id: str, pose: Pose, tick: int) -> Pose:
        """Return the pose with each active track's joint turned to its keyed angle, or by it if it is additive."""
        for track in self.behaviours_of(actor_id, "joint-track"):
            strength = track.window.strength(tick)
            if not strength:
                continue
            index = self._rig.by_name[track.slots["joint"]].index
            angles = list(pose.angles)
            turn = sample(track.slots_at(tick)["keys"], tick - track.window.start)
            if not track.slots["additive"]:
                turn -= angles[index]
            angles[index] += scale_by(turn, strength)
            pose = replace(pose, angles=tuple(angles))
        return pose

    def _apply_settling(self, actor_id: str, pose: Pose, tick: int) -> Pose:
        """Ease the pose out of a set pose at the start, and back into it at the end, so that play joins smoothly."""
        for settle in self.behaviours_of(actor_id, "settle"):
            entering = ramp(tick, settle.slots["enter"])
            leaving = ramp(self._playback.length - tick, settle.slots["leave"])
            share_kept = min(entering, leaving)
            angles = blend_angles(self._rig.pose(settle.slots["pose"]), pose.angles, share_kept)
            x = pose.x
            # A film's survivor plays on from where they stand. A taunt may not move its player.
            if actor_id == SELF:
                x = scale_by(x, share_kept)
            pose = Pose(angles, x, scale_by(pose.lift, share_kept), pose.turned)
        return pose

    def _apply_cut(self, body: Body, body_when_cut: Body, cut: TimedBehaviour, tick: int) -> Body:
        """Return the body with the bones beyond the cut flying away, or lying where they landed."""
        severed_bones = self._severed_bones(body_when_cut, cut, tick)
        depth_underground = max(bone.joint.radius - bone.end[1] for bone in severed_bones)
        bones = list(body.bones)
        for bone in severed_bones:
            bones[bone.joint.index] = bone.raised_by(max(0, depth_underground))
        return replace(body, bones=tuple(bones))

    def _severed_bones(self, body_when_cut: Body, cut: TimedBehaviour, tick: int) -> list[Bone]:
        """Return the bones that a cut takes off, thrown and spun as one piece. They stop when they land."""
        joint = self._rig.by_name[cut.slots["joint"]]
        piece = [body_when_cut.bones[outer.index] for outer in self._rig.beyond(joint)]
        pivot_x, pivot_y = piece[0].end
        facing = body_when_cut.facing
        speed_forward, speed_up = rotate(cut.slots["speed"], 0, cut.slots["direction"])
        ticks_to_land = ticks_to_fall(pivot_y - joint.radius, speed_up, PLAIN_ONE)
        ticks_flown = min(tick - cut.window.start, ticks_to_land)
        flown_x, flown_y = flight_offset(speed_forward * facing, speed_up, PLAIN_ONE, ticks_flown)
        spin = cut.slots["spin"] * ticks_flown // TICKS_PER_SECOND

        def spin_and_throw(point: Point) -> Point:
            x, y = rotate(point[0] - pivot_x, point[1] - pivot_y, spin * facing)
            return pivot_x + flown_x + x, pivot_y + flown_y + y

        severed_bones = []
        for bone in piece:
            start = spin_and_throw(bone.start)
            end = spin_and_throw(bone.end)
            severed_bones.append(Bone(bone.joint, start, end, bone.rotation + spin, severed=True))
        return severed_bones
