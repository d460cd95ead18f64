import re
from pathlib import Path

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.analysis.step_budget import Budget
from packs.gate.maps.checks import checks
from packs.gate.maps.reachability import check_reachability
from packs.gate.maps.routes import Routes
from packs.gate.run import run_gate
from tests.support.maps import BOTH_ENDS, FLOOR, block, broken, content, faults, ladder, ledge, solid, spawns

UNREACHABLE = ["spawn-unreachable"]
BOX = [solid("left", 5, 0, 5.5, 3), solid("right", 9.5, 0, 10, 3), solid("lid", 5, 3, 10, 3.5)]


def perch(top, **p):
    return [FLOOR, ledge("perch", 2, 6, top, **p), spawns((-8, 0), (4, top))]


def gap(width):
    return [solid("west", -14, -1, -5, 0), solid("east", width - 5, -1, 14, 0), spawns((-12, 0), (12, 0))]


@pytest.mark.parametrize("one_way", [True, False])
def test_a_ledge_10cm_too_high_is_named_and_a_ladder_mends_it(one_way):
    assert broken(*perch(3, oneWay=one_way)) == []
    (finding,) = faults(*perch(3.1, oneWay=one_way))
    assert (finding.rule, finding.path) == ("spawn-unreachable", "/blocks/2")
    assert "perch is 3.1m above floor, which is 0.1m higher" in finding.found
    x, y0, y1 = re.search(r"ladder at x (\S+) from y (\S+) to y (\S+m)", finding.hint).groups()
    assert broken(*perch(3.1, oneWay=one_way), ladder("ladder", x, y0, y1)) == []


@pytest.mark.parametrize("x", [1.5, 2, 4])
def test_a_ladder_works_beside_against_and_through_a_solid_ledge(x):
    assert broken(*perch(9, oneWay=False), ladder("ladder", x, 0, 9)) == []


@pytest.mark.parametrize(
    "way",
    [lambda top: ladder("way", 1.5, 0, top), lambda top: block("way", "mover", at=(0, 0), path=[(0, top)])],
    ids=["ladder", "lift"],
)
def test_the_steps_for_a_way_up_do_not_grow_as_the_square_of_its_height(way):
    def steps(top):
        layout = MapModel(content(*perch(top), way(top), frame=(-900, -8, 900, 1000)))
        assert check_reachability(Routes(build_graph(layout)), layout.spawns).status == "pass"
        return layout.budget.spent

    assert steps(900) < 5 * steps(300)


def test_a_far_ledge_is_reached_by_a_long_fall_from_a_ladder():
    def island(top):
        back = block("back", "portal", at=(21, 0), to=(-5, 0))
        blocks = [
            solid("floor", -10, -1, 0, 0),
            solid("island", 18, -1, 24, 0),
            back,
            spawns((-8, 0), (23, 0)),
        ]
        return broken(*blocks, ladder("ladder", 0, 0, top), frame=(-16, -8, 30, 70))

    assert (island(30), island(60)) == (UNREACHABLE, [])


