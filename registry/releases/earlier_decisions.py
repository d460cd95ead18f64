"""Finds what people decided before about a release's packs, so that asking again hides no colleague's answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from registry.models import Event, Member, Offer, Release, Revision

_MAX_TURNED_DOWN_SHOWN = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Refused:
    """A revision that a person rejected, or took off live."""

    revision: Revision
    # The audit log's record of it, with who did it and why.
    event: Event


def find_turned_down_releases(release: Release) -> list[Release]:
    """Return the newest other releases that held one of this release's packs and were rejected or pulled back.

    A rejection no longer counts once the pack has been approved.
    """
    revisions = Revision.objects.filter(memberships__release=release).only("item").in_bulk()
    rejections = _drop_approved_since(_find_rejections(list(revisions.values())))
    rejected_ids = [refused.event.release for refused in rejections if refused.revision.id in revisions]

    was_pulled_back = Q(state=Release.State.WITHDRAWN, members__revision__in=revisions)
    others = Release.objects.filter(Q(id__in=rejected_ids) | was_pulled_back).exclude(id=release.id)
    return list(others.distinct().order_by("-id")[:_MAX_TURNED_DOWN_SHOWN])


def find_single_pull_backs(revisions: Sequence[Revision]) -> list[Refused]:
    """Return the packs that were pulled back from live on their own, each with its newest such event."""
    hashes = [revision.hash for revision in revisions]
    events = Event.objects.filter(action="pulled-back", channel="live", pack__in=hashes)
    newest_by_hash = {event.pack: event for event in events.order_by("id")}
    pull_backs = []
    for revision in revisions:
        if revision.hash in newest_by_hash:
            pull_backs.append(Refused(revision=revision, event=newest_by_hash[revision.hash]))
    return pull_backs


def find_refused_predecessors(revisions: Sequence[Revision]) -> dict[int, Refused]:
    """Return the earlier revision of the same item that was refused most recently, by each revision's id.

    A refusal no longer counts once that revision has been approved, even if only for an event that is over.
    """
    refusals = _drop_approved_since(_find_rejections(revisions) + _find_withdrawals(revisions))
    refusals.sort(key=lambda refused: refused.event.id)
    revisions_by_item = defaultdict(list)
    for revision in revisions:
        revisions_by_item[revision.item_id].append(revision)
    predecessors = {}
    for refused in refusals:
        for revision in revisions_by_item[refused.revision.item_id]:
            if refused.revision.number < revision.number:
                predecessors[revision.id] = refused
    return predecessors


def _drop_approved_since(refusals: Sequence[Refused]) -> list[Refused]:
    """Return the refusals whose revisions have had no offer on live since."""
    offers = Offer.objects.filter(channel="live", revision__in=[refused.revision for refused in refusals])
    last_offered = dict(offers.order_by("created").values_list("revision", "created"))
    standing = []
    for refused in refusals:
        offered = last_offered.get(refused.revision.id)
        if offered is None or offered <= refused.event.at:
            standing.append(refused)
    return standing


def _find_rejections(revisions: Sequence[Revision]) -> list[Refused]:
    """Return every rejection of a revision of the same items."""
    item_ids = [revision.item_id for revision in revisions]
    members = Member.objects.filter(release__state=Release.State.REJECTED, revision__item__in=item_ids)
    events = Event.objects.filter(action="rejected", release__in=members.values("release"))
    event_by_release = {event.release: event for event in events}
    rejections = []
    for member in members.select_related("revision__item").defer("revision__report", "revision__evidence"):
        if member.release_id in event_by_release:
            rejections.append(Refused(revision=member.revision, event=event_by_release[member.release_id]))
    return rejections


def _find_withdrawals(revisions: Sequence[Revision]) -> list[Refused]:
    """Return every time that a pull-back, a kill or a rollback took a revision of the same items off live."""
    item_names = [revision.item.name for revision in revisions]
    events = Event.objects.filter(action="withdrawn", channel="live", item__in=item_names)
    withdrawn = Revision.objects.filter(hash__in=events.values("pack")).select_related("item")
    revision_by_hash = {revision.hash: revision for revision in withdrawn.defer("report", "evidence")}
    withdrawals = []
    for event in events:
        if event.pack in revision_by_hash:
            withdrawals.append(Refused(revision=revision_by_hash[event.pack], event=event))
    return withdrawals
