"""The record of dashboard forms that were sent, so that none is carried out twice."""

from django.db import models


class SentForm(models.Model):
    """One form that the dashboard has answered. See `dashboard.repeats`."""

    # A keyed hash of all that was sent. Nothing that was typed can be worked out from it.
    digest = models.CharField(max_length=64, unique=True)
    answered = models.DateTimeField(db_index=True)
    # False if the form was refused, and so changed nothing.
    carried_out = models.BooleanField()
    # The answer, encrypted with a key that only the sender's browser holds. It is erased soon after `repeat_until`.
    sealed_answer = models.TextField(blank=True)
    # A copy of the form that arrives before this time gets the same answer.
    repeat_until = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest
