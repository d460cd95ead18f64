"""A phone's whole life against a real registry, where either may be the unchanged code of release 1.0."""

import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from packs.phone import Config
from packs.wire.dsse import Signed
from tests.packs.phone.publisher import noise
from tests.packs.phone.server import Server, hangs_up

ROOT = Path(__file__).parents[2]
RELEASE = "187db5a"
SOUND = noise(8_000)


def unpack_release(folder):
    """Write the code of release 1.0 into the folder, and return the folder."""
    if not (ROOT / ".git").exists():
        pytest.skip("release 1.0 comes from git's history, and this is no clone")
    archive = subprocess.run(["git", "archive", "--format=zip", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode != 0:
        pytest.skip(f"this clone's history lacks release 1.0, commit {RELEASE}")
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return folder


def environment_for(code, **variables):
    """Return the variables with which Python runs this tree of code, and no registry but the one named."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PACKHOUSE_")}
    return inherited | {"PYTHONPATH": str(code)} | variables


@contextmanager
def packhouse_up(code, **variables):
    """Run `packhouse up` from a tree of code, and yield its address."""
    command = [sys.executable, "-m", "registry.site", "up", "--port", "0"]
    environment = environment_for(code, **variables)
    with subprocess.Popen(command, cwd=code, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1].rstrip("/")
        finally:
            process.terminate()
            process.communicate()


@contextmanager
def running(script, code, *arguments, **environment):
    """Run one of this folder's scripts on a tree of code, and yield a function that calls it."""
    with subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name(script), *arguments],
        cwd=code,
        env=environment_for(code, **environment),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def call(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


class CdnFolder:
    def __init__(self, folder):
        self.folder = folder

    def get(self, path):
        file = self.folder / path
        return file.read_bytes() if file.is_file() else None


def live_a_whole_life(registry_code, launch, folder):
    """Take a phone through each thing that a registry does. `launch` takes the arguments of `run_phone.launch`.

    Return the paths that the phone asked for, and those of the patches that the live head ever named.
    """
    cdn = CdnFolder(folder / "cdn")
    settings = {
        "DJANGO_SETTINGS_MODULE": "registry.site.settings",
        "PACKHOUSE_DATA": str(folder / "data"),
        "PACKHOUSE_STORAGE": str(cdn.folder),
    }
    version = "today" if registry_code == ROOT else "1.0"
    with running("run_registry.py", registry_code, version, **settings) as registry, Server(cdn) as server:
        registry("kill_unreleased", 20)
        config = Config(cdn=server.url, channel="live", head="live", root=cdn.get("r/1.json"), floor=(1, 0))
        named = set()

        def phone(action, argument=()):
            head = json.loads(Signed.from_bytes(cdn.get("h/live.json")).payload)
            for kind in ("content", "kills"):
                named.update(f"d/{patch['hash']}.json" for patch in head[kind].get("patches", ()))
            return launch(config.to_bytes().decode(), str(folder / "store"), action, argument)

        _live(registry, phone, server)
        return set(server.requests), named


def _sound(number):
    return {"hit": (bytes([number]) + SOUND).hex()}


def _live(registry, phone, server):
    def release(item, number, *, pins=(), plan="100%", on_demand=False):
        return registry("release", item, _sound(number), pins, plan, on_demand)

    def expect(arena, more=None, *, want=(), status="current", formulas=True):
        seen = phone("splash", want)
        assert seen == [status, {"map/arena": arena, **(more or {})}, formulas], seen

    first = release("map/arena", 1)
    expect(first)
    requests = len(server.requests)
    expect(first)
    assert len(server.requests) == requests + 1

    release("map/arena", 2)
    third = release("map/arena", 3)
    expect(third)
    assert phone("load", "map/arena") == _sound(3)

    archers = []
    for number in (4, 5):
        bow = release("film/bow", number, on_demand=True)
        archer = {"skin/archer": release("skin/archer", number + 10, pins=[bow], on_demand=True)}
        expect(third, archer, want=["skin/archer"])
        archers.append(archer)

    rolling = release("map/arena", 6, plan=None)
    assert phone("join", {"map/arena": rolling}) == [rolling]
    registry("pull_back", rolling)
    expect(third, archer)

    registry("kill", archer["skin/archer"])
    newest = release("map/arena", 7)
    expect(newest, archers[0])
    registry("kill", newest)
    expect(third, archers[0])

    registry("rotate_keys")
    registry("switch_formulas_off")
    last = release("map/arena", 8)
    registry("collect")
    expect(last, archers[0], formulas=False)

    server.faults[""] = hangs_up
    expect(last, archers[0], status="offline", formulas=False)
    assert phone("load", "map/arena") == _sound(8)
