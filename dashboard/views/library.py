"""The library, which lists every item, and each item's own page."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.expressions import Combinable
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard import facts, forms
from dashboard.decorators import SignedInRequest, form_on, page
from dashboard.list_rows import revision_rows
from dashboard.paging import requested_page, side_page
from dashboard.search import matching
from packs.engine.kinds import KINDS
from registry import history, queries
from registry.access import authors
from registry.models import Author, Item, Kill, Member, Offer, Release, Revision
from registry.releases.revision_status import statuses

_MAX_LISTED = 20


class _Filter(NamedTuple):
    """One choice of the library's "show" menu."""

    label: str
    condition: Combinable


# These subqueries look at all the revisions of a row's item, not only at the row's own revision.
_LIVE_OFFERS = Offer.objects.filter(item=OuterRef("item"), channel="live")
_WAITING_MEMBERS = Member.objects.filter(
    revision__item=OuterRef("item"), release__state=Release.State.WAITING
)
_KILLS = Kill.objects.filter(revision__item=OuterRef("item"))
_IS_ON_LIVE = Exists(_LIVE_OFFERS.filter(state__in=Offer.STANDING))
_FILTERS = {
    "live": _Filter("On live", _IS_ON_LIVE),
    "rolling": _Filter("Rolling out or held", Exists(_LIVE_OFFERS.filter(state__in=Offer.ROLLOUT))),
    "waiting": _Filter("Waiting for review", Exists(_WAITING_MEMBERS)),
    "not-live": _Filter("Not on live", ~_IS_ON_LIVE),
    "killed": _Filter("Has a killed pack", Exists(_KILLS)),
}


@page
def library(request: SignedInRequest) -> HttpResponse:
    """List the items that match the search, each with the revision that is live for everyone."""
    search = forms.read(forms.Search, request)
    rows = _search_items(search["q"], kind=search["kind"], filter_name=search["show"])
    full_offers = _LIVE_OFFERS.filter(state=Offer.State.FULL, limited=False).order_by("-api", "-id")
    rows = rows.annotate(
        live_number=Subquery(full_offers.values("revision__number")[:1]),
        live_title=Subquery(full_offers.values("revision__title")[:1]),
    )
    revisions = requested_page(request, rows)
    context = {
        "page": revisions,
        "statuses": statuses(list(revisions)),
        "kinds": list(KINDS),
        "filters": _FILTERS,
    }
    return render(request, "dashboard/library.html", context)


def _search_items(query: str, *, kind: str, filter_name: str) -> QuerySet[Revision]:
    """Return the newest revision of each item that matches every word of the query, the kind and the filter."""
    newer_revisions = Revision.objects.filter(item=OuterRef("item"), number__gt=OuterRef("number"))
    rows = revision_rows().filter(~Exists(newer_revisions)).order_by("-id")
    rows = matching(rows, query)
    if kind:
        rows = rows.filter(item__kind=kind)
    if filter_name in _FILTERS:
        rows = rows.filter(_FILTERS[filter_name].condition)
    return rows


@page
def item_page(request: SignedInRequest, name: str) -> HttpResponse:
    """Show an item's revisions, its history, what depends on it, and who may publish it."""
    item = _get_item(name)
    rows = revision_rows().filter(item=item).order_by("-number")
    revisions = requested_page(request, rows, size=_MAX_LISTED)
    context = {
        "item": item,
        "page": revisions,
        "statuses": statuses(list(revisions)),
        "history": side_page(request, history.of_item(item), "history"),
        "dependents": side_page(request, queries.dependents(item), "dependents"),
        "who_may_publish": authors.publishers(item),
        "publishers": facts.of_publishers(item),
        "others": Author.objects.exclude(pk=item.owner_id).order_by("name"),
    }
    return render(request, "dashboard/item.html", context)


def _publisher_facts(request: HttpRequest, name: str) -> list[str]:
    return facts.of_publishers(_get_item(name))


@form_on(item_page, shows=_publisher_facts)
def grant(request: SignedInRequest, name: str) -> str:
    """Let another author publish the item."""
    author = _read_chosen_author(request)
    authors.grant(request.principal, _get_item(name), author)
    return f"{author} may publish it."


@form_on(item_page, shows=_publisher_facts)
def end_grant(request: SignedInRequest, name: str) -> str:
    """Take away an author's permission to publish the item."""
    author = _read_chosen_author(request)
    item = _get_item(name)
    authors.end_grant(request.principal, item, author)
    if author == item.owner:
        return f"{author} owns it, and needs no grant. To stop them, make another author the owner."
    return f"{author} may no longer publish it."


@form_on(item_page, shows=_publisher_facts)
def hand_over(request: SignedInRequest, name: str) -> str:
    """Make another author the item's owner."""
    author = _read_chosen_author(request)
    authors.hand_over(request.principal, _get_item(name), author)
    return f"{author} now owns it."


def _read_chosen_author(request: SignedInRequest) -> Author:
    """Return the author that the posted form names."""
    author: Author = forms.read(forms.ChosenAuthor, request)["author"]
    return author


def _get_item(name: str) -> Item:
    """Return the item of this name, or raise `Http404`."""
    return get_object_or_404(Item.objects.select_related("owner"), name=name)
