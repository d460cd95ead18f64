"""Tables for what authors upload. The bytes are stored here too, so the CDN can always be rebuilt."""

from typing import Any

from django.db import models
from django.utils import timezone

from registry.models.access import Author, AuthorKey, Token
from registry.search_text import fold


class Blob(models.Model):
    """The bytes of a pack, an asset or a document's source, stored under their SHA-256."""

    hash = models.CharField(max_length=64, primary_key=True)
    size = models.PositiveIntegerField()
    data = models.BinaryField()
    # When an author last uploaded it, or was told that the registry has it already. Garbage collection
    # keeps recent blobs, because a submission may be about to use them.
    touched = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.hash


class Item(models.Model):
    """A named piece of content, such as one map. Each pack that is uploaded for it is a `Revision`."""

    # The kind and the document's id, such as "map/tiny-arena".
    name = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=15)
    owner = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="items")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Grant(models.Model):
    """Permission from an item's owner for another author to publish the item."""

    item = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="grants")
    author = models.ForeignKey(Author, on_delete=models.CASCADE, related_name="grants")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "author"], name="one_grant_an_author")]

    def __str__(self) -> str:
        return f"{self.item} to {self.author}"


class Revision(models.Model):
    """One version of an item: a pack that the registry has compiled itself.

    Its status is not stored. `registry.releases.revision_status` works it out from offers and kills.
    """

    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    # The pack's hash and its size in bytes. The `Blob` with this hash holds the bytes.
    hash = models.CharField(max_length=64, unique=True)
    size = models.PositiveIntegerField()
    title = models.TextField()
    # The title as search compares it. `save` keeps it up to date.
    folded_title = models.TextField(default="", editable=False)
    api = models.PositiveIntegerField()
    sim_version = models.PositiveIntegerField()
    # The media types of its assets.
    formats = models.JSONField(default=list)
    # For each platform, the size of this pack with its own assets. A platform that lacks a file is left out.
    platform_bytes = models.JSONField(default=dict)
    assets = models.ManyToManyField(Blob, related_name="revisions", blank=True)
    # The packs that it pins directly.
    deps = models.ManyToManyField("self", symmetrical=False, related_name="pinned_by", blank=True)
    # The packs that it pins at any depth. The revision itself is not among them.
    closure = models.ManyToManyField("self", symmetrical=False, related_name="dependents", blank=True)

    # The registry's own gate report. A report that passed never changes, because envelopes name its hash.
    passed = models.BooleanField()
    report = models.TextField()
    report_hash = models.CharField(max_length=64)
    # What the author's runner reported from the real game. Reviewers see it as the author's own claim.
    evidence = models.TextField(blank=True)

    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="revisions")
    key = models.ForeignKey(AuthorKey, on_delete=models.PROTECT, related_name="revisions")
    created = models.DateTimeField(default=timezone.now)

    # Null until the job that renders its previews has ended, with or without an error.
    previewed = models.DateTimeField(null=True, blank=True, db_index=True)
    preview_error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"{self.item} r{self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_title = fold(self.title)
        super().save(*args, **kwargs)


class Submission(models.Model):
    """An author's signed upload, and the result of the registry's own check."""

    class State(models.TextChoices):
        QUEUED = "queued"
        ACCEPTED = "accepted"
        REFUSED = "refused"

    hash = models.CharField(max_length=64, unique=True)
    signed = models.BinaryField()
    item = models.CharField(max_length=80)
    pack = models.CharField(max_length=64, db_index=True)
    source = models.CharField(max_length=64, db_index=True)
    key = models.ForeignKey(AuthorKey, on_delete=models.PROTECT, related_name="submissions")
    # The token that last sent it. Null if version 1.0 received it.
    token = models.ForeignKey(Token, null=True, on_delete=models.PROTECT, related_name="submissions")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    findings = models.JSONField(default=list)
    revision = models.ForeignKey(Revision, null=True, on_delete=models.PROTECT, related_name="submissions")
    # How many checks have begun. A check that never ended has crashed its worker, so attempts are limited.
    attempts = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.item} ({self.state})"


class Preview(models.Model):
    """A picture that the registry rendered from the pack itself. The one named "thumbnail" comes first."""

    revision = models.ForeignKey(Revision, on_delete=models.CASCADE, related_name="previews")
    name = models.CharField(max_length=64)
    caption = models.TextField()
    media_type = models.CharField(max_length=32)
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["revision", "name"], name="one_preview_a_name")]

    def __str__(self) -> str:
        return self.name
