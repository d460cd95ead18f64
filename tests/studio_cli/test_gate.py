import json
import sys

import pytest

from studio_cli.batch import game_runner
from studio_cli.batch.gating import gate_documents
from studio_cli.batch.run import load_documents
from studio_cli.framework.context import Context
from tests.support.arenas import arena, block, light
from tests.support.media import image
from tests.support.studio import ok, printed_by, studio


def write(folder, id="sample", *blocks, **keys):
    file = folder / f"{id}.json"
    file.write_text(json.dumps(arena(*blocks, id=id, **keys), indent=1))
    return file


def wrong():
    return block("if", "cond", show=["floor"])


def gated(*paths, **context):
    ctx = Context(**context)
    return gate_documents(ctx, load_documents(ctx, paths)[0])


def test_a_passed_gate_gives_its_report(tmp_path):
    (report,) = ok("gate", write(tmp_path))["reports"]
    assert (report["item"], report["passed"], report["evidence"]) == ("map/sample", True, None)
    assert {check["status"] for check in report["checks"]} == {"pass", "not checked"}
    assert "not the game's physics" in report["scope"]


def test_a_failure_is_an_ordinary_finding_with_its_line(tmp_path):
    file = write(tmp_path, "sample", wrong())
    answer = studio("gate", file)
    (error,) = answer.errors
    assert (answer.code, error["file"], error["path"]) == (1, str(file), "/blocks/3/p/show/0")
    assert '"floor"' in file.read_text().splitlines()[error["line"] - 1]
    assert "map/sample: FAILED" in printed_by("gate", file, "--text")[1]


def test_what_only_the_game_acts_on_is_not_called_unchecked(tmp_path):
    ok("new", "film", "mine", "--out", tmp_path / "film.json")
    text = printed_by("gate", tmp_path / "film.json", "--text")[1]
    assert "are checked, but that only the game acts on: arenas." in text


def test_a_folder_is_gated_side_by_side_and_one_mistake_stops_nothing(tmp_path):
    for id in "abcd":
        write(tmp_path, id, *[wrong()] * (id == "c"))
    write(tmp_path, "e", light(radius=3))
    answer = studio("gate", tmp_path)
    assert answer.rules == ["missing-unit", "look-only"]
    assert [report["passed"] for report in answer.data["reports"]] == [True, True, False, True]
    alone = gated(tmp_path / "c.json", env={"STUDIO_HOME": str(tmp_path / "other-home")})
    assert not alone[0].cached
    assert alone[0].to_json() == answer.data["reports"][2]


def test_progress_is_told(tmp_path):
    told = []
    gated(write(tmp_path, "a"), write(tmp_path, "b"), progress=lambda *step: told.append(step))
    assert told[-3:] == [("Gating", done, 2) for done in range(3)]


def test_an_unchanged_document_is_skipped_and_its_findings_follow_its_lines(tmp_path):
    file = write(tmp_path, "sample", wrong())
    (first,) = gated(file)
    file.write_text("// A comment changes no pack.\n" + file.read_text())
    (second,) = gated(file)
    assert (first.cached, second.cached, second.report) == (False, True, first.report)
    assert second.errors[0].line == first.errors[0].line + 1


def test_a_changed_asset_scenario_or_profile_is_gated_again(tmp_path):
    (tmp_path / "logo.png").write_bytes(image())
    keys = {"assets": {"logo": "logo.png"}}
    file = write(tmp_path, **keys)
    profile = tmp_path / "profile"
    profile.mkdir()
    source = dict(gated(file)[0].loaded.content.profile.source)
    (profile / "all.json").write_text(json.dumps(source | {"simVersion": 2}))
    scenario = {"name": "quiet", "commands": "1s:quit", "expect": []}
    for change in (
        lambda: (tmp_path / "logo.png").write_bytes(image(size=(8, 8))),
        lambda: write(tmp_path, **keys, tests=[scenario]),
        lambda: (tmp_path / "studio.toml").write_text('profile = "profile"'),
    ):
        assert gated(file)[0].cached
        change()
        assert not gated(file)[0].cached


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path):
    file, env = write(tmp_path), {"STUDIO_HOME": str(tmp_path / "home")}
    gated(file, env=env)
    (kept,) = (tmp_path / "home/cache/gating").iterdir()
    for damage in (b"", b"[]", kept.read_bytes()[:-9]):
        kept.write_bytes(damage)
        assert not gated(file, env=env)[0].cached
    assert gated(file, env={"STUDIO_HOME": str(file)})[0].report.passed


