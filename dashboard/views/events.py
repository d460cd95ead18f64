"""The audit log, as a page or as JSON."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from dashboard import forms
from dashboard.decorators import SignedInRequest, page_or_data
from packs.wire.channels import CHANNELS
from registry.models import Event

_DEFAULT_LIMIT = 100
_JSON_KEYS = (
    "id",
    "at",
    "actor",
    "via",
    "action",
    "summary",
    "item",
    "pack",
    "channel",
    "release",
    "details",
)
# The database look-up for each field of the filter form that is not an exact match.
_LOOKUPS = {"before": "id__lt", "after": "id__gt", "since": "at__gte", "item": "item__icontains"}


@dataclass(frozen=True, slots=True)
class _EventPage:
    """One page of the log, newest first."""

    events: list[Event]
    # The `before` that gives the next page, if there is one. Page numbers would shift as the log grows.
    before: int | None


def _find_events(request: HttpRequest) -> _EventPage:
    """Return the page of events that matches the filters in the request's query."""
    values = forms.read(forms.EventFilter, request)
    limit = values.pop("limit") or _DEFAULT_LIMIT
    filters = {}
    for field, value in values.items():
        if value:
            filters[_LOOKUPS.get(field, field)] = value
    # One extra row shows whether there is a next page.
    events = list(Event.objects.filter(**filters)[: limit + 1])
    if len(events) <= limit:
        return _EventPage(events, before=None)
    events.pop()
    return _EventPage(events, before=events[-1].pk)


def _events_as_json(request: HttpRequest) -> HttpResponse:
    """Answer a program with one page of events."""
    event_page = _find_events(request)
    rows = []
    for event in event_page.events:
        rows.append({key: getattr(event, key) for key in _JSON_KEYS})
    return JsonResponse({"events": rows, "before": event_page.before})


@page_or_data(_events_as_json)
def event_list(request: SignedInRequest) -> HttpResponse:
    """Show one page of events, with the form that filters them."""
    context = {
        "event_page": _find_events(request),
        "actions": Event.objects.order_by("action").values_list("action", flat=True).distinct(),
        "channels": CHANNELS,
    }
    return render(request, "dashboard/events.html", context)
