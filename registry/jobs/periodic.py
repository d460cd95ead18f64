"""The sweep job. It does what is due because time has passed, and what a crash or a dead broker dropped."""

from contextlib import suppress
from datetime import timedelta

import humanize
from django.conf import settings

from packs.base.findings import Failure
from registry import clock
from registry.audit import record_event
from registry.locks import release_lock
from registry.models import Channel, Event
from registry.policy import SYSTEM
from registry.publishing.files import publisher_lock
from registry.publishing.publisher import publish_pending
from registry.publishing.read_cdn_heads import inspect_cdn_heads
from registry.releases.timer import run_timer, timer_is_due
from registry.storage import cdn_storage
from registry.storage.interface import StorageError
from registry.webhooks import notify

# A smaller jump is an ordinary correction. It delays a scheduled release by no more than its size.
_SMALLEST_JUMP_REPORTED = timedelta(minutes=1)


def sweep() -> None:
    """Start and widen the releases that are due, report what is wrong, and publish even if those steps fail."""
    try:
        if timer_is_due():
            _freeze_if_restored()
            run_timer()
        _report_stuck_channels()
        _report_clock_jump()
    finally:
        publish_pending(wait=False)


def _freeze_if_restored() -> None:
    """Read the CDN's heads, which freezes releases if the database is a restored backup.

    In a restored backup many steps are overdue, and the timer must not take them before the freeze.
    """
    # The publisher runs next. It meets the same error, and reports it.
    with suppress(Failure, StorageError), publisher_lock():
        inspect_cdn_heads(cdn_storage())


def _report_stuck_channels() -> None:
    """Log an event and call the webhook for each channel that has been behind for too long, once per outage."""
    cutoff = clock.earliest_now() - timedelta(seconds=settings.PACKHOUSE_STUCK_SECONDS)
    stuck_channels = Channel.objects.filter(behind_since__lt=cutoff, reported_stuck=False)
    if not stuck_channels.exists():
        return
    with release_lock():
        for channel in stuck_channels:
            summary = f"has not published {channel} since {channel.behind_since:%Y-%m-%d %H:%M} UTC"
            if channel.error:
                summary += f": {channel.error}"
            event = record_event(SYSTEM, "publisher-stuck", summary, channel=channel.name)
            notify(event)
        stuck_channels.update(reported_stuck=True)


def _report_clock_jump() -> None:
    """Log an event and call the webhook if the system's clock has jumped, once for each size of jump."""
    jump = clock.jump()
    if abs(jump) < _SMALLEST_JUMP_REPORTED:
        return
    minutes = round(jump / timedelta(minutes=1))
    origin = clock.origin().isoformat()
    reported = Event.objects.filter(action="clock-jumped", details__minutes=minutes, details__origin=origin)
    if reported.exists():
        return
    direction = "back"
    if minutes > 0:
        direction = "ahead"
    summary = (
        f"saw its clock jump {humanize.naturaldelta(timedelta(minutes=minutes))} {direction}. Scheduled releases "
        "keep to the earlier time. If the new time is right, restart the registry; if not, correct the clock"
    )
    with release_lock():
        if not reported.exists():
            notify(record_event(SYSTEM, "clock-jumped", summary, minutes=minutes, origin=origin))
