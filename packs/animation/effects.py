"""Works out the particles, trails, radiance and ghosts on the stage.

Each is a function of the tick alone, so any tick can be asked for.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from packs.animation.cast import Cast
from packs.animation.motions import ramp
from packs.animation.particles import Particle, particle_after, random_shares, recent_births
from packs.animation.playback import Playback
from packs.animation.props import Props
from packs.animation.skeleton import Body, Place, Pose, blend_angles, build_body, scale_by
from packs.animation.timed_behaviours import Slots, TimedBehaviour, default_slots
from packs.base.fixed import ONE
from packs.base.trig import TURN, cos, sin
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point

# In mm: where the opponent stands when a skin is shown attacking.
OPPONENT_X = 1500
# A bullet is shown far slower than it flies, or no picture would catch it.
_TRACER_TICKS = 8
_TRACER_MM_PER_TICK = 140
_TRACER_SEGMENTS = 4
# How long one wave of a fluttering trail lasts.
_FLUTTER_TICKS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Trail:
    """A ribbon behind something that moves, or a bullet's tracer, at one tick."""

    behaviour: TimedBehaviour
    # From its head to its tail.
    points: tuple[Point, ...]
    width: int
    opacity: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Radiance:
    """A glow, a ring or rays of light, at one tick."""

    behaviour: TimedBehaviour
    centre: Point
    radius: int
    opacity: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Ghost:
    """A see-through figure that rises from an actor, at one tick."""

    behaviour: TimedBehaviour
    body: Body
    opacity: int


