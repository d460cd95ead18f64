"""Makes the patches of an offer, from the packs that its channel offered before it.

A patch is uploaded with no lock held, so one of its packs may be killed meanwhile. These steps leave nothing
behind, wherever they are stopped:

1. Its rows are saved as not ready, unless a pack is killed.
2. Its file is uploaded.
3. Its rows become ready, unless a pack is killed. From then on the publisher deletes it at a kill.
4. Whatever did not become ready is deleted by `remove_unfinished_patches`.
"""

import logging
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from packs.wire.channels import INCLUDED_CHANNELS
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.patch_making import make_pack_patch
from packs.wire.paths import patch_path
from registry.locks import release_lock
from registry.models import CdnFile, Channel, Kill, Offer, PackPatch, Revision
from registry.pack_source import blob_bytes
from registry.publishing.files import remove
from registry.releases.guards import known_channel
from registry.releases.publish_requests import request_list_update, request_list_updates
from registry.storage.cloudflare import purge
from registry.storage.interface import Storage

logger = logging.getLogger(__name__)

# An offer gets patches from this many earlier packs of its item. An offer to testers also gets one from live.
_BASES_PER_OFFER = 3
_OFFERS_PER_QUERY = 100


def find_unpatched_offers() -> list[Offer]:
    """Return some published offers whose patches are not made yet, newest first."""
    published = Channel.objects.filter(name=OuterRef("channel")).values("published")
    waiting = Offer.objects.filter(patched=False, since__lte=Subquery(published))
    if not waiting.exists():
        return []
    other_packs = Offer.objects.filter(item=OuterRef("item")).exclude(revision=OuterRef("revision"))
    newer_full_offers = other_packs.filter(
        channel=OuterRef("channel"), api=OuterRef("api"), state=Offer.State.FULL, id__gt=OuterRef("id")
    )
    # A limited offer hides no other, and no ordinary offer hides it.
    is_replaced = Q(Exists(newer_full_offers.filter(limited=False)), limited=False)
    needless = waiting.filter(~Exists(other_packs) | is_replaced | ~Q(state__in=Offer.STANDING))
    with release_lock():
        _mark_patched(needless)
    offers = waiting.select_related("revision").defer("revision__report", "revision__evidence")
    return list(offers.order_by("-id")[:_OFFERS_PER_QUERY])


def patch_offer(storage: Storage, offer: Offer) -> None:
    """Make and upload the offer's patches, and ask the publisher to name them."""
    for base, result in _find_pairs(offer):
        for platform in sorted(result.platform_bytes):
            patch = _find_or_make_patch(base, result, platform)
            if patch is not None:
                patch.offer = offer
                _upload(storage, patch)
    with release_lock():
        unkilled = offer.patches.filter(base__kill=None, result__kill=None)
        if unkilled.update(ready=True):
            request_list_update(offer.channel, [offer.item_id])
        _mark_patched(Offer.objects.filter(id=offer.id))


def _mark_patched(offers: QuerySet[Offer]) -> None:
    """Mark these offers as dealt with, and list the held ones again. The caller holds the release lock.

    Release 1.0 listed a held offer without `onHold`. Each offer that it made comes here once, after the upgrade.
    """
    request_list_updates(offers.filter(state=Offer.State.HELD).values_list("channel", "item"))
    offers.update(patched=True)


def remove_unfinished_patches(storage: Storage) -> None:
    """Delete the patches that a kill or a crash kept from becoming ready. The caller holds the job's lock."""
    unfinished = PackPatch.objects.filter(ready=False)
    paths = set(unfinished.values_list("file", flat=True))
    if not paths:
        return
    shared = PackPatch.objects.filter(ready=True, file__in=unfinished.values("file"))
    paths -= set(shared.values_list("file", flat=True))
    remove(storage, paths)
    purge(sorted(paths))
    unfinished.delete()


def _find_pairs(offer: Offer) -> Iterator[tuple[Revision, Revision]]:
    """Yield each base with its result: the offered pack, and each pin that an earlier pack had in another revision."""
    bases = _find_bases(offer)
    for base in bases:
        yield base, offer.revision
    pins = list(offer.revision.closure.defer("report", "evidence"))
    pin_by_item_id = {pin.item_id: pin for pin in pins}
    old_pins = Revision.objects.filter(dependents__in=bases).distinct().defer("report", "evidence")
    for old_pin in old_pins.order_by("-id"):
        if old_pin.item_id in pin_by_item_id and old_pin not in pins:
            yield old_pin, pin_by_item_id[old_pin.item_id]


def _find_bases(offer: Offer) -> list[Revision]:
    """Return the packs that the offer's phones are most likely to hold.

    Only packs that those phones were offered count, so a live list never gives away the hash of a test pack.
    """
    channels = INCLUDED_CHANNELS[known_channel(offer.channel)]
    earlier = Offer.objects.filter(item=offer.item_id, since__isnull=False, revision__kill=None)
    earlier = earlier.filter(channel__in=channels).exclude(revision=offer.revision_id).order_by("-id")
    distinct_ids = dict.fromkeys(earlier.values_list("revision", flat=True))
    newest_ids = list(distinct_ids)[:_BASES_PER_OFFER]
    # After several rollouts that were pulled back, most phones still have the last full offer.
    on_live = earlier.filter(channel="live", state=Offer.State.FULL, limited=False).values_list(
        "revision", flat=True
    )
    bases = Revision.objects.filter(id__in=[*newest_ids, *on_live[:1]])
    return list(bases.defer("report", "evidence").order_by("-id"))


def _find_or_make_patch(base: Revision, result: Revision, platform: str) -> PackPatch | None:
    """Return an unsaved patch with no offer, or None if it would save little. Another offer's file is reused."""
    patch = PackPatch(base=base, result=result, platform=platform)
    twins = PackPatch.objects.filter(
        base=base, result=result, platform=platform, ready=True, file__stored=True
    )
    twin = twins.select_related("file").first()
    if twin:
        patch.file = twin.file
        patch.download_bytes = twin.download_bytes
        return patch
    try:
        made = make_pack_patch(_read_blob(base.hash), _read_blob(result.hash), platform, _read_blob)
    except WireError as error:
        logger.warning("There will be no patch from %s to %s: %s", base, result, error)
        return None
    if made is None:
        return None
    ref, data = made
    patch.file = CdnFile(path=patch_path(ref.hash), size=ref.size, data=data)
    patch.download_bytes = ref.bytes
    return patch


def _read_blob(blob_hash: str) -> bytes:
    data = blob_bytes(blob_hash)
    if data is None or sha256(data) != blob_hash:
        raise WireError(f"the database's copy of {blob_hash} is missing or damaged")
    return data


def _upload(storage: Storage, patch: PackPatch) -> None:
    """Save the patch as not ready, and upload its file. Do neither if one of its packs is killed."""
    file = patch.file
    row = CdnFile.objects.filter(path=file.path)
    with release_lock():
        if Kill.objects.filter(revision__in=[patch.base, patch.result]).exists():
            return
        CdnFile.objects.get_or_create(path=file.path, defaults={"size": file.size, "data": file.data})
        row.update(used=timezone.now())
        patch.save()
    if row.filter(stored=True).exists():
        return
    storage.put(file.path, bytes(file.data or b""))
    if not row.update(stored=True):
        # A kill or a collection removed the row during the upload.
        storage.delete(file.path)
