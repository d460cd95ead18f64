"""Views that read a channel, release packs to it and pull them back."""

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
from registry.api.base import Paging, View, describe_operation, page_of
from registry.api.lookups import find_item, find_packs
from registry.api.shapes import Finding, Label, Shape, hash_field, names_field
from registry.policy import Action, require
from registry.releases.budget import budget_warnings
from registry.releases.guards import MAX_PACKS, known_channel
from registry.releases.internal_and_test import release_to_channel, tag_warnings
from registry.releases.limits import read_audience
from registry.releases.pull_back import pull_back_item, pull_back_tag
from registry.shop_labels import labels_by_hash


class Channel(Shape):
    channel = s.CharField(source="name")
    wanted = s.IntegerField(help_text="Rises with every change.")
    published = s.IntegerField(help_text="The value of `wanted` that the CDN has.")
    error = s.CharField(help_text="Why the publisher last failed, until it succeeds.")


class Offering(Shape):
    packs = s.ListField(child=hash_field(), max_length=MAX_PACKS)
    onDemand = s.BooleanField(default=False)
    tags = names_field("Only for testers whose app gives them one of these tags.")


class Offered(Shape):
    changed = s.ListField(child=s.CharField(), help_text="The packs that were not already current there.")
    warnings = Finding(many=True)


class PullBack(Shape):
    item = s.RegexField(f"^(?:{ITEM.pattern})$")
    reason = s.CharField(default="", allow_blank=True)
    tag = s.CharField(default=None, allow_null=True, help_text="Pull back what was released for this tag.")


class Loss(Shape):
    item = s.CharField(source="offer.revision.item.name")
    revision = s.IntegerField(source="offer.revision.number")
    hash = s.CharField(source="offer.revision.hash")
    channel = s.CharField(source="offer.channel")
    audience = s.DictField(source="offer.audience", help_text="As in an offer's `needs`. Empty for everyone.")
    fallback = s.IntegerField(
        source="fallback.number", allow_null=True, help_text="The revision that phones get now."
    )


class PulledBack(Shape):
    withdrawn = Loss(many=True)
    warnings = Finding(many=True)


class Entry(Shape):
    item = s.CharField()
    required = s.BooleanField()  # type: ignore[assignment]
    offers = s.ListField(child=s.DictField(), help_text="As in the content list.")
    titles = s.DictField(child=s.CharField(), help_text="By pack.")
    labels = s.DictField(child=Label(), help_text="What a shop shows, by pack.")
    killed = s.ListField(child=s.CharField(), help_text="Packs of these offers that are on the kill list.")


class OneChannel(View):
    @describe_operation("channel", Channel)
    def get(self, request: Request, channel: str) -> Response:
        """Whether the CDN has all that the channel should hold."""
        return Response(Channel(queries.channel(channel)).data)


class PhoneConfig(View):
    @describe_operation("phone_config", OpenApiTypes.OBJECT)
    def get(self, request: Request, channel: str) -> Response:
        """What a build of the app embeds."""
        state = queries.channel(channel)
        if state.head is None:
            hint = "Try again in a moment. If it lasts, tell the operator: the publisher is not running."
            raise findings.Failure(
                findings.Finding(rule="registry-slow", found=f"{channel} has no head yet", hint=hint)
            )
        head = state.head.payload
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
    @describe_operation("release_to_channel", Offered, body=Offering)
    def post(self, request: Request, channel: str) -> Response:
        """Release packs to internal or test, all or none."""
        if channel == "live":
            # No token may approve, so this always refuses, and says who can put a pack on live.
            require(self.principal, Action.APPROVE)
        body = self.read_json(Offering)
        packs = find_packs(body["packs"])
        audience = read_audience(tags=body["tags"])
        new_offers = release_to_channel(
            self.principal, packs, channel, on_demand=body["onDemand"], audience=audience
        )
        on_demand = packs if body["onDemand"] else []
        warnings = _stale_pin_warnings(packs) + budget_warnings(known_channel(channel), on_demand)
        if not audience.tags:
            warnings += tag_warnings(packs, known_channel(channel))
        changed = [new_offer.revision.hash for new_offer in new_offers]
        return Response(Offered({"changed": changed, "warnings": warnings}).data)


