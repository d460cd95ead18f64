"""How a rule tells the publisher of its change: by raising counters, in the rule's own transaction."""

from collections.abc import Collection

from django.utils import timezone

from packs.wire.channels import CHANNELS, INCLUDES
from registry.jobs import Job, nudge
from registry.models import Channel, Slot


def change_offers(channel: str, item_ids: Collection[int]) -> int:
    """Mark these items out of date in each list that holds this channel's offers. Returns its `wanted`."""
    wanted: dict[str, int] = {
        name: change_list(name, item_ids) for name in CHANNELS if channel in INCLUDES[name]
    }
    return wanted[channel]


def change_heads() -> None:
    """For what every head says apart from its list: the kills and the formulas switch."""
    for name in CHANNELS:
        change_list(name, ())


def change_list(name: str, item_ids: Collection[int]) -> int:
    channel = Channel.named(name)
    channel.wanted += 1
    channel.behind_since = channel.behind_since or timezone.now()
    channel.save(update_fields=["wanted", "behind_since"])
    Slot.objects.bulk_create(
        [Slot(channel=name, item_id=item_id, wanted=channel.wanted) for item_id in set(item_ids)],
        update_conflicts=True,
        unique_fields=["channel", "item"],
        update_fields=["wanted"],
    )
    nudge(Job.PUBLISH)
    return channel.wanted
