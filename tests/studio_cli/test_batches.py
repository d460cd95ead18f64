"""Work on a folder: the same in several processes as in one, and skipped where nothing changed."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from studio_cli.batch import run as batches
from studio_cli.batch.cache import Cache
from tests.registry.cast import tiny_arena
from tests.support.media import image
from tests.support.studio import ok, studio

PREVIEW = ("preview", ".", "--size", "160x90")
SCENARIOS = [{"name": "empty", "commands": "1s:quit", "expect": []}]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(batches, "count_usable_cores", lambda: 2)
    for name in "abc":
        write(name, tests=SCENARIOS)


def write(name, **changes):
    Path(f"{name}.json").write_text(json.dumps(tiny_arena(id=name, **changes), indent=1))


def answer_to(*words):
    return studio(*words).json | {"ms": 0}


QUICK = [("validate", "."), ("lint", "."), ("explain", ".")]
LONG = [("play", ".", "--length", "2s"), ("test", "."), ("gate", ".")]


@pytest.mark.parametrize("words", [*QUICK, *LONG, (*PREVIEW, "--failures")], ids=lambda words: words[0])
def test_workers_give_the_same_result(monkeypatch, tmp_path, words):
    monkeypatch.setattr(batches, "SECONDS_BEFORE_WORKERS", 3600)
    alone, started, in_processes = answer_to(*words), [], batches._map_in_processes
    monkeypatch.setattr(batches, "SECONDS_BEFORE_WORKERS", 0)
    monkeypatch.setenv("STUDIO_HOME", str(tmp_path / ".other-home"))
    monkeypatch.setattr(
        batches, "_map_in_processes", lambda *given: started.append(1) or in_processes(*given)
    )
    assert (answer_to(*words), started) == (alone, [1])


def test_long_work_moves_to_workers_after_many_quick_documents(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(batches, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def attempt(seconds):
        now[0] += seconds
        return "here"

    def places(jobs):
        return list(batches._run_jobs(jobs, attempt, lambda rest, _: ["worker"] * len(rest)))

    assert places([0] * 6 + [5] * 4) == ["here"] * 7 + ["worker"] * 3
    assert places([0.01] * 60) == ["here"] * 60


@pytest.mark.parametrize("words", [*QUICK, *LONG], ids=lambda words: words[0])
def test_only_a_changed_document_is_worked_on_again(monkeypatch, words):
    monkeypatch.setattr(batches, "SECONDS_BEFORE_WORKERS", 3600)
    first, worked, put = answer_to(*words), [], Cache.put
    monkeypatch.setattr(
        Cache, "put", lambda self, file, *rest: worked.append(file.name) or put(self, file, *rest)
    )
    assert (answer_to(*words), worked) == (first, [])
    write("b", title="Changed", tests=SCENARIOS)
    answer_to(*words)
    assert worked == ["b.json"]


def test_other_flags_play_again():
    def digests(*flags):
        return [run["digest"] for run in ok("play", ".", "--length", "2s", *flags)["runs"]]

    assert not set(digests()) & set(digests("--seed", 1))
    assert ok("play", ".", "--commands", "1s:quit")["ticks"] == 60


def test_a_change_outside_a_documents_file_is_noticed():
    Path("studio.toml").touch()
    Path("logo.png").write_bytes(image())
    write("a", assets={"logo": "logo.png"})
    ok("pin", "b.json", "map/c")
    ok("validate", ".")
    Path("logo.png").unlink()
    write("c", title="Changed")
    assert studio("validate", ".").rules == ["asset-not-found", "stale-pin"]


def test_a_picture_is_drawn_again_only_if_its_document_its_flags_or_its_file_changed():
    def skipped(*flags):
        return [picture["unchanged"] for picture in ok(*PREVIEW, *flags)["pictures"]]

    assert (skipped(), skipped()) == ([False] * 3, [True] * 3)
    write("a", title="Changed")
    Path("previews/map-b.png").write_bytes(b"spoilt")
    assert skipped() == [False, False, True]
    assert skipped("--nav") == [False] * 3
