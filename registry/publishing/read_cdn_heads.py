"""Reading the CDN's heads before anything is written. Each is one of three things.

- The last that was published, or one that was recorded after it: all is well.
- Validly signed, newer, and never recorded: the database is a restored backup. Releases freeze.
- Missing, damaged or older: the CDN has lost files. Whatever is missing is uploaded again.
"""

from collections.abc import Collection
from contextlib import suppress
from itertools import count

from packs.base.findings import Failure, Finding, Refusal
from packs.wire import head as wire
from packs.wire.errors import WireError
from packs.wire.fields import sha256
from packs.wire.lists import read_kill_list
from packs.wire.paths import head_path, list_path, root_path
from registry.audit import record
from registry.locks import release_lock
from registry.models import CdnFile, Channel, Controls, Head, Kill, Recovery, Release, Revision, Slot
from registry.policy import SYSTEM, Principal
from registry.publishing.entries import drop_revoked_envelopes
from registry.publishing.files import HASHED_FOLDERS, batches
from registry.publishing.heads import ChannelHead, confirm, record_head
from registry.publishing.roots import install_root, newest_root
from registry.releases.formula_switch import set_formulas
from registry.releases.kills import add_kills
from registry.releases.publish_requests import change_heads
from registry.releases.rollouts import apply_hold
from registry.storage.interface import Storage, Stored
from registry.webhooks import notify

# No registry has made this many lists. A head that says so is no backup's, and its counts cannot be carried on.
RUNAWAY_VERSION = 2**30


def survey(storage: Storage) -> list[ChannelHead]:
    """Live comes first, as it is published first."""
    channels = Channel.all()[::-1]
    files = [storage.read(head_path(channel.head_name)) for channel in channels]
    keys = newest_root().keys["head"]
    posts = [_post(storage, channel, file, keys) for channel, file in zip(channels, files, strict=True)]
    lost = any(post.channel.head and not post.intact for post in posts)
    # Only on news: it wakes the publisher, which on a store that takes no writes would never rest.
    if lost and (missing := missing_files(storage)):
        upload_again(missing)
    return posts


def missing_files(storage: Storage) -> list[str]:
    present = {
        entry.path: entry.size for folder in (*HASHED_FOLDERS, "r") for entry in storage.entries(folder)
    }
    recorded = CdnFile.objects.filter(stored=True).values_list("path", "size")
    return [path for path, size in recorded if present.get(path) != size]


def upload_again(paths: Collection[str]) -> None:
    """Have every list made afresh, and with it these files uploaded again if it needs them."""
    with release_lock():
        # A restored database may hold envelopes from before a root that it has since taken from the CDN.
        drop_revoked_envelopes(newest_root())
        for batch in batches(list(paths)):
            CdnFile.objects.filter(path__in=batch).update(stored=False)
        change_heads()
        for channel in Channel.objects.all():
            Slot.objects.filter(channel=channel.name).update(wanted=channel.wanted)


def freeze(principal: Principal, head: Head, why: str) -> Recovery:
    """The caller holds the release lock."""
    recovery = Recovery.pending()
    if recovery is None:
        recovery = Recovery.objects.create(head=head)
        notify(record(principal, "frozen", f"froze releases: {why}", channel=head.channel, seq=head.seq))
    # The database cannot know which of its rollouts a person has held since the backup.
    for release in Release.objects.filter(state=Release.State.ROLLING):
        apply_hold(SYSTEM, release, "the database was restored from a backup")
    return recovery


def read_list(storage: Storage, hash: str) -> bytes:
    """A list, page or kill list from the CDN, whoever made it."""
    stored = storage.read(list_path(hash))
    if stored is None or sha256(stored.data) != hash:
        found = f"The CDN's head leads to {list_path(hash)}, which is missing or damaged"
        hint = "Restore that file. If the head is a forgery, install a root that revokes the head key."
        raise Failure(Finding(rule="cdn-damaged", found=found, hint=hint))
    return stored.data


def _post(storage: Storage, channel: Channel, file: Stored | None, keys: tuple[str, ...]) -> ChannelHead:
    if file is None:
        return ChannelHead(channel, None, intact=False)
    confirmed = channel.head_id
    intact = _recognise(storage, channel, file.data, keys)
    return ChannelHead(
        channel, file.version, intact, written=None if channel.head_id == confirmed else file.data
    )


def _recognise(storage: Storage, channel: Channel, data: bytes, keys: tuple[str, ...]) -> bool:
    """Make the head on the CDN `channel.head` if it deserves to be, and say whether it is."""
    if channel.head and channel.head.hash == sha256(data):
        return True
    if known := Head.objects.filter(hash=sha256(data)).first():
        # The publisher was stopped, or the store's answer lost, after the swap had happened.
        arrived = known.channel == channel.name and known.id > (channel.head_id or 0)
        if arrived:
            confirm(channel, known)
        return arrived
    _adopt_roots(storage)
    try:
        says = wire.Head.verify(data, keys + newest_root().keys["head"])
    except WireError:
        return False
    if says.channel != channel.name or (channel.head and says.order < channel.head.says.order):
        return False
    if max(says.content.version, says.kills.version) >= RUNAWAY_VERSION:
        return False
    _adopt_head(channel, data, says, read_kill_list(read_list(storage, says.kills.hash)))
    return True


def _adopt_roots(storage: Storage) -> None:
    """The backup may be older than a rotation."""
    with suppress(Refusal):
        for number in count(newest_root().number + 1):
            stored = storage.read(root_path(number))
            if stored is None or install_root(SYSTEM, stored.data).number != number:
                return


def _adopt_head(channel: Channel, data: bytes, says: wire.Head, killed: frozenset[str]) -> None:
    with release_lock():
        head = record_head(data, says)
        confirm(channel, head)
        recovery = freeze(SYSTEM, head, f"the CDN has a {channel} head that the database never recorded")
        if Controls.current().formulas and not says.formulas:
            set_formulas(SYSTEM, on=False)

        Controls.objects.filter(kills_version__lt=says.kills.version).update(kills_version=says.kills.version)
        unknown = sorted(killed.difference(Kill.objects.values_list("hash", flat=True)))
        ids = {hash: id for batch in batches(unknown) for hash, id in _revision_ids(batch)}
        reason = "it was on the CDN's kill list when the database was restored"
        add_kills(
            [
                Kill(hash=h, revision_id=ids.get(h), by=SYSTEM.name, reason=reason, recovery=recovery)
                for h in unknown
            ]
        )


def _revision_ids(hashes: Collection[str]) -> list[tuple[str, int]]:
    return list(Revision.objects.filter(hash__in=hashes).values_list("hash", "id"))
