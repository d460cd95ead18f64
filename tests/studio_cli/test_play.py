import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from tests.support.examples import EXAMPLES
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block, ledge, node, solid, spawns
from tests.support.studio import ok, printed_by, studio

FOUNDRY, TEMPLE = EXAMPLES / "maps/foundry.json", EXAMPLES / "maps/tide-temple.json"


def saved(folder, *blocks, **keys):
    file = folder / "map.json"
    file.write_text(json.dumps(arena(*blocks, **keys), indent=1))
    return file


@pytest.fixture
def puzzle(tmp_path):
    ok("new", "map", "puzzle", "--template", "puzzle", "--out", tmp_path / "puzzle.json")
    return tmp_path / "puzzle.json"


def test_the_seed_the_pace_and_the_switches_each_decide_the_digest():
    flags = [
        [],
        [],
        ["--seed", 1],
        ["--pace", "calm"],
        ["--hazards", "off"],
        ["--formulas", "off"],
        ["--bots", 2],
    ]
    first, again, *rest = (ok("play", FOUNDRY, "--length", "3s", *each)["digest"] for each in flags)
    assert first == again
    assert len({first, *rest}) == len(flags) - 1


def test_other_processes_with_other_hash_seeds_give_the_same_digests_and_metrics(tmp_path):
    def played(hash_seed):
        words = [sys.executable, "-m", "studio_cli", "play", FOUNDRY, TEMPLE, "--seed", "7", "--length", "5s"]
        # With one home, the second would read the first's answer from the cache.
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "STUDIO_HOME": str(tmp_path / hash_seed)}
        done = subprocess.run(words, env=env, capture_output=True, check=True)
        return json.loads(done.stdout)["data"]

    assert played("1") == played("2") == ok("play", FOUNDRY, TEMPLE, "--seed", 7, "--length", "5s")


def test_bots_cover_a_plain_arena_meet_and_never_stick():
    metrics = ok("play", EXAMPLES / "maps/tiny-arena.json")["metrics"]
    assert metrics["coverage"] > 0.9
    assert (metrics["timeStuck"], metrics["deaths"], metrics["peakCost"]) == (0, 0, 4)
    assert [0 < time < 30 for time in metrics["firstMeetingBySpawn"].values()] == [True] * 4


def test_deaths_are_counted_by_hazard_and_there_are_none_with_hazards_off(tmp_path):
    file = saved(
        tmp_path, FLOOR, BOTH_ENDS, block("beam", "laser", from_=(0, 0), to=(0, 9), onFor="2s", offFor="1s")
    )
    assert list(ok("play", file, "--pace", "chaos", "--length", "20s")["metrics"]["deathsByHazard"]) == [
        "beam"
    ]
    assert (
        ok("play", file, "--pace", "chaos", "--length", "20s", "--hazards", "off")["metrics"]["deaths"] == 0
    )


def test_bots_that_are_walled_apart_never_meet(tmp_path):
    file = saved(tmp_path, FLOOR, BOTH_ENDS, solid("wall", -2, 0, 2, 14))
    meetings = ok("play", file, "--bots", 2, "--length", "20s")["metrics"]["firstMeetingBySpawn"]
    assert meetings == {"spawns[0]": None, "spawns[1]": None}


def test_bots_turn_back_from_a_door_that_stays_shut(tmp_path):
    door = [block("door", "door", 0, 0, 1, 3), solid("wall", 0, 3, 1, 14), block("late", "event", at="500s")]
    file = saved(tmp_path, FLOOR, BOTH_ENDS, *door, wires=[("late.active", "door.open")])
    assert ok("play", file, "--length", "20s")["metrics"]["timeStuck"] < 2


def test_bots_break_a_target_that_drives_the_logic(tmp_path):
    target = block("target", "piece", 0, 2.5, 0.5, 3, kind="breakable", oneWay=True)
    file = saved(
        tmp_path,
        FLOOR,
        BOTH_ENDS,
        target,
        block("door", "door", 5, 6, 6, 9),
        wires=[("target.broken", "door.open")],
    )
    assert ok("play", file, "--commands", "20s:get:door.opened")["values"][0]["value"] is True


