"""Checks that a pack on live pins only what its own phones may have, for as long as they may have it.

A pin is met by a pack in the same release, or by a full live offer whose limits cover the dependent's. An ordinary
offer covers all limits. So no end ever comes before the end of a pack that depends on it.
"""

from collections import defaultdict
from collections.abc import Sequence

from packs.base.findings import Finding
from registry.models import Offer, Release, Revision
from registry.releases.limits import Limits, format_time
from registry.releases.offers import with_revisions


def dependency_findings(packs: Sequence[Revision], limits: Limits) -> list[Finding]:
    """Return a finding for each pin that is not met if these packs are live as one release with these limits."""
    pins = Revision.deps.through.objects.filter(from_revision__in=packs).exclude(to_revision__in=packs)
    full_offers = Offer.objects.filter(channel="live", state=Offer.State.FULL)
    pins = pins.exclude(to_revision__in=full_offers.filter(limited=False).values("revision"))
    limits_by_pinned_id = defaultdict(list)
    for offer in full_offers.filter(revision__in=pins.values("to_revision")).order_by("id"):
        limits_by_pinned_id[offer.revision_id].append(Limits.of(offer))

    findings = []
    for pin in pins.select_related("from_revision__item", "to_revision__item").order_by("id"):
        pinned_limits = limits_by_pinned_id[pin.to_revision_id]
        if not pinned_limits:
            findings.append(_not_live_finding(pin.from_revision, pin.to_revision))
        elif not any(each.covers(limits) for each in pinned_limits):
            findings.append(_limited_finding(pin.from_revision, limits, pin.to_revision, pinned_limits[-1]))
    return findings


def find_stranded(release: Release) -> list[Offer]:
    """Return the live offers of other releases that would be left with an unmet pin if this release ended now."""
    ending_ids = set(release.offers.filter(state__in=Offer.ACTIVE).values_list("revision", flat=True))
    other_offers = Offer.objects.filter(channel="live", state__in=Offer.ACTIVE).exclude(release=release)
    pins = Revision.deps.through.objects.filter(
        to_revision__in=ending_ids, from_revision__in=other_offers.values("revision")
    )
    pinned_ids_by_dependent = defaultdict(list)
    for dependent_id, pinned_id in pins.values_list("from_revision", "to_revision"):
        pinned_ids_by_dependent[dependent_id].append(pinned_id)
    offers_by_pinned_id = defaultdict(list)
    for offer in other_offers.filter(revision__in=ending_ids):
        offers_by_pinned_id[offer.revision_id].append(offer)

    stranded = []
    for dependent in with_revisions(other_offers.filter(revision__in=pinned_ids_by_dependent)).order_by("id"):
        for pinned_id in pinned_ids_by_dependent[dependent.revision_id]:
            if not any(meets_pin(offer, dependent) for offer in offers_by_pinned_id[pinned_id]):
                stranded.append(dependent)
                break
    return stranded


def meets_pin(pinned: Offer, dependent: Offer) -> bool:
    """Return whether a live offer of a pinned pack lets a live offer that pins that pack go on."""
    if pinned.release_id == dependent.release_id:
        return True
    if pinned.state != Offer.State.FULL:
        return False
    return not pinned.limited or Limits.of(pinned).covers(Limits.of(dependent))


def _not_live_finding(dependent: Revision, pinned: Revision) -> Finding:
    return Finding(
        rule="dependency-not-live",
        found=f"{dependent} pins {pinned}, which is not live for everyone",
        allowed="a dependency that is fully live, or in the same release",
        hint="Ask for both in one `studio request-live`, wait until the dependency has reached everyone, "
        "or move the pin with `studio pin --update`.",
    )


def _limited_finding(dependent: Revision, limits: Limits, pinned: Revision, pinned_limits: Limits) -> Finding:
    """Return the finding that a pinned pack ends too early, or is for too few phones."""
    if pinned_limits.until and not pinned_limits.outlasts(limits):
        return Finding(
            rule="dependent-stranded",
            found=f"{dependent} pins {pinned}, whose end on {format_time(pinned_limits.until)} would strand it",
            allowed="an end no later than the dependency's",
            hint="Ask for both in one `studio request-live`, end this one no later, "
            "or have an approver extend the dependency's release first.",
        )
    return Finding(
        rule="dependency-not-live",
        found=f"{dependent} pins {pinned}, which is live only for {pinned_limits.audience.describe()}",
        allowed="an audience within the dependency's",
        hint="Ask for both in one `studio request-live`, or give this one the same audience.",
    )
