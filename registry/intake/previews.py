"""The job that renders what reviewers see, from the pack itself and never from the author's pictures."""

import base64
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Refusal
from registry.intake.sandbox import crash_as_refusal, files_of, run_sandboxed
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
    failed = ~Q(preview_error="") & Q(previewed__lt=now - timedelta(hours=1))
    return Q(previewed=None) | (failed & Q(created__gt=now - timedelta(days=1)))


def _render(revision: Revision) -> None:
    try:
        with crash_as_refusal(f"Rendering the pack {revision.hash}"):
            _save(revision, run_sandboxed("render", {"pack": revision.hash}, files=files_of([revision])))
    except Refusal as refusal:
        _save(revision, [], error=refusal.findings[0].found or str(refusal))


@transaction.atomic
def _save(revision: Revision, pictures: list[dict[str, str]], *, error: str = "") -> None:
    revision.previews.all().delete()
    for picture in pictures:
        Preview.objects.create(revision=revision, data=base64.b64decode(picture.pop("data")), **picture)
    Revision.objects.filter(id=revision.id).update(previewed=timezone.now(), preview_error=error)