def test_all_the_runs_of_a_gate_share_one_bound(monkeypatch):
    def rules(height, steps):
        monkeypatch.setattr("packs.gate.run.Budget", lambda: Budget(steps))
        spring = block("spring", "bumper", at=(0, 0), height=height)
        return [finding.rule for finding in run_gate(content(FLOOR, BOTH_ENDS, spring)).findings]

    once = Budget()
    list(
        checks(
            content(FLOOR, BOTH_ENDS, block("spring", "bumper", at=(0, 0))), (), formulas=True, budget=once
        )
    )
    assert rules(6, once.spent) == []
    assert rules({"expr": "6m + alive * 1mm", "else": "6m"}, once.spent * 3 // 2) == ["map-too-complex"]


def test_a_ladder_does_not_lead_through_a_thick_floor_or_from_out_of_reach():
    thick = [FLOOR, solid("slab", -7, 5, 9, 6.5), spawns((-8, 0), (4, 6.5))]
    assert broken(*thick, ladder("ladder", 1, 0, 6.5)) == UNREACHABLE
    assert broken(*perch(8), ladder("ladder", 1.5, 3.1, 8)) == UNREACHABLE
    assert broken(*perch(8), ladder("ladder", 1.5, 3, 8)) == []


def test_a_spawn_in_a_sealed_box_fails_until_a_wall_has_a_doorway():
    (finding,) = faults(FLOOR, *BOX, BOTH_ENDS)
    assert finding.rule == "spawn-unreachable"
    assert "spawns[1] on floor cannot be reached from spawns[0] and cannot reach it" in finding.found
    assert broken(FLOOR, solid("left", 5, 1.7, 5.5, 3), *BOX[1:], BOTH_ENDS) == UNREACHABLE
    assert broken(FLOOR, solid("left", 5, 1.8, 5.5, 3), *BOX[1:], BOTH_ENDS) == []


def test_a_one_way_lid_lets_fighters_in_and_out():
    steps = [ledge("lid", 5, 10, 3), solid("left", 5, 0, 5.5, 2.7), solid("right", 9.5, 0, 10, 2.7)]
    assert broken(FLOOR, *steps, BOTH_ENDS) == []


def test_a_gap_too_wide_fails_and_the_distance_in_its_hint_mends_it():
    assert broken(*gap(5.5)) == []
    (finding,) = faults(*gap(7))
    assert "the 7m gap" in finding.found
    closer = float(re.search(r"([\d.]+)m closer", finding.hint)[1])
    assert broken(*gap(7 - closer)) == []


def test_a_low_ceiling_shortens_a_jump():
    def ceiling(height):
        return solid("ceiling", -16, height, 16, 14)

    assert broken(*gap(4), ceiling(2)) == UNREACHABLE
    assert broken(*gap(4), ceiling(5)) == []


@pytest.mark.parametrize(("top", "rules"), [(3, []), (3.1, UNREACHABLE), (14, UNREACHABLE)])
def test_a_wall_is_passed_only_over_its_top(top, rules):
    assert broken(FLOOR, solid("wall", 0, 0, 0.05, top), BOTH_ENDS) == rules


def test_a_window_just_a_fighter_tall_can_be_jumped_through():
    def wall(lintel):
        return [FLOOR, solid("sill", 0, 0, 1, 2), solid("lintel", 0, lintel, 1, 14), BOTH_ENDS]

    assert broken(*wall(3.8)) == []
    assert broken(*wall(3.79)) == UNREACHABLE


def test_a_gentle_slope_is_walked_up_and_a_steep_one_is_not():
    def hill(foot):
        top = [solid("top", 6, 0, 10, 6), spawns((-8, 0), (8, 6))]
        return [FLOOR, block("hill", "terrain", kind="polygon", points=[(foot, 0), (6, 0), (6, 6)]), *top]

    assert broken(*hill(0)) == []
    assert broken(*hill(2)) == UNREACHABLE


def test_tiles_are_ground_and_a_strange_tile_is_named():
    rows = ["#....==....#", "#..........#", "#./##\\.....#", "############"]
    place = spawns((-4.5, 0), (0, 3))
    assert broken(block("grid", "tiles", at=(-6, -1), rows=rows), place) == []
    (finding,) = faults(block("grid", "tiles", at=(-6, -1), rows=["..x", *rows]), place)
    assert (finding.rule, finding.path) == ("unknown-tile", "/blocks/1/p/rows/0")


def pit(depth):
    banks = [solid("west", -10, -7, -1, 0), solid("east", 1, -7, 10, 0)]
    return [solid("bottom", -1, -7, 1, -depth), *banks, BOTH_ENDS]


def test_a_pit_must_let_a_fighter_out_or_kill_it():
    assert broken(*pit(3)) == []
    (finding,) = faults(*pit(3.1))
    assert (finding.rule, finding.path) == ("pit-traps", "/blocks/1")
    assert broken(*pit(6)[1:]) == []


@pytest.mark.parametrize(
    "remedy",
    [
        ladder("ladder", 0, -6, 0),
        block("lava", "liquid", -1, -6, 1, -5, kind="lava"),
        block("water", "liquid", -1, -6, 1, -1, kind="water"),
        block("spikes", "spikes", -1, -6, 1, -5.6, onFor="1s", offFor="3s"),
        block("spring", "bumper", at=(0, -6), height=7),
    ],
    ids=lambda remedy: remedy["id"],
)
def test_a_deep_pit_passes_with(remedy):
    assert broken(*pit(6), remedy) == []


def test_lava_under_a_pits_floor_does_not_excuse_it():
    assert broken(*pit(5), block("lava", "liquid", -1, -7, 1, -5, kind="lava")) == ["pit-traps"]


def test_a_steep_sided_cleft_is_a_pit():
    def cleft(depth):
        points = [(-10, 0), (-1.5, 0), (0, -depth), (1.5, 0), (10, 0), (10, -7), (-10, -7)]
        return block("ground", "terrain", kind="polygon", points=points)

    assert broken(cleft(5), BOTH_ENDS) == ["pit-traps"]
    assert broken(cleft(1.5), BOTH_ENDS) == []


def test_a_wall_too_thick_to_jump_is_named_and_not_the_floor_on_both_sides_of_it():
    (finding,) = faults(FLOOR, spawns((-8, 0), (8, 0)), solid("keep", -5, 0, 5, 14))
    assert (finding.rule, finding.path) == ("spawn-unreachable", "/blocks/3")
    assert "keep is in the way" in finding.found


def test_the_gap_in_the_manual_is_the_widest_that_the_gate_passes():
    manual = (Path(__file__).parents[4] / "docs/maps.md").read_text()
    width = float(re.search(r"clears a gap of ([\d.]+) m", manual)[1])
    assert broken(*gap(width)) == []
    assert broken(*gap(round(width + 0.1, 1))) == UNREACHABLE
