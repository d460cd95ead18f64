"""The publisher's main steps, which make the CDN match the database. It may be stopped anywhere and run again.

A change in the database raises a channel's `wanted` counter. For each channel, the publisher then:

1. uploads the immutable files: assets, packs, envelopes, pages and the content list (`lists`);
2. signs a head and records it in the database (`heads`);
3. swaps that head in on the CDN (`heads`);
4. only then sets the channel's `published` counter to the `wanted` that it read in step 1.

`kills_to_cdn` describes how a kill goes through these steps.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django import db
from django.db.models.functions import Coalesce
from django.utils import timezone

from packs.base.findings import Failure
from packs.wire.channels import CHANNELS
from packs.wire.head import ListRef
from packs.wire.root import Root
from registry import models
from registry.locks import release_lock
from registry.models import Channel, Controls, Kill, Recovery
from registry.publishing.entries import drop_revoked_envelopes
from registry.publishing.files import publisher_lock
from registry.publishing.heads import ChannelHead, update_head
from registry.publishing.kills_to_cdn import lacks_urgent_change, remove_killed_files
from registry.publishing.lists import is_list_out_of_date, newest_list, update_list
from registry.publishing.purging import PendingPurge
from registry.publishing.read_cdn_heads import inspect_cdn_heads
from registry.publishing.roots import newest_root
from registry.releases.timer import start_clocks
from registry.signing.keyring import signer
from registry.storage import cdn_storage
from registry.storage.interface import Storage, StorageError, SwapLost

# A list is built again if changes came while it was uploading. After this many builds its head is published
# anyway, so that a stream of changes cannot delay the head for ever.
_MAX_LIST_BUILDS = 3


def publish_pending(*, wait: bool = True) -> None:
    """Publish every change that the CDN lacks. After an error, do all that is still possible and then raise it.

    If another publisher is running, wait for it to finish. With `wait` off, return at once instead.
    """
    pending_purge = PendingPurge()
    try:
        with publisher_lock(wait=wait) as has_lock:
            if not has_lock:
                return
            try:
                _publish_once(cdn_storage(), pending_purge)
            except SwapLost:
                # The usual cause is the publisher's own write, which was sent again after a time-out.
                _publish_once(cdn_storage(), pending_purge)
    finally:
        pending_purge.purge_heads()
    pending_purge.purge_killed_files()


def _publish_once(storage: Storage, pending_purge: PendingPurge) -> None:
    """Read the CDN's heads, publish all channels, and add each head that changed to the purge."""
    with _saving_error_on(*CHANNELS):
        cdn_heads = inspect_cdn_heads(storage)
    try:
        _PublisherRun(storage, cdn_heads).publish(pending_purge)
    finally:
        for cdn_head in cdn_heads:
            if cdn_head.written:
                pending_purge.head_paths.add(cdn_head.path)


