"""The job that renders what reviewers see, from the pack itself and never from the author's pictures."""

import base64
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Refusal
from registry.intake.sandbox import files_of, run_sandboxed
from registry.locks import exclusive
from registry.models import Preview, Revision


def render_pending() -> None:
    with exclusive("previews", wait=False) as mine:
        # Newest first: that is the one which somebody is about to review.
        while mine and (revision := Revision.objects.filter(_due()).order_by("-id").first()):
            _render(revision)


def _due() -> Q:
    """A render that failed is tried again every hour for a day: the machine may only have been busy."""
    now = timezone.now()
    again = Q(previewed__lt=now - timedelta(hours=1), created__gt=now - timedelta(days=1)) & ~Q(
        preview_error=""
    )
    return Q(previewed=None) | again


def _render(revision: Revision) -> None:
    try:
        pictures, error = run_sandboxed("render", {"pack": revision.hash}, files=files_of([revision])), ""
    except Refusal as refusal:
        pictures, error = [], refusal.findings[0].found or str(refusal)
    with transaction.atomic():
        revision.previews.all().delete()
        for picture in pictures:
            Preview.objects.create(revision=revision, data=base64.b64decode(picture.pop("data")), **picture)
        Revision.objects.filter(id=revision.id).update(previewed=timezone.now(), preview_error=error)
