"""`import tiled --update`: each row of the merge's table, and what it does with a document that it cannot merge."""

import shutil

import pytest

from tests.packs.importers.tiled_files import json_layer, numbers, tmj
from tests.packs.importers.tiled_project import Project, subjects
from tests.support.studio import ok, studio

ROWS = ["............", "..111..11...", "............", "111111111111"]
DOOR = {"id": 1, "name": "gate", "type": "map.door", "x": 176, "y": 16, "width": 8, "height": 32}
PLATE = {"id": "plate", "type": "map.plate", "p": {"at": ["0m", "1m"]}}
WIRED = [{"op": "add", "block": PLATE}, {"op": "wire", "from": "plate.pressed", "to": "gate.open"}]


@pytest.fixture
def project(tmp_path):
    """The floor is ground-1, and the platforms are ground-2 and ground-3."""
    things = {"type": "objectgroup", "name": "Things", "objects": [DOOR]}
    file = tmp_path / "level.tmj"
    file.write_text(tmj(json_layer(data=numbers(ROWS), width=12, height=4), things, width=12, height=4))
    return Project(file)


def test_an_unchanged_map_leaves_an_edited_document_byte_for_byte(project):
    project.set("ground-2", x0="-450cm", material="ice")
    project.apply({"op": "remove", "block": "ground-3"})
    project.path.write_bytes(
        b"// Mine\n".replace(b"\n", b"\r\n") + project.path.read_bytes().replace(b"\n", b"\r\n")
    )
    before = project.path.read_bytes()
    answer = project.update()
    assert (answer.code, answer.data["changes"], project.path.read_bytes()) == (0, [], before)


def test_the_record_leaves_the_packs_hash_alone(project):
    with_record = ok("gate", project.path)["reports"][0]["hash"]
    project.apply({"op": "set", "key": "studio", "value": None})
    assert ok("gate", project.path)["reports"][0]["hash"] == with_record


def test_changes_to_different_values_of_one_block_are_both_kept(project):
    project.set("ground-2", y0="2.5m", material="ice")
    project.paint("Ground", 1, [5], 1)
    assert project.update().code == 0
    assert project.blocks["ground-2"] == {
        "x0": "-4m",
        "y0": "2.5m",
        "x1": "0m",
        "y1": "3m",
        "material": "ice",
    }


def test_ground_keeps_its_id_when_it_moves_and_when_other_ground_comes_before_it(project):
    project.paint("Ground", 0, [7, 8], 1)
    project.paint("Ground", 1, [9, 10], 0)
    project.paint("Ground", 1, [0], 2)
    project.update()
    left_edges = {id: p["x0"] for id, p in project.blocks.items() if id.startswith("ground")}
    assert left_edges == {"ground-1": "-6m", "ground-2": "-4m", "ground-3": "3m", "ground-4": "-6m"}


@pytest.mark.parametrize("by_command", [True, False])
def test_a_renamed_block_still_follows_tiled(project, by_command):
    if by_command:
        project.apply({"op": "rename", "block": "ground-2", "to": "shelf"})
        project.set("shelf", x0="-5m", y0="2.5m", y1="2.8m")
    else:
        project.retype('"id": "ground-2"', '"id": "shelf"')
    project.paint("Ground", 1, [5], 1)
    assert project.update().code == 0
    assert (project.blocks["shelf"]["x1"], "ground-2" in project.blocks) == ("0m", False)


def test_a_block_may_be_given_the_id_of_one_that_was_removed(project):
    project.apply(
        {"op": "remove", "block": "ground-3"}, {"op": "rename", "block": "ground-2", "to": "ground-3"}
    )
    project.paint("Ground", 1, [5], 1)
    assert [change["subject"] for change in project.update().data["changes"]] == ["block ground-3.x1"]


