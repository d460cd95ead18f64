"""Reading offers, as several rules need to."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from registry.models import Offer


def with_revisions(offers: QuerySet[Offer]) -> QuerySet[Offer]:
    """Ready to be shown, without the gate reports, which are long."""
    return offers.select_related("revision__item", "release").defer("revision__report", "revision__evidence")


def by_item(offers: Iterable[Offer]) -> defaultdict[int, list[Offer]]:
    grouped = defaultdict(list)
    for offer in offers:
        grouped[offer.item_id].append(offer)
    return grouped


def standing(item_ids: Collection[int], channels: Collection[str]) -> QuerySet[Offer]:
    offers = Offer.objects.filter(item__in=item_ids, channel__in=channels, state__in=Offer.STANDING)
    return offers.order_by("id")


def is_backing(offer: Offer) -> bool:
    """Whether others may go on pinning its pack. A superseded offer was replaced, and not found at fault."""
    return offer.state not in (Offer.State.SCHEDULED, Offer.State.WITHDRAWN)
