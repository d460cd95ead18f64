"""Helpers for reading offers, which several rules share."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from registry.models import Offer


def with_revisions(offers: QuerySet[Offer]) -> QuerySet[Offer]:
    """Return the offers with their revisions, items and releases loaded, but not the long gate reports."""
    return offers.select_related("revision__item", "release").defer("revision__report", "revision__evidence")


def group_by_item(offers: Iterable[Offer]) -> defaultdict[int, list[Offer]]:
    """Group the offers by item id, keeping their order."""
    grouped = defaultdict(list)
    for offer in offers:
        grouped[offer.item_id].append(offer)
    return grouped


def standing_offers(item_ids: Collection[int], channels: Collection[str]) -> QuerySet[Offer]:
    """Return these items' offers on these channels that have started and not ended, oldest first."""
    offers = Offer.objects.filter(item__in=item_ids, channel__in=channels, state__in=Offer.STANDING)
    return offers.order_by("id")


def allows_pinning(offer: Offer) -> bool:
    """Return whether this offer lets packs on internal and test go on pinning its pack.

    An offer that was superseded or has ended does: nobody found a fault in it.
    """
    return offer.state not in (Offer.State.SCHEDULED, Offer.State.WITHDRAWN)
