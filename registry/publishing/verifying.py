"""Checking the CDN against the database, byte for byte, and mending it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

from django.utils import timezone

from packs.base.findings import Finding
from packs.wire import root as wire
from packs.wire.channels import INCLUDES
from packs.wire.envelope import Envelope
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.lists import read_kill_list
from packs.wire.offers import BUCKETS
from packs.wire.paths import envelope_path, hash_in, head_path, list_path, pack_path, root_path
from registry import queries
from registry.models import CdnFile, Channel, Controls, Head, Kill, Offer, Recovery, Root
from registry.publishing.files import batches, publisher_lock, recorded_list, upload
from registry.publishing.publisher import publish_pending
from registry.publishing.read_cdn_heads import upload_again
from registry.publishing.referenced_files import files_of_lists
from registry.releases.guards import FROZEN, refuse_frozen
from registry.releases.offer_order import is_required, listed
from registry.releases.offers import by_item, with_revisions
from registry.storage import cdn_storage
from registry.storage.cloudflare import purge
from registry.storage.interface import Storage

_REBUILD = "Run `packhouse verify-cdn --rebuild`."
# A killed pack's files leave within seconds, unless something stands in the way.
CLEARING_TIME = timedelta(hours=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    files: int
    # A finding about one file has its path as `file`.
    findings: list[Finding]


def verify() -> Verification:
    """It changes nothing, and holds no lock while it reads the files, so kills go out meanwhile."""
    storage = cdn_storage()
    with publisher_lock():
        channels = queries.channels()
        findings = [finding for channel in channels for finding in _head_findings(storage, channel)]
        findings += _store_findings(storage)
        heads = [channel.head.says for channel in channels if channel.head]
        stored = _stored_paths()
    paths = files_of_lists({head.content.hash for head in heads})
    paths |= {list_path(head.kills.hash) for head in heads}
    paths |= {root_path(number) for head in heads for number in range(1, head.root + 1)}
    paths |= stored
    damaged = list(_file_findings(storage, paths))
    # A kill or a collection may have taken files away meanwhile.
    removed = stored - _stored_paths()
    findings += [finding for finding in damaged if finding.file not in removed]
    findings += _uncleared_findings()
    for hash in Kill.objects.filter(cleared=True).values_list("hash", flat=True):
        if storage.exists(pack_path(hash)):
            findings.append(_differs(f"{pack_path(hash)} is a killed pack", pack_path(hash)))
    findings += [finding for channel in channels for finding in _envelope_findings(storage, channel)]
    if Recovery.pending():
        # Nothing can be mended before that is.
        findings = [replace(finding, hint=FROZEN.hint) for finding in (*findings, FROZEN)]
    else:
        findings += [finding for channel in channels for finding in _list_findings(channel)]
    return Verification(files=len(paths) + len(heads), findings=findings)


def rebuild(found: Verification) -> None:
    """Upload again what was found missing or damaged, and make every list afresh from the database."""
    storage = cdn_storage()
    bad = [finding.file for finding in found.findings if finding.file and finding.rule == "cdn-damaged"]
    with publisher_lock():
        upload_again(bad)
        Kill.objects.update(cleared=False)
    publish_pending()
    # What a restored database misses on the CDN may have been killed since.
    refuse_frozen()
    # What is left is in no current list, but a phone with an older one may still ask for it.
    for batch in batches(bad, 20):
        with publisher_lock():
            upload(storage, CdnFile.objects.filter(path__in=batch, stored=False))
    purge(bad)


def _store_findings(storage: Storage) -> Iterator[Finding]:
    """Some stores that pass for S3 accept a condition and do not apply it."""
    path = head_path(queries.channel("internal").head_name)
    if (head := storage.read(path)) and storage.ignores_conditions(path, head.data):
        found = "The storage ignores conditional writes, so a late publisher could undo a kill"
        hint = "Use a store that honours If-Match and If-None-Match on PutObject."
        yield Finding(rule="cdn-differs", found=found, hint=hint)


def _stored_paths() -> set[str]:
    return set(CdnFile.objects.filter(stored=True).values_list("path", flat=True))


def _uncleared_findings() -> Iterator[Finding]:
    if count := Kill.objects.filter(cleared=False, at__lt=timezone.now() - CLEARING_TIME).count():
        found = f"The files of {count:,} killed packs have yet to leave the CDN or its cache"
        hint = "The publisher's log says why: it must be able to delete from the storage, and to purge."
        yield Finding(rule="cdn-differs", found=found, hint=hint)


def _head_findings(storage: Storage, channel: Channel) -> Iterator[Finding]:
    path = head_path(channel.head_name)
    stored = storage.read(path)
    if stored is None:
        yield _differs(f"The {channel} head is missing", path)
    elif not Head.objects.filter(hash=sha256(stored.data)).exists():
        hint = "If the database is a restored backup, have an admin reconcile. If not, run with `--rebuild`."
        yield Finding(
            rule="cdn-differs", file=path, found=f"The database never recorded the {channel} head", hint=hint
        )
    elif channel.head is None or sha256(stored.data) != channel.head.hash:
        yield _differs(f"The {channel} head is not the last that was published", path)
    elif channel.head.expires < timezone.now():
        yield _differs(f"The {channel} head expired on {channel.head.expires:%Y-%m-%d}", path)


def _file_findings(storage: Storage, paths: set[str]) -> Iterator[Finding]:
    roots = {root_path(root.number): sha256(bytes(root.data)) for root in Root.objects.all()}
    for path in sorted(paths):
        stored = storage.read(path)
        if stored is None or sha256(stored.data) != (hash_in(path) or roots.get(path)):
            found = f"{path} is {'missing' if stored is None else 'damaged'}"
            yield Finding(rule="cdn-damaged", file=path, found=found, hint=_REBUILD)


def _envelope_findings(storage: Storage, channel: Channel) -> Iterator[Finding]:
    """As a phone checks them: against the root that the head names. A damaged file has been reported already."""
    row = Root.objects.filter(number=channel.head.root).first() if channel.head else None
    if row is None:
        return
    root = wire.Root.unverified(bytes(row.data))
    for entry in queries.catalogue(channel.name):
        for offer in entry.offers:
            stored = storage.read(envelope_path(offer.envelope))
            try:
                if stored and sha256(stored.data) == offer.envelope:
                    Envelope.verify(stored.data, root)
            except WireError as error:
                yield _differs(
                    f"On {channel}, phones refuse the envelope of {entry.item} r{offer.revision}: {error}"
                )


def _list_findings(channel: Channel) -> Iterator[Finding]:
    if channel.head is None or not channel.is_published:
        yield _differs(
            f"{channel} has changes that are not published" + (f": {channel.error}" if channel.error else "")
        )
        return
    says = channel.head.says
    ours, theirs = _entries_wanted(channel), _entries_published(channel)
    differing = [
        f"the entry of {item}" for item in sorted({*ours, *theirs}) if ours.get(item) != theirs.get(item)
    ]
    if read_kill_list(recorded_list(says.kills.hash)) != queries.killed_packs():
        differing.append("the kill list")
    if says.formulas != Controls.current().formulas:
        differing.append("the formulas switch")
    # A change that came during the check explains a difference.
    if queries.channel(channel.name).wanted == channel.wanted:
        yield from (_differs(f"On {channel}, {what} is not the database's") for what in differing)


def _entries_wanted(channel: Channel) -> dict[str, object]:
    standing = Offer.objects.filter(channel__in=INCLUDES[channel.wire_name], state__in=Offer.STANDING)
    lists = [listed(channel.wire_name, offers) for offers in by_item(with_revisions(standing)).values()]
    return {
        offers[0].revision.item.name: (is_required(offers), [(o.revision.hash, o.share) for o in offers])
        for offers in lists
    }


def _entries_published(channel: Channel) -> dict[str, object]:
    return {
        entry.item: (entry.required, [(offer.pack, offer.share or BUCKETS) for offer in entry.offers])
        for entry in queries.catalogue(channel.name)
    }


def _differs(found: str, path: str | None = None) -> Finding:
    return Finding(rule="cdn-differs", file=path, found=found, hint=_REBUILD)
