"""Works out what the timer will do on live, if nobody acts and no report holds a rollout. It changes nothing.

Starts and ends come at their approved times. A time of widening is the earliest possible: a stage may also wait
for good loads or for a fix, and its clock stops in an outage. A held rollout stays at its share.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.db.models import Q

from packs.wire.offers import BUCKETS
from registry import clock
from registry.models import Offer, Release, Uptime
from registry.releases.offer_order import listed_offers
from registry.releases.offers import group_by_item
from registry.releases.plans import Plan

Action = Literal["starts", "widens", "ends"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A moment at which a release starts, widens or ends."""

    at: datetime
    action: Action
    release: Release
    # Out of 10,000 phones of its audience, from then on.
    share: int


class Forecast:
    """The changes that are to come on live. It is made with a fixed number of queries."""

    def __init__(self) -> None:
        self.now = clock.earliest_now()
        will_change = Q(state__in=(Release.State.SCHEDULED, *Release.ROLLOUT))
        will_end = Q(state=Release.State.FULL, until__isnull=False)
        releases = Release.objects.filter(will_change | will_end)
        self._releases = releases.in_bulk()
        self._offers_by_release: dict[int | None, list[Offer]] = defaultdict(list)
        for offer in Offer.objects.filter(release__in=releases, state__in=Offer.ACTIVE).order_by("id"):
            self._offers_by_release[offer.release_id].append(offer)

        uptime = Uptime.read()
        self._changes_by_release: dict[int | None, list[Change]] = {}
        for release in self._releases.values():
            self._changes_by_release[release.id] = _plan_changes(release, self.now, uptime)
        # By offer id: when a scheduled fix will take the offer's place.
        self._superseded_at: dict[int, datetime] = {}
        self._supersede_by_scheduled_fixes()

    def changes(self) -> list[Change]:
        """Return every change that is to come, in order of time."""
        changes = []
        for release_id, planned in self._changes_by_release.items():
            offers = self._offers_by_release[release_id]
            for change in planned:
                if any(self._survives_until(offer, change.at) for offer in offers):
                    changes.append(change)
        return sorted(changes, key=lambda change: (change.at, change.release.id))

    def changes_of(self, offer: Offer) -> list[Change]:
        """Return the changes that are to come to one offer, in order of time."""
        planned = self._changes_by_release.get(offer.release_id, [])
        return [change for change in planned if self._survives_until(offer, change.at)]

    def offers_at(self, moment: datetime, item_ids: Collection[int]) -> dict[int, list[Offer]]:
        """Return, by item id, the offers that live will list at a moment that is to come. Do not save them.

        The salt of an offer's release is empty if it will be drawn only at the start.
        """
        active = Offer.objects.filter(channel="live", item__in=item_ids, state__in=Offer.ACTIVE)
        listable = []
        for offer in active.select_related("release"):
            if not self._survives_until(offer, moment):
                continue
            offer.release = self._releases.get(offer.release_id, offer.release)
            for change in self.changes_of(offer):
                if change.at <= moment:
                    _apply(change, offer)
            if offer.state in Offer.STANDING or offer.preload_start:
                listable.append(offer)
        offers_by_item = group_by_item(listable)
        return {item_id: listed_offers("live", offers_by_item[item_id]) for item_id in item_ids}

    def _survives_until(self, offer: Offer, moment: datetime) -> bool:
        """Return whether no fix will have superseded the offer by this moment."""
        superseded_at = self._superseded_at.get(offer.id)
        return superseded_at is None or moment < superseded_at

    def _supersede_by_scheduled_fixes(self) -> None:
        """Note which offers each scheduled ordinary release supersedes at its start, and which salt it takes."""
        ordinary = [release for release in self._releases.values() if not release.limited]
        offers_by_item_and_api = defaultdict(list)
        for release in ordinary:
            for offer in self._offers_by_release[release.id]:
                offers_by_item_and_api[offer.item_id, offer.api].append(offer)

        fixes = [release for release in ordinary if release.state == Release.State.SCHEDULED]
        fixes.sort(key=lambda release: (release.starts, release.approved, release.id))
        for fix in fixes:
            start = self._changes_by_release[fix.id][0].at
            earlier_offers: list[Offer] = []
            for fix_offer in self._offers_by_release[fix.id]:
                if self._survives_until(fix_offer, start):
                    rivals = offers_by_item_and_api[fix_offer.item_id, fix_offer.api]
                    earlier_offers.extend(offer for offer in rivals if offer.id < fix_offer.id)
            for offer in sorted(earlier_offers, key=lambda offer: offer.id):
                self._supersede_if_open(offer, fix, start)

    def _supersede_if_open(self, offer: Offer, fix: Release, start: datetime) -> None:
        """Note that the fix supersedes the offer, unless that will have reached everyone or gone by its start."""
        if not self._survives_until(offer, start):
            return
        earlier_changes = [change for change in self.changes_of(offer) if change.at <= start]
        if any(change.share == BUCKETS for change in earlier_changes):
            return
        self._superseded_at[offer.id] = start
        is_rolling_out = offer.state in Offer.ROLLOUT or bool(earlier_changes)
        if is_rolling_out:
            fix.salt = self._releases[offer.release_id].salt


def _plan_changes(release: Release, now: datetime, uptime: timedelta) -> list[Change]:
    """Return the changes that the release's own times and plan give, in order. An overdue one is dated now."""
    plan = Plan.from_json(release.plan)
    changes = []
    if release.state == Release.State.SCHEDULED:
        start = max(release.starts or now, now)
        first_stage = plan.stages[0]
        changes.append(Change(at=start, action="starts", release=release, share=first_stage.share))
        changes += _plan_widenings(release, plan, first_stage.share, start + first_stage.duration)
    elif release.state == Release.State.ROLLING:
        time_left = plan.stage_at(release.share).duration - release.time_in_stage(uptime)
        changes += _plan_widenings(release, plan, release.share, max(now + time_left, now))
    if release.until is None:
        return changes
    end = max(release.until, now)
    changes = [change for change in changes if change.at < end]
    return [*changes, Change(at=end, action="ends", release=release, share=0)]


def _plan_widenings(release: Release, plan: Plan, share: int, first_time: datetime) -> list[Change]:
    """Return a change for each stage that reaches more phones than `share`."""
    changes = []
    at = first_time
    for stage in plan.stages:
        if stage.share > share:
            changes.append(Change(at=at, action="widens", release=release, share=stage.share))
            at += stage.duration
    return changes


def _apply(change: Change, offer: Offer) -> None:
    """Make the offer, in memory, what it will be after the change."""
    offer.share = change.share
    offer.preload_start = None
    if change.action == "ends":
        offer.state = Offer.State.ENDED
    elif change.share == BUCKETS:
        offer.state = Offer.State.FULL
    else:
        offer.state = Offer.State.ROLLING
