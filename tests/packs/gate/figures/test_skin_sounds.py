"""A skin's sounds are measured as they decode, and each hint's value mends the fault."""

import io
import math
import re
from array import array
from dataclasses import replace

import pytest
import soundfile

from packs.assets.sound_levels import measure_levels
from packs.gate.figures.skins import skin_checks
from packs.model.content import Bundled
from packs.preview.kinds import reel_of
from packs.preview.reel import Options
from packs.review.diff import diff
from packs.review.explain import explain
from tests.packs.gate.figures.fixtures import profile_with, report_of
from tests.support.documents import content_of
from tests.support.figures import block, by_gore, skin


def encoded(samples, format="WAV", subtype=None, rate=16_000, channels=1):
    out = io.BytesIO()
    with soundfile.SoundFile(out, "w", rate, channels, subtype, format=format) as file:
        file.buffer_write(array("f", samples), "float32")
    return out.getvalue()


def tone(amplitude=0.1, seconds=0.1, **form):
    return encoded([amplitude * math.sin(math.tau * n / 16) for n in range(int(seconds * 16_000))], **form)


def sound(id="hop", event="jump", **p):
    return block(id, "cos.sound", event=event, file="zip", **p)


def check_of(file, *blocks, profile=None):
    return report_of(skin(*blocks), profile, assets={"zip": file}).check("skin-sounds")


def rules(file, *blocks, profile=None):
    return [finding.rule for finding in check_of(file, *blocks, profile=profile).findings]


def test_a_quiet_short_sound_passes_and_is_left_to_the_approvers_ear():
    report = report_of(skin(sound()), assets={"zip": tone()})
    assert report.passed
    assert report.warnings == []
    assert report.check("skin-sounds").rows == (
        {"block": "hop", "event": "jump", "lasts": "0.1s", "peak": "10%", "loudness": "7.1%"},
    )
    assert report.check("sounds-like-the-game").status == "not checked"


def test_a_silent_skin_has_no_check_of_sounds():
    assert not [check for check in report_of(skin()).checks if "sound" in check.name]


@pytest.mark.parametrize(
    ("format", "subtype"),
    [
        ("WAV", "PCM_U8"),
        ("WAV", "PCM_24"),
        ("WAV", "FLOAT"),
        ("WAV", "G721_32"),
        ("OGG", "VORBIS"),
        ("MP3", None),
    ],
)
def test_every_format_has_the_levels_of_its_samples(format, subtype):
    levels = measure_levels(tone(0.4, 0.3, format=format, subtype=subtype))
    assert levels.peak == pytest.approx(4000, rel=0.15)
    assert levels.loudness == pytest.approx(4000 / math.sqrt(2), rel=0.1)


@pytest.mark.parametrize(
    "file",
    [
        tone(0.3),
        encoded([0, 0.9, 0] + [0] * 1600),
        encoded([0] * 3000 + [0.2, -0.2] * 400),
        tone(8, subtype="FLOAT"),
    ],
    ids=["steady", "one click", "a bang after silence", "past full scale"],
)
def test_a_loud_sound_is_told_the_highest_volume_that_passes(file):
    (finding,) = check_of(file, sound()).findings
    assert (finding.rule, finding.path) == ("skin-sound-too-loud", "/blocks/1/p/volume")
    volume = float(re.search(r"to ([\d.]+),", finding.hint)[1])
    assert rules(file, sound(volume=str(volume))) == []
    assert rules(file, sound(volume=f"{volume + 0.01:.2f}")) == ["skin-sound-too-loud"]


@pytest.mark.parametrize("sample", [math.nan, math.inf])
def test_a_sample_that_is_no_number_is_too_loud(sample):
    assert rules(encoded([0, sample, 0], subtype="FLOAT"), sound()) == ["skin-sound-too-loud"]


def test_the_sounds_of_one_event_add_up():
    assert rules(tone(), sound(), sound("again")) == ["skin-sound-too-loud"] * 2
    assert rules(tone(), sound(), sound("again", "land")) == []


