"""`studio undo` goes back to the same bytes, and never loses a later edit."""

import os

import pytest

from tests.support.content_folder import TINY, write
from tests.support.studio import ok, studio
from tests.support.transactions import DOC, LEDGE, VAULT, apply, observed, rename, set_, text

pytestmark = pytest.mark.usefixtures("content_folder")


def test_undo_goes_back_edit_by_edit_to_the_same_bytes():
    write(DOC, VAULT)
    versions = [text()]
    for command in (
        rename("plate", "pad"),
        {"op": "add", "block": LEDGE},
        {"op": "remove", "block": "ledge"},
    ):
        apply(command)
        versions.append(text())
    for earlier in reversed(versions[:-1]):
        assert ok("undo", DOC)["hash"] == observed()
        assert text() == earlier
    assert studio("undo", DOC).rules == ["nothing-to-undo"]


def test_undo_never_loses_a_later_edit():
    write(DOC, TINY)
    mine = apply(set_("floor", "x1", "9m")).data["hash"]
    apply(set_("floor", "x0", "-9m"))
    assert studio("undo", DOC, "--hash", mine).rules == ["conflict"]
    write(DOC, text() + "// by hand")
    assert studio("undo", DOC).rules == ["conflict"]
    assert text().endswith("// by hand")


@pytest.mark.parametrize("failing", range(3))
def test_a_full_disk_at_any_write_leaves_the_document_and_its_history_whole(monkeypatch, failing):
    write(DOC, TINY)
    apply(set_("floor", "x1", "9m"))
    before, base, writes = text(), observed(), iter(range(9))

    def fsync(_):
        if next(writes) == failing:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert apply(set_("floor", "x0", "-9m"), base=base).code == 3
    assert text() == before
    ok("undo", DOC)
    assert text() == TINY


def test_it_takes_several_documents_or_a_folder():
    files = [write(f"maps/{name}.json", VAULT) for name in "abc"]
    write("maps/notes.json", [])
    each = ok("observe", *files)["documents"]
    ok("fmt", *files[:2])
    undone = ok("undo", "maps")["documents"]
    assert [(row["file"], row["hash"]) for row in undone] == [(row["file"], row["hash"]) for row in each[:2]]
    assert {file.read_text() for file in files} == {VAULT}
    assert set(studio("undo", "maps").rules) == {"nothing-to-undo"}
    ok("fmt", files[0])
    answer = studio("undo", *files[:2])
    assert (answer.outputs, answer.rules) == (["maps/a.json"], ["nothing-to-undo"])
