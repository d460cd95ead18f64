import json
import re

from tests.packs.gate.figures.fixtures import faults, flashes, report_of, take
from tests.support.figures import block, film, key


def test_a_film_is_framed_on_every_tier_that_a_formula_tells_apart():
    camera = block("camera", "film.camera", width={"expr": "1m + tier * 3m", "else": "6m"})
    assert faults(film(camera)) == [("out-of-frame", "camera")]


def test_flashes_are_counted_on_screen_so_hurrying_can_break_the_limit_and_slow_motion_mend_it():
    def at_speed(source, speed):
        source["blocks"][0]["p"]["slow"] = [{"at": "0s", "duration": "2s", "speed": speed}]
        return faults(source)

    assert at_speed(flashes(25), 2) == [("too-many-flashes", "flash-3")]
    assert at_speed(flashes(15), 0.5) == []


def test_a_strobe_made_from_a_curve_is_caught():
    keys = [{"at": "0s", "value": 0}, {"at": "5t", "value": 1}]
    strobe = block("strobe", "curve", keys=keys, repeat="back-and-forth")
    grade = block("grade", "film.grade", amount={"expr": "curve(strobe)", "else": 0})
    assert faults(film(strobe, grade)) == [("too-many-flashes", "grade")]


def test_a_film_that_is_framed_only_while_formulas_are_on_fails():
    report = report_of(film(block("camera", "film.camera", width={"expr": "6m + time * 1m/s", "else": "1m"})))
    assert (report.check("framing").status, report.check("formulas-off").status) == ("pass", "fail")


def test_the_width_in_a_framing_hint_mends_it():
    def framed(width):
        return film(
            block("camera", "film.camera", width=width), take("victim", key("1s", x="-2m", lift="1m"))
        )

    (finding,) = report_of(framed("3m")).findings
    assert faults(framed(re.search(r'"(.*m)"', finding.hint)[1])) == []


def test_the_rows_in_an_arena_hint_mend_it_and_the_report_has_a_row_for_each():
    leap = take("killer", key("1s", lift="1m"))
    (finding,) = report_of(film(leap, without=["fit"])).findings
    rows = json.loads(f"[{re.search(r'{.*}', finding.hint)[0]}]")
    report = report_of(film(leap, block("fit", "film.fit", arenas=rows)))
    assert report.passed
    assert [(row["arena"], row["fits"]) for row in report.check("arenas").rows] == [
        ("open", True),
        ("room", True),
        ("corridor", False),
        ("ledge", True),
    ]
