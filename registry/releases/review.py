"""Prepares a release for review: what it would change on live, what blocks it, and its fingerprint."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings

from packs.base.findings import Finding
from packs.wire.fields import sha256
from registry.models import Approval, Member, Offer, Recovery, Release, Revision
from registry.releases.budget import budget_findings
from registry.releases.cascade import with_dependents
from registry.releases.dependencies import dependency_findings
from registry.releases.earlier_decisions import Refused, find_single_pull_backs
from registry.releases.guards import FROZEN, gate_finding, killed_findings, state_finding
from registry.releases.limits import Limits, empty_audience_findings, format_time, has_passed
from registry.releases.offers import group_by_item, with_revisions
from registry.releases.plans import Plan

# The states in which a release can be approved.
APPROVABLE = (Release.State.WAITING, Release.State.WITHDRAWN)


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What one pack of a release does to its item on live."""

    member: Member
    # The limits of its release.
    limits: Limits
    # The item's ordinary live offers that phones take, or are about to: for each api the open ones and the
    # newest full one. Highest api first, then newest first.
    offers: Sequence[Offer]
    # The item's limited live offers that have not ended, newest first.
    limited_offers: Sequence[Offer]

    @property
    def revision(self) -> Revision:
        """Return the revision that would go live."""
        return self.member.revision

    @property
    def replaces(self) -> Offer | None:
        """Return the ordinary offer that an app of the pack's own api prefers today, or None if it has none."""
        for offer in self.offers:
            if offer.state in Offer.STANDING and offer.api <= self.revision.api:
                return offer
        return None

    @property
    def outside_rollout(self) -> Offer | None:
        """Return the offer that an app of the pack's own api takes when it is in no rollout, or None."""
        for offer in self.offers:
            if offer.state == Offer.State.FULL and offer.api <= self.revision.api:
                return offer
        return None

    @property
    def switches_download(self) -> bool:
        """Return whether the item goes from being required at the splash to on demand, or the other way."""
        if self.limits.is_limited:
            return False
        for offer in (self.outside_rollout, self.replaces):
            if offer is not None and offer.required != self.member.required:
                return True
        return False

    @property
    def supersedes(self) -> list[Offer]:
        """Return the rollouts and scheduled offers that end for good when this pack starts."""
        if self.limits.is_limited:
            return []
        api = self.revision.api
        return [offer for offer in self.offers if offer.state in Offer.OPEN and offer.api == api]

    @property
    def is_already_live(self) -> bool:
        """Return whether everyone already gets this pack, with the same `required` flag."""
        current = self.replaces
        if current is None or current.state != Offer.State.FULL:
            return False
        if current.revision_id != self.revision.id:
            return False
        # A limited release cannot change the flag.
        return self.limits.is_limited or current.required == self.member.required

    @property
    def lifts_limits(self) -> bool:
        """Return whether this gives everyone, for good, a pack that a limited release offers."""
        if self.limits.is_limited or self.is_already_live:
            return False
        return any(offer.revision_id == self.revision.id for offer in self.limited_offers)

    @property
    def is_downgrade(self) -> bool:
        """Return whether this puts an earlier revision in the place of a later one."""
        current = self.replaces
        return current is not None and current.revision.number > self.revision.number

    @property
    def by_api(self) -> list[tuple[int, Revision]]:
        """Return what apps get once this pack has reached everyone, as (api, revision) pairs, lowest api first.

        Each revision is for the apps from its own api up to the next pair's.
        """
        revision_by_api = {}
        for offer in reversed(self.offers):
            if offer.state in Offer.STANDING:
                revision_by_api[offer.api] = offer.revision
        revision_by_api[self.revision.api] = self.revision
        return sorted(revision_by_api.items())


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """Everything that an approver needs to know about a release."""

    release: Release
    changes: Sequence[Change]
    # Its packs that were ever pulled back from live on their own.
    pull_backs: Sequence[Refused]
    # The packs that approving it again does not bring back. They are not among the changes.
    left_out: Sequence[Revision]
    # The default plan, or the one that the last approver chose.
    plan: Plan
    # It goes into the approval form, and comes back to `approve`.
    fingerprint: str
    # Why nobody can approve the release at the moment.
    obstacles: Sequence[Finding]
    # The approvals that still count, and how many the release needs.
    approvals: Sequence[Approval]
    approvals_needed: int

    @property
    def without_pictures(self) -> list[Revision]:
        """Return the packs whose pictures are still being drawn, or could not be drawn."""
        revisions = [change.revision for change in self.changes]
        return [revision for revision in revisions if revision.previewed is None or revision.preview_error]


