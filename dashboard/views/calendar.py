"""The calendar of live, and the page that says what one phone would get at one time."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from dashboard import calendar_forms, forms
from dashboard.decorators import SignedInRequest, page
from dashboard.months import Month
from dashboard.paging import requested_page, side_page
from dashboard.phone_outlook import find_outlooks
from dashboard.time_zones import chosen_city
from packs.base.findings import Refusal
from registry.access.profiles import current_profile
from registry.errors import http_status
from registry.models import Item, Offer, Recovery, Release

_APPOINTMENTS_PER_PAGE = 50


@page
def calendar(request: SignedInRequest) -> HttpResponse:
    """Show a month as a grid and as a list. With `?day=`, the list has that day alone."""
    values = forms.read(calendar_forms.Dates, request)
    today = timezone.localdate()
    month = Month(values["day"] or values["month"] or today)
    appointments = month.appointments
    if values["day"]:
        appointments = month.appointments_on(values["day"])
    limited_offers = Offer.objects.filter(limited=True, state__in=Offer.STANDING)
    limited = Release.objects.filter(id__in=limited_offers.values("release"))
    context = {
        "month": month,
        "today": today,
        "day": values["day"],
        "page": Paginator(appointments, _APPOINTMENTS_PER_PAGE).get_page(request.GET.get("page")),
        "limited": side_page(request, limited.order_by("-approved"), "limited"),
        "waiting_count": Release.objects.filter(state=Release.State.WAITING).count(),
        "city": chosen_city(),
        "frozen": Recovery.pending(),
    }
    return render(request, "dashboard/calendar/calendar.html", context)


@page
def phone_page(request: SignedInRequest) -> HttpResponse:
    """Show what the phone that the query describes would get. After a mistake, the form keeps what was typed."""
    profile = current_profile()
    context: dict[str, Any] = {"profile": profile, "city": chosen_city(), "frozen": Recovery.pending()}
    status = 200
    try:
        values = forms.read(calendar_forms.PhoneAtTime, request)
        phone = calendar_forms.read_phone(values, profile)
        items = requested_page(request, _items_on_live(values["item"]))
        outlooks = find_outlooks(phone, values["at"], list(items))
        context |= {"page": items, "outlooks": outlooks, "at": values["at"]}
    except Refusal as refusal:
        context["mistakes"] = refusal.findings
        status = http_status(refusal)
    return render(request, "dashboard/calendar/phone.html", context, status=status)


def _items_on_live(name_part: str) -> QuerySet[Item]:
    """Return the items that were ever approved for live. Those that differ among phones or times come first."""
    live_offers = Offer.objects.filter(item=OuterRef("pk"), channel="live")
    varying = live_offers.filter(Q(state__in=Offer.OPEN) | Q(limited=True, state=Offer.State.FULL))
    items = Item.objects.filter(Exists(live_offers), name__icontains=name_part)
    return items.annotate(varies=Exists(varying)).order_by("-varies", "name")
