"""A door is a way only if the fighter who opens it can get to it before it shuts."""

import re

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.analysis.navigation.timed_doors.fastest_run import FastestRun
from tests.support.maps import (
    BOTH_ENDS,
    FLOOR,
    block,
    broken,
    content,
    doorway,
    faults,
    ladder,
    ledge,
    node,
    solid,
    spawns,
)

UNREACHABLE = ["spawn-unreachable"]
HALL = [FLOOR, *doorway(x=4), BOTH_ENDS]
DIRECT = [("plate.pressed", "door.open")]


def plate(id="plate", x=-9, y=0, **p):
    """By default 12 m, or 2 s, from the hall's door."""
    return block(id, "plate", at=(x, y), **p)


def test_a_door_that_shuts_too_soon_is_named_and_the_time_in_its_hint_mends_it():
    (finding,) = faults(*HALL, plate(), wires=DIRECT)
    assert (finding.rule, finding.path) == ("spawn-unreachable", "/blocks/2")
    assert re.search(
        r"door shuts 0.13s after a fighter leaves plate, .* takes at least (1.9\d*|2)s", finding.found
    )
    more = re.match(r'Add (\d+s) to the "hold" of plate', finding.hint)[1]
    assert broken(*HALL, plate(hold=more), wires=DIRECT) == []


@pytest.mark.parametrize(("hold", "rules"), [("1.7s", UNREACHABLE), ("1.9s", [])])
@pytest.mark.parametrize(
    ("type", "p", "port"),
    [
        ("plate", {"at": (-9, 0)}, "pressed"),
        ("switch", {"at": (-8.7, 0), "action": "button"}, "on"),
        ("zone", {"x0": -10, "y0": 0, "x1": -8.4, "y1": 2}, "inside"),
    ],
)
def test_the_hold_must_outlast_the_run(type, p, port, hold, rules):
    assert broken(*HALL, block("it", type, hold=hold, **p), wires=[(f"it.{port}", "door.open")]) == rules


def timer(time):
    wires = [("plate.down", "clock.start"), ("clock.running", "door.open")]
    return [], [node("clock", "timer", duration=time)], wires


def lag(time):
    return [], [node("clock", "lag", by=time)], [("plate.pressed", "clock.in"), ("clock.out", "door.open")]


def latch(time):
    wires = [("plate.down", "keep.set"), ("plate.down", "clock.in"), ("clock.out", "keep.reset")]
    return [], [node("keep", "latch"), node("clock", "delay", by=time)], [*wires, ("keep.on", "door.open")]


def machine(time):
    ways = [{"from": "shut", "to": "open", "on": "go"}, {"from": "open", "to": "shut", "after": time}]
    nodes = [node("clock", "machine", states=["shut", "open"], transitions=ways)]
    return [], nodes, [("plate.down", "clock.go"), ("clock.open", "door.open")]


def event(time):
    wires = [("plate.down", "clock.trigger"), ("clock.active", "door.open")]
    return [block("clock", "event", lasts=time, warn="0s")], [], wires


@pytest.mark.parametrize("logic", [timer, lag, latch, machine, event])
def test_time_is_followed_through(logic):
    def found(time):
        blocks, nodes, wires = logic(time)
        return faults(*HALL, plate(), *blocks, nodes=nodes, wires=wires)

    (finding,) = found("1s")
    assert re.match(r'Add 2s to the "\w+" of clock', finding.hint)
    assert found("2s") == []


def test_a_latch_that_nothing_resets_keeps_a_door_open():
    wires = [("plate.down", "keep.set"), ("keep.on", "door.open")]
    assert broken(*HALL, plate(), nodes=[node("keep", "latch")], wires=wires) == []


@pytest.mark.parametrize(("gate", "rules"), [("and", UNREACHABLE), ("or", [])])
def test_of_a_far_plate_and_a_near_one(gate, rules):
    wires = [("plate.pressed", "join.in"), ("near.pressed", "join.in"), ("join.out", "door.open")]
    assert broken(*HALL, plate(), plate("near", 3), nodes=[node("join", gate)], wires=wires) == rules


def test_a_plate_that_lies_behind_the_door_or_out_of_reach_does_not_hold_it():
    rooms = [FLOOR, *doorway(), *doorway("arch", 4, startsOpen=True), ledge("perch", 5, 9, 2), BOTH_ENDS]
    wires = [*DIRECT, ("other.pressed", "door.open")]
    assert broken(*rooms, plate(), plate("other", -1, 9, hold="9s"), wires=wires) == UNREACHABLE
    lock = [FLOOR, *doorway(), *doorway("inner", 4), BOTH_ENDS, plate(), plate("other", 2, hold="9s")]
    wires.append(("other.pressed", "inner.open"))
    assert broken(*lock, wires=wires) == UNREACHABLE
    assert broken(*lock[:-2], plate(hold="2s"), lock[-1], wires=wires) == []


def test_a_door_that_opens_for_whoever_comes_near_is_a_way():
    assert broken(*HALL, block("eye", "zone", 3.9, 0, 4.6, 2), wires=[("eye.inside", "door.open")]) == []


