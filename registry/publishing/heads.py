"""Making a head: its kill list and roots are uploaded, then it is recorded, then swapped in."""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Failure, Finding
from packs.wire import head as wire
from packs.wire.fields import MAX_INTEGER, sha256
from packs.wire.lists import write_kill_list
from packs.wire.paths import head_path, list_path, root_path
from packs.wire.root import Root
from registry import models
from registry.models import CdnFile, Channel, Controls, Head, Kill
from registry.publishing.files import list_file, upload
from registry.signing.keyring import signer
from registry.storage.interface import Storage, SwapLost

RESIGN_SECONDS = 24 * 3600
# No clock gives such a `seq`. It is the work of a stolen key, and a new root leaves it behind.
RUNAWAY_SEQ = 2**52


@dataclass(slots=True)
class ChannelHead:
    """A channel, and its head's file as the publisher found it."""

    channel: Channel
    # The store's version of the file, for compare-and-swap. None if there is no file.
    version: str | None
    # Whether the file is `channel.head`. If not, the CDN has lost what was published.
    intact: bool
    # What this run of the publisher has put there, or is the first to learn has arrived.
    written: bytes | None = None

    @property
    def path(self) -> str:
        return head_path(self.channel.head_name)

    def lags(self, controls: Controls) -> bool:
        """Whether a kill or the formulas switch has yet to go out here."""
        says = self.channel.head.says if self.channel.head else None
        return says is None or (says.kills.version, says.formulas) != (
            controls.kills_version,
            controls.formulas,
        )


def update_head(
    storage: Storage, post: ChannelHead, root: Root, content: wire.ListRef, *, anew: bool = False
) -> None:
    """Unless it says so already, have the head name this list, this root and the kills of this moment.

    With `anew`, a head is signed even if it does.
    """
    channel, controls, now = post.channel, Controls.current(), int(timezone.now().timestamp())
    last = channel.head.says if channel.head else None
    if last and (last.root, last.kills.version) == (root.number, controls.kills_version) and _has_files(last):
        same = (last.content, last.formulas) == (content, controls.formulas)
        if same and post.intact and not anew and now < last.issued + RESIGN_SECONDS:
            return
        kills = last.kills
    else:
        kills = _upload_roots_and_kills(storage, root, controls)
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
    _swap(storage, post, head)


def record_head(data: bytes, says: wire.Head) -> Head:
    return Head.objects.create(
        channel=says.channel, hash=sha256(data), data=data, root=says.root, seq=says.seq
    )


def confirm(channel: Channel, head: Head) -> None:
    """This head is the one on the CDN."""
    with transaction.atomic():
        earlier = Head.objects.filter(channel=channel.name, replaced=None, id__lt=head.id)
        earlier.update(replaced=timezone.now())
        channel.head = head
        channel.save(update_fields=["head"])


def _has_files(says: wire.Head) -> bool:
    paths = [list_path(says.kills.hash), *map(root_path, range(1, says.root + 1))]
    return CdnFile.objects.filter(path__in=paths, stored=True).count() == len(paths)


def _swap(storage: Storage, post: ChannelHead, head: Head) -> None:
    if post.written:
        # A swap does not say which version it made.
        stored = storage.read(post.path)
        if stored is None or stored.data != post.written:
            raise SwapLost(f"{post.path} changed since it was written")
        post.version = stored.version
    storage.swap(post.path, bytes(head.data), version=post.version)
    post.written, post.intact = bytes(head.data), True
    confirm(post.channel, head)


def _upload_roots_and_kills(storage: Storage, root: Root, controls: Controls) -> wire.ListRef:
    roots = models.Root.objects.filter(number__lte=root.number).order_by("number")
    # The version was read first, so the list holds at least the kills that its version stands for.
    kills = write_kill_list(Kill.objects.values_list("hash", flat=True))
    files = [CdnFile(path=root_path(each.number), size=len(each.data), data=each.data) for each in roots]
    upload(storage, [list_file(kills), *files])
    return wire.ListRef.of(kills, controls.kills_version)


def _sign_and_record(channel: Channel, draft: wire.Head, root: Root) -> Head:
    heads = Head.objects.filter(channel=channel.name).filter(Q(root=root.number) | Q(seq__lt=RUNAWAY_SEQ))
    last = heads.order_by("-seq").first()
    if last is None:
        return record_head(draft.sign(signer("head", root)), draft)
    says = last.says
    same = says == replace(draft, seq=says.seq, issued=says.issued, expires=says.expires)
    # A store that stays down would otherwise cost a signature and a row at every attempt.
    if same and last.id > (channel.head_id or 0) and draft.issued < says.issued + RESIGN_SECONDS:
        return last
    if last.seq >= MAX_INTEGER:
        found = f"The {channel} head's seq has been run up to its limit, which takes a stolen head key"
        raise Failure(
            Finding(rule="seq-exhausted", found=found, hint="Install a root that revokes that key.")
        )
    draft = replace(draft, seq=max(last.seq + 1, draft.seq))
    return record_head(draft.sign(signer("head", root)), draft)
