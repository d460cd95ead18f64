"""What phones have said of rollouts. Anyone can send a report, so no table here grows with their number."""

from django.db import models

from registry.models.release import Offer


class Tally(models.Model):
    """One offer's reports in one hour."""

    offer = models.ForeignKey(Offer, on_delete=models.CASCADE, related_name="tallies")
    hour = models.DateTimeField(db_index=True)
    # The release's `resumes` at the time: a resume forgives the failures before it.
    resumes = models.PositiveIntegerField()
    loads = models.IntegerField(default=0)
    failures = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["offer", "hour", "resumes"], name="one_tally_an_hour")]

    def __str__(self) -> str:
        return f"{self.loads} loads, {self.failures} failures"


class Reporter(models.Model):
    """The last report id that fell into one of an offer's fixed number of slots, so that repeats count once."""

    offer = models.ForeignKey(Offer, on_delete=models.CASCADE, related_name="+")
    slot = models.PositiveIntegerField()
    report_id = models.CharField(max_length=32)
    failed = models.BooleanField()
    tally = models.ForeignKey(Tally, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["offer", "slot"], name="one_reporter_a_slot")]

    def __str__(self) -> str:
        return self.report_id


class Sender(models.Model):
    """The reports of one minute from the addresses that share a slot. No address is kept."""

    slot = models.PositiveIntegerField(primary_key=True)
    minute = models.BigIntegerField()
    reports = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"sender {self.slot}"
