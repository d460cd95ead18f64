"""Maps that the analysis passes and a player cannot, each beside a fair twin."""

import re
from functools import partial

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.analysis.step_budget import Budget
from packs.gate.maps.playthrough import check_playthrough
from packs.gate.run import run_gate
from tests.support.maps import BOTH_ENDS, FLOOR, block, content, doorway, ledge, node, solid, spawns
from tests.support.steering import arrives

BANKS = [solid("west", -15, -1, -5, 0), solid("east", 5, -1, 15, 0)]
ROOF = solid("roof", -7, 2.2, 7, 14)


def cue(at, **keys):
    return block("clock", "timeline", cues=[{"at": at, "name": "go", **keys}])


def crumbling_bridge(**p):
    return content(*BANKS, BOTH_ENDS, block("bridge", "piece", -2, -0.3, 2, 0, kind="crumble", **p))


def door_that_shuts(*others):
    blocks = [*doorway(startsOpen=True), cue("30s"), *others]
    return content(FLOOR, BOTH_ENDS, *blocks, wires=[("clock.go", "door.toggle")])


def door_that_shuts_at(time):
    blocks = [
        *doorway(),
        block("clock", "timeline", cues=[{"at": "1s", "name": "go"}, {"at": time, "name": "go"}]),
    ]
    return content(FLOOR, BOTH_ENDS, *blocks, wires=[("clock.go", "door.toggle")])


def slow_phase(gone_for):
    return content(
        *BANKS, BOTH_ENDS, block("step", "phase", -2, -0.3, 2, 0, solidFor="30s", goneFor=gone_for)
    )


def slow_lava(speed):
    lava = block("lava", "level", -16, -8, 16, -2, kind="lava", to=9, speed=speed)
    return content(FLOOR, BOTH_ENDS, lava)


def door_that_a_zone_shuts(seconds=None):
    memory = node("memory", "latch")
    wires = [("trap.entered", "memory.set"), ("memory.off", "door.open")]
    if seconds:
        memory = node("memory", "timer", duration=seconds)
        wires = [("trap.entered", "memory.start"), ("memory.running", "flip.in"), ("flip.out", "door.open")]
    blocks = [*doorway(), block("trap", "zone", 9, 0, 10, 2)]
    return content(FLOOR, BOTH_ENDS, *blocks, nodes=[memory, node("flip", "not")], wires=wires)


def rising_lava(to, *others):
    lava = block("lava", "level", -16, -8, 16, -2, kind="lava", to=to, speed="1m/s", delay="40s")
    return content(FLOOR, BOTH_ENDS, lava, *others)


def late_door(after):
    timer = node("wait", "timer", duration=after, autostart=True)
    return content(FLOOR, BOTH_ENDS, *doorway(), nodes=[timer], wires=[("wait.finished", "door.open")])


def door_by_score(comparison):
    nodes = [node("match", "match"), node("enough", "compare", to=50, **{"is": comparison})]
    wires = [("match.score", "enough.a"), ("enough.out", "door.open")]
    return content(FLOOR, BOTH_ENDS, *doorway(), nodes=nodes, wires=wires)


def two_plates(hold):
    plates = [block(f"plate-{x + 9}", "plate", at=(x, 0), hold=hold) for x in (-9, -2, 2, 9)]
    nodes = [node(side, "and") for side in ("west", "east")] + [node("open", "latch")]
    wires = [(f"plate-{n}.pressed", "west.in") for n in (0, 7)] + [
        (f"plate-{n}.pressed", "east.in") for n in (11, 18)
    ]
    wires += [
        ("west.out", "edge.in"),
        ("east.out", "edge.in"),
        ("edge.rose", "open.set"),
        ("open.on", "door.open"),
    ]
    return content(
        FLOOR, spawns((-6, 0), (6, 0)), *doorway(), *plates, nodes=[*nodes, node("edge", "edge")], wires=wires
    )


def toggled_door(every):
    wires = [("beat.out", "state.flip"), ("state.on", "door.open")]
    nodes = [node("beat", "tick", every=every), node("state", "toggle")]
    return content(FLOOR, BOTH_ENDS, *doorway(time="1s"), nodes=nodes, wires=wires)


def counted_door(leak):
    switches = [block(f"switch-{x + 4}", "switch", at=(x, 0), action="button", hold="0s") for x in (-4, 4)]
    wires = [(f"switch-{n}.pressed", "count.up") for n in (0, 8)] + [("count.reached", "door.open")]
    nodes = [node("count", "counter", target=3), node("leak", "tick", every=leak)]
    return content(
        FLOOR, BOTH_ENDS, *doorway(), *switches, nodes=nodes, wires=[*wires, ("leak.out", "count.reset")]
    )


