"""Tidying: deleting the rows and files that have outlived their use."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from registry.locks import exclusive
from registry.models import Controls, Head, Recovery, Submission
from registry.policy import SYSTEM
from registry.publishing.garbage_collection import collect
from registry.releases.load_reports import forget_old_reports

COLLECT_EVERY = timedelta(days=1)
# The audit log keeps a line for each.
REFUSALS_KEPT = timedelta(days=30)
# Collection reads the heads of its grace period, and an operator may give it a longer one than the setting.
HEADS_KEPT = timedelta(days=90)


def tidy() -> None:
    with exclusive("tidying", wait=False) as mine:
        if mine:
            forget_old_reports()
            _forget_old_rows()
            _collect_if_due()


def _forget_old_rows() -> None:
    now, grace = timezone.now(), timedelta(days=settings.PACKHOUSE_GRACE_DAYS)
    Session.objects.filter(expire_date__lt=now).delete()
    Submission.objects.filter(state=Submission.State.REFUSED, created__lt=now - REFUSALS_KEPT).delete()
    heads = Head.objects.filter(replaced__lt=now - max(grace, HEADS_KEPT))
    heads.exclude(id__in=Recovery.objects.values("head")).only("id").delete()


def _collect_if_due() -> None:
    """The time is kept in the database, so that restarts neither skip a collection nor add one."""
    controls = Controls.current()
    if timezone.now() >= controls.collected + COLLECT_EVERY and not Recovery.pending():
        collect(dry_run=False, by=SYSTEM)
        Controls.objects.filter(id=controls.id).update(collected=timezone.now())
