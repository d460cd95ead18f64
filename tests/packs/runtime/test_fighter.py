"""The controller: what each button does, and what each block does to a fighter. Positions are in millimetres."""

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.runtime.fighters.jump import level_reach
from packs.runtime.fighters.state import Mode
from tests.support.maps import FLOOR, block, content, ladder, ledge, solid, spawns
from tests.support.steering import played, ticks_of


def script_of(inputs, end):
    """`inputs` is like "0s right;1s none"."""
    commands = [":input:0:".join(step.split()) for step in inputs.split(";")]
    return ";".join([*commands, f"{end}:quit"])


def after(inputs, end, *blocks, at=(0, 0), floor=FLOOR, **keys):
    """Return the fighter who starts at a point and is steered until a time."""
    return played(content(floor, spawns(at), *blocks, **keys), script_of(inputs, end)).steered[0]


def path(inputs, end, *blocks, at=(0, 0), floor=FLOOR, **keys):
    """Return its position after each tick."""
    matches = ticks_of(content(floor, spawns(at), *blocks, **keys), script_of(inputs, end))
    return [(match.steered[0].x, match.steered[0].y) for match in matches]


def highest(*arguments, **keys):
    return max(y for _, y in path(*arguments, **keys))


@pytest.mark.parametrize(("buttons", "x"), [("right", 6000), ("left", -6000), ("left+right", 0), ("none", 0)])
def test_it_runs_at_the_profiles_speed(buttons, x):
    fighter = after(f"0s {buttons}", "1s")
    assert (fighter.x, fighter.y) == (x, 0)


def test_a_jump_is_as_high_and_as_long_as_the_formula_says():
    positions = path("0s right+jump", "1.5s")
    in_the_air = [x for x, y in positions if y > 0]
    assert max(y for _, y in positions) == 3000
    assert in_the_air[-1] == level_reach(MapModel(content()).fighter) == 5200


@pytest.mark.parametrize("rise", [0, 1.3, 2.2, 3, -1.1, -4, -6.5])
def test_the_analysis_and_the_controller_agree_on_the_widest_gap_within_5_cm(rise):
    def banks(gap):
        return solid("near", -9, -7, 0, 0), solid("far", gap / 1000, -7, 15, rise)

    def analysis_crosses(gap):
        graph = build_graph(MapModel(content(*banks(gap), spawns((-5, 0)))))
        return any(surface.block.id == "far" for surface in graph.reachable)

    def controller_crosses(gap):
        near, far = banks(gap)
        # It jumps with one millimetre of its heels on the ground.
        fighter = after("0s right+jump", "90t", far, floor=near, at=(0.249, 0))
        return fighter.mode == Mode.GROUND and fighter.support.id == "far"

    def widest(crosses):
        low, high = 1000, 9000
        while high - low > 5:
            middle = (low + high) // 2
            low, high = (middle, high) if crosses(middle) else (low, middle)
        return low

    assert abs(widest(analysis_crosses) - widest(controller_crosses)) <= 50
    if rise == 0:
        fighter = MapModel(content()).fighter
        # A jump starts with the fighter's heels on one edge, and ends with its toes on the other.
        assert abs(widest(controller_crosses) - (level_reach(fighter) + 2 * fighter.half_width)) <= 50


@pytest.mark.parametrize(("top", "reached"), [(3, True), (3.01, False)])
def test_the_analysis_and_the_controller_agree_on_the_highest_ledge(top, reached):
    shelf = ledge("shelf", -1, 1, top)
    graph = build_graph(MapModel(content(FLOOR, shelf, spawns((0, 0)))))
    assert any(surface.block.id == "shelf" for surface in graph.reachable) == reached
    assert (after("0s jump", "2s", shelf).y > 0) == reached


def test_holding_jump_jumps_once_and_a_press_just_before_landing_counts():
    assert after("0s jump", "70t").y == 0
    assert after("0s jump;10t none;50t jump", "70t").y > 2000
    assert after("0s jump;10t none;40t jump", "70t").y == 0


def test_a_jump_just_past_an_edge_counts_but_goes_no_further_than_one_from_the_edge():
    def flight(jump_at):
        positions = path(f"0s right;{jump_at}t right+jump", "70t", at=(9, 0), frame=(-30, -20, 30, 20))
        return max(y for _, y in positions), max(x for x, y in positions if y >= 0)

    on_time, late, too_late = flight(12), flight(15), flight(19)
    assert 2000 < late[0] < on_time[0] and late[1] <= on_time[1]
    assert too_late[0] == 0


