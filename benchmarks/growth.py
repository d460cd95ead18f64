"""Time and peak memory of whole `studio` processes, at the usual size and at ten times that."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import Row, ms
from benchmarks.play import rooms
from packs.wire.fields import sha256
from tests.packs.phone.publisher import Publisher, noise
from tests.packs.phone.server import Server

RUNS = 3
FOUNDRY = Path(__file__).parents[1] / "examples/maps/foundry.json"
# A child's peak memory starts at that of whatever started it, so something small must.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    bytes: int

    def __str__(self) -> str:
        return f"{ms(self.seconds)}, {self.bytes / 1e6:.0f} MB"


Case = Callable[[Path, int], dict[str, Cost]]


def studio(*words: object, runs: int = RUNS, allowed: tuple[str, ...] = (), home: Path | None = None) -> Cost:
    """Each run starts with an empty cache, unless it is given a `home` that has one."""
    costs = []
    for _ in range(runs):
        command = [sys.executable, "-S", "-c", _LAUNCHER, "-m", "studio_cli", *map(str, words)]
        with tempfile.TemporaryDirectory() as empty:
            env = os.environ | {"STUDIO_HOME": str(home or empty)}
            done = subprocess.run(command, capture_output=True, text=True, check=True, env=env)
        result, measured = done.stdout.splitlines()
        findings = json.loads(result)["errors"] + json.loads(result)["warnings"]
        assert {finding["rule"] for finding in findings} <= set(allowed), findings
        costs.append(measured.split())
    return Cost(statistics.median(float(each[0]) for each in costs), max(int(each[1]) for each in costs))


def blocks(folder: Path, scale: int) -> dict[str, Cost]:
    (file := folder / "map.json").write_text(json.dumps(rooms(*((5, 4) if scale == 1 else (20, 10)))))
    return {
        "`validate`, 200 blocks": studio("validate", file),
        "`gate`, 200 blocks": studio("gate", file, allowed=("over-budget",)),
        "`preview`, 200 blocks": studio("preview", file, "--out", folder / "map.png"),
    }


def documents(folder: Path, scale: int) -> dict[str, Cost]:
    (folder / "studio.toml").touch()
    for number in range(50 * scale):
        (folder / f"{number}.json").write_text(
            FOUNDRY.read_text().replace('"id": "foundry"', f'"id": "m{number}"', 1)
        )
    with tempfile.TemporaryDirectory() as home:
        return {
            "`validate`, 50 documents": studio("validate", folder),
            "`gate`, 50 documents": studio("gate", folder, runs=1, home=Path(home)),
            "`gate` again, 50 unchanged documents": studio("gate", folder, home=Path(home)),
        }


@contextmanager
def phone_of(publisher: Publisher, folder: Path) -> Iterator[tuple[object, ...]]:
    """The words that sync a phone with what it has published."""
    publisher.publish(["live"])
    with Server(publisher.files) as server:
        (folder / "phone.json").write_bytes(publisher.config(server.url).to_bytes())
        yield "phone", "sync", "--config", folder / "phone.json", "--store", folder / "store", "--device", "a"


def items(folder: Path, scale: int) -> dict[str, Cost]:
    publisher = Publisher(now=int(time.time()))
    for number in range(1000 * scale):
        publisher.offer(publisher.pack(f"map/m{number}"), required=number < 20)
    with phone_of(publisher, folder) as sync:
        return {"First splash, 1,000 items": studio(*sync, runs=1), "Next splash, 1,000 items": studio(*sync)}


def kills(folder: Path, scale: int) -> dict[str, Cost]:
    publisher = Publisher(now=int(time.time()))
    publisher.release("map/kept")
    publisher.killed |= {sha256(b"%d" % number) for number in range(100 * scale)}
    with phone_of(publisher, folder) as sync:
        return {"First splash, 100 kills": studio(*sync, runs=1), "Next splash, 100 kills": studio(*sync)}


def store(folder: Path, scale: int) -> dict[str, Cost]:
    publisher = Publisher(now=int(time.time()))
    for number in range(10 * scale):
        publisher.offer(publisher.pack(f"skin/s{number}", assets={"art": noise(1_480_000, str(number))}))
    with phone_of(publisher, folder) as sync:
        return {
            "Filling a store of 15 MB": studio(*sync, runs=1),
            "Next splash, a store of 15 MB": studio(*sync),
        }


def run() -> Iterator[Row]:
    cases: tuple[Case, ...] = (blocks, documents, items, kills, store)
    for case in cases:
        with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
            usual, tenfold = case(Path(first), 1), case(Path(second), 10)
        for what, cost in usual.items():
            growth = tenfold[what].seconds / cost.seconds
            yield Row(what, f"{cost}; at ten times: {tenfold[what]} ({growth:.1f} times as long)")
