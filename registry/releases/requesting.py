"""Creates and closes requests for live, which wait for a person's approval."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Member, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.guards import clean_text, reload_release_packs
from registry.releases.limits import NO_LIMITS, Limits, check_times
from registry.releases.plans import DEFAULT_PLAN
from registry.releases.review import Change, find_changes, find_obstacles, not_yet_live, offers_on_test
from registry.webhooks import notify

MAX_NAME_LENGTH = 120


def request_live(
    principal: Principal,
    revisions: Iterable[Revision],
    *,
    name: str = "",
    starts: datetime | None = None,
    limits: Limits = NO_LIMITS,
    preload: bool = False,
) -> Release:
    """Ask for these packs to go live as one release, and return that release.

    Packs that are already live for everyone are left out, so an author can ask for a whole folder. Asking again
    for the same thing returns the same release. A start time that has passed means "at once".
    """
    require(principal, Action.REQUEST_LIVE)
    name = clean_text(name, "name", limit=MAX_NAME_LENGTH)
    name = " ".join(name.split())
    check_times(starts, limits.until, preload=preload)
    with release_lock():
        packs = reload_release_packs(revisions)
        item_names = [pack.item.name for pack in packs]
        require(principal, Action.REQUEST_LIVE, *item_names)
        changes = find_changes(_new_members(packs), limits)
        # If every pack is already live, all are kept, so that `find_obstacles` can say so.
        changes = not_yet_live(changes) or changes
        obstacles = find_obstacles(changes, limits)
        if obstacles:
            raise Conflict(*obstacles)
        members = [change.member for change in changes]

        assert principal.author
        release = Release(
            name=name or _default_name(members),
            requested_by=principal.author,
            starts=starts,
            until=limits.until,
            audience=limits.audience.to_json(),
            preload=preload,
            plan=DEFAULT_PLAN.to_json(),
        )
        same_requests = _find_requests_for_same_packs(members)
        for request in same_requests:
            if _has_same_terms(request, release) and name in ("", request.name):
                return request
        approved_release = _find_approved_release(changes, release)
        if approved_release:
            return approved_release

        _save_with_members(release, members)
        for request in same_requests:
            if _is_corrected_by(request, release):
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


def limits_for_log(release: Release) -> dict[str, Any]:
    """Return the details that an audit event gives of the release's end, audience and preload."""
    details: dict[str, Any] = {}
    if release.until:
        details["until"] = release.until.isoformat()
    if release.audience:
        details["audience"] = release.audience
    if release.preload:
        details["preload"] = True
    return details


def _has_same_terms(first: Release, second: Release) -> bool:
    """Return whether two releases have the same start, limits and preload."""
    has_same_start = first.starts == second.starts and first.preload == second.preload
    return has_same_start and Limits.of(first) == Limits.of(second)


def _is_corrected_by(earlier: Release, later: Release) -> bool:
    """Return whether a new request for the same packs takes the place of an earlier one.

    It does not if it is for another audience, or for a time that does not overlap: that is a second event.
    """
    return earlier.for_whom == later.for_whom and earlier.is_at_same_time_as(later)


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


def _find_approved_release(changes: Sequence[Change], request: Release) -> Release | None:
    """Return the approved release that is already taking all of these packs to live, or None.

    Approving the packs again would only restart that release.
    """
    releases = {_find_release_making(change, request) for change in changes}
    if len(releases) != 1:
        return None
    return releases.pop()


def _find_release_making(change: Change, request: Release) -> Release | None:
    """Return the release that makes this same change with the same limits, and has started or will at the same time."""
    offers: Sequence[Offer] = change.supersedes
    if request.limited:
        offers = change.limited_offers
    for offer in offers:
        is_same_change = offer.revision_id == change.revision.id and offer.required == change.member.required
        if not is_same_change or offer.release is None:
            continue
        has_started = offer.state in Offer.STANDING and Limits.of(offer) == change.limits
        if has_started or _has_same_terms(offer.release, request):
            return offer.release
    return None


def _default_name(members: Sequence[Member]) -> str:
    """Return a name for a release that was given none, such as "map/arena r2 and 3 more"."""
    first_pack = str(members[0].revision)
    if len(members) == 1:
        return first_pack
    return f"{first_pack} and {len(members) - 1} more"


def _save_with_members(release: Release, members: Sequence[Member]) -> None:
    """Save a new release, and these members of it."""
    release.save()
    for member in members:
        member.release = release
    Member.objects.bulk_create(members)


def _record_request(principal: Principal, release: Release, members: Sequence[Member]) -> None:
    """Write a new request to the audit log, and send it to the webhook."""
    summary = f"asked for “{release}” to go live"
    if release.limited:
        summary += f" {Limits.of(release)}"
    item = ""
    if len(members) == 1:
        item = members[0].revision.item.name
    hashes = [member.revision.hash for member in members]
    event = record_event(
        principal,
        "requested",
        summary,
        item=item,
        channel="live",
        release=release.id,
        packs=hashes,
        **limits_for_log(release),
    )
    notify(event)