@pytest.mark.parametrize("volume", [{"expr": "0.1 + streak", "else": "0.1"}, by_gore("0.1", "0.1", "1")])
def test_a_volume_counts_at_its_highest(volume):
    assert rules(tone(0.3), sound(volume=volume)) == ["skin-sound-too-loud"]


def test_a_sound_that_leaves_too_little_quiet_is_told_the_longest_duration_that_passes():
    file = tone(seconds=0.6)
    (finding,) = check_of(file, sound(event="attack")).findings
    assert (finding.rule, finding.hint[-6:]) == ("skin-sound-too-frequent", '"10t".')
    assert rules(file, sound(event="attack", duration="11t")) == ["skin-sound-too-frequent"]
    shortened = check_of(file, sound(event="attack", duration="10t"))
    assert (shortened.status, [each.rule for each in shortened.warnings]) == ("pass", ["skin-sound-cut-off"])
    assert rules(file, sound(event="kill", duration="1s")) == []


def test_clicks_on_every_event_start_too_often():
    clicks = [sound(event, event) for event in ("jump", "land", "attack")]
    assert rules(tone(seconds=0.01), *clicks) == ["skin-sound-too-frequent"]
    assert rules(tone(seconds=0.01), *clicks[1:]) == []


@pytest.mark.parametrize(
    ("file", "p", "rule"),
    [
        (tone(seconds=1.01), {}, "skin-sound-too-long"),
        (tone(channels=2), {}, "skin-sound-format"),
        (tone(rate=192_000), {}, "skin-sound-format"),
        (tone(), {"range": "10.1m"}, "skin-sound-too-far"),
    ],
    ids=["long", "stereo", "oversampled", "far"],
)
def test_each_other_limit(file, p, rule):
    assert rules(file, sound(**p)) == [rule]


def test_every_platforms_file_is_measured_and_none_may_be_bundled():
    content = content_of(skin(sound()), assets={"zip": tone()})
    quiet = content.asset("zip")
    bundle = Bundled(hash="", data=b"", address="zip.wav", class_name="AudioClip", unity_version="")
    for other, rule in (
        (replace(quiet, data=tone(0.3)), "skin-sound-too-loud"),
        (replace(quiet, bundled=bundle), "skin-sound-format"),
    ):
        checks = skin_checks(
            replace(content, assets={"zip": {"android": quiet, "ios": other}}), formulas=True
        )
        assert [finding.rule for check in checks for finding in check.findings] == [rule]


def test_a_games_profile_sets_the_limits():
    profile = profile_with(lambda source, _: source["limits"].update(skinSound={"loudness": 2500}))
    assert rules(tone(0.3), sound(), profile=profile) == []


def test_a_games_own_block_that_lowers_the_music_is_shown_to_the_approver():
    profile = profile_with(lambda _, blocks: blocks["snd.duck"]["kinds"].append("skin"))
    (warning,) = report_of(skin(block("hush", "snd.duck")), profile).check("skin-sounds").warnings
    assert (warning.rule, "lowers the music" in warning.found) == ("skin-sound-unbounded", True)


def test_explain_and_diff_tell_of_the_sound():
    before = content_of(skin(sound()), assets={"zip": tone()})
    after = content_of(skin(sound(event="kill")), assets={"zip": tone()})
    sentence = "hop (cos.sound) answers each jump, lasts 0.25s, plays the file zip and is heard within 8m."
    assert any(sentence in section.lines for section in explain(before).sections)
    assert re.search(r"hop.*event.*jump.*kill", str(diff(before, after)))


def test_the_preview_names_the_sound_while_it_plays():
    reel = reel_of(content_of(skin(sound()), assets={"zip": tone()}), Options())
    # The wearer of a preview jumps at tick 12, and the sound lasts 15 ticks.
    assert ["'zip'" in repr(reel.scene(tick)) for tick in (11, 12, 26, 27)] == [False, True, True, False]
