"""Finding the CDN files that a list or a pack leads to. This reads only the database's copies."""

from collections.abc import Collection, Iterable, Iterator

from packs.wire.head import Head
from packs.wire.lists import Page, read_page_hashes
from packs.wire.paths import asset_path, envelope_path, list_path, pack_path, patch_path
from registry.models import Blob, CdnFile
from registry.publishing.files import batches

# These rows hold whole lists, so a query loads only a few.
_LISTS_PER_QUERY = 50


def files_of_lists(list_hashes: Collection[str]) -> set[str]:
    """Return the paths of these content lists, their pages, and each envelope, pack, asset and patch they name."""
    page_hashes: set[str] = set()
    for content_list in _read_recorded_lists(list_hashes):
        page_hashes.update(read_page_hashes(content_list))

    envelope_hashes = set()
    patch_hashes: set[str] = set()
    pack_hashes: set[str] = set()
    for page_data in _read_recorded_lists(page_hashes):
        for entry in Page(page_data).values():
            for offer in entry.offers:
                envelope_hashes.add(offer.envelope)
                pack_hashes.update(offer.closure)
                patch_hashes.update(patch.hash for patch in offer.patches)
                for pin in offer.pins:
                    patch_hashes.update(patch.hash for patch in pin.patches)

    paths = files_of_packs(pack_hashes)
    paths.update(map(list_path, list_hashes))
    paths.update(map(list_path, page_hashes))
    paths.update(map(envelope_path, envelope_hashes))
    paths.update(map(patch_path, patch_hashes))
    return paths


def patches_of_head(head: Head) -> set[str]:
    """Return the paths of the patches to a head's content list and kill list."""
    return {patch_path(patch.hash) for patch in (*head.content.patches, *head.kills.patches)}


def files_of_packs(pack_hashes: Collection[str]) -> set[str]:
    """Return the paths of these packs and of their assets."""
    paths = set(map(pack_path, pack_hashes))
    for batch in batches(list(pack_hashes)):
        asset_hashes = Blob.objects.filter(revisions__hash__in=batch).values_list("hash", flat=True)
        paths.update(map(asset_path, asset_hashes))
    return paths


def _read_recorded_lists(hashes: Iterable[str]) -> Iterator[bytes]:
    """Yield the database's copy of each of these lists or pages, and skip those that it lacks."""
    paths = [list_path(list_hash) for list_hash in hashes]
    for batch in batches(paths, _LISTS_PER_QUERY):
        for data in CdnFile.objects.filter(path__in=batch).values_list("data", flat=True):
            yield bytes(data or b"")
