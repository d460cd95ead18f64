"""A rollout's loads and failures over time, as the bars of an SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from registry.releases.load_reports import Counts

WIDTH, HEIGHT = 480, 100
_FEWEST_BARS, _MAX_BARS = 24, 48
# One failure among thousands of loads must still be seen.
_THINNEST = 2.0
_HOUR = timedelta(hours=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Bar:
    """Failures stand on the axis, and loads on them."""

    start: datetime
    counts: Counts
    x: float
    failures_y: float
    failures_height: float
    loads_y: float
    loads_height: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    bars: Sequence[Bar]
    bar_width: float
    step: timedelta
    start: datetime
    end: datetime
    peak: int


def chart(hours: Sequence[tuple[datetime, Counts]]) -> Chart | None:
    """`hours` are oldest first. A bar is as many hours wide as it takes to fit them all."""
    if not hours:
        return None
    start = hours[0][0]
    length = (hours[-1][0] - start) // _HOUR + 1
    step = math.ceil(length / _MAX_BARS) * _HOUR
    sums: dict[int, Counts] = {}
    for hour, counts in hours:
        index = (hour - start) // step
        so_far = sums.get(index, Counts())
        sums[index] = Counts(so_far.loads + counts.loads, so_far.failures + counts.failures)
    slots = max(max(sums) + 1, _FEWEST_BARS)
    peak = max(1, *(counts.loads + counts.failures for counts in sums.values()))
    bars = [_bar(start + i * step, counts, x=i * WIDTH / slots, peak=peak) for i, counts in sums.items()]
    return Chart(
        bars=bars, bar_width=0.8 * WIDTH / slots, step=step, start=start, end=start + slots * step, peak=peak
    )


def _bar(start: datetime, counts: Counts, *, x: float, peak: int) -> Bar:
    failures, loads = (
        max(count / peak * (HEIGHT - _THINNEST), _THINNEST) if count else 0.0
        for count in (counts.failures, counts.loads)
    )
    return Bar(
        start=start,
        counts=counts,
        x=x,
        failures_y=HEIGHT - failures,
        failures_height=failures,
        loads_y=HEIGHT - failures - loads,
        loads_height=loads,
    )
