"""Works out how many bytes a phone must hold for a set of offers. The limits on that are in `budget`."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from django.db.models import QuerySet, Sum

from packs.wire.errors import WireError
from packs.wire.pack import ANY_PLATFORM, Pack, for_platform
from registry.models import Blob, Offer, Revision

# The revision ids of one offered pack and of all the packs that it pins.
PackWithPins = set[int]


def upper_bound_bytes(revisions: QuerySet[Revision]) -> int:
    """Return the size of these packs and of all that they pin, with the assets of every platform.

    This is more than any phone needs, and it is quick to add up.
    """
    pinned_ids = Revision.closure.through.objects.filter(from_revision__in=revisions).values("to_revision")
    unlisted_pins = Revision.objects.filter(id__in=pinned_ids).exclude(id__in=revisions)
    total = 0
    for packs in (revisions, unlisted_pins):
        asset_hashes = Revision.assets.through.objects.filter(revision__in=packs).values("blob")
        assets = Blob.objects.filter(hash__in=asset_hashes)
        total += packs.aggregate(bytes=Sum("size", default=0))["bytes"]
        total += assets.aggregate(bytes=Sum("size", default=0))["bytes"]
    return total


class PackSizes:
    """The pins and the sizes of some revisions."""

    def __init__(self, revisions: QuerySet[Revision]) -> None:
        self._pins: dict[int, set[int]] = defaultdict(set)
        pins = Revision.closure.through.objects.filter(from_revision__in=revisions)
        for revision_id, pinned_id in pins.values_list("from_revision", "to_revision"):
            self._pins[revision_id].add(pinned_id)
        pinned_revisions = Revision.objects.filter(id__in=pins.values("to_revision"))
        self._platform_bytes = dict(revisions.values_list("id", "platform_bytes"))
        self._platform_bytes.update(pinned_revisions.values_list("id", "platform_bytes"))

    @property
    def platforms(self) -> list[str]:
        """Return the platforms that some asset names, after the one that stands for all others."""
        return sorted({ANY_PLATFORM}.union(*self._platform_bytes.values()))

    def with_pins(self, revision_id: int) -> PackWithPins:
        """Return the revision's id together with the ids of all that it pins, at any depth."""
        return {revision_id, *self._pins[revision_id]}

    def is_playable(self, revision_ids: Iterable[int], platform: str) -> bool:
        """Return whether all these packs have their files for the platform."""
        return all(self._size(revision_id, platform) is not None for revision_id in revision_ids)

    def required_packs(self, best_first: Iterable[Offer], platform: str) -> set[int]:
        """Return the revision ids on a phone that got the largest playable choice of every required item."""
        revision_ids: set[int] = set()
        for choices in self._required_choices(best_first):
            playable = [choice for choice in choices if self.is_playable(choice, platform)]
            if playable:
                revision_ids |= max(playable, key=lambda choice: self._quick_bytes(choice, platform))
        return revision_ids

    def bytes_if_over(self, limit: int, revision_ids: set[int], platform: str) -> int:
        """Return the size of these packs on the platform if that is over the limit, and otherwise 0."""
        if self._quick_bytes(revision_ids, platform) <= limit:
            return 0
        total = exact_bytes(revision_ids, platform)
        if total <= limit:
            return 0
        return total

    def _required_choices(self, best_first: Iterable[Offer]) -> list[list[PackWithPins]]:
        """Return, for each required item, the packs that a phone might hold for it.

        No phone takes an offer that comes after a full ordinary offer of the same item and api. A limited offer
        is always a choice, whatever its audience and its dates.
        """
        choices_by_item = defaultdict(list)
        required_items = set()
        has_full_offer = set()
        for offer in best_first:
            if (offer.item_id, offer.api) in has_full_offer and not offer.limited:
                continue
            choices_by_item[offer.item_id].append(self.with_pins(offer.revision_id))
            if offer.required:
                required_items.add(offer.item_id)
            if offer.state == Offer.State.FULL and not offer.limited:
                has_full_offer.add((offer.item_id, offer.api))
        return [choices_by_item[item_id] for item_id in required_items]

    def _quick_bytes(self, revision_ids: Iterable[int], platform: str) -> int:
        """Add up the sizes of these revisions. An asset that several of them use is counted for each."""
        return sum(self._size(revision_id, platform) or 0 for revision_id in revision_ids)

    def _size(self, revision_id: int, platform: str) -> int | None:
        """Return the size of one pack with its own assets, or None if it lacks a file for the platform."""
        size: int | None = for_platform(self._platform_bytes[revision_id], platform)
        return size


def exact_bytes(revision_ids: set[int], platform: str) -> int:
    """Return the size of these packs and their assets on the platform, counting each file once."""
    revisions = Revision.objects.filter(id__in=revision_ids)
    size_by_hash = dict(revisions.values_list("hash", "size"))
    packs_with_assets = Blob.objects.filter(hash__in=revisions.filter(assets__isnull=False).values("hash"))
    for data in packs_with_assets.values_list("data", flat=True).iterator(chunk_size=100):
        # A damaged pack must not keep the page that pulls it back from loading.
        with suppress(WireError):
            assets = Pack.from_bytes(bytes(data)).files_on(platform) or {}
            for file in assets.values():
                size_by_hash[file.hash] = file.size
    return sum(size_by_hash.values())
