"""Where each revision stands, worked out from its offers, requests and kill in a fixed number of queries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Exists, OuterRef

from registry.models import Kill, Member, Offer, Release, Revision


class RevisionState(StrEnum):
    """The one word for where a revision stands: the furthest that it has got."""

    KILLED = "killed"
    LIVE = "live"
    ROLLING = "rolling"
    HELD = "held"
    SCHEDULED = "scheduled"
    WAITING = "waiting"
    # It was live for everyone, and a later release now is. It returns if that is pulled back.
    REPLACED = "replaced"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    TEST = "test"
    INTERNAL = "internal"
    UPLOADED = "uploaded"


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    revision: Revision
    # By channel: its newest offer that has not ended, or else its last.
    offers: Mapping[str, Offer]
    # The channels on which a later release of the same api has reached everyone.
    replaced_on: frozenset[str]
    # The last request for live that held it. A rejection's reason is `release.reason`.
    release: Release | None
    kill: Kill | None

    @property
    def stand(self) -> RevisionState:
        live, request = self.offers.get("live"), self.release.state if self.release else None
        if self.kill:
            return RevisionState.KILLED
        if live and live.state == Offer.State.FULL and "live" not in self.replaced_on:
            return RevisionState.LIVE
        if live and live.state in Offer.OPEN:
            return RevisionState(live.state)
        if request in (Release.State.WAITING, Release.State.REJECTED):
            return RevisionState(request)
        if live:
            return RevisionState.REPLACED if live.state == Offer.State.FULL else RevisionState(live.state)
        standing = [name for name, offer in self.offers.items() if offer.state == Offer.State.FULL]
        if standing:
            return RevisionState.TEST if "test" in standing else RevisionState.INTERNAL
        return RevisionState.WITHDRAWN if self.offers else RevisionState.UPLOADED


def statuses(revisions: Sequence[Revision]) -> list[Status]:
    """In the order given."""
    later = Offer.objects.filter(
        item=OuterRef("item"), channel=OuterRef("channel"), api=OuterRef("api"), id__gt=OuterRef("id")
    )
    rows = Offer.objects.filter(revision__in=revisions).select_related("release").order_by("id")
    annotated = list(rows.annotate(replaced=Exists(later.filter(state=Offer.State.FULL))))
    offers: dict[int, dict[str, Offer]] = {revision.id: {} for revision in revisions}
    for offer in sorted(annotated, key=lambda offer: offer.state in Offer.ACTIVE):
        offers[offer.revision_id][offer.channel] = offer
    replaced = {offer.id for offer in annotated if offer.replaced}
    members = Member.objects.filter(revision__in=revisions).select_related("release").order_by("release")
    releases = {member.revision_id: member.release for member in members}
    kills = {kill.revision_id: kill for kill in Kill.objects.filter(revision__in=revisions)}
    return [
        Status(
            revision=revision,
            offers=offers[revision.id],
            replaced_on=frozenset(
                name for name, offer in offers[revision.id].items() if offer.id in replaced
            ),
            release=releases.get(revision.id),
            kill=kills.get(revision.id),
        )
        for revision in revisions
    ]
