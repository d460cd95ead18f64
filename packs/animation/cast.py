"""The figures of a showing, and where each one's bones are at any tick.

A pose is built in this order: motions by their start, joint tracks, settling, reaches, and last the cuts.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt

from packs.animation.motions import KeyedSource, Motion, Source, TakeSource, ramp
from packs.animation.playback import Playback
from packs.animation.rig import builtin_name
from packs.animation.skeleton import Body, Bone, Place, Pose, Reach, reached, scaled, stand, turned_towards
from packs.animation.timed_behaviours import Slots, TimedBehaviour, defaults
from packs.assets.takes import read_take
from packs.base.trig import rotate
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.points import Point
from packs.runtime.values import sample

# In mm a second squared.
GRAVITY = 9800
# The figure of a skin or a taunt, which no block puts on the stage.
SELF = "self"
# A skin's wearer has been at it for this many loops at tick 0, so that trails have a past to show.
_LOOPS_BEFORE = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    id: str
    role: str
    x: int
    facing: int
    opening: tuple[int, ...]
    colour: str | None = None


class Cast:
    def __init__(self, showing: Playback) -> None:
        self._showing, self._rig = showing, showing.rig
        actors = [self._actor(cue.id, cue.slots) for cue in showing.cues("actor")]
        self.actors = {actor.id: actor for actor in actors or [self._actor(SELF, defaults("actor"))]}
        self.lead = next(iter(self.actors))
        self._posed: dict[tuple[str, int], Body] = {}
        self._reached: dict[tuple[str, int], Body] = {}
        self._bodies: dict[tuple[str, int], Body] = {}

    def _actor(self, id: str, slots: Slots) -> Actor:
        facing = -1 if slots["facing"] == "left" else 1
        opening = self._rig.pose(slots["pose"])
        return Actor(
            id=id, role=slots["role"], x=slots["x"], facing=facing, opening=opening, colour=slots["colour"]
        )

    def actor_of(self, cue: TimedBehaviour) -> str:
        named = cue.slots["actor"] or cue.id
        return named if named in self.actors else self.lead

    def cues(self, behaviour: str, actor: str) -> list[TimedBehaviour]:
        return [cue for cue in self._showing.cues(behaviour) if self.actor_of(cue) == actor]

    @cached_property
    def motions(self) -> list[tuple[TimedBehaviour, Motion]]:
        cues = sorted(self._showing.cues("motion"), key=lambda cue: cue.window.start)
        return [(cue, self._motion(cue)) for cue in cues]

    def _motion(self, cue: TimedBehaviour) -> Motion:
        return Motion(rig=self._rig, source=self._source(cue.slots), start=cue.window.start, slots=cue.slots)

    def _source(self, slots: Slots) -> Source:
        if slots["take"]:
            return TakeSource(self._rig, read_take(self._showing.content.asset(slots["take"]).data))
        return KeyedSource(self._rig, slots["keys"] or self._rig.clips.get(builtin_name(slots["clip"]), ()))

    def opening(self, actor: str) -> Pose:
        return Pose(self.actors[actor].opening)

    def body(self, actor: str, tick: int) -> Body:
        if (actor, tick) not in self._bodies:
            body = self._reaching(actor, tick)
            # The earlier of two cuts wins a bone that both would take.
            for cue in sorted(self.cues("sever", actor), key=lambda cue: -cue.window.start):
                if tick >= cue.window.start:
                    body = self._cut(body, self._reaching(actor, cue.window.start), cue, tick)
            self._bodies[actor, tick] = body
        return self._bodies[actor, tick]

    def expression(self, actor: str, tick: int) -> tuple[str, str | None] | None:
        """The face that it pulls, and the colour to draw that in if one is given."""
        faces = [cue.slots for cue in self.cues("face", actor) if cue.slots["keys"]]
        return (sample(faces[-1]["keys"], tick), faces[-1]["colour"]) if faces else None

    def back_to_front(self, tick: int) -> list[Actor]:
        orders = [slots["order"] for _, slots, _ in self._showing.acting("stacking", tick)]
        rank = {actor: place for place, actor in enumerate(orders[-1] if orders else ())}
        return sorted(self.actors.values(), key=lambda actor: rank.get(actor.id, -1))

    def target(self, cue: TimedBehaviour, tick: int) -> Point:
        """Where a reach goes. It sees figures before their own reaches, so that two may hold each other."""
        anchor = cue.anchor
        if not (anchor["on"] or anchor["joint"]):
            return Place(0, 0).moved(anchor["offset"]).point
        body = self._standing(anchor["on"] if anchor["on"] in self.actors else self.lead, tick)
        place = body.mount(self._rig.by_name.get(anchor["joint"], self._rig.chest))
        return replace(place, angle=0).moved(anchor["offset"]).point

    def _reaching(self, actor: str, tick: int) -> Body:
        if (actor, tick) in self._reached:
            return self._reached[actor, tick]
        body = self._standing(actor, tick)
        for cue in self.cues("reach", actor):
            if strength := cue.window.strength(tick):
                reach = Reach(
                    end=self._rig.by_name[cue.slots["limb"]],
                    target=self.target(cue, tick),
                    touch=cue.slots["touch"],
                    reversed=cue.slots["bend"] == "reversed",
                    strength=strength,
                )
                body = reached(self._rig, body, reach)
        self._reached[actor, tick] = body
        return body

    def _standing(self, id: str, tick: int) -> Body:
        if (id, tick) not in self._posed:
            actor = self.actors[id]
            pose = self.opening(id)
            if self._showing.is_skin:
                pose = self._wearer_loop.over(pose, tick)
            for cue, motion in self.motions:
                if tick >= motion.start and self.actor_of(cue) == id:
                    pose = motion.over(pose, tick, cue.at(tick)["weight"])
            pose = self._settled(id, self._tracked(id, pose, tick), tick)
            self._posed[id, tick] = stand(self._rig, pose, actor.x, actor.facing)
        return self._posed[id, tick]

    @cached_property
    def _wearer_loop(self) -> Motion:
        source = self._showing.activity
        slots = defaults("motion", repeat=1 << 30)
        return Motion(rig=self._rig, source=source, start=-_LOOPS_BEFORE * source.length, slots=slots)

    def _tracked(self, actor: str, pose: Pose, tick: int) -> Pose:
        for cue in self.cues("joint-track", actor):
            if strength := cue.window.strength(tick):
                index, angles = self._rig.by_name[cue.slots["joint"]].index, list(pose.angles)
                keyed = sample(cue.at(tick)["keys"], tick - cue.window.start)
                angles[index] += scaled(keyed if cue.slots["additive"] else keyed - angles[index], strength)
                pose = replace(pose, angles=tuple(angles))
        return pose

    def _settled(self, actor: str, pose: Pose, tick: int) -> Pose:
        for cue in self.cues("settle", actor):
            own = min(ramp(tick, cue.slots["enter"]), ramp(self._showing.length - tick, cue.slots["leave"]))
            angles = turned_towards(self._rig.pose(cue.slots["pose"]), pose.angles, own)
            # A film's survivor plays on from where they stand. A taunt may not move its player.
            x = scaled(pose.x, own) if actor == SELF else pose.x
            pose = Pose(angles, x, scaled(pose.lift, own), pose.turned)
        return pose

    def _cut(self, body: Body, when_cut: Body, cue: TimedBehaviour, tick: int) -> Body:
        joint, slots = self._rig.by_name[cue.slots["joint"]], cue.slots
        piece = [when_cut.bones[each.index] for each in self._rig.beyond(joint)]
        pivot = piece[0].end
        forward, up = rotate(slots["speed"], 0, slots["direction"])
        flown = min(tick - cue.window.start, ticks_to_fall(pivot[1] - joint.radius, up, PLAIN_ONE))
        across, rise = thrown(forward * when_cut.facing, up, PLAIN_ONE, flown)
        spin = slots["spin"] * flown // TICKS_PER_SECOND

        def moved(point: Point) -> Point:
            x, y = rotate(point[0] - pivot[0], point[1] - pivot[1], spin * when_cut.facing)
            return pivot[0] + across + x, pivot[1] + rise + y

        piece = [Bone(b.joint, moved(b.start), moved(b.end), b.rotation + spin, severed=True) for b in piece]
        sunk = max(0, *(bone.joint.radius - bone.end[1] for bone in piece))
        bones = list(body.bones)
        for b in piece:
            bones[b.joint.index] = replace(
                b, start=(b.start[0], b.start[1] + sunk), end=(b.end[0], b.end[1] + sunk)
            )
        return replace(body, bones=tuple(bones))


def thrown(across: int, up: int, gravity: int, ticks: int) -> Point:
    """How far a thing has gone that set off at these speeds, under this share of gravity."""
    fall = scaled(GRAVITY, gravity) * ticks * ticks // (2 * TICKS_PER_SECOND**2)
    return across * ticks // TICKS_PER_SECOND, up * ticks // TICKS_PER_SECOND - fall


def ticks_to_fall(height: int, up: int, gravity: int) -> int:
    """Until it has dropped by `height`. `gravity` is above zero."""
    pull = max(scaled(GRAVITY, gravity), 1)
    return (up + isqrt(up * up + 2 * pull * max(height, 0))) * TICKS_PER_SECOND // pull + 1
