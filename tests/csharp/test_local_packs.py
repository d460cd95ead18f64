"""The editor mode, on the files that `studio pack --out` really writes."""

import json
import os
from pathlib import Path

import pytest

from packs.phone import Device, NotPlayable
from tests.csharp.phone import CSharpLocalPacks
from tests.support import media
from tests.support.documents import FRAME, document
from tests.support.studio import ok

EXAMPLES = Path(__file__).parents[2] / "examples"
SOUND = media.sound()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my packs"


@pytest.fixture
def editor(driver, out):
    with CSharpLocalPacks(driver, out, Device(id="editor", platform="android", api=2)) as packs:
        yield packs


@pytest.fixture
def pack(tmp_path, out):
    """Write a map that has a sound, and pack it. Return its item and its hash."""
    (tmp_path / "studio.toml").touch()
    (tmp_path / "hit.wav").write_bytes(SOUND)

    def pack(**keys):
        file = tmp_path / "map.json"
        file.write_text(json.dumps(document("map", [FRAME], assets={"hit": "hit.wav"}) | keys))
        (row,) = ok("pack", file, "--out", out, "--offline")["packs"]
        return row["item"], row["hash"]

    return pack


def test_it_plays_a_skin_with_what_the_skin_depends_on(editor, out):
    rows = ok("pack", EXAMPLES / "skins", EXAMPLES / "films", "--out", out, "--offline")["packs"]
    outcome = editor.splash()
    assert (outcome.status, outcome.items) == ("current", {row["item"]: row["hash"] for row in rows})
    with editor.load("skin/tollkeeper") as load:
        written = json.loads((out / f"{load.pack.hash}.sbp").read_bytes())
        assert load.pack.document == written["document"]
        assert {item: pack.hash for item, pack in load.pack.deps.items()} == written["deps"] != {}
        load.confirm()


def test_each_load_plays_what_was_packed_last_even_after_an_undo(editor, pack, out):
    for title in ("First", "Second", "First"):
        # Some file systems keep whole seconds.
        for file in out.glob("*"):
            os.utime(file, (0, file.stat().st_mtime - 10))
        item, _ = pack(title=title)
        with editor.load(item) as load:
            assert load.pack.document["title"] == title
            assert load.pack.assets["hit"].read_bytes() == SOUND


def test_a_folder_or_an_item_that_is_not_there_says_what_to_run(editor, pack):
    outcome = editor.splash()
    assert outcome.status == "waiting"
    assert "Run `studio pack --out`" in outcome.problems[0]
    pack()
    with pytest.raises(NotPlayable, match="There is no pack of map/other"):
        editor.load("map/other")


def test_a_folder_of_documents_says_that_it_has_no_packs(editor, out):
    ok("new", "map", "arena", "--out", out / "arena.json")
    outcome = editor.splash()
    assert outcome.status == "waiting"
    assert "has no packs. Run `studio pack --out`" in outcome.problems[0]


@pytest.mark.parametrize(
    ("pattern", "problem"), [("*.bin", "is absent or damaged"), ("*.sbp", "does not have the hash")]
)
def test_a_damaged_file_is_named_and_not_played(editor, pack, out, pattern, problem):
    pack()
    next(out.glob(pattern)).write_bytes(b"other")
    outcome = editor.splash()
    assert (outcome.status, outcome.items) == ("waiting", {})
    assert problem in outcome.problems[0]


def test_unitys_meta_files_are_passed_over(editor, pack, out):
    item, hash = pack()
    (out / f"{hash}.sbp.meta").write_text("fileFormatVersion: 2")
    outcome = editor.splash()
    assert (outcome.status, outcome.items) == ("current", {item: hash})


def test_a_pack_that_needs_a_newer_app_says_so(driver, pack, out):
    item, _ = pack()
    old_app = CSharpLocalPacks(driver, out, Device(id="editor", platform="android", api=0))
    with old_app, pytest.raises(NotPlayable, match="needs api 1, and this app has api 0"):
        old_app.load(item)