@pytest.mark.parametrize(("height", "x"), [(0.3, 6000), (0.31, 1750)])
def test_it_walks_over_a_kerb_and_is_stopped_by_anything_higher(height, x):
    assert after("0s right", "1s", solid("kerb", 2, 0, 3, height)).x == x


def test_a_ceiling_ends_a_jump_and_so_does_the_top_of_the_frame():
    assert highest("0s jump", "1s", solid("roof", -2, 3, 2, 4)) == 1200
    fighter = after("0s jump", "1s", frame=(-16, -8, 16, 2.5))
    assert (fighter.y, fighter.deaths) == (0, 0)


@pytest.mark.parametrize("one_way", [False, True])
def test_it_keeps_to_a_slope_up_and_down(one_way):
    hill = block("hill", "terrain", kind="polygon", points=[(1, 0), (4, 3), (7, 0)], oneWay=one_way)
    matches = ticks_of(content(FLOOR, spawns((0, 0)), hill), "0s:input:0:right;90t:quit")
    states = [(match.steered[0].y, match.steered[0].mode) for match in matches]
    assert {mode for _, mode in states} == {Mode.GROUND}
    assert (max(states)[0], states[-1][0]) == (3000, 0)


def test_it_cannot_walk_up_or_stand_on_a_slope_that_is_too_steep():
    cliff = solid("cliff", 1, 0, 4, 9, slope="rising")
    assert highest("0s right", "1s", cliff) == 0
    assert after("0s right+jump;40t none", "3s", cliff).y == 0


@pytest.mark.parametrize("buttons", ["down", "down+jump"])
def test_down_drops_through_a_ledge_but_not_through_a_floor(buttons):
    assert after(f"0s {buttons}", "1s", ledge("shelf", -1, 1, 2), at=(0, 2)).y == 0


def test_it_climbs_a_ladder_stays_on_it_and_jumps_off():
    rungs = ladder("rungs", 0, 0, 8)
    assert after("0s up;1s none", "2s", rungs).y == 3000
    assert after("0s up", "4s", rungs).y == 8000
    assert after("0s up;1s down", "3s", rungs).mode == Mode.GROUND
    assert highest("0s up;1s jump", "2s", rungs) == 6000


@pytest.mark.parametrize(
    ("way", "thickness", "y"), [("ladder", 1, 5100), ("ladder", 1.1, 2200), ("rope", 0.5, 2200)]
)
def test_only_a_ladder_leads_through_a_thin_floor(way, thickness, y):
    blocks = solid("deck", -5, 4, 5, 4 + thickness), block("way", "traverse", kind=way, x=0, y0=0, y1=5.1)
    assert highest("0s up", "4s", *blocks) == y


def test_it_swims_with_the_current_and_leaps_from_the_surface():
    pool = block("pool", "liquid", -9, 0, 9, 5, kind="water", current="1m/s")
    swimmer = after("0s up", "4s", pool)
    assert (swimmer.mode, swimmer.x, swimmer.y) == (Mode.SWIM, 4000, 4100)
    assert highest("0s up;3s jump", "4s", pool) == 7100


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("to", [(4, 0), (-4, 0), (0, 4), (0, -4)])
def test_it_rides_a_mover(to, one_way):
    lift = block("lift", "mover", at=(0, 5), path=[to], repeat="once", oneWay=one_way)
    fighter = after("0s none", "3s", lift, at=(0, 5.3))
    assert (fighter.x, fighter.y) == (1000 * to[0], 5300 + 1000 * to[1])


def test_it_rides_a_wheel_and_tips_a_seesaw():
    wheel = block("wheel", "rotor", -4, 4.7, 4, 5, speed="10deg/s")
    rider = after("0s none", "2s", wheel, at=(3, 5))
    assert rider.support.id == "wheel" and 2600 < rider.x < 2900 and 5900 < rider.y < 6300
    assert after("0s none", "2s", block("plank", "piece", -4, 4.7, 4, 5, kind="seesaw"), at=(3, 5)).y < 4300


