"""What the benchmarks share: how to time, and how to report."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    what: str
    figure: str
    target: str = ""
    met: bool | None = None


def median_seconds(work: Callable[[], object], *, runs: int = 7, warmups: int = 1) -> float:
    times = []
    for _ in range(warmups + runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[warmups:])


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"
