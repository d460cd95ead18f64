"""Sets of x positions. A set is a sorted list of intervals that do not overlap."""

from collections.abc import Iterable, Sequence

# The lowest x and the highest. Both belong to the interval.
Interval = tuple[int, int]


def subtract(intervals: Sequence[Interval], cuts: Iterable[Interval]) -> list[Interval]:
    """Return the intervals with the cuts taken out.

    The two ends of a cut stay, since a fighter may stand right against a wall.
    """
    remaining = list(intervals)
    for cut_start, cut_end in cuts:
        kept = []
        for interval in remaining:
            low, high = interval
            if high <= cut_start or cut_end <= low:
                kept.append(interval)
                continue
            if low <= cut_start:
                kept.append((low, cut_start))
            if cut_end <= high:
                kept.append((cut_end, high))
        remaining = kept
    return remaining


def clip(intervals: Sequence[Interval], start: int, end: int) -> list[Interval]:
    """Return the pieces of the intervals that lie from `start` to `end`."""
    clipped = []
    for low, high in intervals:
        if low <= end and start <= high:
            clipped.append((max(low, start), min(high, end)))
    return clipped


def merge(intervals: Iterable[Interval]) -> list[Interval]:
    """Return the intervals in order, with those that touch or overlap joined into one."""
    merged: list[Interval] = []
    for low, high in sorted(intervals):
        if merged and low <= merged[-1][1]:
            last_low, last_high = merged[-1]
            merged[-1] = (last_low, max(high, last_high))
        else:
            merged.append((low, high))
    return merged


def nearest_point(intervals: Sequence[Interval], x: int) -> int:
    """Return the position in the intervals that is nearest to x. Of two that are as near, the left one wins."""
    previous_high = None
    for low, high in intervals:
        if x <= high:
            if previous_high is not None and x - previous_high <= low - x:
                return previous_high
            return max(x, low)
        previous_high = high
    return intervals[-1][1]


def total_length(intervals: Iterable[Interval]) -> int:
    """Return the length that the intervals cover. Where they overlap, it counts once."""
    return sum(high - low for low, high in merge(intervals))
