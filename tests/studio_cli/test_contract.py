"""Whatever happens, one JSON object on stdout and the right exit code."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from packs.base.rules import rules_by_area
from studio_cli.commands import whoami
from studio_cli.folder.settings import find_settings
from studio_cli.framework import command_table
from studio_cli.framework.click_adapter import parse_with_click
from studio_cli.main import run
from tests.support.studio import ok, printed_by, studio


@pytest.mark.parametrize(
    ("words", "cmd", "saying"),
    [
        ([], "", "Missing command"),
        (["valdate"], "", "Did you mean 'validate'"),
        (["phone"], "phone", "Missing command"),
        (["validate"], "validate", "Missing argument"),
        (["apply"], "apply", "Missing argument 'DOCS"),
        (["apply", "a.json"], "apply", "Missing argument 'TX'"),
        (["phone", "sync", "--confg", "x"], "phone sync", "--config"),
        (["new", "level", "x"], "new", "'map'"),
        (["play", "x.json", "--seed", "x"], "play", "not a valid integer"),
        (
            ["request-live", ".", "--app-version", ">=2", "--app-version", "<3"],
            "request-live",
            "Write one range",
        ),
        (
            ["request-live", ".", "--until", "2031-01-01T00:00Z", "--until=2032-01-01T00:00Z"],
            "request-live",
            "one end",
        ),
        (
            ["catalog", "--channel", "live", "--region", "JP", "--region", "DE"],
            "catalog",
            "--region was given more",
        ),
        (["why", "map/a", "--device", "a", "--app-version", "1", "--app-version", "2"], "why", "one phone"),
        (["pull", "map/a", "--channel", "test", "--tag", "qa", "--tag", "vip"], "pull", "one tag at a time"),
    ],
)
def test_wrong_usage_is_a_finding(words, cmd, saying):
    answer = studio(*words)
    assert (answer.code, answer.json["cmd"], answer.rules) == (1, cmd, ["usage"])
    assert saying in answer.errors[0]["found"]


def test_a_flag_of_release_1_0_keeps_its_last_value_and_any_flag_may_repeat_one():
    ends = ["--until", "May", "--until", "May"]
    invocation = parse_with_click(["request-live", ".", "--name", "a", "--name", "b", *ends])
    assert invocation.arguments == {"docs": [Path()], "name": "b", "until": "May", "preload": False}


@pytest.mark.parametrize("name", command_table.names())
def test_every_command_has_help_for_each_parameter(name):
    code, text = printed_by(*name.split(), "--help")
    assert (code, text.startswith(f"Usage: studio {name}")) == (0, True)
    assert all(parameter.help for parameter in command_table.load(name).parameters)


@pytest.mark.parametrize(
    ("error", "rule"),
    [
        (RuntimeError("a bug"), "internal-error"),
        (OSError(28, "No space left"), "file-access"),
        (KeyboardInterrupt(), "interrupted"),
    ],
)
def test_a_failure_of_the_tool_is_still_one_object(monkeypatch, capsys, error, rule):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(whoami, "connect", fail)
    assert run(["whoami"]) == 3
    assert json.loads(capsys.readouterr().out)["errors"][0]["rule"] == rule


def test_text_is_asked_for_anywhere_or_by_the_environment(monkeypatch):
    after, before = (
        printed_by("validate", "nothing.json", "--text"),
        printed_by("--text", "validate", "nothing.json"),
    )
    monkeypatch.setenv("STUDIO_FORMAT", "text")
    assert after == before == printed_by("validate", "nothing.json")
    assert not after[1].startswith("{")


def test_the_version_is_an_object_too():
    assert ok("--version")["version"].count(".") == 2


def test_output_is_utf8_json_whatever_the_locale_and_the_file_name():
    env = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, "-m", "studio_cli", "validate", b"\xed\x95\x9c\xff.json"],
        env=env,
        capture_output=True,
    )
    assert json.loads(done.stdout)["errors"][0]["file"].startswith("한")


@pytest.mark.parametrize(
    ("line", "offered"), [("studio val", "validate"), ("studio phone s", "sync"), ("studio new t", "taunt")]
)
def test_the_shell_completes_commands_and_choices(line, offered):
    env = os.environ | {
        "_STUDIO_COMPLETE": "bash_complete",
        "COMP_WORDS": line,
        "COMP_CWORD": str(line.count(" ")),
    }
    done = subprocess.run([sys.executable, "-m", "studio_cli"], env=env, capture_output=True, text=True)
    assert done.stdout.split() == [f"plain,{offered}"]


@pytest.mark.parametrize(
    "text",
    [
        'registy = "x"',
        "registry = 7",
        "registry = “x”",
        "runner = [1]",
        'profile = ""',
        r'profile = "a\new"',
        r'profile = "a\game"',
    ],
)
def test_a_mistake_in_studio_toml_names_the_file_and_line(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "studio.toml").write_text(f"# Ours\n{text}\n", encoding="utf-8")
    [finding] = studio("whoami").errors
    assert (finding["rule"], finding["file"], finding["line"]) == (
        "bad-settings",
        str(tmp_path / "studio.toml"),
        2,
    )


def test_a_file_that_cannot_be_written_is_named_as_it_was_given(tmp_path):
    [finding] = studio("schema", "taunt", "--out", tmp_path).errors
    assert (finding["file"], finding["hint"]) == (str(tmp_path), "Name a file here, not a folder.")


def test_no_rule_is_described_twice():
    names = [name for area in rules_by_area().values() for name in area]
    assert sorted(name for name in set(names) if names.count(name) > 1) == []


def test_every_rule_that_the_source_names_is_described():
    root, described = Path(__file__).parents[2], {name for area in rules_by_area().values() for name in area}
    files = [
        file
        for package in ("packs", "registry", "dashboard", "studio_cli")
        for file in (root / package).rglob("*.py")
    ]
    named = {
        name
        for file in files
        for name in re.findall(r'rule="([a-z0-9-]+)"', file.read_text(encoding="utf-8"))
    }
    assert sorted(named - described) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_settings_are_read_however_they_were_saved(tmp_path, encoding, line_end):
    lines = ["# It's ours", 'registry\u00a0=\u00a0"http://127.0.0.1:1"', 'profile = "our\u00a0game"']
    (tmp_path / "studio.toml").write_bytes(line_end.join(lines).encode(encoding))
    settings = find_settings(tmp_path)
    assert (settings.registry, settings.profile.name) == ("http://127.0.0.1:1", "our\u00a0game")


def test_a_seed_that_json_cannot_carry_exactly_is_wrong_usage(tmp_path):
    file = tmp_path / "a.json"
    studio("new", "map", "a", "--out", file)
    assert studio("play", file, "--length", "1s", "--seed", 2**53 - 1).json["seed"] == 2**53 - 1
    assert (
        studio("play", file, "--seed", 2**53).rules
        == studio("preview", file, "--seed", -(2**53)).rules
        == ["usage"]
    )
