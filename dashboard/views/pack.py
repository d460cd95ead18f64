"""A pack's page: what it is, where it is offered, and the two ways to stop it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard import formatting, forms
from dashboard.decorators import Visit, form_on, page
from dashboard.inspection import inspect
from dashboard.lists import release_rows
from registry import queries
from registry.models import Channel, Offer, Recovery, Revision
from registry.releases import kills, pull_back
from registry.releases.revision_status import RevisionState, statuses

_MAX_LISTED = 20
_STOPPED = (RevisionState.KILLED, RevisionState.WITHDRAWN)


@page
def pack(request: Visit, hash: str) -> HttpResponse:
    revision = _revision(hash)
    previous = revision.item.revisions.filter(number__lt=revision.number).order_by("number").last()
    [status] = statuses([revision])
    offered = revision.offers.filter(state__in=Offer.ACTIVE).values_list("channel", flat=True)
    context = {
        "revision": revision,
        "inspection": inspect([(revision, previous)])[0],
        "status": status,
        "kill": status.kill,
        "frozen": Recovery.pending(),
        "unpublished": status.stand in _STOPPED and not Channel.named("live").is_published,
        "killing": None if status.kill and not status.kill.is_provisional else kills.preview_kill(revision),
        "pull_backs": [
            (channel, pull_back.preview_pull_back(revision, channel))
            for channel in ("live", "test", "internal")
            if channel in offered
        ],
        "releases": release_rows().filter(members__revision=revision).order_by("-id")[:_MAX_LISTED],
        "pinned_by": revision.pinned_by.select_related("item").order_by("-id")[:_MAX_LISTED],
        "events": queries.pack_history(revision)[:10],
    }
    return render(request, "dashboard/pack/pack.html", context)


@form_on(pack)
def pull(request: Visit, hash: str) -> str:
    values = forms.read(forms.PullBack, request)
    channel = values["channel"] or "live"
    pull_back.pull_back(request.principal, _revision(hash), channel, values["reason"])
    return f"Pulled back from {channel}. {formatting.when_phones_follow()}"


@form_on(pack)
def kill(request: Visit, hash: str) -> str:
    kills.kill(request.principal, _revision(hash), **forms.read(forms.Kill, request))
    return "Killed, for good and on every channel. Each phone drops it the next time that it checks."


def _revision(hash: str) -> Revision:
    return get_object_or_404(Revision.objects.select_related("item", "author", "key"), hash=hash)
