"""The publisher: it makes the CDN say what the database says. It may be stopped anywhere, and run again.

For each channel, the immutable files go first, then the head is recorded, then it is swapped in, and only then
is the value of `wanted` that was read at the start acknowledged.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django import db
from django.db.models.functions import Coalesce
from django.utils import timezone

from packs.base.findings import Failure
from packs.wire.channels import CHANNELS
from packs.wire.root import Root
from registry import models
from registry.locks import release_lock
from registry.models import Channel, Controls, Kill, Recovery
from registry.publishing.entries import drop_revoked_envelopes
from registry.publishing.files import publisher_lock
from registry.publishing.heads import ChannelHead, update_head
from registry.publishing.killed import remove_killed
from registry.publishing.lists import newest_list, update_list
from registry.publishing.purging import StaleCopies
from registry.publishing.read_cdn_heads import survey
from registry.publishing.roots import newest_root
from registry.releases.timer import start_clocks
from registry.signing.keyring import signer
from registry.storage import cdn_storage
from registry.storage.interface import Storage, StorageError, SwapLost

# How often a list is made again because of changes that came while it was uploading. Its head then goes out
# regardless, so that a stream of changes cannot keep it back for ever.
LIST_ROUNDS = 3


def publish_pending(*, wait: bool = True) -> None:
    """Raises what stopped it, having done all that it could. With `wait` off it yields to another publisher."""
    stale = StaleCopies()
    try:
        with publisher_lock(wait=wait) as held:
            if held:
                try:
                    _publish(cdn_storage(), stale)
                except SwapLost:
                    # Most often the store met the publisher's own write, retried after a timeout.
                    _publish(cdn_storage(), stale)
    finally:
        stale.purge_heads()
    stale.purge_killed()


def _publish(storage: Storage, stale: StaleCopies) -> None:
    with _noting_errors(*CHANNELS):
        posts = survey(storage)
    try:
        _Run(storage, posts).publish(stale)
    finally:
        stale.heads.update(post.path for post in posts if post.written)


class _Run:
    def __init__(self, storage: Storage, posts: list[ChannelHead]) -> None:
        self.storage, self.posts = storage, posts
        self.root = newest_root()
        self.frozen = Recovery.pending() is not None
        self.errors: list[Exception] = []

    def publish(self, stale: StaleCopies) -> None:
        kills = list(Kill.objects.filter(cleared=False))
        heads = [post.channel.head for post in self.posts]
        if not self.frozen and any(head is None or head.root != self.root.number for head in heads):
            # Every channel's offers are signed again before any head sends phones to the new root.
            drop_revoked_envelopes(self.root)
            for post in self.posts:
                with self._attempt(post):
                    self._update_list(post)
        for post in [] if self.errors else self.posts:
            with self._attempt(post):
                self._publish_channel(post)
        if self.errors:
            for post in self.posts:
                # Kills, the formulas switch and the daily signature go out even when a list cannot.
                with suppress(Failure, StorageError):
                    if post.intact:
                        self._keep_list(post)
            raise self.errors[0]
        if not self.frozen:
            stale.kills, stale.killed_files = kills, remove_killed(self.storage, kills)

    def _publish_channel(self, post: ChannelHead) -> None:
        channel = post.channel
        if self.frozen and channel.head:
            self._keep_list(post)
            if channel.error:
                Channel.objects.filter(name=channel.name).update(error="")
            return
        self._update_list(post)
        # A hold, a cancelled start or a collection leaves the list as it was. Without a new head, the CDN
        # could not show that a backup from before it is out of date.
        anew = channel.published < channel.listed and not post.written
        update_head(self.storage, post, self.root, newest_list(channel), anew=anew)
        if channel.published < channel.listed or channel.error:
            _acknowledge(channel)

    def _update_list(self, post: ChannelHead) -> None:
        for _ in range(LIST_ROUNDS):
            if not update_list(self.storage, post.channel, self.root, before_each=self._hurry):
                break

    def _hurry(self) -> None:
        """A kill or the formulas switch does not wait for the end of a long upload."""
        controls = Controls.current()
        for post in self.posts:
            if post.intact and post.lags(controls):
                self._keep_list(post)

    def _keep_list(self, post: ChannelHead) -> None:
        """Sign a head for the list that is already out, under the root that its envelopes were checked by."""
        assert post.channel.head
        says, root = post.channel.head.says, self.root
        if says.root < root.number:
            with suppress(Failure):
                earlier = Root.unverified(bytes(models.Root.objects.get(number=says.root).data))
                signer("head", earlier)
                root = earlier
        update_head(self.storage, post, root, says.content)

    @contextmanager
    def _attempt(self, post: ChannelHead) -> Iterator[None]:
        """One channel's trouble does not hold up the others."""
        try:
            with _noting_errors(post.channel.name):
                yield
        except db.Error:
            raise
        except Exception as error:
            self.errors.append(error)


def _acknowledge(channel: Channel) -> None:
    with release_lock():
        channel.refresh_from_db(fields=["wanted"])
        channel.published, channel.error, channel.reported_stuck = channel.listed, "", False
        channel.behind_since = None if channel.published >= channel.wanted else timezone.now()
        channel.save(update_fields=["published", "error", "reported_stuck", "behind_since"])
        if channel.name == "live":
            start_clocks(channel.published)


@contextmanager
def _noting_errors(*channels: str) -> Iterator[None]:
    try:
        yield
    except db.Error:
        # The connection may be gone, and the publisher's lock with it.
        raise
    except Exception as error:
        with release_lock():
            Channel.objects.filter(name__in=channels).update(
                error=str(error) or type(error).__name__,
                behind_since=Coalesce("behind_since", timezone.now()),
            )
        raise
