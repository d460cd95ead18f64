"""Tables for people, authors, their tokens and keys, and the engine profile."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Person(AbstractUser):
    """Someone who signs in to the dashboard.

    Every person is a viewer. The approver and admin roles are independent of each other.
    """

    is_approver = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    # The IANA zone that pages show beside UTC, or empty for UTC alone.
    time_zone = models.CharField(max_length=64, blank=True, default="", db_default="")

    class Meta:
        verbose_name_plural = "people"


class Author(models.Model):
    """Someone who publishes with a token: an agent, or a person who publishes their own work."""

    name = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(
        Person, null=True, blank=True, on_delete=models.PROTECT, related_name="authors"
    )
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def namespace_prefixes(self) -> tuple[str, ...]:
        """Return the prefixes of the ids that this author may publish, in alphabetical order."""
        return tuple(self.namespaces.values_list("prefix", flat=True))

    @property
    def is_active(self) -> bool:
        """Return whether this is an agent, or the author of a person who is active."""
        return self.person is None or self.person.is_active


class Namespace(models.Model):
    """An author's right to publish items whose id starts with `prefix`. The empty prefix covers every id."""

    author = models.ForeignKey(Author, on_delete=models.CASCADE, related_name="namespaces")
    prefix = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["prefix"]
        constraints = [models.UniqueConstraint(fields=["author", "prefix"], name="one_namespace_a_prefix")]

    def __str__(self) -> str:
        return f"{self.prefix}*"


class AuthorKey(models.Model):
    """An Ed25519 public key, in hex, that verifies an author's submissions."""

    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="keys")
    public = models.CharField(max_length=64, unique=True)
    enrolled = models.DateTimeField(default=timezone.now)
    revoked = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.public[:12]


class Token(models.Model):
    """An author's bearer token for the API. Only the SHA-256 of its secret is stored, in `digest`."""

    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    # The secret's first characters: enough to tell tokens apart, and too few to guess the rest from.
    label = models.CharField(max_length=16)
    # The first key that the token enrols, and the only one that it may use from then on.
    key = models.ForeignKey(AuthorKey, null=True, blank=True, on_delete=models.PROTECT, related_name="tokens")
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()
    revoked = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.label}…"

    @classmethod
    def usable(cls) -> "models.QuerySet[Token]":
        """Return the tokens that the API accepts: not revoked, not expired, and not those of an inactive person."""
        tokens = cls.objects.filter(revoked=None, expires__gt=timezone.now())
        return tokens.exclude(author__person__is_active=False)


class EngineProfile(models.Model):
    """An installed engine profile. The newest is in force. If there is none, the built-in profile is used."""

    hash = models.CharField(max_length=64)
    name = models.TextField()
    api = models.PositiveIntegerField()
    # JSON text rather than a JSON column, which would not keep the order of keys.
    source = models.TextField()
    added = models.DateTimeField(default=timezone.now)
    added_by = models.CharField(max_length=150)

    def __str__(self) -> str:
        return f"{self.name} (api {self.api})"
