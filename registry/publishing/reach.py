"""Describes how far an offer reaches, so that the database's offers can be compared with those on the CDN."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from packs.wire import offers as wire
from packs.wire.audience import EVERYONE
from registry.models import Offer
from registry.releases.limits import Limits

# No release ends later than this, and `datetime` can hold it.
_LAST_UNIX_TIME = 2**37


@dataclass(frozen=True, slots=True, kw_only=True)
class Reach:
    """Which pack an offer gives to which phones, and until when."""

    pack: str
    share: int
    limits: Limits
    # False for a preload, and for an audience that this version cannot read.
    is_playable: bool

    @classmethod
    def of_offer(cls, offer: Offer) -> Self:
        """Return the reach of an offer in the database."""
        until = offer.until
        if until:
            # A list gives whole seconds.
            until = until.replace(microsecond=0)
        limits = Limits(until=until, audience=offer.for_whom)
        is_playable = offer.preload_start is None
        return cls(pack=offer.revision.hash, share=offer.share, limits=limits, is_playable=is_playable)

    @classmethod
    def of_listed(cls, offer: wire.Offer) -> Self:
        """Return the reach of an offer in a published list."""
        until = None
        if offer.until is not None:
            until = datetime.fromtimestamp(min(offer.until, _LAST_UNIX_TIME), UTC)
        audience = offer.audience
        limits = Limits(until=until, audience=audience or EVERYONE)
        is_playable = audience is not None and not offer.is_preload
        return cls(pack=offer.pack, share=offer.share or wire.BUCKETS, limits=limits, is_playable=is_playable)

    def share_given_to(self, other: "Reach") -> int:
        """Return the share of the other offer's audience that this one lets play the pack, for all the other's time."""
        if self.pack == other.pack and self.is_playable and self.limits.covers(other.limits):
            return self.share
        return 0
