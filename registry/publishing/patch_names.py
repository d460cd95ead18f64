"""Naming, in heads and in lists, the patches that `registry.patching` has made and uploaded."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from packs.wire import offers as wire
from packs.wire.head import ListRef
from packs.wire.patch_refs import ListPatchRef
from packs.wire.paths import patch_path
from registry.models import CdnFile, Channel, Offer, PackPatch
from registry.releases.offer_order import is_ordinary

# The two fields of a head that name a list.
ListKind = Literal["content", "kills"]
LIST_KINDS: tuple[ListKind, ...] = ("content", "kills")

# A longer list names no more patches, so that they never take it to the 64 MiB that phones accept.
MAX_LIST_BYTES_WITH_PATCHES = 32 * 1024 * 1024
# Each name adds about 200 bytes to a page.
_MAX_PATCHES_PER_OFFER = 24


def are_patches_made(channel: Channel, kind: ListKind, ref: ListRef) -> bool:
    """Return whether `channel.patches` is for this version of the list."""
    made = channel.patches.get(kind)
    return made is not None and made["hash"] == ref.hash and made["version"] == ref.version


def with_list_patches(channel: Channel, kind: ListKind, ref: ListRef) -> ListRef:
    """Return a head's reference to a list, naming those of its patches that are on the CDN."""
    if not are_patches_made(channel, kind, ref):
        return replace(ref, patches=())
    patch_by_path = {}
    for fields in channel.patches[kind]["patches"]:
        patch_by_path[patch_path(fields["hash"])] = ListPatchRef(**fields)
    stored = CdnFile.objects.filter(path__in=patch_by_path, stored=True).values_list("path", flat=True)
    patches = [patch_by_path[path] for path in stored]
    return replace(ref, patches=tuple(sorted(patches, key=lambda patch: -patch.since)))


def find_patches_to_name(offers_of_items: Collection[Sequence[Offer]]) -> dict[int, list[PackPatch]]:
    """Return the patches that each listed offer names, by its id.

    An offer that is only a fallback names none, because few phones take it and all would download the names.
    """
    offer_ids = []
    for offers in offers_of_items:
        apis_with_full_offer = set()
        for offer in offers:
            if offer.patched and offer.api not in apis_with_full_offer:
                offer_ids.append(offer.id)
            if offer.share == wire.BUCKETS and is_ordinary(offer):
                apis_with_full_offer.add(offer.api)
    if not offer_ids:
        return {}
    rows = PackPatch.objects.filter(offer__in=offer_ids, ready=True, base__kill=None, result__kill=None)
    # This also leaves out the patches whose files were collected.
    rows = rows.select_related("base", "file").defer("base__report", "base__evidence", "file__data")
    patches_by_offer: dict[int, list[PackPatch]] = defaultdict(list)
    for patch in rows:
        if len(patches_by_offer[patch.offer_id]) < _MAX_PATCHES_PER_OFFER:
            patches_by_offer[patch.offer_id].append(patch)
    return patches_by_offer
