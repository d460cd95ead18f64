"""Makes the patches that the published heads and offers lack."""

import time

from registry.locks import job_lock
from registry.models import Channel, Recovery
from registry.patching.lists import patch_lists
from registry.patching.packs import find_unpatched_offers, patch_offer, remove_unfinished_patches
from registry.storage import cdn_storage
from registry.storage.interface import Storage

# Packs are patched for this long at a time, so that a large release does not keep the lists' patches waiting.
_TURN_SECONDS = 2


def make_pending_patches() -> None:
    """Make and upload every missing patch. Do nothing if the job is running elsewhere, or releases are frozen."""
    with job_lock("patching", wait=False) as has_lock:
        if not has_lock:
            return
        storage = cdn_storage()
        has_more = True
        while has_more and not Recovery.pending():
            remove_unfinished_patches(storage)
            for channel in Channel.objects.exclude(head=None).select_related("head"):
                patch_lists(storage, channel)
            has_more = _patch_offers_for_one_turn(storage)


def _patch_offers_for_one_turn(storage: Storage) -> bool:
    """Patch some offers, and return whether there were any."""
    offers = find_unpatched_offers()
    turn_ends = time.monotonic() + _TURN_SECONDS
    for offer in offers:
        patch_offer(storage, offer)
        if time.monotonic() > turn_ends:
            break
    return bool(offers)
