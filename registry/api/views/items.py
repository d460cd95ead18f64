"""Views for items, their revisions, their history and their grants."""

import json
from typing import Any

from django.db.models import OuterRef, Prefetch, Subquery
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.base.findings import Finding
from registry import history, models, queries
from registry.access.authors import end_grant, grant
from registry.api.base import NumberedPaging, Paging, View, describe_operation, page_of
from registry.api.lookups import find_item, not_found_error, revisions_without_reports
from registry.api.shapes import Revision, Shape, Status, with_status
from registry.errors import NotFound
from registry.shop_labels import PICTURE


class Item(Shape):
    item = s.CharField(source="name")
    owner = s.CharField(source="owner.name")
    grants = s.SerializerMethodField(help_text="The other authors who may publish it.")

    def get_grants(self, item: models.Item) -> list[str]:
        return sorted(item.grants.values_list("author__name", flat=True))


class Granting(Shape):
    author = s.CharField(max_length=64)
    granted = s.BooleanField(default=True)


class Event(Shape):
    id = s.IntegerField()
    at = s.DateTimeField()
    actor = s.CharField()
    action = s.CharField()
    summary = s.CharField()
    pack = s.CharField()
    channel = s.CharField()


class Pack(Status):
    report = s.SerializerMethodField(help_text="The registry's gate report.")
    deps = Revision(many=True)

    def get_report(self, revision: models.Revision) -> dict[str, Any]:
        return dict(json.loads(revision.report))


class Items(View):
    @describe_operation("items", page_of(Status), query=Paging)
    def get(self, request: Request) -> Response:
        """Of every item, by name: its newest revision, and those that live phones get. `limit` counts items."""
        newest = models.Revision.objects.filter(item=OuterRef("pk")).order_by("-number").values("id")[:1]
        items = models.Item.objects.annotate(newest=Subquery(newest))
        return self.paginate(items, Status, order_by="name", prepare=_newest_and_live_revisions)


class OneItem(View):
    @describe_operation("item", Item)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """Who may publish an item."""
        item = find_item(f"{kind}/{id}")
        return Response(Item(item).data)


class Revisions(View):
    @describe_operation("item_revisions", page_of(Status), query=NumberedPaging)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """Where each revision stands, newest first."""
        item = find_item(f"{kind}/{id}")
        return self.paginate(revisions_without_reports().filter(item=item), Status, prepare=with_status)


class History(View):
    @describe_operation("item_history", page_of(Event), query=NumberedPaging)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """What has happened to an item, newest first."""
        item = find_item(f"{kind}/{id}")
        return self.paginate(history.of_item(item), Event)


class Dependents(View):
    @describe_operation("item_dependents", page_of(Status), query=NumberedPaging)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """The revisions that pin some revision of this item, at any depth."""
        item = find_item(f"{kind}/{id}")
        return self.paginate(queries.dependents(item), Status, prepare=with_status)


class Grants(View):
    @describe_operation("grant", Item, body=Granting)
    def post(self, request: Request, kind: str, id: str) -> Response:
        """As an item's owner, let another author publish it, or stop them."""
        item = find_item(f"{kind}/{id}")
        body = self.read_json(Granting)
        author = models.Author.objects.filter(name=body["author"]).first()
        if author is None:
            found = f"No author is called {body['author']!r}"
            hint = "Use the name that `studio whoami` shows them."
            raise NotFound(Finding(rule="not-found", found=found, hint=hint))
        if body["granted"]:
            grant(self.principal, item, author)
        else:
            end_grant(self.principal, item, author)
        return Response(Item(item).data)


class OnePack(View):
    @describe_operation("pack", Pack)
    def get(self, request: Request, hash: str) -> Response:
        """A revision, with its gate report and what it pins."""
        deps = Prefetch("deps", revisions_without_reports())
        revision = revisions_without_reports().filter(hash=hash).prefetch_related(deps).first()
        if revision is None:
            raise not_found_error(f"pack {hash}")
        [revision] = with_status([revision])
        return Response(Pack(revision).data)


class PackPicture(View):
    @describe_operation("pack_picture", OpenApiTypes.BINARY, media_type="image/png")
    def get(self, request: Request, hash: str) -> HttpResponse:
        """A pack's picture, 320 by 180 pixels, which the registry drew. A killed pack has none."""
        pictures = models.Preview.objects.filter(revision__hash=hash, revision__kill=None, name=PICTURE)
        picture = pictures.first()
        if picture is None:
            found = f"The registry has no picture of the pack {hash}"
            hint = "Take the address from `studio catalog`. A new pack is drawn shortly after its upload."
            raise NotFound(Finding(rule="not-found", found=found, hint=hint))
        response = HttpResponse(bytes(picture.data), content_type=picture.media_type)
        response["Content-Security-Policy"] = "default-src 'none'; sandbox"
        return response


def _newest_and_live_revisions(items: list[Any]) -> list[models.Revision]:
    """Return each item's newest revision and those that live phones get, ready for `Status`.

    Each item is annotated with `newest`, the id of its newest revision.
    """
    live_offers = models.Offer.objects.filter(channel="live", item__in=items).order_by("id")
    newest_full = {}
    for offer in live_offers.filter(state=models.Offer.State.FULL, limited=False):
        newest_full[offer.item_id, offer.api] = offer.revision_id

    revision_ids = {item.newest for item in items}
    revision_ids.update(newest_full.values())
    revision_ids.update(live_offers.filter(state__in=models.Offer.OPEN).values_list("revision", flat=True))
    limited_offers = live_offers.filter(state=models.Offer.State.FULL, limited=True)
    revision_ids.update(limited_offers.values_list("revision", flat=True))
    rows = revisions_without_reports().filter(id__in=revision_ids).order_by("item__name", "-number")
    return with_status(list(rows))
