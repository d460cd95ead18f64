"""Works out the status of revisions from their offers, requests and kills, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from registry.models import Kill, Member, Offer, Release, Revision
from registry.releases.replacement import offer_is_replaced


class RevisionState(StrEnum):
    """A revision's status in one word, which names the furthest step that it has reached."""

    KILLED = "killed"
    LIVE = "live"
    ROLLING = "rolling"
    HELD = "held"
    SCHEDULED = "scheduled"
    WAITING = "waiting"
    # It was live for everyone, and a later release now is. It returns if that is pulled back.
    REPLACED = "replaced"
    SUPERSEDED = "superseded"
    # Its limited release has ended.
    ENDED = "ended"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    TEST = "test"
    INTERNAL = "internal"
    UPLOADED = "uploaded"


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """A revision, with the offers, request and kill that decide its status."""

    revision: Revision
    # By channel: its newest offer that has not ended, or else its last.
    offers: Mapping[str, Offer]
    # The channels on which a later release of the same api has reached everyone.
    replaced_on: frozenset[str]
    # The last request for live that held it. A rejection's reason is `release.reason`.
    release: Release | None
    kill: Kill | None

    @property
    def state(self) -> RevisionState:
        """Return the one word that best describes the revision's status."""
        if self.kill:
            return RevisionState.KILLED

        live = self.offers.get("live")
        if live and live.state == Offer.State.FULL and "live" not in self.replaced_on:
            return RevisionState.LIVE
        if live and live.state in Offer.OPEN:
            return RevisionState(live.state)
        if self.release and self.release.state in (Release.State.WAITING, Release.State.REJECTED):
            return RevisionState(self.release.state)
        if live and live.state == Offer.State.FULL:
            return RevisionState.REPLACED
        if live:
            return RevisionState(live.state)

        if self._has_full_offer_on("test"):
            return RevisionState.TEST
        if self._has_full_offer_on("internal"):
            return RevisionState.INTERNAL
        if self.offers:
            return RevisionState.WITHDRAWN
        return RevisionState.UPLOADED

    def _has_full_offer_on(self, channel: str) -> bool:
        offer = self.offers.get(channel)
        return offer is not None and offer.state == Offer.State.FULL


def statuses(revisions: Sequence[Revision]) -> list[Status]:
    """Return the status of each revision, in the same order."""
    rows = Offer.objects.filter(revision__in=revisions).select_related("release").order_by("id")
    all_offers = list(rows.annotate(replaced=offer_is_replaced()))
    replaced_ids = {offer.id for offer in all_offers if offer.replaced}
    offers_by_revision = _group_by_revision_and_channel(all_offers)

    members = Member.objects.filter(revision__in=revisions).select_related("release").order_by("release")
    last_releases = {member.revision_id: member.release for member in members}
    kills = {kill.revision_id: kill for kill in Kill.objects.filter(revision__in=revisions)}

    results = []
    for revision in revisions:
        offers = offers_by_revision[revision.id]
        replaced_on = frozenset(channel for channel, offer in offers.items() if offer.id in replaced_ids)
        status = Status(
            revision=revision,
            offers=offers,
            replaced_on=replaced_on,
            release=last_releases.get(revision.id),
            kill=kills.get(revision.id),
        )
        results.append(status)
    return results


def _group_by_revision_and_channel(oldest_first: Sequence[Offer]) -> defaultdict[int, dict[str, Offer]]:
    """Return one offer for each revision id and channel: the newest that has not ended, or else the newest."""
    ended = [offer for offer in oldest_first if offer.state not in Offer.ACTIVE]
    active = [offer for offer in oldest_first if offer.state in Offer.ACTIVE]
    grouped: defaultdict[int, dict[str, Offer]] = defaultdict(dict)
    # A later offer in this loop overwrites an earlier one.
    for offer in ended + active:
        grouped[offer.revision_id][offer.channel] = offer
    return grouped
