"""Creates and closes requests for live, which wait for a person's approval."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from packs.base.findings import Finding, Refusal
from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Member, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.guards import clean_text, reload_release_packs
from registry.releases.plans import DEFAULT_PLAN
from registry.releases.review import Change, find_changes, find_obstacles, not_yet_live, offers_on_test
from registry.webhooks import notify

MAX_NAME_LENGTH = 120
# A start that is further from today than this is a mistyped year.
MAX_START_DISTANCE = timedelta(days=3660)


def request_live(
    principal: Principal, revisions: Iterable[Revision], *, name: str = "", starts: datetime | None = None
) -> Release:
    """Ask for these packs to go live as one release, and return that release.

    Packs that are already live for everyone are left out, so an author can ask for a whole folder. Asking again
    for the same thing returns the same release. A start time that has passed means "at once".
    """
    require(principal, Action.REQUEST_LIVE)
    name = clean_text(name, "name", limit=MAX_NAME_LENGTH)
    name = " ".join(name.split())
    _check_start(starts)
    with release_lock():
        packs = reload_release_packs(revisions)
        item_names = [pack.item.name for pack in packs]
        require(principal, Action.REQUEST_LIVE, *item_names)
        changes = find_changes(_new_members(packs))
        # If every pack is already live, all are kept, so that `find_obstacles` can say so.
        changes = not_yet_live(changes) or changes
        obstacles = find_obstacles(changes)
        if obstacles:
            raise Conflict(*obstacles)
        members = [change.member for change in changes]

        same_requests = _find_requests_for_same_packs(members)
        for request in same_requests:
            if request.starts == starts and name in ("", request.name):
                return request
        approved_release = _find_approved_release(changes, starts)
        if approved_release:
            return approved_release

        release = _create_release(principal, members, name or _default_name(members), starts)
        for request in same_requests:
            apply_close(principal, request, f"The same packs were asked for again as “{release}”.")
        _record_request(principal, release, members)
    return release


def apply_close(principal: Principal, release: Release, reason: str) -> None:
    """Take a request off the review queue, as a consequence of another rule."""
    release.state = Release.State.CLOSED
    release.reason = reason
    release.save(update_fields=["state", "reason"])
    summary = f"closed the request “{release}”"
    record_event(principal, "closed", summary, channel="live", release=release.id, reason=reason)


def _check_start(starts: datetime | None) -> None:
    """Raise `Refusal` if the start time has no time zone, or is more than ten years from today."""
    if starts is None:
        return
    if timezone.is_naive(starts) or abs(starts - timezone.now()) > MAX_START_DISTANCE:
        finding = Finding(
            rule="bad-start",
            found=f"A release cannot start at {starts.isoformat()}",
            allowed="a time with its zone, within ten years of now",
            hint="Write it like 2031-03-01T09:00:00Z.",
        )
        raise Refusal(finding)


def _new_members(packs: Sequence[Revision]) -> list[Member]:
    """Return an unsaved member for each pack. It is required unless the pack is on test as on demand."""
    test_offers = offers_on_test(packs)
    members = []
    for pack in packs:
        test_offer = test_offers.get(pack.id)
        required = test_offer is None or test_offer.required
        members.append(Member(revision=pack, required=required))
    return members


def _find_requests_for_same_packs(members: Sequence[Member]) -> list[Release]:
    """Return the waiting requests that hold exactly these packs, with the same `required` flags."""
    contents = _revisions_and_flags(members)
    candidates = Release.objects.filter(state=Release.State.WAITING, members__revision=members[0].revision)
    same_requests = []
    for request in candidates.prefetch_related("members"):
        if _revisions_and_flags(request.members.all()) == contents:
            same_requests.append(request)
    return same_requests


def _revisions_and_flags(members: Iterable[Member]) -> set[tuple[int, bool]]:
    """Return each member's revision id and `required` flag, so that two requests can be compared."""
    return {(member.revision_id, member.required) for member in members}


def _find_approved_release(changes: Sequence[Change], starts: datetime | None) -> Release | None:
    """Return the approved release that is already taking all of these packs to live, or None.

    Approving the packs again would only restart that release.
    """
    releases = {_find_release_making(change, starts) for change in changes}
    if len(releases) != 1:
        return None
    return releases.pop()


def _find_release_making(change: Change, starts: datetime | None) -> Release | None:
    """Return the release that makes this same change, and is rolling out or is scheduled for the same start."""
    for offer in change.supersedes:
        is_same_change = offer.revision_id == change.revision.id and offer.required == change.member.required
        if not is_same_change or offer.release is None:
            continue
        if offer.state in Offer.ROLLOUT or offer.release.starts == starts:
            return offer.release
    return None


def _default_name(members: Sequence[Member]) -> str:
    """Return a name for a release that was given none, such as "map/arena r2 and 3 more"."""
    first_pack = str(members[0].revision)
    if len(members) == 1:
        return first_pack
    return f"{first_pack} and {len(members) - 1} more"


def _create_release(
    principal: Principal, members: Sequence[Member], name: str, starts: datetime | None
) -> Release:
    """Save a waiting release that has these members and the default plan."""
    assert principal.author
    release = Release.objects.create(
        name=name, requested_by=principal.author, starts=starts, plan=DEFAULT_PLAN.to_json()
    )
    for member in members:
        member.release = release
    Member.objects.bulk_create(members)
    return release


def _record_request(principal: Principal, release: Release, members: Sequence[Member]) -> None:
    """Write a new request to the audit log, and send it to the webhook."""
    summary = f"asked for “{release}” to go live"
    item = ""
    if len(members) == 1:
        item = members[0].revision.item.name
    hashes = [member.revision.hash for member in members]
    event = record_event(
        principal, "requested", summary, item=item, channel="live", release=release.id, packs=hashes
    )
    notify(event)
