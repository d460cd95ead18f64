"""Edits, undo and other writers, with no browser."""

import json

import pytest

from studio_cli.editor.folder import Folder
from studio_cli.folder.workspace import find_input_files
from studio_cli.framework.context import Context
from tests.support.arenas import arena, door, node, plate
from tests.support.editor import Refused
from tests.support.studio import ok


def set_param(block, param, value):
    return {"op": "set", "block": block, "param": param, "value": value}


def retitle(title):
    return {"op": "set", "key": "title", "value": title}


def test_an_edit_keeps_comments_is_formatted_and_studio_undo_takes_it_back(editor):
    original = json.dumps(arena(door()), indent=1).replace('"blocks": [', '"blocks": [\n// The stage.')
    file = editor.folder / editor.save(original)
    document = editor.edit(set_param("door", "y1", "9m"))
    assert (document["values"]["door"]["y1"], document["hash"]) == (9000, ok("observe", file)["hash"])
    assert "// The stage." in file.read_text()
    ok("fmt", file, "--check")
    ok("undo", file)
    assert file.read_text() == original


def test_undo_and_redo_restore_the_very_bytes(editor):
    file = editor.folder / editor.save(arena(door()))
    versions = [file.read_bytes()]
    for command in retitle("Two"), {"op": "move", "block": "door"}, {"op": "remove", "block": "door"}:
        editor.edit(command)
        versions.append(file.read_bytes())
    assert len(set(versions)) == 4
    for expected in versions[-2::-1]:
        document = editor.call("undo", file=file.name)
        assert file.read_bytes() == expected
    assert (document["canUndo"], document["canRedo"]) == (False, True)
    for expected in versions[1:]:
        editor.call("redo", file=file.name)
        assert file.read_bytes() == expected
    assert ok("observe", file)["undoable"] == 3


@pytest.mark.parametrize("way", ["move", "copy and delete", "dialog"])
def test_undo_and_redo_follow_a_renamed_file(editor, way):
    old = editor.folder / editor.save(arena(door()))
    original = old.read_bytes()
    editor.edit(set_param("door", "y1", "9m"))
    if way == "move":
        old.rename(editor.folder / "new.json")
    elif way == "dialog":
        editor.call("rename", file=old.name, id="new", title="New")
        editor.call("undo", file="new.json")
    else:
        editor.save(old.read_text(), "new.json")
        assert not editor.call("document", file="new.json")["canUndo"]
        old.unlink()
    editor.save(arena(id="other"), "other.json")
    assert not editor.call("document", file="other.json")["canUndo"]
    editor.call("undo", file="new.json")
    assert (editor.folder / "new.json").read_bytes() == original
    editor.call("redo", file="new.json")
    assert editor.block("door", "new.json")["p"]["y1"] == "9m"


def test_a_broken_file_keeps_its_last_good_save_if_it_is_renamed_during_a_refresh(tmp_path, monkeypatch):
    old = tmp_path / "old.json"
    folder = Folder(Context(env={}), tmp_path)
    for document in arena(title="Good"), arena(door(), door()):
        old.write_text(json.dumps(document))
        folder.refresh()

    def list_and_then_rename(*args):
        files = list(find_input_files(*args))
        old.rename(tmp_path / "new.json")
        return files

    with monkeypatch.context() as patch:
        patch.setattr("studio_cli.editor.folder.find_input_files", list_and_then_rename)
        folder.refresh()
    folder.refresh()
    assert folder.entry("new.json").errors
    assert folder.entry("new.json").last_good.written["title"] == "Good"


def test_an_edit_that_would_break_the_document_or_changes_nothing_writes_nothing(editor):
    file = editor.folder / editor.save(arena(door()))
    before = file.read_bytes()
    with pytest.raises(Refused, match="missing-unit"):
        editor.edit(retitle("Half"), set_param("door", "y1", 9))
    assert not editor.edit(set_param("door", "y1", "8m"))["canUndo"]
    assert file.read_bytes() == before


def test_another_writers_save_is_merged_or_is_a_conflict(editor):
    editor.save(arena(door()))
    seen = editor.call("document", file="arena.json")["hash"]
    editor.save(arena(door(), title="Theirs"))
    with pytest.raises(Refused, match="conflict"):
        editor.edit(retitle("Mine"), base=seen)
    assert editor.edit(set_param("door", "y1", "9m"), base=seen)["merged"]
    assert (editor.read()["title"], editor.block("door")["p"]["y1"]) == ("Theirs", "9m")


