"""Limits how much one author may send, so that a runaway agent fills neither the disk nor the gates' queue."""

from django.conf import settings
from django.utils import timezone

from packs.base.findings import Finding
from registry.errors import TooMany
from registry.models import Author, Submission, Usage

_BYTES_PER_MEGABYTE = 1_000_000
# A file takes a row and index entries however small it is.
_MIN_BYTES_PER_FILE = 1_000


def count_upload(author: Author, size: int) -> None:
    """Count a new file towards the author's quota, in the caller's transaction. Raises `TooMany` if it is over."""
    usage = _lock_todays_usage(author)
    usage.uploaded_bytes += max(size, _MIN_BYTES_PER_FILE)
    megabytes = settings.PACKHOUSE_UPLOAD_MEGABYTES_PER_DAY
    if usage.uploaded_bytes > megabytes * _BYTES_PER_MEGABYTE:
        raise _daily_quota_error(
            author, f"{megabytes:,} MB of new files", "PACKHOUSE_UPLOAD_MEGABYTES_PER_DAY"
        )
    usage.save()


def count_submission(author: Author) -> None:
    """Count a submission that the caller's transaction has just queued. Raises `TooMany` if it is over a quota."""
    usage = _lock_todays_usage(author)
    usage.submissions += 1
    max_per_day = settings.PACKHOUSE_SUBMISSIONS_PER_DAY
    if usage.submissions > max_per_day:
        raise _daily_quota_error(author, f"{max_per_day:,} submissions", "PACKHOUSE_SUBMISSIONS_PER_DAY")

    max_queued = settings.PACKHOUSE_QUEUED_SUBMISSIONS
    if Submission.objects.filter(key__author=author, state=Submission.State.QUEUED).count() > max_queued:
        finding = Finding(
            rule="over-quota",
            found=f"{author} already has {max_queued:,} uploads that wait for the registry's check",
            allowed=f"{max_queued:,} at a time",
            hint="Publish again when some have been checked. An operator can raise PACKHOUSE_QUEUED_SUBMISSIONS.",
        )
        raise TooMany(finding)
    usage.save()


def _lock_todays_usage(author: Author) -> Usage:
    """Return the author's row with today's counts. Their other requests wait until this transaction ends."""
    usage, _ = Usage.objects.select_for_update().get_or_create(author=author)
    today = timezone.now().date()
    if usage.day != today:
        usage.day = today
        usage.uploaded_bytes = 0
        usage.submissions = 0
    return usage


def _daily_quota_error(author: Author, quota: str, variable: str) -> TooMany:
    """Return the refusal for an author who has used up a day's quota, which the environment variable sets."""
    finding = Finding(
        rule="over-quota",
        found=f"{author} has used up today's quota",
        allowed=f"{quota} a day",
        hint=f"Publish again after midnight UTC, or ask an operator to raise {variable}.",
    )
    return TooMany(finding)