class _PublisherRun:
    """One pass of the publisher over all channels."""

    def __init__(self, storage: Storage, cdn_heads: list[ChannelHead]) -> None:
        self.storage = storage
        self.cdn_heads = cdn_heads
        self.root = newest_root()
        self.is_frozen = Recovery.pending() is not None
        self.errors: list[Exception] = []

    def publish(self, pending_purge: PendingPurge) -> None:
        """Publish each channel, then delete the files of killed packs. Raise the first error of any channel."""
        # These are read first, so every list that this run builds already leaves their packs out.
        uncleared_kills = list(Kill.objects.filter(cleared=False))
        if not self.is_frozen and self._is_root_new():
            self._prepare_lists_for_new_root()
        if not self.errors:
            for cdn_head in self.cdn_heads:
                with self._collecting_error(cdn_head):
                    self._publish_channel(cdn_head)
        if self.errors:
            self._publish_heads_after_error()
            raise self.errors[0]
        if not self.is_frozen:
            pending_purge.killed_paths = remove_killed_files(self.storage, uncleared_kills)
            pending_purge.kills = uncleared_kills

    def _is_root_new(self) -> bool:
        """Return whether some channel has not yet published a head under the newest root."""
        for cdn_head in self.cdn_heads:
            head = cdn_head.channel.head
            if head is None or head.root != self.root.number:
                return True
        return False

    def _prepare_lists_for_new_root(self) -> None:
        """Sign again, on every channel, what the new root revokes. No head may name that root before this."""
        drop_revoked_envelopes(self.root)
        for cdn_head in self.cdn_heads:
            with self._collecting_error(cdn_head):
                self._update_list(cdn_head.channel)

    def _publish_channel(self, cdn_head: ChannelHead) -> None:
        """Publish one channel's new list and head. While releases are frozen, the list stays as it is."""
        channel = cdn_head.channel
        if self.is_frozen and channel.head:
            self._publish_head_with_old_list(cdn_head)
            if channel.error:
                Channel.objects.filter(name=channel.name).update(error="")
            return
        content = self._update_list(channel)
        has_changes = channel.published < channel.listed
        # A cancelled start or a collection leaves the list as it was, but still needs a new head.
        # Otherwise the CDN could not show that a backup from before the change is out of date.
        needs_new_head = has_changes and not cdn_head.written
        update_head(self.storage, cdn_head, self.root, content, force=needs_new_head)
        if has_changes or channel.error:
            _mark_channel_published(channel)

    def _update_list(self, channel: Channel) -> ListRef:
        """Build and upload the channel's list, and do so again if more changes came meanwhile. Return the newest."""
        built = None
        for _ in range(_MAX_LIST_BUILDS):
            if not is_list_out_of_date(channel):
                break
            built = update_list(
                self.storage, channel, self.root, before_each_file=self._publish_urgent_changes
            )
        return built or newest_list(channel)

    def _publish_urgent_changes(self) -> None:
        """Publish any new kill or change of the formulas switch at once, in the middle of a long upload."""
        controls = Controls.current()
        for cdn_head in self.cdn_heads:
            if cdn_head.is_intact and lacks_urgent_change(cdn_head.channel, controls):
                self._publish_head_with_old_list(cdn_head)

    def _publish_heads_after_error(self) -> None:
        """Try to publish kills, the formulas switch and the daily signature, although a list has failed."""
        for cdn_head in self.cdn_heads:
            if cdn_head.is_intact:
                with suppress(Failure, StorageError):
                    self._publish_head_with_old_list(cdn_head)

    def _publish_head_with_old_list(self, cdn_head: ChannelHead) -> None:
        """Bring the head up to date in everything except its content list."""
        assert cdn_head.channel.head
        published = cdn_head.channel.head.payload
        root = self._choose_root_for_old_list(published.root)
        update_head(self.storage, cdn_head, root, published.content)

    def _choose_root_for_old_list(self, old_root_number: int) -> Root:
        """Return the root that a published list's envelopes were checked against.

        If this server cannot sign a head under that root any more, return the newest root.
        """
        if old_root_number >= self.root.number:
            return self.root
        old_root = Root.unverified(bytes(models.Root.objects.get(number=old_root_number).data))
        try:
            signer("head", old_root)
        except Failure:
            return self.root
        return old_root

    @contextmanager
    def _collecting_error(self, cdn_head: ChannelHead) -> Iterator[None]:
        """Keep an error to raise later, so that it does not stop the other channels. A database error stops all."""
        try:
            with _saving_error_on(cdn_head.channel.name):
                yield
        except db.Error:
            raise
        except Exception as error:
            self.errors.append(error)


def _mark_channel_published(channel: Channel) -> None:
    """Record that the CDN has the channel's newest list. On live, this starts the clocks of rollout stages."""
    with release_lock():
        channel.refresh_from_db(fields=["wanted"])
        channel.published = channel.listed
        channel.error = ""
        channel.reported_stuck = False
        channel.behind_since = None
        if channel.published < channel.wanted:
            channel.behind_since = timezone.now()
        channel.save(update_fields=["published", "error", "reported_stuck", "behind_since"])
        if channel.name == "live":
            start_clocks(channel.published)


@contextmanager
def _saving_error_on(*channel_names: str) -> Iterator[None]:
    """Save an error's text on these channels, where the dashboard shows it, and raise the error again."""
    try:
        yield
    except db.Error:
        # Write nothing: the connection may be gone, and the publisher's lock with it.
        raise
    except Exception as error:
        with release_lock():
            Channel.objects.filter(name__in=channel_names).update(
                error=str(error) or type(error).__name__,
                behind_since=Coalesce("behind_since", timezone.now()),
            )
        raise
