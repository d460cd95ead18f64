"""Drills of a full disk. A limit on the size of one program's files stands for it, which takes no privileges."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from packs.phone import Config
from registry.demo.browser import Browser
from registry.demo.demo_registry import DemoRegistry, UnexpectedResult, expect
from tests.drills.phones import splash
from tests.drills.processes import Service, free_port, until
from tests.drills.scene import Scene


def database_disk_full(scene: Scene) -> None:
    """A kill while the database's disk is full (the embedded registry)"""
    # PostgreSQL stops altogether under such a limit, which the drill of its restart covers.
    with _embedded_registry(scene.stack.folder / "embedded") as (service, registry):
        [pack] = registry.studio("publish", scene.write("no-room"), "--channel", "test")["packs"]
        registry.studio("phone", "config", "--channel", "test", "--out", "test.json")
        config = Config.from_bytes((registry.folder / "test.json").read_bytes())
        store = registry.folder / "phone"
        person = registry.sign_in()
        form = person.open(pack["url"]).form("kill/")
        assert form

        with service.out_of_room(0):
            answer = person.submit(form, confirm=pack["item"])
            is_clear = answer.status == 503 and "database is full" in answer.text
            expect(is_clear, f"Kill answered {answer.status}: {answer.text[-500:]}")
            until("/healthz notices", lambda: _health(registry.registry) == 503)
            expect(pack["item"] in splash(config, store).items, "A new phone could not fetch the pack")

        until("/healthz recovers", lambda: _health(registry.registry) == 200)
        expect(person.submit(form, confirm=pack["item"]).status == 200, "The same form did not work later")
        until("the phone drops the pack", lambda: pack["item"] not in splash(config, store).items)


def temp_folder_full(scene: Scene) -> None:
    """An upload while the gates' temporary folder is full"""
    gates = scene.stack.services["gates"]
    # The workers' log still has room, and the document does not.
    room = gates.log.stat().st_size + 100_000
    file = scene.write("no-temp")
    Path(file).write_text(Path(file).read_text() + " " * room)
    with gates.out_of_room(room):
        said = _failure_of_publish(scene, file)
    is_clear = "exited 3" in said and "registry-disk-full" in said and "temporary folder" in said
    expect(is_clear, f"The author was not told of the full folder: {said}")
    expect("map/no-temp" in scene.publish(file), "The same command did not work later")


def _failure_of_publish(scene: Scene, file: str) -> str:
    try:
        scene.publish(file)
    except UnexpectedResult as failure:
        return str(failure)
    return "it was published"


def _health(url: str) -> int:
    return Browser().open(f"{url}/healthz").status


@contextmanager
def _embedded_registry(folder: Path) -> Iterator[tuple[Service, DemoRegistry]]:
    folder.mkdir()
    port = free_port()
    words = [sys.executable, "-m", "registry.site", "up", "--data", folder / "data", "--port", port]
    service = Service(words, log=folder / "up.log", env=os.environ, port=port)
    try:
        service.start()
        until("the embedded registry is up", lambda: _health(f"http://127.0.0.1:{port}") == 200)
        first_run = json.loads((folder / "data/first-run.json").read_bytes())
        yield service, DemoRegistry(folder=folder, **first_run)
    finally:
        service.end()
