"""A value or a file's name stays text, in a hint's command and in what is printed."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from packs.base.plain_text import escape_controls, one_line, shell_path
from tests.registry.cast import tiny_arena
from tests.support.documents import document, findings_of
from tests.support.studio import printed_by, studio

pytestmark = pytest.mark.usefixtures("content_folder")


def words_in_a_shell(command):
    """The arguments that `studio` gets when a shell runs the command."""
    script = f"studio() {{ printf '%s\\n' \"$@\"; }}; {command}"
    return subprocess.run(
        ["sh", "-c", script], capture_output=True, text=True, check=True
    ).stdout.splitlines()


def write(name, **changes):
    Path(name).write_text(json.dumps(tiny_arena(**changes)))


@pytest.mark.parametrize(
    "name", ["a; echo hi.json", "$(echo hi).json", "it's mine.json", "-x.json", "é*.json"]
)
def test_the_command_in_a_hint_mends_the_file_whatever_its_name(name):
    write(name)
    (error,) = studio("fmt", "--check", ".").errors
    words = words_in_a_shell(re.fullmatch("Run `(.*)`.", error["hint"])[1])
    assert studio(*words).outputs == [name]


@pytest.mark.parametrize("name", ["a``echo hi``.json", "a\necho hi.json", "a\x1b[2J.json"])
def test_a_name_that_a_hint_cannot_show_is_left_out(name):
    assert shell_path(name) == "FILE"


@pytest.mark.parametrize(
    ("source", "kind"), [("tiled/arena.tmj", "tiled"), ("bvh/punch.bvh", "bvh")], ids=["tiled", "bvh"]
)
def test_the_next_step_after_an_import_quotes_the_file(source, kind):
    seed = Path(__file__).parents[1] / "fuzz/seeds" / source
    _code, text = printed_by("import", kind, seed, "--out", "a; echo hi/draft.json", "--text")
    command = re.search("studio preview .*", text)[0]
    assert words_in_a_shell(command)[:2] == ["preview", "a; echo hi/draft.json"]


def hint_for_film(name):
    link = {"id": "link", "type": "cos.premium", "p": {"film": name}}
    (finding,) = [each for each in findings_of(document("skin", [link])) if each.path == "/blocks/0/p/film"]
    return finding.hint


def test_only_a_real_items_name_goes_into_a_command():
    assert hint_for_film("film/x") == "Pin it with `studio pin DOC film/x`."
    for name in ("film/x; echo hi", "film/$(echo hi)", "film/x\necho hi"):
        assert "echo" not in hint_for_film(name)
        assert "`studio pin DOC ITEM`" in hint_for_film(name)


@pytest.mark.parametrize("command", ["validate", "fmt", "test", "explain", "pack", "gate"])
def test_a_line_break_in_a_name_forges_no_line(command):
    expect = [{"at": "0s", "get": "match.time", "equals": "0s"}]
    write("a\nforged.json", title="a\nforged", tests=[{"name": "a\nforged", "expect": expect}])
    code, text = printed_by(command, ".", "--text")
    assert code == 0
    assert "\nforged" not in text


def test_a_line_break_in_a_title_forges_no_change():
    write("old.json", title="a\nforged")
    write("new.json", title="b\nforged")
    _code, text = printed_by("diff", "old.json", "new.json", "--text")
    assert "forged" in text
    assert "\nforged" not in text


def test_json_keeps_its_values_and_holds_nothing_that_a_terminal_obeys():
    name = "a\u202e\x9b2J.json"
    write(name)
    _code, printed = printed_by("validate", ".")
    assert printed.rstrip().isprintable()
    assert json.loads(printed)["data"]["documents"][0]["file"] == name


def test_only_what_would_be_obeyed_is_escaped():
    assert one_line("a\r\nb\rc\x1b\u200f\u2028") == r"a\nb\u000dc\u001b\u200f\u2028"
    ordinary = "שלום\n\tمی\u200cخواهم 👩\u200d🚀 é"
    assert escape_controls(ordinary) == ordinary
