"""Publishing a channel's head.

First the kill list and the roots that it names are uploaded. Then the head is signed and recorded in the
database. Last, it is swapped in on the CDN.
"""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Failure, Finding
from packs.wire import head as wire
from packs.wire.fields import MAX_INTEGER, sha256
from packs.wire.paths import head_path, list_path, root_path
from packs.wire.root import Root
from registry import clock, models
from registry.models import CdnFile, Channel, Controls, Head
from registry.publishing.files import new_list_file, upload
from registry.publishing.kills_to_cdn import build_kill_list
from registry.publishing.patch_names import with_list_patches
from registry.signing.keyring import signer
from registry.storage.interface import Storage, SwapLost

# A head is signed again at this age even if nothing has changed, so that it never expires.
_SIGN_AGAIN_AFTER_SECONDS = 24 * 3600
# No clock gives so high a `seq`: only a thief of the head key does. Under a new root such heads are ignored.
_IMPOSSIBLE_SEQ = 2**52


@dataclass(slots=True)
class ChannelHead:
    """A channel, and the state of its head's file on the CDN during one run of the publisher."""

    channel: Channel
    # The store's version of the file, for compare-and-swap. None if there is no file.
    version: str | None
    # Whether the file is `channel.head`. If not, the CDN has lost what was published.
    is_intact: bool
    # The bytes that this run has written there, or that this run is the first to see there.
    written: bytes | None = None

    @property
    def path(self) -> str:
        return head_path(self.channel.head_name)


def update_head(
    storage: Storage, cdn_head: ChannelHead, root: Root, content: wire.ListRef, *, force: bool = False
) -> None:
    """Publish a head that names this content list, this root, the current kills and the formulas switch.

    Nothing is written if the CDN has a recent head that already says all that, unless `force` is set.
    """
    channel = cdn_head.channel
    controls = Controls.current()
    now = int(timezone.now().timestamp())
    content = with_list_patches(channel, "content", content)
    if channel.head and _has_current_root_and_kills(channel.head.payload, root, controls):
        published = channel.head.payload
        kills = with_list_patches(channel, "kills", published.kills)
        is_unchanged = (published.content, published.kills, published.formulas) == (
            content,
            kills,
            controls.formulas,
        )
        if is_unchanged and _is_recent(published) and cdn_head.is_intact and not force:
            return
    else:
        kills = with_list_patches(channel, "kills", _upload_kill_list_and_roots(storage, root, controls))
    draft = wire.Head(
        channel=channel.wire_name,
        root=root.number,
        seq=now,
        issued=now,
        expires=now + wire.LIFETIME_SECONDS,
        content=content,
        kills=kills,
        formulas=controls.formulas,
    )
    head = _sign_and_record(channel, draft, root)
    _swap_in(storage, cdn_head, head)


def record_head(data: bytes, payload: wire.Head) -> Head:
    """Save a signed head in the database."""
    return Head.objects.create(
        channel=payload.channel, hash=sha256(data), data=data, root=payload.root, seq=payload.seq
    )


def mark_head_published(channel: Channel, head: Head) -> None:
    """Record that this head is the one on the CDN, and that it has replaced the channel's earlier heads."""
    with transaction.atomic():
        earlier_heads = Head.objects.filter(channel=channel.name, replaced=None, id__lt=head.id)
        earlier_heads.update(replaced=timezone.now())
        channel.head = head
        channel.save(update_fields=["head"])


def is_newer_than_published(head: Head, channel: Channel) -> bool:
    """Return whether this head was recorded after the last head that is known to have reached the CDN."""
    return channel.head_id is None or head.id > channel.head_id


def _is_recent(payload: wire.Head) -> bool:
    """Return whether the head needs no new signature: it is not old, and was not dated by a clock that had jumped."""
    is_old = timezone.now().timestamp() >= payload.issued + _SIGN_AGAIN_AFTER_SECONDS
    is_from_the_future = payload.issued > clock.latest_now().timestamp() + _SIGN_AGAIN_AFTER_SECONDS
    return not is_old and not is_from_the_future


def _has_current_root_and_kills(payload: wire.Head, root: Root, controls: Controls) -> bool:
    """Return whether the head names this root and the newest kill list, and the CDN has all those files."""
    if payload.root != root.number or payload.kills.version != controls.kills_version:
        return False
    paths = [root_path(number) for number in range(1, payload.root + 1)]
    paths.append(list_path(payload.kills.hash))
    return CdnFile.objects.filter(path__in=paths, stored=True).count() == len(paths)


def _upload_kill_list_and_roots(storage: Storage, root: Root, controls: Controls) -> wire.ListRef:
    """Upload the kill list and every root up to this one. Return a head's reference to the kill list."""
    # `controls` was read before the kills, so the list has at least the kills that its version stands for.
    kill_list = build_kill_list()
    files = [new_list_file(kill_list)]
    for row in models.Root.objects.filter(number__lte=root.number).order_by("number"):
        files.append(CdnFile(path=root_path(row.number), size=len(row.data), data=row.data))
    upload(storage, files)
    return wire.ListRef.of(kill_list, controls.kills_version)


def _sign_and_record(channel: Channel, draft: wire.Head, root: Root) -> Head:
    """Sign the draft with a `seq` above that of the channel's earlier heads, and record it.

    If an earlier attempt recorded the same head and failed to publish it, return that head instead.
    """
    heads = Head.objects.filter(channel=channel.name).filter(Q(root=root.number) | Q(seq__lt=_IMPOSSIBLE_SEQ))
    latest = heads.order_by("-seq").first()
    if latest:
        if _can_reuse(latest, draft, channel):
            return latest
        if latest.seq >= MAX_INTEGER:
            found = f"The {channel} head's seq has been run up to its limit, which takes a stolen head key"
            hint = "Install a root that revokes that key."
            raise Failure(Finding(rule="seq-exhausted", found=found, hint=hint))
        draft = replace(draft, seq=max(latest.seq + 1, draft.seq))
    data = draft.sign(signer("head", root))
    return record_head(data, draft)


def _can_reuse(recorded: Head, draft: wire.Head, channel: Channel) -> bool:
    """Return whether a recorded head is recent, is not yet published, and says the same as the draft.

    Without reuse, a store that stays down would cost a signature and a row at every attempt.
    """
    payload = recorded.payload
    draft_with_same_times = replace(draft, seq=payload.seq, issued=payload.issued, expires=payload.expires)
    return (
        payload == draft_with_same_times
        and _is_recent(payload)
        and is_newer_than_published(recorded, channel)
    )


def _swap_in(storage: Storage, cdn_head: ChannelHead, head: Head) -> None:
    """Replace the head on the CDN with this one. Raise `SwapLost` if another writer has changed the file."""
    if cdn_head.written:
        # A swap does not return the version that it made, so read that version from the store.
        stored = storage.read(cdn_head.path)
        if stored is None or stored.data != cdn_head.written:
            raise SwapLost(f"{cdn_head.path} changed since it was written")
        cdn_head.version = stored.version
    data = bytes(head.data)
    storage.swap(cdn_head.path, data, version=cdn_head.version)
    cdn_head.written = data
    cdn_head.is_intact = True
    mark_head_published(cdn_head.channel, head)
