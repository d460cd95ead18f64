"""Tables for load reports. Anyone can send a report, so no table here grows with the number of reports."""

from django.db import models

from registry.models.release import Offer


class Tally(models.Model):
    """The number of good and failed loads that phones reported for one offer in one hour."""

    offer = models.ForeignKey(Offer, on_delete=models.CASCADE, related_name="tallies")
    hour = models.DateTimeField(db_index=True)
    # The release's `resumes` at the time. Failures from before the last resume do not count.
    resumes = models.PositiveIntegerField()
    loads = models.IntegerField(default=0)
    failures = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["offer", "hour", "resumes"], name="one_tally_an_hour")]

    def __str__(self) -> str:
        return f"{self.loads} loads, {self.failures} failures"


class SenderLoads(models.Model):
    """The number of good loads of one offer on one day, from all senders that hash to one slot.

    No address is stored, and a sender has another slot for each offer.
    """

    offer = models.ForeignKey(Offer, on_delete=models.CASCADE, related_name="+")
    day = models.DateField(db_index=True)
    resumes = models.PositiveIntegerField()
    slot = models.PositiveIntegerField()
    loads = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "sender loads"
        constraints = [
            models.UniqueConstraint(fields=["offer", "day", "resumes", "slot"], name="one_sender_count_a_day")
        ]

    def __str__(self) -> str:
        return f"{self.loads} loads from sender {self.slot}"


class Reporter(models.Model):
    """A remembered report id, so that a repeated report counts once.

    Each offer has a fixed number of slots, and a slot keeps the last id that was hashed to it.
    """

    offer = models.ForeignKey(Offer, on_delete=models.CASCADE, related_name="+")
    slot = models.PositiveIntegerField()
    report_id = models.CharField(max_length=32)
    failed = models.BooleanField()
    tally = models.ForeignKey(Tally, on_delete=models.CASCADE, related_name="+")
    # Where its good load is counted. Null for a failure.
    sender_loads = models.ForeignKey(
        SenderLoads, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["offer", "slot"], name="one_reporter_a_slot")]

    def __str__(self) -> str:
        return self.report_id


class Sender(models.Model):
    """The rate limit's count of reports in one minute, from all addresses that hash to one slot.

    No address is stored.
    """

    slot = models.PositiveIntegerField(primary_key=True)
    minute = models.BigIntegerField()
    reports = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"sender {self.slot}"
