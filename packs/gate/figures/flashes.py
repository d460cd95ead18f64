"""Checks that no second of a film, a skin or a taunt has too many flashes, by the rule in `flash_rule`."""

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
from packs.gate.flash_rule import Flash, busiest_second, find_rises
from packs.gate.report import Check

# The behaviours that light the picture.
_LIGHT_BEHAVIOURS = ("screen", "backdrop", "radiance", "coat")
# A rainbow is brightest three times a cycle: at yellow, cyan and magenta.
_RAINBOW_PEAKS = 3

_Flash = Flash[TimedBehaviour]


class WatchedRun(NamedTuple):
    """A playback, and the story ticks that are on screen one after another."""

    playback: Playback
    story_ticks: Sequence[int]


def check_flashes(runs: Iterable[WatchedRun]) -> Check:
    """Check the number of flashes in the busiest second of each run."""
    most_flashes = 0
    limit = 0
    findings = []
    for run in runs:
        limit = run.playback.content.profile.section("limits")["flashesPerSecond"]
        flashes = busiest_second(_find_rising_lights(run))
        most_flashes = max(most_flashes, len(flashes))
        if len(flashes) > limit:
            findings.append(_too_many_flashes_finding(run, flashes, limit))
    summary = f"At most {most_flashes} in any second, of {limit} allowed."
    return Check.of("flashes", summary, without_repeats(findings))


def _find_rising_lights(run: WatchedRun) -> Iterator[_Flash]:
    """Yield every rise of every light in a run. Ticks are counted from the start of the run."""
    for name in _LIGHT_BEHAVIOURS:
        for light in run.playback.timed_behaviours(name):
            levels = [_light_level(light, tick) for tick in run.story_ticks]
            for screen_tick in find_rises(levels):
                yield Flash(screen_tick, light)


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
