"""Ends limited releases, and moves their ends. Phones then return to whatever is ordinary at that moment.

The timer ends a release when its time has come. Ending early only takes content away, so one approver may do it.
Extending shows content for longer, so it needs as many approvals as a release does, and from the same kind of people.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from django.conf import settings

from packs.base.findings import Finding, Refusal
from packs.wire.channels import INCLUDED_CHANNELS
from registry import clock
from registry.audit import record_event, with_reason
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import ExtensionApproval, Offer, Release, Revision
from registry.policy import Action, Principal, require
from registry.releases.approving import require_independent_approver
from registry.releases.dependencies import dependency_findings, find_stranded
from registry.releases.guards import clean_text, refuse_frozen, reload_in_state
from registry.releases.limits import Limits, check_times, format_time
from registry.releases.offer_order import find_offer_for_everyone, listed_offers
from registry.releases.offers import group_by_item, standing_offers, with_revisions
from registry.releases.publish_requests import request_live_update
from registry.releases.review import revoked_key_findings
from registry.webhooks import notify_once_published

# The states in which a person can end a release. One that has not started is cancelled by a pull-back.
ENDABLE = (*Release.ROLLOUT, Release.State.FULL)


@dataclass(frozen=True, slots=True, kw_only=True)
class Return:
    """What the phones that play one pack of a limited release would get if it ended now."""

    revision: Revision
    # What is ordinary, outside any rollout. With None the item is gone, and hidden for those who own it.
    ordinary: Revision | None
    # Whether the item has another limited release, which some of those phones may get instead.
    has_other_limited: bool


def end_now(principal: Principal, release: Release, reason: str = "") -> Release:
    """End a limited release before its time. Raises `Conflict` if that would strand a pack that pins one of its."""
    require(principal, Action.END)
    reason = clean_text(reason, "reason")
    with release_lock():
        release = reload_in_state(release, "end", *ENDABLE)
        obstacles = find_obstacles_to_ending(release)
        if obstacles:
            raise Conflict(*obstacles)
        apply_end(principal, release, reason, early=True)
    return release


def find_obstacles_to_ending(release: Release) -> list[Finding]:
    """Return the reasons why a person may not end this release now."""
    if not release.limited:
        found = f"“{release}” is an ordinary release, with no end and no audience"
        return [Finding(rule="not-limited", found=found, hint="To take it off phones, pull it back.")]
    findings = []
    for offer in find_stranded(release):
        found = f"{offer.revision}, in “{offer.release}”, pins a pack of “{release}” and would be stranded"
        hint = "End or cancel that release first. Or pull this one back, which takes both."
        findings.append(Finding(rule="dependent-stranded", found=found, hint=hint))
    return findings


def preview_returns(release: Release) -> list[Return]:
    """Return, for each pack that the release still offers, what its phones would get if it ended now."""
    offers = list(with_revisions(release.offers.filter(state__in=Offer.ACTIVE)).order_by("id"))
    others = standing_offers([offer.item_id for offer in offers], INCLUDED_CHANNELS["live"])
    others_by_item = group_by_item(with_revisions(others.exclude(release=release)))
    returns = []
    for offer in offers:
        listed = listed_offers("live", others_by_item[offer.item_id])
        ordinary = find_offer_for_everyone(listed, offer.api)
        each = Return(
            revision=offer.revision,
            ordinary=ordinary.revision if ordinary else None,
            has_other_limited=any(other.limited for other in listed),
        )
        returns.append(each)
    return returns


def apply_end(principal: Principal, release: Release, reason: str = "", *, early: bool = False) -> None:
    """End the release and its offers for good, and ask for a list without them."""
    had_started = release.state != Release.State.SCHEDULED
    offers = release.offers.filter(state__in=Offer.ACTIVE)
    release.since = request_live_update(offers)
    offers.update(state=Offer.State.ENDED, preload_start=None)
    release.state = Release.State.ENDED
    release.ended = clock.earliest_now()
    release.reason = reason
    release.counting = None
    release.save()
    release.extension_approvals.all().delete()
    summary = f"ended “{release}”"
    if early:
        summary += " early"
    event = record_event(
        principal,
        "ended",
        with_reason(summary, reason),
        channel="live",
        release=release.id,
        early=early,
        started=had_started,
    )
    notify_once_published(event, release, release.offers.filter(state=Offer.State.ENDED))


def extend(principal: Principal, release: Release, until: datetime) -> Release:
    """Record a person's approval of a later end. Once enough people have approved that same end, move it."""
    with release_lock():
        require_independent_approver(principal, release)
        refuse_frozen()
        release = reload_in_state(release, "extend", *Release.ACTIVE)
        _check_later_end(release, until)
        approvals = valid_extension_approvals(release)
        approvers = {approval.person for approval in approvals if approval.until == until}
        approvals_needed = settings.PACKHOUSE_APPROVALS
        if principal.person in approvers and len(approvers) < approvals_needed:
            found = f"{principal.name} has already approved that end for “{release}”"
            hint = "Ask another approver to approve the same end."
            raise Conflict(Finding(rule="already-approved", found=found, hint=hint))

        assert principal.person
        approvers.add(principal.person)
        if len(approvers) >= approvals_needed:
            _apply_extension(principal, release, until, sorted(person.username for person in approvers))
            return release
        ExtensionApproval.objects.update_or_create(
            release=release, person=principal.person, defaults={"until": until}
        )
        summary = (
            f"approved extending “{release}” to {format_time(until)}, {len(approvers)} of {approvals_needed}"
        )
        record_event(
            principal,
            "extension-approved",
            summary,
            channel="live",
            release=release.id,
            until=until.isoformat(),
        )
    return release


def valid_extension_approvals(release: Release) -> list[ExtensionApproval]:
    """Return the approvals of a later end by people who are still active approvers, oldest first."""
    approvals = release.extension_approvals.filter(person__is_approver=True, person__is_active=True)
    return list(approvals.select_related("person").order_by("id"))


def _check_later_end(release: Release, until: datetime) -> None:
    """Raise `Refusal` unless the release has an end, and its packs may stay on live until this later one."""
    if release.until is None:
        found = f"“{release}” has no end"
        raise Conflict(Finding(rule="not-limited", found=found, hint="There is nothing to extend."))
    check_times(None, until)
    if until <= release.until:
        found = f"{format_time(until)} is not after the present end, {format_time(release.until)}"
        hint = "Choose a later time. To stop it sooner, use End now when that time comes."
        raise Refusal(Finding(rule="bad-end", found=found, hint=hint))
    offers = with_revisions(release.offers.filter(state__in=Offer.ACTIVE))
    packs = [offer.revision for offer in offers]
    new_limits = replace(Limits.of(release), until=until)
    findings = revoked_key_findings(packs) + dependency_findings(packs, new_limits)
    if findings:
        raise Conflict(*findings)


def _apply_extension(principal: Principal, release: Release, until: datetime, approvers: list[str]) -> None:
    """Give the release and its offers a later end, and ask for a list that says so."""
    assert release.until
    earlier_end = release.until
    offers = release.offers.filter(state__in=Offer.ACTIVE)
    request_live_update(offers)
    offers.update(until=until)
    release.until = until
    release.save(update_fields=["until"])
    release.extension_approvals.all().delete()
    record_event(
        principal,
        "extended",
        f"extended “{release}” from {format_time(earlier_end)} to {format_time(until)}",
        channel="live",
        release=release.id,
        until=until.isoformat(),
        was=earlier_end.isoformat(),
        approvers=approvers,
    )
