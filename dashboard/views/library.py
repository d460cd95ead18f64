"""Every item, and each one's history."""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard import forms
from dashboard.decorators import Visit, form_on, page
from dashboard.lists import revision_rows
from dashboard.paging import page_of
from packs.engine.kinds import KINDS
from registry import queries
from registry.access import authors
from registry.models import Author, Item, Kill, Member, Offer, Release, Revision
from registry.releases.revision_status import statuses

_MAX_LISTED = 20
_HASH_START = re.compile(r"[0-9a-fA-F]{6,64}")

_live = Offer.objects.filter(item=OuterRef("item"), channel="live")
_on_live = Exists(_live.filter(state__in=Offer.STANDING))
# Each is true of an item if it is true of any of its revisions.
_FILTERS = {
    "live": ("On live", _on_live),
    "rolling": ("Rolling out or held", Exists(_live.filter(state__in=Offer.ROLLOUT))),
    "waiting": (
        "Waiting for review",
        Exists(Member.objects.filter(revision__item=OuterRef("item"), release__state=Release.State.WAITING)),
    ),
    "not-live": ("Not on live", ~_on_live),
    "killed": ("Has a killed pack", Exists(Kill.objects.filter(revision__item=OuterRef("item")))),
}


@page
def library(request: Visit) -> HttpResponse:
    for_everyone = _live.filter(state=Offer.State.FULL).order_by("-api", "-id")
    rows = _search(**forms.read(forms.Search, request))
    found = page_of(request, rows.annotate(live_number=Subquery(for_everyone.values("revision__number")[:1])))
    context = {
        "page": found,
        "statuses": statuses(list(found)),
        "kinds": KINDS,
        "filters": [(name, words) for name, (words, _) in _FILTERS.items()],
    }
    return render(request, "dashboard/library.html", context)


def _search(q: str, kind: str, show: str) -> QuerySet[Revision]:
    """The newest revision of each item that matches."""
    newer = Revision.objects.filter(item=OuterRef("item"), number__gt=OuterRef("number"))
    rows = revision_rows().filter(~Exists(newer)).order_by("-id")
    for word in q.split():
        named = Q(item__name__icontains=word) | Q(title__icontains=word) | Q(author__name__iexact=word)
        if _HASH_START.fullmatch(word):
            named |= Q(item__in=Revision.objects.filter(hash__startswith=word.lower()).values("item"))
        rows = rows.filter(named)
    if kind:
        rows = rows.filter(item__kind=kind)
    return rows.filter(_FILTERS[show][1]) if show in _FILTERS else rows


@page
def item(request: Visit, name: str) -> HttpResponse:
    shown = _item(name)
    revisions = page_of(request, revision_rows().filter(item=shown).order_by("-number"), size=_MAX_LISTED)
    context = {
        "item": shown,
        "page": revisions,
        "statuses": statuses(list(revisions)),
        "events": queries.history(shown)[:_MAX_LISTED],
        "dependents": queries.dependents(shown)[:_MAX_LISTED],
        "grants": shown.grants.select_related("author").order_by("author__name"),
        "others": Author.objects.exclude(pk=shown.owner_id).order_by("name"),
    }
    return render(request, "dashboard/item.html", context)


@form_on(item)
def grant(request: Visit, name: str) -> str:
    author = _chosen(request)
    authors.grant(request.principal, _item(name), author)
    return f"{author} may publish it."


@form_on(item)
def end_grant(request: Visit, name: str) -> str:
    author = _chosen(request)
    authors.end_grant(request.principal, _item(name), author)
    return f"{author} may no longer publish it."


@form_on(item)
def hand_over(request: Visit, name: str) -> str:
    author = _chosen(request)
    authors.hand_over(request.principal, _item(name), author)
    return f"{author} now owns it."


def _chosen(request: Visit) -> Author:
    author: Author = forms.read(forms.ChosenAuthor, request)["author"]
    return author


def _item(name: str) -> Item:
    return get_object_or_404(Item.objects.select_related("owner"), name=name)
