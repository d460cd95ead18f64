"""Checks that what a channel offers fits in a phone's store.

1. The required packs must fit all at once, with room to spare.
2. Each item on demand must fit beside them, together with all that it pins.

A release to live that breaks either limit is refused. On test and internal it gets a warning. A withdrawal is
never refused, though the packs that phones fall back to may be larger: `registry.jobs.size_alerts` reports that.
"""

from collections.abc import Collection, Sequence

from django.db.models import Q, QuerySet

from packs.base.findings import Finding
from packs.wire.channels import INCLUDED_CHANNELS, Channel
from packs.wire.pack import ANY_PLATFORM
from registry.models import Member, Offer, Revision
from registry.releases.list_size import list_size_findings
from registry.releases.offer_order import listed_offers
from registry.releases.offers import group_by_item
from registry.releases.pack_sizes import PackSizes, exact_bytes, upper_bound_bytes

# A phone's store holds 150 MB. This leaves 5 MB of it for the list, the envelopes and the phone's own records.
STORE_BYTES = 145_000_000
# The rest of the store is for packs on demand, and for the previous revisions of owned items.
REQUIRED_BYTES = 100_000_000


def budget_findings(members: Collection[Member], *, limited: bool = False) -> list[Finding]:
    """Return a finding for each limit on size that these packs would break on live."""
    packs = [member.revision for member in members]
    return _store_findings(members, limited) + list_size_findings("live", packs)


def _store_findings(members: Collection[Member], limited: bool) -> list[Finding]:
    """Return a finding for each of the two limits on a phone's store that these packs would break on live.

    A release that adds no bytes to the required packs is never refused for their total.
    """
    live_offers = Offer.objects.filter(channel="live", state__in=Offer.ACTIVE)
    revisions = _revisions_of(live_offers, [member.revision for member in members])
    if upper_bound_bytes(revisions) <= REQUIRED_BYTES:
        return []
    offers_before = list(live_offers.order_by("-id"))
    offers_after = [_future_offer(member, limited) for member in members] + offers_before
    sizes = PackSizes(revisions)

    findings = []
    for platform, total in _totals_over_limit(sizes, offers_after).items():
        if total > exact_bytes(sizes.required_packs(offers_before, platform), platform):
            found = f"Required packs would total {total:,} bytes on {_platform_in_words(platform)}"
            hint = "Publish some of them to test with `--on-demand`, or make them smaller, and ask again."
            findings.append(_required_finding(found, hint))
    on_demand = [member.revision for member in members if not member.required]
    return findings + _too_large_item_findings(sizes, offers_after, on_demand)


def budget_warnings(channel: Channel, on_demand: Collection[Revision] = ()) -> list[Finding]:
    """Return a warning for each limit that is broken on test or internal, by required packs or these on demand."""
    standing = _offers_of_required_items(channel)
    revisions = _revisions_of(standing, on_demand)
    if upper_bound_bytes(revisions) <= REQUIRED_BYTES:
        return []
    offers = _best_first(channel, standing)
    sizes = PackSizes(revisions)
    warnings = []
    for platform, total in _totals_over_limit(sizes, offers).items():
        found = f"The required packs of {channel} total {total:,} bytes on {_platform_in_words(platform)}"
        hint = (
            "Phones there may run out of room, and live would refuse this. "
            "Publish some of them with `--on-demand`, make them smaller, or `studio pull` them."
        )
        warnings.append(_required_finding(found, hint))
    return warnings + _too_large_item_findings(sizes, offers, on_demand)


def oversized_bytes(
    channel: Channel, *, withdrawn: Collection[int] = (), narrowed: Collection[int] = ()
) -> int:
    """Return what the channel's required packs total on their worst platform, or 0 if that is within the limit.

    To look ahead, give the ids of offers that would be `withdrawn`, and of releases that would be `narrowed`.
    """
    standing = _offers_of_required_items(channel).exclude(id__in=withdrawn)
    revisions = _revisions_of(standing)
    if upper_bound_bytes(revisions) <= REQUIRED_BYTES:
        return 0
    offers = _best_first(channel, standing)
    for offer in offers:
        if offer.release_id in narrowed:
            # This is not saved.
            offer.state = Offer.State.HELD
    totals = _totals_over_limit(PackSizes(revisions), offers)
    return max(totals.values(), default=0)


