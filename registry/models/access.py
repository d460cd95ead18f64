"""Who may act: people on the dashboard, and authors through tokens."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Person(AbstractUser):
    """Everyone who can sign in is a viewer. The other two roles are independent of each other."""

    is_approver = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "people"


class Author(models.Model):
    """Whom a token speaks for: an agent, or a person when they publish their own work."""

    name = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(
        Person, null=True, blank=True, on_delete=models.PROTECT, related_name="authors"
    )
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Namespace(models.Model):
    """An author may publish items whose id starts with `prefix`. The empty prefix covers every id."""

    author = models.ForeignKey(Author, on_delete=models.CASCADE, related_name="namespaces")
    prefix = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["prefix"]
        constraints = [models.UniqueConstraint(fields=["author", "prefix"], name="one_namespace_a_prefix")]

    def __str__(self) -> str:
        return f"{self.prefix}*"


class AuthorKey(models.Model):
    """An Ed25519 public key, in hex, that signs an author's submissions."""

    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="keys")
    public = models.CharField(max_length=64, unique=True)
    enrolled = models.DateTimeField(default=timezone.now)
    revoked = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.public[:12]


class Token(models.Model):
    author = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    # Its first characters: enough for a person to tell tokens apart, too few to guess the rest from.
    label = models.CharField(max_length=16)
    # The first key that the token enrols, and the only one that it may use from then on.
    key = models.ForeignKey(AuthorKey, null=True, blank=True, on_delete=models.PROTECT, related_name="tokens")
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()
    revoked = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.label}…"


class EngineProfile(models.Model):
    """The newest row is in force. With none, the built-in profile is."""

    hash = models.CharField(max_length=64)
    name = models.TextField()
    api = models.PositiveIntegerField()
    # JSON text rather than a JSON column, which would not keep the order of keys.
    source = models.TextField()
    added = models.DateTimeField(default=timezone.now)
    added_by = models.CharField(max_length=150)

    def __str__(self) -> str:
        return f"{self.name} (api {self.api})"
