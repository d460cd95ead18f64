"""Says which revision of each item a given phone would get from live at a given time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from django.db.models.functions import Coalesce

from packs.wire import offers as wire
from packs.wire.offers import BUCKETS, Device, Skip, why_skipped
from registry import clock, queries
from registry.models import Item, Kill, Offer
from registry.publishing.entries import draft_entries
from registry.releases.forecast import Forecast
from registry.releases.offers import with_revisions
from registry.releases.plans import format_share

_PASSED_OVER_BECAUSE = {
    Skip.UNKNOWN_NEED: "an app built with 1.0 passes it over",
    Skip.NEEDS_NEWER_APP: "it needs a newer app",
    Skip.NOT_ON_PLATFORM: "it has no files for this platform",
    Skip.KILLED: "it is killed",
    Skip.OUTSIDE_SHARE: "this device is outside its share",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Phone:
    """The phone that a person asks about."""

    device: Device
    # An app that was built with Packhouse 1.0 knows nothing of audiences, preloads or holds.
    is_version_1_0: bool


@dataclass(frozen=True, slots=True)
class Remark:
    """An offer that the phone does not surely play, and the rest of a sentence about it."""

    offer: wire.Offer
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Outlook:
    """What the phone gets of one item."""

    item: Item
    # What it plays, unless one of `chances` applies. None if it gets nothing.
    offer: wire.Offer | None
    # The offers that it prefers, and gets only under a condition.
    chances: Sequence[Remark]
    # The offers that come earlier in the list, and that it does not play.
    passed_over: Sequence[Remark]
    # A newer revision than the one that it plays, whose limited release has ended.
    ended: Offer | None = None

    @property
    def until(self) -> datetime | None:
        """Return when the offer that it plays is to end, if it has an end."""
        if self.offer is None or self.offer.until is None:
            return None
        return datetime.fromtimestamp(self.offer.until, UTC)


def find_outlooks(phone: Phone, moment: datetime | None, items: Sequence[Item]) -> list[Outlook]:
    """Return the phone's outlook for each item. A moment of None means now.

    A past moment is answered from the list that was published then, and any other from the forecast.
    """
    now = clock.earliest_now()
    moment = moment or now
    entries: Mapping[str, wire.Entry | None]
    if moment < now:
        entries = queries.past_entries(moment, [item.name for item in items])
    else:
        offers_by_id = Forecast().offers_at(moment, [item.id for item in items])
        entries = draft_entries({item.name: offers_by_id[item.id] for item in items})

    killed = frozenset(Kill.objects.filter(at__lte=moment).values_list("hash", flat=True))
    last_ended = _find_last_ended(moment, items)
    outlooks = []
    for item in items:
        outlook = _choose(phone, item, entries.get(item.name), killed)
        ended = last_ended.get(item.id)
        if ended and (outlook.offer is None or outlook.offer.revision < ended.revision.number):
            outlook = replace(outlook, ended=ended)
        outlooks.append(outlook)
    return outlooks


def _find_last_ended(moment: datetime, items: Sequence[Item]) -> dict[int, Offer]:
    """Return, by item id, the live offer that ended last before this moment. Its extra attribute `end` says when."""
    offers = Offer.objects.filter(
        channel="live", item__in=items, state__in=(*Offer.ACTIVE, Offer.State.ENDED)
    )
    ended = with_revisions(offers).annotate(end=Coalesce("release__ended", "until")).filter(end__lte=moment)
    return {offer.item_id: offer for offer in ended.order_by("end", "id")}


def _choose(phone: Phone, item: Item, entry: wire.Entry | None, killed: frozenset[str]) -> Outlook:
    """Go through an item's offers as the phone would, until one surely applies."""
    chances = []
    passed_over = []
    offers = entry.offers if entry else ()
    for offer in offers:
        is_undecided = offer.share not in (None, BUCKETS) and not (phone.device.id and offer.salt)
        skip = _why_skipped(phone, offer, killed, ignore_share=is_undecided)
        if skip is Skip.ON_HOLD:
            chances.append(Remark(offer, "if it got that before the hold"))
        elif skip is not None:
            passed_over.append(Remark(offer, _explain(skip, offer)))
        elif is_undecided:
            chances.append(Remark(offer, f"on {format_share(offer.share or 0)} of such phones"))
        else:
            return Outlook(item=item, offer=offer, chances=chances, passed_over=passed_over)
    return Outlook(item=item, offer=None, chances=chances, passed_over=passed_over)


def _why_skipped(
    phone: Phone, offer: wire.Offer, killed: frozenset[str], *, ignore_share: bool
) -> Skip | None:
    """Return why the phone skips the offer. A hold is the reason only for a phone that is inside the share."""
    if phone.is_version_1_0 and offer.needs.keys() != {"api"}:
        return Skip.UNKNOWN_NEED
    if ignore_share:
        offer = replace(offer, share=None)
    skip = why_skipped(offer, phone.device, killed=killed, stored=[offer.pack])
    if skip is None and offer.on_hold and not phone.is_version_1_0:
        return Skip.ON_HOLD
    return skip


def _explain(skip: Skip, offer: wire.Offer) -> str:
    """Say why the phone does not play an offer."""
    if skip is Skip.OUTSIDE_AUDIENCE and offer.audience:
        return f"it is for {offer.audience.describe()}"
    if skip is Skip.NOT_STARTED:
        return "it has not started, and can only be preloaded"
    return _PASSED_OVER_BECAUSE[skip]
