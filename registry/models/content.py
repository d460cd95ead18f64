"""What authors have uploaded. The bytes live here too, so that the CDN can always be made again."""

from django.db import models
from django.utils import timezone

from registry.models.access import Author, AuthorKey


class Blob(models.Model):
    """A pack, an asset or a document's source, under its SHA-256."""

    hash = models.CharField(max_length=64, primary_key=True)
    size = models.PositiveIntegerField()
    data = models.BinaryField()
    # When an author last sent it, or was told not to. Collection leaves recent ones for their submission.
    touched = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.hash


class Item(models.Model):
    # "map/tiny-arena"
    name = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=15)
    owner = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="items")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Grant(models.Model):
    """An item's owner lets another author publish it."""

    item = models.ForeignKey(Item, on_delete=models.CASCADE, related_name="grants")
    author = models.ForeignKey(Author, on_delete=models.CASCADE, related_name="grants")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "author"], name="one_grant_an_author")]

    def __str__(self) -> str:
        return f"{self.item} to {self.author}"


class Revision(models.Model):
    """A pack that the registry has compiled for itself. Its status follows from its offers and kills."""

    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    # The pack's hash, under which `Blob` holds its bytes; `size` is their number.
    hash = models.CharField(max_length=64, unique=True)
    size = models.PositiveIntegerField()
    title = models.TextField()
    api = models.PositiveIntegerField()
    sim_version = models.PositiveIntegerField()
    # The media types of its assets.
    formats = models.JSONField(default=list)
    # Platform to the bytes of this pack and its own assets. A platform that lacks a file is left out.
    platform_bytes = models.JSONField(default=dict)
    assets = models.ManyToManyField(Blob, related_name="revisions", blank=True)
    deps = models.ManyToManyField("self", symmetrical=False, related_name="pinned_by", blank=True)
    # All that it pins at any depth, itself left out.
    closure = models.ManyToManyField("self", symmetrical=False, related_name="dependents", blank=True)

    # The registry's own gate report. Once it has passed it never changes, as envelopes name its hash.
    passed = models.BooleanField()
    report = models.TextField()
    report_hash = models.CharField(max_length=64)
    # What the author's runner said of the real game. Shown to reviewers as the author's word.
    evidence = models.TextField(blank=True)

    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="revisions")
    key = models.ForeignKey(AuthorKey, on_delete=models.PROTECT, related_name="revisions")
    created = models.DateTimeField(default=timezone.now)

    # Null until the job that renders its previews has ended, well or badly.
    previewed = models.DateTimeField(null=True, blank=True, db_index=True)
    preview_error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"{self.item} r{self.number}"


class Submission(models.Model):
    """An author's signed upload, and what the registry's own check made of it."""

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
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    findings = models.JSONField(default=list)
    revision = models.ForeignKey(Revision, null=True, on_delete=models.PROTECT, related_name="submissions")
    # Checks begun. One that never ends took its worker with it, and is not tried for ever.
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
