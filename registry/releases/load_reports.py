"""Counts load reports from phones, and holds a rollout when too many loads fail.

Anyone can send a report, so reports can hold a rollout, but can never withdraw one or shorten its stage.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum
from statistics import NormalDist

from django.conf import settings
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac

from packs.base.findings import Finding
from packs.wire.report import LoadReport
from registry.errors import TooMany
from registry.locks import release_lock
from registry.models import Offer, Release, Reporter, Sender, Tally
from registry.policy import SYSTEM
from registry.releases.rollouts import apply_hold

# How many report ids are remembered for one offer, and how many rows count the senders' addresses. Ids and
# addresses are hashed to these slots, so neither table can grow beyond them.
REPORTER_SLOTS = 4096
SENDER_SLOTS = 16_384
TALLIES_KEPT = timedelta(days=180)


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

    @property
    def total(self) -> int:
        """Return the number of reports, good and failed."""
        return self.loads + self.failures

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
        spread = z_score * math.sqrt(self.failures * self.loads / self.total + z_squared / 4)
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
    tallies = Tally.objects.filter(offer__release=release)
    sums = (Sum("loads"), Sum("failures"))

    total = Counts()
    has_failing_pack = False
    since_last_resume = tallies.filter(resumes=release.resumes)
    for _, loads, failures in since_last_resume.values_list("offer").annotate(*sums):
        total = Counts(total.loads + loads, total.failures + failures)
        if Counts(loads, failures).verdict is Verdict.FAILING:
            has_failing_pack = True
    verdict = total.verdict
    if has_failing_pack:
        verdict = Verdict.FAILING

    hours = []
    for hour, loads, failures in tallies.values_list("hour").annotate(*sums).order_by("hour"):
        hours.append((hour, Counts(loads, failures)))
    return Health(counts=total, verdict=verdict, hours=hours)


def take_report(report: LoadReport, *, address: str) -> bool:
    """Count a phone's load report, and hold the rollout if its pack is failing. Return whether it counted.

    A report counts only if it is from a live phone, is about a pack that is rolling out or held, and is not a
    repeat. Raises `TooMany` if the sender's address is over its rate limit.
    """
    offers = Offer.objects.filter(state__in=Offer.ROLLOUT, revision__hash=report.pack)
    if report.channel != "live" or not offers.exists():
        return False
    # Nearly all reports end above, at the cost of one read: counting them against a limit would cost a write.
    _enforce_rate_limit(address)
    # Reports come in floods, so they lock only the offer's row and do not take the release lock.
    with transaction.atomic():
        offer = offers.select_for_update(no_key=True, of=["self"]).select_related("release").first()
        if offer is None or offer.release is None:
            return False
        was_counted = _add_to_tally(offer, offer.release.resumes, report)
    if was_counted and report.outcome == "failed" and _counts_if_failing(offer):
        _hold_if_still_failing(offer.id)
    return was_counted


def forget_old_reports() -> None:
    """Delete the report ids of offers whose rollout has ended, and the tallies that are too old."""
    Reporter.objects.exclude(offer__state__in=Offer.ROLLOUT).delete()
    Tally.objects.filter(hour__lt=timezone.now() - TALLIES_KEPT).delete()


def _hold_if_still_failing(offer_id: int) -> None:
    """Take the release lock, read the offer again, and hold its release if it is still rolling and failing."""
    with release_lock():
        offer = Offer.objects.select_related("release").get(id=offer_id)
        counts = _counts_if_failing(offer)
        if offer.release and counts:
            reason = f"{counts.failures} of {counts.total} phones failed to load {offer.revision}"
            apply_hold(SYSTEM, offer.release, reason)


def _counts_if_failing(offer: Offer) -> Counts | None:
    """Return the offer's counts since the last resume if it is rolling out and failing. Otherwise return None."""
    if offer.state != Offer.State.ROLLING or offer.release is None:
        return None
    sums = offer.tallies.filter(resumes=offer.release.resumes).aggregate(Sum("loads"), Sum("failures"))
    counts = Counts(sums["loads__sum"] or 0, sums["failures__sum"] or 0)
    if counts.verdict is not Verdict.FAILING:
        return None
    return counts


def _add_to_tally(offer: Offer, resumes: int, report: LoadReport) -> bool:
    """Add the report to this hour's tally, unless it is a repeat. Return whether it was added.

    A failure that follows a good load with the same report id is not a repeat: it replaces that load.
    """
    failed = report.outcome == "failed"
    slot = _hash_to_slot(report.id, REPORTER_SLOTS)
    earlier = Reporter.objects.filter(offer=offer, slot=slot, report_id=report.id).first()
    if earlier:
        replaces_good_load = failed and not earlier.failed
        if not replaces_good_load:
            return False
        Tally.objects.filter(id=earlier.tally_id).update(loads=F("loads") - 1)

    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    tally, _ = Tally.objects.get_or_create(offer=offer, hour=hour, resumes=resumes)
    if failed:
        Tally.objects.filter(id=tally.id).update(failures=F("failures") + 1)
    else:
        Tally.objects.filter(id=tally.id).update(loads=F("loads") + 1)
    Reporter.objects.update_or_create(
        offer=offer, slot=slot, defaults={"report_id": report.id, "failed": failed, "tally": tally}
    )
    return True


def _enforce_rate_limit(address: str) -> None:
    """Count one report from this address. Raises `TooMany` if it has reached its limit for this minute.

    The count is in the database, so that the limit holds across processes and while the broker is down.
    """
    slot = _hash_to_slot(address, SENDER_SLOTS)
    minute = int(timezone.now().timestamp()) // 60
    limit = settings.PACKHOUSE_REPORTS_PER_MINUTE
    sender, _ = Sender.objects.get_or_create(slot=slot, defaults={"minute": minute, "reports": 0})
    row = Sender.objects.filter(slot=slot)
    if sender.minute != minute:
        row.exclude(minute=minute).update(minute=minute, reports=0)
    elif sender.reports >= limit:
        raise _too_many_error(limit)
    # The update checks the limit again, because other processes may have counted reports meanwhile.
    updated_count = row.filter(reports__lt=limit).update(reports=F("reports") + 1)
    if not updated_count:
        raise _too_many_error(limit)


def _too_many_error(limit: int) -> TooMany:
    """Return the refusal for an address that has sent its `limit` of reports in this minute."""
    finding = Finding(
        rule="too-many-reports",
        found="Too many load reports",
        allowed=f"{limit} a minute from one address",
        hint="Send the report again later.",
    )
    return TooMany(finding)


def _hash_to_slot(text: str, slot_count: int) -> int:
    """Return the slot for a report id or an address. The hash is keyed, so a sender cannot choose its slot."""
    digest = salted_hmac("load reports", text, algorithm="sha256").digest()
    return int.from_bytes(digest[:4]) % slot_count
