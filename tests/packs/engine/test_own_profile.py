"""A game's own profile: named by studio.toml, checked by `profile check`, and only ever added to."""

import copy
import json

import pytest

from packs.documents.profiles import check_profile, load_profile
from packs.engine.checks.compatibility import removals
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile, builtin_with, profile_from_json
from packs.packing.hashes import profile_hash
from tests.support.documents import FRAME, content_of, document, findings_of
from tests.support.studio import ok, studio

EDGES = ("x0", "y0", "x1", "y1")
RANGE = {"min": "-1000m", "max": "1000m"}
BOX = {"x0": "-8m", "y0": "-1m", "x1": "8m", "y1": "0m"}
RAFT = {
    "type": "map.raft",
    "kinds": ["map"],
    "help": "Ground that this game draws as logs.",
    "effect": "sim",
    "status": "simulated",
    "example": BOX,
    "params": [
        *({"name": name, "type": "quantity", "unit": "length", "help": "An edge."} | RANGE for name in EDGES),
        {
            "name": "lean",
            "type": "quantity",
            "unit": "angle",
            "grid": "15deg",
            "default": "0deg",
            "help": "Its tilt.",
        },
        {
            "name": "cargo",
            "type": "union",
            "optional": True,
            "help": "What it carries.",
            "variants": {
                "none": {"help": "Nothing."},
                "crates": {
                    "help": "Crates.",
                    "params": [{"name": "count", "type": "integer", "default": 1, "help": "How many."}],
                },
            },
        },
    ],
    "relations": [["x1", ">", "x0"], ["y0", "<", "y1"]],
    "behaviours": [
        {"use": "shape", "slots": {name: name for name in EDGES}},
        {"use": "body", "slots": {"oneWay": {"const": False}}},
    ],
}
SPAWNS = {"id": "spawns", "type": "map.spawns", "p": {"points": [["-6m", "0m"], ["6m", "0m"]]}}
FLOOR = {"id": "floor", "type": "map.solid", "p": BOX}


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "studio.toml").write_text('profile = "profile"')
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/game.json").write_text('{"extends": "builtin", "name": "rafts"} // ours')
    declare(tmp_path, RAFT)
    return tmp_path


def declare(game, block):
    (game / "profile/raft.json").write_text(json.dumps({"blocks": [block]}, indent=1))


def raft(**p):
    return document("map", [FRAME, {"id": "raft", "type": "map.raft", "p": BOX | p}, SPAWNS])


def test_the_built_in_profile_passes_its_own_check():
    assert profile_hash(load_profile(BUILTIN_FOLDER)) == profile_hash(builtin_profile())


def test_a_block_added_with_no_python_is_validated_listed_and_stood_on(game):
    (game / "river.json").write_text(json.dumps(raft()))
    assert [each["item"] for each in ok("validate", ".")["documents"]] == ["map/sample"]
    assert ok("blocks", "map.raft")["blocks"][0]["example"]["p"] == BOX
    assert "map.raft" in ok("schema", "map")["schema"]["$defs"]
    assert ok("gate", "river.json")["reports"][0]["passed"]
    (game / "river.json").write_text(json.dumps(raft(x1="-7m")))
    assert studio("gate", "river.json").code == 1


def test_a_change_to_the_profile_is_seen_at_once(game):
    (game / "river.json").write_text(json.dumps(raft()))
    ok("validate", "river.json")
    declare(game, RAFT | {"type": "map.barge"})
    assert studio("validate", "river.json").rules == ["unknown-type"]


def test_a_grid_and_a_union(game):
    profile = load_profile(game / "profile")
    part = content_of(raft(lean="45deg", cargo={"kind": "crates"}), profile).blocks[1]
    assert (part.p["lean"], part.p["cargo"]) == (8192, {"kind": "crates", "count": 1})
    off_grid, unknown = findings_of(raft(lean="40deg", cargo={"kind": "crate"}), profile)
    assert (off_grid.rule, off_grid.hint) == ("off-grid", "The nearest step is 45deg.")
    assert (unknown.path, unknown.hint) == ("/blocks/1/p/cargo/kind", 'Write "crates".')


def test_the_whole_profile_as_one_file_is_what_a_registry_takes(game):
    hash = ok("profile", "check", "--out", "whole.json")["hash"]
    whole = json.loads((game / "whole.json").read_text())
    assert profile_hash(profile_from_json(whole)) == hash
    assert check_profile(whole | {"api": 0})[0].path == "/api"


def with_param(**param):
    return {"params": [*RAFT["params"], {"name": "extra", "help": "More.", **param}]}