def test_a_new_block_does_not_take_the_id_of_one_added_by_hand(project):
    project.apply({"op": "add", "block": {**PLATE, "id": "ground-4"}})
    project.paint("Ground", 1, [11], 0)
    project.update()
    assert (project.blocks["ground-4"], project.blocks["ground-5"]["x0"]) == (PLATE["p"], "5m")


@pytest.mark.parametrize(("side", "kept"), [("document", "-0.5m"), ("tiled", "0m")])
def test_a_conflict_keeps_the_documents_value_and_is_told_until_a_side_is_preferred(project, side, kept):
    project.set("ground-2", x1="-0.5m")
    project.paint("Ground", 1, [5], 1)
    for _ in range(2):
        answer = project.update()
        (conflict,) = answer.data["conflicts"]
        assert (answer.code, answer.rules, conflict["document"], conflict["tiled"]) == (
            2,
            ["tiled-conflict"],
            "-0.5m",
            "0m",
        )
    assert '"ground-2"' in project.path.read_text().splitlines()[answer.warnings[0]["line"] - 1]
    assert project.update("--prefer", side).code == 0
    assert (project.update().code, project.blocks["ground-2"]["x1"]) == (0, kept)


def test_the_same_change_on_both_sides_is_no_conflict(project):
    project.set("ground-2", x1="0cm")
    project.paint("Ground", 1, [5], 1)
    assert project.update().code == 0


HOLDS = {
    "edited": lambda project: project.set("gate", time="2s"),
    "wired": lambda project: project.apply(*WIRED),
    "tested": lambda project: project.apply(
        {
            "op": "set",
            "key": "tests",
            "value": [{"name": "shut", "expect": [{"at": "1s", "get": "gate.y", "equals": "2m"}]}],
        }
    ),
    "commented": lambda project: project.retype(
        '"type": "map.door",', '"type": "map.door", /* Slow on purpose */'
    ),
}


@pytest.mark.parametrize("why", HOLDS)
def test_a_block_that_tiled_removed_stays_if_something_would_go_with_it(project, why):
    HOLDS[why](project)
    project.layer("Things")["objects"].clear()
    project.paint("Ground", 0, [7, 8], 1)
    assert subjects(project.update()) == ["block gate"]
    assert ("gate" in project.blocks, "ground-3" in project.blocks) == (True, False)
    project.update("--prefer", "document")
    assert (project.update().code, "gate" in project.blocks) == (0, True)


@pytest.mark.parametrize(("side", "is_back"), [("document", False), ("tiled", True)])
def test_a_block_that_was_removed_by_hand_and_changed_in_tiled_is_a_conflict(project, side, is_back):
    project.apply({"op": "remove", "block": "gate"})
    project.thing(1)["x"] -= 16
    assert (subjects(project.update()), "gate" in project.blocks) == (["block gate"], False)
    project.update("--prefer", side)
    assert (project.update().code, "gate" in project.blocks) == (0, is_back)


def test_a_comment_inside_a_value_is_not_written_over(project):
    project.thing(1)["properties"] = {"by": "0m, 2m"}
    project.update()
    project.retype('["0m", "2m"]', '["0m", /* clears a head */ "2m"]')
    project.thing(1)["properties"] = {"by": "0m, 3m"}
    assert subjects(project.update()) == ["block gate.by"]
    assert "clears a head" in project.path.read_text()


def test_changes_that_are_wrong_only_together_hold_that_block_and_no_other(project):
    project.set("ground-2", x0="-1.5m")
    project.paint("Ground", 0, [4], 1)
    project.paint("Ground", 1, [9], 1)
    assert subjects(project.update("--prefer", "tiled")) == ["block ground-2"]
    assert (project.blocks["ground-2"]["x1"], project.blocks["ground-3"]["x1"]) == ("-1m", "4m")
    ok("validate", project.path)


def test_a_new_class_that_would_break_a_wire_is_held(project):
    project.apply(*WIRED)
    project.thing(1)["type"] = "map.solid"
    assert subjects(project.update()) == ["block gate"]
    ok("validate", project.path)


