"""Work on a folder: the same in several processes as in one, and skipped where nothing changed."""

import json
from pathlib import Path

import pytest

from studio_cli import batches
from tests.registry.cast import tiny_arena
from tests.studio import ok, studio

PREVIEW = ("preview", ".", "--size", "160x90")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(batches.os, "cpu_count", lambda: 2)
    for name in "abc":
        write(name, tests=[{"name": "empty", "commands": "1s:quit", "expect": []}])


def write(name, **changes):
    Path(f"{name}.json").write_text(json.dumps(tiny_arena(id=name, **changes), indent=1))


@pytest.mark.parametrize("words", [(*PREVIEW, "--failures"), ("play", ".", "--length", "2s"), ("test", ".")])
def test_workers_give_the_same_result(monkeypatch, words):
    from studio_cli import workers

    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 3600)
    alone, started, in_processes = studio(*words), [], workers.in_processes
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(
        workers, "in_processes", lambda *given: started.append(given[1]) or in_processes(*given)
    )
    assert studio(*words).json | {"ms": 0} == alone.json | {"ms": 0}
    assert batches._attempt_loaded in started


def test_a_picture_is_drawn_again_only_if_its_document_its_flags_or_its_file_changed():
    def skipped(*flags):
        return [picture["unchanged"] for picture in ok(*PREVIEW, *flags)["pictures"]]

    assert (skipped(), skipped()) == ([False] * 3, [True] * 3)
    write("a", title="Changed")
    Path("previews/map-b.png").write_bytes(b"spoilt")
    assert skipped() == [False, False, True]
    assert skipped("--nav") == [False] * 3
