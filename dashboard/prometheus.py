"""The registry's metrics. All are read from the database, so every process gives the same answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Min, Sum
from django.utils import timezone

from packs.engine.kinds import KINDS
from registry.models import (
    Channel,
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
from registry.releases.load_reports import failing_full_releases
from registry.releases.replacement import release_is_live

_TOKEN_EXPIRY_WARNING = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Gauge:
    """One Prometheus metric, with at most one label."""

    name: str
    help: str
    # The keys are the label's values. A gauge with no label has one value, under "".
    values: Mapping[str, float]
    label: str = ""


def gauges() -> dict[str, list[Gauge]]:
    """Read every metric, grouped under the headings of the metrics page."""
    return {
        "Publishing": list(_publishing_gauges()),
        "Releases": list(_release_gauges()),
        "Jobs": list(_job_gauges()),
        "Content and access": list(_content_gauges()),
    }


def _publishing_gauges() -> Iterator[Gauge]:
    """Yield how current each channel is on the CDN, and the state of the freeze and the formulas switch."""
    is_published = {}
    lag_seconds = {}
    seconds_to_expiry = {}
    oversized_bytes = {}
    for channel in Channel.all():
        is_published[channel.name] = channel.is_published
        lag_seconds[channel.name] = _seconds_since(channel.behind_since)
        oversized_bytes[channel.name] = channel.oversized_bytes
        seconds_to_expiry[channel.name] = 0
        if channel.head:
            seconds_to_expiry[channel.name] = -_seconds_since(channel.head.expires)

    yield Gauge(
        "packhouse_channel_published",
        "Whether the CDN has all that the database says",
        is_published,
        label="channel",
    )
    yield Gauge(
        "packhouse_publisher_lag_seconds",
        "How long the CDN has been behind the database",
        lag_seconds,
        label="channel",
    )
    yield Gauge(
        "packhouse_head_expires_in_seconds",
        "Time until the published head expires; zero if there is none",
        seconds_to_expiry,
        label="channel",
    )
    yield Gauge(
        "packhouse_required_oversized_bytes",
        "What the required packs total, if that is over their limit; otherwise zero",
        oversized_bytes,
        label="channel",
    )
    is_frozen = Recovery.pending() is not None
    yield _unlabelled("packhouse_frozen", "Whether releases wait for an admin to reconcile", is_frozen)
    yield _unlabelled("packhouse_formulas_on", "Whether phones use formulas", Controls.current().formulas)


def _release_gauges() -> Iterator[Gauge]:
    """Yield the number of releases in each state, the longest wait for review, and phones' load reports."""
    counts = dict.fromkeys(Release.State.values, 0)
    counts.update(Release.objects.values_list("state").annotate(Count("id")))
    yield Gauge("packhouse_releases", "Releases in each state", counts, label="state")

    waiting = Release.objects.filter(state=Release.State.WAITING).aggregate(oldest=Min("requested"))
    review_wait = _seconds_since(waiting["oldest"])
    yield _unlabelled("packhouse_review_wait_seconds", "How long the oldest request has waited", review_wait)

    tallies = Tally.objects.filter(
        offer__release__state__in=Release.ROLLOUT, resumes=F("offer__release__resumes")
    )
    yield Gauge(
        "packhouse_rollout_reports",
        "Phones' reports on open rollouts, since their last resume",
        tallies.aggregate(loaded=Sum("loads", default=0), failed=Sum("failures", default=0)),
        label="outcome",
    )
    help_text = "Releases that everyone has, and that phones failed to load within the last day"
    failing = failing_full_releases().filter(release_is_live())
    yield _unlabelled("packhouse_releases_failing", help_text, failing.count())


def _job_gauges() -> Iterator[Gauge]:
    """Yield how much work waits for the background jobs."""
    queued = Submission.objects.filter(state=Submission.State.QUEUED)
    uploads = queued.aggregate(count=Count("id"), oldest=Min("created"))
    upload_wait = _seconds_since(uploads["oldest"])
    yield _unlabelled("packhouse_uploads_queued", "Uploads that wait for the gate", uploads["count"])
    yield _unlabelled("packhouse_upload_wait_seconds", "How long the oldest of them has waited", upload_wait)

    previews = Revision.objects.filter(previewed=None).count()
    yield _unlabelled("packhouse_previews_queued", "Revisions that wait to be drawn", previews)

    webhooks = Notice.objects.count()
    yield _unlabelled("packhouse_webhooks_queued", "Webhook calls that are still owed", webhooks)


def _content_gauges() -> Iterator[Gauge]:
    """Yield the numbers of items, revisions, killed packs and tokens that expire soon."""
    counts: dict[str, int] = dict.fromkeys(KINDS, 0)
    counts.update(Item.objects.values_list("kind").annotate(Count("id")))
    yield Gauge("packhouse_items", "Items of each kind", counts, label="kind")
    yield _unlabelled("packhouse_revisions", "Revisions of all items", Revision.objects.count())
    yield _unlabelled("packhouse_killed_packs", "Packs on the kill list", Kill.objects.count())

    expiring = Token.usable().filter(expires__lte=timezone.now() + _TOKEN_EXPIRY_WARNING)
    help_text = f"Tokens that expire within {_TOKEN_EXPIRY_WARNING.days} days"
    yield _unlabelled("packhouse_tokens_expiring", help_text, expiring.count())


def _unlabelled(name: str, help_text: str, value: float) -> Gauge:
    """Return a gauge that has one value and no label."""
    return Gauge(name, help_text, {"": value})


def _seconds_since(moment: datetime | None) -> int:
    """Return the whole seconds since a moment: negative if it is in the future, and 0 if there is none."""
    if moment is None:
        return 0
    return round((timezone.now() - moment).total_seconds())
