import pytest

from packs.gate.run import run_gate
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
HIGH = [FLOOR, ledge("perch", 2, 6, 7), spawns((-8, 0), (4, 7))]
CHASM = [solid("west", -15, -1, -7, 0), solid("east", 7, -1, 15, 0), spawns((-12, 0), (12, 0))]


def switch(id="switch", x=-4, y=0, **p):
    return block(id, "switch", at=(x, y), **p)


def test_a_door_that_no_switch_can_open_is_a_wall():
    blocks = [FLOOR, *doorway(), BOTH_ENDS]
    (finding,) = faults(*blocks, switch())
    assert (finding.rule, finding.path) == ("spawn-unreachable", "/blocks/2")
    assert "no wire opens it" in finding.found
    assert broken(*blocks, switch(), wires=[("switch.on", "door.open")]) == []
    assert broken(FLOOR, *doorway(startsOpen=True), BOTH_ENDS) == []


def test_the_switch_must_be_within_reach():
    wired = {"wires": [("switch.pressed", "door.toggle")]}
    (finding,) = faults(FLOOR, *doorway(), BOTH_ENDS, switch(y=4.9), **wired)
    assert "nothing that a fighter can get to opens it" in finding.found
    assert broken(FLOOR, *doorway(), BOTH_ENDS, switch(y=4.7), **wired) == []


def test_a_switch_behind_another_door_counts_once_that_door_opens():
    rooms = [FLOOR, *doorway("first", -2), *doorway("second", 2), BOTH_ENDS, switch("inner", 0)]
    inner = [("inner.on", "second.open")]
    assert broken(*rooms, switch(), wires=[*inner, ("switch.on", "first.open")]) == []
    assert broken(*rooms, wires=[*inner, ("inner.on", "first.open")]) == UNREACHABLE


@pytest.mark.parametrize(("gate", "rules"), [("and", UNREACHABLE), ("or", [])])
def test_logic_that_can_never_be_true_opens_nothing(gate, rules):
    wires = [
        ("switch.on", "not.in"),
        ("switch.on", "both.in"),
        ("not.out", "both.in"),
        ("both.out", "door.open"),
    ]
    nodes = [node("not", "not"), node("both", gate)]
    assert broken(FLOOR, *doorway(), BOTH_ENDS, switch(), nodes=nodes, wires=wires) == rules


@pytest.mark.parametrize(("third", "rules"), [(6, UNREACHABLE), (-6, [])])
def test_a_plate_cannot_need_more_fighters_than_can_get_to_it(third, rules):
    blocks = [FLOOR, *doorway(), spawns((-8, 0), (8, 0), (third, 0))]
    plate = block("plate", "plate", at=(-4, 0), needs=2, hold="2s")
    assert broken(*blocks, plate, wires=[("plate.pressed", "door.open")]) == rules


def test_a_ladder_does_not_lead_through_a_locked_hatch():
    decks = [solid("west", -16, 5, -1, 5.3), solid("east", 1, 5, 16, 5.3), spawns((-8, 0), (8, 5.3))]
    hatch = block("hatch", "door", -1, 5, 1, 5.3, by=(2, 0))
    blocks = [FLOOR, *decks, hatch, ladder("ladder", 0, 0, 5.3), switch()]
    (finding,) = faults(*blocks)
    assert "hatch is shut, and no wire opens it" in finding.found
    assert broken(*blocks, wires=[("switch.on", "hatch.open")]) == []


@pytest.mark.parametrize(("repeat", "rules"), [("10s", UNREACHABLE), ("30s", [])])
def test_a_timeline_opens_a_door_if_it_gets_to_the_cue(repeat, rules):
    script = block("script", "timeline", cues=[{"at": "20s", "name": "go", "for": "5s"}], repeat=repeat)
    assert broken(FLOOR, *doorway(), BOTH_ENDS, script, wires=[("script.go", "door.open")]) == rules


