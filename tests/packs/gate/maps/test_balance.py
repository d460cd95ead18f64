import pytest

from packs.gate.maps.contrast import contrast_ratio
from tests.support.maps import BOTH_ENDS, FLOOR, block, broken, faults, ladder, ledge, solid, spawns

WIDE = {"frame": (-50, -8, 50, 14)}
PLAIN = solid("plain", -45, -1, 45, 0)


def test_a_spawn_far_from_all_the_others_is_unfair():
    (finding,) = faults(PLAIN, spawns((-40, 0), (-36, 0), (40, 0)), **WIDE)
    assert (finding.rule, finding.path) == ("spawns-unfair", "/blocks/2/p/points/2")
    assert broken(PLAIN, spawns((-40, 0), (-36, 0), (36, 0), (40, 0)), **WIDE) == []


@pytest.mark.parametrize(("x", "rules"), [(-30, ["spawns-unfair"]), (-5, [])])
def test_a_weapon_at_one_spawns_feet_is_unfair(x, rules):
    weapon = block("weapon", "spawner", at=(x, 0), items=["builtin:axe"])
    assert broken(PLAIN, spawns((-35, 0), (35, 0)), weapon, **WIDE) == rules


def test_a_long_climb_is_fair_when_the_way_down_is_quick():
    tower = [ledge("top", -2, 2, 30), ladder("ladder", 0, 0, 30), spawns((-8, 0), (1, 30))]
    assert broken(FLOOR, *tower, frame=(-16, -8, 16, 40)) == []


def test_most_of_the_ground_must_be_within_reach():
    shelves = [ledge("shelf", -15, 15, 8), FLOOR, BOTH_ENDS]
    (finding,) = faults(*shelves)
    assert (finding.rule, finding.path) == ("ground-unreachable", "/blocks/1")
    assert "add a ladder at x 0m from y 0m to y 8m" in finding.hint
    assert broken(*shelves, ladder("ladder", 0, 0, 8)) == []


def test_the_roof_of_a_closed_room_is_not_ground():
    walls = [solid("west", -11, -1, -10, 8), solid("east", 10, -1, 11, 8), solid("roof", -11, 8, 11, 9)]
    assert broken(FLOOR, *walls, BOTH_ENDS) == []


@pytest.mark.parametrize("colour", ["#30343c", "#ffffff10"])
def test_a_solid_must_stand_out_from_the_sky(colour):
    night = block("look", "look", theme="night", sky="#202430", horizon="#202430", skyline="none")
    (finding,) = faults(solid("floor", -10, -1, 10, 0, colour=colour), BOTH_ENDS, night)
    assert (finding.rule, finding.path) == ("low-contrast", "/blocks/1/p/colour")
    assert broken(solid("floor", -10, -1, 10, 0, colour=finding.hint.split('"')[1]), BOTH_ENDS, night) == []


@pytest.mark.parametrize(
    ("colour", "ratio"), [("#000000", 21), ("#767676", 4.54), ("#ff0000", 3.99), ("#ffffff", 1)]
)
def test_contrast_is_wcags(colour, ratio):
    assert contrast_ratio(colour, "#ffffff") / 10_000 == pytest.approx(ratio, abs=0.01)
