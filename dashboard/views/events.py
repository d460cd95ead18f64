"""The audit log, as a page or as JSON."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from dashboard import forms
from dashboard.decorators import Visit, page_or_data
from packs.wire.channels import CHANNELS
from registry.models import Event

_USUAL_LIMIT = 100
_FIELDS = ("id", "at", "actor", "via", "action", "summary", "item", "pack", "channel", "release", "details")


@dataclass(frozen=True, slots=True)
class _Found:
    events: list[Event]
    # The `before` that gives the next page. The log grows at the front, so page numbers would shift.
    before: int | None


def _find(request: HttpRequest) -> _Found:
    values = {name: value for name, value in forms.read(forms.EventFilter, request).items() if value}
    limit = values.pop("limit", _USUAL_LIMIT)
    lookups = {"before": "id__lt", "after": "id__gt", "since": "at__gte", "item": "item__icontains"}
    found = list(
        Event.objects.filter(**{lookups.get(name, name): values[name] for name in values})[: limit + 1]
    )
    return _Found(found[:limit], found[limit - 1].pk if len(found) > limit else None)


def _as_json(request: HttpRequest) -> HttpResponse:
    found = _find(request)
    rows: list[dict[str, Any]] = [{name: getattr(event, name) for name in _FIELDS} for event in found.events]
    return JsonResponse({"events": rows, "before": found.before})


@page_or_data(_as_json)
def events(request: Visit) -> HttpResponse:
    context = {
        "found": _find(request),
        "actions": Event.objects.order_by("action").values_list("action", flat=True).distinct(),
        "channels": CHANNELS,
    }
    return render(request, "dashboard/events.html", context)
