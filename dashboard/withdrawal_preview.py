"""What a pull-back, kill or list rollback would take away, arranged for the person who must decide."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from packs.wire.channels import CHANNELS
from registry.models import Offer, Revision
from registry.releases.cascade import Loss


@dataclass(frozen=True, slots=True, kw_only=True)
class Consequence:
    revision: Revision
    asked: bool
    started: bool
    fallback: Revision | None
    # All those on which the same happens, live first.
    channels: tuple[str, ...] = ()


def consequences(losses: Iterable[Loss]) -> list[Consequence]:
    """Those that nobody asked for come first, since they are the surprise; then what players lose."""
    channels: dict[Consequence, set[str]] = defaultdict(set)
    for loss in losses:
        # No phone is offered a superseded pack, so none loses it.
        if loss.offer.state != Offer.State.SUPERSEDED:
            started = loss.offer.state != Offer.State.SCHEDULED
            each = Consequence(
                revision=loss.offer.revision, asked=loss.asked, started=started, fallback=loss.fallback
            )
            channels[each].add(loss.offer.channel)
    found = (
        replace(each, channels=tuple(name for name in reversed(CHANNELS) if name in names))
        for each, names in channels.items()
    )
    return sorted(found, key=lambda each: (each.asked, "live" not in each.channels))
