"""Works out when each particle of an emitter is born, and where it is at any later tick.

An "emitter" is a `particles` behaviour. Nothing is carried from one tick to the next, so any tick can be asked for.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from packs.animation.ballistics import flight_offset, ticks_to_fall
from packs.animation.skeleton import Place, scale_by
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.fixed import ONE
from packs.base.rng import Stream
from packs.base.trig import rotate
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.runtime.points import Point
from packs.runtime.values import blend

# The least share of its emitter's speed, size and life that a particle gets.
_MIN_SPEED_SHARE = 2500
_MIN_SIZE_SHARE = 4500
_MIN_LIFE_SHARE = 6500


@dataclass(frozen=True, slots=True, kw_only=True)
class Particle:
    """One particle at one tick."""

    behaviour: TimedBehaviour
    point: Point
    # How far it moves in a tick.
    velocity: Point
    size: int
    shape: str
    colour: str
    # The share of its life that it has lived.
    age: int
    landed: bool


class RandomShares(NamedTuple):
    """One particle's share of its emitter's spread, speed, size and life."""

    spread: int
    speed: int
    size: int
    life: int


@lru_cache(maxsize=8192)
def random_shares(*stream_name: int | str) -> RandomShares:
    """Draw one particle's shares from the random stream of this name."""
    stream = Stream.named(*stream_name)
    return RandomShares(
        spread=stream.between(0, PLAIN_ONE),
        speed=stream.between(_MIN_SPEED_SHARE, PLAIN_ONE),
        size=stream.between(_MIN_SIZE_SHARE, PLAIN_ONE),
        life=stream.between(_MIN_LIFE_SHARE, PLAIN_ONE),
    )


def recent_births(emitter: TimedBehaviour, tick: int) -> Iterator[tuple[int, int]]:
    """Yield the number and the birth tick of each particle that may still be alive."""
    yield from _births_by_count(emitter, tick)
    if emitter.slots["rate"] or "rate" in emitter.formula_slots:
        yield from _births_by_rate(emitter, tick)


def _births_by_count(emitter: TimedBehaviour, tick: int) -> Iterator[tuple[int, int]]:
    """Yield the recent births of the emitter's `count` particles, which are spread evenly over its window."""
    window = emitter.window
    life = emitter.slots["life"]
    count = emitter.slots_at(window.start)["count"]
    starts = [window.start]
    if window.loop and window.openings is not None:
        starts = [tick - (tick - opening) % window.loop for opening in window.openings]
    for start in starts:
        for number in range(count):
            birth_tick = start + number * (window.duration or 0) // count
            if 0 <= tick - birth_tick < life:
                yield number, birth_tick


def _births_by_rate(emitter: TimedBehaviour, tick: int) -> Iterator[tuple[int, int]]:
    """Yield the recent births of the particles that come at `rate` a second while the window is open."""
    window = emitter.window
    for birth_tick in range(tick - emitter.slots["life"] + 1, tick + 1):
        rate = emitter.slots_at(birth_tick)["rate"]
        due_before = (birth_tick - 1) * rate // TICKS_PER_SECOND
        due_now = birth_tick * rate // TICKS_PER_SECOND
        if due_now <= due_before or not window.is_open(birth_tick):
            continue
        number = birth_tick
        if window.loop:
            # It is numbered within the wearer's loop, so that a looping picture does not jump.
            number %= window.loop
        yield number, birth_tick


def particle_after(
    emitter: TimedBehaviour, slots: Slots, origin: Place, ticks: int, shares: RandomShares
) -> Particle | None:
    """Return a particle `ticks` after its birth, or None if it has died. `slots` are as they were at its birth."""
    life = max(1, scale_by(slots["life"], shares.life))
    if ticks >= life:
        return None
    direction = origin.angle + slots["direction"] + scale_by(slots["spread"], shares.spread - PLAIN_ONE // 2)
    speed_forward, speed_y = rotate(scale_by(slots["speed"], shares.speed), 0, direction)
    speed_x = speed_forward * origin.facing
    gravity = slots["gravity"]
    stops_on_ground = slots["settles"] and gravity > 0

    ticks_flown = ticks
    if stops_on_ground:
        ticks_flown = min(ticks, ticks_to_fall(origin.y, speed_y, gravity))
    flown_x, flown_y = flight_offset(speed_x, speed_y, gravity, ticks_flown)
    next_x, next_y = flight_offset(speed_x, speed_y, gravity, ticks_flown + 1)
    y = origin.y + flown_y
    if stops_on_ground:
        y = max(0, y)

    end_colour = slots["endColour"] or slots["colour"]
    return Particle(
        behaviour=emitter,
        point=(origin.x + flown_x, y),
        velocity=(next_x - flown_x, next_y - flown_y),
        size=scale_by(slots["size"], shares.size),
        shape=slots["shape"],
        colour=blend(slots["colour"], end_colour, ticks * ONE // life),
        age=ticks * PLAIN_ONE // life,
        landed=ticks_flown < ticks,
    )