def test_a_moving_solid_pushes_it_and_crushes_it_against_a_wall():
    ram = block("ram", "piece", -3, 0, -2, 2, kind="path", path=[(6, 0)], repeat="once")
    assert after("0s none", "3.5s", ram).x == 4250
    crushed = after("0s none", "3s", ram, solid("wall", 3, 0, 4, 5))
    assert (crushed.deaths, crushed.killed_by) == (1, "ram")


def test_a_solid_that_comes_down_on_it_crushes_it():
    lid = block("lid", "piece", -3, 3, 3, 4, kind="path", path=[(0, -3)], repeat="once")
    assert after("0s none", "1.5s", lid).killed_by == "lid"


def test_a_belt_carries_it():
    assert after("0s none", "1s", block("belt", "belt", -5, 0, 5, 0.2), at=(0, 0.2)).x == 2000


def test_on_ice_it_is_slow_to_start_and_slides_on():
    rink = solid("rink", -10, -1, 10, 0, material="ice")
    assert after("0s right", "0.5s", floor=rink).x < 1500
    assert after("0s right;1s none", "2s", floor=rink).x > after("0s right", "1s", floor=rink).x + 1500


def test_fields_push_it_lift_it_and_change_its_jump():
    def field(**p):
        return block("field", "field", -9, 0, 9, 12, **p)

    assert after("0s none", "1s", field(pushX="-2m/s")).x == -2000
    assert after("0s none", "1s", field(pushY="5m/s")).y == 5000
    assert highest("0s jump", "3s", field(gravity="50%")) == 6000
    assert after("0s none", "2s", block("magnet", "hazard", kind="magnet", at=(2, 1))).x == 1900


def test_a_bumper_throws_it_to_its_height():
    assert highest("0s right;20t none", "1.5s", block("spring", "bumper", at=(2, 0), height=6)) == 6200


@pytest.mark.parametrize(("buttons", "x"), [("use", 7000), ("up", 7000), ("none", 0)])
def test_it_enters_a_portal_only_by_choice_and_once_a_press(buttons, x):
    portals = block("there", "portal", at=(0, 0), to=(7, 0)), block("back", "portal", at=(7, 0), to=(0, 0))
    assert after(f"0s {buttons}", "1s", *portals).x == x


def test_it_rides_a_zipline_to_its_end():
    cable = block("cable", "traverse", kind="zipline", from_=(-6, 6.5), to=(6, 3))
    fighter = after("0s use", "3s", cable, ledge("deck", -8, -6, 5), at=(-6, 5))
    assert (fighter.x, fighter.y) == (6000, 0)


def test_a_plate_feels_it_and_a_switch_needs_use():
    def is_on(trigger, inputs):
        return played(content(FLOOR, spawns((0, 0)), trigger), script_of(inputs, "1s")).world.by_id["it"].on

    assert is_on(block("it", "plate", at=(0, 0)), "0s none")
    switch = block("it", "switch", at=(0, 0))
    assert [is_on(switch, inputs) for inputs in ("0s none", "0s use", "0s use;9t none;20t use")] == [
        False,
        True,
        False,
    ]


def test_blows_break_a_wall_and_a_footstep_crumbles_a_plank():
    crate = block("crate", "prop", at=(2, 0), health=30)
    assert after("0s right", "1.5s", crate).x == 1250
    assert after("0s right+use", "1.5s", crate).x > 3000
    plank = block("plank", "piece", -1, 2, 1, 2.3, kind="crumble")
    assert [after("0s none", end, plank, at=(0, 2.3)).y for end in ("0.7s", "1.5s")] == [2300, 0]


def test_a_hazard_wounds_or_kills_it_and_it_respawns_at_its_spawn():
    fire = block("fire", "hazard", 2, 0, 8, 1, kind="damage", damage=25)
    assert after("0s right;30t none", "137t", fire).health == 50 * 60
    spikes = block("spikes", "spikes", 2, 0, 3, 0.4)
    dead = after("0s right;1s none", "1s", spikes)
    assert (dead.alive, dead.killed_by) == (False, "spikes")
    back = after("0s right;1s none", "2s", spikes)
    assert (back.alive, back.deaths, back.x, back.health) == (True, 1, 0, 100 * 60)


def test_it_dies_when_it_leaves_the_frame_and_the_match_counts_the_living():
    match = played(content(FLOOR, spawns((9, 0))), "0s:input:0:right;1.5s:quit")
    assert (match.steered[0].killed_by, match.world.inputs["alive"]) == ("frame", 3)
