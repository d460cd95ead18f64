"""Checks the limit on the total size of required packs, which every phone must be able to hold at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from packs.base.findings import Finding
from packs.wire.pack import ANY_PLATFORM, Pack, for_platform
from registry.models import Blob, Member, Offer, Revision

# A phone's store holds 150 MB. The rest is for packs on demand, and for the previous revisions of owned items.
REQUIRED_BYTES = 100_000_000

# The revision ids of one offered pack and of all the packs that it pins.
PackWithPins = set[int]
# The packs that are offered for one item. A phone holds one of them.
ItemChoices = list[PackWithPins]
# Each revision's size on one platform, by id. It is None if the revision lacks a file for that platform.
Sizes = Mapping[int, int | None]


class _LiveOffer(NamedTuple):
    """The fields that the limit depends on, of a live offer that exists or that a release would create."""

    item_id: int
    api: int
    revision_id: int
    required: bool
    state: str


def budget_findings(members: Collection[Member]) -> list[Finding]:
    """Return a finding for each platform on which these packs would take the required packs over the limit.

    A release that adds no bytes is never refused.
    """
    if _upper_bound_bytes(members) <= REQUIRED_BYTES:
        return []
    live_offers = Offer.objects.filter(channel="live", state__in=Offer.ACTIVE)
    revisions = _offered_and_new_revisions(live_offers, members)
    pins = _pins_by_revision(revisions)
    pinned_revisions = Revision.objects.filter(id__in=set().union(*pins.values()))
    platform_bytes = dict((revisions | pinned_revisions).values_list("id", "platform_bytes"))

    rows = live_offers.order_by("-id").values_list("item", "api", "revision", "required", "state")
    current_offers = [_LiveOffer(*row) for row in rows]
    new_offers = [_future_offer(member) for member in members]
    choices_before = _required_choices(current_offers, pins)
    choices_after = _required_choices(new_offers + current_offers, pins)

    findings = []
    for platform in sorted({ANY_PLATFORM}.union(*platform_bytes.values())):
        sizes = {}
        for revision_id, bytes_by_platform in platform_bytes.items():
            sizes[revision_id] = for_platform(bytes_by_platform, platform)
        packs_after = _worst_case_packs(choices_after, sizes)
        # This quick sum counts a shared asset many times. Only a sum over the limit needs the exact count.
        if _sum_of_sizes(packs_after, sizes) <= REQUIRED_BYTES:
            continue
        bytes_after = _exact_bytes(packs_after, platform)
        if bytes_after <= REQUIRED_BYTES:
            continue
        bytes_before = _exact_bytes(_worst_case_packs(choices_before, sizes), platform)
        if bytes_after > bytes_before:
            findings.append(_over_budget_finding(bytes_after, platform))
    return findings


def _upper_bound_bytes(members: Collection[Member]) -> int:
    """Return the size of the members and of every pack not withdrawn from live, with all platforms' assets.

    This is more than any phone needs, and it is quick to add up.
    """
    live_offers = Offer.objects.filter(channel="live").exclude(state=Offer.State.WITHDRAWN)
    packs = _offered_and_new_revisions(live_offers, members)
    asset_hashes = Revision.assets.through.objects.filter(revision__in=packs).values("blob")
    assets = Blob.objects.filter(hash__in=asset_hashes)
    pack_bytes: int = packs.aggregate(bytes=Sum("size"))["bytes"] or 0
    asset_bytes: int = assets.aggregate(bytes=Sum("size"))["bytes"] or 0
    return pack_bytes + asset_bytes


def _offered_and_new_revisions(offers: QuerySet[Offer], members: Collection[Member]) -> QuerySet[Revision]:
    """Return the revisions of these offers together with those of the release's members."""
    new_ids = [member.revision_id for member in members]
    return Revision.objects.filter(Q(id__in=offers.values("revision")) | Q(id__in=new_ids))


def _pins_by_revision(revisions: QuerySet[Revision]) -> dict[int, set[int]]:
    """Return the ids that each revision pins at any depth. A revision that pins nothing is left out."""
    pins = defaultdict(set)
    for revision_id, pinned_id in revisions.filter(closure__isnull=False).values_list("id", "closure"):
        pins[revision_id].add(pinned_id)
    return pins


def _future_offer(member: Member) -> _LiveOffer:
    """Return the offer that this member of a release would become when its rollout starts."""
    return _LiveOffer(
        item_id=member.revision.item_id,
        api=member.revision.api,
        revision_id=member.revision_id,
        required=member.required,
        state=Offer.State.ROLLING,
    )


def _required_choices(newest_first: Iterable[_LiveOffer], pins: Mapping[int, set[int]]) -> list[ItemChoices]:
    """Return, for each required item, the packs that a phone might hold for it.

    No phone takes an offer that is older than a full offer of the same item and api.
    """
    choices_by_item: dict[int, ItemChoices] = defaultdict(list)
    required_items = set()
    has_full_offer = set()
    for offer in newest_first:
        if (offer.item_id, offer.api) in has_full_offer:
            continue
        pinned_ids = pins.get(offer.revision_id, ())
        choices_by_item[offer.item_id].append({offer.revision_id, *pinned_ids})
        if offer.required:
            required_items.add(offer.item_id)
        if offer.state == Offer.State.FULL:
            has_full_offer.add((offer.item_id, offer.api))
    return [choices_by_item[item_id] for item_id in required_items]


def _worst_case_packs(items: list[ItemChoices], sizes: Sizes) -> set[int]:
    """Return the revision ids on a phone that got the largest playable choice of every item."""
    revision_ids: set[int] = set()
    for choices in items:
        playable = [choice for choice in choices if _is_playable(choice, sizes)]
        if playable:
            revision_ids |= max(playable, key=lambda choice: _sum_of_sizes(choice, sizes))
    return revision_ids


def _is_playable(choice: PackWithPins, sizes: Sizes) -> bool:
    """Return whether the pack and all that it pins have their files for the platform."""
    return all(sizes[revision_id] is not None for revision_id in choice)


def _sum_of_sizes(revision_ids: Iterable[int], sizes: Sizes) -> int:
    """Add up the sizes of these revisions. An asset that several of them use is counted for each."""
    return sum(sizes[revision_id] or 0 for revision_id in revision_ids)


def _exact_bytes(revision_ids: set[int], platform: str) -> int:
    """Return the size of these packs and their assets on the platform, counting each file once."""
    revisions = Revision.objects.filter(id__in=revision_ids)
    size_by_hash = dict(revisions.values_list("hash", "size"))
    packs_with_assets = Blob.objects.filter(hash__in=revisions.filter(assets__isnull=False).values("hash"))
    for data in packs_with_assets.values_list("data", flat=True).iterator(chunk_size=100):
        assets = Pack.from_bytes(bytes(data)).files_on(platform) or {}
        for file in assets.values():
            size_by_hash[file.hash] = file.size
    return sum(size_by_hash.values())


def _over_budget_finding(total: int, platform: str) -> Finding:
    """Return the finding that the required packs would take `total` bytes on the platform."""
    where = "every platform" if platform == ANY_PLATFORM else platform
    return Finding(
        rule="required-too-large",
        found=f"Required packs would total {total:,} bytes on {where}",
        allowed=f"at most {REQUIRED_BYTES:,} bytes",
        hint="Publish some of them to test with `--on-demand`, or make them smaller, and ask again.",
    )
