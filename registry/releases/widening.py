"""Decides when a rollout widens to more phones, and widens it.

A rollout widens by itself, to the next stage of its plan, when all of these are true:

1. It is not held.
2. Its current share has been published, which starts the stage's clock.
3. The clock has counted the stage's time. Time during a hold does not count, and nor does time in which
   the registry could take no load reports (see `heartbeat.py`).
4. Phones have reported as many good loads as the stage asks for.
5. If one of its packs has a fix that is still rolling out, the fix has reached the next share.

An approver can also widen a rollout to any larger share, without waiting for 2 to 5. Nobody can widen an
experiment beyond the last stage of its plan: it stays there until its end.

Nothing widens while releases are frozen after a restored backup. `timer.py` applies the automatic rule every
few seconds, and does not run during a freeze.
"""

from dataclasses import dataclass
from datetime import timedelta
from enum import Enum

from django.db.models import Sum

from packs.base.findings import Finding, Refusal
from packs.wire.offers import BUCKETS
from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Offer, Release, Tally
from registry.policy import SYSTEM, Action, Principal, require
from registry.releases.guards import refuse_frozen, reload_in_state
from registry.releases.plans import Plan, Stage, format_share
from registry.releases.rollouts import apply_share
from registry.webhooks import notify_once_published


class Wait(Enum):
    """What a rollout is waiting for before it widens. The value is the wording that people see."""

    RESUME = "a person to resume it"
    PUBLISHER = "the publisher"
    TIME = "the stage's time to pass"
    LOADS = "more good loads"
    FIX = "the fix of one of its packs to get as far"
    END = "its end"


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    """How far a rollout is from its next stage."""

    next_share: int
    time_left: timedelta
    loads_left: int
    # None if the timer will widen it the next time that it runs.
    waiting_for: Wait | None


def progress(release: Release) -> Progress:
    """Return the next share of a rolling or held release, and what the rollout is waiting for."""
    plan = Plan.from_json(release.plan)
    stage = plan.stage_at(release.share)
    next_share = plan.share_after(release.share)
    time_left = max(stage.duration - release.time_in_stage(), timedelta(0))
    loads_left = _loads_left(release, stage)

    waiting_for = None
    if release.state == Release.State.HELD:
        waiting_for = Wait.RESUME
    elif release.share >= plan.final_share:
        waiting_for = Wait.END
    elif release.counting is None:
        waiting_for = Wait.PUBLISHER
    elif time_left:
        waiting_for = Wait.TIME
    elif loads_left:
        waiting_for = Wait.LOADS
    elif _has_fix_below(release, next_share):
        waiting_for = Wait.FIX
    return Progress(
        next_share=next_share, time_left=time_left, loads_left=loads_left, waiting_for=waiting_for
    )


def is_ready_to_widen(release: Release) -> bool:
    """Return whether the release is rolling out, and has nothing left to wait for in its stage."""
    # An experiment may stay at its last stage for weeks, and should cost the timer no queries.
    if release.state != Release.State.ROLLING or release.share >= Plan.from_json(release.plan).final_share:
        return False
    return progress(release).waiting_for is None


def widen_if_ready(release: Release) -> None:
    """Widen the release to the next stage of its plan, if it is ready. The caller holds the release lock."""
    if is_ready_to_widen(release):
        next_share = Plan.from_json(release.plan).share_after(release.share)
        apply_widen(SYSTEM, release, next_share)


def widen(principal: Principal, release: Release, share: int = BUCKETS) -> Release:
    """Widen a rollout at an approver's request, to `share` of 10,000 phones.

    The stage's time starts again, and the plan goes on from the new share.
    """
    require(principal, Action.WIDEN)
    if not 0 < share <= BUCKETS:
        found = f"A rollout cannot reach {format_share(share)} of phones"
        allowed = "more than 0%, and at most 100%"
        raise Refusal(Finding(rule="bad-share", found=found, allowed=allowed, hint=f"Choose {allowed}."))
    with release_lock():
        refuse_frozen()
        release = reload_in_state(release, "widen", Release.State.ROLLING)
        if share <= release.share:
            found = f"“{release}” already reaches {format_share(release.share)} of phones"
            hint = "Choose a larger share. To reach fewer phones, pull it back or roll the list back."
            raise Conflict(Finding(rule="not-wider", found=found, hint=hint))
        final_share = Plan.from_json(release.plan).final_share
        if share > final_share:
            found = f"“{release}” was approved as an experiment on {format_share(final_share)} of phones"
            hint = "To reach more, its author asks for it again, and it is approved with another plan."
            allowed = f"at most {format_share(final_share)}"
            raise Conflict(Finding(rule="bad-share", found=found, allowed=allowed, hint=hint))
        apply_widen(principal, release, share)
    return release


def apply_widen(principal: Principal, release: Release, share: int) -> None:
    """Give the release a larger share, and write that to the audit log."""
    apply_share(release, share)
    summary = f"widened “{release}” to {format_share(share)}"
    event = record_event(principal, "widened", summary, channel="live", release=release.id, share=share)
    notify_once_published(event, release, release.offers.filter(state__in=Offer.STANDING))


def _loads_left(release: Release, stage: Stage) -> int:
    """Return how many more good loads phones must report before the stage can end."""
    if not stage.loads:
        return 0
    tallies = Tally.objects.filter(offer__release=release, offer__state__in=Offer.STANDING)
    good_loads: int = tallies.aggregate(loads=Sum("loads"))["loads"] or 0
    return max(stage.loads - good_loads, 0)


def _has_fix_below(release: Release, share: int) -> bool:
    """Return whether a fix for one of the release's packs is rolling out to less than this share.

    The rest of a season waits for the fix, so that no phone gets the season with a pack missing.
    """
    fixes = Release.objects.filter(supersedes__release=release).exclude(id=release.id)
    return fixes.filter(state__in=Release.ROLLOUT, share__lt=share).exists()
