import pytest

from tests.maps import BOTH_ENDS, FLOOR, block, broken, faults, ledge, spawns

SUDDEN = ["hazard-without-warning"]
CYCLE = {"onFor": "1s", "offFor": "2s"}


@pytest.mark.parametrize(
    ("type", "p"),
    [
        ("laser", {"from": (0, 0), "to": (0, 6), **CYCLE}),
        ("laser", {"from": (0, 4), "to": (0, 6), "delay": "5s"}),
        ("spikes", {"x0": 0, "y0": 0, "x1": 1, "y1": 0.4, **CYCLE}),
        ("hazard", {"kind": "push", "x0": 0, "y0": 0, "x1": 1, "y1": 2, "pushX": "2m/s", **CYCLE}),
        ("crusher", {"x0": 0, "y0": 3, "x1": 1, "y1": 4, "by": (0, -3)}),
        ("dropper", {"at": (0, 8)}),
        ("level", {"kind": "lava", "x0": -16, "y0": -8, "x1": 16, "y1": -5, "to": -2}),
    ],
)
def test_a_hazard_that_turns_on_must_warn_for_36_ticks(type, p):
    (finding,) = faults(FLOOR, BOTH_ENDS, block("danger", type, **p, warn="35t"))
    assert (finding.rule, finding.path) == ("hazard-without-warning", "/blocks/3/p/warn")
    assert broken(FLOOR, BOTH_ENDS, block("danger", type, **p, warn="0.6s")) == []


def test_one_that_is_always_on_needs_no_warning_until_it_is_wired():
    blocks = [FLOOR, BOTH_ENDS, block("saw", "saw", at=(0, 5), warn="0s"), block("plate", "plate", at=(3, 0))]
    assert broken(*blocks) == []
    assert broken(*blocks, wires=[("plate.pressed", "saw.run")]) == SUDDEN


@pytest.mark.parametrize(("expr", "rules"), [("2s - time / 60", SUDDEN), ("max(0.6s, 2s - time / 60)", [])])
def test_a_warning_may_not_shrink_too_far_later_in_the_match(expr, rules):
    spikes = block("spikes", "spikes", 0, 0, 1, 0.4, warn={"expr": expr, "else": "1s"}, **CYCLE)
    assert broken(FLOOR, BOTH_ENDS, spikes) == rules


def test_a_beam_that_never_rests_is_a_wall():
    beam = {"from_": (0, 0), "to": (0, 14)}
    (finding,) = faults(FLOOR, BOTH_ENDS, block("beam", "laser", **beam))
    assert "beam is always deadly" in finding.found
    assert broken(FLOOR, BOTH_ENDS, block("beam", "laser", **beam, **CYCLE)) == []
    assert broken(FLOOR, BOTH_ENDS, block("beam", "laser", **beam, damage=20)) == []


@pytest.mark.parametrize(("edge", "rules"), [(3, ["spawn-unreachable"]), (2, [])])
def test_a_bed_of_spikes_must_be_short_enough_to_jump(edge, rules):
    assert broken(FLOOR, BOTH_ENDS, block("spikes", "spikes", -edge, 0, edge, 0.4)) == rules


def test_a_route_may_not_depend_on_a_hazard():
    high = [FLOOR, ledge("perch", 2, 6, 7), spawns((-8, 0), (4, 7))]
    assert broken(*high, block("fan", "hazard", 0, 0, 2, 8, kind="push", pushY="4m/s")) == ["needs-hazards"]
    assert broken(*high, block("draught", "field", 0, 0, 2, 8, pushY="4m/s")) == []