class Effects:
    """Gives the effects that are on the stage at any tick."""

    def __init__(self, playback: Playback, cast: Cast, props: Props) -> None:
        self._playback = playback
        self._cast = cast
        self._props = props

    @cached_property
    def emitters(self) -> list[TimedBehaviour]:
        """Return every behaviour that throws particles, including a premium skin's sparks and burst."""
        emitters = list(self._playback.timed_behaviours("particles"))
        for premium in self._playback.timed_behaviours("premium"):
            if premium.slots["sparks"]:
                emitters.append(self._sparks_emitter(premium))
            if premium.slots["burst"]:
                emitters.append(self._burst_emitter(premium))
        return emitters

    def _sparks_emitter(self, premium: TimedBehaviour) -> TimedBehaviour:
        """Return the emitter of the sparks that fly from the weapon's tip, or from the hand, at each attack."""
        if self._weapon_id:
            anchor = default_slots("anchor", on=self._weapon_id, joint=None, turns=True)
        else:
            anchor = default_slots("anchor", on=None, joint=self._hand_name, turns=True)
        slots = default_slots("particles", life=20, speed=3500, spread=TURN // 4, **premium.slots["sparks"])
        window = self._playback.event_window("attack")
        return replace(premium, window=window, anchor=anchor, slots=slots, formula_slots={})

    def _burst_emitter(self, premium: TimedBehaviour) -> TimedBehaviour:
        """Return the emitter of the particles that burst from the opponent at each kill."""
        anchor = default_slots("anchor", offset=(OPPONENT_X, 0))
        burst = premium.slots["burst"]
        slots = default_slots("particles", life=30, speed=4200, gravity=PLAIN_ONE // 5, **burst)
        window = self._playback.event_window("kill")
        return replace(premium, window=window, anchor=anchor, slots=slots, formula_slots={})

    @property
    def _weapon_id(self) -> str | None:
        """Return the id of the block that puts a skin's weapon in the wearer's hand, if there is one."""
        for item in self._playback.timed_behaviours("wearable"):
            if item.id in self._props.attachments:
                return item.id
        return None

    @property
    def _hand_name(self) -> str | None:
        """Return the name of the rig's first joint that can hold things."""
        for joint in self._playback.rig.joints:
            if joint.grips:
                return joint.name
        return None

    def particles(self, tick: int) -> Iterator[Particle]:
        """Yield every particle that is alive at this tick."""
        seed = self._playback.conditions.seed
        for emitter in self.emitters:
            for number, birth_tick in recent_births(emitter, tick):
                slots = emitter.slots_at(birth_tick)
                for index, origin in enumerate(self._props.places(emitter.anchor, birth_tick)):
                    shares = random_shares(seed, emitter.id, number, index)
                    particle = particle_after(emitter, slots, origin, tick - birth_tick, shares)
                    if particle is not None:
                        yield particle

    def trails(self, tick: int) -> Iterator[Trail]:
        """Yield every ribbon at this tick, and then every tracer."""
        for trail, slots, strength in self._playback.active_behaviours("trail", tick):
            for path in self._recent_paths(trail, slots["life"], tick):
                points = tuple(_trail_point(place, slots, age, tick) for age, place in enumerate(path))
                yield Trail(behaviour=trail, points=points, width=slots["width"], opacity=strength)
        for premium in self._playback.timed_behaviours("premium"):
            yield from self._tracers(premium, tick)

    def _recent_paths(self, trail: TimedBehaviour, life: int, tick: int) -> Iterator[tuple[Place, ...]]:
        """Return, for each place of the trail's anchor, where it was in the last `life` ticks, newest first."""
        places_by_age = []
        for age in range(life + 1):
            if trail.window.is_open(tick - age):
                places_by_age.append(self._props.places(trail.anchor, tick - age))
        return zip(*places_by_age, strict=False)

    def _tracers(self, premium: TimedBehaviour, tick: int) -> Iterator[Trail]:
        """Yield the streak of a premium skin's bullet, if its gun has just fired."""
        ammo = premium.slots["ammo"]
        elapsed = self._playback.event_window("attack", _TRACER_TICKS).elapsed(tick)
        if not ammo or elapsed is None or not self._weapon_id or not self._playback.weapon_shoots:
            return
        head_distance = (elapsed + 1) * _TRACER_MM_PER_TICK
        for gun in self._props.of_attachment(self._weapon_id, tick - elapsed):
            points = []
            for segment in range(_TRACER_SEGMENTS + 1):
                distance = max(0, head_distance - ammo["length"] * segment // _TRACER_SEGMENTS)
                points.append(gun.tip.offset_by((distance, 0)).point)
            tracer = replace(premium, slots=default_slots("trail", colour=ammo["colour"]))
            yield Trail(behaviour=tracer, points=tuple(points), width=ammo["width"], opacity=PLAIN_ONE)

    def radiance(self, tick: int) -> Iterator[Radiance]:
        """Yield every glow, ring and set of rays at this tick."""
        for behaviour, slots, _ in self._playback.active_behaviours("radiance", tick):
            radius = slots["radius"]
            anchor_tick = tick
            if slots["grows"]:
                # It spreads quickly at first, and stays where its anchor was when it began.
                remaining = PLAIN_ONE - behaviour.window.progress(tick)
                radius = scale_by(radius, PLAIN_ONE - scale_by(remaining, remaining))
                anchor_tick -= behaviour.window.elapsed(tick) or 0
            for place in self._props.places(behaviour.anchor, anchor_tick):
                opacity = radiance_opacity(behaviour, tick)
                yield Radiance(behaviour=behaviour, centre=place.point, radius=radius, opacity=opacity)

    def ghosts(self, tick: int) -> Iterator[Ghost]:
        """Yield every ghost at this tick. One starts in its actor's pose, and is in its own by half time."""
        rig = self._playback.rig
        for behaviour, slots, strength in self._playback.active_behaviours("ghost", tick):
            origin = self._cast.body(self._cast.actor_of(behaviour), behaviour.window.start)
            progress = behaviour.window.progress(tick)
            angles = blend_angles(origin.pose.angles, rig.pose(slots["pose"]), ramp(2 * progress, PLAIN_ONE))
            lift = origin.pose.lift + scale_by(slots["rise"], progress)
            body = build_body(rig, Pose(angles, lift=lift), origin.hips[0], origin.facing)
            yield Ghost(behaviour=behaviour, body=body, opacity=strength)


def radiance_opacity(radiance: TimedBehaviour, tick: int) -> int:
    """Return how opaque a radiance is as it fades in and out, pulses, and thins while it grows."""
    slots = radiance.slots_at(tick)
    opacity = scale_by(slots["opacity"], radiance.window.strength(tick))
    if slots["period"]:
        dimming = pulse(tick, slots["period"]) * 3 // 5
        opacity = scale_by(opacity, PLAIN_ONE - dimming)
    if slots["grows"]:
        opacity = scale_by(opacity, PLAIN_ONE - radiance.window.progress(tick))
    return opacity


def pulse(tick: int, period: int) -> int:
    """Return a share that rises smoothly from 0 to `PLAIN_ONE` and falls back, once a period."""
    return (ONE - cos(tick * TURN // period)) * PLAIN_ONE // (2 * ONE)


def _trail_point(place: Place, slots: Slots, age: int, tick: int) -> Point:
    """Return where a point of a trail has drifted and fluttered to, `age` ticks after it was left at `place`."""
    life = max(slots["life"], 1)
    flutter = slots["flutter"] * sin((tick - 2 * age) * TURN // _FLUTTER_TICKS) // ONE
    drift_forward, drift_up = slots["drift"]
    x = place.x + place.facing * drift_forward * age // life
    y = place.y + (drift_up + flutter) * age // life
    return x, y
