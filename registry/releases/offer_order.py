"""Decides which of an item's offers a channel's list holds, and in what order. Nothing here does I/O.

1. Each channel contributes, for each `api`, its open rollout and its last two full offers.
2. A list holds its own channel's contribution and those of the channels that it includes.
3. Offers are ordered by `api`, highest first, and then by release, newest first.
4. An offer is left out if the same pack comes before it with at least its share.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from packs.wire.channels import INCLUDED_CHANNELS, Channel
from packs.wire.offers import BUCKETS

# The current pack, and one to fall back on when it is killed or fails to load.
FULL_OFFERS_KEPT = 2


class Standing(Protocol):
    """An offer that has started and not ended. Ids rise in the order of release."""

    id: int
    channel: str
    revision_id: int
    api: int
    share: int
    required: bool
    tested: int


T = TypeVar("T", bound=Standing)


def listed_offers(channel: Channel, offers: Iterable[T]) -> list[T]:
    """Return the offers that the channel's list holds, in order. `offers` are one item's, on any channels."""
    groups: dict[tuple[str, int], list[T]] = defaultdict(list)
    for offer in sorted(offers, key=lambda offer: offer.id):
        if offer.channel in INCLUDED_CHANNELS[channel]:
            groups[offer.channel, offer.api].append(offer)

    ranks = {}
    contributed = []
    for group in groups.values():
        ranks.update(_rank_by_offer_id(group))
        contributed.extend(_contribution(group))

    def sort_key(offer: T) -> tuple[int, int, bool, int]:
        """Return a key that is larger for an offer that comes earlier in the list."""
        # A live offer has the same rank as the test offer that it was approved from, and comes after it.
        is_for_testers = offer.channel != "live"
        return offer.api, ranks[offer.id], is_for_testers, offer.id

    contributed.sort(key=sort_key, reverse=True)
    return _drop_repeated_packs(contributed)


def is_required(offers: Sequence[Standing]) -> bool:
    """Return whether an item is required, given its listed offers.

    The flag is for the whole item, so a rollout changes it only when it has reached everyone.
    """
    for offer in offers:
        if offer.share == BUCKETS:
            return offer.required
    return offers[0].required


def find_offer_for_everyone(offers: Iterable[T], api: int) -> T | None:
    """Return the listed offer that an app of this `api` takes when it is in no rollout, or None."""
    for offer in offers:
        if offer.api <= api and offer.share == BUCKETS:
            return offer
    return None


def _contribution(oldest_first: list[T]) -> list[T]:
    """Return the open rollout and the last two full offers, out of one channel's offers for one api."""
    rollouts = [offer for offer in oldest_first if offer.share < BUCKETS]
    full_by_revision: dict[int, T] = {}
    for offer in reversed(oldest_first):
        if offer.share == BUCKETS and len(full_by_revision) < FULL_OFFERS_KEPT:
            full_by_revision.setdefault(offer.revision_id, offer)
    return rollouts + list(full_by_revision.values())


def _rank_by_offer_id(oldest_first: list[T]) -> dict[int, int]:
    """Return a rank for each of one channel's offers for one api. A higher rank counts as a newer release.

    A live offer ranks by when it was on test, so approving an old pack does not downgrade the testers. It never
    ranks below an earlier live offer, which keeps the live offers in their own order.
    """
    ranks = {}
    rank = 0
    for offer in oldest_first:
        if offer.channel == "live":
            rank = max(rank, offer.tested)
        else:
            rank = offer.id
        ranks[offer.id] = rank
    return ranks


def _drop_repeated_packs(offers: list[T]) -> list[T]:
    """Return the offers without those whose pack comes earlier in the list with at least the same share."""
    widest_share: dict[int, int] = {}
    kept = []
    for offer in offers:
        if offer.share > widest_share.get(offer.revision_id, -1):
            widest_share[offer.revision_id] = offer.share
            kept.append(offer)
    return kept
