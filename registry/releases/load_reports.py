"""Counts load reports from phones. Too many failures hold a rollout, or raise an alert if everyone has the pack.

Anyone can send a report, so reports can never withdraw a release or shorten its stage. `senders.py` keeps one
sender from outvoting failures, and a person can overrule the reports on a rollout.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum
from statistics import NormalDist

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from packs.wire.report import LoadReport
from registry import clock
from registry.audit import record_event
from registry.locks import release_lock
from registry.models import Offer, Release, Reporter, SenderLoads, Tally
from registry.policy import SYSTEM
from registry.releases import senders
from registry.releases.rollouts import apply_hold
from registry.webhooks import notify

# How many report ids are remembered for one offer. Ids are hashed to these slots, so the table cannot grow more.
REPORTER_SLOTS = 4096
TALLIES_KEPT = timedelta(days=180)
# While a release that everyone has keeps failing, people are told this often.
ALERT_INTERVAL = timedelta(days=1)


class Verdict(Enum):
    """What the reports say about a failure rate. The value is the wording that people see."""

    NO_EVIDENCE = "no evidence"
    # Too few reports to say that the failure rate is either over the limit or under it.
    UNCERTAIN = "too little evidence"
    HEALTHY = "healthy"
    FAILING = "failing"


@dataclass(frozen=True, slots=True)
class Counts:
    """The numbers of good loads and of failed loads that phones have reported."""

    loads: int = 0
    failures: int = 0
    # How many of the good loads do not count, because a few senders sent far more than all others.
    excess_loads: int = 0

    @property
    def total(self) -> int:
        """Return the number of reports that count, good and failed."""
        return self.loads - self.excess_loads + self.failures

    @property
    def verdict(self) -> Verdict:
        """Return whether the failure rate is clearly over the limit, clearly under it, or not yet known."""
        if not self.total:
            return Verdict.NO_EVIDENCE
        lowest_rate, highest_rate = self._failure_rate_bounds()
        if self.failures >= settings.PACKHOUSE_HOLD_FAILURES and lowest_rate > settings.PACKHOUSE_HOLD_RATE:
            return Verdict.FAILING
        if highest_rate <= settings.PACKHOUSE_HOLD_RATE:
            return Verdict.HEALTHY
        return Verdict.UNCERTAIN

    def _failure_rate_bounds(self) -> tuple[float, float]:
        """Return the lower and upper Wilson score bounds of the failure rate. Each is one-sided."""
        z_score = NormalDist().inv_cdf(settings.PACKHOUSE_HOLD_CONFIDENCE)
        z_squared = z_score * z_score
        centre = self.failures + z_squared / 2
        counted_loads = self.total - self.failures
        spread = z_score * math.sqrt(self.failures * counted_loads / self.total + z_squared / 4)
        divisor = self.total + z_squared
        return (centre - spread) / divisor, (centre + spread) / divisor


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    """A summary of the load reports on one release."""

    # Since the last resume. The release is failing if any one pack is, however well the others load.
    counts: Counts
    verdict: Verdict
    # Every hour that has reports, oldest first.
    hours: Sequence[tuple[datetime, Counts]]


def release_health(release: Release) -> Health:
    """Return the release's load counts, its verdict, and its counts for each hour."""
    offers = release.offers.all()
    pack_counts = _count_by_offer(release, offers)
    total = Counts(
        loads=sum(counts.loads for counts in pack_counts),
        failures=sum(counts.failures for counts in pack_counts),
        excess_loads=sum(counts.excess_loads for counts in pack_counts),
    )
    if release.state == Release.State.FULL:
        pack_counts += _count_by_offer(release, offers, only_recent=True)
    verdict = total.verdict
    if any(counts.verdict is Verdict.FAILING for counts in pack_counts):
        verdict = Verdict.FAILING

    hours = []
    hourly = Tally.objects.filter(offer__release=release).values_list("hour")
    for hour, loads, failures in hourly.annotate(Sum("loads"), Sum("failures")).order_by("hour"):
        hours.append((hour, Counts(loads, failures)))
    return Health(counts=total, verdict=verdict, hours=hours)


def failing_full_releases() -> QuerySet[Release]:
    """Return the releases that everyone has, and that raised an alert for failed loads within the last day."""
    now = timezone.now()
    # An alert that is dated far ahead was raised during a jump of the clock, and must not silence the next.
    last_day = (now - ALERT_INTERVAL, now + ALERT_INTERVAL)
    return Release.objects.filter(state=Release.State.FULL, reported_failing__range=last_day)


def take_report(report: LoadReport, *, address: str) -> bool:
    """Count a phone's load report, and hold the rollout or alert if its pack is failing. Return whether it counted.

    A report counts only if it is from a live phone, is about a pack that is being watched, and is not a repeat.
    Raises `TooMany` if the sender is over its rate limit.
    """
    offers = _find_watched_offers(report)
    if report.channel != "live" or not offers.exists():
        return False
    # Nearly all reports end above, at the cost of one read: counting them against a limit would cost a write.
    sender = senders.sender_of(address)
    senders.enforce_rate_limit(sender, report.outcome)
    # Reports come in floods, so they lock only the offer's row and do not take the release lock.
    with transaction.atomic():
        offer = offers.select_for_update(no_key=True, of=["self"]).select_related("release").last()
        if offer is None or offer.release is None:
            return False
        was_counted = _add_to_tally(offer, offer.release.resumes, report, sender)
    if was_counted and report.outcome == "failed" and _counts_to_act_on(offer):
        _hold_or_alert(offer.id)
    return was_counted