def test_a_door_must_open_far_enough():
    blocks, wires = [FLOOR, BOTH_ENDS, switch()], [("switch.on", "door.open")]
    (finding,) = faults(*blocks, *doorway(by=(0, 1.7)), wires=wires)
    assert "even when it is open" in finding.found
    assert broken(*blocks, *doorway(by=(0, 1.8)), wires=wires) == []


def test_a_wall_that_can_be_broken_is_a_way_through():
    lintel = doorway()[1]
    assert broken(FLOOR, BOTH_ENDS, lintel, block("boards", "piece", 0, 0, 0.5, 2.5, kind="breakable")) == []
    assert broken(FLOOR, BOTH_ENDS, lintel, block("rock", "prop", at=(0.25, 0), height=2.5)) == UNREACHABLE


@pytest.mark.parametrize(
    ("type", "p", "change"),
    [
        ("mover", {"at": (0, 0.5), "path": [(0, 5)]}, {"path": [(0, 3)]}),
        ("mover", {"at": (0, 0.5), "path": [(0, 5)]}, {"startsOn": False}),
        ("mover", {"at": (0, 0.5), "path": [(0, 5)]}, {"repeat": "once"}),
        ("bumper", {"at": (0, 0), "height": 6.8}, {"height": 6.7}),
        ("portal", {"at": (0, 0), "to": (4, 8)}, {"to": (4, 6)}),
        ("portal", {"at": (0, 0), "to": (4, 8)}, {"startsOn": False}),
        ("field", {"x0": 0, "y0": 0, "x1": 2, "y1": 9, "gravity": "40%"}, {"gravity": "45%"}),
        ("field", {"x0": 0, "y0": 0, "x1": 2, "y1": 7, "pushY": "3m/s"}, {"y1": 6.9}),
        ("traverse", {"kind": "rope", "x": 0, "y0": 2, "y1": 6}, {"y0": 3.5}),
        ("rotor", {"x0": -4, "y0": 3.4, "x1": 4, "y1": 3.7}, {"speed": "0deg/s"}),
    ],
)
def test_each_way_up_works_and_its_near_twin_does_not(type, p, change):
    assert broken(*HIGH, block("way", type, **p)) == []
    assert broken(*HIGH, block("way", type, **p | change)) == UNREACHABLE


def test_a_lift_does_not_carry_a_fighter_through_a_ceiling():
    upstairs = [FLOOR, spawns((-8, 0), (-8, 7)), block("lift", "mover", at=(0, 0), path=[(0, 8)])]
    assert broken(*upstairs, solid("deck", -16, 6.8, 16, 7)) == UNREACHABLE
    assert broken(*upstairs, solid("deck", -16, 6.8, -1, 7)) == []


def test_stones_that_are_never_there_together_are_no_bridge():
    def stones(delay):
        times = {"solidFor": "1s", "goneFor": "5s"}
        return block("near", "phase", -3, -0.3, -2, 0, **times), block(
            "far", "phase", 2, -0.3, 3, 0, delay=delay, **times
        )

    assert broken(*CHASM, *stones("0s")) == []
    assert broken(*CHASM, *stones("3s")) == UNREACHABLE


def test_ferries_must_meet():
    def ferries(start, way):
        west = block("west-ferry", "mover", at=(-13, -0.3), width=1, path=[(10, 0)])
        return west, block("east-ferry", "mover", at=(start, -0.3), width=1, path=[(way, 0)])

    banks = [solid("west", -22, -1, -15, 0), solid("east", 15, -1, 22, 0), spawns((-20, 0), (20, 0))]
    assert broken(*banks, *ferries(13, -10), frame=(-24, -2, 24, 9)) == []
    (finding,) = faults(*banks, *ferries(3, 10), frame=(-24, -2, 24, 9))
    assert "never in place at the same time" in finding.found


def test_ziplines_go_one_way():
    east = block("east-line", "traverse", kind="zipline", from_=(-8, 4), to=(8, 2.5))
    west = block("west-line", "traverse", kind="zipline", from_=(8, 4), to=(-8, 2.5))
    assert broken(*CHASM, east) == UNREACHABLE
    assert broken(*CHASM, east, west) == []


