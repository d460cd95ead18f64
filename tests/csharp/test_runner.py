"""`packhouse-phone` as the gate's runner."""

import json
import sys

import pytest

from tests.csharp.programs import command, run
from tests.support.studio import ok, studio
from tests.support.tables import card_game

# Changes one of the files that the gate wrote, and then starts the real runner.
TAMPERING = """
import json, os, sys
path = os.environ[{variable!r}]
value = json.load(open(path))
{change}
json.dump(value, open(path, "w"))
os.execvp(sys.argv[1], sys.argv[1:])
"""


def new_document(folder, kind, runner):
    (folder / "studio.toml").write_text(f"runner = {json.dumps(runner)}")
    ok("new", kind, "sample", "--out", folder / "sample.json")
    return folder / "sample.json"


@pytest.mark.parametrize("kind", ["map", "film", "skin", "taunt"])
def test_it_replays_the_gates_runs_and_reports_what_a_tick_costs(tmp_path, runtime, kind):
    file = new_document(tmp_path, kind, [*command("Packhouse.Cli", runtime), "runner"])
    (report,) = ok("gate", file)["reports"]
    checks = {check["name"]: check for check in report["checks"]}
    assert (checks["replays"]["status"], checks["replays"]["by"]) == ("pass", "runner")
    evidence = report["evidence"]
    assert evidence["replays"] >= 3 + len(checks.get("playthrough", {}).get("rows", ()))
    assert evidence["ticks"] > 100
    assert evidence["nanosecondsPerTick"] > 0
    # A figure's lists grow during its first playing.
    assert evidence["bytesPerTick"] <= (0 if kind == "map" else 100)


def test_it_loads_a_table_of_a_game_that_has_only_tables(tmp_path, runtime):
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/game.json").write_text(json.dumps(card_game()))
    runner = json.dumps(command("Packhouse.Cli", runtime))
    (tmp_path / "studio.toml").write_text(f'profile = "profile"\nrunner = {runner}')
    ok("new", "data", "deck", "--out", tmp_path)
    (report,) = ok("gate", tmp_path / "deck.json")["reports"]
    assert (report["evidence"]["ok"], report["evidence"]["replays"]) == (True, 0)


def test_the_word_runner_may_be_left_out(tmp_path):
    (report,) = ok("gate", new_document(tmp_path, "taunt", command("Packhouse.Cli")))["reports"]
    assert report["evidence"]["ok"] is True


@pytest.mark.parametrize(
    ("variable", "change", "found"),
    [
        ("STUDIO_REPLAYS", "value['replays'][0]['stateHash'] = '0' * 16", "than in the gate: playthrough 1."),
        ("STUDIO_REPLAYS", "value['replays'][0]['lookHash'] = '0' * 16", "than in the gate: playthrough 1."),
        ("STUDIO_EXPORTED_PROFILE", "value['fighter']['runSpeed'] += 1", "another hash"),
        ("STUDIO_EXPORTED_PROFILE", "del value['blocks']['map.spawns']", "cannot load the pack"),
    ],
)
def test_the_gate_fails_if_the_game_would_play_the_pack_differently(tmp_path, variable, change, found):
    script = TAMPERING.format(variable=variable, change=change)
    file = new_document(tmp_path, "map", [sys.executable, "-c", script, *command("Packhouse.Cli"), "runner"])
    (error,) = studio("gate", file).errors
    assert error["rule"] == "runner-rejected"
    assert found in error["found"]


def test_started_by_hand_it_says_how_to_use_it():
    done = run("Packhouse.Cli", "runner")
    assert done.returncode == 1
    assert "studio.toml" in json.loads(done.stdout)["errors"][0]["hint"]