def _offers_of_required_items(channel: Channel) -> QuerySet[Offer]:
    """Return the standing offers that the channel's list draws on, of each item that has a required one."""
    standing = Offer.objects.filter(channel__in=INCLUDED_CHANNELS[channel], state__in=Offer.STANDING)
    return standing.filter(item__in=standing.filter(required=True).values("item"))


def _revisions_of(offers: QuerySet[Offer], others: Collection[Revision] = ()) -> QuerySet[Revision]:
    """Return the revisions of these offers, together with some others."""
    other_ids = [revision.id for revision in others]
    return Revision.objects.filter(Q(id__in=offers.values("revision")) | Q(id__in=other_ids))


def _best_first(channel: Channel, standing: QuerySet[Offer]) -> list[Offer]:
    """Return those of the offers that the channel's list holds, each item's in the list's order."""
    offers = []
    for item_offers in group_by_item(standing).values():
        offers += listed_offers(channel, item_offers)
    return offers


def _future_offer(member: Member, limited: bool) -> Offer:
    """Return, unsaved, the offer that this member of a release would become when its rollout starts."""
    return Offer(
        item_id=member.revision.item_id,
        api=member.revision.api,
        revision_id=member.revision_id,
        required=member.required,
        state=Offer.State.ROLLING,
        limited=limited,
    )


def _totals_over_limit(sizes: PackSizes, best_first: Sequence[Offer]) -> dict[str, int]:
    """Return the total of the required packs, for each platform on which it is over the limit."""
    totals = {}
    for platform in sizes.platforms:
        total = sizes.bytes_if_over(REQUIRED_BYTES, sizes.required_packs(best_first, platform), platform)
        if total:
            totals[platform] = total
    return totals


def _too_large_item_findings(
    sizes: PackSizes, best_first: Sequence[Offer], packs: Collection[Revision]
) -> list[Finding]:
    """Return a finding for each of these packs that, with its pins, has no room beside the required packs."""
    finding_by_pack = {}
    for platform in sizes.platforms:
        required_ids = sizes.required_packs(best_first, platform)
        for pack in packs:
            own_ids = sizes.with_pins(pack.id) - required_ids
            if pack in finding_by_pack or not sizes.is_playable(own_ids, platform):
                continue
            # Every item has this much room. If the required packs leave less, the fault is theirs.
            if not sizes.bytes_if_over(STORE_BYTES - REQUIRED_BYTES, own_ids, platform):
                continue
            required_bytes = exact_bytes(required_ids, platform)
            own_bytes = exact_bytes(own_ids | required_ids, platform) - required_bytes
            room = STORE_BYTES - min(required_bytes, REQUIRED_BYTES)
            if own_bytes > room:
                finding_by_pack[pack] = _item_finding(pack, own_bytes, room, platform)
    return list(finding_by_pack.values())


def _required_finding(found: str, hint: str) -> Finding:
    """Return the finding that the required packs are over their limit."""
    return Finding(
        rule="required-too-large", found=found, allowed=f"at most {REQUIRED_BYTES:,} bytes", hint=hint
    )


def _item_finding(pack: Revision, size: int, room: int, platform: str) -> Finding:
    """Return the finding that a pack and its pins need more room than a phone has for them."""
    return Finding(
        rule="item-too-large",
        found=f"{pack} and the packs that it pins need {size:,} bytes on {_platform_in_words(platform)}",
        allowed=f"at most {room:,} bytes, which is what a phone has left beside the required packs",
        hint='Phones could never fetch it. Remove some pins from its "deps", or make those packs smaller.',
    )


def _platform_in_words(platform: str) -> str:
    """Return the platform's name, or words for the key that stands for all platforms."""
    if platform == ANY_PLATFORM:
        return "every platform"
    return platform
