"""Whenever a state takes its place, every file that it names has been flushed, and so has the file's name."""

import errno
import os
from pathlib import Path

import pytest

from packs.phone.state import read_state
from packs.wire.paths import list_path, pack_path
from tests.packs.phone.publisher import noise

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs to flush folders")


@pytest.fixture
def at_risk(world, monkeypatch):
    """By path, whether a file was unflushed at some moment when a state that names it took its place."""
    flushed_files, flushed_names, found = set(), set(), {}
    real_fsync, real_replace = os.fsync, Path.replace

    def fsync(descriptor):
        status = os.fstat(descriptor)
        for folder in world.store.glob("[beip]"):
            if os.path.samestat(status, folder.stat()):
                flushed_names.update(f"{folder.name}/{file.name}" for file in folder.iterdir())
        real_fsync(descriptor)
        flushed_files.add((status.st_ino, status.st_size))

    def replace(source, target):
        if target.name == "state":
            state = read_state(source.read_bytes())
            paths = [list_path(page) for page in state.page_hashes()]
            paths += [path for registration in state.registered.values() for path in registration.paths]
            for path in paths:
                status = (world.store / path).stat()
                is_safe = (status.st_ino, status.st_size) in flushed_files and path in flushed_names
                found[path] = found.get(path, False) or not is_safe
        return real_replace(source, target)

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(Path, "replace", replace)
    return found


def test_small_and_large_files_are_flushed_before_a_state_names_them(world, publisher, at_risk):
    for number in range(30):
        publisher.offer(publisher.pack(f"map/m{number}", assets={"music": noise(5_000 * number + 1)}))
    publisher.publish()
    assert world.sync().status == "current"
    assert list(at_risk.values()) == [False] * (1 + 30 * 3)


def test_a_file_that_an_ended_process_left_unflushed_is_flushed_too(world, publisher, at_risk):
    path = pack_path(publisher.release("map/arena"))
    (world.store / "p").mkdir(parents=True)
    (world.store / path).write_bytes(publisher.files[path])
    assert world.sync().status == "current"
    assert path not in world.server.requests
    assert at_risk[path] is False


def test_a_file_whose_flush_fails_is_fetched_again(world, publisher, monkeypatch):
    pack = publisher.release("map/arena")
    file, real_fsync = world.store / pack_path(pack), os.fsync

    def fsync(descriptor):
        if file.exists() and os.path.samestat(os.fstat(descriptor), file.stat()):
            raise OSError(errno.EIO, "Input/output error")
        real_fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        outcome = world.sync()
    assert (outcome.status, outcome.items) == ("waiting", {})
    assert world.sync().items == {"map/arena": pack}
