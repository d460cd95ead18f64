"""Which of an item's offers a channel's list holds, and in what order. Nothing here does I/O.

1. Each channel contributes, for each `api`, its open rollout and its last two full offers.
2. A list holds its own channel's contribution and those of the channels that it includes.
3. Offers are ordered by `api`, highest first, and then by release, newest first.
4. An offer is left out if the same pack stands before it with at least its share.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from packs.wire.channels import INCLUDES, Channel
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


def listed(channel: Channel, offers: Iterable[T]) -> list[T]:
    """`offers` are one item's, on any channels."""
    groups: dict[tuple[str, int], list[T]] = defaultdict(list)
    for offer in sorted(offers, key=lambda offer: offer.id):
        if offer.channel in INCLUDES[channel]:
            groups[offer.channel, offer.api].append(offer)
    places = {id: place for group in groups.values() for id, place in _places(group).items()}
    kept = [offer for group in groups.values() for offer in _contribution(group)]
    kept.sort(key=lambda o: (o.api, places[o.id], o.channel != "live", o.id), reverse=True)
    widest: dict[int, int] = {}
    result = []
    for offer in kept:
        if offer.share > widest.get(offer.revision_id, -1):
            widest[offer.revision_id] = offer.share
            result.append(offer)
    return result


def is_required(offers: Sequence[Standing]) -> bool:
    """The flag is the whole item's, so a rollout changes it only when it has reached everyone."""
    return next((offer for offer in offers if offer.share == BUCKETS), offers[0]).required


def for_everyone(offers: Iterable[T], api: int) -> T | None:
    """Of listed offers, the one that an app of this `api` takes when it is in no rollout."""
    return next((offer for offer in offers if offer.api <= api and offer.share == BUCKETS), None)


def _contribution(oldest_first: list[T]) -> list[T]:
    full: dict[int, T] = {}
    for offer in reversed(oldest_first):
        if offer.share == BUCKETS and len(full) < FULL_OFFERS_KEPT:
            full.setdefault(offer.revision_id, offer)
    return [offer for offer in oldest_first if offer.share < BUCKETS] + list(full.values())


def _places(oldest_first: list[T]) -> dict[int, int]:
    """A live offer ranks by when it was on test, so approving an old pack does not downgrade the testers.

    It never ranks below an earlier live offer, which keeps the live offers in their own order.
    """
    places = {}
    place = 0
    for offer in oldest_first:
        place = max(place, offer.tested) if offer.channel == "live" else offer.id
        places[offer.id] = place
    return places
