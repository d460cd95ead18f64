"""Asking people to approve packs for live."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from packs.base.findings import Finding, Refusal
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Member, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.guards import distinct_packs, plain_text
from registry.releases.plans import DEFAULT_PLAN
from registry.releases.review import Change, changes_of, obstacles, offers_on_test
from registry.webhooks import notify

MAX_NAME_LENGTH = 120
# A start beyond this is a mistyped year.
FURTHEST_START = timedelta(days=3660)


def request_live(
    principal: Principal, revisions: Iterable[Revision], *, name: str = "", starts: datetime | None = None
) -> Release:
    """Packs that are already live for everyone are left out, so a whole folder can be asked for.

    Asking again for the same thing returns the same release. A start that has passed means at once.
    """
    require(principal, Action.REQUEST_LIVE)
    assert principal.author
    name = " ".join(plain_text(name, "name", limit=MAX_NAME_LENGTH).split())
    _check_start(starts)
    with release_lock():
        packs = distinct_packs(revisions)
        require(principal, Action.REQUEST_LIVE, *(pack.item.name for pack in packs))
        on_demand = {id for id, offer in offers_on_test(packs).items() if not offer.required}
        changes = changes_of([Member(revision=pack, required=pack.id not in on_demand) for pack in packs])
        changes = [change for change in changes if not change.is_already_live] or changes
        if findings := obstacles(changes):
            raise Conflict(*findings)
        members = [change.member for change in changes]
        twins = _waiting_with(members)
        for twin in twins:
            if twin.starts == starts and name in ("", twin.name):
                return twin
        if approved := _already_approved(changes, starts):
            return approved
        release = Release.objects.create(
            name=name or _name_of(members),
            requested_by=principal.author,
            starts=starts,
            plan=DEFAULT_PLAN.to_json(),
        )
        for member in members:
            member.release = release
        Member.objects.bulk_create(members)
        for twin in twins:
            close(principal, twin, f"The same packs were asked for again as “{release}”.")
        summary = f"asked for “{release}” to go live"
        item = members[0].revision.item.name if len(members) == 1 else ""
        hashes = [member.revision.hash for member in members]
        notify(
            record(
                principal, "requested", summary, item=item, channel="live", release=release.id, packs=hashes
            )
        )
    return release


def close(principal: Principal, release: Release, reason: str) -> None:
    """Take a request off the review queue, as a consequence of another rule."""
    release.state, release.reason = Release.State.CLOSED, reason
    release.save(update_fields=["state", "reason"])
    record(
        principal,
        "closed",
        f"closed the request “{release}”",
        channel="live",
        release=release.id,
        reason=reason,
    )


def _check_start(starts: datetime | None) -> None:
    if starts and (timezone.is_naive(starts) or abs(starts - timezone.now()) > FURTHEST_START):
        allowed = "a time with its zone, within ten years of now"
        hint = "Write it like 2031-03-01T09:00:00Z."
        raise Refusal(
            Finding(
                rule="bad-start",
                found=f"A release cannot start at {starts.isoformat()}",
                allowed=allowed,
                hint=hint,
            )
        )


def _waiting_with(members: Sequence[Member]) -> list[Release]:
    """The requests for exactly these packs."""
    wanted = {(member.revision_id, member.required) for member in members}
    waiting = Release.objects.filter(state=Release.State.WAITING, members__revision=members[0].revision)
    return [
        release
        for release in waiting.prefetch_related("members")
        if {(member.revision_id, member.required) for member in release.members.all()} == wanted
    ]


def _already_approved(changes: Sequence[Change], starts: datetime | None) -> Release | None:
    """The one release in which all of these packs are on their way. Approving them anew would only restart it."""
    releases = {_carried_by(change, starts) for change in changes}
    return releases.pop() if len(releases) == 1 else None


def _carried_by(change: Change, starts: datetime | None) -> Release | None:
    for offer in change.supersedes:
        same = (offer.revision_id, offer.required) == (change.revision.id, change.member.required)
        if same and offer.release and (offer.state in Offer.ROLLOUT or offer.release.starts == starts):
            return offer.release
    return None


def _name_of(members: Sequence[Member]) -> str:
    first = str(members[0].revision)
    return first if len(members) == 1 else f"{first} and {len(members) - 1} more"
