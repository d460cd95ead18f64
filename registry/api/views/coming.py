"""The view that tells a shop what is approved for live and has not started."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.wire.offers import BUCKETS
from packs.wire.pack import for_platform
from registry import models, shop_labels
from registry.access.profiles import current_profile
from registry.api.base import NumberedPaging, View, describe_operation, page_of
from registry.api.lookups import revisions_without_reports
from registry.api.shapes import Label, Shape
from registry.releases.forecast import Forecast
from registry.releases.offers import with_revisions


class Coming(Shape):
    item = s.CharField(source="offer.revision.item.name")
    revision = s.IntegerField(source="offer.revision.number")
    hash = s.CharField(source="offer.revision.hash")
    label = Label()  # type: ignore[assignment]
    release = s.IntegerField(source="offer.release_id")
    required = s.BooleanField(source="offer.required")  # type: ignore[assignment]
    api = s.IntegerField(source="offer.api")
    audience = s.DictField(source="offer.audience", help_text="As in an offer's `needs`. Empty for everyone.")
    download = s.DictField(
        child=s.IntegerField(), help_text="Bytes with its pins, on each platform that has it."
    )
    starts = s.DateTimeField()
    share = s.IntegerField(help_text="Of 10,000, at the start.")
    reachesAll = s.DateTimeField(
        source="reaches_all",
        allow_null=True,
        help_text="The earliest time at which its whole audience has it.",
    )
    until = s.DateTimeField(source="offer.until", allow_null=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class _ComingOffer:
    """What `Coming` reads."""

    offer: models.Offer
    label: shop_labels.Label
    download: dict[str, int]
    starts: datetime
    share: int
    reaches_all: datetime | None


class ComingOffers(View):
    @describe_operation("coming", page_of(Coming), query=NumberedPaging)
    def get(self, request: Request) -> Response:
        """The packs that are approved for live and start later, in the order of approval."""
        scheduled = models.Offer.objects.filter(channel="live", state=models.Offer.State.SCHEDULED)
        pins = Prefetch("revision__closure", revisions_without_reports())
        rows = with_revisions(scheduled).prefetch_related(pins)
        return self.paginate(rows, Coming, order_by="id", prepare=_describe)


def _describe(offers: list[models.Offer]) -> list[_ComingOffer]:
    """Return the offers that will start. One is left out if a fix or its own end will come first."""
    forecast = Forecast()
    labels = shop_labels.labels_by_hash([offer.revision.hash for offer in offers])
    platforms = current_profile().platforms
    coming = []
    for offer in offers:
        changes = forecast.changes_of(offer)
        if not changes or changes[0].action != "starts":
            continue
        times_at_all = [change.at for change in changes if change.share == BUCKETS]
        each = _ComingOffer(
            offer=offer,
            label=labels[offer.revision.hash],
            download=_download_by_platform(offer.revision, platforms),
            starts=changes[0].at,
            share=changes[0].share,
            reaches_all=min(times_at_all, default=None),
        )
        coming.append(each)
    return coming


def _download_by_platform(revision: models.Revision, platforms: Iterable[str]) -> dict[str, int]:
    """Return the bytes of a pack and its pins, on each platform for which they all have their files."""
    packs = [revision, *revision.closure.all()]
    download = {}
    for platform in platforms:
        sizes = [for_platform(pack.platform_bytes, platform) for pack in packs]
        if None not in sizes:
            download[platform] = sum(size or 0 for size in sizes)
    return download
