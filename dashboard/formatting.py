"""Sizes, shares, rollout plans and times, in the words that the pages use."""

import re
from collections.abc import Iterable
from datetime import timedelta

import humanize

from packs.base.units import format_seconds
from packs.wire.audience import EVERYONE, Audience
from packs.wire.offers import BUCKETS
from packs.wire.pack import for_platform
from registry.models import Recovery, Revision
from registry.releases.plans import Plan, Stage, format_share

_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
_SECONDS_IN_UNIT = {"days": 86_400, "h": 3_600, "min": 60}
# A shorter time is counted in hours, as rollout plans count it.
_MIN_TIME_IN_DAYS = timedelta(days=2)
# The words that follow it tell a time from a block that is named like one.
_TICKS_IN_SUMMARY = re.compile(r"\b(\d+)t(?= on screen| of story time|, of )")


def format_size(byte_count: int) -> str:
    """Return a size such as "1.3 MB" or "2 kB". The units are powers of ten, as in the limits and on the splash."""
    return humanize.naturalsize(byte_count).replace(".0 ", " ").replace(" ", _NO_BREAK_SPACE)


def largest_download(revisions: Iterable[Revision]) -> int:
    """Return the total bytes of these packs, on the platform where that total is largest."""
    sizes_of_packs = [revision.platform_bytes for revision in revisions]
    platforms: set[str] = set()
    for sizes in sizes_of_packs:
        platforms.update(sizes)
    largest = 0
    for platform in platforms:
        total = sum(for_platform(sizes, platform) or 0 for sizes in sizes_of_packs)
        largest = max(largest, total)
    return largest


def format_reach(share: int, audience: Audience = EVERYONE) -> str:
    """Say whom a share of an audience is: "everyone", "10% of phones" or "10% of phones in DE or FR"."""
    if share == BUCKETS:
        return audience.describe()
    if audience == EVERYONE:
        return f"{format_share(share)} of phones"
    return f"{format_share(share)} of {audience.describe()}"


def format_plan(plan: Plan, audience: Audience = EVERYONE) -> str:
    """Describe a rollout plan, such as "10% for 24 h, then everyone"."""
    last_stage = format_reach(plan.final_share, audience)
    if plan.final_share < BUCKETS:
        last_stage += " until the end"
    elif len(plan.stages) == 1:
        last_stage += " at once"
    earlier_stages = [_format_stage(stage) for stage in plan.stages[:-1]]
    return ", then ".join([*earlier_stages, last_stage])


def _format_stage(stage: Stage) -> str:
    """Describe a stage before the last, such as "10% for 24 h and 500 good loads"."""
    text = f"{format_share(stage.share)} for {format_duration(stage.duration)}"
    if stage.loads:
        text += f" and {stage.loads:,} good loads"
    return text


def format_duration(duration: timedelta, *, max_units: int = 2) -> str:
    """Return a duration rounded to its largest units, such as "3 h 20 min". Its sign is ignored."""
    seconds = abs(duration.total_seconds())
    units = dict(_SECONDS_IN_UNIT)
    if abs(duration) < _MIN_TIME_IN_DAYS:
        del units["days"]

    units_that_fit = [unit_seconds for unit_seconds in units.values() if unit_seconds <= seconds]
    if not units_that_fit:
        return f"{seconds:.0f}{_NO_BREAK_SPACE}s"
    smallest_shown = min(units_that_fit[:max_units])
    remaining = round(seconds / smallest_shown) * smallest_shown

    words = []
    for unit, unit_seconds in units.items():
        count, remaining = divmod(remaining, unit_seconds)
        if count:
            words.append(f"{count}{_NO_BREAK_SPACE}{unit}")
    return " ".join(words)


def format_relative_time(from_now: timedelta) -> str:
    """Say how far a moment is from now: "in 3 days", "25 h ago" or "just now"."""
    if from_now > timedelta(0):
        return f"in {format_duration(from_now, max_units=1)}"
    if from_now > timedelta(minutes=-1):
        return "just now"
    return f"{format_duration(from_now, max_units=1)} ago"


def ticks_as_seconds(summary: str) -> str:
    """Return a gate check's summary with its times in seconds. Version 1 of the gate wrote some as "268t".

    The stored report cannot be rewritten, because envelopes name its hash.
    """
    return _TICKS_IN_SUMMARY.sub(lambda match: format_seconds(int(match[1])), summary)


def when_phones_follow() -> str:
    """Return a sentence that says when phones will see a change to a list.

    Do not use it for a kill or the formulas switch: those do not wait for a freeze to end.
    """
    if Recovery.pending():
        return "Releases are frozen, so no phone follows until an admin has reconciled."
    return "Each phone follows the next time that it checks."
