"""Decides which of an item's offers a channel's list holds, and in what order. Nothing here does I/O.

1. Each channel contributes, for each `api`, its open rollout and its last two full offers.
2. A list holds its own channel's contribution and those of the channels that it includes.
3. Ordinary offers are ordered by `api`, highest first, and then by release, newest first.
4. An ordinary offer is left out if the same pack comes before it with at least its share.
5. Limited offers come before ordinary ones, newest release first. Rule 1 counts them apart, for each audience.
6. Testers keep an ordinary offer of their own ahead of live's limited ones, unless it was on test before those.
7. Preloads come first. No phone plays one, so they hide nothing.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, Protocol, TypeVar

from packs.wire.channels import INCLUDED_CHANNELS, Channel
from packs.wire.offers import BUCKETS

# The current pack, and one to fall back on when it is killed or fails to load.
FULL_OFFERS_KEPT = 2


class Standing(Protocol):
    """An offer that has not ended, and has started or is a preload. Ids rise in the order of release."""

    id: int
    channel: str
    revision_id: int
    api: int
    share: int
    required: bool
    tested: int
    release_id: int | None
    limited: bool
    audience: Any
    preload_start: datetime | None


T = TypeVar("T", bound=Standing)


def listed_offers(channel: Channel, offers: Iterable[T]) -> list[T]:
    """Return the offers that the channel's list holds, in order. `offers` are one item's, on any channels."""
    preloads = []
    limited = []
    ordinary = []
    for offer in sorted(offers, key=lambda offer: offer.id):
        if offer.channel not in INCLUDED_CHANNELS[channel]:
            continue
        if offer.preload_start:
            preloads.append(offer)
        elif offer.limited:
            limited.append(offer)
        else:
            ordinary.append(offer)
    listed = _order_ordinary(ordinary)
    if limited:
        listed = _lay_over(listed, _order_limited(limited))
    return _newest_release_first(preloads) + listed


def is_ordinary(offer: Standing) -> bool:
    """Return whether the offer is neither limited nor a preload."""
    return not offer.limited and offer.preload_start is None


def is_required(offers: Sequence[Standing]) -> bool:
    """Return whether an item is required, given its listed offers.

    The flag is for the whole item, so a rollout changes it only when it has reached everyone. A limited offer
    or a preload sets it only for an item that has no ordinary offer.
    """
    started = [offer for offer in offers if offer.preload_start is None]
    ordinary = [offer for offer in started if not offer.limited]
    deciding = ordinary or started or offers
    for offer in deciding:
        if offer.share == BUCKETS:
            return offer.required
    return deciding[0].required


def find_offer_for_everyone(offers: Iterable[T], api: int) -> T | None:
    """Return the listed offer that an app of this `api` takes outside any rollout or limited release, or None."""
    for offer in offers:
        if offer.api <= api and offer.share == BUCKETS and is_ordinary(offer):
            return offer
    return None


def _order_limited(oldest_first: list[T]) -> list[T]:
    """Return those of an item's limited offers that a list holds, in order."""
    groups: dict[tuple[str, int, str], list[T]] = defaultdict(list)
    for offer in oldest_first:
        groups[offer.channel, offer.api, json.dumps(offer.audience, sort_keys=True)].append(offer)
    contributed = []
    for group in groups.values():
        contributed.extend(_contribution(group))
    return _newest_release_first(contributed)


def _newest_release_first(offers: list[T]) -> list[T]:
    """Return the offers by release, newest first. Those of one release are ordered by `api`, highest first."""
    newest_id_by_release: dict[int, int] = {}
    for offer in sorted(offers, key=lambda offer: offer.id):
        if offer.release_id:
            newest_id_by_release[offer.release_id] = offer.id

    def sort_key(offer: T) -> tuple[int, int]:
        if offer.release_id:
            return newest_id_by_release[offer.release_id], offer.api
        return offer.id, offer.api

    return sorted(offers, key=sort_key, reverse=True)


def _lay_over(ordinary: list[T], limited: list[T]) -> list[T]:
    """Put the limited offers into the ordered ordinary ones.

    Live's limited offers must not hide from testers what was released to them since, such as the event's own fix.
    """
    for_some_testers = [offer for offer in limited if offer.channel != "live"]
    on_live = [offer for offer in limited if offer.channel == "live"]
    last_tested = max((offer.tested for offer in on_live), default=0)
    tested_since = list(takewhile(lambda offer: offer.channel != "live" and offer.id > last_tested, ordinary))
    return for_some_testers + tested_since + on_live + ordinary[len(tested_since) :]


def _order_ordinary(oldest_first: list[T]) -> list[T]:
    """Return those of an item's ordinary offers that a list holds, in order."""
    groups: dict[tuple[str, int], list[T]] = defaultdict(list)
    for offer in oldest_first:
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
