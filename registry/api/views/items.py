import json
from typing import Any

from django.db.models import OuterRef, Subquery
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.base.findings import Finding
from registry import models, queries
from registry.access.authors import end_grant, grant
from registry.api.base import NumberedPaging, Paging, View, page_of, route
from registry.api.lookups import absent, item_named, revisions
from registry.api.shapes import Revision, Shape, Status, with_status
from registry.errors import NotFound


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
    @route("items", page_of(Status), query=Paging)
    def get(self, request: Request) -> Response:
        """Of every item, by name: its newest revision, and those that live phones get. `limit` counts items."""
        newest = models.Revision.objects.filter(item=OuterRef("pk")).order_by("-number").values("id")[:1]

        def as_revisions(items: list[Any]) -> list[models.Revision]:
            live = models.Offer.objects.filter(channel="live", item__in=items).order_by("id")
            newest_full = {
                (o.item_id, o.api): o.revision_id for o in live.filter(state=models.Offer.State.FULL)
            }
            rolling = live.filter(state__in=models.Offer.OPEN).values_list("revision", flat=True)
            ids = {*(item.newest for item in items), *newest_full.values(), *rolling}
            return with_status(list(revisions().filter(id__in=ids).order_by("item__name", "-number")))

        return self.page(
            models.Item.objects.annotate(newest=Subquery(newest)), Status, by="name", prepare=as_revisions
        )


class OneItem(View):
    @route("item", Item)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """Who may publish an item."""
        return Response(Item(item_named(f"{kind}/{id}")).data)


class Revisions(View):
    @route("item_revisions", page_of(Status), query=NumberedPaging)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """Where each revision stands, newest first."""
        return self.page(revisions().filter(item=item_named(f"{kind}/{id}")), Status, prepare=with_status)


class History(View):
    @route("item_history", page_of(Event), query=NumberedPaging)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """What has happened to an item, newest first."""
        return self.page(queries.history(item_named(f"{kind}/{id}")), Event)


class Dependents(View):
    @route("item_dependents", page_of(Status), query=NumberedPaging)
    def get(self, request: Request, kind: str, id: str) -> Response:
        """The revisions that pin some revision of this item, at any depth."""
        return self.page(queries.dependents(item_named(f"{kind}/{id}")), Status, prepare=with_status)


class Grants(View):
    @route("grant", Item, takes=Granting)
    def post(self, request: Request, kind: str, id: str) -> Response:
        """As an item's owner, let another author publish it, or stop them."""
        item, sent = item_named(f"{kind}/{id}"), self.sent(Granting)
        author = models.Author.objects.filter(name=sent["author"]).first()
        if author is None:
            hint = "Use the name that `studio whoami` shows them."
            raise NotFound(
                Finding(rule="not-found", found=f"No author is called {sent['author']!r}", hint=hint)
            )
        (grant if sent["granted"] else end_grant)(self.principal, item, author)
        return Response(Item(item).data)


class OnePack(View):
    @route("pack", Pack)
    def get(self, request: Request, hash: str) -> Response:
        """A revision, with its gate report and what it pins."""
        revision = revisions().filter(hash=hash).prefetch_related("deps__item").first()
        if revision is None:
            raise absent(f"pack {hash}")
        return Response(Pack(with_status([revision])[0]).data)
