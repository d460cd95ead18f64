"""The queue of webhook calls."""

import uuid

from django.db import models
from django.utils import timezone


class Notice(models.Model):
    """A webhook call that waits to be delivered. It is saved in the same transaction as its change."""

    # The `webhook-id`. It is random, so that a restored database reuses no id that a receiver has seen.
    uid = models.UUIDField(default=uuid.uuid4)
    body = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now, db_index=True)
    # It is not sent until the live channel's `published` has reached this number.
    after_published = models.BigIntegerField(default=0, db_default=0)

    def __str__(self) -> str:
        return str(self.uid)
