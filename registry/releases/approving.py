"""Approves and rejects releases. `approve` is the only function that creates an offer on live."""

from collections.abc import Mapping, Sequence

from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Finding
from registry import clock
from registry.audit import record_event
from registry.errors import Conflict, Forbidden
from registry.locks import release_lock
from registry.models import Approval, Offer, Person, Release, Revision
from registry.policy import SYSTEM, Action, Principal, require
from registry.releases.guards import clean_text, reload_in_state
from registry.releases.limits import Limits
from registry.releases.plans import Plan
from registry.releases.publish_requests import request_live_update
from registry.releases.requesting import apply_close, limits_for_log
from registry.releases.review import (
    APPROVABLE,
    Change,
    Review,
    fingerprint,
    not_yet_live,
    offers_on_test,
    review,
    valid_approvals,
)
from registry.releases.rollouts import apply_start, first_salt


def approve(
    principal: Principal,
    release: Release,
    *,
    seen: str,
    plan: Plan | None = None,
    without_pictures: bool = False,
) -> Release:
    """Record a person's approval. Once the release has enough approvals, start it or schedule it.

    `seen` is the fingerprint of the review that the approver read. `plan` defaults to the plan that the review
    showed. All approvals must be for the same plan, so a different plan starts the count again.
    `without_pictures` says that the review lacked pictures when it was read, even if it has them by now.
    """
    with release_lock():
        require_independent_approver(principal, release)
        assert principal.person
        release = reload_in_state(release, "approve", *APPROVABLE)
        current = review(release)
        plan = plan or current.plan
        if release.until is None:
            plan.refuse_experiment()
        _check_approval(principal, current, plan, seen)

        approvals = _save_approval(principal.person, current, plan)
        without_pictures = without_pictures or bool(current.without_pictures)
        _record_approval(principal, current, plan, len(approvals), without_pictures=without_pictures)
        if len(approvals) < current.approvals_needed:
            return release

        valid_ids = [approval.id for approval in approvals]
        release.approvals.exclude(id__in=valid_ids).delete()
        _schedule(release, not_yet_live(current.changes), plan)
        if release.starts is None or release.starts <= clock.earliest_now():
            apply_start(principal, release)
            _close_outdated_requests(release, current.changes)
        elif release.preload:
            _list_preloads(release, plan)
    return release


def require_independent_approver(principal: Principal, release: Release) -> None:
    """Raise `Forbidden` if the principal is not an approver, asked for the release, or uploaded one of its packs.

    The release's state is not checked. An agent's work does not count as any person's own.
    """
    require(principal, Action.APPROVE)
    person = principal.person
    by_person = Q(author__person=person) | Q(submissions__key__author__person=person)
    own_uploads = Revision.objects.filter(memberships__release=release).filter(by_person)
    if Release.objects.filter(id=release.id, requested_by__person=person).exists():
        found = f"{principal.name} asked for “{release}”"
    elif own_uploads.exists():
        found = f"{principal.name} uploaded a pack of “{release}”"
    else:
        return
    hint = "Nobody approves their own upload or request. Ask another approver."
    raise Forbidden(Finding(rule="self-approval", found=found, allowed="another approver", hint=hint))


def reject(principal: Principal, release: Release, reason: str) -> Release:
    """Reject a release that is waiting for review. The reason is required, because the author reads it."""
    require(principal, Action.REJECT)
    with release_lock():
        release = reload_in_state(release, "reject", Release.State.WAITING)
        release.reason = clean_text(reason, "reason", required=True)
        release.state = Release.State.REJECTED
        release.save(update_fields=["state", "reason"])
        summary = f"rejected “{release}”: {release.reason}"
        record_event(principal, "rejected", summary, channel="live", release=release.id)
    return release


def _check_approval(principal: Principal, current: Review, plan: Plan, seen: str) -> None:
    """Raise `Conflict` if the release has obstacles, or the approval is a repeat or is of an old review."""
    if current.obstacles:
        raise Conflict(*current.obstacles)
    approvers = [approval.person for approval in current.approvals]
    if plan == current.plan and principal.person in approvers:
        found = f"{principal.name} has already approved “{current.release}”"
        hint = "Ask another approver to review it."
        raise Conflict(Finding(rule="already-approved", found=found, hint=hint))
    if not seen:
        found = "The approval does not say which review was read"
        hint = "Send the hidden field `seen` of the release's page with it."
        raise Conflict(Finding(rule="stale-review", found=found, hint=hint))
    if seen != current.fingerprint:
        found = f"“{current.release}”, its plan or what it replaces has changed since the page was drawn"
        hint = "Load the page again and review it."
        raise Conflict(Finding(rule="stale-review", found=found, hint=hint))


