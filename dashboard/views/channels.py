"""The pages about the CDN: each channel's head and list versions, the kill list, and the formulas switch."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard import facts, formatting, forms
from dashboard.decorators import SignedInRequest, form_on, page
from dashboard.paging import requested_page
from registry import queries
from registry.errors import Conflict
from registry.models import Channel, Controls, Kill, ListVersion, Offer, Recovery, Release
from registry.releases import rollback
from registry.releases.cascade import Loss
from registry.releases.formula_switch import refuse_same_position, switch_formulas

_MAX_SCHEDULED_SHOWN = 10


@page
def channel_list(request: SignedInRequest) -> HttpResponse:
    """Show every channel, live first, and the formulas switch."""
    context = {
        "channels": list(reversed(Channel.all())),
        "formulas": Controls.current().formulas,
        "frozen": Recovery.pending(),
    }
    return render(request, "dashboard/channels/channels.html", context)


def _formulas_facts(request: HttpRequest) -> list[str]:
    position = forms.read(forms.Formulas, request)["to"]
    refuse_same_position(on=position == "on")
    return facts.of_formulas(Controls.current().formulas)


@form_on(channel_list, shows=_formulas_facts, again="Switch formulas {to} now")
def set_formulas(request: SignedInRequest) -> str:
    """Switch formulas on or off for all phones."""
    position = forms.read(forms.Formulas, request)["to"]
    switch_formulas(request.principal, on=position == "on")
    return f"Formulas are switched {position}. Each phone follows the next time that it checks."


@page
def channel_page(request: SignedInRequest, name: str) -> HttpResponse:
    """Show the versions of one channel's list."""
    context = {
        "channel": queries.channel(name),
        "page": requested_page(request, ListVersion.objects.filter(channel=name)),
    }
    return render(request, "dashboard/channels/channel.html", context)


@page
def list_version_page(request: SignedInRequest, name: str, number: int) -> HttpResponse:
    """Show one version of a channel's list, and what a rollback to it would do."""
    version = get_object_or_404(ListVersion, channel=name, version=number)
    context: dict[str, object] = {"version": version}
    try:
        preview = rollback.preview_rollback(version)
    except Conflict as nothing_to_do:
        context["nothing_to_do"] = nothing_to_do
    else:
        context["rollback"] = preview
        context["scheduled"] = _releases_still_scheduled(name, preview.losses)[:_MAX_SCHEDULED_SHOWN]
    return render(request, "dashboard/channels/version.html", context)


def _releases_still_scheduled(channel_name: str, losses: Iterable[Loss]) -> QuerySet[Release]:
    """Return the scheduled releases that a rollback with these losses would not cancel, soonest first."""
    cancelled_ids = [loss.offer.id for loss in losses if loss.offer.state == Offer.State.SCHEDULED]
    scheduled = Offer.objects.filter(channel=channel_name, state=Offer.State.SCHEDULED)
    remaining = scheduled.exclude(id__in=cancelled_ids)
    return Release.objects.filter(id__in=remaining.values("release")).order_by("starts")


def _rollback_facts(request: HttpRequest, name: str, number: int) -> list[str]:
    version = get_object_or_404(ListVersion, channel=name, version=number)
    return facts.of_rollback(rollback.preview_rollback(version))


@form_on(list_version_page, shows=_rollback_facts, again="Roll all this back now")
def roll_back(request: SignedInRequest, name: str, number: int) -> str:
    """Roll a channel's list back to this version."""
    version = get_object_or_404(ListVersion, channel=name, version=number)
    reason = forms.read(forms.Reason, request)["reason"]
    rollback.roll_back(request.principal, version, reason=reason)
    return f"The {name} list is rolled back. {formatting.when_phones_follow()}"


@page
def kill_list(request: SignedInRequest) -> HttpResponse:
    """List the killed packs."""
    rows = Kill.objects.select_related("revision__item").defer("revision__report", "revision__evidence")
    return render(request, "dashboard/channels/kills.html", {"page": requested_page(request, rows)})
