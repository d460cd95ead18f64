"""The sweep: all that happens because time has passed, and whatever a crash or a dead broker dropped."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from registry.audit import record
from registry.locks import release_lock
from registry.models import Channel
from registry.policy import SYSTEM
from registry.publisher import publish_pending
from registry.releases.health import forget_old_reports
from registry.releases.timer import run_timer
from registry.webhooks import notify


def sweep() -> None:
    try:
        run_timer()
        _report_stuck_channels()
        forget_old_reports()
    finally:
        publish_pending(wait=False)


def _report_stuck_channels() -> None:
    """Once for each time that a channel is stuck."""
    limit = timezone.now() - timedelta(seconds=settings.PACKHOUSE_STUCK_SECONDS)
    stuck = Channel.objects.filter(behind_since__lt=limit, reported_stuck=False)
    if not stuck.exists():
        return
    with release_lock():
        for channel in stuck:
            summary = f"has not published {channel} since {channel.behind_since:%Y-%m-%d %H:%M} UTC"
            summary += f": {channel.error}" if channel.error else ""
            notify(record(SYSTEM, "publisher-stuck", summary, channel=channel.name))
        stuck.update(reported_stuck=True)
