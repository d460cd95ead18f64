"""The table of the audit log."""

from django.db import models
from django.utils import timezone

from packs.base.plain_text import one_line


class Event(models.Model):
    """A line of the audit log. Triggers in the database refuse to change or delete one."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=150, db_index=True)
    # "person", "token" or "system".
    via = models.CharField(max_length=10)
    action = models.CharField(max_length=40, db_index=True)
    item = models.CharField(max_length=80, blank=True, db_index=True)
    pack = models.CharField(max_length=64, blank=True)
    channel = models.CharField(max_length=10, blank=True)
    release = models.BigIntegerField(null=True, blank=True, db_index=True)
    # What the actor did. It is shown after their name: "revoked the token ph_3kQx…".
    summary = models.TextField()
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return one_line(f"{self.actor} {self.summary}")
