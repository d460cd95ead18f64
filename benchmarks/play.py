"""How fast `play` runs, and how the gate's time grows with the size of a map."""

import json
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import packs.engine
from benchmarks.measure import Row, median_seconds, ms
from packs.base.units import TICKS_PER_SECOND
from packs.gate.run import run_gate
from packs.playtest.match import Match
from tests.support.documents import content_of
from tests.support.maps import arena, block, ladder, ledge, solid, spawns

_MEDIUM = Path(packs.engine.__file__).parent / "builtin/templates/map/follow.json"
_SECONDS = 60


def _room(name: str, x: int, y: int) -> list[dict[str, Any]]:
    """Ten blocks, 20 m by 9 m, that join the rooms beside and above."""
    return [
        solid(f"{name}-floor", x, y - 0.5, x + 17, y),
        solid(f"{name}-wall", x + 8, y, x + 9, y + 1.5),
        solid(f"{name}-ramp", x + 5, y, x + 8, y + 1.5, slope="rising"),
        ledge(f"{name}-low", x + 1, x + 5, y + 2.5),
        ledge(f"{name}-high", x + 6, x + 11, y + 5),
        ledge(f"{name}-far", x + 12, x + 16, y + 3, oneWay=False),
        ladder(f"{name}-ladder", x + 17.3, y, y + 9),
        block(f"{name}-lift", "mover", at=(x + 19, y + 1), width=2, path=[(0, 4)]),
        block(f"{name}-spikes", "spikes", x + 11, y, x + 12, y + 0.4, onFor="1s", offFor="2s"),
        block(f"{name}-crate", "prop", at=(x + 14, y)),
    ]


def rooms(columns: int, rows: int) -> dict[str, Any]:
    blocks = [
        each for n in range(columns * rows) for each in _room(f"r{n}", n % columns * 20, n // columns * 9)
    ]
    return arena(
        *blocks[:-2],
        spawns((1, 0), (20 * columns - 17, 9 * rows - 9)),
        frame=(-3, -4, 20 * columns + 3, 9 * rows + 4),
    )


def _gate_seconds(*sizes: tuple[int, int]) -> list[float]:
    """The sizes take turns, so that a machine whose speed drifts treats them alike."""
    contents = [content_of(rooms(*size)) for size in sizes]
    for content in contents:
        # The larger maps are over the cost budget. Every other check must run, and pass.
        assert {check.name for check in run_gate(content).checks if check.status == "fail"} <= {"cost"}
    rounds = [
        [median_seconds(partial(run_gate, each), runs=1, warmups=0) for each in contents] for _ in range(5)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def run() -> Iterator[Row]:
    content = content_of(json.loads(_MEDIUM.read_text(encoding="utf-8")))
    seconds = median_seconds(lambda: Match(content, bots=4).run_to(_SECONDS * TICKS_PER_SECOND), runs=5)
    speed = _SECONDS / seconds
    what = "`play`, a minute of the medium template with 4 bots, its graph included"
    yield Row(what, f"{ms(seconds)}, {speed:.0f} times real time", "at least 50 times", speed >= 50)
    small, medium, large = _gate_seconds((2, 1), (5, 4), (20, 10))
    yield Row("`gate`, 20 blocks", ms(small))
    for blocks, time, before in ((200, medium, small), (2000, large, medium)):
        figure = f"{ms(time)}, {time / before:.1f} times that of a tenth as many"
        yield Row(f"`gate`, {blocks:,} blocks", figure, "at most 15 times", time <= 15 * before)
