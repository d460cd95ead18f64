"""The table of roots, which tell phones what signing keys to trust."""

from django.db import models
from django.utils import timezone


class Root(models.Model):
    """A signed root, byte for byte as phones fetch it."""

    number = models.PositiveIntegerField(primary_key=True)
    data = models.BinaryField()
    installed = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"root {self.number}"
