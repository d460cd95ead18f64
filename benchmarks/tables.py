"""How the time to validate a table grows with its rows. It runs in one process, so start-up hides nothing."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, ms
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context

SMALL = 1_000
LARGE = 10_000
RUNS = 7
TARGET = 12


def run() -> Iterator[Row]:
    small = _weapons(SMALL)
    large = _weapons(LARGE)
    _cpu_seconds(small)
    # In turns, so that a busy moment of the machine falls on both alike.
    rounds = []
    for _ in range(RUNS):
        # The small table is repeated, so that both sides of a round take about as long.
        mean_of_small = statistics.mean(_cpu_seconds(small) for _ in range(LARGE // SMALL))
        rounds.append((mean_of_small, _cpu_seconds(large)))
    small_seconds, large_seconds = map(statistics.median, zip(*rounds, strict=True))
    ratio = large_seconds / small_seconds
    yield Row(f"Validate a table of {SMALL:,} rows", ms(small_seconds))
    figure = f"{ms(large_seconds)}, {ratio:.1f} times as long"
    yield Row(f"Validate a table of {LARGE:,} rows", figure, f"at most {TARGET} times", ratio <= TARGET)


def _weapons(count: int) -> bytes:
    """Return a document whose weapon table has this many different rows."""
    rows = [
        {"id": f"w{n}", "name": f"Weapon {n}", "damage": n, "range": f"{n}cm", "cooldown": f"{n % 600 + 1}t"}
        for n in range(count)
    ]
    table = {"id": "weapons", "type": "data.weapons", "p": {"rows": rows}}
    return json.dumps({"format": 1, "kind": "data", "id": "big", "title": "Big", "blocks": [table]}).encode()


def _cpu_seconds(document: bytes) -> float:
    """Return the time to read, compile and pack a document, which is what `studio validate` does."""
    path = Path("big.json")
    workspace = open_workspace(Context(), path)
    started = time.process_time()
    workspace.build(path, document, workspace.parse(path, document))
    return time.process_time() - started