def test_undo_takes_back_only_the_editors_own_edits(editor):
    logic = {"nodes": [node("flip", "not")], "wires": ["step.pressed>flip.in", "flip.out>door.open"]}
    original = arena(door(), plate("step"), **logic)
    file = editor.folder / editor.save(original)
    editor.edit(set_param("floor", "x0", "-9m"))
    editor.edit({"op": "rename", "block": "door", "to": "gate"}, {"op": "remove", "block": "step"})
    edited = editor.read()
    transaction = {"format": 1, "baseHash": ok("observe", file)["hash"], "commands": [retitle("Theirs")]}
    ok("apply", file, json.dumps(transaction))

    for _ in range(2):
        editor.call("undo", file=file.name)
    assert editor.read() == original | {"title": "Theirs"}
    for _ in range(2):
        editor.call("redo", file=file.name)
    assert editor.read() == edited | {"title": "Theirs"}

    editor.save(file.read_text().replace('"8m"}}\n', '"7m"}}\n'))
    with pytest.raises(Refused, match="conflict"):
        editor.call("undo", file=file.name)
    assert editor.block("gate")["p"]["y1"] == "7m"


def test_one_edit_may_have_more_commands_than_a_transaction_file(editor):
    editor.save(arena())
    editor.edit(
        *[set_param("spawns", "points[-]", [f"{index}cm", "0m"]) for index in range(2)], *[retitle("T")] * 300
    )
    assert editor.block("spawns")["p"]["points"][2:] == [["0cm", "0m"], ["1cm", "0m"]]


def test_new_duplicate_and_rename_never_replace_a_file_or_break_a_pin(editor):
    film = editor.call("new", kind="film", id="first", title="First")
    skin = editor.call("new", kind="skin", id="coat", title="Coat")
    copy = editor.call("duplicate", file=film, id="second", title="Second")
    assert editor.call("rename", file=copy, id="third", title="Third") == "films/third.json"
    assert sorted(path.name for path in (editor.folder / "films").glob("*.json")) == [
        "first.json",
        "third.json",
    ]
    assert editor.read("films/third.json") == editor.read(film) | {"id": "third", "title": "Third"}

    editor.save("[]", "films/notes.json")
    editor.edit(
        {"op": "set", "key": "deps.film/first", "value": editor.call("document", file=film)["pack"]},
        file=skin,
    )
    for file, new_id, reason in (
        ("films/third.json", "first", "duplicate-item"),
        ("films/third.json", "notes", "file-exists"),
        (film, "other", "pinned by"),
    ):
        with pytest.raises(Refused, match=reason):
            editor.call("rename", file=file, id=new_id, title="Other")


def test_editing_a_pinned_document_shows_in_the_one_that_pins_it(editor):
    film = editor.call("new", kind="film", id="first", title="First")
    skin = editor.call("new", kind="skin", id="coat", title="Coat")
    editor.edit(
        {"op": "set", "key": "deps.film/first", "value": editor.call("document", file=film)["pack"]},
        file=skin,
    )
    editor.session.folder.refresh()
    pack = editor.edit(retitle("Changed"), file=film)["pack"]
    editor.session.folder.refresh()
    assert editor.call("document", file=skin)["errors"][0]["path"].startswith("/deps/")
    editor.call("update-pins", file=skin)
    assert editor.call("document", file=skin)["source"]["deps"] == {"film/first": pack}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_edited_like_the_clean_one(editor, encoding):
    text = json.dumps(arena(door(), title="Café", studio={"note": 0}), indent=1, ensure_ascii=False)
    text = text.replace('"note": 0', '"note": 1e999')
    editor.save(text, "clean.json")
    saved = text.replace("\n", "\r\n").encode(encoding)
    file = editor.folder / "Ma carte é.JSON"
    file.write_bytes(saved)
    editor.session.folder.refresh()
    for name in "clean.json", file.name:
        document = editor.edit(set_param("door", "y1", "9m"), file=name)
        assert document["source"]["studio"] == {"note": "1e999"}
    assert file.read_bytes() == (editor.folder / "clean.json").read_bytes()
    editor.call("undo", file=file.name)
    assert file.read_bytes() == saved
