"""At most three flashes in any second, since more can set off seizures.

A flash is a rise by a fifth or more in anything that lights the picture. Rises that begin together are one.
"""

from collections.abc import Iterable, Iterator, Sequence

from packs.animation.effects import pulse, radiance_opacity
from packs.animation.materials import wave
from packs.animation.playback import Playback
from packs.animation.skeleton import scaled
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.gate.figures.common import moment, once_each, path_of, seconds
from packs.gate.report import Check

_SWING = PLAIN_ONE // 5
_TOGETHER_TICKS = 2
_LIGHTS = ("screen", "backdrop", "radiance", "coat")


def check_flashes(runs: Iterable[tuple[Playback, Sequence[int]]]) -> Check:
    """Each run is a showing, and the story ticks that are on screen one after another."""
    most, limit, findings = 0, 0, []
    for showing, ticks in runs:
        limit = showing.content.profile.section("limits")["flashesPerSecond"]
        worst = _busiest_second(showing, ticks)
        most = max(most, len(worst))
        if len(worst) > limit:
            findings.append(_too_many(showing, worst, ticks, limit))
    return Check.of("flashes", f"At most {most} in any second, of {limit} allowed.", once_each(findings))


def _busiest_second(showing: Playback, ticks: Sequence[int]) -> list[tuple[int, TimedBehaviour]]:
    cues = [cue for behaviour in _LIGHTS for cue in showing.cues(behaviour)]
    rises = [(when, cue) for cue in cues for when in _rises([_level(cue, tick) for tick in ticks])]
    flashes: list[tuple[int, TimedBehaviour]] = []
    for when, cue in sorted(rises, key=lambda rise: rise[0]):
        if not flashes or when - flashes[-1][0] >= _TOGETHER_TICKS:
            flashes.append((when, cue))
    spans = (
        [flash for flash in flashes[n : n + TICKS_PER_SECOND] if flash[0] < start + TICKS_PER_SECOND]
        for n, (start, _) in enumerate(flashes)
    )
    return max(spans, key=len, default=[])


def _rises(levels: Sequence[int]) -> Iterator[int]:
    """When the level has climbed by a swing since it last fell by one. A light that is on at first is no flash."""
    low = high = levels[0]
    lit = False
    for when, level in enumerate(levels):
        low, high = min(low, level), max(high, level)
        if not lit and level - low >= _SWING:
            lit, high = True, level
            yield when
        elif lit and high - level >= _SWING:
            lit, low = False, level


def _level(cue: TimedBehaviour, tick: int) -> int:
    strength = cue.window.strength(tick)
    if not strength or cue.behaviour == "backdrop":
        return strength
    slots = cue.at(tick)
    if cue.behaviour == "screen":
        return scaled(slots["opacity"] + abs(slots["brightness"] - PLAIN_ONE), strength)
    if cue.behaviour == "radiance":
        # A ring that spreads is a thin moving line, and lights nothing up.
        return 0 if slots["grows"] and slots["style"] != "glow" else radiance_opacity(cue, tick)
    return scaled(_coat_level(slots, tick), strength)


def _coat_level(slots: Slots, tick: int) -> int:
    # A rainbow is brightest three times a cycle: at yellow, cyan and magenta.
    cover = pulse(3 * tick, slots["period"]) // 2 if slots["wave"] == "rainbow" else wave(slots, 0, tick)
    layers: int = sum(layer["amount"] for layer in slots["layers"]) + PLAIN_ONE - slots["opacity"]
    return layers + (scaled(slots["amount"], cover) if slots["colour"] else 0)


def _too_many(
    showing: Playback, flashes: list[tuple[int, TimedBehaviour]], ticks: Sequence[int], limit: int
) -> Finding:
    extra = flashes[limit][1]
    cycles = extra.slots.get("period") and (extra.behaviour != "coat" or extra.slots["wave"])
    slowest = TICKS_PER_SECOND * (3 if extra.slots.get("wave") == "rainbow" else 1) // max(limit, 1)
    if cycles and extra.slots["period"] < slowest:
        path = path_of(extra, "period")
        hint = f'Set the period of {extra.id} to "{seconds(slowest)}" or longer.'
    else:
        later = seconds(flashes[0][0] + TICKS_PER_SECOND - flashes[limit][0])
        path = path_of(extra)
        hint = f"Remove {extra.id}, weaken it to under 20%, or make it flash {later} later on screen."
    names = listed(dict.fromkeys(cue.id for _, cue in flashes))
    start = moment(showing, ticks[flashes[0][0]])
    return Finding(
        rule="too-many-flashes",
        path=path,
        found=f"{len(flashes)} flashes in one second on screen, from {start}, by {names}",
        allowed=f"at most {limit} a second",
        hint=hint,
    )
