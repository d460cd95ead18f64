"""The home page, and the list of all releases."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render

from dashboard.decorators import Visit, page
from dashboard.lists import release_rows
from dashboard.paging import page_of
from registry.models import Controls, Event, Recovery, Release
from registry.queries import channels

_ROWS, _LIVE_ROWS = 8, 3
_GROUPS = {
    "waiting": [Release.State.WAITING],
    "rolling": [Release.State.ROLLING, Release.State.SCHEDULED],
    "held": [Release.State.HELD],
    "live": [Release.State.FULL],
    "ended": [
        Release.State.WITHDRAWN,
        Release.State.SUPERSEDED,
        Release.State.REJECTED,
        Release.State.CLOSED,
    ],
}


@page
def home(request: Visit) -> HttpResponse:
    rows = release_rows()
    context = {
        "counts": _counts(),
        "held": rows.filter(state__in=_GROUPS["held"]).order_by("-id")[:_ROWS],
        # A queue: whoever has waited longest is first.
        "waiting": rows.filter(state__in=_GROUPS["waiting"]).order_by("id")[:_ROWS],
        "rolling": rows.filter(state__in=_GROUPS["rolling"]).order_by("-approved")[:_ROWS],
        "live": rows.filter(state__in=_GROUPS["live"]).order_by("-since")[:_LIVE_ROWS],
        "channels": channels()[::-1],
        "formulas": Controls.current().formulas,
        "frozen": Recovery.pending(),
        # A season's packs each have these, and would crowd out all else.
        "events": Event.objects.exclude(action__in=["released", "withdrawn", "cascaded"])[:_ROWS],
    }
    return render(request, "dashboard/home.html", context)


@page
def releases(request: Visit) -> HttpResponse:
    shown = request.GET.get("show", "")
    rows = release_rows().filter(state__in=_GROUPS[shown]) if shown in _GROUPS else release_rows()
    context = {"page": page_of(request, rows.order_by("-id")), "counts": _counts(), "shown": shown}
    return render(request, "dashboard/releases.html", context)


def _counts() -> dict[str, int]:
    by_state = dict(Release.objects.values_list("state").annotate(Count("id")))
    return {group: sum(by_state.get(state, 0) for state in states) for group, states in _GROUPS.items()}
