"""The packs of a release as its page shows them: each beside every revision that a reviewer should weigh."""

from collections.abc import Sequence
from dataclasses import dataclass

from dashboard.inspection import Comparison, Inspection, inspect_revisions
from dashboard.overlaps import find_overlapping_offers
from dashboard.pack_summary import PackSummary, summarise_pack
from packs.engine.profile import Profile
from packs.review.diff import Diff
from packs.wire.offers import BUCKETS
from registry.access.profiles import current_profile
from registry.models import Offer, Release, Revision
from registry.releases.earlier_decisions import Refused, find_refused_predecessors
from registry.releases.replacement import offer_is_replaced
from registry.releases.review import APPROVABLE, Change


@dataclass(frozen=True, slots=True, kw_only=True)
class ReleasePack:
    """One pack of a release. Its inspection compares it with what phones outside any rollout have."""

    change: Change
    inspection: Inspection
    # The release's newest offer of it, with the extra attribute `replaced`.
    offer: Offer | None
    was_pulled_back: bool
    # The rollout of the same item that it would end, and the differences from that rollout's pack.
    rollout: Offer | None
    since_rollout: PackSummary | None
    # The limited offer of the same item that it would lie over, and the differences from that offer's pack.
    covered: Offer | None
    since_covered: PackSummary | None
    # An earlier revision that was refused, and the differences from it.
    refused: Refused | None
    since_refused: PackSummary | None

    @property
    def diff(self) -> Diff | None:
        """Return the differences from the revision that it replaces, or None if it is new or cannot be described."""
        if self.inspection.summary is None:
            return None
        return self.inspection.summary.diff

    @property
    def share_outside_rollout(self) -> int:
        """Return the share of phones that `rollout` has not reached."""
        if self.rollout is None:
            return BUCKETS
        return BUCKETS - self.rollout.share


def inspect_release_packs(release: Release, changes: Sequence[Change]) -> list[ReleasePack]:
    """Return what the page shows of each of these changes, in a number of queries that does not grow with them."""
    revisions = [change.revision for change in changes]
    comparisons = [Comparison(change.revision, _find_replaced(release, change)) for change in changes]
    offers = release.offers.annotate(replaced=offer_is_replaced()).order_by("id")
    offer_by_revision = {offer.revision_id: offer for offer in offers}
    withdrawn = Offer.objects.filter(channel="live", state=Offer.State.WITHDRAWN, revision__in=revisions)
    withdrawn_ids = set(withdrawn.values_list("revision", flat=True))
    refused_by_revision = {}
    if release.state in APPROVABLE:
        refused_by_revision = find_refused_predecessors(revisions)
    profile = current_profile()

    packs = []
    for change, inspection in zip(changes, inspect_revisions(comparisons), strict=True):
        revision = change.revision
        rollout = _find_rollout(release, change)
        covered = _find_covered(release, change)
        refused = _unless_settled(refused_by_revision.get(revision.id), change)
        pack = ReleasePack(
            change=change,
            inspection=inspection,
            offer=offer_by_revision.get(revision.id),
            was_pulled_back=revision.id in withdrawn_ids,
            rollout=rollout,
            since_rollout=_compare(revision, rollout, profile),
            covered=covered,
            since_covered=_compare(revision, covered, profile),
            refused=refused,
            since_refused=_compare(revision, refused, profile),
        )
        packs.append(pack)
    return packs


def _find_replaced(release: Release, change: Change) -> Revision | None:
    """Return the revision that this change replaces on the phones that are in no rollout, or None."""
    if release.state in APPROVABLE:
        if change.outside_rollout:
            return change.outside_rollout.revision
        return None
    for offer in change.offers:
        if offer.state not in Offer.STANDING:
            continue
        if offer.revision.number < change.revision.number and offer.revision.api <= change.revision.api:
            return offer.revision
    return None


def _find_rollout(release: Release, change: Change) -> Offer | None:
    """Return the rollout whose phones would move to this pack for good if the release were approved, or None."""
    if release.limited:
        return None
    if release.state in APPROVABLE and change.replaces != change.outside_rollout:
        return change.replaces
    return None


def _find_covered(release: Release, change: Change) -> Offer | None:
    """Return the newest limited offer that a limited release would lie over. One for the same audience comes first."""
    if not release.limited or release.state not in APPROVABLE:
        return None
    offers = find_overlapping_offers(release, change)
    for_same_audience = [offer for offer in offers if offer.audience == release.audience]
    return next(iter(for_same_audience + offers), None)


def _unless_settled(refused: Refused | None, change: Change) -> Refused | None:
    """Return the refusal, or None if that revision or a later one has been approved since and is on live."""
    if refused is None:
        return None
    for offer in change.offers:
        if offer.revision.number >= refused.revision.number and offer.created > refused.event.at:
            return None
    return refused


def _compare(revision: Revision, other: Offer | Refused | None, profile: Profile) -> PackSummary | None:
    """Describe how a revision differs from the revision of an offer or a refusal, if there is one."""
    if other is None:
        return None
    return summarise_pack(revision.hash, other.revision.hash, profile)
