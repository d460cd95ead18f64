"""The timer: it starts scheduled releases, and ends stages. All of its time is kept in the database."""

from dataclasses import dataclass
from datetime import timedelta
from enum import Enum

from django.db.models import Q, Sum
from django.utils import timezone

from registry.locks import release_lock
from registry.models import Offer, Recovery, Release, Tally
from registry.policy import SYSTEM
from registry.releases.plans import Plan
from registry.releases.rollouts import advance, start, time_counted


class Wait(Enum):
    """What keeps a rollout from its next stage."""

    RESUME = "a person to resume it"
    PUBLISHER = "the publisher"
    TIME = "the stage's time to pass"
    LOADS = "more good loads"
    FIX = "the fix of one of its packs to get as far"


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    next_share: int
    time_left: timedelta
    loads_left: int
    # None when the timer's next turn will widen it.
    waiting_for: Wait | None


def progress(release: Release) -> Progress:
    """Of a release that is rolling or held."""
    plan = Plan.from_json(release.plan)
    stage, next_share = plan.stage_at(release.share), plan.share_after(release.share)
    time_left = max(stage.duration - time_counted(release), timedelta(0))
    loads_left = max(stage.loads - _good_loads(release), 0) if stage.loads else 0
    waiting_for = None
    if release.state == Release.State.HELD:
        waiting_for = Wait.RESUME
    elif release.counting is None:
        waiting_for = Wait.PUBLISHER
    elif time_left:
        waiting_for = Wait.TIME
    elif loads_left:
        waiting_for = Wait.LOADS
    elif _fix_is_behind(release, next_share):
        waiting_for = Wait.FIX
    return Progress(
        next_share=next_share, time_left=time_left, loads_left=loads_left, waiting_for=waiting_for
    )


def timer_is_due() -> bool:
    return any(map(_is_due, _candidates())) and not Recovery.pending()


def run_timer() -> None:
    # Most turns find nothing to do, and should not make a kill wait for the lock.
    if not timer_is_due():
        return
    with release_lock():
        if Recovery.pending():
            return
        candidates = _candidates()
        # Starts go in the order that they were meant to, even if the timer was down for both. A fix widens
        # before the release that waits for it, so that phones get the two in one list.
        starting = sorted((r for r in candidates if r.state == Release.State.SCHEDULED), key=_start_order)
        for release in starting + [r for r in candidates if r.state == Release.State.ROLLING]:
            release.refresh_from_db()
            if not _is_due(release):
                continue
            if release.state == Release.State.SCHEDULED:
                start(SYSTEM, release)
            else:
                advance(SYSTEM, release, Plan.from_json(release.plan).share_after(release.share))


def start_clocks(published: int) -> None:
    """The live channel has been published as far as this value of its `wanted`."""
    waiting = Release.objects.filter(state=Release.State.ROLLING, counting=None, since__lte=published)
    waiting.update(counting=timezone.now())


def _candidates() -> list[Release]:
    starting = Q(state=Release.State.SCHEDULED, starts__lte=timezone.now())
    counting = Q(state=Release.State.ROLLING, counting__isnull=False)
    return list(Release.objects.filter(starting | counting).order_by("-since"))


def _start_order(release: Release) -> tuple[object, ...]:
    return release.starts, release.approved, release.id


def _is_due(release: Release) -> bool:
    if release.state == Release.State.ROLLING:
        return progress(release).waiting_for is None
    return release.state == Release.State.SCHEDULED


def _good_loads(release: Release) -> int:
    tallies = Tally.objects.filter(offer__release=release, offer__state__in=Offer.STANDING)
    return tallies.aggregate(loads=Sum("loads"))["loads"] or 0


def _fix_is_behind(release: Release, share: int) -> bool:
    """The rest of a season waits for the fix of one of its packs, so that no phone gets it with a hole."""
    fixes = Release.objects.filter(supersedes__release=release).exclude(id=release.id)
    return fixes.filter(state__in=Release.ROLLOUT, share__lt=share).exists()
