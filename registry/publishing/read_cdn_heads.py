"""Reading the CDN's heads before anything is written, and reacting to what they show.

Each head is in one of three states:

- It is the last head that was published, or a head that was recorded after it. All is well.
- It is validly signed and newer, but was never recorded. So the database is a restored backup, and releases
  are frozen.
- It is missing, damaged or older. So the CDN has lost files, and whatever is missing is uploaded again.
"""

from collections.abc import Collection

from packs.base.findings import Failure, Finding, Refusal
from packs.wire import head as wire
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.lists import read_kill_list
from packs.wire.paths import head_path, list_path, root_path
from registry.audit import record_event
from registry.locks import release_lock
from registry.models import CdnFile, Channel, Controls, Head, Kill, Recovery, Release, Revision, Slot
from registry.policy import SYSTEM, Principal
from registry.publishing.entries import drop_revoked_envelopes
from registry.publishing.files import batches
from registry.publishing.heads import ChannelHead, is_newer_than_published, mark_head_published, record_head
from registry.publishing.roots import install_root, newest_root
from registry.releases.formula_switch import apply_formula_switch
from registry.releases.kills import add_kills
from registry.releases.publish_requests import request_new_heads
from registry.releases.rollouts import apply_hold
from registry.storage.interface import Storage, StoredFile
from registry.webhooks import notify

# The folders of packs, assets, envelopes, lists, patches and roots.
_IMMUTABLE_FOLDERS = ("p", "b", "e", "i", "d", "r")
# No registry makes this many lists. A head with such a version is not evidence of a restore, and the registry
# could not go on counting from it.
_IMPOSSIBLE_LIST_VERSION = 2**30


def inspect_cdn_heads(storage: Storage) -> list[ChannelHead]:
    """Read each channel's head from the CDN, and react to a restored database or to lost files.

    Return the heads in the order of publishing, which is live first.
    """
    channels = list(reversed(Channel.all()))
    files = [storage.read(head_path(channel.head_name)) for channel in channels]
    head_keys = newest_root().keys["head"]
    cdn_heads = []
    for channel, file in zip(channels, files, strict=True):
        cdn_heads.append(_examine_head(storage, channel, file, head_keys))

    has_lost_head = any(cdn_head.channel.head and not cdn_head.is_intact for cdn_head in cdn_heads)
    if has_lost_head:
        missing_paths = find_missing_files(storage)
        # `upload_again` wakes the publisher. If it ran with nothing new to upload, the publisher would
        # never rest on a store that refuses writes.
        if missing_paths:
            request_upload_again(missing_paths)
    return cdn_heads


def find_missing_files(storage: Storage) -> list[str]:
    """Return the paths that the database marks as stored, but that the CDN lacks or holds with another size."""
    size_on_cdn = {}
    for folder in _IMMUTABLE_FOLDERS:
        for entry in storage.entries(folder):
            size_on_cdn[entry.path] = entry.size
    recorded = CdnFile.objects.filter(stored=True).values_list("path", "size")
    return [path for path, size in recorded if size_on_cdn.get(path) != size]


def request_upload_again(paths: Collection[str]) -> None:
    """Mark these files as not stored, and ask the publisher to build every list again.

    The publisher then uploads those of the files that a list needs.
    """
    with release_lock():
        # A restored database may have taken a newer root from the CDN, and that root may revoke its envelopes.
        drop_revoked_envelopes(newest_root())
        for batch in batches(list(paths)):
            CdnFile.objects.filter(path__in=batch).update(stored=False)
        request_new_heads()
        for channel in Channel.objects.all():
            Slot.objects.filter(channel=channel.name).update(wanted=channel.wanted)


def freeze_releases(principal: Principal, head: Head, why: str) -> Recovery:
    """Freeze releases until an admin reconciles, and hold every rollout. The caller must hold the release lock."""
    recovery = Recovery.pending()
    if recovery is None:
        recovery = Recovery.objects.create(head=head)
        event = record_event(
            principal, "frozen", f"froze releases: {why}", channel=head.channel, seq=head.seq
        )
        notify(event)
    # The database cannot know which of its rollouts a person has held since the backup.
    for release in Release.objects.filter(state=Release.State.ROLLING):
        apply_hold(SYSTEM, release, "the database was restored from a backup")
    return recovery