def forget_old_reports() -> None:
    """Delete the report ids that can no longer sway a verdict, and the counts that are too old."""
    is_recent_on_full_offer = Q(offer__state=Offer.State.FULL, tally__hour__gte=_start_of_yesterday())
    Reporter.objects.exclude(offer__state__in=Offer.ROLLOUT).exclude(is_recent_on_full_offer).delete()
    cutoff = clock.earliest_now() - TALLIES_KEPT
    Tally.objects.filter(hour__lt=cutoff).delete()
    SenderLoads.objects.filter(day__lte=cutoff.date()).delete()


def _find_watched_offers(report: LoadReport) -> QuerySet[Offer]:
    """Return the live offers of the report's pack for which this report is worth counting.

    Every new phone loads every pack that everyone has. Those good loads are worth a write only when there is a
    recent failure to weigh them against.
    """
    offers = Offer.objects.filter(channel="live", state__in=Offer.STANDING, revision__hash=report.pack)
    if report.outcome == "failed":
        return offers
    recent_failures = Tally.objects.filter(
        offer=OuterRef("id"), hour__gte=_start_of_yesterday(), failures__gt=0
    )
    return offers.filter(Q(state__in=Offer.ROLLOUT) | Exists(recent_failures))


def _start_of_yesterday() -> datetime:
    """Return the time from which reports on a pack that everyone has are recent."""
    yesterday = clock.earliest_now() - timedelta(days=1)
    return yesterday.replace(hour=0, minute=0, second=0, microsecond=0)


def _count_by_offer(release: Release, offers: QuerySet[Offer], *, only_recent: bool = False) -> list[Counts]:
    """Return the counts since the release's last resume, for each of these offers that has any."""
    tallies = Tally.objects.filter(offer__in=offers, resumes=release.resumes)
    sender_loads = SenderLoads.objects.filter(offer__in=offers, resumes=release.resumes)
    if only_recent:
        start = _start_of_yesterday()
        tallies = tallies.filter(hour__gte=start)
        sender_loads = sender_loads.filter(day__gte=start.date())
    excess_by_offer = senders.find_excess_loads(sender_loads)
    counts = []
    for offer_id, loads, failures in tallies.values_list("offer").annotate(Sum("loads"), Sum("failures")):
        counts.append(Counts(loads, failures, excess_by_offer.get(offer_id, 0)))
    return counts


def _counts_to_act_on(offer: Offer) -> Counts | None:
    """Return the offer's counts if they call for a hold or an alert. Otherwise return None."""
    release = offer.release
    if release is None:
        return None
    can_hold = offer.state == Offer.State.ROLLING and not release.reports_overruled
    can_alert = offer.state == Offer.State.FULL and not failing_full_releases().contains(release)
    if not can_hold and not can_alert:
        return None
    # Months of good loads must not hide that a pack has begun to fail, as it may on a new version of the app.
    for counts in _count_by_offer(release, Offer.objects.filter(id=offer.id), only_recent=can_alert):
        if counts.verdict is Verdict.FAILING:
            return counts
    return None


def _hold_or_alert(offer_id: int) -> None:
    """Take the release lock and read the offer again. If it is still failing, hold its rollout or tell people."""
    with release_lock():
        offer = Offer.objects.select_related("release").get(id=offer_id)
        counts = _counts_to_act_on(offer)
        if offer.release is None or counts is None:
            return
        reason = f"{counts.failures} of {counts.total} phones failed to load {offer.revision}"
        if counts.excess_loads:
            reason += f", not counting {counts.excess_loads} good loads that came from very few addresses"
        if offer.state == Offer.State.ROLLING:
            apply_hold(SYSTEM, offer.release, reason)
        else:
            _alert(offer.release, offer, reason)


def _alert(release: Release, offer: Offer, reason: str) -> None:
    """Log an event and call the webhook about a pack that fails although everyone has it."""
    release.reported_failing = timezone.now()
    release.save(update_fields=["reported_failing"])
    event = record_event(
        SYSTEM,
        "failing",
        f"found “{release}” failing after it reached everyone: {reason}",
        item=offer.item.name,
        pack=offer.revision.hash,
        channel="live",
        release=release.id,
    )
    notify(event)


def _add_to_tally(offer: Offer, resumes: int, report: LoadReport, sender: str) -> bool:
    """Add the report to this hour's tally, unless it is a repeat. Return whether it was added.

    A failure that follows a good load with the same report id is not a repeat: it replaces that load.
    """
    failed = report.outcome == "failed"
    slot = senders.hash_to_slot(report.id, REPORTER_SLOTS)
    earlier = Reporter.objects.filter(offer=offer, slot=slot, report_id=report.id).first()
    if earlier:
        replaces_good_load = failed and not earlier.failed
        if not replaces_good_load:
            return False
        Tally.objects.filter(id=earlier.tally_id).update(loads=F("loads") - 1)
        if earlier.sender_loads_id:
            SenderLoads.objects.filter(id=earlier.sender_loads_id).update(loads=F("loads") - 1)

    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    tally, _ = Tally.objects.get_or_create(offer=offer, hour=hour, resumes=resumes)
    sender_loads = None
    if failed:
        Tally.objects.filter(id=tally.id).update(failures=F("failures") + 1)
    else:
        Tally.objects.filter(id=tally.id).update(loads=F("loads") + 1)
        sender_loads = senders.count_good_load(sender, report.pack, offer, resumes)
    remembered = {"report_id": report.id, "failed": failed, "tally": tally, "sender_loads": sender_loads}
    Reporter.objects.update_or_create(offer=offer, slot=slot, defaults=remembered)
    return True
