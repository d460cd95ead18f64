"""What `studio` gives a game's runtime: the exported profile, the hash of a run, and the runner's replays."""

import json
import re
import sys

import pytest

from packs.engine.loading import builtin_profile
from packs.engine.templates import find_templates
from tests.support import figures
from tests.support.maps import BOTH_ENDS, FLOOR, arena
from tests.support.profiles import first_profile, own_block
from tests.support.studio import ok, studio

RUNNER = """
import json, os
profile = json.load(open(os.environ["STUDIO_EXPORTED_PROFILE"]))
print(json.dumps({"api": profile["api"], **json.load(open(os.environ["STUDIO_REPLAYS"]))}))
"""


def saved(folder, source):
    file = folder / "sample.json"
    file.write_text(json.dumps(source))
    return file


def params_of(spec):
    return {param["name"]: param for param in spec["params"]}


def test_the_export_has_defaults_bounds_and_bindings_in_stored_units(tmp_path):
    ok("profile", "export", "--out", tmp_path / "export.json")
    text = (tmp_path / "export.json").read_text()
    exported = json.loads(text, parse_float=pytest.fail)
    assert exported == ok("profile", "export")["profile"]
    assert exported["blocks"].keys() == builtin_profile().blocks.keys()
    door = exported["blocks"]["map.door"]
    assert [params_of(door)["time"][key] for key in ("min", "default", "max")] == [1, 30, 3600]
    assert door["behaviours"][0]["constants"] == {"style": "door"}
    assert exported["rig"]["joints"][0]["direction"] == 16384
    assert not re.search(r'"-?[0-9.]+(m|mm|s|t|ms|deg|%|m/s)"', text)


def test_the_export_has_a_games_own_blocks(tmp_path):
    wobble = {"name": "wobble", "type": "quantity", "unit": "length", "help": "How far.", "modelled": False}
    profile = first_profile()
    profile["blocks"].append(own_block("map.jelly", params=[wobble | {"default": "1.5m", "max": "2m"}]))
    (tmp_path / "profile.json").write_text(json.dumps(profile))
    wobble = params_of(ok("profile", "export", tmp_path)["profile"]["blocks"]["map.jelly"])["wobble"]
    assert (wobble["default"], wobble["max"]) == (1500, 2000)


def test_a_faulty_profile_is_not_exported(tmp_path):
    (tmp_path / "profile.json").write_text("{}")
    assert studio("profile", "export", tmp_path, "--out", tmp_path / "out.txt").errors
    assert not (tmp_path / "out.txt").exists()


@pytest.mark.parametrize("kind", ["map", "film", "skin", "taunt"])
def test_the_state_hash_covers_every_tick_of_every_kind(kind):
    file = next(iter(find_templates(kind).values()))
    first, again, longer = (
        ok("play", file, "--bots", 0, "--commands", f"{end}:quit")["stateHash"] for end in ("9t", "9t", "10t")
    )
    assert re.fullmatch("[0-9a-f]{16}", first)
    assert first == again != longer


def test_a_detour_changes_the_state_hash_though_the_run_ends_alike(tmp_path):
    file = saved(tmp_path, arena(FLOOR, BOTH_ENDS))
    still, detour = (
        ok("play", file, "--commands", f"0t:input:0:none;{step};3s:get:fighter.0.y")
        for step in ("1t:input:0:none", "1t:input:0:jump;2t:input:0:none")
    )
    assert still["values"] == detour["values"]
    assert still["stateHash"] != detour["stateHash"]


def test_a_films_state_hash_follows_the_gore_level_the_tier_and_the_formula_switch(tmp_path):
    grade = figures.block("grade", "film.grade", saturation={"expr": "tier * 0.3", "else": 0.1})
    file = saved(tmp_path, figures.film(grade))
    flags = [(), ("--gore", "extreme"), ("--tier", "low"), ("--formulas", "off"), ("--seed", 1)]
    assert len({ok("play", file, "--commands", "70t:quit", *each)["stateHash"] for each in flags}) == len(
        flags
    )


@pytest.mark.parametrize("kind", ["map", "taunt"])
def test_a_runner_is_given_runs_that_studio_play_repeats(tmp_path, kind):
    (tmp_path / "studio.toml").write_text(f"runner = {json.dumps([sys.executable, '-c', RUNNER])}")
    file = tmp_path / "sample.json"
    ok("new", kind, "sample", "--out", file)
    (report,) = ok("gate", file)["reports"]
    replays = report["evidence"]["replays"]
    assert report["evidence"]["api"] == builtin_profile().api
    assert {replay["tier"] for replay in replays} == {"low", "medium", "high"}
    for check in report["checks"]:
        if check["name"] == "playthrough":
            assert {row["commands"] for row in check["rows"]} < {replay["commands"] for replay in replays}
    for replay in (replays[0], replays[-1]):
        script = f"{replay['commands']};{replay['ticks']}t:quit"
        flags = ["--bots", 0, "--tier", replay["tier"], "--gore", replay["gore"]]
        flags += ["--formulas", "on" if replay["formulas"] else "off"]
        assert ok("play", file, "--commands", script, *flags)["stateHash"] == replay["stateHash"]
