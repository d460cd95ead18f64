"""Tells the publisher that something has changed, by raising counters in the rule's own transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.utils import timezone

from packs.wire.channels import CHANNELS, INCLUDED_CHANNELS
from registry.jobs import Job, nudge
from registry.models import Channel, Offer, Slot


def request_list_update(channel: str, item_ids: Collection[int]) -> int:
    """Mark these items as out of date in each list that holds this channel's offers.

    Return the channel's new `wanted`. The change is on the CDN once its `published` has reached that value.
    """
    wanted: dict[str, int] = {}
    for name in CHANNELS:
        if channel in INCLUDED_CHANNELS[name]:
            wanted[name] = _request_channel_update(name, item_ids)
    return wanted[channel]


def request_live_update(offers: QuerySet[Offer]) -> int:
    """Mark the items of these live offers as out of date, and return the new `wanted` of live."""
    return request_list_update("live", list(offers.values_list("item", flat=True)))


def request_list_updates(channels_and_item_ids: Iterable[tuple[str, int]]) -> None:
    """Mark each item as out of date in the lists that hold the offers of the channel beside it."""
    item_ids_by_channel = defaultdict(set)
    for channel, item_id in channels_and_item_ids:
        item_ids_by_channel[channel].add(item_id)
    for channel in sorted(item_ids_by_channel):
        request_list_update(channel, item_ids_by_channel[channel])


def request_new_heads() -> None:
    """Ask for a new head on every channel, after a change to the kill list or the formulas switch."""
    for name in CHANNELS:
        _request_channel_update(name, ())


def _request_channel_update(name: str, item_ids: Collection[int]) -> int:
    """Ask for a new head on one channel, and mark these items in its list as out of date. Return its `wanted`."""
    channel = Channel.named(name)
    channel.wanted += 1
    if channel.behind_since is None:
        channel.behind_since = timezone.now()
    channel.save(update_fields=["wanted", "behind_since"])
    slots = [Slot(channel=name, item_id=item_id, wanted=channel.wanted) for item_id in set(item_ids)]
    Slot.objects.bulk_create(
        slots,
        update_conflicts=True,
        unique_fields=["channel", "item"],
        update_fields=["wanted"],
    )
    nudge(Job.PUBLISH)
    return channel.wanted
