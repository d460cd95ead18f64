"""What Windows does differently, acted out on any system."""

import time
from pathlib import Path

import pytest

from packs.base.atomic_write import write_atomically
from packs.phone.disk import replace_file
from registry.intake import sandbox
from studio_cli.batch import run


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    (tmp_path / "head.json").write_bytes(b"old")
    return tmp_path / "head.json"


def hold_open(monkeypatch, attempts):
    """Make this many renames fail, as they do on Windows while a file is open."""
    error = PermissionError(13, "Access is denied")
    error.winerror = 5
    errors, replace = [error] * attempts, Path.replace

    def replace_unless_open(source, target):
        if errors:
            raise errors.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)


@pytest.mark.parametrize("write", [write_atomically, replace_file])
def test_a_file_is_replaced_once_its_reader_has_closed_it(file, monkeypatch, write):
    hold_open(monkeypatch, 3)
    write(file, b"new")
    assert file.read_bytes() == b"new"


@pytest.mark.parametrize("write", [write_atomically, replace_file])
def test_a_file_that_stays_open_is_an_error_and_is_left_whole(file, monkeypatch, write):
    hold_open(monkeypatch, 100)
    with pytest.raises(PermissionError):
        write(file, b"new")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


def test_the_sandbox_can_find_the_systems_fonts(monkeypatch):
    monkeypatch.setenv("WINDIR", r"C:\Windows")
    assert sandbox._child_environment()["WINDIR"] == r"C:\Windows"


def test_a_pool_is_never_larger_than_windows_allows(monkeypatch):
    sizes = []

    def run_in_workers(jobs, worker_count):
        sizes.append(worker_count)
        return jobs

    monkeypatch.setattr(run, "count_usable_cores", lambda: 128)
    monkeypatch.setattr(run, "SECONDS_BEFORE_WORKERS", -1)
    assert list(run._run_jobs(range(200), int, run_in_workers)) == list(range(200))
    assert sizes == [61]