def rotor_bridge(speed):
    return content(*BANKS, BOTH_ENDS, block("wheel", "rotor", -2.5, -0.3, 2.5, 0, speed=speed))


def phasing_step(solid_for, warn="0s"):
    step = block("step", "phase", -1.5, -0.3, 1.5, 0, solidFor=solid_for, goneFor="2s", warn=warn)
    return content(*BANKS, BOTH_ENDS, step)


def fires_in_a_row(damage):
    fires = [
        block(f"fire-{n}", "hazard", x, 0, x + 2, 2.2, kind="damage", damage=damage)
        for n, x in enumerate((-6, -3, 0, 3))
    ]
    return content(FLOOR, spawns((-9, 0), (9, 0)), ROOF, *fires)


def gap(width):
    return content(solid("west", -15, -1, -width / 2, 0), solid("east", width / 2, -1, 15, 0), BOTH_ENDS)


def floor_that_goes(**p):
    floor = block("floor", "piece", -10, -1, 10, 0, kind="breakable", health=1000, warn="1s", **p)
    return content(floor, BOTH_ENDS, cue("60s"), wires=[("clock.go", "floor.break")])


def portal(to):
    return content(FLOOR, BOTH_ENDS, block("gate", "portal", at=(0, 0), to=to))


# The rule, words that its message must have, the unfair map, and its fair twin.
PAIRS = {
    "a bridge that crumbles for good": (
        "no-replay", "after fighters break bridge for good", crumbling_bridge, lambda: crumbling_bridge(respawn="3s")
    ),
    "a door that a cue shuts for good": (
        "no-replay", "change to door at 30", door_that_shuts, lambda: door_that_shuts(block("end", "ending", at="30s"))
    ),
    "a door that a fighter shuts for good": (
        "no-replay", "after a fighter works trap", door_that_a_zone_shuts, lambda: door_that_a_zone_shuts("5s")
    ),
    "a door that shuts just before the match ends": (
        "no-replay", "to door at 175", lambda: door_that_shuts_at("175s"), lambda: door_that_shuts_at("185s")
    ),
    "ground that is away for minutes": (
        "no-replay", "to step at 30", lambda: slow_phase("200s"), lambda: slow_phase("21s")
    ),
    "lava that is still rising at the end": (
        "spawn-turns-deadly", "lava at 180", lambda: slow_lava("0.02m/s"), lambda: slow_lava("0.01m/s")
    ),
    "lava that rises late": ("spawn-turns-deadly", "lava kills it", lambda: rising_lava(1), lambda: rising_lava(-1.5)),
    "lava that is meant to": (
        "spawn-turns-deadly", "lava", lambda: rising_lava(1), lambda: rising_lava(1, block("end", "ending", at="40s"))
    ),
    "a door that opens after minutes": ("no-replay", "door in its way",
                                        lambda: late_door("540s"), lambda: late_door("15s")),
    "a score that nobody reaches": (
        "no-replay", "door in its way", lambda: door_by_score("atLeast"), lambda: door_by_score("below")
    ),
    "a run between two plates": ("no-replay", "door in its way", lambda: two_plates("0.3s"), lambda: two_plates("3s")),
    "a toggle that is too quick": ("no-replay", "door", lambda: toggled_door("10t"), lambda: toggled_door("3s")),
    "a counter that leaks": ("no-replay", "door in its way", lambda: counted_door("6t"), lambda: counted_door("30s")),
    "a very fast rotor": ("no-replay", "on wheel", lambda: rotor_bridge("720deg/s"), lambda: rotor_bridge("15deg/s")),
    "ground for two ticks": ("no-replay", "on west", lambda: phasing_step("2t"), lambda: phasing_step("2s", "0.6s")),
    "ground for an instant": ("no-replay", "no time to spare",
                              lambda: phasing_step("0.15s"), lambda: phasing_step("1s", "0.6s")),
    "wounds in a row": ("no-replay", "kills it", lambda: fires_in_a_row(100), lambda: fires_in_a_row(20)),
    "a jump with nothing to spare": ("no-replay", "on west", lambda: gap(5.5), lambda: gap(5)),
    "a floor that goes under a spawn": (
        "spawn-turns-deadly", "respawns at spawns[0]", floor_that_goes, lambda: floor_that_goes(respawn="1s")
    ),
    "a portal to death": ("portal-to-death", "can only die", lambda: portal((0, -7)), lambda: portal((5, 3))),
}  # fmt: skip


