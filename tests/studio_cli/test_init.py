import json
import os
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from packs.base.jsonc.reader import read_json_strict
from packs.engine.kinds import KINDS
from tests.support.content_folder import write
from tests.support.pages import shell
from tests.support.studio import ok, studio

SHORT_JUMP = {"extends": "builtin", "name": "heavy", "fighter": {"jumpHeight": 1500}}
IDLE_SWITCH = '{"id": "idle", "type": "map.switch", "p": {"at": ["2m", "0m"]}},\n    {"id": "ladder"'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def value_of(file):
    return read_json_strict(Path(file).read_bytes()).root.value


def test_it_reports_every_file_and_writes_no_document():
    assert sorted(studio("init", "a/b").outputs) == sorted(files())
    assert studio("validate", "a/b").rules == ["no-documents"]


def test_a_second_run_adds_what_is_missing_and_changes_nothing():
    ok("init", ".")
    write("AGENTS.md", "ours")
    before = files()
    Path("playbooks/map.md").unlink()
    again = studio("init", ".")
    assert (again.code, again.outputs, again.data["different"]) == (0, ["playbooks/map.md"], ["AGENTS.md"])
    assert set(again.data["kept"]) == set(before) - {"playbooks/map.md"}
    assert files() == before


def test_it_does_not_write_through_a_dangling_link():
    Path("AGENTS.md").symlink_to("elsewhere")
    assert ok("init", ".")["kept"] == ["AGENTS.md"]
    assert not Path("elsewhere").exists()


def test_a_file_in_place_of_the_folder_is_an_error():
    write("taken", "mine")
    answer = studio("init", "taken")
    assert (answer.code, answer.rules, files()) == (1, ["file-access"], {"taken": b"mine"})


@pytest.mark.parametrize("kind", KINDS)
def test_each_folder_is_wired_to_its_kinds_schema(kind):
    ok("init", ".")
    ok("new", kind, "first", "--out", KINDS[kind].folder)
    wired = value_of(".vscode/settings.json")["json.schemas"]
    (url,) = (each["url"] for each in wired if list(Path().glob(each["fileMatch"][0])))
    schema = json.loads(Path(url).read_bytes())
    assert schema == ok("schema", kind)["schema"]
    Draft202012Validator(schema).validate(json.loads(Path(KINDS[kind].folder, "first.json").read_bytes()))


def test_every_commented_setting_works_once_uncommented():
    ok("init", ".")
    lines = Path("studio.toml").read_text().splitlines()
    write("studio.toml", "\n".join(line.removeprefix("# ") for line in lines if " = " in line))
    write("profile/game.json", SHORT_JUMP)
    assert set(tomllib.loads(Path("studio.toml").read_text())) == {"registry", "profile", "runner"}
    assert ok("init", ".")["profile"] == "heavy"


def test_the_playbook_follows_a_games_own_profile():
    write("the game's é/game.json", SHORT_JUMP)
    ok("init", "content", "--profile", "the game's é")
    assert tomllib.loads(Path("content/studio.toml").read_text("utf-8")) == {"profile": "../the game's é"}
    assert "heavy" in value_of("content/.schemas/map.json")["title"]
    playbook = Path("content/playbooks/map.md").read_text()
    assert "| Highest jump | 1.5m | 1.2m or less" in playbook
    assert "| `two-plates` | Does not pass under this profile: `spawn-unreachable` |" in playbook
    assert "| `basic` | One Shot |" in Path("content/playbooks/film.md").read_text()


def test_a_broken_profile_is_reported_before_anything_is_written():
    write("profile/game.json", {"extends": "builtin", "fighter": {"jumpHeight": "high"}})
    assert set(studio("init", "content", "--profile", "profile").rules) == {"bad-profile"}
    assert not Path("content").exists()


def test_a_profile_that_the_settings_contradict_is_refused():
    write("studio.toml", "")
    write("profile/game.json", SHORT_JUMP)
    assert studio("init", ".", "--profile", "profile").rules == ["file-exists"]


def test_settings_further_up_do_not_apply():
    write("studio.toml", 'profile = "missing"')
    assert studio("init", "inner").code == 0


def test_git_keeps_the_repository_and_ignores_what_commands_leave():
    written = studio("init", ".").outputs
    for litter in ("previews/a.png", ".studio/cache", ".scratch/trial.json"):
        write(litter, "")
    shell("git", "init")
    listing = shell("git", "ls-files", "--others", "--exclude-per-directory=.gitignore").stdout
    assert sorted(listing.split()) == sorted(written)


def test_the_check_passes_on_a_fresh_repository_from_any_folder():
    ok("init", "my content")
    assert shell("my content/check.sh", STUDIO_FORMAT="text").returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "strict", "code", "rule"),
    [
        ('{"id": "ladder"', IDLE_SWITCH, "0", 0, "unwired-trigger"),
        ('{"id": "ladder"', IDLE_SWITCH, "1", 1, "unwired-trigger"),
        ('"format": 1', '"format":   1', "0", 1, "not-formatted"),
        ('"map.traverse"', '"no-documents"', "0", 1, "unknown-"),
        ('["-7m", "0m"]', '["-7m", "-1m"]', "0", 1, "spawn-in-solid"),
    ],
)
def test_the_check_fails_on_errors_and_only_shows_warnings(old, new, strict, code, rule):
    ok("init", ".")
    ok("new", "map", "first", "--out", "maps")
    write("maps/first.json", Path("maps/first.json").read_text().replace(old, new))
    ran = shell("sh", "check.sh", STRICT=strict)
    assert ran.returncode == code
    assert rule in ran.stdout


def test_the_check_does_not_pass_without_studio():
    ok("init", ".")
    assert shell("/bin/sh", "check.sh", PATH=os.defpath).returncode == 3
