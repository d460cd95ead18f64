import json

import pytest

from packs.gate.maps.checks import checks
from tests.support.maps import BOTH_ENDS, FLOOR, block, broken, content, faults, ledge, solid, spawns

RAMP = solid("ramp", 0, 0, 4, 2, slope="rising")
CLIFF = solid("cliff", 0, 0, 1, 2, slope="rising")
SAW = block("saw", "saw", at=(-2, 0.5), path=[(6, 0)], radius=0.2)


@pytest.mark.parametrize(
    ("rule", "others", "wrong", "right"),
    [
        ("spawn-not-on-ground", [], (8, 0.2), (8, 0.1)),
        ("spawn-not-on-ground", [], (10.4, 0), (10, 0)),
        ("spawn-not-on-ground", [], (10.01, 0), (10, 0)),
        (
            "spawn-not-on-ground",
            [solid("pole", 4, 0, 4.24, 2), solid("post", 7, 0, 7.25, 2)],
            (4.12, 2),
            (7.12, 2),
        ),
        ("spawn-not-on-ground", [RAMP], (4.2, 2), (4, 2)),
        ("spawn-not-on-ground", [ledge("ledge", 6, 9, 2)], (8, 1.8), (8, 2)),
        ("spawn-not-on-ground", [RAMP], (2, 1.5), (2, 1)),
        ("spawn-not-on-ground", [block("lift", "mover", at=(4, 1), path=[(0, 3)])], (4, 1.3), (4, 0)),
        ("spawn-not-on-ground", [block("plank", "piece", 6, 1.9, 9, 2, kind="crumble")], (8, 2), (8, 0)),
        ("spawn-in-solid", [], (8, -0.1), (8, 0)),
        ("spawn-in-solid", [RAMP], (2, 0.5), (2, 1)),
        ("spawn-in-solid", [solid("post", 5, 0, 6, 2)], (6.2, 0), (6.25, 0)),
        ("spawn-in-solid", [solid("beam", 5, 1.7, 6, 2), solid("lintel", 7, 1.8, 8, 2)], (5.5, 0), (7.5, 0)),
        ("spawn-in-solid", [block("crate", "prop", at=(5, 0), health=10)], (5, 0), (6, 0)),
        ("spawn-outside-frame", [solid("pier", 10, -1, 20, 0)], (16, 0), (15.9, 0)),
        ("spawn-in-hazard", [block("spikes", "spikes", 4, 0, 6, 0.4, onFor="1s")], (6.2, 0), (6.3, 0)),
        ("spawn-in-hazard", [SAW], (0.25, 0), (4.5, 0)),
        ("spawn-in-hazard", [block("rocks", "dropper", at=(5, 9))], (5, 0), (6, 0)),
        ("spawn-in-hazard", [block("press", "crusher", 4, 4, 6, 5, by=(0, -4))], (5, 0), (7, 0)),
        ("spawns-overlap", [], (-7.6, 0), (-7.5, 0)),
    ],
)
def test_a_misplaced_spawn_fails_and_its_twin_passes(rule, others, wrong, right):
    (finding,) = faults(FLOOR, spawns((-8, 0), wrong), *others)
    assert (finding.rule, finding.path) == (rule, "/blocks/2/p/points/1")
    assert broken(FLOOR, spawns((-8, 0), right), *others) == []


def test_a_slope_too_steep_to_stand_on_is_not_ground():
    assert broken(FLOOR, CLIFF, spawns((-8, 0), (0.5, 1.3))) == ["spawn-not-on-ground"]


def test_one_spawn_is_too_few_and_so_is_none():
    assert broken(FLOOR, spawns((0, 0))) == ["too-few-spawns"]
    (finding,) = faults(FLOOR)
    assert "map.spawns" in finding.hint


@pytest.mark.parametrize("point", [(8, 3), (8, -0.5), (13, 0), (2, 0.2)])
def test_the_spot_that_a_hint_names_passes(point):
    (finding,) = faults(FLOOR, RAMP, spawns((-8, 0), point))
    spot = json.loads(finding.hint[finding.hint.index("[") : finding.hint.index("]") + 1])
    assert broken(FLOOR, RAMP, spawns((-8, 0), spot)) == []


def test_lava_may_rise_over_a_spawn_but_not_as_the_match_opens():
    def lava(delay):
        return block("lava", "level", -16, -8, 16, -1, kind="lava", to=2, speed="1m/s", delay=delay)

    assert broken(FLOOR, BOTH_ENDS, lava("3s")) == ["spawn-in-hazard"] * 2
    assert broken(FLOOR, BOTH_ENDS, lava("4s")) == []


def test_thin_posts_are_no_footing_but_thin_planks_side_by_side_are():
    posts = solid("a", -1.01, -1, -0.99, 0), solid("b", 0.99, -1, 1.01, 0)
    first, second = faults(*posts, spawns((-1, 0), (1, 0)))
    assert first.rule == second.rule == "spawn-not-on-ground"
    assert "only 0.02m of ground" in first.found and "[" not in first.hint
    planks = [solid(f"plank-{n}", n / 10, -1, (n + 1) / 10, 0) for n in range(20)]
    assert broken(*planks, spawns((0.5, 0), (1.5, 0))) == []


@pytest.mark.parametrize(
    ("others", "ground"),
    [
        ([], "20m"),
        ([RAMP], "20m"),
        ([solid("wall", 0, 0, 1, 2)], "20m"),
        ([ledge("ledge", 0, 3, 2)], "23m"),
        ([solid("pier", 9, -1, 30, 0)], "26m"),
    ],
)
def test_the_report_counts_the_ground_itself_and_no_overhang(others, ground):
    report = {check.name: check for check in checks(content(FLOOR, BOTH_ENDS, *others), (), formulas=True)}
    assert report["reachable-ground"].summary.endswith(f"100% of the ground: {ground} of it.")


@pytest.mark.parametrize(
    ("type", "p", "change"),
    [
        ("mover", {"at": (8, 5), "path": [(0, -4.5)], "oneWay": False}, {"oneWay": True}),
        ("mover", {"at": (8, 5), "path": [(0, -4.5)], "oneWay": False}, {"path": [(0, -2.5)]}),
        ("rotor", {"x0": 5, "y0": 3.9, "x1": 11, "y1": 4.1}, {"y0": 4.9, "y1": 5.1}),
    ],
)
def test_no_solid_may_move_through_a_spawn(type, p, change):
    (finding,) = faults(FLOOR, BOTH_ENDS, block("it", type, **p))
    assert (finding.rule, "it moves through a fighter" in finding.found) == ("spawn-in-solid", True)
    assert broken(FLOOR, BOTH_ENDS, block("it", type, **p | change)) == []


@pytest.mark.parametrize(
    "thrower",
    [
        lambda x: block("it", "bumper", at=(x, 0)),
        lambda x: block("it", "field", x - 0.6, 0, x + 0.6, 5, pushY="5m/s"),
    ],
    ids=["bumper", "updraft"],
)
def test_nothing_may_carry_a_fighter_off_its_spawn(thrower):
    assert broken(FLOOR, BOTH_ENDS, thrower(8)) == ["spawn-not-on-ground"]
    assert broken(FLOOR, BOTH_ENDS, thrower(7)) == []


def test_a_spawn_needs_the_fighters_head_in_the_frame():
    assert broken(FLOOR, BOTH_ENDS, frame=(-16, -8, 16, 1.7)) == ["spawn-outside-frame"] * 2
    assert broken(FLOOR, BOTH_ENDS, frame=(-16, -8, 16, 1.8)) == []