@pytest.mark.parametrize(
    ("change", "rule", "path"),
    [
        ({"efect": "sim"}, "unknown-key", "/efect"),
        ({"status": "done"}, "unknown-value", "/status"),
        ({"since": 2}, "bad-profile", "/since"),
        ({"relations": [["x1", ">", "x9"]]}, "bad-profile", "/relations/0"),
        ({"relations": [["x1", ">", "lean"]]}, "bad-profile", "/relations/0"),
        ({"example": BOX | {"x0": 3}}, "missing-unit", "/example/x0"),
        (with_param(type="quantity"), "bad-profile", "/params/6/unit"),
        (with_param(type="quantity", unit="time", min="1m"), "bad-profile", "/params/6/min"),
        (with_param(type="bool", values=["a"]), "bad-profile", "/params/6/values"),
        (with_param(type="bool", name="lean"), "bad-profile", "/params/6/name"),
        (with_param(type="bool", name="gore"), "bad-profile", "/params/6/name"),
        (with_param(type="integer", max=3, default=4), "out-of-range", "/params/6/default"),
        (with_param(type="reference", to=["builtin:hats"]), "bad-profile", "/params/6/to/0"),
        (
            with_param(type="enum", values=["curved"], default="curved")
            | {"behaviours": [{"use": "shape", "slots": {"slope": "extra"}}]},
            "bad-binding",
            "/behaviours/0/slots/slope",
        ),
        ({"behaviours": [{"use": "bodie"}]}, "bad-binding", "/behaviours/0/use"),
        ({"behaviours": [{"use": "spawn"}]}, "bad-binding", "/behaviours/0/slots"),
        (
            {"behaviours": [{"use": "shape", "slots": {"x0": "lean"}}]},
            "bad-binding",
            "/behaviours/0/slots/x0",
        ),
        (
            {"behaviours": [{"use": "shape", "slots": {"x0": {"const": "1m"}}}]},
            "bad-binding",
            "/behaviours/0/slots/x0",
        ),
        ({"behaviours": [{"use": "power", "ports": {"on": "run"}}]}, "bad-binding", "/behaviours/0/ports/on"),
        (
            with_param(type="list", of={"type": "bool"})
            | {"behaviours": [{"use": "spawn", "slots": {"points": "extra"}}]},
            "bad-binding",
            "/behaviours/0/slots/points",
        ),
    ],
)
def test_a_mistake_in_a_profile_is_found_in_its_file(game, change, rule, path):
    declare(game, RAFT | change)
    (error,) = studio("profile", "check").errors
    assert (error["rule"], error["path"]) == (rule, f"/blocks/0{path}")
    assert error["file"].endswith("raft.json") and error["line"] > 2


@pytest.mark.parametrize(
    ("part", "path"),
    [
        ({"name": "other"}, "/name"),
        ({"fighter": {"jumpHieght": 1}}, "/fighter/jumpHieght"),
        ({"fighter": {"height": "2m"}}, "/fighter/height"),
        ({"fighter": {"gravity": 0}}, "/fighter/gravity"),
        (
            {"inputs": {"map": {"distance": {"unit": "length", "ids": 1, "help": "Far."}}}},
            "/inputs/map/distance",
        ),
    ],
)
def test_a_clash_or_a_wrong_number_is_found_in_its_file(game, part, path):
    (game / "profile/more.json").write_text(json.dumps(part))
    (error,) = studio("profile", "check").errors
    assert (error["path"], error["file"]) == (path, str(game / "profile/more.json"))


def later(change):
    """1.0's built-in profile at api 2, after a change to the declaration of map.solid."""
    source = copy.deepcopy(builtin_with(()).source) | {"api": 2}
    solid = next(block for block in source["blocks"] if block["type"] == "map.solid")
    change(solid, {param["name"]: param for param in solid["params"]})
    return profile_from_json(source)


WET = {"name": "wet", "type": "bool", "default": False, "since": 2, "help": "Whether it is wet."}


def test_a_profile_that_gains_a_parameter_leaves_old_hashes_alone_and_raises_the_api_of_new_ones():
    profile = later(lambda solid, _: solid["params"].append(WET))
    dry, wet = (document("map", [FRAME, FLOOR | {"p": BOX | {"wet": each}}]) for each in (False, True))
    assert removals(builtin_with(()), profile) == []
    assert content_of(dry, profile).hash == content_of(document("map", [FRAME, FLOOR])).hash
    assert (content_of(dry, profile).api, content_of(wet, profile).api) == (1, 2)
    assert content_of({**dry, "id": "pins-it"}, profile, deps=[content_of(wet, profile)]).api == 2


def test_a_later_value_of_an_enum_raises_the_api():
    profile = later(lambda _, params: params["material"]["values"].append({"name": "jelly", "since": 2}))
    apis = [
        content_of(document("map", [FRAME, FLOOR | {"p": BOX | {"material": each}}]), profile).api
        for each in ("ice", "jelly")
    ]
    assert apis == [1, 2]


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (lambda solid, params: solid["params"].remove(params["colour"]), "profile-removal"),
        (lambda solid, _: solid.update(type="map.ground", since=2), "profile-removal"),
        (lambda _, params: params["oneWay"].update(default=True), "profile-removal"),
        (lambda _, params: params["x0"].update(max="5m"), "profile-removal"),
        (lambda _, params: params["x0"].update(unit="time"), "profile-removal"),
        (lambda _, params: params["material"]["values"].pop(), "profile-removal"),
        (lambda solid, _: solid["relations"].append(["x1", ">", "y1"]), "profile-removal"),
        (
            lambda solid, _: solid["params"].append({"name": "wet", "type": "bool", "since": 2}),
            "profile-removal",
        ),
        (lambda solid, _: solid["params"].append(WET | {"since": 1}), "profile-addition"),
        (lambda _, params: params["material"]["values"].append("jelly"), "profile-addition"),
    ],
)
def test_a_later_profile_only_adds(change, rule):
    (finding,) = removals(builtin_with(()), later(change))
    assert finding.rule == rule
    assert "map.solid" in finding.found


def test_profile_check_compares_with_an_earlier_profile(game):
    assert studio("profile", "check", "--against", BUILTIN_FOLDER).rules == ["profile-addition"]
