"""Which files a list leads to, by the database's copies of the lists."""

from collections.abc import Collection, Iterable, Iterator

from packs.wire.lists import Page, read_content_list
from packs.wire.paths import asset_path, envelope_path, list_path, pack_path
from registry.models import Blob, CdnFile
from registry.publishing.files import batches


def files_of_lists(hashes: Collection[str]) -> set[str]:
    """These content lists, their pages, and every envelope, pack and asset that those name."""
    pages = {page.hash for data in _recorded(hashes) for page in read_content_list(data)}
    packs: set[str] = set()
    envelopes: set[str] = set()
    for data in _recorded(pages):
        for entry in Page(data).values():
            envelopes.update(offer.envelope for offer in entry.offers)
            packs.update(pack for offer in entry.offers for pack in offer.closure)
    return {*map(list_path, {*hashes, *pages}), *map(envelope_path, envelopes), *files_of_packs(packs)}


def files_of_packs(hashes: Collection[str]) -> set[str]:
    paths = set(map(pack_path, hashes))
    for batch in batches(list(hashes)):
        assets = Blob.objects.filter(revisions__hash__in=batch).values_list("hash", flat=True)
        paths.update(map(asset_path, assets))
    return paths


def _recorded(hashes: Iterable[str]) -> Iterator[bytes]:
    for batch in batches([list_path(hash) for hash in hashes], 50):
        for data in CdnFile.objects.filter(path__in=batch).values_list("data", flat=True):
            yield bytes(data or b"")
