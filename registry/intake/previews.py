"""The job that renders the pictures that reviewers see.

They are made from the pack itself, and never taken from the author.
"""

import base64
import json
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Refusal
from packs.gate.report import Report
from packs.review.moments import ACCOUNT_NAME
from packs.review.replay_picture import choose_replay
from registry.audit import record_event
from registry.intake.sandbox import crash_as_refusal, files_needed_by, run_sandboxed
from registry.intake.turns import by_turn, take_turn
from registry.locks import job_lock
from registry.models import Preview, Revision
from registry.policy import SYSTEM
from registry.releases.review import APPROVABLE

# A render that failed is tried again every hour for a day, because the machine may only have been busy.
_RETRY_INTERVAL = timedelta(hours=1)
_RETRY_PERIOD = timedelta(days=1)


def render_pending() -> None:
    """Render the previews of every revision that needs them, unless another worker is already doing so."""
    with job_lock("previews", wait=False) as acquired:
        if not acquired:
            return
        _render_new_and_failed()
        for revision in _find_maps_without_moments():
            _render_previews(revision)
            _render_new_and_failed()


def _render_new_and_failed() -> None:
    while revision := _next_revision_to_render():
        take_turn("preview_turn", revision.author_id)
        _render_previews(revision)


def _next_revision_to_render() -> Revision | None:
    """Return the newest revision that needs previews, of the author whose turn it is.

    Their newest is the one which somebody is about to review.
    """
    now = timezone.now()
    never_rendered = Q(previewed=None)
    failed = ~Q(preview_error="")
    retry_is_due = Q(previewed__lt=now - _RETRY_INTERVAL, created__gt=now - _RETRY_PERIOD)
    waiting = Revision.objects.filter(never_rendered | (failed & retry_is_due))
    return waiting.order_by(by_turn("preview_turn", "author"), "-id").first()


def _find_maps_without_moments() -> list[Revision]:
    """Return the maps that can still be approved, and whose pictures are from 1.0, which drew only its start."""
    approvable = Revision.objects.filter(memberships__release__state__in=APPROVABLE, item__kind="map")
    outdated = approvable.filter(preview_error="").exclude(previews__name=ACCOUNT_NAME)
    return list(outdated.distinct().order_by("-id"))


def _render_previews(revision: Revision) -> None:
    """Render the revision's pictures in the sandbox and save them. If that fails, save the error."""
    try:
        with crash_as_refusal(f"Rendering the pack {revision.hash}"):
            pictures = run_sandboxed("render", _render_arguments(revision), files=files_needed_by([revision]))
            _save_previews(revision, pictures)
    except Refusal as refusal:
        error = refusal.findings[0].found or str(refusal)
        _save_failure(revision, error)


def _render_arguments(revision: Revision) -> dict[str, str]:
    """Return the arguments of the sandbox's task: the pack, and one of the gate's replays if it has any."""
    arguments = {"pack": revision.hash}
    replay = choose_replay(Report.from_json(json.loads(revision.report)))
    if replay:
        arguments["replay"] = json.dumps(replay)
    return arguments


@transaction.atomic
def _save_previews(revision: Revision, pictures: list[dict[str, str]]) -> None:
    """Replace the revision's previews with these pictures, and note that its render has ended."""
    revision.previews.all().delete()
    for picture in pictures:
        data = base64.b64decode(picture.pop("data"))
        Preview.objects.create(revision=revision, data=data, **picture)
    Revision.objects.filter(id=revision.id).update(previewed=timezone.now(), preview_error="")


@transaction.atomic
def _save_failure(revision: Revision, error: str) -> None:
    """Note that the revision's render has failed. The first failure also goes to its item's history."""
    Revision.objects.filter(id=revision.id).update(previewed=timezone.now(), preview_error=error)
    if revision.preview_error:
        return
    summary = f"could not draw the pictures of {revision}: {error}"
    record_event(SYSTEM, "pictures-failed", summary, item=revision.item.name, pack=revision.hash)
