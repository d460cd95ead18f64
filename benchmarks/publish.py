"""What one change costs as the catalogue grows, beside python-tuf, and how soon a kill is out under load."""

import json
import os
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import django
import urllib3
from securesystemslib.signer import CryptoSigner
from tuf.api.metadata import Metadata, MetaFile, Snapshot, TargetFile, Targets, Timestamp

from benchmarks.measure import Row, median_seconds, ms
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
    seconds = {}
    for size in (FEW, MANY):
        catalogue.grow_to(size)
        times = [catalogue.time_one_change(number * size // RUNS) for number in range(RUNS)]
        seconds[size] = [statistics.median(column) for column in zip(*times, strict=True)]

    (test_few, approve_few, live_few), (test_many, approve_many, live_many) = seconds[FEW], seconds[MANY]
    for what, few, many in (
        ("Release one pack to test, and publish its 2 channels", test_few, test_many),
        ("Publish one approved pack to all 3 channels", live_few, live_many),
    ):
        figure = f"{ms(few)} among {FEW}, {ms(many)} among {MANY:,}: {many / few:.2f} times"
        yield Row(what, figure, "at most 1.5 times", many <= 1.5 * few)
    ours = max(test_many, live_many)
    for how, load in (("reading its metadata first", True), ("with its metadata kept in memory", False)):
        tuf = median_seconds(_tuf_adding_a_target(folder, load=load))
        what = f"python-tuf adds one target among {MANY:,}, {how}"
        yield Row(what, ms(tuf), f"more than our {ms(ours)}", ours < tuf)
    figure = f"{ms(approve_few)} among {FEW}, {ms(approve_many)} among {MANY:,}"
    yield Row("The approval itself, which adds up the required packs", figure)


def _tuf_adding_a_target(folder: Path, *, load: bool) -> Callable[[], None]:
    """With no delegations: add it, sign the three roles, and write them. It copies no target file."""
    key = CryptoSigner.generate_ed25519()
    roles = {signed.type: Metadata(signed) for signed in (Targets(), Snapshot(), Timestamp())}

    def add() -> None:
        targets = roles["targets"].signed.targets
        path = f"map/m{len(targets)}"
        targets[path] = TargetFile.from_data(path, path.encode())

    def publish(*, load: bool = load) -> None:
        if load:
            roles.update({name: Metadata.from_file(str(folder / name)) for name in roles})
        add()
        roles["snapshot"].signed.meta["targets.json"] = MetaFile(roles["targets"].signed.version + 1)
        roles["timestamp"].signed.snapshot_meta = MetaFile(roles["snapshot"].signed.version + 1)
        for name, metadata in roles.items():
            metadata.signed.version += 1
            metadata.sign(key)
            metadata.to_file(str(folder / name))

    for _ in range(MANY):
        add()
    publish(load=False)
    return publish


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
