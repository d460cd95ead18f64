"""A report's words: which clock a time is by, and the measure that made a check fail."""

import re

import pytest

from packs.base.units import parse_quantity
from packs.review.explain import explain
from tests.packs.gate.figures.fixtures import flashes, report_of, take
from tests.support.documents import content_of
from tests.support.figures import block, film, key, performance_of, skin, taunt

SLOW = block("clock", "film.clock", length="2s", slow=[{"at": "0s", "duration": "0.1s", "speed": 0.2}])
REACH = block("grip", "film.posefix", actor="killer", limb="handR", offset=["5m", "1m"], at="1s")


@pytest.mark.parametrize(
    "blocks",
    [
        [block("camera", "film.camera", width="4m"), take("victim", key("1s", x="-3m"))],
        [REACH],
        flashes(8)["blocks"][-4:],
    ],
)
def test_a_findings_moment_is_the_one_that_its_preview_flags_show(blocks):
    source = film(SLOW, *blocks)
    (finding,) = report_of(source).findings
    times = re.search(r"(\S+) of story time \(`preview --at (\S+) --gore low`\)", finding.found).groups()
    story, playing = (parse_quantity(each, "time") for each in times)
    assert playing == story + 24
    assert performance_of(source).playback.story_tick(playing) == story


def test_explain_and_the_gate_give_a_films_length_by_both_clocks():
    assert "2.4s long on screen (2s of story time" in explain(content_of(film(SLOW))).summary
    assert report_of(film(SLOW)).check("length").summary.startswith("2.4s on screen and 2s of story time")


def test_a_hurried_film_is_not_told_to_use_less_slow_motion():
    clock = block("clock", "film.clock", length="9s", slow=[{"at": "0s", "duration": "4s", "speed": 2}])
    (finding,) = report_of(film(clock)).findings
    assert finding.hint == "Take 1s off its length."


@pytest.mark.parametrize(
    ("name", "cause", "measure"),
    [
        ("skin-size", block("tail", "cos.ribbon", life="0.8s"), r"[\d.]+m"),
        ("skin-detail", block("jet", "cos.emitter", speed="4m/s", life="1s"), r"[\d.]+m"),
        ("fighter-visible", block("ghost", "mat.layers", layers=[{"colour": "#fff"}], opacity=0.5), r"\d+%"),
    ],
)
def test_a_failed_checks_summary_has_the_measure_that_failed(name, cause, measure):
    check = report_of(skin(cause)).check(name)
    (finding,) = check.findings
    for text in (finding.found, finding.allowed):
        assert re.search(measure, text)[0] in check.summary


def test_a_summary_that_takes_stock_gains_the_fault():
    assert "0 with the role killer" in report_of(film(without=["killer"])).check("cast").summary


def test_the_report_names_an_emoji_that_the_games_font_may_lack():
    check = report_of(taunt(block("say", "perf.words", text="Bravo 👏"))).check("glyphs")
    assert check.status == "not checked"
    assert "U+1F44F" in check.summary