def test_a_script_presses_reads_and_takes_a_picture(puzzle, tmp_path):
    shot = tmp_path / "shots/turned.png"
    answer = studio(
        "play", puzzle, "--commands", f"0.5s:press:switch-a;2s:get:wheel-a.angle;2s:screenshot:{shot};3s:quit"
    )
    assert (answer.code, answer.data["ticks"], answer.data["bots"], answer.outputs) == (
        0,
        180,
        0,
        [str(shot)],
    )
    assert answer.data["values"] == [{"at": "2s", "get": "wheel-a.angle", "value": "66.75deg"}]
    assert Image.open(shot).size == (1280, 720)


@pytest.mark.parametrize(
    "script",
    ["press", "1s", "1:quit", "-1s:quit", "601s:quit", "1s:jump", "1s:press", "1s:quit:now", "1s:press:floor",
     "1s:get:nothing.on", "1s:set:door-a.open:maybe", "1s:set:door-a.opened:on", "1s:screenshot:map.json",
     "1s:quit;2s:get:wheel-a.angle", "1s:quit;" * 1001],
    ids=lambda script: script[:30],
)  # fmt: skip
def test_a_bad_script_is_refused(puzzle, script):
    answer = studio("play", puzzle, f"--commands={script}")
    assert (answer.code, answer.rules) == (1, ["bad-script"])


@pytest.mark.parametrize("command", ["play", "preview"])
def test_each_mistake_in_a_maps_script_is_reported_once(puzzle, command):
    script = "0s:input:0:rigth;0s:input:0:left;1s:press:nothing;2s:press:nothing;500s:set:door-a.open:maybe"
    errors = studio(command, puzzle, "--commands", script).errors
    assert [error["found"].split()[0] for error in errors] == ['"rigth"', '"nothing"', '"maybe"']


def test_each_mistake_in_a_figures_script_is_reported(tmp_path):
    file = tmp_path / "skin.json"
    ok("new", "skin", "plain", "--out", file)
    errors = studio(
        "play", file, "--commands", "0s:event:sneeze;1s:get:self.x;1s:get:tail.x;2s:set:luck:1"
    ).errors
    assert [error["found"].split()[0] for error in errors] == ['"sneeze"', '"tail.x"', '"luck"']


def test_only_the_first_ten_mistakes_in_a_script_are_reported(puzzle):
    script = ";".join(f"0s:press:nothing-{number}" for number in range(50))
    assert len(studio("play", puzzle, "--commands", script).errors) == 10


def test_a_map_with_no_sound_spawn_runs_with_a_warning(tmp_path):
    answer = studio("play", saved(tmp_path, FLOOR, spawns((0, 5))), "--length", "1s")
    assert (answer.code, answer.rules) == (2, ["no-bots"])


def test_only_a_map_is_played_without_a_script():
    assert studio("play", EXAMPLES / "films/last-toll.json").rules == ["not-a-map"]


def test_test_runs_the_scenarios_and_points_at_the_line_that_fails(puzzle):
    assert [each["passed"] for each in ok("test", puzzle)["scenarios"]] == [True] * 3
    puzzle.write_text(puzzle.read_text().replace('"60deg"', '"70deg"'))
    answer = studio("test", puzzle)
    assert (answer.code, answer.rules, answer.data["passed"]) == (1, ["scenario-failed"], False)
    assert '"70deg"' in puzzle.read_text().splitlines()[answer.errors[0]["line"] - 1]
    assert "FAIL  map/puzzle: the switch starts the wheel" in printed_by("test", puzzle, "--text")[1]


def test_test_warns_when_there_is_nothing_to_run():
    assert studio("test", EXAMPLES / "maps/tiny-arena.json").rules == ["no-scenarios"]


