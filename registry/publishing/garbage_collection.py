"""Garbage collection: deleting the files that nothing has referred to for a grace period.

It keeps every root, every pack that was ever live and is not killed, and files that the database does not know.
A revision's bytes stay in the database, so a pack that is offered again is simply uploaded again.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from packs.wire.paths import list_path
from registry import clock
from registry.audit import record_event
from registry.locks import release_lock
from registry.models import Blob, CdnFile, Channel, Head, Offer, Revision, Submission
from registry.policy import OPERATOR, Principal
from registry.publishing.files import batches, publisher_lock, remove
from registry.publishing.lists import newest_list
from registry.publishing.publisher import publish_pending
from registry.publishing.read_cdn_heads import inspect_cdn_heads
from registry.publishing.referenced_files import files_of_lists, files_of_packs, patches_of_head
from registry.releases.guards import refuse_frozen
from registry.releases.publish_requests import request_new_heads
from registry.storage import cdn_storage
from registry.storage.interface import Storage

# An author sends files one by one, and only then the submission that names them. So an upload is kept for this
# long however short the grace period is.
_MIN_UPLOAD_AGE = timedelta(days=1)
# The publisher's lock is released after this many deletions, because a kill may be waiting for it.
_DELETIONS_PER_LOCK = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Garbage:
    """What a collection deleted, or would delete, with each size in bytes."""

    # The CDN's files, by path.
    files: dict[str, int]
    # The uploads that no revision uses, by hash.
    uploads: dict[str, int]


def collect(*, grace: timedelta | None = None, dry_run: bool, by: Principal = OPERATOR) -> Garbage:
    """Delete the CDN files and the uploads that have been unused for the grace period, and return them.

    With `dry_run`, only find them. Collection is refused while releases are frozen.
    """
    if grace is None:
        grace = timedelta(days=settings.PACKHOUSE_GRACE_DAYS)
    storage = cdn_storage()
    cutoff = clock.earliest_now() - grace
    unused_files = _find_unused_files(storage, cutoff)
    if dry_run:
        unused_uploads = dict(_find_unused_uploads(cutoff).values_list("hash", "size"))
        return Garbage(files=unused_files, uploads=unused_uploads)

    files = _delete_files(storage, list(unused_files), cutoff)
    uploads = _delete_uploads(cutoff)
    if files or uploads:
        record_event(
            by, "collected", f"collected {len(files)} files from the CDN and {len(uploads)} unused uploads"
        )
    if files:
        with release_lock():
            # An earlier backup lists these files as stored. A new head shows that such a backup is out of date.
            request_new_heads()
        publish_pending()
    return Garbage(files=files, uploads=uploads)


def _find_unused_files(storage: Storage, cutoff: datetime) -> dict[str, int]:
    """Return the size of each CDN file that nothing has needed since the cutoff, by path."""
    with publisher_lock():
        # A restored database would mistake the CDN's newest files for garbage, so look for a restore first.
        inspect_cdn_heads(storage)
        refuse_frozen()
        content_lists, other_paths = _find_lists_in_use(cutoff)
    needed_paths = files_of_lists(content_lists)
    needed_paths.update(other_paths)
    needed_paths.update(_files_ever_live())

    unused = {}
    for path, size in _files_last_used_before(cutoff).order_by("path").values_list("path", "size"):
        if path not in needed_paths:
            unused[path] = size
    return unused


def _files_last_used_before(cutoff: datetime) -> QuerySet[CdnFile]:
    """Return the files, other than roots, that the publisher has not used since the cutoff."""
    return CdnFile.objects.filter(used__lt=cutoff).exclude(path__startswith="r/")


def _find_lists_in_use(cutoff: datetime) -> tuple[set[str], set[str]]:
    """Return the hashes of the content lists that must stay, and the paths of such kill lists and list patches.

    Those are the lists that a head on the CDN has named since the cutoff, or that a head is about to name.
    """
    content_lists = set()
    other_paths = set()
    for head in Head.objects.filter(Q(replaced=None) | Q(replaced__gte=cutoff)):
        content_lists.add(head.payload.content.hash)
        other_paths.add(list_path(head.payload.kills.hash))
        other_paths.update(patches_of_head(head.payload))
    for channel in Channel.all():
        if channel.listed:
            content_lists.add(newest_list(channel).hash)
    return content_lists, other_paths


def _files_ever_live() -> set[str]:
    """Return the paths of the packs that were ever live and are not killed, with their pins, assets and envelopes."""
    offers = Offer.objects.filter(channel="live", since__isnull=False, revision__kill=None)
    offered_ids = offers.values("revision")
    unkilled_hashes = Revision.objects.filter(kill=None).values_list("hash", flat=True)
    pack_hashes = set(unkilled_hashes.filter(id__in=offered_ids))
    pack_hashes.update(unkilled_hashes.filter(dependents__in=offered_ids))
    envelope_paths = offers.filter(envelope__isnull=False).values_list("envelope", flat=True)
    return files_of_packs(pack_hashes) | set(envelope_paths)


def _delete_files(storage: Storage, paths: list[str], cutoff: datetime) -> dict[str, int]:
    """Delete those of these CDN files that are still unused. Return the size of each, by path."""
    deleted: dict[str, int] = {}
    for batch in batches(paths, _DELETIONS_PER_LOCK):
        with publisher_lock():
            refuse_frozen()
            # The publisher marks every file that it needs as used, so this skips any that it has needed meanwhile.
            rows = _files_last_used_before(cutoff).filter(path__in=batch)
            sizes = dict(rows.values_list("path", "size"))
            remove(storage, sizes)
        deleted.update(sizes)
    return deleted


def _find_unused_uploads(cutoff: datetime) -> QuerySet[Blob]:
    """Return the old uploads that no revision uses, and that no queued submission can need."""
    queued = Submission.objects.filter(state=Submission.State.QUEUED)
    oldest_queued = queued.aggregate(created=Min("created"))["created"] or timezone.now()
    is_pack = Exists(Revision.objects.filter(hash=OuterRef("hash")))
    is_asset = Exists(Revision.assets.through.objects.filter(blob=OuterRef("hash")))
    is_source = Exists(
        Submission.objects.exclude(state=Submission.State.REFUSED).filter(source=OuterRef("hash"))
    )
    # NOT IN would be slow here: once its subquery outgrows work_mem, PostgreSQL reads it all again for each row.
    unused = Blob.objects.filter(~is_pack, ~is_asset, ~is_source)
    return unused.filter(touched__lt=min(cutoff, oldest_queued - _MIN_UPLOAD_AGE))


def _delete_uploads(cutoff: datetime) -> dict[str, int]:
    """Delete the unused uploads from the database. Return the size of each, by hash."""
    hashes = list(_find_unused_uploads(cutoff).values_list("hash", flat=True))
    deleted: dict[str, int] = {}
    for batch in batches(hashes):
        with transaction.atomic():
            rows = _find_unused_uploads(cutoff).filter(hash__in=batch).select_for_update()
            sizes = dict(rows.values_list("hash", "size"))
            Blob.objects.filter(hash__in=sizes).only("hash").delete()
        deleted.update(sizes)
    return deleted
