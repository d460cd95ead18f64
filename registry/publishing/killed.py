"""Taking a killed pack, and the assets that nothing else uses, off the CDN."""

from collections.abc import Sequence

from packs.wire.paths import asset_path, pack_path
from registry.models import Blob, CdnFile, Kill, Revision
from registry.publishing.files import batches, remove
from registry.storage.interface import Storage


def remove_killed(storage: Storage, kills: Sequence[Kill]) -> list[str]:
    """Call this only once no channel's list leads to these packs. Returns the paths that went."""
    removed = []
    for batch in batches(kills):
        ids = [kill.revision_id for kill in batch]
        assets = set(Blob.objects.filter(revisions__in=ids).values_list("hash", flat=True))
        unshared = sorted(assets - _shared(ids, assets))
        paths = [*(pack_path(kill.hash) for kill in batch), *map(asset_path, unshared)]
        remove(storage, paths)
        removed += paths
    return removed


def _shared(killed: list[int | None], assets: set[str]) -> set[str]:
    """Those of the assets that another pack on the CDN uses. One that is published later uploads its own."""
    others = Revision.objects.filter(assets__in=assets).exclude(id__in=[id for id in killed if id])
    uses = [(pack_path(pack), asset) for pack, asset in others.values_list("hash", "assets")]
    on_cdn = set(CdnFile.objects.filter(path__in={path for path, _ in uses}).values_list("path", flat=True))
    return {asset for path, asset in uses if path in on_cdn}