def test_time_stuck_comes_with_its_place_and_cause(tmp_path):
    lift = block("lift", "mover", at=(0, 0), path=[(0, 8)], speed="0.2m/s")
    file = saved(tmp_path, FLOOR, lift, solid("perch", 2, 7, 6, 8), spawns((-8, 0), (4, 8)))
    metrics = ok("play", file, "--length", "20s")["metrics"]
    assert metrics["timeStuck"] > 5
    worst = metrics["stuck"][0]
    assert worst["waitingFor"] == "lift"
    text = printed_by("play", file, "--length", "20s", "--text")[1]
    assert "past the first 3s of each wait" in text
    assert f"bot {worst['bot']} from {worst['spawn']}, on {worst['on']} at ({worst['at'][0]}," in text


def test_bots_go_over_a_shut_door_to_reach_its_far_side(tmp_path):
    door = [
        block("door", "door", 0, 0, 1, 2.4),
        ledge("bridge", -2, 3, 2.7),
        block("late", "event", at="500s"),
    ]
    goal = block("goal", "plate", at=(9, 0))
    wires = [("late.active", "door.open"), ("goal.down", "visits.up")]
    west = spawns((-8, 0), (-6, 0))
    file = saved(tmp_path, FLOOR, west, *door, goal, nodes=[node("visits", "counter")], wires=wires)
    played = ok("play", file, "--commands", "20s:get:visits.reached")
    assert (played["values"][0]["value"], played["metrics"]["timeStuck"]) == (True, 0)


def test_bots_go_round_the_wheels_of_a_mill():
    assert ok("play", EXAMPLES / "maps/millrace.json", "--length", "40s")["metrics"]["timeStuck"] < 5


@pytest.mark.parametrize(
    ("file", "script", "value"),
    [
        ("taunts/rain-check.json", "0s:show:gloat;2s:get:eulogy.active", True),
        ("taunts/rain-check.json", "2s:get:eulogy.active", False),
        ("films/last-toll.json", "0s:show:low;2.2s:get:stars.count", 16),
        ("skins/tollkeeper.json", "0s:set:streak:3;1s:get:notes.active", True),
    ],
)
def test_a_script_reads_any_kind(file, script, value):
    assert ok("play", EXAMPLES / file, "--commands", script)["values"][0]["value"] == value


def test_an_unknown_value_is_answered_with_all_that_can_be_read():
    (error,) = studio("play", EXAMPLES / "skins/tollkeeper.json", "--commands", "1s:get:notes.rate").errors
    assert error["hint"] == "Use one of: active, count."


def test_a_failure_in_a_film_names_the_clock_and_when_the_block_is_active(tmp_path):
    file = tmp_path / "film.json"
    text = (EXAMPLES / "films/last-toll.json").read_text()
    file.write_text(
        text.replace(
            '"2.2s", "get": "stars.count", "above": 0', '"2.6s", "get": "stars.active", "equals": true'
        )
    )
    (error,) = studio("test", file).errors
    assert "story time" in error["hint"]
    assert "`preview --at 184t`. stars is active from 2s until 121t." in error["hint"]


@pytest.mark.parametrize("command", ["validate", "lint", "test"])
@pytest.mark.parametrize(
    ("script", "expected"),
    [("", {"get": "floor.top", "above": 0}), ("", {"get": "floor.rate", "above": 0}), ("0s:press:floor", {})],
)
def test_a_malformed_scenario_is_refused_by_every_check(tmp_path, command, script, expected):
    expect = [{"at": "1s", "get": "floor.top", "above": "1m"} | expected]
    file = saved(tmp_path, FLOOR, BOTH_ENDS, tests=[{"name": "it", "commands": script, "expect": expect}])
    (error,) = studio(command, file).errors
    assert error["path"] == ("/tests/0/commands" if script else "/tests/0/expect/0")
    assert error["rule"] != "scenario-failed"


def test_a_scenario_that_only_fails_is_valid(tmp_path):
    tests = [{"name": "it", "expect": [{"at": "1s", "get": "floor.top", "above": "1m"}]}]
    ok("validate", saved(tmp_path, FLOOR, BOTH_ENDS, tests=tests))