@pytest.mark.parametrize("case", PAIRS)
def test_an_unfair_map_gets_a_warning_and_its_fair_twin_gets_none(case):
    rule, words, unfair, fair = PAIRS[case]
    report = run_gate(unfair())
    assert report.findings == []
    warning = next(warning for warning in report.warnings if warning.rule == rule)
    assert words in warning.found

    twin = fair()
    report = run_gate(twin)
    assert (report.findings, report.warnings) == ([], [])
    rows = report.check("playthrough").rows
    assert rows and all(arrives(twin, row) for row in rows)


def test_a_warning_says_where_and_when_and_points_at_the_block():
    warning = run_gate(late_door("540s")).warnings[0]
    assert re.search(
        r"spawns\[0\] to spawns\[1\]: it was stopped at \(-0\.25m, 0m\) on floor at 1\.\d+s", warning.found
    )
    assert warning.path == "/blocks/3"


@pytest.mark.parametrize("make", [door_that_shuts, partial(rising_lava, 1)])
def test_the_ending_that_a_hint_gives_clears_its_warning(make):
    hint = run_gate(make()).warnings[0].hint
    (time,) = re.findall(r'"([0-9.]+s)" or earlier', hint)
    assert run_gate(make(block("end", "ending", at=time))).warnings == []


def test_an_ending_that_a_fighter_begins_is_wired_to_what_the_hint_names():
    assert 'a level output of trap to its "begin" port' in run_gate(door_that_a_zone_shuts()).warnings[0].hint
    blocks = [*doorway(), block("trap", "zone", 9, 0, 10, 2), block("end", "ending")]
    wires = [("trap.entered", "memory.set"), ("memory.off", "door.open"), ("trap.inside", "end.begin")]
    ending = content(FLOOR, BOTH_ENDS, *blocks, nodes=[node("memory", "latch")], wires=wires)
    assert run_gate(ending).warnings == []


def test_a_search_that_runs_out_of_steps_says_so():
    check = check_playthrough(build_graph(MapModel(gap(5))), Budget(100))
    assert (check.status, [warning.rule for warning in check.warnings]) == (
        "pass",
        ["playthrough-unfinished"],
    )


def test_the_ring_is_played_again_after_a_lasting_change_with_only_inputs_and_quit():
    blocks = [block("door", "door", 0, 0, 0.5, 2, startsOpen=True), cue("100s")]
    changing = content(FLOOR, spawns((-8, 0), (8, 0), (4, 0)), *blocks, wires=[("clock.go", "door.toggle")])
    rows = run_gate(changing).check("playthrough").rows
    assert [(row["from"], row["to"]) for row in rows] == 2 * [(0, 1), (1, 2), (2, 0)]
    assert [row["at"] == "0s" for row in rows] == 3 * [True] + 3 * [False]
    for row in rows:
        *inputs, last = (command.split(":")[1] for command in row["commands"].split(";"))
        assert (set(inputs), last) == ({"input"}, "quit")
        assert arrives(changing, row)


def test_others_help_on_a_plate_that_needs_several():
    plates = [block(f"plate-{x + 3}", "plate", at=(x, 0), needs=2, hold="2s") for x in (-3, 3)]
    wires = [("plate-0.pressed", "door.open"), ("plate-6.pressed", "door.open")]
    crowded = content(FLOOR, spawns((-8, 0), (8, 0), (-6, 0), (6, 0)), *doorway(), *plates, wires=wires)
    report = run_gate(crowded)
    assert (report.findings, report.warnings) == ([], [])
    for row in report.check("playthrough").rows:
        assert len(set(re.findall(r":input:(\d)", row["commands"]))) == 2
        assert arrives(crowded, row)


def test_a_way_that_only_formulas_give_is_missed_with_formulas_off():
    solid_for = {"expr": "alive * 1s", "else": "2t"}
    (warning,) = run_gate(phasing_step(solid_for)).check("formulas-off").warnings[:1]
    assert warning.found.startswith("With formulas off: No replay")


def test_what_the_analysis_proves_impossible_stays_an_error():
    report = run_gate(content(FLOOR, spawns((-8, 0), (0, 6)), ledge("perch", -1, 1, 6)))
    assert [finding.rule for finding in report.findings] == ["spawn-unreachable"]
    assert report.check("playthrough").status == "not checked"


def test_the_summary_of_pits_names_a_portal_to_death():
    assert "leads only to death" in run_gate(portal((0, -7))).check("pits").summary
