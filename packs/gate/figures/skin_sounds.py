"""Checks that a skin's sounds give no advantage: they must not drown out, cover or pass for the game's own."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.timed_behaviours import TimedBehaviour
from packs.assets.sound_levels import LOUDNESS_MILLISECONDS, measure_levels, read_header
from packs.base.findings import Finding, pointer
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND, format_quantity
from packs.gate.figures.common import (
    Limits,
    formula_advice,
    metres,
    path_of,
    percent,
    seconds,
    without_repeats,
)
from packs.gate.report import Check, Row
from packs.model.content import Asset

# This bounds the work of measuring a sound. No phone plays more.
_MAX_SAMPLES_PER_SECOND = 96_000
# A hint gives a volume in steps of 0.01.
_VOLUME_STEP = PLAIN_ONE // 100
_MEASURE_NAMES = {"peak": "peak", "loudness": f"loudest {LOUDNESS_MILLISECONDS} ms"}


@dataclass(frozen=True, slots=True, kw_only=True)
class _Sound:
    """One block's sound, by the worst of its platforms' files."""

    audio: TimedBehaviour
    event: str
    file_ticks: int
    # The file's "peak" and "loudness", at full volume.
    levels: Mapping[str, int]

    @property
    def ticks(self) -> int:
        """Return how long it is heard."""
        return min(self.file_ticks, self.audio.window.duration or self.file_ticks)

    def level(self, measure: str) -> int:
        """Return its "peak" or its "loudness" at the block's volume."""
        return math.ceil(Fraction(self.levels[measure] * self.audio.slots["volume"], PLAIN_ONE))


def sound_checks(versions: Sequence[Performance], limits: Limits) -> Iterator[Check]:
    """Yield the checks of a skin's sounds, given its versions at their loudest. A silent skin has none."""
    content = versions[0].playback.content
    block_ids = [block.id for block, _ in content.having("audio")]
    if not block_ids:
        return
    findings: list[Finding] = []
    warnings: list[Finding] = []
    rows: list[Row] = []
    for skin in versions:
        file_faults = list(_find_file_faults(skin.playback, limits))
        findings += file_faults
        findings += _find_far_sounds(skin.playback, limits)
        warnings += _find_sounds_outside_the_rules(skin.playback)
        if file_faults:
            continue
        sounds = list(_measure_sounds(skin.playback))
        findings += _find_loud_events(sounds, limits)
        findings += _find_too_frequent(sounds, limits)
        warnings += _find_cut_off(sounds)
        rows += [row for row in map(_row_of, sounds) if row not in rows]
    summary = (
        f"A sound may peak at {percent(limits['peak'])} of full scale, average {percent(limits['loudness'])} "
        f"and carry {metres(limits['range'])}. Together they may fill {percent(limits['share'])} of the time."
    )
    yield Check.of(
        "skin-sounds", summary, without_repeats(findings), rows, warnings=without_repeats(warnings)
    )
    yield Check(
        "sounds-like-the-game",
        "not checked",
        f"No rule can tell whether a sound passes for a footstep, a shot or a warning. Listen to {listed(block_ids)}.",
    )


def _events_by_block(playback: Playback) -> dict[str, str]:
    """Return the event of each block that waits for one."""
    windows = playback.timed_behaviours("window")
    return {window.id: window.slots["event"] for window in windows if window.slots["event"]}


def _files_played_at_events(playback: Playback) -> Iterator[tuple[TimedBehaviour, str, list[Asset]]]:
    """Yield each sound that plays an asset at an event, with that event and every platform's file."""
    events = _events_by_block(playback)
    for audio in playback.timed_behaviours("audio"):
        if audio.slots["file"] and audio.id in events:
            yield audio, events[audio.id], list(playback.content.assets[audio.slots["file"]].values())


def _find_file_faults(playback: Playback, limits: Limits) -> Iterator[Finding]:
    """Yield a finding for each file that is too long, or that cannot be measured as players would hear it."""
    for audio, _, files in _files_played_at_events(playback):
        name = audio.slots["file"]
        path = pointer("assets", name)
        for file in files:
            header = read_header(file.data)
            if header.ticks > limits["ticks"]:
                yield Finding(
                    rule="skin-sound-too-long",
                    path=path,
                    found=f"{name} lasts {seconds(header.ticks)}",
                    allowed=f"at most {seconds(limits['ticks'])}",
                    hint=f"Cut the file down to {seconds(limits['ticks'])}, counting any silence at its ends.",
                )
            if file.bundled:
                found = f"{name} reaches phones in an asset bundle, whose sound the gate cannot measure"
                hint = "Give it as a plain file, with no bundle."
            elif header.channels > 1:
                found = f"{name} is in stereo, so it could seem to come from where the wearer is not"
                hint = "Export it in mono. The game puts it where the wearer is."
            elif header.samples_per_second > _MAX_SAMPLES_PER_SECOND:
                found = f"{name} is sampled at {header.samples_per_second:,} Hz"
                hint = "Export it at 48,000 Hz or less."
            else:
                continue
            yield Finding(rule="skin-sound-format", path=path, found=found, hint=hint)


def _measure_sounds(playback: Playback) -> Iterator[_Sound]:
    for audio, event, files in _files_played_at_events(playback):
        measured = [measure_levels(file.data) for file in files]
        levels = {
            "peak": max(each.peak for each in measured),
            "loudness": max(each.loudness for each in measured),
        }
        file_ticks = max(read_header(file.data).ticks for file in files)
        yield _Sound(audio=audio, event=event, file_ticks=file_ticks, levels=levels)