def test_a_sky_from_both_sides_makes_one_look(project):
    project.apply({"op": "add", "block": {"id": "mood", "type": "map.look", "p": {"theme": "cave"}}})
    project.map["backgroundcolor"] = "#101020"
    assert subjects(project.update()) == ["block mood.theme"]
    assert (project.blocks["mood"]["theme"], project.blocks["mood"]["sky"]) == ("cave", "#101020")


def test_spawns_that_were_made_up_give_way_to_those_placed_by_hand(project):
    project.set("spawns", points=[["-2m", "1m"], ["2m", "1m"]])
    project.paint("Ground", 0, [0, 1], 3)
    assert (project.update().code, project.blocks["spawns"]["points"][0]) == (0, ["-2m", "1m"])


def test_growing_the_map_to_the_left_moves_nothing(project):
    before = project.blocks
    project.add_columns_on_the_left(5)
    project.paint("Ground", 1, range(5), 3)
    project.update()
    assert project.blocks["ground-1"] == before["ground-1"] | {"x0": "-11m"}
    assert [project.blocks[id] == before[id] for id in ("ground-2", "ground-3", "gate")] == [True] * 3


def test_the_scale_is_remembered_and_a_new_one_keeps_the_ids(project):
    project.update("--scale", "0.5m")
    assert (project.update().data["scale"], project.blocks["ground-3"]["x0"]) == ("0.5m", "0.5m")


def test_an_update_is_checked_made_and_undone_as_one_edit(project):
    before = project.path.read_bytes()
    project.paint("Ground", 1, [5], 1)
    planned = project.update("--check").data["changes"]
    assert ([change["subject"] for change in planned], project.path.read_bytes()) == (
        ["block ground-2.x1"],
        before,
    )
    assert project.update().data["changes"] == planned
    ok("undo", project.path)
    assert (project.path.read_bytes(), project.update().data["changes"]) == (before, planned)


def test_the_document_alone_is_enough_as_in_a_fresh_clone(project, tmp_path):
    project.set("ground-2", x0="-5m")
    ok("fmt", project.path)
    (tmp_path / "clone").mkdir()
    project.path = shutil.copy(project.path, tmp_path / "clone/arena.json")
    project.paint("Ground", 1, [5], 1)
    assert project.update().code == 0
    assert (project.blocks["ground-2"]["x0"], project.blocks["ground-2"]["x1"]) == ("-5m", "0m")


def test_with_no_record_nothing_is_changed_until_a_side_is_preferred(project):
    project.apply({"op": "set", "key": "studio", "value": {"notes": "Mine"}})
    before = project.blocks
    project.paint("Ground", 1, [5], 1)
    assert (subjects(project.update("--scale", "1m")), project.blocks) == (["block ground-2.x1"], before)
    project.update("--prefer", "tiled")
    assert (project.blocks["ground-2"]["x1"], project.document["studio"]["notes"]) == ("0m", "Mine")


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ('"origin"', '"start"', "tiled-bad-record"),
        ("frame||", "frame|", "tiled-bad-record"),
        ('"kind": "map"', '"kind": "film"', "usage"),
        ('"x0": "-4m"', '"x0": "-4"', "missing-unit"),
    ],
)
def test_a_document_that_cannot_be_merged_is_refused_and_left_alone(project, old, new, rule):
    project.retype(old, new)
    before = project.path.read_bytes()
    project.paint("Ground", 1, [5], 1)
    assert (project.update().rules, project.path.read_bytes()) == ([rule], before)


def test_an_update_needs_a_document_and_its_flags_need_an_update(project):
    command = ["import", "tiled", project.file, "--out", project.path.with_name("other.json")]
    assert (studio(*command, "--update").rules, studio(*command, "--check").rules) == (
        ["file-not-found"],
        ["usage"],
    )
