"""Rolls a channel's list back: undoes all that the channel has released or widened since a list version.

This is a pull-back in bulk. It never adds or widens an offer, so a pack that was pulled back, superseded or
killed since that version stays gone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from packs.base.findings import Finding
from registry.audit import record_event, with_reason
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import ListVersion, Offer, Release, Step
from registry.policy import Action, Principal, require
from registry.releases.cascade import Loss, apply_withdrawals, find_losses
from registry.releases.guards import clean_text
from registry.releases.offers import with_revisions
from registry.releases.rollouts import apply_hold, apply_share
from registry.webhooks import notify


@dataclass(frozen=True, slots=True, kw_only=True)
class Narrowing:
    """A rollout that has widened since the list version. It returns to `share`, and is held there."""

    release: Release
    share: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Rollback:
    """Everything that one list rollback changes."""

    losses: Sequence[Loss]
    narrowings: Sequence[Narrowing]


def roll_back(principal: Principal, to: ListVersion, reason: str = "") -> Rollback:
    """Withdraw what was released after the list version `to`, and narrow and hold what was widened after it."""
    require(principal, Action.ROLL_BACK)
    reason = clean_text(reason, "reason")
    with release_lock():
        rollback = preview_rollback(to)
        cause = with_reason(f"the list was rolled back to version {to.version}", reason)
        apply_withdrawals(principal, rollback.losses, reason=cause)
        for narrowing in rollback.narrowings:
            apply_share(narrowing.release, narrowing.share)
            apply_hold(principal, narrowing.release, cause)
        summary = with_reason(f"rolled the {to.channel} list back to version {to.version}", reason)
        event = record_event(principal, "rolled-back", summary, channel=to.channel, version=to.version)
        notify(event)
    return rollback


def preview_rollback(to: ListVersion) -> Rollback:
    """Return what `roll_back` would change. Raises `Conflict` if it would change nothing."""
    offers = Offer.objects.filter(channel=to.channel, state__in=Offer.STANDING)
    released_since = offers.filter(since__gt=to.wanted)
    narrowing_by_offer = _find_widened_offers(offers.filter(since__lte=to.wanted), to)
    losses = find_losses(released_since, narrowed=narrowing_by_offer.keys())

    withdrawn_ids = {loss.offer.id for loss in losses}
    narrowings = set()
    for offer, narrowing in narrowing_by_offer.items():
        if offer.id not in withdrawn_ids:
            narrowings.add(narrowing)
    if not losses and not narrowings:
        found = f"Nothing that stands on {to.channel} was released or widened after list version {to.version}"
        hint = "Choose an earlier version. A rollback brings nothing back: to do that, release it again."
        raise Conflict(Finding(rule="nothing-to-roll-back", found=found, hint=hint))
    return Rollback(losses=losses, narrowings=sorted(narrowings, key=lambda narrowing: narrowing.release.id))


def _find_widened_offers(offers: QuerySet[Offer], version: ListVersion) -> dict[Offer, Narrowing]:
    """Return the offers that reach more phones than they did in this list version, each with its narrowing."""
    releases_with_later_steps = Step.objects.filter(since__gt=version.wanted).values("release")
    candidates = list(with_revisions(offers.filter(release__in=releases_with_later_steps)))
    release_ids = {offer.release_id for offer in candidates}
    earlier_steps = Step.objects.filter(release__in=release_ids, since__lte=version.wanted)
    # The last of a release's steps overwrites the others, and gives the share that it had in that version.
    earlier_shares = dict(earlier_steps.order_by("since").values_list("release", "share"))

    widened = {}
    for offer in candidates:
        if offer.release and offer.share > earlier_shares[offer.release.id]:
            widened[offer] = Narrowing(release=offer.release, share=earlier_shares[offer.release.id])
    return widened
