"""Checks that no second has more than three flashes, since more can set off seizures.

A flash is a rise by a fifth or more in anything that lights the picture. Rises that begin together count as one.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from packs.animation.effects import pulse, radiance_opacity
from packs.animation.materials import wave_cover
from packs.animation.playback import Playback
from packs.animation.skeleton import scale_by
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.gate.figures.common import describe_moment, path_of, seconds, without_repeats
from packs.gate.report import Check

# The least change in a light's level that counts as a rise or a fall.
_MIN_CHANGE = PLAIN_ONE // 5
# Rises that are closer together than this count as one flash.
_MIN_TICKS_APART = 2
# The behaviours that light the picture.
_LIGHT_BEHAVIOURS = ("screen", "backdrop", "radiance", "coat")
# A rainbow is brightest three times a cycle: at yellow, cyan and magenta.
_RAINBOW_PEAKS = 3


class WatchedRun(NamedTuple):
    """A playback, and the story ticks that are on screen one after another."""

    playback: Playback
    story_ticks: Sequence[int]


class _Flash(NamedTuple):
    # Counted from the start of the run.
    screen_tick: int
    light: TimedBehaviour


def check_flashes(runs: Iterable[WatchedRun]) -> Check:
    """Check the number of flashes in the busiest second of each run."""
    most_flashes = 0
    limit = 0
    findings = []
    for run in runs:
        limit = run.playback.content.profile.section("limits")["flashesPerSecond"]
        flashes = _busiest_second(_find_flashes(run))
        most_flashes = max(most_flashes, len(flashes))
        if len(flashes) > limit:
            findings.append(_too_many_flashes_finding(run, flashes, limit))
    summary = f"At most {most_flashes} in any second, of {limit} allowed."
    return Check.of("flashes", summary, without_repeats(findings))


def _find_flashes(run: WatchedRun) -> list[_Flash]:
    """Return every flash of a run in order of time, with those that begin together counted once."""
    rises = []
    for name in _LIGHT_BEHAVIOURS:
        for light in run.playback.timed_behaviours(name):
            levels = [_light_level(light, tick) for tick in run.story_ticks]
            for screen_tick in _find_rises(levels):
                rises.append(_Flash(screen_tick, light))
    flashes: list[_Flash] = []
    for rise in sorted(rises, key=lambda rise: rise.screen_tick):
        if not flashes or rise.screen_tick - flashes[-1].screen_tick >= _MIN_TICKS_APART:
            flashes.append(rise)
    return flashes


def _busiest_second(flashes: list[_Flash]) -> list[_Flash]:
    """Return the flashes of the first second that holds the most. `flashes` are in order of time."""
    busiest: list[_Flash] = []
    for start, first in enumerate(flashes):
        one_second_later = first.screen_tick + TICKS_PER_SECOND
        end = bisect_left(flashes, one_second_later, key=lambda flash: flash.screen_tick)
        if end - start > len(busiest):
            busiest = flashes[start:end]
    return busiest


def _find_rises(levels: Sequence[int]) -> Iterator[int]:
    """Yield each index at which the level has risen by a fifth since it last fell by a fifth.

    A light that is on from the start is not a flash.
    """
    lowest = levels[0]
    highest = levels[0]
    is_lit = False
    for index, level in enumerate(levels):
        lowest = min(lowest, level)
        highest = max(highest, level)
        if not is_lit and level - lowest >= _MIN_CHANGE:
            is_lit = True
            highest = level
            yield index
        elif is_lit and highest - level >= _MIN_CHANGE:
            is_lit = False
            lowest = level


def _light_level(light: TimedBehaviour, tick: int) -> int:
    """Return how strongly a behaviour changes the picture's light at this tick, as a share."""
    strength = light.window.strength(tick)
    if not strength or light.name == "backdrop":
        return strength
    slots = light.slots_at(tick)
    if light.name == "screen":
        return scale_by(slots["opacity"] + abs(slots["brightness"] - PLAIN_ONE), strength)
    if light.name == "radiance":
        # A ring that spreads is a thin moving line, and lights nothing up.
        if slots["grows"] and slots["style"] != "glow":
            return 0
        return radiance_opacity(light, tick)
    return scale_by(_coat_level(slots, tick), strength)


def _coat_level(slots: Slots, tick: int) -> int:
    """Return how much a material changes what it covers: by its layers, its see-through share and its colour."""
    if slots["wave"] == "rainbow":
        cover = pulse(_RAINBOW_PEAKS * tick, slots["period"]) // 2
    else:
        cover = wave_cover(slots, 0, tick)
    layer_amounts = sum(layer["amount"] for layer in slots["layers"])
    level: int = layer_amounts + PLAIN_ONE - slots["opacity"]
    if slots["colour"]:
        level += scale_by(slots["amount"], cover)
    return level


def _too_many_flashes_finding(run: WatchedRun, flashes: list[_Flash], limit: int) -> Finding:
    """Return the finding for one second's flashes. It blames the light of the first flash over the limit."""
    first = flashes[0]
    one_too_many = flashes[limit]
    light = one_too_many.light
    safe_period = _shortest_safe_period(light, limit)
    if _repeats(light) and light.slots["period"] < safe_period:
        path = path_of(light, "period")
        hint = f'Set the period of {light.id} to "{seconds(safe_period)}" or longer.'
    else:
        delay = seconds(first.screen_tick + TICKS_PER_SECOND - one_too_many.screen_tick)
        path = path_of(light)
        hint = f"Remove {light.id}, weaken it to under 20%, or make it flash {delay} later on screen."
    names = listed(dict.fromkeys(flash.light.id for flash in flashes))
    start = describe_moment(run.playback, run.story_ticks[first.screen_tick])
    return Finding(
        rule="too-many-flashes",
        path=path,
        found=f"{len(flashes)} flashes in one second on screen, from {start}, by {names}",
        allowed=f"at most {limit} a second",
        hint=hint,
    )


def _repeats(light: TimedBehaviour) -> bool:
    """Return whether a light brightens and dims once in each period. A coat does so only if it has a wave."""
    if light.name == "coat" and not light.slots["wave"]:
        return False
    return bool(light.slots.get("period"))


def _shortest_safe_period(light: TimedBehaviour, limit: int) -> int:
    """Return the shortest period at which this light alone stays within the limit of flashes."""
    flashes_per_period = 1
    if light.slots.get("wave") == "rainbow":
        flashes_per_period = _RAINBOW_PEAKS
    return TICKS_PER_SECOND * flashes_per_period // max(limit, 1)