@pytest.mark.parametrize(("time", "rules"), [("5s", UNREACHABLE), ("8s", [])])
def test_a_slow_door_is_a_way_until_it_is_down_to_head_height(time, rules):
    assert broken(FLOOR, *doorway(x=4, time=time), BOTH_ENDS, plate(), wires=DIRECT) == rules


def test_a_hold_that_is_a_formula_counts_at_its_shortest():
    def hold(floor):
        return plate(hold={"expr": f"max(9s - time * 0.1, {floor})", "else": "9s"})

    assert (broken(*HALL, hold("1s"), wires=DIRECT), broken(*HALL, hold("2s"), wires=DIRECT)) == (
        UNREACHABLE,
        [],
    )


@pytest.mark.parametrize(("one_way", "rules"), [(False, UNREACHABLE), (True, [])])
def test_the_run_goes_round_what_is_solid(one_way, rules):
    upstairs = [solid("deck", -8, 2.6, 4, 3, oneWay=one_way), plate(x=3, y=3, hold="2s")]
    assert broken(*HALL, *upstairs, wires=DIRECT) == rules


@pytest.mark.parametrize(("hold", "rules"), [("0s", UNREACHABLE), ("2s", [])])
@pytest.mark.parametrize(
    ("way", "port"),
    [
        (block("way", "portal", at=(0, 0), to=(4, 8)), "run"),
        (block("way", "field", 0, 0, 2, 7, pushY="3m/s"), "run"),
        (block("way", "door", 0, -0.3, 2, 0, by=(0, 6)), "open"),
    ],
    ids=["portal", "updraft", "lift"],
)
def test_other_ways_lapse_as_doors_do(way, port, hold, rules):
    high = [FLOOR, ledge("perch", 2, 6, 7), spawns((-7, 0), (4, 7))]
    assert broken(*high, way, plate(hold=hold), wires=[("plate.pressed", f"way.{port}")]) == rules


@pytest.mark.parametrize(("hold", "rules"), [("0.9s", UNREACHABLE), ("1.3s", [])])
def test_a_hazard_that_a_plate_turns_off_must_stay_off_or_warn_until_a_fighter_is_there(hold, rules):
    laser = [block("laser", "laser", from_=(4, 0), to=(4, 14)), plate(hold=hold)]
    wires = [("plate.pressed", "off.in"), ("off.out", "laser.run")]
    found = faults(FLOOR, BOTH_ENDS, *laser, nodes=[node("off", "not")], wires=wires)
    assert [finding.rule for finding in found] == rules
    assert all("laser comes back on 1.7s after" in finding.found for finding in found)


@pytest.mark.parametrize(
    ("clock", "port"),
    [
        (
            lambda time: block(
                "clock", "timeline", cues=[{"at": "2s", "name": "go", "for": time}], repeat="20s"
            ),
            "go",
        ),
        (lambda time: block("clock", "event", every="20s", lasts=time), "active"),
    ],
    ids=["cue", "event"],
)
def test_a_cue_must_last_until_its_door_is_up(clock, port):
    def found(time):
        return faults(
            FLOOR, *doorway(time="5s"), BOTH_ENDS, clock(time), wires=[(f"clock.{port}", "door.open")]
        )

    (finding,) = found("3.5s")
    assert "clock opens door for 3.5s, and it takes 3.6s" in finding.found
    assert found("3.7s") == []


def cellar():
    """Under a hatch in the floor."""
    banks = [solid("west", -10, -7, -1, 0), solid("east", 1, -7, 10, 0), solid("bottom", -1, -7, 1, -6)]
    return [*banks, block("door", "door", -1, -0.3, 1, 0, by=(2, 0)), BOTH_ENDS, plate(x=-9.3)]


def test_a_trapdoor_that_one_fighter_opens_under_another_still_leads_to_its_pit():
    assert broken(*cellar(), wires=DIRECT) == ["pit-traps"]
    assert broken(*cellar(), ladder("ladder", 0, -6, 0), wires=DIRECT) == []


@pytest.mark.parametrize(("hold", "rules"), [("0s", ["pit-traps"]), ("2s", [])])
def test_a_pit_whose_door_shuts_too_soon_is_a_trap(hold, rules):
    pit = [solid("bottom", -10, -7, 10, -6), solid("wall", -10, -6, -9.5, -1), solid("west", -10, -1, -2, 0)]
    out = [
        block("door", "door", 4, -6, 4.5, -3.5),
        solid("east", 0, -3.5, 8, 0),
        ladder("ladder", 8.5, -6, 0),
    ]
    blocks = [*pit, *out, solid("end", 9.5, -6, 10, 0), spawns((-8, 0), (6, 0))]
    found = broken(*blocks, plate(x=-7, y=-6, hold=hold), solid("sill", 3, -6, 4, -5.9), wires=DIRECT)
    assert found == rules


def test_a_race_leaves_a_long_ledge_by_its_nearer_end():
    def ticks(side):
        deck = solid("deck", -7, 2.6, 7, 3)
        goal = block("goal", "switch", at=(9.5 * side, 0))
        layout = MapModel(content(FLOOR, deck, BOTH_ENDS, plate(x=6 * side, y=3), goal))
        graph = build_graph(layout)
        return FastestRun(graph.link_finder, graph.ways).ticks_between(*layout.having("sensor"))

    assert max(ticks(-1), ticks(1)) < 45
