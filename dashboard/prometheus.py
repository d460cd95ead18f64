"""The registry's metrics. All are read from the database, so every process gives the same answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Min, Sum
from django.utils import timezone

from packs.engine.kinds import KINDS
from registry.models import (
    Controls,
    Item,
    Kill,
    Notice,
    Recovery,
    Release,
    Revision,
    Submission,
    Tally,
    Token,
)
from registry.queries import channels

SOON = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Gauge:
    name: str
    help: str
    # By the value of its label. A gauge with no label has one value, under "".
    values: Mapping[str, float]
    label: str = ""


def gauges() -> dict[str, list[Gauge]]:
    return {
        "Publishing": list(_publishing()),
        "Releases": list(_releases()),
        "Jobs": list(_jobs()),
        "Content and access": list(_content()),
    }


def _publishing() -> Iterator[Gauge]:
    every = channels()
    yield Gauge(
        "packhouse_channel_published",
        "Whether the CDN has all that the database says",
        {channel.name: channel.is_published for channel in every},
        "channel",
    )
    yield Gauge(
        "packhouse_publisher_lag_seconds",
        "How long the CDN has been behind the database",
        {channel.name: _age(channel.behind_since) for channel in every},
        "channel",
    )
    yield Gauge(
        "packhouse_head_expires_in_seconds",
        "Time until the published head expires; zero if there is none",
        {channel.name: -_age(channel.head.expires if channel.head else None) for channel in every},
        "channel",
    )
    yield Gauge(
        "packhouse_frozen", "Whether releases wait for an admin to reconcile", {"": bool(Recovery.pending())}
    )
    yield Gauge("packhouse_formulas_on", "Whether phones use formulas", {"": Controls.current().formulas})


def _releases() -> Iterator[Gauge]:
    counts = dict.fromkeys(Release.State.values, 0) | dict(
        Release.objects.values_list("state").annotate(Count("id"))
    )
    yield Gauge("packhouse_releases", "Releases in each state", counts, "state")
    oldest = Release.objects.filter(state=Release.State.WAITING).aggregate(at=Min("requested"))["at"]
    yield Gauge("packhouse_review_wait_seconds", "How long the oldest request has waited", {"": _age(oldest)})
    tallies = Tally.objects.filter(
        offer__release__state__in=Release.ROLLOUT, resumes=F("offer__release__resumes")
    )
    sums = tallies.aggregate(loaded=Sum("loads", default=0), failed=Sum("failures", default=0))
    yield Gauge(
        "packhouse_rollout_reports",
        "Phones' reports on open rollouts, since their last resume",
        sums,
        "outcome",
    )


def _jobs() -> Iterator[Gauge]:
    queued = Submission.objects.filter(state=Submission.State.QUEUED).aggregate(
        count=Count("id"), at=Min("created")
    )
    yield Gauge("packhouse_uploads_queued", "Uploads that wait for the gate", {"": queued["count"]})
    yield Gauge(
        "packhouse_upload_wait_seconds", "How long the oldest of them has waited", {"": _age(queued["at"])}
    )
    undrawn = Revision.objects.filter(previewed=None).count()
    yield Gauge("packhouse_previews_queued", "Revisions that wait to be drawn", {"": undrawn})
    yield Gauge(
        "packhouse_webhooks_queued", "Webhook calls that are still owed", {"": Notice.objects.count()}
    )


def _content() -> Iterator[Gauge]:
    counts = dict.fromkeys(KINDS, 0) | dict(Item.objects.values_list("kind").annotate(Count("id")))
    yield Gauge("packhouse_items", "Items of each kind", counts, "kind")
    yield Gauge("packhouse_revisions", "Revisions of all items", {"": Revision.objects.count()})
    yield Gauge("packhouse_killed_packs", "Packs on the kill list", {"": Kill.objects.count()})
    now = timezone.now()
    expiring = Token.objects.filter(revoked=None, expires__range=(now, now + SOON)).count()
    yield Gauge("packhouse_tokens_expiring", f"Tokens that expire within {SOON.days} days", {"": expiring})


def _age(moment: datetime | None) -> int:
    return round((timezone.now() - moment).total_seconds()) if moment else 0
