"""The phone beside python-tuf's ngclient with 256 bins, on 10,000 items and one server that compresses.

Both start as a newly launched app does, and both check by hash the packs that they already hold.
"""

import gzip
import multiprocessing
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from tuf.ngclient import Updater

from benchmarks.measure import Row, ms
from benchmarks.tuf_repository import TufRepository
from packs.phone import Device, Phone
from packs.wire.offers import Entry
from packs.wire.paths import pack_path
from tests.packs.phone.publisher import Publisher, noise
from tests.packs.phone.server import Server

ITEMS, WANTED, PACK_BYTES, DELAY = 10_000, 100, 50_000, 0.08
# Spread over every page of the list, which is the worst case for the phone.
WANTED_ITEMS = [f"map/m{number}" for number in range(0, ITEMS, ITEMS // WANTED)]
Files = dict[str, bytes]


def publish_versions() -> tuple[Publisher, TufRepository, Files]:
    """Three CDNs by path prefix: a catalogue, then with 100 packs of 50 KB, then with one item changed."""
    ours, theirs, served = Publisher(now=int(time.time()), patches=True), TufRepository(), {}

    def publish(prefix: str, items: list[str], size: int) -> None:
        packs = {}
        for item in items:
            pack = ours.pack(item, text=noise(size // 2, prefix + item).hex())
            ours.offer(pack, required=item in WANTED_ITEMS and size > 0)
            packs[item] = ours.files[pack_path(pack)]
        ours.publish(["live"])
        theirs.publish(packs)
        served.update({f"{prefix}/{path}": data for path, data in (ours.files | theirs.files).items()})

    publish("catalogue", [f"map/m{number}" for number in range(ITEMS)], 0)
    for item in WANTED_ITEMS:
        ours.entries["live"][item] = Entry(item=item, required=True, offers=())
    publish("packs", WANTED_ITEMS, PACK_BYTES)
    publish("change", WANTED_ITEMS[:1], 2_000)
    return ours, theirs, served


class Cdn:
    """In a process of its own, so that it does not share an interpreter lock with the client."""

    def __init__(self, files: Files) -> None:
        context = multiprocessing.get_context("fork")
        self.delay, self.requests, self.sent = context.Value("d"), context.Value("q"), context.Value("q")
        # A request that arrives while no other is being answered begins a round trip.
        self.round_trips = context.Value("q")
        ours, theirs = context.Pipe()
        self.process = context.Process(target=self._serve, args=(files, theirs), daemon=True)
        self.process.start()
        self.url = ours.recv()

    def _serve(self, files: Files, pipe: Any) -> None:
        compressed = cache(gzip.compress)
        waiting = set()

        def answer(handler: Any, data: bytes | None) -> None:
            with self.round_trips.get_lock():
                if not waiting:
                    self.round_trips.value += 1
                waiting.add(handler)
            time.sleep(self.delay.value)
            waiting.remove(handler)
            body = compressed(data) if data else b""
            with self.requests.get_lock():
                self.requests.value += 1
                self.sent.value += len(body)
            handler.answer(200, body, Content_Encoding="gzip") if data else handler.answer(404, b"")

        server = Server(files)
        server.faults[""] = answer
        pipe.send(server.url)
        server.stopped.wait()


@dataclass(frozen=True)
class Cost:
    seconds: float
    requests: int
    sent: int
    round_trips: int = 0


Launch = Callable[[str, Path, list[str]], None]


def launches(
    cdn: Cdn, launch: Launch, before: str | None, version: str, delay: float
) -> Generator[Cost, None, None]:
    """Each is one launch against `version`, by a client that last saw `before`."""
    with tempfile.TemporaryDirectory() as scratch:
        start = Path(scratch, "start")
        start.mkdir()
        cdn.delay.value = 0
        if before:
            launch(f"{cdn.url}/{before}", start, [] if before == "catalogue" else WANTED_ITEMS)
        # The first run has no delay and does not count: it fills the server's cache.
        for run in count():
            folder = shutil.copytree(start, Path(scratch, str(run)), symlinks=True)
            cdn.requests.value = cdn.sent.value = cdn.round_trips.value = 0
            cdn.delay.value = delay if run else 0
            started = time.perf_counter()
            launch(f"{cdn.url}/{version}", folder, WANTED_ITEMS)
            if run:
                yield Cost(
                    time.perf_counter() - started, cdn.requests.value, cdn.sent.value, cdn.round_trips.value
                )


def median(costs: Sequence[Cost]) -> Cost:
    return replace(costs[-1], seconds=statistics.median(each.seconds for each in costs))


def run() -> Iterator[Row]:
    publisher, repository, files = publish_versions()
    cdn = Cdn(files)
    config, tuf_root = publisher.config(cdn.url), repository.root
    # Neither client should pay for the garbage collector's walks over the publishers.
    del publisher, repository, files

    def phone(url: str, folder: Path, wanted: list[str]) -> None:
        with Phone(replace(config, cdn=url), folder, Device(id="a", platform="android", api=1)) as client:
            outcome = client.splash()
        assert (outcome.status, set(outcome.items)) == ("current", set(wanted)), outcome.problems

    def tuf(url: str, folder: Path, wanted: list[str]) -> None:
        client = Updater(str(folder), f"{url}/meta/", str(folder), f"{url}/targets/", bootstrap=tuf_root)
        client.refresh()
        for item in wanted:
            target = client.get_targetinfo(item)
            assert target
            client.find_cached_target(target) or client.download_target(target)

    def both(before: str | None, version: str, delay: float, runs: int) -> tuple[Cost, Cost]:
        """In turns, so that a slow moment of the machine falls on both alike."""
        with (
            closing(launches(cdn, phone, before, version, delay)) as ours,
            closing(launches(cdn, tuf, before, version, delay)) as theirs,
        ):
            rounds = [(next(ours), next(theirs)) for _ in range(runs)]
        return median([each[0] for each in rounds]), median([each[1] for each in rounds])

    ours, theirs = both("packs", "packs", 0, 21)
    yield Row("No change: requests", f"{ours.requests} against {theirs.requests}", "1", ours.requests == 1)
    yield timed("No change", ours, theirs, 1 / 3)
    yield timed("No change, 80 ms a request", *both("packs", "packs", DELAY, 3))
    ours, theirs = both("packs", "change", 0, 11)
    figure = f"{ours.sent:,} against {theirs.sent:,} ({ours.sent / theirs.sent:.2f})"
    yield Row(
        "One changed item of 2 KB: compressed bytes", figure, "at most 0.7", ours.sent <= 0.7 * theirs.sent
    )
    yield timed("One changed item", ours, theirs, 1)
    ours, theirs = both("packs", "change", DELAY, 5)
    figure = f"{ours.round_trips} against {theirs.round_trips}"
    yield Row("One changed item: round trips", figure, "at most 3", ours.round_trips <= 3)
    yield timed("One changed item, 80 ms a request", ours, theirs, 0.75)
    ours, theirs = both("catalogue", "packs", 0, 7)
    yield Row("100 packs of 50 KB: requests", f"{ours.requests} against {theirs.requests}")
    yield timed("100 packs of 50 KB", ours, theirs, 1)
    yield timed("100 packs of 50 KB, 80 ms a request", *both("catalogue", "packs", DELAY, 1), 1 / 4)
    yield timed("The same at a first launch", *both(None, "packs", DELAY, 1), 1 / 4)
    cdn.process.terminate()


def timed(what: str, ours: Cost, theirs: Cost, max_ratio: float | None = None) -> Row:
    """Return a row that compares two times. The target is that ours is at most `max_ratio` of theirs."""
    ratio = ours.seconds / theirs.seconds
    figure = f"{ms(ours.seconds)} against {ms(theirs.seconds)} ({ratio:.2f})"
    if max_ratio is None:
        return Row(what, figure)
    return Row(what, figure, f"at most {max_ratio:.2g}", ratio <= max_ratio)
