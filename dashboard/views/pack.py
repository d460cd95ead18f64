"""A pack's page: what the pack is, where it is offered, and the forms that pull it back or kill it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard import facts, formatting, forms
from dashboard.decorators import SignedInRequest, form_on, page
from dashboard.inspection import Comparison, inspect_revisions
from dashboard.list_rows import release_rows
from dashboard.paging import side_page
from packs.wire.channels import CHANNELS
from registry import history
from registry.models import Channel, Offer, Recovery, Revision
from registry.releases import kills, pull_back
from registry.releases.revision_status import RevisionState, statuses

_STOPPED_STATES = (RevisionState.KILLED, RevisionState.WITHDRAWN)


@page
def pack_page(request: SignedInRequest, hash: str) -> HttpResponse:
    """Show a pack beside its item's previous revision, with what a pull-back or a kill would do."""
    revision = _get_revision(hash)
    previous = revision.item.revisions.filter(number__lt=revision.number).order_by("number").last()
    [status] = statuses([revision])
    [inspection] = inspect_revisions([Comparison(revision, previous)])

    kill_preview = None
    if status.kill is None or status.kill.is_provisional:
        kill_preview = kills.preview_kill(revision)

    offered_on = revision.offers.filter(state__in=Offer.ACTIVE).values_list("channel", flat=True)
    pull_back_previews = []
    for channel in reversed(CHANNELS):
        if channel in offered_on:
            pull_back_previews.append((channel, pull_back.preview_pull_back(revision, channel)))

    releases = release_rows().filter(members__revision=revision).order_by("-id")
    dependents = revision.pinned_by.select_related("item").order_by("-id")
    context = {
        "revision": revision,
        "inspection": inspection,
        "status": status,
        "kill": status.kill,
        "frozen": Recovery.pending(),
        "unpublished": status.state in _STOPPED_STATES and not Channel.named("live").is_published,
        "killing": kill_preview,
        "pull_backs": pull_back_previews,
        "releases": side_page(request, releases, "releases"),
        "pinned_by": side_page(request, dependents, "dependents"),
        "history": side_page(request, history.of_pack(revision), "history"),
    }
    return render(request, "dashboard/pack/pack.html", context)


def _pull_back_facts(request: HttpRequest, hash: str) -> list[str]:
    channel = forms.read(forms.PullBack, request)["channel"] or "live"
    return facts.of_losses(pull_back.preview_pull_back(_get_revision(hash), channel))


@form_on(pack_page, shows=_pull_back_facts, again="Pull it back from {channel} now")
def pull_back_pack(request: SignedInRequest, hash: str) -> str:
    """Pull the pack back from the channel that the form names, or else from live."""
    values = forms.read(forms.PullBack, request)
    channel = values["channel"] or "live"
    revision = _get_revision(hash)
    pull_back.pull_back(request.principal, revision, channel, values["reason"])
    return f"Pulled back from {channel}: {revision}. {formatting.when_phones_follow()}"


def _kill_facts(request: HttpRequest, hash: str) -> list[str]:
    return facts.of_kill(kills.preview_kill(_get_revision(hash)))


@form_on(pack_page, shows=_kill_facts, again="Kill all this for good")
def kill_pack(request: SignedInRequest, hash: str) -> str:
    """Kill the pack on every channel. The person confirms by typing its item's name."""
    revision = _get_revision(hash)
    values = forms.read(forms.Kill, request)
    kills.kill(request.principal, revision, confirm=values["confirm"], reason=values["reason"])
    return f"Killed, for good and on every channel: {revision}. Each phone drops it when it next checks."


def _get_revision(pack_hash: str) -> Revision:
    """Return the revision whose pack has this hash, or raise `Http404`."""
    return get_object_or_404(Revision.objects.select_related("item", "author", "key"), hash=pack_hash)