def read_list_from_cdn(storage: Storage, list_hash: str) -> bytes:
    """Read a content list, page or kill list from the CDN. Raise `Failure` if it is missing or damaged.

    The database need not know the list.
    """
    path = list_path(list_hash)
    stored = storage.read(path)
    if stored is None or sha256(stored.data) != list_hash:
        found = f"The CDN's head leads to {path}, which is missing or damaged"
        hint = "Restore that file. If the head is a forgery, install a root that revokes the head key."
        raise Failure(Finding(rule="cdn-damaged", found=found, hint=hint))
    return stored.data


def _examine_head(
    storage: Storage, channel: Channel, file: StoredFile | None, head_keys: tuple[str, ...]
) -> ChannelHead:
    """Compare a channel's head on the CDN with the database. If the CDN's is newer, it becomes `channel.head`."""
    if file is None:
        return ChannelHead(channel, version=None, is_intact=False)
    file_hash = sha256(file.data)
    if channel.head and channel.head.hash == file_hash:
        return ChannelHead(channel, file.version, is_intact=True)

    recorded = Head.objects.filter(hash=file_hash).first()
    if recorded:
        is_accepted = _accept_recorded_head(channel, recorded)
    else:
        is_accepted = _accept_unrecorded_head(storage, channel, file.data, head_keys)
    if is_accepted:
        return ChannelHead(channel, file.version, is_intact=True, written=file.data)
    return ChannelHead(channel, file.version, is_intact=False)


def _accept_recorded_head(channel: Channel, head: Head) -> bool:
    """Mark a recorded head as published if it is this channel's and is newer. Return whether it was.

    This happens when the publisher was stopped after a swap, or when the store's answer to a swap was lost.
    """
    if head.channel != channel.name or not is_newer_than_published(head, channel):
        return False
    mark_head_published(channel, head)
    return True


def _accept_unrecorded_head(
    storage: Storage, channel: Channel, data: bytes, head_keys: tuple[str, ...]
) -> bool:
    """Adopt a head that the database never recorded, if it proves a restore. Return whether it was adopted.

    `head_keys` are the head keys from before any root was taken from the CDN.
    """
    _adopt_newer_roots(storage)
    try:
        payload = wire.Head.verify(data, head_keys + newest_root().keys["head"])
    except WireError:
        return False
    if payload.channel != channel.name:
        return False
    if channel.head and payload.order < channel.head.payload.order:
        return False
    if max(payload.content.version, payload.kills.version) >= _IMPOSSIBLE_LIST_VERSION:
        return False
    killed_hashes = read_kill_list(read_list_from_cdn(storage, payload.kills.hash))
    _adopt_head(channel, data, payload, killed_hashes)
    return True


def _adopt_newer_roots(storage: Storage) -> None:
    """Install each valid root that the CDN has and the database lacks. The backup may be older than a rotation."""
    number = newest_root().number + 1
    while stored := storage.read(root_path(number)):
        try:
            root = install_root(SYSTEM, stored.data)
        except Refusal:
            return
        if root.number != number:
            return
        number += 1


def _adopt_head(channel: Channel, data: bytes, payload: wire.Head, killed_hashes: frozenset[str]) -> None:
    """Record the CDN's head as published, and freeze releases.

    Whatever that head has stopped stays stopped: its kills are copied, and formulas stay off if it has them off.
    """
    with release_lock():
        head = record_head(data, payload)
        mark_head_published(channel, head)
        recovery = freeze_releases(
            SYSTEM, head, f"the CDN has a {channel} head that the database never recorded"
        )
        if Controls.current().formulas and not payload.formulas:
            apply_formula_switch(SYSTEM, on=False)
        kills_version = payload.kills.version
        Controls.objects.filter(kills_version__lt=kills_version).update(kills_version=kills_version)
        _adopt_kills(killed_hashes, recovery)


def _adopt_kills(killed_hashes: frozenset[str], recovery: Recovery) -> None:
    """Add a kill for each pack on the CDN's kill list that the database does not have as killed."""
    new_hashes = sorted(killed_hashes.difference(Kill.objects.values_list("hash", flat=True)))
    revision_id_by_hash: dict[str, int] = {}
    for batch in batches(new_hashes):
        revision_id_by_hash.update(Revision.objects.filter(hash__in=batch).values_list("hash", "id"))
    kills = []
    for pack_hash in new_hashes:
        kill = Kill(
            hash=pack_hash,
            revision_id=revision_id_by_hash.get(pack_hash),
            by=SYSTEM.name,
            reason="it was on the CDN's kill list when the database was restored",
            recovery=recovery,
        )
        kills.append(kill)
    add_kills(kills)
