import pytest

from packs.analysis.step_budget import Budget
from packs.gate.maps.checks import checks
from packs.playtest.match import Match
from tests.support.maps import BOTH_ENDS, FLOOR, block, broken, content, faults

MILL = [
    FLOOR,
    BOTH_ENDS,
    block("switch-a", "switch", at=(0, 0)),
    block("wheel-a", "rotor", -1, 8, 1, 8.3, speed="90deg/s"),
]
WIRES = [("switch-a.on", "wheel-a.run")]


def mill_faults(commands, *expect):
    return faults(*MILL, wires=WIRES, tests=[{"name": "mill", "commands": commands, "expect": list(expect)}])


def test_a_scenario_that_is_wrong_fails_with_what_was_found():
    turned = {"at": "2s", "get": "wheel-a.angle", "above": "90deg"}
    assert mill_faults("0.5s:press:switch-a", turned) == []
    (finding,) = mill_faults("", turned)
    assert (finding.rule, finding.path) == ("scenario-failed", "/tests/0/expect/0")
    assert 'wheel-a.angle is "0deg" at 2s' in finding.found


def test_a_scenario_that_expects_nothing_fails():
    assert [finding.rule for finding in mill_faults("0.5s:press:switch-a")] == ["scenario-expects-nothing"]


@pytest.mark.parametrize(
    ("commands", "get", "value", "path", "hint"),
    [
        ("1s:pres:switch-a", "switch-a.on", True, "commands", '"press"'),
        ("1s:press:swich-a", "switch-a.on", True, "commands", '"switch-a"'),
        ("1s:quit", "switch-a.on", False, "expect/0", "quit later"),
        ("", "wheel-a.angel", "0deg", "expect/0", '"angle"'),
        ("", "wheel-a", "0deg", "expect/0", "a dot"),
        ("", "wheel-a.angle", 0, "expect/0", "deg"),
        ("", "switch-a.on", "yes", "expect/0", "true or false"),
    ],
)
def test_a_mistake_in_a_scenario_says_how_to_mend_it(commands, get, value, path, hint):
    (finding,) = mill_faults(commands, {"at": "2s", "get": get, "equals": value})
    assert finding.path == f"/tests/0/{path}"
    assert hint in finding.hint


def test_scenarios_are_bounded_before_they_run():
    zones = [block(f"zone-{n}", "zone", 100 + 3 * n, 8, 102 + 3 * n, 9) for n in range(150)]
    tests = [{"name": "long", "expect": [{"at": "600s", "get": "zone-0.on", "equals": True}]}]
    assert broken(FLOOR, BOTH_ENDS, *zones, tests=tests) == ["scenario-too-long"]


def test_a_map_past_the_step_bound_fails_by_name(monkeypatch):
    monkeypatch.setattr(Budget.__init__, "__defaults__", (200,))
    assert broken(FLOOR, BOTH_ENDS) == ["map-too-complex"]


def test_runs_that_differ_fail_the_determinism_check(monkeypatch):
    digests = iter("ab")
    monkeypatch.setattr(Match, "digest", property(lambda match: next(digests)))
    failed = [check.name for check in checks(content(FLOOR, BOTH_ENDS), (), formulas=True) if check.findings]
    assert failed == ["determinism"]
