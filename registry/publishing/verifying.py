"""Checking the CDN against the database, byte for byte, and repairing it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Finding
from packs.wire import root as wire
from packs.wire.channels import INCLUDED_CHANNELS
from packs.wire.envelope import Envelope
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.head import Head as HeadPayload
from packs.wire.lists import read_kill_list
from packs.wire.paths import envelope_path, hash_in_path, head_path, list_path, pack_path, root_path
from registry import queries
from registry.models import CdnFile, Channel, Controls, Head, Kill, Offer, PackPatch, Recovery, Root
from registry.publishing.files import batches, publisher_lock, read_recorded_list, upload
from registry.publishing.publisher import publish_pending
from registry.publishing.reach import Reach
from registry.publishing.read_cdn_heads import request_upload_again
from registry.publishing.referenced_files import files_of_lists, patches_of_head
from registry.releases.guards import FROZEN, refuse_frozen
from registry.releases.offer_order import is_required, listed_offers
from registry.releases.offers import group_by_item, with_revisions
from registry.storage import cdn_storage
from registry.storage.cloudflare import purge
from registry.storage.interface import Storage

_REBUILD_HINT = "Run `packhouse verify-cdn --rebuild`."
# A killed pack's files normally leave within seconds. After this long, something is stopping them.
_MAX_CLEARING_TIME = timedelta(hours=1)
# The publisher's lock is released after this many uploads, because a kill may be waiting for it.
_UPLOADS_PER_LOCK = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    """The result of checking the CDN."""

    # How many files were checked.
    files: int
    # A finding about one file has that file's path in `file`.
    findings: list[Finding]


class _EntrySummary(NamedTuple):
    """The parts of a list entry that must be the same in the database and on the CDN."""

    required: bool
    # In the list's order.
    offers: list[Reach]


def verify() -> Verification:
    """Check the CDN's heads, files, envelopes and lists against the database, and change nothing.

    No lock is held while the files are read, so kills are still published meanwhile.
    """
    storage = cdn_storage()
    findings: list[Finding] = []
    with publisher_lock():
        channels = Channel.all()
        for channel in channels:
            findings.extend(_check_head(storage, channel))
        findings.extend(_check_conditional_writes(storage))
        heads = [channel.head.payload for channel in channels if channel.head]
        stored_paths = _read_stored_paths()

    paths = _files_of_heads(heads) | stored_paths
    file_findings = list(_check_files(storage, paths))
    # A kill or a collection may have removed files during the check. That is not damage.
    removed_paths = stored_paths - _read_stored_paths()
    findings.extend(finding for finding in file_findings if finding.file not in removed_paths)

    findings.extend(_check_killed_files(storage))
    for channel in channels:
        findings.extend(_check_envelopes(storage, channel))
    if Recovery.pending():
        # Nothing can be repaired before an admin reconciles, so that is the hint for every finding.
        findings = [replace(finding, hint=FROZEN.hint) for finding in findings]
        findings.append(FROZEN)
    else:
        for channel in channels:
            findings.extend(_check_lists(channel))
    return Verification(files=len(paths) + len(heads), findings=findings)


def rebuild(verification: Verification) -> None:
    """Upload again the files that were missing or damaged, and build every list again from the database."""
    storage = cdn_storage()
    damaged_paths = []
    for finding in verification.findings:
        if finding.rule == "cdn-damaged" and finding.file:
            damaged_paths.append(finding.file)
    with publisher_lock():
        request_upload_again(damaged_paths)
        Kill.objects.update(cleared=False)
    publish_pending()
    # If the database is a restored backup, a missing file may belong to a pack that was killed after the backup.
    refuse_frozen()
    # The files that are still missing are in no current list, but a phone with an older list may ask for them.
    for batch in batches(damaged_paths, _UPLOADS_PER_LOCK):
        with publisher_lock():
            upload(storage, CdnFile.objects.filter(path__in=batch, stored=False))
    purge(damaged_paths)


def _read_stored_paths() -> set[str]:
    """Return the path of every file that the database marks as stored on the CDN."""
    return set(CdnFile.objects.filter(stored=True).values_list("path", flat=True))


def _files_of_heads(heads: Sequence[HeadPayload]) -> set[str]:
    """Return the path of every file that these heads lead to, including their kill lists and roots."""
    paths = files_of_lists({head.content.hash for head in heads})
    for head in heads:
        paths.add(list_path(head.kills.hash))
        paths.update(patches_of_head(head))
        for number in range(1, head.root + 1):
            paths.add(root_path(number))
    return paths


def _check_head(storage: Storage, channel: Channel) -> Iterator[Finding]:
    """Yield a finding if the channel's head on the CDN is missing, unknown, old or expired."""
    path = head_path(channel.head_name)
    stored = storage.read(path)
    if stored is None:
        yield _difference(f"The {channel} head is missing", path)
        return
    stored_hash = sha256(stored.data)
    if not Head.objects.filter(hash=stored_hash).exists():
        found = f"The database never recorded the {channel} head"
        hint = "If the database is a restored backup, have an admin reconcile. If not, run with `--rebuild`."
        yield Finding(rule="cdn-differs", file=path, found=found, hint=hint)
    elif channel.head is None or stored_hash != channel.head.hash:
        yield _difference(f"The {channel} head is not the last that was published", path)
    elif channel.head.expires < timezone.now():
        yield _difference(f"The {channel} head expired on {channel.head.expires:%Y-%m-%d}", path)


