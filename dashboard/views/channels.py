"""What is on the CDN: each channel's head and list versions, the kill list, and the formulas switch."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard import formatting, forms
from dashboard.decorators import Visit, form_on, page
from dashboard.paging import page_of
from registry import queries
from registry.errors import Conflict
from registry.models import Controls, Kill, ListVersion, Offer, Recovery, Release
from registry.releases import rollback
from registry.releases.formula_switch import switch_formulas


@page
def channels(request: Visit) -> HttpResponse:
    context = {
        "channels": queries.channels()[::-1],
        "formulas": Controls.current().formulas,
        "frozen": Recovery.pending(),
    }
    return render(request, "dashboard/channels/channels.html", context)


@form_on(channels)
def formulas(request: Visit) -> str:
    to = forms.read(forms.Formulas, request)["to"]
    switch_formulas(request.principal, on=to == "on")
    return f"Formulas are switched {to}. Each phone follows the next time that it checks."


@page
def channel(request: Visit, name: str) -> HttpResponse:
    context = {
        "channel": queries.channel(name),
        "page": page_of(request, ListVersion.objects.filter(channel=name)),
    }
    return render(request, "dashboard/channels/channel.html", context)


@page
def list_version(request: Visit, name: str, number: int) -> HttpResponse:
    version = get_object_or_404(ListVersion, channel=name, version=number)
    context: dict[str, object] = {"version": version}
    try:
        context["rollback"] = plan = rollback.preview_rollback(version)
        gone = [loss.offer.id for loss in plan.losses if loss.offer.state == Offer.State.SCHEDULED]
        staying = Offer.objects.filter(channel=name, state=Offer.State.SCHEDULED).exclude(id__in=gone)
        context["scheduled"] = Release.objects.filter(id__in=staying.values("release")).order_by("starts")[
            :10
        ]
    except Conflict as nothing_to_do:
        context["nothing_to_do"] = nothing_to_do
    return render(request, "dashboard/channels/version.html", context)


@form_on(list_version)
def roll_back(request: Visit, name: str, number: int) -> str:
    version = get_object_or_404(ListVersion, channel=name, version=number)
    rollback.roll_back(request.principal, version, **forms.read(forms.Reason, request))
    return f"The {name} list is rolled back. {formatting.when_phones_follow()}"


@page
def kills(request: Visit) -> HttpResponse:
    rows = Kill.objects.select_related("revision__item").defer("revision__report", "revision__evidence")
    return render(request, "dashboard/channels/kills.html", {"page": page_of(request, rows)})
