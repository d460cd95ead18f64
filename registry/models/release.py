"""Tables for releases, approvals, offers and kills."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from packs.wire.audience import Audience
from packs.wire.offers import BUCKETS
from registry.models.access import Author, Person
from registry.models.content import Item, Revision
from registry.models.published import CdnFile, Recovery


class Uptime(models.Model):
    """A single row with the total time for which the registry has been able to take load reports.

    Rollout stages are measured by it, and not by the time of day. See `registry.releases.heartbeat`.
    """

    total = models.DurationField(default=timedelta)

    def __str__(self) -> str:
        return str(self.total)

    @classmethod
    def read(cls) -> timedelta:
        """Return the total so far."""
        return cls.objects.values_list("total", flat=True).first() or timedelta(0)


class Release(models.Model):
    """One or more packs that go to live together, with one review, one salt and one clock."""

    class State(models.TextChoices):
        WAITING = "waiting"
        REJECTED = "rejected"
        # A request that can no longer be approved: a pack was killed, or a later request replaced it.
        CLOSED = "closed"
        SCHEDULED = "scheduled"
        ROLLING = "rolling"
        HELD = "held"
        FULL = "full"
        SUPERSEDED = "superseded"
        WITHDRAWN = "withdrawn"
        # A limited release that reached its end, or that a person ended early.
        ENDED = "ended"

    ROLLOUT = (State.ROLLING, State.HELD)
    # The states of a release that was approved and has not ended.
    ACTIVE = (State.SCHEDULED, *ROLLOUT, State.FULL)

    name = models.CharField(max_length=120)
    state = models.CharField(max_length=12, choices=State, default=State.WAITING, db_index=True)
    # Why it was rejected, closed, held or withdrawn.
    reason = models.TextField(blank=True)
    requested_by = models.ForeignKey(Author, on_delete=models.PROTECT, related_name="releases")
    requested = models.DateTimeField(default=timezone.now)
    starts = models.DateTimeField(null=True, blank=True)
    # An end or an audience makes it a limited release. See `registry.releases.limits`.
    until = models.DateTimeField(null=True, blank=True)
    # What `Audience.to_json` gives. It is empty for everyone.
    audience = models.JSONField(default=dict, db_default={}, blank=True)
    # Whether phones may fetch its packs between its approval and its start.
    preload = models.BooleanField(default=False, db_default=False)
    # When it really ended. That is before `until` if a person ended it early, and later after an outage.
    ended = models.DateTimeField(null=True, blank=True)
    approved = models.DateTimeField(null=True, blank=True)
    # How often it has been approved. After a pull-back it may be approved again.
    round = models.PositiveIntegerField(default=0)

    # See `registry.releases.plans.Plan`.
    plan = models.JSONField()
    salt = models.CharField(max_length=32, blank=True)
    share = models.PositiveIntegerField(default=0)
    # The live channel's `wanted` when the share last changed. The clock starts once that is published.
    since = models.BigIntegerField(default=0)
    # The stage's clock. `counting` is when it last started to run, and is null while it is stopped.
    # `counted` is the time that it had counted before that, and `uptime_at_start` is the `Uptime` at that moment.
    counted = models.DurationField(default=timedelta)
    counting = models.DateTimeField(null=True, blank=True)
    uptime_at_start = models.DurationField(default=timedelta)
    # How often it has started or resumed. Only failures that were reported since the last time count.
    resumes = models.PositiveIntegerField(default=0)
    # Whether a person has decided that load reports may not hold this rollout.
    reports_overruled = models.BooleanField(default=False)
    # When people were last told that it fails on phones although it has reached everyone.
    reported_failing = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def limited(self) -> bool:
        """Return whether it has an end or an audience, and so lies over the ordinary offers of its items."""
        return self.until is not None or bool(self.audience)

    @property
    def for_whom(self) -> Audience:
        """Return its audience."""
        return Audience.from_json(self.audience)

    def is_at_same_time_as(self, other: "Release") -> bool:
        """Return whether neither release is planned to have ended by the time that the other starts."""
        if self.until and other.starts and self.until <= other.starts:
            return False
        return not (other.until and self.starts and other.until <= self.starts)

    def time_in_stage(self, uptime: timedelta | None = None) -> timedelta:
        """Return for how long the current stage has been published and not held, with the registry up.

        A caller with many releases reads `Uptime` once, and passes it.
        """
        counted: timedelta = self.counted
        if self.counting is None:
            return counted
        if uptime is None:
            uptime = Uptime.read()
        uptime_at_start: timedelta = self.uptime_at_start
        return counted + (uptime - uptime_at_start)


class Member(models.Model):
    """One pack of a release."""

    release = models.ForeignKey(Release, on_delete=models.CASCADE, related_name="members")
    revision = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="memberships")
    required = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "revision"], name="one_member_a_revision")]

    def __str__(self) -> str:
        return f"{self.revision} in {self.release}"


class Approval(models.Model):
    """One person's approval of a release. It counts only while the review still has this fingerprint."""

    release = models.ForeignKey(Release, on_delete=models.CASCADE, related_name="approvals")
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="approvals")
    fingerprint = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "person"], name="one_approval_a_person")]

    def __str__(self) -> str:
        return f"{self.release} by {self.person}"