class PullBacks(View):
    @describe_operation("pull_back", PulledBack, body=PullBack)
    def post(self, request: Request, channel: str) -> Response:
        """Withdraw an item's newest release from internal or test, with what depends on it."""
        body = self.read_json(PullBack)
        item = find_item(body["item"])
        if body["tag"]:
            losses = pull_back_tag(self.principal, item, channel, body["tag"], body["reason"])
        else:
            losses = pull_back_item(self.principal, item, channel, body["reason"])
        warnings = budget_warnings(known_channel(channel))
        return Response(PulledBack({"withdrawn": losses, "warnings": warnings}).data)


class Entries(View):
    @describe_operation("channel_items", page_of(Entry), query=Paging)
    def get(self, request: Request, channel: str) -> Response:
        """The list that the channel's phones read, by item."""
        paging = self.read_query(Paging)
        limit = paging["limit"]
        # One extra entry shows whether there is a next page.
        fetched = queries.entries_after(channel, paging.get("after", ""), limit + 1)
        page = fetched[:limit]
        next_cursor = None
        if len(fetched) > limit:
            next_cursor = page[-1].item
        return Response({"results": _entries_to_json(page), "next": next_cursor})


class OneEntry(View):
    @describe_operation("channel_item", Entry)
    def get(self, request: Request, channel: str, kind: str, id: str) -> Response:
        """One item of that list. It has no offers if the channel does not hold it."""
        name = find_item(f"{kind}/{id}").name
        entry = queries.entry(channel, name)
        if entry is None:
            entry = WireEntry(item=name, required=False, offers=())
        [result] = _entries_to_json([entry])
        return Response(result)


def _stale_pin_warnings(packs: list[models.Revision]) -> list[findings.Finding]:
    """Return a warning for each item that still pins an older revision of one of these packs' items."""
    warnings = []
    for pack in packs:
        for dependent, pinned in queries.stale_pins(pack.item):
            if pinned == pack:
                continue
            found = f"{dependent} still pins {pinned}"
            hint = f"To move it, run `studio pin --update` on the document of {dependent.item}, and publish that."
            warnings.append(findings.Finding(rule="older-pin", found=found, hint=hint))
    return warnings


def _entries_to_json(entries: list[WireEntry]) -> list[dict[str, Any]]:
    """Return the JSON for list entries, adding the titles and labels of their packs, and which are killed."""
    offered_packs: set[str] = set()
    all_packs: set[str] = set()
    for entry in entries:
        offered_packs.update(listed.pack for listed in entry.offers)
        all_packs |= _packs_needed_by(entry)
    labels = labels_by_hash(offered_packs)
    titles = {pack_hash: label.title for pack_hash, label in labels.items()}
    killed = set(models.Kill.objects.filter(hash__in=all_packs).values_list("hash", flat=True))

    results = []
    for entry in entries:
        result = {"item": entry.item, **entry.to_json()}
        result["titles"] = {listed.pack: titles.get(listed.pack, "") for listed in entry.offers}
        labelled_packs = [listed.pack for listed in entry.offers if listed.pack in labels]
        result["labels"] = {pack_hash: Label(labels[pack_hash]).data for pack_hash in labelled_packs}
        result["killed"] = sorted(killed & _packs_needed_by(entry))
        results.append(result)
    return results


def _packs_needed_by(entry: WireEntry) -> set[str]:
    """Return the hashes of the packs that the entry offers, and of all the packs that those pin."""
    packs: set[str] = set()
    for listed in entry.offers:
        packs.update(listed.closure)
    return packs