def _save_approval(person: Person, current: Review, plan: Plan) -> list[Approval]:
    """Save the person's approval and the plan that they chose. Return all the approvals that count."""
    release = current.release
    new_fingerprint = fingerprint(release, current.changes, plan)
    Approval.objects.update_or_create(
        release=release, person=person, defaults={"fingerprint": new_fingerprint, "at": timezone.now()}
    )
    release.plan = plan.to_json()
    release.save(update_fields=["plan"])
    return valid_approvals(release, new_fingerprint)


def _record_approval(
    principal: Principal, current: Review, plan: Plan, approval_count: int, *, without_pictures: bool
) -> None:
    """Write an approval to the audit log."""
    summary = f"approved “{current.release}”"
    if without_pictures:
        summary += " without pictures"
    if current.release.limited:
        summary += f" ({Limits.of(current.release)})"
    if current.approvals_needed > 1:
        summary += f", {approval_count} of {current.approvals_needed}"
    item = ""
    if len(current.changes) == 1:
        item = current.changes[0].revision.item.name
    record_event(
        principal,
        "approved",
        summary,
        item=item,
        channel="live",
        release=current.release.id,
        plan=str(plan),
        **limits_for_log(current.release),
        packs=[change.revision.hash for change in current.changes],
        without_pictures=without_pictures,
    )


def _schedule(release: Release, changes: Sequence[Change], plan: Plan) -> None:
    """Create a scheduled live offer for each of the changes, and mark the release as approved."""
    test_offers = offers_on_test([change.revision for change in changes])
    live_offers = []
    for change in changes:
        offer = Offer(
            channel="live",
            release=release,
            revision=change.revision,
            item_id=change.revision.item_id,
            api=change.revision.api,
            required=change.member.required,
            state=Offer.State.SCHEDULED,
            share=plan.stages[0].share,
            tested=test_offers[change.revision.id].id,
            limited=release.limited,
            until=release.until,
            audience=release.audience,
        )
        live_offers.append(offer)
    Offer.objects.bulk_create(live_offers)
    release.state = Release.State.SCHEDULED
    release.reason = ""
    release.share = 0
    release.approved = timezone.now()
    release.round += 1
    release.save()
    release.extension_approvals.all().delete()


def _list_preloads(release: Release, plan: Plan) -> None:
    """Let the phones that the plan will ever reach fetch the scheduled release's packs."""
    if not release.salt:
        release.salt = first_salt(release)
        release.save(update_fields=["salt"])
    offers = release.offers.filter(state=Offer.State.SCHEDULED)
    offers.update(preload_start=release.starts, share=plan.final_share)
    request_live_update(offers)


def _close_outdated_requests(release: Release, changes: Sequence[Change]) -> None:
    """Close the earlier requests that hold nothing newer than this release.

    Such a request would only be approved by mistake, and would be a downgrade. One that starts in the future
    stays open. A limited release replaces nothing and is not replaced, so it neither closes nor is closed.
    """
    if release.limited:
        return
    approved_numbers = {}
    for change in changes:
        approved_numbers[change.revision.item_id, change.revision.api] = change.revision.number
    earlier_requests = Release.objects.filter(
        Q(starts=None) | Q(starts__lte=clock.earliest_now()),
        state=Release.State.WAITING,
        id__lt=release.id,
        members__revision__item__in=[change.revision.item_id for change in changes],
    )
    for request in earlier_requests.distinct():
        if not request.limited and not _has_newer_revision(request, approved_numbers):
            apply_close(SYSTEM, request, f"“{release}” was approved, with the same or later revisions.")


def _has_newer_revision(request: Release, approved_numbers: Mapping[tuple[int, int], int]) -> bool:
    """Return whether the request has a revision later than the approved one for the same item id and api."""
    packs = request.members.values_list("revision__item", "revision__api", "revision__number")
    for item_id, api, number in packs:
        if number > approved_numbers.get((item_id, api), 0):
            return True
    return False
