"""Starts, holds, resumes and ends rollouts. `widening.py` says when a rollout widens."""

import secrets
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from packs.wire.offers import BUCKETS
from registry.audit import record_event, with_reason
from registry.locks import release_lock
from registry.models import Channel, Offer, Release, Step, Uptime
from registry.policy import Action, Principal, require
from registry.releases.guards import clean_text, refuse_frozen, reload_in_state
from registry.releases.plans import Plan, format_share
from registry.releases.publish_requests import request_live_update
from registry.webhooks import notify, notify_once_published


def hold(principal: Principal, release: Release, reason: str = "") -> Release:
    """Hold a rollout, which stops its stage's clock. Phones that have the release keep it, and no others take it."""
    require(principal, Action.HOLD)
    with release_lock():
        release = reload_in_state(release, "hold", Release.State.ROLLING)
        apply_hold(principal, release, clean_text(reason, "reason"))
    return release


def resume(principal: Principal, release: Release) -> Release:
    """Resume a held rollout. Its clock goes on from where it stopped, and earlier failures no longer count."""
    require(principal, Action.RESUME)
    with release_lock():
        refuse_frozen()
        release = reload_in_state(release, "resume", Release.State.HELD)
        release.resumes += 1
        release.reports_overruled = False
        _apply_resume(release)
        record_event(principal, "resumed", f"resumed “{release}”", channel="live", release=release.id)
    return release


def overrule_reports(principal: Principal, release: Release, reason: str) -> Release:
    """Resume a held rollout, and let no load report hold it again. The reason goes into the audit log.

    This is for false reports, which would hold it again after every resume. It lasts until the next resume.
    """
    require(principal, Action.RESUME)
    reason = clean_text(reason, "reason", required=True)
    with release_lock():
        refuse_frozen()
        release = reload_in_state(release, "overrule the reports on", Release.State.HELD)
        held_because = release.reason
        release.reports_overruled = True
        _apply_resume(release)
        summary = with_reason(f"overruled the load reports on “{release}”", reason)
        event = record_event(
            principal, "overruled", summary, channel="live", release=release.id, held_because=held_because
        )
        notify(event)
    return release


def apply_start(principal: Principal, release: Release) -> None:
    """Start a scheduled release at the first stage of its plan, and supersede the offers that it fixes."""
    scheduled = release.offers.filter(state=Offer.State.SCHEDULED)
    offers = list(scheduled)
    inherited_salt = None
    if not release.limited:
        inherited_salt = _supersede_earlier_offers(principal, release, offers)
    # The salt decides which phones are first. A fix takes the salt of the rollout that it supersedes. A release
    # that is approved again after a pull-back keeps its own, and so returns first to the phones that had it.
    if inherited_salt:
        release.salt = inherited_salt
    elif not release.salt:
        release.salt = first_salt(release)
    release.resumes += 1
    release.reports_overruled = False
    release.reported_failing = None
    scheduled.update(state=Offer.State.ROLLING, preload_start=None)
    first_stage = Plan.from_json(release.plan).stages[0]
    apply_share(release, first_stage.share)
    Offer.objects.filter(id__in=[offer.id for offer in offers]).update(since=release.since)
    summary = f"started “{release}” at {format_share(release.share)}"
    event = record_event(
        principal, "started", summary, channel="live", release=release.id, share=release.share
    )
    notify_once_published(event, release, release.offers.filter(state__in=Offer.STANDING))


def first_salt(release: Release) -> str:
    """Return the salt for a release that has none yet. It is random, except for the fix of a limited release.

    Such a fix has the same item, audience and end. It takes that release's salt, so an experiment keeps its phones.
    """
    if release.limited:
        same_limits = Offer.objects.filter(
            channel="live",
            state__in=Offer.ACTIVE,
            item__in=release.offers.values("item"),
            audience=release.audience,
            until=release.until,
        )
        salts = same_limits.exclude(release__salt="").order_by("id").values_list("release__salt", flat=True)
        newest_salt: str | None = salts.last()
        if newest_salt:
            return newest_salt
    return secrets.token_hex(8)


def apply_share(release: Release, share: int) -> None:
    """Give the release and its offers a new share. The stage's clock stays at zero until that is published."""
    offers = release.offers.filter(state__in=Offer.STANDING)
    release.since = request_live_update(offers)
    if share == BUCKETS:
        release.state = Release.State.FULL
    else:
        release.state = Release.State.ROLLING
    release.share = share
    release.counted = timedelta(0)
    release.counting = None
    release.save()
    offers.update(share=share, state=release.state)
    Step.objects.create(release=release, share=share, since=release.since)


