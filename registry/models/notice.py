import uuid

from django.db import models
from django.utils import timezone


class Notice(models.Model):
    """A webhook call that is still owed. It is written in the transaction of the change that it tells of."""

    # Random, so that a restored database repeats none that a receiver has already seen.
    uid = models.UUIDField(default=uuid.uuid4)
    body = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return str(self.uid)
