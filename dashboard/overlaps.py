"""Finds the limited releases that share an item with a release, so that its page can say which one phones get."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from registry.models import Offer, Release, Revision
from registry.releases.plans import Plan
from registry.releases.review import APPROVABLE, Change


@dataclass(frozen=True, slots=True, kw_only=True)
class Overlap:
    """Another release, which is limited and has not ended, and its packs of the same items."""

    release: Release
    revisions: Sequence[Revision]
    # The largest share of its audience that it will reach.
    final_share: int
    # Whether a phone that both reach plays the other release.
    wins: bool


def find_overlaps(release: Release, changes: Sequence[Change]) -> list[Overlap]:
    """Return the limited releases that offer other revisions of these items at the same time, newest first."""
    revisions_by_release = defaultdict(list)
    for change in changes:
        for offer in find_overlapping_offers(release, change):
            assert offer.release
            revisions_by_release[offer.release].append(offer.revision)
    overlaps = []
    for other, revisions in revisions_by_release.items():
        final_share = Plan.from_json(other.plan).final_share
        wins = not release.limited or _was_approved_later(other, release)
        overlaps.append(Overlap(release=other, revisions=revisions, final_share=final_share, wins=wins))
    overlaps.sort(key=lambda overlap: overlap.release.approved or overlap.release.requested, reverse=True)
    return overlaps


def find_overlapping_offers(release: Release, change: Change) -> list[Offer]:
    """Return other releases' limited offers of another revision of the item at the same time, newest first."""
    offers = []
    for offer in change.limited_offers:
        assert offer.release
        is_another = offer.release != release and offer.revision != change.revision
        if is_another and release.is_at_same_time_as(offer.release):
            offers.append(offer)
    return offers


def _was_approved_later(other: Release, release: Release) -> bool:
    """Return whether the other release is the newer. One that still waits for approval will be the newest."""
    if release.state in APPROVABLE:
        return False
    # Offers' ids rise in the order of approval, whatever the clock did.
    newest_offer = Offer.objects.filter(release__in=[release, other]).latest("id")
    return newest_offer.release == other