def apply_hold(principal: Principal, release: Release, reason: str) -> None:
    """Stop the release's clock, mark it and its offers as held, and tell the webhook."""
    release.counted = release.time_in_stage()
    release.counting = None
    release.state = Release.State.HELD
    release.reason = reason
    release.save()
    release.offers.filter(state=Offer.State.ROLLING).update(state=Offer.State.HELD)
    request_live_update(release.offers.filter(state__in=Offer.ROLLOUT))
    summary = with_reason(f"held “{release}” at {format_share(release.share)}", reason)
    event = record_event(principal, "held", summary, channel="live", release=release.id)
    notify(event)


def end_empty_releases(release_ids: set[int], state: Release.State, reason: str) -> list[Release]:
    """Put those of the releases that have no active offer left into `state`, and return them.

    A release goes on with whatever offers it has left, and ends with the last one.
    """
    active_offers = Offer.objects.filter(release__in=release_ids, state__in=Offer.ACTIVE)
    active_releases = Release.objects.filter(id__in=release_ids, state__in=Release.ACTIVE)
    empty_releases = list(active_releases.exclude(id__in=active_offers.values("release")))
    empty_ids = [release.id for release in empty_releases]
    active_releases.filter(id__in=empty_ids).update(state=state, reason=reason, counting=None)
    return empty_releases


def _apply_resume(release: Release) -> None:
    """Mark a held release and its offers as rolling out. Its clock starts if its stage is published."""
    release.state = Release.State.ROLLING
    release.reason = ""
    release.counting = None
    is_stage_published = Channel.named("live").published >= release.since
    if is_stage_published:
        release.counting = timezone.now()
        release.uptime_at_start = Uptime.read()
    release.save()
    release.offers.filter(state=Offer.State.HELD).update(state=Offer.State.ROLLING)
    request_live_update(release.offers.filter(state__in=Offer.ROLLOUT))


def _supersede_earlier_offers(principal: Principal, fix: Release, fix_offers: list[Offer]) -> str | None:
    """End the open offers that the fix replaces. Return the salt of the newest rollout among them, or None."""
    earlier_offers = _find_earlier_offers(fix_offers)
    open_offers = [offer for offer in earlier_offers if offer.state in Offer.OPEN]
    # An offer that an unfinished fix had superseded is moved to this fix too, so its release waits for this one.
    Offer.objects.filter(id__in=[offer.id for offer in earlier_offers]).update(superseded_by=fix)
    Offer.objects.filter(id__in=[offer.id for offer in open_offers]).update(state=Offer.State.SUPERSEDED)

    releases = {offer.release.id: offer.release for offer in open_offers if offer.release}
    ended = end_empty_releases(set(releases), Release.State.SUPERSEDED, f"“{fix}” took its place.")
    for release in releases.values():
        if release in ended:
            summary = f"superseded “{release}” with “{fix}”"
        else:
            summary = f"superseded part of “{release}” with “{fix}”"
        record_event(principal, "superseded", summary, channel="live", release=release.id, by=fix.id)

    # These objects still have the states from before the update above.
    for offer in reversed(open_offers):
        if offer.release and offer.state in Offer.ROLLOUT:
            return offer.release.salt
    return None


def _find_earlier_offers(fix_offers: list[Offer]) -> list[Offer]:
    """Return the ordinary live offers for the same items and apis that were approved before the fix, oldest first.

    Only those are returned that are open, or were superseded by another fix that is still rolling out. An offer
    that was approved after the fix and is scheduled for later stays, because its approver saw the fix.
    """
    items_and_apis = {(offer.item_id, offer.api) for offer in fix_offers}
    is_open = Q(state__in=Offer.OPEN)
    has_unfinished_fix = Q(superseded_by__state__in=Release.ROLLOUT)
    candidates = Offer.objects.filter(
        is_open | has_unfinished_fix,
        channel="live",
        limited=False,
        item__in=[offer.item_id for offer in fix_offers],
        id__lt=min(offer.id for offer in fix_offers),
    )
    candidates = candidates.select_related("release").order_by("id")
    return [offer for offer in candidates if (offer.item_id, offer.api) in items_and_apis]
