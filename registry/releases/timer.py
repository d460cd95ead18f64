"""The timer, which ends limited releases, starts scheduled ones, and widens the rollouts that are ready.

It keeps all its state in the database. A jump of the system's clock ends, starts and widens nothing.
"""

from django.db.models import Q, QuerySet
from django.utils import timezone

from registry import clock
from registry.locks import release_lock
from registry.models import Recovery, Release, Uptime
from registry.policy import SYSTEM
from registry.releases.ending import apply_end
from registry.releases.rollouts import apply_start
from registry.releases.widening import is_ready_to_widen, widen_if_ready


def timer_is_due() -> bool:
    """Return whether the timer has a release to end, to start or to widen. During a freeze it has none."""
    if _find_due_to_end().exists():
        return not Recovery.pending()
    for release in _find_candidates():
        if release.state == Release.State.SCHEDULED or is_ready_to_widen(release):
            return not Recovery.pending()
    return False


def run_timer() -> None:
    """End and then start the releases whose time has come, then widen the rollouts that are ready."""
    # Most runs find nothing to do, and should not make a kill wait for the lock.
    if not timer_is_due():
        return
    with release_lock():
        if Recovery.pending():
            return
        # Ends come first, so a release whose whole time fell in an outage never reaches a phone.
        for release in _find_due_to_end():
            reason = ""
            if release.state == Release.State.SCHEDULED:
                reason = "Its end came before the registry could start it."
            apply_end(SYSTEM, release, reason)
        candidates = _find_candidates()
        scheduled = [release for release in candidates if release.state == Release.State.SCHEDULED]
        rolling = [release for release in candidates if release.state == Release.State.ROLLING]

        # Releases start in the intended order, even if the timer was down at both of their start times.
        scheduled.sort(key=lambda release: (release.starts, release.approved, release.id))
        for release in scheduled:
            # A release that has just started may have superseded this one.
            release.refresh_from_db()
            if release.state == Release.State.SCHEDULED:
                apply_start(SYSTEM, release)
        # Newest stage first: a fix widens before the release that waits for it, so phones get both in one list.
        for release in rolling:
            release.refresh_from_db()
            widen_if_ready(release)


def start_clocks(published: int) -> None:
    """Start the clock of each rollout whose current stage has reached the CDN.

    `published` is the value of the live channel's `wanted` that has just been published.
    """
    waiting = Release.objects.filter(state=Release.State.ROLLING, counting=None, since__lte=published)
    waiting.update(counting=timezone.now(), uptime_at_start=Uptime.read())


def _find_due_to_end() -> QuerySet[Release]:
    """Return the approved releases whose end has come, earliest first."""
    due = Release.objects.filter(state__in=Release.ACTIVE, until__lte=clock.earliest_now())
    return due.order_by("until", "id")


def _find_candidates() -> list[Release]:
    """Return the releases whose start time has come or whose clock is running, newest stage first."""
    should_start = Q(state=Release.State.SCHEDULED, starts__lte=clock.earliest_now())
    clock_is_running = Q(state=Release.State.ROLLING, counting__isnull=False)
    return list(Release.objects.filter(should_start | clock_is_running).order_by("-since"))
