"""Collection: deleting what nothing has led to for a grace period.

It keeps every root, all that was ever live and has not been killed, and files that the database does not know.
A revision's own bytes stay in the database, so whatever is offered again is simply uploaded again.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from packs.wire.paths import list_path
from registry.audit import record
from registry.locks import release_lock
from registry.models import Blob, CdnFile, Head, Offer, Revision, Submission
from registry.policy import OPERATOR, Principal
from registry.publishing.files import batches, publisher_lock, remove
from registry.publishing.lists import newest_list
from registry.publishing.publisher import publish_pending
from registry.publishing.read_cdn_heads import survey
from registry.publishing.referenced_files import files_of_lists, files_of_packs
from registry.queries import channels
from registry.releases.guards import refuse_frozen
from registry.releases.publish_requests import change_heads
from registry.storage import cdn_storage

# An author sends files one by one before the submission that names them, whatever the grace period.
UPLOAD_GRACE = timedelta(days=1)
# Deleted at one taking of the publisher's lock, which a kill may be waiting for.
FILES_A_TURN = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Garbage:
    # The CDN's files by path, and uploads that no revision uses by hash, each with its size.
    files: dict[str, int]
    uploads: dict[str, int]


def collect(*, grace: timedelta | None = None, dry_run: bool, by: Principal = OPERATOR) -> Garbage:
    grace = timedelta(days=settings.PACKHOUSE_GRACE_DAYS) if grace is None else grace
    storage, cutoff = cdn_storage(), timezone.now() - grace
    with publisher_lock():
        # A restored database would take the CDN's newest files for garbage, so look for that first.
        survey(storage)
        refuse_frozen()
        lists, kill_lists = _lists_in_use(cutoff)
    needed = files_of_lists(lists) | set(map(list_path, kill_lists)) | _once_live()
    unused = CdnFile.objects.filter(used__lt=cutoff).exclude(path__startswith="r/")
    files = {
        path: size for path, size in unused.values_list("path", "size").order_by("path") if path not in needed
    }
    if dry_run:
        return Garbage(files=files, uploads=dict(_unused_uploads(cutoff).values_list("hash", "size")))

    deleted: dict[str, int] = {}
    for batch in batches(list(files), FILES_A_TURN):
        with publisher_lock():
            refuse_frozen()
            # The publisher stamps every file that it comes to need, so this finds those needed since.
            still_unused = dict(unused.filter(path__in=batch).values_list("path", "size"))
            remove(storage, still_unused)
            deleted |= still_unused
    garbage = Garbage(files=deleted, uploads=_delete_uploads(cutoff))
    if garbage.files or garbage.uploads:
        summary = (
            f"collected {len(garbage.files)} files from the CDN and {len(garbage.uploads)} unused uploads"
        )
        record(by, "collected", summary)
    if deleted:
        with release_lock():
            # An earlier backup believes that these files are there. A new head shows that it is out of date.
            change_heads()
        publish_pending()
    return garbage


def _lists_in_use(cutoff: datetime) -> tuple[set[str], set[str]]:
    """The content lists and kill lists that were on the CDN since the cutoff, or are about to be."""
    heads = [head.says for head in Head.objects.filter(Q(replaced=None) | Q(replaced__gte=cutoff))]
    newest = {newest_list(channel).hash for channel in channels() if channel.listed}
    return {head.content.hash for head in heads} | newest, {head.kills.hash for head in heads}


def _once_live() -> set[str]:
    offers = Offer.objects.filter(channel="live", since__isnull=False, revision__kill=None)
    offered, unkilled = (
        offers.values("revision"),
        Revision.objects.filter(kill=None).values_list("hash", flat=True),
    )
    packs = {*unkilled.filter(id__in=offered), *unkilled.filter(dependents__in=offered)}
    envelopes = offers.filter(envelope__isnull=False).values_list("envelope", flat=True)
    return files_of_packs(packs) | set(envelopes)


def _unused_uploads(cutoff: datetime) -> QuerySet[Blob]:
    queued = Submission.objects.filter(state=Submission.State.QUEUED).aggregate(since=Min("created"))["since"]
    # Not NOT IN: once its subquery outgrows work_mem, PostgreSQL reads all of it again for each row.
    return Blob.objects.filter(
        ~Exists(Revision.objects.filter(hash=OuterRef("hash"))),
        ~Exists(Revision.assets.through.objects.filter(blob=OuterRef("hash"))),
        ~Exists(Submission.objects.exclude(state=Submission.State.REFUSED).filter(source=OuterRef("hash"))),
        touched__lt=min(cutoff, (queued or timezone.now()) - UPLOAD_GRACE),
    )


def _delete_uploads(cutoff: datetime) -> dict[str, int]:
    deleted: dict[str, int] = {}
    for batch in batches(list(_unused_uploads(cutoff).values_list("hash", flat=True))):
        with transaction.atomic():
            rows = _unused_uploads(cutoff).filter(hash__in=batch).select_for_update()
            sizes = dict(rows.values_list("hash", "size"))
            Blob.objects.filter(hash__in=sizes).only("hash").delete()
        deleted |= sizes
    return deleted
