"""The home page, and the list of all releases."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from dashboard.decorators import SignedInRequest, page
from dashboard.list_rows import release_rows
from dashboard.paging import requested_page
from registry.models import Channel, Controls, Event, Recovery, Release
from registry.releases.load_reports import failing_full_releases
from registry.releases.replacement import release_is_live, release_is_replaced

_MAX_ROWS = 8
_MAX_LIVE_ROWS = 3
_ENDED_STATES = (
    Release.State.ENDED,
    Release.State.WITHDRAWN,
    Release.State.SUPERSEDED,
    Release.State.REJECTED,
    Release.State.CLOSED,
)
_GROUPS = {
    "waiting": Q(state=Release.State.WAITING),
    "rolling": Q(state__in=(Release.State.ROLLING, Release.State.SCHEDULED)),
    "held": Q(state=Release.State.HELD),
    "live": release_is_live(),
    "ended": Q(state__in=_ENDED_STATES) | Q(id__in=Release.objects.filter(release_is_replaced())),
}
# A season logs one of these for each of its packs, which would push all other events off the home page.
_PER_PACK_ACTIONS = ("released", "withdrawn", "cascaded")


@page
def home(request: SignedInRequest) -> HttpResponse:
    """Show the releases that need attention, the channels and the latest events."""
    rows = release_rows()
    failing = failing_full_releases().filter(release_is_live())
    context = {
        "counts": _count_releases_by_group(),
        "held": rows.filter(_GROUPS["held"]).order_by("-id")[:_MAX_ROWS],
        # This is a queue: the release that has waited longest is first.
        "waiting": rows.filter(_GROUPS["waiting"]).order_by("id")[:_MAX_ROWS],
        "rolling": rows.filter(_GROUPS["rolling"]).order_by("-approved")[:_MAX_ROWS],
        "live": rows.filter(_GROUPS["live"]).order_by("-since")[:_MAX_LIVE_ROWS],
        "failing": failing.order_by("-reported_failing")[:_MAX_ROWS],
        "channels": list(reversed(Channel.all())),
        "formulas": Controls.current().formulas,
        "frozen": Recovery.pending(),
        "events": Event.objects.exclude(action__in=_PER_PACK_ACTIONS)[:_MAX_ROWS],
    }
    return render(request, "dashboard/home.html", context)


@page
def release_list(request: SignedInRequest) -> HttpResponse:
    """List all releases, newest first, or only the group that `?show=` names."""
    group = request.GET.get("show", "")
    rows = release_rows().order_by("-id")
    if group in _GROUPS:
        rows = rows.filter(_GROUPS[group])
    context = {"page": requested_page(request, rows), "counts": _count_releases_by_group(), "shown": group}
    return render(request, "dashboard/releases.html", context)


def _count_releases_by_group() -> dict[str, int]:
    """Return how many releases are waiting, rolling, held, live and ended."""
    return {group: Release.objects.filter(condition).count() for group, condition in _GROUPS.items()}
