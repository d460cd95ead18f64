"""A release's way from its start to everyone: what people do to it, and what the timer does."""

import secrets
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from packs.base.findings import Finding, Refusal
from packs.wire.offers import BUCKETS
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Channel, Offer, Release, Step
from registry.policy import Action, Principal, require
from registry.releases.guards import plain_text, refuse_frozen, reread
from registry.releases.plans import Plan, percent
from registry.releases.publish_requests import change_list, change_offers
from registry.webhooks import notify


def widen(principal: Principal, release: Release, share: int = BUCKETS) -> Release:
    """To `share` of 10,000. The stage's time starts again, and the plan goes on from there."""
    require(principal, Action.WIDEN)
    if not 0 < share <= BUCKETS:
        allowed = "more than 0%, and at most 100%"
        raise Refusal(
            Finding(
                rule="bad-share",
                found=f"A rollout cannot reach {percent(share)} of phones",
                allowed=allowed,
                hint=f"Choose {allowed}.",
            )
        )
    with release_lock():
        refuse_frozen()
        release = reread(release, "widen", Release.State.ROLLING)
        if share <= release.share:
            found = f"“{release}” already reaches {percent(release.share)} of phones"
            hint = "Choose a larger share. To reach fewer phones, pull it back or roll the list back."
            raise Conflict(Finding(rule="not-wider", found=found, hint=hint))
        advance(principal, release, share)
    return release


def hold(principal: Principal, release: Release, reason: str = "") -> Release:
    """Stop the clock. The phones that have the release keep it."""
    require(principal, Action.HOLD)
    with release_lock():
        release = reread(release, "hold", Release.State.ROLLING)
        pause(principal, release, plain_text(reason, "reason"))
    return release


def resume(principal: Principal, release: Release) -> Release:
    """The clock goes on from where it stopped, and the failures reported so far no longer count."""
    require(principal, Action.RESUME)
    with release_lock():
        refuse_frozen()
        release = reread(release, "resume", Release.State.HELD)
        release.state, release.reason = Release.State.ROLLING, ""
        release.resumes += 1
        release.counting = timezone.now() if Channel.named("live").published >= release.since else None
        release.save()
        release.offers.filter(state=Offer.State.HELD).update(state=Offer.State.ROLLING)
        record(principal, "resumed", f"resumed “{release}”", channel="live", release=release.id)
    return release


# What follows are steps that rules share. Their callers hold the lock, and have checked the principal.


def start(principal: Principal, release: Release) -> None:
    offers = release.offers.filter(state=Offer.State.SCHEDULED)
    # Approved again after a pull-back, it keeps its salt, and so returns first to the phones that had it.
    release.salt = _supersede(principal, release, list(offers)) or release.salt or secrets.token_hex(8)
    release.resumes += 1
    ids = list(offers.values_list("id", flat=True))
    offers.update(state=Offer.State.ROLLING)
    set_share(release, Plan.from_json(release.plan).stages[0].share)
    Offer.objects.filter(id__in=ids).update(since=release.since)
    summary = f"started “{release}” at {percent(release.share)}"
    record(principal, "started", summary, channel="live", release=release.id, share=release.share)


def advance(principal: Principal, release: Release, share: int) -> None:
    set_share(release, share)
    summary = f"widened “{release}” to {percent(share)}"
    record(principal, "widened", summary, channel="live", release=release.id, share=share)


def set_share(release: Release, share: int) -> None:
    """Begin a stage. Its clock waits for the publisher."""
    offers = release.offers.filter(state__in=Offer.STANDING)
    release.since = change_offers("live", list(offers.values_list("item", flat=True)))
    release.state = Release.State.FULL if share == BUCKETS else Release.State.ROLLING
    release.share, release.counted, release.counting = share, timedelta(0), None
    release.save()
    offers.update(share=share, state=release.state)
    Step.objects.create(release=release, share=share, since=release.since)


def pause(principal: Principal, release: Release, reason: str) -> None:
    release.counted, release.counting = time_counted(release), None
    release.state, release.reason = Release.State.HELD, reason
    release.save()
    release.offers.filter(state=Offer.State.ROLLING).update(state=Offer.State.HELD)
    # The list stays as it is, but a new head keeps a backup from before the hold from passing as current.
    change_list("live", ())
    summary = f"held “{release}” at {percent(release.share)}" + (f": {reason}" if reason else "")
    notify(record(principal, "held", summary, channel="live", release=release.id))


def time_counted(release: Release) -> timedelta:
    counted: timedelta = release.counted
    return counted + (timezone.now() - release.counting) if release.counting else counted


def end_if_empty(release_ids: set[int], state: Release.State, reason: str) -> list[Release]:
    """A release goes on with whatever offers it has left, and ends with the last."""
    going_on = Offer.objects.filter(release__in=release_ids, state__in=Offer.ACTIVE)
    releases = Release.objects.filter(id__in=release_ids, state__in=Release.ACTIVE)
    ended = list(releases.exclude(id__in=going_on.values("release")))
    releases.filter(id__in=[release.id for release in ended]).update(
        state=state, reason=reason, counting=None
    )
    return ended


def _supersede(principal: Principal, release: Release, offers: list[Offer]) -> str | None:
    """End the open offers that were approved before these and make way for them. Returns the salt to keep.

    One approved later, and scheduled for later, stays: its approver saw this release.
    """
    places = {(offer.item_id, offer.api) for offer in offers}
    unfinished_fix = Q(superseded_by__state__in=Release.ROLLOUT)
    candidates = Offer.objects.filter(
        Q(state__in=Offer.OPEN) | unfinished_fix,
        channel="live",
        item__in=[item for item, _ in places],
        id__lt=min(offer.id for offer in offers),
    )
    earlier = [o for o in candidates.select_related("release").order_by("id") if (o.item_id, o.api) in places]
    opened = [offer for offer in earlier if offer.state in Offer.OPEN]
    # Those that an unfinished fix had superseded now wait for this release in its place.
    Offer.objects.filter(id__in=[offer.id for offer in earlier]).update(superseded_by=release)
    Offer.objects.filter(id__in=[offer.id for offer in opened]).update(state=Offer.State.SUPERSEDED)
    releases = {offer.release for offer in opened if offer.release}
    ended = end_if_empty(
        {other.id for other in releases}, Release.State.SUPERSEDED, f"“{release}” took its place."
    )
    for other in releases:
        summary = f"superseded {'' if other in ended else 'part of '}“{other}” with “{release}”"
        record(principal, "superseded", summary, channel="live", release=other.id, by=release.id)
    return next((o.release.salt for o in reversed(opened) if o.release and o.state in Offer.ROLLOUT), None)
