"""Approving and rejecting. `approve` is the only way by which an offer on live comes to exist."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Finding
from registry.audit import record
from registry.errors import Conflict, Forbidden
from registry.locks import release_lock
from registry.models import Approval, Offer, Release, Revision
from registry.policy import SYSTEM, Action, Principal, require
from registry.releases.guards import plain_text, reread
from registry.releases.plans import Plan
from registry.releases.requesting import close
from registry.releases.review import (
    APPROVABLE,
    Change,
    counting_approvals,
    fingerprint,
    offers_on_test,
    review,
)
from registry.releases.rollouts import start


def approve(principal: Principal, release: Release, *, seen: str, plan: Plan | None = None) -> Release:
    """`seen` is the fingerprint of the review that the approver read, and `plan` by default the one it showed.

    With enough approvals of one plan the release starts, or is scheduled. A different plan starts the count again.
    """
    with release_lock():
        refuse_approver(principal, release)
        assert principal.person
        release = reread(release, "approve", *APPROVABLE)
        current = review(release)
        plan = plan or current.plan
        if current.obstacles:
            raise Conflict(*current.obstacles)
        if plan == current.plan and any(given.person == principal.person for given in current.approvals):
            found = f"{principal.name} has already approved “{release}”"
            raise Conflict(
                Finding(rule="already-approved", found=found, hint="Ask another approver to review it.")
            )
        if seen != current.fingerprint:
            found = f"“{release}”, its plan or what it replaces has changed since the page was drawn"
            raise Conflict(
                Finding(rule="stale-review", found=found, hint="Load the page again and review it.")
            )

        mark = fingerprint(release, current.changes, plan)
        Approval.objects.update_or_create(
            release=release, person=principal.person, defaults={"fingerprint": mark, "at": timezone.now()}
        )
        release.plan = plan.to_json()
        release.save(update_fields=["plan"])
        approvals = counting_approvals(release, mark)
        record(
            principal,
            "approved",
            f"approved “{release}”"
            + (f", {len(approvals)} of {current.needed}" if current.needed > 1 else ""),
            item=current.changes[0].revision.item.name if len(current.changes) == 1 else "",
            channel="live",
            release=release.id,
            plan=str(plan),
            packs=[change.revision.hash for change in current.changes],
        )
        if len(approvals) >= current.needed:
            release.approvals.exclude(id__in=[approval.id for approval in approvals]).delete()
            _schedule(release, [change for change in current.changes if not change.is_already_live], plan)
            if release.starts is None or release.starts <= timezone.now():
                start(principal, release)
                _close_overtaken(release, current.changes)
    return release


def refuse_approver(principal: Principal, release: Release) -> None:
    """Refuse whoever may not approve this release, whatever its state. An agent's work is nobody's own."""
    require(principal, Action.APPROVE)
    uploaded = Revision.objects.filter(memberships__release=release).filter(
        Q(author__person=principal.person) | Q(submissions__key__author__person=principal.person)
    )
    asked = Release.objects.filter(id=release.id, requested_by__person=principal.person).exists()
    if asked or uploaded.exists():
        found = f"{principal.name} {'asked for' if asked else 'uploaded a pack of'} “{release}”"
        hint = "Nobody approves their own upload or request. Ask another approver."
        raise Forbidden(Finding(rule="self-approval", found=found, allowed="another approver", hint=hint))


def reject(principal: Principal, release: Release, reason: str) -> Release:
    require(principal, Action.REJECT)
    with release_lock():
        release = reread(release, "reject", Release.State.WAITING)
        release.state, release.reason = Release.State.REJECTED, plain_text(reason, "reason", needed=True)
        release.save(update_fields=["state", "reason"])
        summary = f"rejected “{release}”: {release.reason}"
        record(principal, "rejected", summary, channel="live", release=release.id)
    return release


def _schedule(release: Release, changes: Sequence[Change], plan: Plan) -> None:
    tested = offers_on_test([change.revision for change in changes])
    Offer.objects.bulk_create(
        Offer(
            channel="live",
            release=release,
            revision=change.revision,
            item_id=change.revision.item_id,
            api=change.revision.api,
            required=change.member.required,
            state=Offer.State.SCHEDULED,
            share=plan.stages[0].share,
            tested=tested[change.revision.id].id,
        )
        for change in changes
    )
    release.state, release.reason, release.share = Release.State.SCHEDULED, "", 0
    release.approved = timezone.now()
    release.round += 1
    release.save()


def _close_overtaken(release: Release, changes: Sequence[Change]) -> None:
    """An earlier request with nothing newer in it would only be approved by mistake, as a downgrade."""
    numbers = {(change.revision.item_id, change.revision.api): change.revision.number for change in changes}
    earlier = Release.objects.filter(
        Q(starts=None) | Q(starts__lte=timezone.now()),
        state=Release.State.WAITING,
        id__lt=release.id,
        members__revision__item__in=[item for item, _ in numbers],
    )
    for other in earlier.distinct():
        packs = other.members.values_list("revision__item", "revision__api", "revision__number")
        if all(number <= numbers.get((item, api), 0) for item, api, number in packs):
            close(SYSTEM, other, f"“{release}” was approved, with the same or later revisions.")
