"""How a kill reaches the CDN, and the steps of that path that only a kill needs.

1. `registry.releases.kills.kill` stores a `Kill` row, withdraws the pack's offers and raises the kill list's
   version. In the same transaction it marks every channel as out of date. After the commit it wakes the
   publish job. If that wake-up is lost, the job's timer finds the change.
2. That job is `publisher.publish_pending`. For each channel, live first, it uploads a content list without
   the pack (`lists.update_list`).
3. `heads.update_head` uploads the kill list (`build_kill_list`, below), signs a head that names both lists,
   and swaps that head in. From then on, a phone that reads the head drops the pack.
4. A kill does not wait for step 2. Between two files of a long upload the publisher asks `lacks_urgent_change`
   (below), and if need be it signs a head at once with the old content list and the new kill list. It also
   signs such a head when a list cannot be published, and while releases are frozen.
5. When every channel has its new list, `remove_killed_files` (below) deletes the pack, the patches from it and
   to it, and the assets that no other pack uses. While releases are frozen, this step and their purge wait.
6. After the publisher has released its lock, `purging.PendingPurge` purges the old heads and the deleted
   files from the cache. Only then is the kill marked as `cleared`. Until it is, each run repeats steps 5 and 6.
"""

from collections.abc import Collection, Sequence

from django.db.models import Q

from packs.wire.lists import write_kill_list
from packs.wire.paths import asset_path, pack_path
from registry.models import Blob, CdnFile, Channel, Controls, Kill, PackPatch, Revision
from registry.publishing.files import batches, remove
from registry.storage.interface import Storage


def build_kill_list() -> bytes:
    """Return the file that lists the hash of every killed pack."""
    return write_kill_list(Kill.objects.values_list("hash", flat=True))


def lacks_urgent_change(channel: Channel, controls: Controls) -> bool:
    """Return whether the channel's published head lacks a kill, or a change of the formulas switch."""
    if channel.head is None:
        return True
    payload = channel.head.payload
    return payload.kills.version != controls.kills_version or payload.formulas != controls.formulas


def remove_killed_files(storage: Storage, kills: Sequence[Kill]) -> list[str]:
    """Delete these packs from the CDN, with their patches and the assets that only they use. Return the paths.

    Call this only when no channel's list leads to these packs any more.
    """
    removed_paths = []
    for batch in batches(kills):
        # A kill that was copied from the CDN after a restore may have no revision in this database.
        revision_ids = [kill.revision_id for kill in batch if kill.revision_id]
        assets = set(Blob.objects.filter(revisions__in=revision_ids).values_list("hash", flat=True))
        unshared_assets = assets - _find_shared_assets(assets, revision_ids)
        paths = [pack_path(kill.hash) for kill in batch]
        paths += [asset_path(asset) for asset in sorted(unshared_assets)]
        paths += _find_patch_paths(revision_ids)
        remove(storage, paths)
        removed_paths += paths
    return removed_paths


def _find_patch_paths(killed_ids: Collection[int]) -> list[str]:
    """Return the paths of the patches from and to these revisions. The patch job removes the unfinished ones."""
    patches = PackPatch.objects.filter(Q(base__in=killed_ids) | Q(result__in=killed_ids), ready=True)
    return sorted(set(patches.values_list("file", flat=True)))


def _find_shared_assets(assets: set[str], killed_ids: Collection[int]) -> set[str]:
    """Return those of the assets that some other pack on the CDN uses.

    A pack that is not on the CDN does not count: if it is published later, its assets are uploaded again.
    """
    other_revisions = Revision.objects.filter(assets__in=assets).exclude(id__in=killed_ids)
    uses = list(other_revisions.values_list("hash", "assets"))
    pack_paths = {pack_path(pack_hash) for pack_hash, _ in uses}
    paths_on_cdn = set(CdnFile.objects.filter(path__in=pack_paths).values_list("path", flat=True))
    shared = set()
    for pack_hash, asset in uses:
        if pack_path(pack_hash) in paths_on_cdn:
            shared.add(asset)
    return shared