def test_a_headwind_shortens_a_jump():
    banks = [solid("west", -15, -1, -2.5, 0), solid("east", 2.5, -1, 15, 0), spawns((-12, 0), (12, 0))]
    assert broken(*banks, block("wind", "field", -6, -2, 6, 8, pushX="3m/s")) == UNREACHABLE
    assert broken(*banks, block("wind", "field", -6, -2, 6, 8, pushX="0.2m/s")) == []


def test_heavy_gravity_lowers_a_jump():
    blocks = [FLOOR, ledge("perch", 2, 6, 2), spawns((-8, 0), (4, 2))]
    assert broken(*blocks, block("heavy", "field", -16, -1, 16, 9, gravity="160%")) == UNREACHABLE
    assert broken(*blocks, block("heavy", "field", -16, -1, 16, 9, gravity="150%")) == []


@pytest.mark.parametrize(("gravity", "widest"), [("30%", 17.5), ("100%", 5.5), ("300%", 2)])
def test_gravity_changes_how_far_a_jump_goes(gravity, widest):
    def banks(gap):
        ground = [solid("west", -15, -1, -gap / 2, 0), solid("east", gap / 2, -1, 15, 0)]
        return [*ground, spawns((-12, 0), (12, 0)), block("moon", "field", -16, -8, 16, 14, gravity=gravity)]

    assert (broken(*banks(widest)), broken(*banks(widest * 1.2))) == ([], UNREACHABLE)


@pytest.mark.parametrize("side", [-1, 1])
def test_winds_that_together_outrun_a_fighter_close_a_corridor(side):
    def corridor(second):
        fans = [
            block(f"fan-{n}", "field", -3 + n, -1, 3, 3, pushX=f"{side * push}m/s")
            for n, push in enumerate((4, second))
        ]
        return [FLOOR, BOTH_ENDS, solid("roof", -4, 2.5, 4, 14), *fans]

    (finding,) = faults(*corridor(2))
    assert "fan-0 pushes a fighter back" in finding.found
    assert broken(*corridor(1)) == []


def test_an_exit_must_have_room():
    def portal(to):
        return [FLOOR, BOTH_ENDS, solid("rock", 3, 0, 6, 2), block("portal", "portal", at=(0, 0), to=to)]

    assert broken(*portal((4, 1))) == broken(*portal((40, 1))) == ["exit-blocked"]
    assert broken(*portal((4, 2))) == []


@pytest.mark.parametrize(("fallback", "passed"), [("5m", False), ("7m", True)])
def test_a_map_that_passes_only_with_formulas_on_fails(fallback, passed):
    spring = block("spring", "bumper", at=(0, 0), height={"expr": "7m + alive * 0.1m", "else": fallback})
    report = run_gate(content(*HIGH, spring))
    assert report.check("reachability").status == "pass"
    assert report.passed == passed
    assert [finding.rule for finding in report.check("formulas-off").findings] == (
        [] if passed else UNREACHABLE
    )


def test_a_formula_counts_at_its_worst():
    spring = block("spring", "bumper", at=(0, 0), height={"expr": "alive * 2m", "else": "8m"})
    assert broken(*HIGH, spring) == UNREACHABLE


def test_a_lift_that_goes_once_is_a_way_only_if_it_can_be_called_back():
    lift = block("lift", "mover", at=(0, 0), path=[(0, 6.7)], repeat="once")
    assert broken(*HIGH, lift, switch()) == UNREACHABLE
    assert broken(*HIGH, lift, switch(), wires=[("switch.on", "lift.reverse")]) == []
    stuck_on = switch(y=11, startsOn=True)
    assert broken(*HIGH, lift, stuck_on, wires=[("switch.on", "lift.reverse")]) == UNREACHABLE


def test_the_second_beam_of_a_cross_is_solid():
    def objections(beams):
        return broken(FLOOR, BOTH_ENDS, block("it", "rotor", -7, 6.8, 7, 7.2, speed="0deg/s", beams=beams))

    assert (objections(1), objections(2)) == ([], UNREACHABLE)
