import copy

import pytest

from packs.engine.loading import builtin_profile, profile_from_json
from packs.gate.run import run_gate
from tests.support.documents import content_of
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block, broken, faults, ledge, solid, spawns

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


@pytest.mark.parametrize(
    ("type", "p", "change", "why"),
    [
        ("hazard", {"kind": "damage", "damage": 60}, {"damage": 50}, "before it can run through"),
        ("liquid", {"kind": "acid", "damage": 60}, {"y1": 0.5}, "before it can run through"),
        ("spikes", {"onFor": "1s", "offFor": "1.6s"}, {"offFor": "1.8s"}, "before it can run through"),
        (
            "spikes",
            {"onFor": "2s", "offFor": "1s", "damage": 200},
            {"damage": 100},
            "before it can run through",
        ),
        ("hazard", {"kind": "kill", "delay": "2s"}, {"delay": "60s"}, "always deadly"),
        (
            "level",
            {"kind": "lava", "y0": -3, "y1": -2, "to": "1m", "speed": "2m/s", "delay": "1s"},
            {"delay": "30s"},
            "still opening",
        ),
    ],
)
def test_a_hazard_that_nobody_can_get_past_closes_a_corridor(type, p, change, why):
    def corridor(**p):
        hazard = block("it", type, **{"x0": -5, "y0": 0, "x1": 5, "y1": 2.5} | p)
        return [FLOOR, BOTH_ENDS, solid("roof", -5, 2.5, 5, 14), hazard]

    (finding,) = faults(*corridor(**p))
    assert (finding.rule, finding.path, why in finding.found) == ("spawn-unreachable", "/blocks/4", True)
    assert broken(*corridor(**p | change)) == []


@pytest.mark.parametrize(("shortest", "passes"), [(10000, False), (5000, False), (4000, True)])
def test_a_fighter_who_can_hop_gets_over_a_gap_under_spikes(shortest, passes):
    source = copy.deepcopy(builtin_profile().source)
    source["fighter"]["shortestJump"] = shortest
    banks = [solid("west", -10, -1, -1.5, 0), solid("east", 1.5, -1, 10, 0)]
    cave = arena(*banks, BOTH_ENDS, block("spikes", "spikes", -7, 3.1, 7, 14))
    assert run_gate(content_of(cave, profile_from_json(source))).passed == passes


@pytest.mark.parametrize(
    "part",
    [
        block("it", "saw", at=(-2, 1), radius=1, path=[(4, 0)]),
        block("it", "mover", at=(-2, 0), width=1, height=2, oneWay=False, path=[(4, 0)]),
    ],
    ids=["saw", "solid"],
)
def test_what_fills_a_tunnel_all_along_its_track_is_passed_only_at_an_alcove(part):
    def tunnel(alcove):
        roofs = [solid("west", -5, 2, 1, 14), solid("over", 1, alcove, 2, 14), solid("east", 2, 2, 5, 14)]
        return [FLOOR, BOTH_ENDS, part, *roofs]

    (finding,) = faults(*tunnel(3.7))
    assert "it fills the tunnel" in finding.found
    assert broken(*tunnel(3.9)) == []


@pytest.mark.parametrize(("lintel", "rules"), [(3, []), (2.8, ["spawn-unreachable"])])
def test_a_net_leads_through_a_gap_between_hazards(lintel, rules):
    banks = [solid("west", -15, -1, -7, 0), solid("east", 7, -1, 15, 0), spawns((-12, 0), (12, 0))]
    teeth = [block("upper", "spikes", -5, lintel, 5, 14), block("lower", "spikes", -5, -4, 5, 1.1)]
    assert broken(*banks, *teeth, block("net", "traverse", -7, -1, 7, 5, kind="net")) == rules


@pytest.mark.parametrize(("times", "rules"), [({}, ["exit-blocked"]), ({"onFor": "1s", "offFor": "1s"}, [])])
def test_a_zipline_may_not_run_through_a_laser_that_is_always_on(times, rules):
    line = block("line", "traverse", kind="zipline", from_=(-6, 6), to=(6, 4))
    assert broken(FLOOR, BOTH_ENDS, line, block("laser", "laser", from_=(0, 3), to=(0, 9), **times)) == rules
