"""The job that measures each channel's required packs, and tells people when those of live pass their limit.

It looks at the result and not at the action. So it covers a pull-back, a kill, a rollback, a reconciliation and a
scheduled start alike, and delays none of them.
"""

from django.db.models import F

from registry.audit import record_event
from registry.locks import job_lock, release_lock
from registry.models import Channel
from registry.policy import SYSTEM
from registry.releases import budget
from registry.webhooks import notify


def measure_channels() -> None:
    """Measure each channel that has changed since it was last measured, unless another worker is doing so."""
    with job_lock("measuring", wait=False) as acquired:
        if not acquired:
            return
        for channel in Channel.objects.exclude(measured=F("wanted")):
            _measure(channel)


def _measure(channel: Channel) -> None:
    """Save the channel's `oversized_bytes`. On live, send an alert if that has grown."""
    total = budget.oversized_bytes(channel.wire_name)
    with release_lock():
        Channel.objects.filter(name=channel.name).update(oversized_bytes=total, measured=channel.wanted)
        if channel.name != "live" or total <= channel.oversized_bytes:
            return
        summary = (
            f"found that the required packs of live total {total:,} bytes, over the limit of "
            f"{budget.REQUIRED_BYTES:,}. Phones may have no room for them: release smaller ones, or pull some back"
        )
        event = record_event(SYSTEM, "required-too-large", summary, channel="live", bytes=total)
        notify(event)
