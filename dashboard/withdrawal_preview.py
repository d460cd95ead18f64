"""What a pull-back, kill or list rollback would take away, arranged for the person who must decide."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from packs.wire.channels import CHANNELS
from registry.models import Offer, Revision
from registry.releases.cascade import Loss


@dataclass(frozen=True, slots=True, kw_only=True)
class Consequence:
    """One line of the preview: a revision that would stop being offered."""

    revision: Revision
    # False if the person did not name it, and it goes only because something else does.
    asked: bool
    # False if its release is still scheduled.
    started: bool
    # What phones would get in its place.
    fallback: Revision | None
    # Whether it is a preload, which phones may already have fetched.
    is_preload: bool
    # Whether some phones would get a limited release of the item, and not the fallback.
    keeps_limited: bool
    # All the channels on which the same thing happens, live first.
    channels: tuple[str, ...] = ()


def list_consequences(losses: Iterable[Loss]) -> list[Consequence]:
    """Merge the losses that differ only in their channel, and sort them for the page.

    Those that nobody asked for come first, because they are the surprise. Within that order, live comes first.
    """
    channels_by_consequence: dict[Consequence, set[str]] = defaultdict(set)
    for loss in losses:
        # No phone is offered a pack that was superseded or has ended, so no phone loses it.
        if loss.offer.state in Offer.RETIRED:
            continue
        consequence = Consequence(
            revision=loss.offer.revision,
            asked=loss.asked,
            started=loss.offer.state != Offer.State.SCHEDULED,
            fallback=loss.fallback,
            is_preload=loss.offer.preload_start is not None,
            keeps_limited=loss.keeps_limited,
        )
        channels_by_consequence[consequence].add(loss.offer.channel)

    consequences = []
    for consequence, channels in channels_by_consequence.items():
        live_first = tuple(name for name in reversed(CHANNELS) if name in channels)
        consequences.append(replace(consequence, channels=live_first))
    consequences.sort(key=lambda consequence: (consequence.asked, "live" not in consequence.channels))
    return consequences