def review(release: Release) -> Review:
    """Return what an approver needs to know about the release at this moment."""
    members = release.members.select_related("revision__item", "revision__author")
    changes = find_changes(
        list(members.order_by("revision__item__name", "revision__number")), Limits.of(release)
    )
    pull_backs = find_single_pull_backs([change.revision for change in changes])
    left_out = _find_left_out(release, changes, pull_backs)
    changes = [change for change in changes if change.revision not in left_out]
    plan = Plan.from_json(release.plan)
    current_fingerprint = fingerprint(release, changes, plan)
    if release.state not in APPROVABLE:
        obstacles = [state_finding(release, "approve")]
    elif Recovery.pending():
        obstacles = [FROZEN]
    elif release.until and has_passed(release.until):
        found = f"Its end, {format_time(release.until)}, has passed"
        obstacles = [Finding(rule="bad-end", found=found, hint="Its author can ask again with a later end.")]
    else:
        obstacles = find_obstacles(changes, Limits.of(release))
    return Review(
        release=release,
        changes=changes,
        pull_backs=pull_backs,
        left_out=left_out,
        plan=plan,
        fingerprint=current_fingerprint,
        obstacles=obstacles,
        approvals=valid_approvals(release, current_fingerprint),
        approvals_needed=settings.PACKHOUSE_APPROVALS,
    )


def valid_approvals(release: Release, current_fingerprint: str) -> list[Approval]:
    """Return the release's approvals that count, oldest first.

    While the release can still be approved, an approval counts only if it has the current fingerprint and its
    person is still an active approver.
    """
    approvals = release.approvals.select_related("person").order_by("id")
    if release.state in APPROVABLE:
        approvals = approvals.filter(
            fingerprint=current_fingerprint, person__is_approver=True, person__is_active=True
        )
    return list(approvals)


def find_changes(members: Sequence[Member], limits: Limits) -> list[Change]:
    """Return what each member of a release would change on live, in the same order."""
    item_ids = [member.revision.item_id for member in members]
    live_offers = Offer.objects.filter(channel="live", item__in=item_ids, state__in=Offer.ACTIVE)
    offers_by_item = group_by_item(with_revisions(live_offers).order_by("-api", "-id"))
    changes = []
    for member in members:
        item_offers = offers_by_item[member.revision.item_id]
        ordinary = _drop_older_full_offers([offer for offer in item_offers if not offer.limited])
        limited = [offer for offer in item_offers if offer.limited]
        limited.sort(key=lambda offer: offer.id, reverse=True)
        changes.append(Change(member=member, limits=limits, offers=ordinary, limited_offers=limited))
    return changes


def not_yet_live(changes: Sequence[Change]) -> list[Change]:
    """Return the changes whose pack is not already live for everyone."""
    return [change for change in changes if not change.is_already_live]


def fingerprint(release: Release, changes: Sequence[Change], plan: Plan) -> str:
    """Return a hash of all that an approval binds: the packs, what they replace, the limits, start and plan."""
    packs = []
    # This stays empty where nothing is limited, so that approvals which an earlier version stored still count.
    limits = []
    if release.limited or release.preload:
        limits.append(f"{Limits.of(release)}, preload {release.preload}")
    for change in changes:
        live_hashes = [offer.revision.hash for offer in change.offers]
        packs.append([change.revision.hash, change.member.required, live_hashes])
        limits += [f"{offer.revision.hash} {Limits.of(offer)}" for offer in change.limited_offers]
    contents = [release.id, release.round, str(release.starts), str(plan), packs, *limits]
    return sha256(json.dumps(contents).encode())


