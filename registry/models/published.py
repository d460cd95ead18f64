"""Tables for what the publisher has to do, and for what it has put on the CDN."""

import secrets
from datetime import UTC, datetime
from functools import cached_property
from typing import cast

from django.db import models
from django.utils import timezone

from packs.wire import channels, head
from packs.wire.dsse import Signed
from packs.wire.fields import decode
from registry.models.content import Item


class Channel(models.Model):
    """The publishing state of internal, test or live.

    Three counters show how far behind the CDN is. Every change raises `wanted`. `listed` is the value of
    `wanted` that the newest list was made from, and `published` is the value that the head on the CDN covers.
    """

    name = models.CharField(max_length=10, primary_key=True)
    # NAME in `h/NAME.json`.
    head_name = models.CharField(max_length=64)
    wanted = models.BigIntegerField(default=1)
    listed = models.BigIntegerField(default=0)
    published = models.BigIntegerField(default=0)
    # The newest head that is known to have reached the CDN.
    head = models.ForeignKey("Head", null=True, blank=True, on_delete=models.PROTECT, related_name="+")
    # How many items have been given a page.
    placed = models.PositiveIntegerField(default=0)
    # Under "content" and "kills": the `hash` and `version` of the list that was last patched, and its `patches`.
    patches = models.JSONField(default=dict, db_default={})

    behind_since = models.DateTimeField(null=True, blank=True)
    # Why the last attempt to publish failed. It is cleared when an attempt succeeds.
    error = models.TextField(blank=True)
    reported_stuck = models.BooleanField(default=False)

    # What the required packs total on their worst platform, if that is over the limit, and otherwise 0.
    # `measured` is the value of `wanted` at which this was worked out.
    oversized_bytes = models.BigIntegerField(default=0)
    measured = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def all(cls) -> list["Channel"]:
        """Return internal, test and live, in that order. A missing row is created."""
        existing = cls.objects.select_related("head").in_bulk()
        return [existing.get(name) or cls.named(name) for name in channels.CHANNELS]

    @classmethod
    def named(cls, name: str) -> "Channel":
        """Return the channel with this name, creating its row if needed."""
        head_name = name
        if name != "live":
            head_name = f"{name}-{secrets.token_hex(16)}"
        channel, _ = cls.objects.get_or_create(name=name, defaults={"head_name": head_name})
        return channel

    @property
    def wire_name(self) -> channels.Channel:
        """Return the channel's name, with the type that `packs.wire` expects."""
        return cast(channels.Channel, self.name)

    @property
    def is_published(self) -> bool:
        """Return whether every change has reached the CDN, and the last attempt had no error."""
        return self.published >= self.wanted and not self.error


class Slot(models.Model):
    """An item's place in a channel's list. Its entry is out of date while `wanted` is above `listed`."""

    channel = models.CharField(max_length=10)
    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="+")
    wanted = models.BigIntegerField()
    page = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "item"], name="one_slot_an_item")]
        indexes = [models.Index(fields=["channel", "wanted"])]

    def __str__(self) -> str:
        return f"{self.item} on {self.channel}"


class CdnFile(models.Model):
    """An immutable file of the CDN. It is recorded before it is uploaded, so a crash leaves no unknown file."""

    path = models.CharField(max_length=80, primary_key=True)
    size = models.PositiveIntegerField()
    # Null for packs and assets, whose bytes are a `Blob`.
    data = models.BinaryField(null=True)
    # The public key that signed an envelope.
    key = models.CharField(max_length=64, blank=True)
    stored = models.BooleanField(default=False)
    # When the publisher last needed it for a new list or head. Garbage collection's grace period starts then.
    used = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.path


class Page(models.Model):
    """A page of a channel's newest list."""

    channel = models.CharField(max_length=10)
    number = models.PositiveIntegerField()
    # A page that is too large for one file is written in several parts. To a phone, each part is a page.
    part = models.PositiveIntegerField(default=0)
    hash = models.CharField(max_length=64)
    size = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "number", "part"], name="one_file_a_part")]

    def __str__(self) -> str:
        return f"page {self.number} of {self.channel}"


class ListVersion(models.Model):
    """One version of a channel's content list. All of its files have reached the CDN."""

    channel = models.CharField(max_length=10)
    version = models.BigIntegerField()
    hash = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    # The channel's `wanted` that it was made from.
    wanted = models.BigIntegerField()
    # `changed` has the first few items that changed, each with its first offer in words.
    # `changes` is the number of all the items that changed.
    changed = models.JSONField(default=list)
    changes = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["channel", "version"], name="one_list_a_version")]

    def __str__(self) -> str:
        return f"{self.channel} list {self.version}"

    @property
    def ref(self) -> head.ListRef:
        """Return the reference by which a head points to this list."""
        return head.ListRef(hash=self.hash, size=self.size, version=self.version)


class Head(models.Model):
    """A signed head. It is recorded before it is uploaded, so this database made no head that it lacks."""

    channel = models.CharField(max_length=10)
    hash = models.CharField(max_length=64, unique=True)
    data = models.BinaryField()
    root = models.BigIntegerField()
    seq = models.BigIntegerField()
    recorded = models.DateTimeField(default=timezone.now)
    # When a later head was known to have taken its place on the CDN.
    replaced = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["channel", "seq"]), models.Index(fields=["channel", "replaced"])]

    def __str__(self) -> str:
        return f"{self.channel} head {self.seq}"

    @cached_property
    def payload(self) -> head.Head:
        """Return the content of the head, decoded from the signed bytes."""
        signed = Signed.from_bytes(bytes(self.data))
        return head.Head.from_json(decode(signed.payload, "the head"))

    @property
    def expires(self) -> datetime:
        """Return the time at which the head expires."""
        return datetime.fromtimestamp(self.payload.expires, UTC)


class Recovery(models.Model):
    """A freeze of releases, because the database may lack changes that the CDN has.

    It lasts until an admin reconciles the two.
    """

    # The unknown head that caused the freeze. If an operator asked for the freeze, the live head of that moment.
    head = models.ForeignKey(Head, on_delete=models.PROTECT, related_name="+")
    found = models.DateTimeField(default=timezone.now)
    reconciled = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "recoveries"

    def __str__(self) -> str:
        return f"recovery of {self.found:%Y-%m-%d}"

    @classmethod
    def pending(cls) -> "Recovery | None":
        """Return the recovery that waits to be reconciled, or None if releases are not frozen."""
        return cls.objects.filter(reconciled=None).first()
