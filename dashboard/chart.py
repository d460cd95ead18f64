"""The bar chart of a rollout's loads and failures over time. A template draws it as an SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from registry.releases.load_reports import Counts

WIDTH = 480
HEIGHT = 100
# A short rollout leaves room for this many bars, so that its first bars are not very wide.
_MIN_COLUMNS = 24
_MAX_BARS = 48
# How much of its column's width a bar fills. The rest is the gap to the next bar.
_BAR_FILL = 0.8
# One failure among thousands of loads must still be visible.
_MIN_BAR_HEIGHT = 2.0
_HOUR = timedelta(hours=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Bar:
    """One bar, in SVG coordinates. Its failures stand on the axis, and its loads stand on the failures."""

    start: datetime
    counts: Counts
    x: float
    failures_y: float
    failures_height: float
    loads_y: float
    loads_height: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    """The bars, and what the axes show."""

    bars: Sequence[Bar]
    bar_width: float
    # The time that one bar covers.
    step: timedelta
    start: datetime
    end: datetime
    # The number of reports in the tallest bar.
    peak: int


def build_chart(hours: Sequence[tuple[datetime, Counts]]) -> Chart | None:
    """Lay out hourly counts, given oldest first, as bars. Return None if there are no counts.

    One bar covers as many hours as it takes to fit the whole rollout into the chart.
    """
    if not hours:
        return None
    start, _ = hours[0]
    last_hour, _ = hours[-1]
    hour_count = (last_hour - start) // _HOUR + 1
    step = math.ceil(hour_count / _MAX_BARS) * _HOUR

    counts_by_column = _sum_by_column(hours, start, step)
    column_count = max(max(counts_by_column) + 1, _MIN_COLUMNS)
    peak = 1
    for counts in counts_by_column.values():
        peak = max(peak, counts.loads + counts.failures)

    bars = []
    for column, counts in counts_by_column.items():
        bars.append(_build_bar(start + column * step, counts, x=column * WIDTH / column_count, peak=peak))
    return Chart(
        bars=bars,
        bar_width=_BAR_FILL * WIDTH / column_count,
        step=step,
        start=start,
        end=start + column_count * step,
        peak=peak,
    )


def _sum_by_column(
    hours: Sequence[tuple[datetime, Counts]], start: datetime, step: timedelta
) -> dict[int, Counts]:
    """Add up the hours that share a bar. The keys count the chart's columns from 0."""
    sums: dict[int, Counts] = {}
    for hour, counts in hours:
        column = (hour - start) // step
        so_far = sums.get(column, Counts())
        sums[column] = Counts(so_far.loads + counts.loads, so_far.failures + counts.failures)
    return sums


def _build_bar(start: datetime, counts: Counts, *, x: float, peak: int) -> Bar:
    """Place one bar's failures on the axis, and its loads on top of them."""
    failures_height = _bar_height(counts.failures, peak)
    loads_height = _bar_height(counts.loads, peak)
    return Bar(
        start=start,
        counts=counts,
        x=x,
        failures_y=HEIGHT - failures_height,
        failures_height=failures_height,
        loads_y=HEIGHT - failures_height - loads_height,
        loads_height=loads_height,
    )


def _bar_height(count: int, peak: int) -> float:
    """Scale a count of reports to the chart's height. Any count above zero is tall enough to see."""
    if count == 0:
        return 0.0
    return max(count / peak * (HEIGHT - _MIN_BAR_HEIGHT), _MIN_BAR_HEIGHT)
