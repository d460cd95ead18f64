"""What one change costs as the catalogue grows, beside python-tuf, and how soon a kill is out under load."""

import json
import os
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import django
import urllib3

from benchmarks.measure import Row, ms
from benchmarks.tuf_repository import TufRepository
from packs.base.atomic_write import write_atomically
from packs.wire.channels import CHANNELS
from packs.wire.dsse import Signed
from registry.demo.demo_registry import DemoRegistry, expect, running_registry

FEW, MANY = 100, 10_000
RUNS = 21
KILLS = 7
EXAMPLES = Path(__file__).parents[1] / "examples/maps"


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _one_change(Path(folder))
    with tempfile.TemporaryDirectory() as folder, running_registry(Path(folder)) as stage:
        slowest = max(_kills_during_gates(stage))
    what = f"From a click on Kill to the origin's head, with gates running (slowest of {KILLS})"
    yield Row(what, ms(slowest), "under 1 s", slowest < 1)


def _one_change(folder: Path) -> Iterator[Row]:
    os.environ.update(PACKHOUSE_DATA=str(folder), DJANGO_SETTINGS_MODULE="registry.site.settings")
    os.environ.pop("PACKHOUSE_DATABASE_URL", None)
    os.environ.pop("PACKHOUSE_STORAGE", None)
    django.setup()
    from benchmarks.catalogue import Catalogue  # It imports models, which takes Django set up.

    catalogue = Catalogue()
    peer = TufRepository()
    peer_by_channel: dict[str, TufRepository] = {channel: TufRepository() for channel in CHANNELS}
    seconds = {}
    for size in (FEW, MANY):
        catalogue.grow_to(size)
        for repository in (peer, *peer_by_channel.values()):
            repository.publish({item.name: item.name.encode() for item in catalogue.items})
        times = []
        for number in range(RUNS):
            index = number * size // RUNS
            ours = catalogue.time_one_change(index)
            item = catalogue.items[index].name
            tuf_at_best = _time_tuf_change(peer, item, folder / "tuf")
            tuf_on_channels = _time_tuf_change_on_channels(peer_by_channel, item, folder / "tuf-channels")
            times.append((*ours, tuf_at_best, tuf_on_channels))
        seconds[size] = [statistics.median(column) for column in zip(*times, strict=True)]

    test_few, approve_few, live_few, _, _ = seconds[FEW]
    test_many, approve_many, live_many, tuf_at_best, tuf_on_channels = seconds[MANY]
    for what, few, many in (
        ("Release one pack to test, and publish its 2 channels", test_few, test_many),
        ("Publish one approved pack to all 3 channels", live_few, live_many),
    ):
        figure = f"{ms(few)} among {FEW}, {ms(many)} among {MANY:,}: {many / few:.2f} times"
        yield Row(what, figure, "at most 1.5 times", many <= 1.5 * few)
    slower = max(test_many, live_many)
    for what, tuf in (
        (f"The slower of those against python-tuf with 3 channels, among {MANY:,}", tuf_on_channels),
        ("The same against python-tuf at its quickest", tuf_at_best),
    ):
        yield Row(what, f"{ms(slower)} against {ms(tuf)} ({slower / tuf:.1f})", "at most 1", slower <= tuf)
    figure = f"{ms(approve_few)} among {FEW}, {ms(approve_many)} among {MANY:,}"
    yield Row("The approval itself, which adds up the required packs", figure)


def _time_tuf_change(peer: TufRepository, item: str, folder: Path) -> float:
    """Return the seconds in which python-tuf replaces one target, and its four new files are flushed to disk."""
    started = time.perf_counter()
    for path, data in peer.publish({item: os.urandom(100)}).items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("wb") as opened:
            opened.write(data)
            opened.flush()
            os.fsync(opened.fileno())
    return time.perf_counter() - started


def _time_tuf_change_on_channels(peers: Mapping[str, TufRepository], item: str, folder: Path) -> float:
    """Return the seconds in which python-tuf replaces one target on every channel, and writes its files as we do.

    So a server never reads half a file, and a power loss takes no file's name. The channels share the target.
    """
    target = os.urandom(100)
    started = time.perf_counter()
    files = {}
    for channel, peer in peers.items():
        for path, data in peer.publish({item: target}).items():
            files[path.replace("meta/", f"meta/{channel}/")] = data
    for path, data in files.items():
        write_atomically(folder / path, data)
    return time.perf_counter() - started


def _kills_during_gates(stage: DemoRegistry) -> Iterator[float]:
    victims = _documents(stage, "victims", "tiny-arena", KILLS)
    packs = stage.studio("publish", victims, "--channel", "test")["packs"]
    person = stage.sign_in()
    forms = [(pack, person.open(pack["url"]).form("kill/")) for pack in packs]
    with ThreadPoolExecutor() as threads:
        for number in range(2):
            load = _documents(stage, f"load-{number}", "foundry", 8)
            publishing = threads.submit(stage.studio, "publish", load, "--channel", "test")
        for count, (pack, form) in enumerate(forms, 1):
            while not _gate_is_running(stage):
                expect(not publishing.done(), "The gates ended before the kills did")
                time.sleep(0.01)
            started = time.perf_counter()
            click = threads.submit(person.submit, form, confirm=pack["item"])
            while _kills_version(stage) < count:
                expect(time.perf_counter() < started + 60, "The kill never reached the head")
                time.sleep(0.01)
            yield time.perf_counter() - started
            click.result()
        publishing.result()


def _documents(stage: DemoRegistry, name: str, example: str, count: int) -> str:
    (stage.folder / name).mkdir()
    document = json.loads((EXAMPLES / f"{example}.json").read_bytes())
    for number in range(count):
        (stage.folder / name / f"{number}.json").write_text(json.dumps(document | {"id": f"{name}-{number}"}))
    return name


def _gate_is_running(stage: DemoRegistry) -> bool:
    with closing(sqlite3.connect(stage.folder / "registry/registry.sqlite3")) as database:
        begun = "SELECT 1 FROM registry_submission WHERE state = 'queued' AND attempts > 0"
        return database.execute(begun).fetchone() is not None


def _kills_version(stage: DemoRegistry) -> int:
    head = urllib3.request("GET", f"{stage.cdn}/h/live.json").data
    return json.loads(Signed.from_bytes(head).payload)["kills"]["version"]
