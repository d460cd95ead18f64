"""One transaction for many documents changes all of them or none, and is undone as one."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

from studio_cli.editing import edit_groups, history
from tests.support.content_folder import TINY, film, skin, write
from tests.support.studio import ok, studio

pytestmark = pytest.mark.usefixtures("content_folder")

NAMES = ["a.json", "b.json", "maps/c.json"]
LOWER = {"op": "set", "block": "ladder", "param": "y1", "value": "3.5m"}
RETITLE = {"op": "set", "key": "title", "value": "Other"}
# Ends the process, with no clean-up, just after it has replaced b.json.
CUT_OFF = """
import os, sys
from studio_cli.editing import history
from studio_cli.main import run
write = history.write_user_file
history.write_user_file = lambda path, data: (write(path, data), path.name == "b.json" and os._exit(9))
run(sys.argv[1:])
"""


@pytest.fixture
def originals():
    for name in NAMES:
        write(name, TINY.replace('"tiny-arena"', f'"{Path(name).stem}"'))
    return texts()


def texts():
    return [Path(name).read_text() for name in NAMES]


def for_all(**own_commands):
    documents = []
    for observed in ok("observe", *NAMES)["documents"]:
        documents.append({"baseHash": observed["hash"]})
        if Path(observed["file"]).stem in own_commands:
            documents[-1]["commands"] = own_commands[Path(observed["file"]).stem]
    return json.dumps({"format": 1, "commands": [LOWER], "documents": documents})


def retitle(name):
    ok(
        "apply",
        name,
        json.dumps({"format": 1, "baseHash": ok("observe", name)["hash"], "commands": [RETITLE]}),
    )


def cut_off(*words):
    assert subprocess.run([sys.executable, "-c", CUT_OFF, *words], capture_output=True).returncode == 9


def test_each_gets_the_shared_commands_and_its_own_and_one_undo_takes_all_back(originals):
    tx = for_all(b=[RETITLE])
    assert not ok("apply", ".", tx, "--check")["applied"]
    assert texts() == originals
    answer = studio("apply", ".", tx)
    assert [len(each["changes"]) for each in answer.data["documents"]] == [1, 2, 1]
    assert answer.outputs == NAMES
    assert all('"3.5m"' in text for text in texts())
    undone = ok("undo", "b.json")
    assert (undone["file"], len(undone["documents"])) == ("b.json", 3)
    assert texts() == originals
    assert studio("undo", ".").rules == ["nothing-to-undo"] * 3


def test_undoing_a_folder_goes_back_one_step_in_each_document(originals):
    retitle("b.json")
    retitled = texts()
    ok("apply", ".", for_all())
    assert [each["file"] for each in ok("undo", ".")["documents"]] == NAMES
    assert texts() == retitled
    ok("undo", ".")
    assert texts() == originals


@pytest.mark.parametrize("name", ["a.json", "maps/c.json"])
def test_a_later_edit_must_be_undone_first(originals, name):
    ok("apply", ".", for_all())
    applied = texts()
    retitle(name)
    [error] = studio("undo", "b.json").errors
    assert (error["rule"], error["file"]) == ("conflict", str(Path(name).resolve()))
    studio("undo", ".")
    assert texts() == applied
    ok("undo", "b.json")
    assert texts() == originals


@pytest.mark.parametrize("command", [LOWER | {"block": "nothing"}, LOWER | {"value": "3s"}])
def test_a_mistake_in_one_changes_none_and_names_it(originals, command):
    [error] = studio("apply", ".", for_all(c=[command])).errors
    assert "c.json" in f"{error['file']} {error['found']}"
    assert texts() == originals


def test_a_stale_hash_changes_none_unless_it_merges(originals):
    tx = for_all()
    retitle("b.json")
    before = texts()
    [error] = studio("apply", ".", tx).errors
    assert (error["rule"], error["path"], texts()) == ("conflict", "/documents/1/baseHash", before)
    assert [each["merged"] for each in ok("apply", ".", tx, "--merge")["documents"]] == [False, True, False]


def test_a_save_by_an_editor_half_way_is_kept_and_the_rest_is_put_back(originals, monkeypatch):
    tx, write_file = for_all(), history.write_user_file

    def write_and_meddle(path, data):
        write_file(path, data)
        if path.name == "a.json":
            write(NAMES[2], originals[2] + "// saved")

    monkeypatch.setattr(history, "write_user_file", write_and_meddle)
    [error] = studio("apply", ".", tx).errors
    assert (error["file"], error["found"]) == (NAMES[2], "The file was saved while this command ran")
    assert texts() == [*originals[:2], originals[2] + "// saved"]


@pytest.mark.parametrize("command", ["apply", "undo"])
def test_a_disk_that_fills_at_any_write_leaves_all_or_none(originals, monkeypatch, command):
    words = ["apply", ".", for_all()]
    if command == "undo":
        ok(*words)
        words = ["undo", "a.json"]
    before, write_file, room = texts(), history.write_user_file, []

    def write_while_there_is_room(path, data):
        if not room:
            raise OSError(errno.ENOSPC, "No space left")
        room.pop()
        write_file(path, data)

    for writes in range(30):
        room[:] = range(writes)
        with monkeypatch.context() as patch:
            for module in (history, edit_groups):
                patch.setattr(module, "write_user_file", write_while_there_is_room)
            if studio(*words).code == 0:
                break
        ok("observe", "a.json")
        assert texts() == before
    assert writes > len(NAMES)
    assert all(old != new for old, new in zip(before, texts(), strict=True))


def test_the_next_command_takes_back_an_apply_or_an_undo_whose_process_was_ended(originals):
    tx = for_all()
    cut_off("apply", ".", tx)
    assert ['"3.5m"' in text for text in texts()] == [True, True, False]
    ok("validate", NAMES[2])
    assert texts() == originals

    ok("apply", ".", tx)
    applied = texts()
    cut_off("undo", "a.json")
    assert texts() == [*originals[:2], applied[2]]
    ok("validate", ".")
    assert texts() == applied
    ok("undo", "a.json")
    assert texts() == originals


def test_work_saved_after_a_process_was_ended_is_kept_and_named_once(originals):
    cut_off("apply", ".", for_all())
    mine = write("a.json", texts()[0] + "// mine").read_text()
    [error] = studio("validate", ".").errors
    assert (error["rule"], Path(error["file"]).name) == ("conflict", "a.json")
    assert texts() == [mine, *originals[1:]]
    ok("validate", ".")


def test_a_document_may_pin_the_new_pack_of_another():
    write("film.json", film(title="Other"))
    new_pack = ok("pack", "film.json")["packs"][0]["hash"]
    write("film.json", film())
    write("skin.json", skin("film/film"))
    ok("pin", "skin.json", "film/film")
    move_pin = {"op": "set", "key": "deps", "value": {"film/film": new_pack}}
    documents = [
        {"baseHash": ok("observe", "skin.json")["hash"], "commands": [move_pin]},
        {"baseHash": ok("observe", "film.json")["hash"], "commands": [RETITLE]},
    ]
    ok("apply", ".", json.dumps({"format": 1, "documents": documents}))
    ok("validate", ".")


@pytest.mark.parametrize(
    ("documents", "path"),
    [
        ([], "/documents"),
        ({}, "/documents"),
        (None, "/documents"),
        ([{}] * 1001, "/documents"),
        ([7], "/documents/0"),
        ([{"baseHash": "a.json"}], "/documents/0/baseHash"),
        ([{"baseHash": "0" * 64}], "/documents/0/baseHash"),
        ([{"baseHash": "0" * 64, "commands": [{"op": "st"}]}], "/documents/0/commands/0/op"),
    ],
)
def test_a_malformed_list_is_refused_at_its_place(originals, documents, path):
    tx = json.dumps({"format": 1, "commands": [LOWER], "documents": documents})
    assert [error["path"] for error in studio("apply", ".", tx).errors] == [path]


def test_a_document_listed_twice_or_in_another_content_folder_is_refused(originals):
    twice = json.loads(for_all())
    twice["documents"] *= 2
    assert studio("apply", ".", json.dumps(twice)).rules == ["bad-command"] * 3
    write("maps/studio.toml", "")
    assert studio("apply", ".", for_all()).rules == ["usage"]
    assert texts() == originals