def test_a_script_steers_fighters_and_has_no_bots_unless_asked(tmp_path):
    file = saved(tmp_path, FLOOR, BOTH_ENDS)
    gets = ";".join(f"1s:get:fighter.{name}" for name in ("0.x", "0.y", "0.alive", "0.deaths", "1.x"))
    script = f"0s:input:0:right;0.5s:input:0:none;{gets}"
    played = ok("play", file, "--commands", script)
    assert (played["bots"], [each["value"] for each in played["values"]]) == (0, ["-5m", "0m", True, 0, "8m"])
    with_bots = ok("play", file, "--commands", script, "--bots", 1)
    assert (with_bots["bots"], with_bots["values"][0]["value"]) == (1, "-5m")
    assert list(with_bots["metrics"]["firstMeetingBySpawn"]) == ["spawns[1]"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("input:0:rigth", '"right"'),
        ("input:0:left+none", "joined by +"),
        ("input:2:left", "from 0 to 1"),
        ("input:left", "1s:input:SPAWN:BUTTONS"),
        ("get:fighter.9.x", "from 0 to 1"),
        ("get:fighter.x", "fighter.0.x"),
        ("get:fighter.0.speed", "deaths"),
    ],
)
def test_a_mistake_in_steering_says_what_to_write(tmp_path, command, said):
    (error,) = studio("play", saved(tmp_path, FLOOR, BOTH_ENDS), "--commands", f"1s:{command}").errors
    assert error["rule"] == "bad-script"
    assert said in f"{error['hint']} {error['allowed']}"


def test_a_scenario_steers_a_fighter(tmp_path):
    expect = [{"at": "2s", "get": "fighter.1.deaths", "equals": 1}]
    tests = [{"name": "the edge kills", "commands": "0s:input:1:right", "expect": expect}]
    assert ok("test", saved(tmp_path, FLOOR, BOTH_ENDS, tests=tests))["passed"]


def test_a_replay_from_the_gate_can_be_played_and_animated(tmp_path):
    file = saved(tmp_path, FLOOR, BOTH_ENDS, solid("wall", 0, 0, 1, 2))
    checks = {check["name"]: check for check in ok("gate", file)["reports"][0]["checks"]}
    commands = checks["playthrough"]["rows"][0]["commands"]
    arrival = commands.rpartition(";")[2].removesuffix(":quit")
    played = ok("play", file, "--commands", f"{commands};{arrival}:get:fighter.0.x")
    assert float(played["values"][0]["value"].removesuffix("m")) == pytest.approx(8, abs=0.15)

    ok(
        "preview",
        file,
        "--animate",
        "--size",
        "160x90",
        "--commands",
        commands,
        "--out",
        tmp_path / "way.gif",
    )
    assert Image.open(tmp_path / "way.gif").n_frames > 30
    assert studio("preview", file, "--commands", "1s:input:9:left").rules == ["bad-script"]


def test_a_missing_replay_is_a_warning_unless_the_profile_requires_one(tmp_path):
    file = saved(tmp_path, solid("west", -10, -1, -2.8, 0), solid("east", 2.8, -1, 10, 0), BOTH_ENDS)
    answer = studio("gate", file)
    assert (answer.code, set(answer.rules), answer.data["reports"][0]["gateVersion"]) == (2, {"no-replay"}, 2)

    (tmp_path / "studio.toml").write_text('profile = "profile"')
    (tmp_path / "profile").mkdir()
    strict = {"extends": "builtin", "name": "strict", "limits": {"map": {"requireReplay": 1}}}
    (tmp_path / "profile/strict.json").write_text(json.dumps(strict))
    answer = studio("gate", file)
    assert (answer.code, set(answer.rules)) == (1, {"no-replay"})


def test_the_text_names_each_screenshot(puzzle, tmp_path):
    shot = tmp_path / "shot.png"
    text = printed_by("play", puzzle, "--commands", f"0s:screenshot:{shot}", "--text")[1]
    assert text.splitlines()[-1] == f"Wrote {shot}"
