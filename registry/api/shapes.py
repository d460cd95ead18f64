"""Serializers that several routes share. They write the JSON, and describe it in the OpenAPI schema."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from rest_framework import serializers as s

from registry import models
from registry.releases.plans import Plan
from registry.releases.revision_status import RevisionState, statuses


# The base class of the API's serializers.
class Shape(s.Serializer[Any]):
    pass


def hash_field() -> s.RegexField:
    """Return a field that takes 64 hex digits: a SHA-256 or a public key."""
    return s.RegexField(r"^[0-9a-f]{64}$", max_length=64, trim_whitespace=False)


def names_field(help_text: str) -> s.ListField:
    """Return an optional field for one facet of an audience. The release rules check the names."""
    return s.ListField(child=s.CharField(allow_blank=True), default=list, max_length=500, help_text=help_text)


class Finding(Shape):
    file = s.CharField(allow_null=True)
    line = s.IntegerField(allow_null=True)
    column = s.IntegerField(allow_null=True)
    path = s.CharField(allow_null=True)
    rule = s.CharField()
    found = s.CharField(allow_null=True)
    allowed = s.CharField(allow_null=True)
    hint = s.CharField()


class Errors(Shape):
    errors = Finding(many=True)  # type: ignore[assignment]


class Revision(Shape):
    item = s.CharField(source="item.name")
    revision = s.IntegerField(source="number")
    hash = s.CharField()
    title = s.CharField()
    api = s.IntegerField()
    bytes = s.IntegerField(source="size", help_text="Of the pack alone, without its assets.")
    passed = s.BooleanField(help_text="The registry's own gate.")
    picturesError = s.CharField(
        source="preview_error", help_text="Why the registry could not draw it for reviewers, or empty."
    )
    created = s.DateTimeField()
    url = s.SerializerMethodField(help_text="Its page on the dashboard.")

    def get_url(self, revision: models.Revision) -> str:
        return f"{settings.PACKHOUSE_URL}/packs/{revision.hash}/"


class Release(Shape):
    id = s.IntegerField()
    name = s.CharField()
    state = s.ChoiceField(models.Release.State.values)
    reason = s.CharField(help_text="Why it was rejected, closed, held, pulled back or ended early.")
    share = s.IntegerField(help_text="Of 10,000.")
    plan = s.SerializerMethodField()
    starts = s.DateTimeField(allow_null=True)
    until = s.DateTimeField(allow_null=True, help_text="When it is to end, if it has an end.")
    ended = s.DateTimeField(allow_null=True, help_text="When it really ended.")
    audience = s.DictField(help_text="As in an offer's `needs`. Empty for everyone.")
    preload = s.BooleanField()
    review_url = s.SerializerMethodField()

    def get_plan(self, release: models.Release) -> str:
        return str(Plan.from_json(release.plan))

    def get_review_url(self, release: models.Release) -> str:
        return f"{settings.PACKHOUSE_URL}/releases/{release.id}/"


class Offer(Shape):
    state = s.CharField()
    share = s.IntegerField(help_text="Of 10,000.")
    required = s.BooleanField()  # type: ignore[assignment]
    until = s.DateTimeField(allow_null=True)
    audience = s.DictField(help_text="As in an offer's `needs`. Empty for everyone.")


class Label(Shape):
    title = s.CharField()
    rarity = s.CharField(allow_null=True, help_text="Only a skin has one.")
    tags = s.ListField(child=s.CharField())
    picture = s.URLField(allow_null=True, help_text="Fetch it with your token. Null until it is drawn.")


class Kill(Shape):
    by = s.CharField()
    reason = s.CharField()
    at = s.DateTimeField()


class Status(Revision):
    """A revision, and where it stands."""

    status = s.ChoiceField([state.value for state in RevisionState])
    channels = s.DictField(child=Offer())
    release = Release(
        source="last_request", allow_null=True, help_text="The last request for live that held it."
    )
    kill = Kill(source="killed", allow_null=True)


def with_status(revisions: Sequence[models.Revision]) -> list[models.Revision]:
    """Return the revisions, each with the attributes that `Status` reads. The number of queries is fixed."""
    for status in statuses(revisions):
        vars(status.revision).update(
            status=status.state, channels=status.offers, last_request=status.release, killed=status.kill
        )
    return list(revisions)
