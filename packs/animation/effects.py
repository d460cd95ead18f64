"""Particles, trails, radiance and ghosts. Each is a function of the tick alone, so any tick can be asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from packs.animation.cast import Cast, thrown, ticks_to_fall
from packs.animation.motions import ramp
from packs.animation.playback import Playback
from packs.animation.props import Props
from packs.animation.skeleton import Body, Place, Pose, scaled, stand, turned_towards
from packs.animation.timed_behaviours import Slots, TimedBehaviour, defaults
from packs.base.fixed import ONE
from packs.base.rng import Stream
from packs.base.trig import TURN, cos, rotate, sin
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.points import Point
from packs.runtime.values import blend

# Where the opponent stands, in mm, when a skin is shown attacking.
TARGET_X = 1500
# A shot is shown far slower than it flies, or no picture would catch it.
_TRACER_TICKS, _TRACER_STEP = 8, 140
_FLUTTER_TICKS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Particle:
    cue: TimedBehaviour
    point: Point
    # How far it moves in a tick.
    step: Point
    size: int
    shape: str
    colour: str
    # How much of its life it has lived.
    age: int
    landed: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Trail:
    cue: TimedBehaviour
    # From its head to its tail.
    points: tuple[Point, ...]
    width: int
    opacity: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Radiance:
    cue: TimedBehaviour
    centre: Point
    radius: int
    opacity: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Ghost:
    cue: TimedBehaviour
    body: Body
    opacity: int


class Effects:
    def __init__(self, showing: Playback, cast: Cast, props: Props) -> None:
        self._showing, self._cast, self._props = showing, cast, props

    @cached_property
    def sprays(self) -> list[TimedBehaviour]:
        """Every cue that throws particles, with those that a premium skin's records stand for."""
        premium = self._showing.cues("premium")
        return [*self._showing.cues("particles"), *(spray for cue in premium for spray in self._premium(cue))]

    def _premium(self, cue: TimedBehaviour) -> Iterator[TimedBehaviour]:
        def spray(event: str, anchor: Slots, slots: Slots) -> TimedBehaviour:
            return replace(cue, window=self._showing.on_event(event), anchor=anchor, slots=slots, changing={})

        if sparks := cue.slots["sparks"]:
            tip = defaults("anchor", on=self._weapon, joint=None if self._weapon else self._hand, turns=True)
            yield spray("attack", tip, defaults("particles", life=20, speed=3500, spread=TURN // 4, **sparks))
        if burst := cue.slots["burst"]:
            slots = defaults("particles", life=30, speed=4200, gravity=PLAIN_ONE // 5, **burst)
            yield spray("kill", defaults("anchor", offset=(TARGET_X, 0)), slots)

    @property
    def _weapon(self) -> str | None:
        return next(
            (cue.id for cue in self._showing.cues("wearable") if cue.id in self._props.attachments), None
        )

    @property
    def _hand(self) -> str | None:
        return next((joint.name for joint in self._showing.rig.joints if joint.grips), None)

    def particles(self, tick: int) -> Iterator[Particle]:
        for cue in self.sprays:
            for number, born in _births(cue, tick):
                slots = cue.at(born)
                for index, origin in enumerate(self._props.places(cue.anchor, born)):
                    luck = _luck(self._showing.conditions.seed, cue.id, number, index)
                    if particle := _particle(cue, slots, origin, tick - born, luck):
                        yield particle

    def trails(self, tick: int) -> Iterator[Trail]:
        for cue, slots, strength in self._showing.acting("trail", tick):
            ages = [age for age in range(slots["life"] + 1) if cue.window.elapsed(tick - age) is not None]
            pasts = zip(*(self._props.places(cue.anchor, tick - age) for age in ages), strict=False)
            for past in pasts:
                points = tuple(_blown(place, slots, age, tick) for age, place in enumerate(past))
                yield Trail(cue=cue, points=points, width=slots["width"], opacity=strength)
        for cue in self._showing.cues("premium"):
            yield from self._tracers(cue, tick)

    def _tracers(self, cue: TimedBehaviour, tick: int) -> Iterator[Trail]:
        ammo, since = cue.slots["ammo"], self._showing.on_event("attack", _TRACER_TICKS).elapsed(tick)
        if ammo and since is not None and self._weapon and self._showing.shoots:
            for gun in self._props.of(self._weapon, tick - since):
                head = (since + 1) * _TRACER_STEP
                points = tuple(
                    gun.tip.moved((max(0, head - ammo["length"] * n // 4), 0)).point for n in range(5)
                )
                tracer = replace(cue, slots=defaults("trail", colour=ammo["colour"]))
                yield Trail(cue=tracer, points=points, width=ammo["width"], opacity=PLAIN_ONE)

    def radiance(self, tick: int) -> Iterator[Radiance]:
        for cue, slots, _ in self._showing.acting("radiance", tick):
            radius, since = slots["radius"], 0
            if slots["grows"]:
                left = PLAIN_ONE - cue.window.progress(tick)
                radius, since = scaled(radius, PLAIN_ONE - scaled(left, left)), cue.window.elapsed(tick) or 0
            for place in self._props.places(cue.anchor, tick - since):
                yield Radiance(
                    cue=cue, centre=place.point, radius=radius, opacity=radiance_opacity(cue, tick)
                )

    def ghosts(self, tick: int) -> Iterator[Ghost]:
        for cue, slots, strength in self._showing.acting("ghost", tick):
            left = self._cast.body(self._cast.actor_of(cue), cue.window.start)
            progress = cue.window.progress(tick)
            angles = turned_towards(
                left.pose.angles, self._showing.rig.pose(slots["pose"]), ramp(2 * progress, PLAIN_ONE)
            )
            pose = Pose(angles, lift=left.pose.lift + scaled(slots["rise"], progress))
            yield Ghost(
                cue=cue, body=stand(self._showing.rig, pose, left.hips[0], left.facing), opacity=strength
            )


def radiance_opacity(cue: TimedBehaviour, tick: int) -> int:
    slots = cue.at(tick)
    opacity = scaled(slots["opacity"], cue.window.strength(tick))
    if slots["period"]:
        opacity = scaled(opacity, PLAIN_ONE - pulse(tick, slots["period"]) * 3 // 5)
    return scaled(opacity, PLAIN_ONE - cue.window.progress(tick)) if slots["grows"] else opacity


def pulse(tick: int, period: int) -> int:
    """From 0 up to `PLAIN_ONE` and back, once a period."""
    return (ONE - cos(tick * TURN // period)) * PLAIN_ONE // (2 * ONE)


def _births(cue: TimedBehaviour, tick: int) -> Iterator[tuple[int, int]]:
    """The number and birth of each particle that may be alive."""
    window, life, count = cue.window, cue.slots["life"], cue.at(cue.window.start)["count"]
    starts = [window.start]
    if window.loop and window.openings is not None:
        starts = [tick - (tick - opening) % window.loop for opening in window.openings]
    for start in starts:
        for number in range(count):
            born = start + number * (window.duration or 0) // count
            if 0 <= tick - born < life:
                yield number, born
    if cue.slots["rate"] or "rate" in cue.changing:
        for born in range(tick - life + 1, tick + 1):
            rate = cue.at(born)["rate"]
            due = born * rate // TICKS_PER_SECOND > (born - 1) * rate // TICKS_PER_SECOND
            if due and window.elapsed(born) is not None:
                # Numbered within the wearer's loop, so that a looping picture does not jump.
                yield born % window.loop if window.loop else born, born


@lru_cache(maxsize=8192)
def _luck(*name: int | str) -> tuple[int, ...]:
    """One particle's share of the spread, the speed, the size and the life."""
    stream = Stream.named(*name)
    return tuple(stream.between(least, PLAIN_ONE) for least in (0, 2500, 4500, 6500))


def _particle(
    cue: TimedBehaviour, slots: Slots, origin: Place, ticks: int, luck: tuple[int, ...]
) -> Particle | None:
    aside, speed, size, life = luck
    if ticks >= (life := max(1, scaled(slots["life"], life))):
        return None
    direction = origin.angle + slots["direction"] + scaled(slots["spread"], aside - PLAIN_ONE // 2)
    forward, up = rotate(scaled(slots["speed"], speed), 0, direction)
    settles = slots["settles"] and slots["gravity"] > 0
    flown = min(ticks, ticks_to_fall(origin.y, up, slots["gravity"])) if settles else ticks
    (x, y), (next_x, next_y) = (
        thrown(forward * origin.facing, up, slots["gravity"], n) for n in (flown, flown + 1)
    )
    return Particle(
        cue=cue,
        point=(origin.x + x, max(0, origin.y + y) if settles else origin.y + y),
        step=(next_x - x, next_y - y),
        size=scaled(slots["size"], size),
        shape=slots["shape"],
        colour=blend(slots["colour"], slots["endColour"] or slots["colour"], ticks * ONE // life),
        age=ticks * PLAIN_ONE // life,
        landed=flown < ticks,
    )


def _blown(place: Place, slots: Slots, age: int, tick: int) -> Point:
    life = max(slots["life"], 1)
    wave = slots["flutter"] * sin((tick - 2 * age) * TURN // _FLUTTER_TICKS) // ONE
    across, up = slots["drift"]
    return place.x + place.facing * across * age // life, place.y + (up + wave) * age // life
