"""Sizes, shares and times as people say them."""

from collections.abc import Iterable
from datetime import timedelta

from packs.wire.offers import BUCKETS
from packs.wire.pack import for_platform
from registry.models import Recovery, Revision
from registry.releases.plans import Plan, Stage, percent

_UNITS = (("days", 86_400), ("h", 3_600), ("min", 60))


def size(count: int) -> str:
    """In powers of ten, as the limits and the phone's splash count."""
    for unit, worth in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if count >= worth:
            return f"{count / worth:.1f}".removesuffix(".0") + f"\N{NO-BREAK SPACE}{unit}"
    return f"{count}\N{NO-BREAK SPACE}B"


def most_bytes(revisions: Iterable[Revision]) -> int:
    """What these packs weigh together, on the platform where that is most."""
    sizes = [revision.platform_bytes for revision in revisions]
    platforms = {platform for each in sizes for platform in each}
    return max(
        (sum(for_platform(each, platform) or 0 for each in sizes) for platform in platforms), default=0
    )


def reach(share: int) -> str:
    return "everyone" if share == BUCKETS else f"{percent(share)} of phones"


def stage(stage: Stage) -> str:
    loads = f" and {stage.loads:,} good loads" if stage.loads else ""
    return (
        "everyone" if stage.share == BUCKETS else f"{percent(stage.share)} for {span(stage.duration)}{loads}"
    )


def plan(plan: Plan) -> str:
    return ", then ".join(map(stage, plan.stages)) if len(plan.stages) > 1 else "everyone at once"


def span(time: timedelta, *, parts: int = 2) -> str:
    """Rounded to its largest `parts` units: "3 h 20 min". Up to two days count in hours, as plans do."""
    seconds = abs(time.total_seconds())
    units = _UNITS if abs(time).days >= 2 else _UNITS[1:]
    filled = [worth for _, worth in units if seconds >= worth]
    if not filled:
        return f"{seconds:.0f}\N{NO-BREAK SPACE}s"
    finest = filled[:parts][-1]
    left, words = round(seconds / finest) * finest, []
    for name, worth in units:
        count, left = divmod(left, worth)
        if count:
            words.append(f"{count}\N{NO-BREAK SPACE}{name}")
    return " ".join(words)


def relative(ahead: timedelta) -> str:
    if timedelta(minutes=-1) < ahead <= timedelta(0):
        return "just now"
    return f"in {span(ahead, parts=1)}" if ahead > timedelta(0) else f"{span(ahead, parts=1)} ago"


def when_phones_follow() -> str:
    """Of a change to a list. Kills and the formulas switch do not wait for a freeze to end."""
    if Recovery.pending():
        return "Releases are frozen, so no phone follows until an admin has reconciled."
    return "Each phone follows the next time that it checks."
