"""The table of how much of the registry each author has used."""

from django.db import models

from registry.models.access import Author


class Usage(models.Model):
    """What an author has sent today, and when the queues last served them."""

    author = models.OneToOneField(Author, primary_key=True, on_delete=models.CASCADE, related_name="usage")

    # The day, in UTC, that the next two counts are for.
    day = models.DateField(null=True)
    uploaded_bytes = models.BigIntegerField(default=0)
    submissions = models.BigIntegerField(default=0)

    # The number of the author's last turn in each queue. Each turn has a higher number than all before it.
    check_turn = models.BigIntegerField(default=0)
    preview_turn = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"usage of {self.author}"
