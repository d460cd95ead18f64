"""Load reports. Anyone can send one, so they can hold a rollout and never withdraw or hurry one."""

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
from registry.releases.rollouts import pause

# Rows that remember who has reported on one offer, and rows that count addresses. Neither table outgrows them.
REPORTER_SLOTS = 4096
SENDER_SLOTS = 16_384
TALLIES_KEPT = timedelta(days=180)


class Verdict(Enum):
    NO_EVIDENCE = "no evidence"
    # Too few reports to say that the failure rate is either over the limit or under it.
    UNCERTAIN = "too little evidence"
    HEALTHY = "healthy"
    FAILING = "failing"


@dataclass(frozen=True, slots=True)
class Counts:
    loads: int = 0
    failures: int = 0

    @property
    def verdict(self) -> Verdict:
        if not self.loads + self.failures:
            return Verdict.NO_EVIDENCE
        low, high = self._rate_bounds()
        if self.failures >= settings.PACKHOUSE_HOLD_FAILURES and low > settings.PACKHOUSE_HOLD_RATE:
            return Verdict.FAILING
        return Verdict.HEALTHY if high <= settings.PACKHOUSE_HOLD_RATE else Verdict.UNCERTAIN

    def _rate_bounds(self) -> tuple[float, float]:
        """Wilson's score bounds on the failure rate, each one-sided."""
        n, z = self.loads + self.failures, NormalDist().inv_cdf(settings.PACKHOUSE_HOLD_CONFIDENCE)
        centre = self.failures + z * z / 2
        spread = z * math.sqrt(self.failures * self.loads / n + z * z / 4)
        return (centre - spread) / (n + z * z), (centre + spread) / (n + z * z)


@dataclass(frozen=True, slots=True, kw_only=True)
class Health:
    # Since the last resume. The release is failing if any one pack is, however well the others load.
    counts: Counts
    verdict: Verdict
    # Every hour that has reports, oldest first.
    hours: Sequence[tuple[datetime, Counts]]


def health(release: Release) -> Health:
    tallies = Tally.objects.filter(offer__release=release)
    sums = Sum("loads"), Sum("failures")
    packs = [
        Counts(*row[1:])
        for row in tallies.filter(resumes=release.resumes).values_list("offer").annotate(*sums)
    ]
    counts = Counts(sum(pack.loads for pack in packs), sum(pack.failures for pack in packs))
    failing = any(pack.verdict is Verdict.FAILING for pack in packs)
    hours = [
        (hour, Counts(*row)) for hour, *row in tallies.values_list("hour").annotate(*sums).order_by("hour")
    ]
    return Health(counts=counts, verdict=Verdict.FAILING if failing else counts.verdict, hours=hours)


def take_report(report: LoadReport, *, address: str) -> bool:
    """Returns whether it counted: only a live phone's first word on a pack that is rolling out does."""
    offers = Offer.objects.filter(state__in=Offer.ROLLOUT, revision__hash=report.pack)
    if report.channel != "live" or not offers.exists():
        return False
    # Nearly all reports end above, at the cost of one read: counting them against a limit would cost a write.
    _limit_rate(address)
    # Reports come in floods, so they take turns on the offer's row and leave the release lock alone.
    with transaction.atomic():
        offer = offers.select_for_update(no_key=True, of=["self"]).select_related("release").first()
        if offer is None or offer.release is None or not _count(offer, offer.release.resumes, report):
            return False
    if report.outcome == "failed" and _failing(offer):
        with release_lock():
            offer = Offer.objects.select_related("release").get(id=offer.id)
            if offer.release and (counts := _failing(offer)):
                reason = f"{counts.failures} of {counts.loads + counts.failures} phones failed to load {offer.revision}"
                pause(SYSTEM, offer.release, reason)
    return True


def forget_old_reports() -> None:
    Reporter.objects.exclude(offer__state__in=Offer.ROLLOUT).delete()
    Tally.objects.filter(hour__lt=timezone.now() - TALLIES_KEPT).delete()


def _failing(offer: Offer) -> Counts | None:
    if offer.state != Offer.State.ROLLING or offer.release is None:
        return None
    sums = offer.tallies.filter(resumes=offer.release.resumes).aggregate(Sum("loads"), Sum("failures"))
    counts = Counts(sums["loads__sum"] or 0, sums["failures__sum"] or 0)
    return counts if counts.verdict is Verdict.FAILING else None


def _count(offer: Offer, resumes: int, report: LoadReport) -> bool:
    failed, slot = report.outcome == "failed", _slot(report.id, REPORTER_SLOTS)
    earlier = Reporter.objects.filter(offer=offer, slot=slot, report_id=report.id).first()
    if earlier and (earlier.failed or not failed):
        return False
    if earlier:
        Tally.objects.filter(id=earlier.tally_id).update(loads=F("loads") - 1)
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    tally, _ = Tally.objects.get_or_create(offer=offer, hour=hour, resumes=resumes)
    column = "failures" if failed else "loads"
    Tally.objects.filter(id=tally.id).update(**{column: F(column) + 1})
    Reporter.objects.update_or_create(
        offer=offer, slot=slot, defaults={"report_id": report.id, "failed": failed, "tally": tally}
    )
    return True


def _limit_rate(address: str) -> None:
    """Counted in the database, so that the limit holds across processes and with the broker gone."""
    slot, minute = _slot(address, SENDER_SLOTS), int(timezone.now().timestamp()) // 60
    limit = settings.PACKHOUSE_REPORTS_PER_MINUTE
    sender, _ = Sender.objects.get_or_create(slot=slot, defaults={"minute": minute, "reports": 0})
    row = Sender.objects.filter(slot=slot)
    if sender.minute != minute:
        row.exclude(minute=minute).update(minute=minute, reports=0)
    spent = sender.minute == minute and sender.reports >= limit
    if spent or not row.filter(reports__lt=limit).update(reports=F("reports") + 1):
        allowed = f"{limit} a minute from one address"
        raise TooMany(
            Finding(
                rule="too-many-reports",
                found="Too many load reports",
                allowed=allowed,
                hint="Send the report again later.",
            )
        )


def _slot(text: str, slots: int) -> int:
    """Keyed, so that a sender cannot choose whose slot it lands in."""
    return int.from_bytes(salted_hmac("load reports", text, algorithm="sha256").digest()[:4]) % slots