def with_runner(folder, code):
    (folder / "runner.py").write_text(f"import hashlib, json, os, sys, time\n{code}")
    (folder / "studio.toml").write_text(f"runner = {json.dumps([sys.executable, 'runner.py'])}")
    (folder / "logo.png").write_bytes(image())
    return write(folder, assets={"logo": "logo.png"})


def test_a_runner_gets_the_pack_and_no_secret_and_its_answer_is_evidence(tmp_path, monkeypatch):
    for name in ("STUDIO_TOKEN", "STUDIO_TO_TOKEN", "STUDIO_KEY"):
        monkeypatch.setenv(name, "hush")
    code = """print(json.dumps({
        "pack": hashlib.sha256(open(sys.argv[1], "rb").read()).hexdigest(),
        "assets": len(os.listdir(os.environ["STUDIO_FILES"] + "/b")),
        "secrets": [name for name, value in os.environ.items() if value == "hush"],
        "checks": [{"name": "frame-time", "status": "pass", "summary": "11.2 ms"}]}))"""
    file = with_runner(tmp_path, code)
    (report,) = ok("gate", file)["reports"]
    assert [report["evidence"][key] for key in ("pack", "assets", "secrets")] == [report["hash"], 1, []]
    frame_time = next(check for check in report["checks"] if check["name"] == "frame-time")
    assert (frame_time["status"], frame_time["by"]) == ("pass", "runner")
    assert gated(file)[0].report.check("frame-time").status == "not checked"


@pytest.mark.parametrize(
    ("code", "rule", "found"),
    [
        ("""print('{"ok": false, "summary": "It stutters"}')""", "runner-rejected", "It stutters"),
        (
            """print('{"checks": [{"name": "frame-time", "status": "fail"}]}')""",
            "runner-rejected",
            "frame-time",
        ),
        ("sys.exit('No phone is attached')", "runner-failed", "No phone is attached"),
        ("print('Loading...')", "runner-failed", "not one JSON object"),
        ("""print('{"ms": NaN}')""", "runner-failed", "not one JSON object"),
        ("print('[' * 30_000)", "runner-failed", "not one JSON object"),
        ("print(json.dumps({'log': 'x' * 40_000}))", "runner-failed", "more than 32,768 bytes"),
    ],
)
def test_a_runner_that_objects_or_breaks_fails_the_command(tmp_path, code, rule, found):
    answer = studio("gate", with_runner(tmp_path, code))
    assert (answer.code, answer.rules, answer.data["reports"][0]["passed"]) == (1, [rule], False)
    assert found in answer.errors[0]["found"]


def test_a_runner_that_hangs_or_is_missing_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(game_runner, "MAX_SECONDS", 0.2)
    file = with_runner(tmp_path, "time.sleep(60)")
    assert "did not end" in studio("gate", file).errors[0]["found"]
    (tmp_path / "studio.toml").write_text('runner = ["./no-such-game"]')
    assert "could not be started" in studio("gate", file).errors[0]["found"]


def test_two_drafts_of_one_item_are_told_apart_by_their_files(tmp_path):
    bad = write(tmp_path, "sample", wrong()).rename(tmp_path / "bad.json")
    good = write(tmp_path, "sample")
    text = printed_by("gate", bad, good, "--text")[1]
    assert f"map/sample ({bad}): FAILED" in text
    assert f"map/sample ({good}): passed" in text
