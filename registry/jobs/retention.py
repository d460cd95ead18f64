"""The tidy job, which deletes the rows and files that are no longer needed."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session

from registry import clock
from registry.locks import job_lock
from registry.models import Controls, Head, Recovery, SentForm, Submission
from registry.policy import SYSTEM
from registry.publishing.garbage_collection import collect
from registry.releases.load_reports import forget_old_reports

_COLLECTION_INTERVAL = timedelta(days=1)
# The audit log keeps its line about a refused submission after the submission is deleted.
_KEEP_REFUSED_SUBMISSIONS = timedelta(days=30)
# Garbage collection reads the heads of its grace period, and an operator may give it a longer one than the setting.
_KEEP_REPLACED_HEADS = timedelta(days=90)
# A form that is sent again after this long comes from a session that has ended, and is turned away for that.
_KEEP_SENT_FORMS = timedelta(days=30)


def tidy() -> None:
    """Delete old load reports and old rows, and collect garbage once a day. Do nothing if a tidy is running."""
    with job_lock("tidying", wait=False) as has_lock:
        if not has_lock:
            return
        forget_old_reports()
        _delete_old_rows()
        _forget_sent_forms()
        _collect_garbage_if_due()


def _delete_old_rows() -> None:
    """Delete expired sessions, old refused submissions, and old heads that no recovery refers to."""
    now = clock.earliest_now()
    Session.objects.filter(expire_date__lt=now).delete()

    refused = Submission.objects.filter(state=Submission.State.REFUSED)
    refused.filter(created__lt=now - _KEEP_REFUSED_SUBMISSIONS).delete()

    grace = timedelta(days=settings.PACKHOUSE_GRACE_DAYS)
    old_heads = Head.objects.filter(replaced__lt=now - max(grace, _KEEP_REPLACED_HEADS))
    old_heads.exclude(id__in=Recovery.objects.values("head")).only("id").delete()


def _forget_sent_forms() -> None:
    """Erase the answers to forms that can no longer be repeated. Keep for a while the fact that one was carried out."""
    now = clock.earliest_now()
    past_repeating = SentForm.objects.filter(repeat_until__lt=now)
    past_repeating.filter(carried_out=False).delete()
    past_repeating.exclude(sealed_answer="").update(sealed_answer="")
    SentForm.objects.filter(answered__lt=now - _KEEP_SENT_FORMS).delete()


def _collect_garbage_if_due() -> None:
    """Collect garbage if a day has passed since the last collection, and releases are not frozen.

    The time of the last collection is in the database, so a restart neither skips a collection nor adds one.
    """
    controls = Controls.current()
    if clock.earliest_now() < controls.collected + _COLLECTION_INTERVAL or Recovery.pending():
        return
    collect(dry_run=False, by=SYSTEM)
    Controls.objects.filter(id=controls.id).update(collected=clock.earliest_now())