def _by_event(sounds: Sequence[_Sound]) -> dict[str, list[_Sound]]:
    groups: dict[str, list[_Sound]] = {}
    for sound in sounds:
        groups.setdefault(sound.event, []).append(sound)
    return groups


def _find_loud_events(sounds: Sequence[_Sound], limits: Limits) -> Iterator[Finding]:
    """Yield a finding for each sound of an event that is too loud. The sounds of one event add up."""
    for event, together in _by_event(sounds).items():
        totals = {measure: sum(sound.level(measure) for sound in together) for measure in _MEASURE_NAMES}
        worst = max(totals, key=lambda measure: Fraction(totals[measure], max(1, limits[measure])))
        if totals[worst] <= limits[worst]:
            continue
        names = listed(sound.audio.id for sound in together)
        for sound in together:
            volume = sound.audio.slots["volume"] * limits[worst] // totals[worst]
            volume -= volume % _VOLUME_STEP
            yield Finding(
                rule="skin-sound-too-loud",
                path=path_of(sound.audio, "volume"),
                found=f"At each {event}, the {_MEASURE_NAMES[worst]} of {names} "
                f"is {percent(totals[worst])} of full scale",
                allowed=f"at most {percent(limits[worst])}",
                hint=f'Lower the "volume" of {sound.audio.id} to {format_quantity(volume, "plain")}, '
                f"or make its file quieter{formula_advice(sound.audio)}.",
            )


def _find_too_frequent(sounds: Sequence[_Sound], limits: Limits) -> Iterator[Finding]:
    """Yield a finding if the sounds start too often or leave too little quiet, with every event at its fastest."""
    longest = [max(together, key=lambda sound: sound.ticks) for together in _by_event(sounds).values()]
    gaps = {sound.event: max(1, limits[f"{sound.event}Ticks"]) for sound in longest}
    pace = listed(f"one {event} every {seconds(gap)}" for event, gap in gaps.items())

    starts_per_second = sum(Fraction(TICKS_PER_SECOND, gap) for gap in gaps.values())
    if starts_per_second > limits["perSecond"]:
        commonest = min(longest, key=lambda sound: gaps[sound.event])
        yield Finding(
            rule="skin-sound-too-frequent",
            path=path_of(commonest.audio, "event"),
            found=f"With {pace}, {float(starts_per_second):.1f} sounds start in a second",
            allowed=f"at most {limits['perSecond']}",
            hint=f"Give fewer events a sound. The {commonest.event} is the most frequent.",
        )

    shares = {sound.event: Fraction(sound.ticks * PLAIN_ONE, gaps[sound.event]) for sound in longest}
    excess = sum(shares.values()) - limits["share"]
    if excess <= 0:
        return
    fullest = max(longest, key=lambda sound: shares[sound.event])
    ticks = math.floor((shares[fullest.event] - excess) * gaps[fullest.event] / PLAIN_ONE)
    hint = f"Remove {fullest.audio.id}, and shorten the other sounds or give them rarer events."
    if ticks > 0:
        hint = f'Cut the file of {fullest.audio.id} down to {seconds(ticks)}, or set its "duration" to "{ticks}t".'
    yield Finding(
        rule="skin-sound-too-frequent",
        path=path_of(fullest.audio, "duration"),
        found=f"With {pace}, the skin sounds for {percent(math.ceil(sum(shares.values())))} of the time",
        allowed=f"at most {percent(limits['share'])}",
        hint=hint,
    )


def _find_far_sounds(playback: Playback, limits: Limits) -> Iterator[Finding]:
    for audio in playback.timed_behaviours("audio"):
        distance = audio.slots["range"]
        if distance is not None and distance > limits["range"]:
            yield Finding(
                rule="skin-sound-too-far",
                path=path_of(audio, "range"),
                found=f"{audio.id} is heard {metres(distance)} from the wearer",
                allowed=f"at most {metres(limits['range'])}",
                hint=f'Lower its "range" to "{format_quantity(limits["range"], "length")}".',
            )


def _find_cut_off(sounds: Sequence[_Sound]) -> Iterator[Finding]:
    """Yield a warning for each sound that stops before its file ends, since the approver hears the whole file."""
    for sound in sounds:
        if sound.ticks < sound.file_ticks:
            yield Finding(
                rule="skin-sound-cut-off",
                path=path_of(sound.audio, "duration"),
                found=f"{sound.audio.id} stops after {seconds(sound.ticks)}, "
                f"and its file lasts {seconds(sound.file_ticks)}",
                hint=f'Cut the file down, or set "duration" to "{sound.file_ticks}t".',
            )


def _find_sounds_outside_the_rules(playback: Playback) -> Iterator[Finding]:
    """Yield a warning for each sound that does what no built-in block can. The game's own profile allows it."""
    events = _events_by_block(playback)
    for audio in playback.timed_behaviours("audio"):
        is_so_by_words = {
            "plays one of the game's own sounds": audio.slots["sound"],
            "takes the place of the music": audio.slots["music"],
            "lowers the music": audio.slots["duck"] is not None,
            "waits for no event, so it is not measured": audio.id not in events,
            "is heard at any distance": audio.slots["range"] is None,
        }
        faults = [words for words, is_so in is_so_by_words.items() if is_so]
        if faults:
            yield Finding(
                rule="skin-sound-unbounded",
                path=path_of(audio),
                found=f"{audio.id} {', and '.join(faults)}",
                hint="Play a file of your own, at an event and with a range, or see that the game bounds it.",
            )


def _row_of(sound: _Sound) -> Row:
    return {
        "block": sound.audio.id,
        "event": sound.event,
        "lasts": seconds(sound.ticks),
        "peak": percent(sound.level("peak")),
        "loudness": percent(sound.level("loudness")),
    }
