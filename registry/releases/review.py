"""What a release would change on live, what stands in its way, and the fingerprint that an approval binds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q

from packs.base.findings import Finding
from packs.wire.fields import sha256
from registry.models import Approval, Member, Offer, Recovery, Release, Revision
from registry.releases.budget import budget_findings
from registry.releases.guards import FROZEN, gate_finding, killed_findings, state_finding
from registry.releases.offers import by_item, with_revisions
from registry.releases.plans import Plan

APPROVABLE = (Release.State.WAITING, Release.State.WITHDRAWN)


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What one pack of a release does to its item."""

    member: Member
    # The item's live offers that phones take, or are about to: for each api the open ones and the newest
    # full one. Highest api first, then newest first.
    offers: Sequence[Offer]

    @property
    def revision(self) -> Revision:
        return self.member.revision

    @property
    def replaces(self) -> Offer | None:
        """The offer that an app of the pack's own api prefers today."""
        started = (offer for offer in self.offers if offer.state in Offer.STANDING)
        return next((offer for offer in started if offer.api <= self.revision.api), None)

    @property
    def supersedes(self) -> list[Offer]:
        """The rollouts and scheduled offers that end for good when this one starts."""
        return [o for o in self.offers if o.state in Offer.OPEN and o.api == self.revision.api]

    @property
    def is_already_live(self) -> bool:
        now = self.replaces
        same = (self.revision.id, self.member.required, Offer.State.FULL)
        return now is not None and (now.revision_id, now.required, now.state) == same

    @property
    def goes_back(self) -> bool:
        """Whether it puts an earlier revision in the place of a later one."""
        return self.replaces is not None and self.replaces.revision.number > self.revision.number

    @property
    def by_api(self) -> list[tuple[int, Revision]]:
        """What apps get once it has reached everyone: each revision from its api up to the next one's."""
        started = {o.api: o.revision for o in reversed(self.offers) if o.state in Offer.STANDING}
        return sorted((started | {self.revision.api: self.revision}).items())


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    release: Release
    changes: Sequence[Change]
    # The default, or what the last approver chose.
    plan: Plan
    # Goes into the form, and comes back to `approve`.
    fingerprint: str
    # Why nobody can approve it as things stand.
    obstacles: Sequence[Finding]
    # Those that still count, and how many it needs.
    approvals: Sequence[Approval]
    needed: int


def review(release: Release) -> Review:
    members = release.members.select_related("revision__item", "revision__author")
    changes = changes_of(list(members.order_by("revision__item__name", "revision__number")))
    plan = Plan.from_json(release.plan)
    mark = fingerprint(release, changes, plan)
    if release.state not in APPROVABLE:
        found = [state_finding(release, "approve")]
    else:
        found = [FROZEN] if Recovery.pending() else obstacles(changes)
    return Review(
        release=release,
        changes=changes,
        plan=plan,
        fingerprint=mark,
        obstacles=found,
        approvals=counting_approvals(release, mark),
        needed=max(1, settings.PACKHOUSE_APPROVALS),
    )


def turned_down(release: Release) -> Sequence[Release]:
    """Earlier requests that held one of these very packs, so that asking again hides no colleague's answer."""
    earlier = Release.objects.filter(
        state__in=(Release.State.REJECTED, Release.State.WITHDRAWN),
        members__revision__in=release.members.values("revision"),
    )
    return list(earlier.exclude(id=release.id).distinct().order_by("-id")[:5])


def counting_approvals(release: Release, mark: str) -> list[Approval]:
    approvals = release.approvals.select_related("person").order_by("id")
    if release.state in APPROVABLE:
        approvals = approvals.filter(fingerprint=mark, person__is_approver=True, person__is_active=True)
    return list(approvals)


def changes_of(members: Sequence[Member]) -> list[Change]:
    live = Offer.objects.filter(
        channel="live",
        item__in=[member.revision.item_id for member in members],
        state__in=Offer.ACTIVE,
    )
    offers = by_item(with_revisions(live).order_by("-api", "-id"))
    return [Change(member=member, offers=_taken(offers[member.revision.item_id])) for member in members]


def _taken(offers: list[Offer]) -> list[Offer]:
    newest_full = {offer.api: offer for offer in reversed(offers) if offer.state == Offer.State.FULL}
    return [offer for offer in offers if offer.state in Offer.OPEN or offer is newest_full[offer.api]]


def fingerprint(release: Release, changes: Sequence[Change], plan: Plan) -> str:
    packs = [
        [c.revision.hash, c.member.required, [offer.revision.hash for offer in c.offers]] for c in changes
    ]
    return sha256(json.dumps([release.id, release.round, str(release.starts), str(plan), packs]).encode())


def obstacles(changes: Sequence[Change]) -> list[Finding]:
    """The conditions for live. They are checked when it is asked for, and again when it is approved."""
    if findings := killed_findings([change.revision.hash for change in changes]):
        return findings
    members = [change.member for change in changes if not change.is_already_live]
    if not members:
        hint = "There is nothing to approve. Publish a changed document to test first."
        return [
            Finding(rule="already-live", found="Every one of these packs is live for everyone", hint=hint)
        ]
    packs = [member.revision for member in members]
    return _untested(packs) + _disowned(packs) + _loose_dependencies(packs) or budget_findings(members)


def offers_on_test(packs: Sequence[Revision]) -> dict[int, Offer]:
    """Each revision's newest standing offer on test, by the revision's id."""
    offers = Offer.objects.filter(channel="test", revision__in=packs, state=Offer.State.FULL).order_by("id")
    return {offer.revision_id: offer for offer in offers}


def _untested(packs: Sequence[Revision]) -> list[Finding]:
    tested = offers_on_test(packs)
    return [
        Finding(
            rule="not-on-test",
            found=f"{pack} is not offered on test",
            hint="Its author must first run `studio publish --channel test` on its document.",
        )
        if pack.passed
        else gate_finding(pack)
        for pack in packs
        if pack.id not in tested
    ]


def _disowned(packs: Sequence[Revision]) -> list[Finding]:
    """A key is revoked when it may have been stolen, so what it signed may be a thief's."""
    signed = Revision.objects.filter(id__in=[pack.id for pack in packs], key__revoked__isnull=False)
    return [
        Finding(
            rule="key-revoked",
            found=f"{pack} was signed with a key that has since been revoked",
            hint="If it is their work, its author publishes it again with their new key.",
        )
        for pack in signed.select_related("item").defer("report", "evidence")
    ]


def _loose_dependencies(packs: Sequence[Revision]) -> list[Finding]:
    fully_live = Offer.objects.filter(channel="live", state=Offer.State.FULL).values("revision")
    pins = Revision.deps.through.objects.filter(from_revision__in=packs).exclude(
        Q(to_revision__in=packs) | Q(to_revision__in=fully_live)
    )
    return [
        Finding(
            rule="dependency-not-live",
            found=f"{pin.from_revision} pins {pin.to_revision}, which is not live for everyone",
            allowed="a dependency that is fully live, or in the same release",
            hint="Ask for both in one `studio request-live`, wait until the dependency has reached everyone, "
            "or move the pin with `studio pin --update`.",
        )
        for pin in pins.select_related("from_revision__item", "to_revision__item").order_by("id")
    ]
