from typing import Any

from django.conf import settings
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.base import findings
from packs.names import ITEM
from packs.wire.config import Config
from packs.wire.offers import Entry as WireEntry
from registry import models, queries
from registry.api.base import Paging, View, page_of, route
from registry.api.lookups import item_named, packs_named
from registry.api.shapes import Finding, Shape, hash_field
from registry.policy import Action, require
from registry.releases.guards import MAX_PACKS
from registry.releases.internal_and_test import offer
from registry.releases.pull_back import pull_back_item


class Channel(Shape):
    channel = s.CharField(source="name")
    wanted = s.IntegerField(help_text="Rises with every change.")
    published = s.IntegerField(help_text="The value of `wanted` that the CDN has.")
    error = s.CharField(help_text="Why the publisher last failed, until it succeeds.")


class Offering(Shape):
    packs = s.ListField(child=hash_field(), max_length=MAX_PACKS)
    onDemand = s.BooleanField(default=False)


class Offered(Shape):
    changed = s.ListField(child=s.CharField(), help_text="The packs that were not already current there.")
    warnings = Finding(many=True)


class PullBack(Shape):
    item = s.RegexField(f"^(?:{ITEM.pattern})$")
    reason = s.CharField(default="", allow_blank=True)


class Loss(Shape):
    item = s.CharField(source="offer.revision.item.name")
    revision = s.IntegerField(source="offer.revision.number")
    hash = s.CharField(source="offer.revision.hash")
    channel = s.CharField(source="offer.channel")
    fallback = s.IntegerField(
        source="fallback.number", allow_null=True, help_text="The revision that phones get now."
    )


class PulledBack(Shape):
    withdrawn = Loss(many=True)


class Entry(Shape):
    item = s.CharField()
    required = s.BooleanField()  # type: ignore[assignment]
    offers = s.ListField(child=s.DictField(), help_text="As in the content list.")
    titles = s.DictField(child=s.CharField(), help_text="By pack.")
    killed = s.ListField(child=s.CharField(), help_text="Packs of these offers that are on the kill list.")


class OneChannel(View):
    @route("channel", Channel)
    def get(self, request: Request, channel: str) -> Response:
        """Whether the CDN has all that the channel should hold."""
        return Response(Channel(queries.channel(channel)).data)


class PhoneConfig(View):
    @route("phone_config", OpenApiTypes.OBJECT)
    def get(self, request: Request, channel: str) -> Response:
        """What a build of the app embeds."""
        state = queries.channel(channel)
        if state.head is None:
            hint = "Try again in a moment. If it lasts, tell the operator: the publisher is not running."
            raise findings.Failure(
                findings.Finding(rule="registry-slow", found=f"{channel} has no head yet", hint=hint)
            )
        head = state.head.says
        config = Config(
            cdn=settings.PACKHOUSE_CDN_URL,
            channel=state.wire_name,
            head=state.head_name,
            root=bytes(models.Root.objects.get(number=head.root).data),
            floor=(head.root, head.seq),
            reports=settings.PACKHOUSE_URL + reverse("api:reports"),
        )
        return Response(config.to_json())


class Offers(View):
    @route("release_to_channel", Offered, takes=Offering)
    def post(self, request: Request, channel: str) -> Response:
        """Release packs to internal or test, all or none."""
        if channel == "live":
            require(self.principal, Action.APPROVE)
        sent = self.sent(Offering)
        packs = packs_named(sent["packs"])
        made = offer(self.principal, packs, channel, on_demand=sent["onDemand"])
        warnings = [
            findings.Finding(
                rule="older-pin",
                found=f"{dependent} still pins {pinned}",
                hint=f"To move it, run `studio pin --update` on the document of {dependent.item}, and publish that.",
            )
            for pack in packs
            for dependent, pinned in queries.stale_pins(pack.item)
            if pinned != pack
        ]
        return Response(
            Offered({"changed": [each.revision.hash for each in made], "warnings": warnings}).data
        )


class PullBacks(View):
    @route("pull_back", PulledBack, takes=PullBack)
    def post(self, request: Request, channel: str) -> Response:
        """Withdraw an item's newest release from internal or test, with what depends on it."""
        sent = self.sent(PullBack)
        going = pull_back_item(self.principal, item_named(sent["item"]), channel, sent["reason"])
        return Response(PulledBack({"withdrawn": going}).data)


class Entries(View):
    @route("channel_items", page_of(Entry), query=Paging)
    def get(self, request: Request, channel: str) -> Response:
        """The list that the channel's phones read, by item."""
        asked = self.asked(Paging)
        rest = queries.entries_after(channel, asked.get("after", ""), asked["limit"] + 1)
        shown = rest[: asked["limit"]]
        return Response(
            {"results": _described(shown), "next": shown[-1].item if len(rest) > len(shown) else None}
        )


class OneEntry(View):
    @route("channel_item", Entry)
    def get(self, request: Request, channel: str, kind: str, id: str) -> Response:
        """One item of that list. It has no offers if the channel does not hold it."""
        name = item_named(f"{kind}/{id}").name
        entry = queries.entry(channel, name) or WireEntry(item=name, required=False, offers=())
        return Response(_described([entry])[0])


def _described(entries: list[WireEntry]) -> list[dict[str, Any]]:
    packs = {pack for entry in entries for each in entry.offers for pack in each.closure}
    titles = dict(models.Revision.objects.filter(hash__in=packs).values_list("hash", "title"))
    killed = set(models.Kill.objects.filter(hash__in=packs).values_list("hash", flat=True))
    return [
        {
            "item": entry.item,
            **entry.to_json(),
            "titles": {each.pack: titles.get(each.pack, "") for each in entry.offers},
            "killed": sorted(killed & {pack for each in entry.offers for pack in each.closure}),
        }
        for entry in entries
    ]
