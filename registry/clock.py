"""Notices when the system's clock jumps, so that a jump makes nothing happen early.

A process believes the system's clock when it starts. From then on it also keeps a steady time of its own, which
no setting of the clock can move. The two differ only after a jump, and nobody can tell which of them is right.
A restart accepts the new time.
"""

from datetime import UTC, datetime, timedelta
from time import monotonic

from django.utils import timezone

# What the system's clock would have read when `monotonic` was zero. A forked worker inherits it.
_origin = datetime.now(UTC) - timedelta(seconds=monotonic())


def steady_now() -> datetime:
    """Return the time at which this process started, plus the time that has really passed since."""
    return _origin + timedelta(seconds=monotonic())


def earliest_now() -> datetime:
    """Return the latest time that has surely come. Use it to decide that something is due or is old."""
    return min(timezone.now(), steady_now())


def latest_now() -> datetime:
    """Return the latest time that may have come. Anything dated after it was dated during a jump."""
    return max(timezone.now(), steady_now())


def jump() -> timedelta:
    """Return how far the system's clock has jumped since this process started. It is negative for a jump back."""
    return timezone.now() - steady_now()


def origin() -> datetime:
    """Return a time that identifies this process's steady time. It is the same in all workers of one parent."""
    return _origin