class ExtensionApproval(models.Model):
    """One person's approval of a later end for a release. It is deleted once the end has moved."""

    release = models.ForeignKey(Release, on_delete=models.CASCADE, related_name="extension_approvals")
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "person"], name="one_extension_a_person")]

    def __str__(self) -> str:
        return f"{self.release} until {self.until} by {self.person}"


class Step(models.Model):
    """A record of one change to a rollout's share, so that a list rollback can return to that share."""

    release = models.ForeignKey(Release, on_delete=models.CASCADE, related_name="steps")
    share = models.PositiveIntegerField()
    since = models.BigIntegerField(db_index=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.release} at {self.share}"


class Offer(models.Model):
    """A revision on a channel. Ids rise in the order of release, and an offer that has ended stays ended."""

    class State(models.TextChoices):
        SCHEDULED = "scheduled"
        ROLLING = "rolling"
        HELD = "held"
        FULL = "full"
        SUPERSEDED = "superseded"
        WITHDRAWN = "withdrawn"
        ENDED = "ended"

    ROLLOUT = (State.ROLLING, State.HELD)
    # The states of an offer that has started and not ended. Lists are made from these offers. An old full
    # offer is left out of the list, and returns to it if the newer ones are withdrawn.
    STANDING = (*ROLLOUT, State.FULL)
    # The states of an offer that has not yet reached everyone. A fix supersedes these offers.
    OPEN = (State.SCHEDULED, *ROLLOUT)
    # The states of an offer that has not ended.
    ACTIVE = (*OPEN, State.FULL)
    # The states of an offer that has left the lists although nobody found a fault in it.
    RETIRED = (State.SUPERSEDED, State.ENDED)
    # The condition that a list may hold an offer: it is standing, or is a preload.
    LISTABLE = models.Q(state__in=STANDING) | models.Q(state=State.SCHEDULED, preload_start__isnull=False)

    channel = models.CharField(max_length=10)
    revision = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="offers")
    # These two are copied from the revision, so that lists can be worked out from this table alone.
    item = models.ForeignKey(Item, on_delete=models.PROTECT, related_name="offers")
    api = models.PositiveIntegerField()
    required = models.BooleanField()
    state = models.CharField(max_length=12, choices=State)
    share = models.PositiveIntegerField(default=BUCKETS)
    # Its channel's `wanted` when it was first offered; null while it is scheduled.
    since = models.BigIntegerField(null=True, blank=True)
    created = models.DateTimeField(default=timezone.now)
    envelope = models.ForeignKey(CdnFile, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    # Whether the patch job has made its patches, or found that it needs none.
    patched = models.BooleanField(default=False, db_default=False, db_index=True)

    # Whether it has an end or an audience. On live, `until` and `audience` are copied from the release.
    limited = models.BooleanField(default=False, db_default=False)
    until = models.DateTimeField(null=True, blank=True)
    audience = models.JSONField(default=dict, db_default={}, blank=True)
    # While it is a preload, which phones may fetch but not play: when its release is to start.
    preload_start = models.DateTimeField(null=True, blank=True)

    # These three are only for live offers. `tested` is the id of the test offer at the time of approval.
    release = models.ForeignKey(
        Release, null=True, blank=True, on_delete=models.PROTECT, related_name="offers"
    )
    tested = models.BigIntegerField(default=0)
    superseded_by = models.ForeignKey(
        Release, null=True, blank=True, on_delete=models.PROTECT, related_name="supersedes"
    )

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(channel="live") | models.Q(release__isnull=False),
                name="live_has_a_release",
            ),
            models.UniqueConstraint(
                fields=["item", "api"],
                condition=models.Q(state__in=["rolling", "held"], limited=False),
                name="one_rollout_an_item_and_api",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.revision} on {self.channel}"

    @property
    def for_whom(self) -> Audience:
        """Return its audience."""
        return Audience.from_json(self.audience)


class Kill(models.Model):
    """An entry of the kill list: a pack that every channel and every phone refuses for good."""

    hash = models.CharField(max_length=64, unique=True)
    # Null for a pack that a restored database knows only from the CDN's kill list.
    revision = models.OneToOneField(
        Revision, null=True, blank=True, on_delete=models.PROTECT, related_name="kill"
    )
    by = models.CharField(max_length=150)
    reason = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)
    # Set if the kill was learnt from the CDN.
    recovery = models.ForeignKey(
        Recovery, null=True, blank=True, on_delete=models.PROTECT, related_name="kills"
    )
    # Whether its files have left the CDN.
    cleared = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.hash

    @classmethod
    def provisional(cls) -> "models.QuerySet[Kill]":
        """Return the kills that were learnt from the CDN during a freeze that has not yet been reconciled.

        Only the CDN's head says that these packs are killed, and an admin may yet declare that head a forgery.
        """
        return cls.objects.filter(recovery__isnull=False, recovery__reconciled=None)

    @property
    def is_provisional(self) -> bool:
        """Return whether this is one of the kills that `Kill.provisional` returns."""
        return Kill.provisional().filter(id=self.id).exists()


class Controls(models.Model):
    """A single row with the values that all heads share, and the time of the last garbage collection."""

    formulas = models.BooleanField(default=True)
    kills_version = models.PositiveIntegerField(default=0)
    collected = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "controls"

    def __str__(self) -> str:
        switch = "on" if self.formulas else "off"
        return f"formulas {switch}, kill list {self.kills_version}"

    @classmethod
    def current(cls) -> "Controls":
        """Return the single row, creating it if needed."""
        controls, _ = cls.objects.get_or_create(pk=1)
        return controls
