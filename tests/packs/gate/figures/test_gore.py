import pytest

from tests.packs.gate.figures.fixtures import faults, profile_with, report_of, take
from tests.support.figures import block, by_gore, film, key


def test_a_survivor_may_not_end_elsewhere_on_a_weak_phone():
    def on_good_phones(x):
        return film(take("killer", key("1s", x=x)), block("good", "cond", show=["move"], fromTier="high"))

    assert (faults(on_good_phones("1m")), faults(on_good_phones("0m"))) == (
        [("gore-online-state", "move")],
        [],
    )


def test_a_length_that_a_games_profile_lets_vary_by_gore_is_caught():
    profile = profile_with(lambda _, blocks: blocks["film.clock"]["params"][0].update(effect="look"))
    for extreme, found in (("2.1s", [("gore-length", "clock")]), ("2s", [])):
        assert (
            faults(film(block("clock", "film.clock", length=by_gore("2s", "2s", extreme))), profile) == found
        )


@pytest.mark.parametrize(
    ("red", "change"),
    [
        ({"colour": "#aa0000"}, {"colour": "#ff5000"}),
        ({"colour": "#c1121f", "shape": "dot", "gravity": 1}, {"shape": "heart"}),
        ({"colour": "#ff3030", "shape": "smoke"}, {"gravity": -0.2}),
        ({"colour": "#ffffff", "endColour": "#5c0a0a", "gravity": 1}, {"gravity": 0}),
        ({"colour": "#5c0a0a"}, {"colour": "#200000"}),
        ({"colour": "#dc143c"}, {"colour": by_gore("#ffb3d1", "#dc143c", "#dc143c")}),
        ({"colour": "#aa0000"}, {"count": by_gore(0, 9, 9)}),
    ],
)
def test_a_red_spray_is_blood_at_low_gore(red, change):
    assert faults(film(block("red", "fx.burst", on="victim", **red))) == [("blood-at-low", "red")]
    assert faults(film(block("red", "fx.burst", on="victim", **red | change))) == []
    assert faults(film(block("red", "fx.burst", "medium extreme", on="victim", **red))) == []


def test_other_effects_at_low_gore_are_left_to_a_reviewer_and_the_report_says_so():
    ribbon = block("ribbon", "fx.trail", "low", on="victim", colour="#aa0000")
    report = report_of(film(ribbon, block("late", "fx.burst", "extreme")))
    check = report.check("looks-like-blood")
    assert (report.passed, check.status) == (True, "not checked")
    assert check.summary.endswith("Its particles and trails: ribbon.")