def _check_conditional_writes(storage: Storage) -> Iterator[Finding]:
    """Yield a finding if the store accepts a write whose condition is false, as some S3-like stores do."""
    path = head_path(queries.channel("internal").head_name)
    head = storage.read(path)
    if head and storage.ignores_conditions(path, head.data):
        found = "The storage ignores conditional writes, so a late publisher could undo a kill"
        hint = "Use a store that honours If-Match and If-None-Match on PutObject."
        yield Finding(rule="cdn-differs", found=found, hint=hint)


def _check_files(storage: Storage, paths: set[str]) -> Iterator[Finding]:
    """Yield a finding for each of these files that is missing from the CDN or has the wrong hash."""
    # Unlike the other files, a root does not have its hash in its path.
    root_hashes = {root_path(root.number): sha256(bytes(root.data)) for root in Root.objects.all()}
    for path in sorted(paths):
        expected_hash = hash_in_path(path) or root_hashes.get(path)
        stored = storage.read(path)
        if stored is None:
            yield Finding(rule="cdn-damaged", file=path, found=f"{path} is missing", hint=_REBUILD_HINT)
        elif sha256(stored.data) != expected_hash:
            yield Finding(rule="cdn-damaged", file=path, found=f"{path} is damaged", hint=_REBUILD_HINT)


def _check_killed_files(storage: Storage) -> Iterator[Finding]:
    """Yield findings for kills that are taking too long to clear, and for cleared packs that are on the CDN."""
    overdue = Kill.objects.filter(cleared=False, at__lt=timezone.now() - _MAX_CLEARING_TIME).count()
    if overdue:
        found = f"The files of {overdue:,} killed packs have yet to leave the CDN or its cache"
        hint = "The publisher's log says why: it must be able to delete from the storage, and to purge."
        yield Finding(rule="cdn-differs", found=found, hint=hint)
    for pack_hash in Kill.objects.filter(cleared=True).values_list("hash", flat=True):
        path = pack_path(pack_hash)
        if storage.exists(path):
            yield _difference(f"{path} is a killed pack", path)
    patches = PackPatch.objects.filter(
        Q(base__kill__cleared=True) | Q(result__kill__cleared=True), ready=True
    )
    for path in sorted(set(patches.values_list("file", flat=True))):
        if storage.exists(path):
            yield _difference(f"{path} is a patch of a killed pack", path)


def _check_envelopes(storage: Storage, channel: Channel) -> Iterator[Finding]:
    """Yield a finding for each envelope that a phone would refuse under the root that the head names."""
    if channel.head is None:
        return
    root_row = Root.objects.filter(number=channel.head.root).first()
    if root_row is None:
        return
    root = wire.Root.unverified(bytes(root_row.data))
    for entry in queries.catalogue(channel.name):
        for offer in entry.offers:
            stored = storage.read(envelope_path(offer.envelope))
            if stored is None or sha256(stored.data) != offer.envelope:
                # `_check_files` has already reported this file.
                continue
            try:
                Envelope.verify(stored.data, root)
            except WireError as error:
                found = f"On {channel}, phones refuse the envelope of {entry.item} r{offer.revision}: {error}"
                yield _difference(found)


def _check_lists(channel: Channel) -> Iterator[Finding]:
    """Yield a finding for each entry, kill list or formulas switch that is published and is not the database's."""
    if channel.head is None or not channel.is_published:
        found = f"{channel} has changes that are not published"
        if channel.error:
            found += f": {channel.error}"
        yield _difference(found)
        return

    wanted_entries = _summarise_wanted_entries(channel)
    published_entries = _summarise_published_entries(channel)
    differences = []
    for item in sorted(wanted_entries.keys() | published_entries.keys()):
        if wanted_entries.get(item) != published_entries.get(item):
            differences.append(f"the entry of {item}")
    payload = channel.head.payload
    if read_kill_list(read_recorded_list(payload.kills.hash)) != queries.killed_packs():
        differences.append("the kill list")
    if payload.formulas != Controls.current().formulas:
        differences.append("the formulas switch")

    if queries.channel(channel.name).wanted != channel.wanted:
        # A change came during the check, and that explains a difference.
        return
    for difference in differences:
        yield _difference(f"On {channel}, {difference} is not the database's")


def _summarise_wanted_entries(channel: Channel) -> dict[str, _EntrySummary]:
    """Return what the database's offers say that the channel's list should hold, by item."""
    standing = Offer.objects.filter(Offer.LISTABLE, channel__in=INCLUDED_CHANNELS[channel.wire_name])
    entries = {}
    for item_offers in group_by_item(with_revisions(standing)).values():
        offers = listed_offers(channel.wire_name, item_offers)
        item = offers[0].revision.item.name
        entries[item] = _EntrySummary(is_required(offers), list(map(Reach.of_offer, offers)))
    return entries


def _summarise_published_entries(channel: Channel) -> dict[str, _EntrySummary]:
    """Return what the channel's published list holds, by item."""
    entries = {}
    for entry in queries.catalogue(channel.name):
        entries[entry.item] = _EntrySummary(entry.required, list(map(Reach.of_listed, entry.offers)))
    return entries


def _difference(found: str, path: str | None = None) -> Finding:
    """Return a `cdn-differs` finding that a rebuild repairs."""
    return Finding(rule="cdn-differs", file=path, found=found, hint=_REBUILD_HINT)