def find_obstacles(changes: Sequence[Change], limits: Limits) -> list[Finding]:
    """Return the reasons why these changes may not go live, or an empty list if they may.

    This is checked when a release is asked for, and again when it is approved.
    """
    findings = killed_findings([change.revision.hash for change in changes])
    if findings:
        return findings
    members = [change.member for change in not_yet_live(changes)]
    if not members:
        found = "Every one of these packs is live for everyone"
        hint = "There is nothing to approve. Publish a changed document to test first."
        return [Finding(rule="already-live", found=found, hint=hint)]
    packs = [member.revision for member in members]
    findings = _untested_findings(packs) + revoked_key_findings(packs) + dependency_findings(packs, limits)
    findings += empty_audience_findings(packs, limits.audience)
    if findings:
        return findings
    return budget_findings(members, limited=limits.is_limited)


def offers_on_test(packs: Sequence[Revision]) -> dict[int, Offer]:
    """Return each pack's newest offer on test, by revision id. A pack that is not on test is left out."""
    offers = Offer.objects.filter(channel="test", revision__in=packs, state=Offer.State.FULL).order_by("id")
    return {offer.revision_id: offer for offer in offers}


def _find_left_out(
    release: Release, changes: Sequence[Change], pull_backs: Sequence[Refused]
) -> list[Revision]:
    """Return the packs that stay off live when a release that was pulled back is approved again.

    Those are the packs that a person took out of it one by one, and the packs that pin them. Only a new request
    brings them back. If that would leave no pack, none is left out.
    """
    if release.state != Release.State.WITHDRAWN:
        return []
    pulled_ids = {refused.revision.id for refused in pull_backs if refused.event.at >= release.requested}
    pulled_ids &= {change.revision.id for change in not_yet_live(changes)}
    left_out_ids = with_dependents(pulled_ids)
    left_out = [change.revision for change in changes if change.revision.id in left_out_ids]
    if len(left_out) == len(changes):
        return []
    return left_out


def _drop_older_full_offers(newest_first: list[Offer]) -> list[Offer]:
    """Return one item's open offers, and only its newest full offer for each api."""
    kept = []
    apis_with_full_offer = set()
    for offer in newest_first:
        if offer.state in Offer.OPEN:
            kept.append(offer)
        elif offer.api not in apis_with_full_offer:
            apis_with_full_offer.add(offer.api)
            kept.append(offer)
    return kept


def _untested_findings(packs: Sequence[Revision]) -> list[Finding]:
    """Return a finding for each pack that is not offered on test."""
    test_offers = offers_on_test(packs)
    findings = []
    for pack in packs:
        if pack.id in test_offers:
            continue
        if pack.passed:
            hint = "Its author must first run `studio publish --channel test` on its document."
            findings.append(Finding(rule="not-on-test", found=f"{pack} is not offered on test", hint=hint))
        else:
            findings.append(gate_finding(pack))
    return findings


def revoked_key_findings(packs: Sequence[Revision]) -> list[Finding]:
    """Return a finding for each pack that was signed with a key that is revoked.

    A key is revoked when it may have been stolen, so a thief may have signed the pack.
    """
    pack_ids = [pack.id for pack in packs]
    suspect_packs = Revision.objects.filter(id__in=pack_ids, key__revoked__isnull=False)
    findings = []
    for pack in suspect_packs.select_related("item").defer("report", "evidence"):
        found = f"{pack} was signed with a key that has since been revoked"
        hint = "If it is their work, its author publishes it again with their new key."
        findings.append(Finding(rule="key-revoked", found=found, hint=hint))
    return findings
