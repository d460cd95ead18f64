"""What a pull-back, kill or list rollback would take away, arranged for the person who must decide."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from registry.models import Revision
from registry.releases.cascade import Loss


@dataclass(frozen=True, slots=True, kw_only=True)
class Consequence:
    revision: Revision
    channels: Sequence[str]
    asked: bool
    fallback: Revision | None


def consequences(losses: Iterable[Loss]) -> list[Consequence]:
    """Those that nobody asked for come first, since they are the surprise; then what players lose."""
    channels: dict[tuple[Revision, bool, Revision | None], set[str]] = defaultdict(set)
    for loss in losses:
        channels[loss.offer.revision, loss.asked, loss.fallback].add(loss.offer.channel)
    found = [
        Consequence(
            revision=revision, asked=asked, fallback=fallback, channels=sorted(names, key=_live_first)
        )
        for (revision, asked, fallback), names in channels.items()
    ]
    return sorted(found, key=lambda each: (each.asked, "live" not in each.channels))


def _live_first(channel: str) -> int:
    return ("live", "test", "internal").index(channel)
