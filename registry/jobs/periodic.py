"""The sweep: all that happens because time has passed, and whatever a crash or a dead broker dropped."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from packs.base.findings import Failure
from registry.audit import record
from registry.locks import release_lock
from registry.models import Channel
from registry.policy import SYSTEM
from registry.publishing.files import publisher_lock
from registry.publishing.publisher import publish_pending
from registry.publishing.read_cdn_heads import survey
from registry.releases.timer import run_timer, timer_is_due
from registry.storage import cdn_storage
from registry.storage.interface import StorageError
from registry.webhooks import notify


def sweep() -> None:
    try:
        if timer_is_due():
            _look_for_a_restore()
            run_timer()
        _report_stuck_channels()
    finally:
        publish_pending(wait=False)


def _look_for_a_restore() -> None:
    """In a restored backup much is overdue, and the timer must not act on it before releases have frozen."""
    # The publisher meets the same trouble next, and reports it.
    with suppress(Failure, StorageError), publisher_lock():
        survey(cdn_storage())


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
