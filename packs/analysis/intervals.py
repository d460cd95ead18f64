"""Sets of x positions, as sorted lists of closed ranges that do not overlap."""

from collections.abc import Iterable, Sequence

Span = tuple[int, int]


def without(spans: Sequence[Span], cuts: Iterable[Span]) -> list[Span]:
    """Cuts are open: their ends stay, since a fighter may stand right against a wall."""
    left = list(spans)
    for start, end in cuts:
        kept = []
        for span in left:
            low, high = span
            if high <= start or end <= low:
                kept.append(span)
                continue
            if low <= start:
                kept.append((low, start))
            if end <= high:
                kept.append((end, high))
        left = kept
    return left


def within(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    return [(max(low, start), min(high, end)) for low, high in spans if low <= end and start <= high]


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for low, high in sorted(spans):
        if joined and low <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    return joined


def nearest_in(spans: Sequence[Span], x: int) -> int:
    below = None
    for low, high in spans:
        if x <= high:
            return max(x, low) if below is None or low - x < x - below else below
        below = high
    return spans[-1][1]


def length(spans: Iterable[Span]) -> int:
    """Where they overlap, it counts once."""
    return sum(high - low for low, high in merged(spans))
