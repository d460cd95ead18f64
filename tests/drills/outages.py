"""Drills in which a part fails. Nothing that the registry has acknowledged may be lost."""

import threading
from collections import Counter
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPSConnection
from urllib.parse import urlsplit

from packs.phone import Status
from registry.demo.demo_registry import expect
from tests.drills.bucket import Fault
from tests.drills.phones import splash
from tests.drills.processes import until
from tests.drills.scene import Scene
from tests.drills.stack import REGISTRY_PROCESSES


def origin_down(scene: Scene) -> None:
    """The origin down"""
    packs = scene.go_live(scene.write("origin-kept"), scene.write("origin-killed"))
    scene.stack.end("origin")
    scene.kill("map/origin-killed", packs.pop("map/origin-killed"))
    scene.phones.until_all("plays on", lambda outcome: packs.items() <= outcome.items.items(), Status.OFFLINE)
    scene.stack.start()
    scene.phones.until_none_has("map/origin-killed")


def registry_down(scene: Scene) -> None:
    """The registry down"""
    packs = scene.go_live(scene.write("registry-down"))
    scene.stack.end(*REGISTRY_PROCESSES, "redis")
    scene.stack.postgres.end()
    outcome = splash(scene.phones.config, scene.stack.folder / "installed-meanwhile")
    expect(
        outcome.status is Status.CURRENT and packs.items() <= outcome.items.items(),
        f"A new phone got {outcome}",
    )


def redis_lost(scene: Scene) -> None:
    """Redis stopped and flushed during a kill"""
    packs = scene.go_live(scene.write("redis-flushed"), scene.write("redis-stopped"))
    # Its message is queued and never taken, and Redis comes back empty.
    scene.stack.end("publisher")
    scene.kill("map/redis-flushed", packs["map/redis-flushed"])
    scene.stack.end("redis")
    scene.stack.start()
    scene.phones.until_none_has("map/redis-flushed")

    scene.stack.end("redis")
    scene.kill("map/redis-stopped", packs["map/redis-stopped"])
    scene.phones.until_none_has("map/redis-stopped")
    until("the webhook tells of the kill", lambda: scene.stack.chat.has("killed", "map/redis-stopped"))
    expect(scene.call("GET", "/readyz").status == 503, "/readyz did not notice that Redis is gone")
    scene.stack.start()
    scene.go_live(scene.write("redis-back"))


def phones_stalled(scene: Scene) -> None:
    """A kill while 50 phones have stalled in the middle of a load report"""
    packs, url = scene.go_live(scene.write("stalled")), urlsplit(scene.stack.url)
    with ExitStack() as lines:
        for _ in range(50):
            line = lines.enter_context(closing(HTTPSConnection(url.netloc)))
            line.request("POST", "/api/v1/reports/", b"{", {"Content-Length": "200"})
        expect(scene.call("GET", "/healthz").status == 200, "The registry does not answer")
        scene.kill(*packs.popitem())
        scene.phones.until_none_has("map/stalled")


def worker_ended(scene: Scene) -> None:
    """A worker ended mid-publish"""
    for folder in ("e", "i", "h"):
        packs, review_url = _season(scene, f"worker-{folder}")
        written = _note_first_write(scene, folder, "silence")
        scene.approve(review_url)
        until(f"the publisher writes under /{folder}", written.is_set)
        scene.stack.end("publisher")
        scene.stack.start()
        scene.phones.until_all_have(packs)


def postgres_restarted(scene: Scene) -> None:
    """PostgreSQL restarted"""
    doomed = scene.go_live(scene.write("postgres-killed"))
    packs, review_url = _season(scene, "postgres")
    # The publisher is in the middle of a write when it loses its connection, and its lock with it.
    written = _note_first_write(scene, "e", "silence")
    scene.approve(review_url)
    until("the publisher writes", written.is_set)
    scene.kill(*doomed.popitem())
    scene.stack.postgres.end()
    expect(scene.call("GET", "/healthz").status == 503, "/healthz did not notice that the database is gone")
    expect(scene.call("GET", "/api/v1/whoami/").status == 503, "The API did not answer 503")
    scene.stack.start()
    scene.phones.until_all_have(packs)
    scene.phones.until_none_has("map/postgres-killed")


def s3_failing(scene: Scene) -> None:
    """S3 answering 409, 429, 500 and timing out"""
    faults: tuple[Fault, ...] = (409, 429, 500, "silence")
    for fault in faults:
        packs, review_url = _season(scene, f"s3-{fault}")
        # Five in a row outlast the client's own retries, so that the publisher's run fails too.
        left = Counter({"h": 1} if fault == "silence" else {"i": 5, "h": 5})
        scene.stack.bucket.fault = partial(_while_any_left, left, fault)
        scene.approve(review_url)
        scene.phones.until_all_have(packs)
        expect(not +left, f"The publisher never met the answer {fault}")
        scene.until_published()


def _while_any_left(left: Counter[str], fault: Fault, method: str, path: str) -> Fault:
    if method != "PUT" or left[path[0]] <= 0:
        return None
    left[path[0]] -= 1
    return fault


def _season(scene: Scene, name: str) -> tuple[dict[str, str], str]:
    """Two packs that wait for one approval. No phone may ever have one without the other."""
    files = [scene.write(f"{name}-{part}") for part in "ab"]
    packs = scene.publish(*files)
    scene.phones.seasons.append(set(packs))
    return packs, scene.request(*files)


def _note_first_write(scene: Scene, folder: str, fault: Fault) -> threading.Event:
    written = threading.Event()

    def at_first_write(method: str, path: str) -> Fault:
        if written.is_set() or method != "PUT" or not path.startswith(f"{folder}/"):
            return None
        written.set()
        return fault

    scene.stack.bucket.fault = at_first_write
    return written
