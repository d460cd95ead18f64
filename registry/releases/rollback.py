"""List rollback: a pull-back in bulk, of all that a channel has released or widened since a list version.

It never adds or widens an offer, so what was pulled back, superseded or killed since then stays gone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from packs.base.findings import Finding
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import ListVersion, Offer, Release, Step
from registry.policy import Action, Principal, require
from registry.releases.cascade import Loss, losses, withdraw
from registry.releases.guards import plain_text
from registry.releases.offers import with_revisions
from registry.releases.rollouts import pause, set_share
from registry.webhooks import notify


@dataclass(frozen=True, slots=True, kw_only=True)
class Narrowing:
    """A rollout that has widened since. It returns to the share that it had, and is held there."""

    release: Release
    share: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Rollback:
    losses: Sequence[Loss]
    narrowings: Sequence[Narrowing]


def roll_back(principal: Principal, to: ListVersion, reason: str = "") -> Rollback:
    require(principal, Action.ROLL_BACK)
    reason = plain_text(reason, "reason")
    with release_lock():
        rollback = preview_rollback(to)
        summary = f"rolled the {to.channel} list back to version {to.version}" + (
            f": {reason}" if reason else ""
        )
        cause = reason or f"the list was rolled back to version {to.version}"
        withdraw(principal, rollback.losses, action="withdrawn", reason=cause)
        for narrowing in rollback.narrowings:
            set_share(narrowing.release, narrowing.share)
            pause(principal, narrowing.release, cause)
        notify(record(principal, "rolled-back", summary, channel=to.channel, version=to.version))
    return rollback


def preview_rollback(to: ListVersion) -> Rollback:
    offers = Offer.objects.filter(channel=to.channel, state__in=Offer.STANDING)
    widened = Step.objects.filter(since__gt=to.wanted).values("release")
    older = list(with_revisions(offers.filter(since__lte=to.wanted, release__in=widened)))
    steps = Step.objects.filter(release__in={offer.release_id for offer in older}, since__lte=to.wanted)
    shares = dict(steps.order_by("since").values_list("release", "share"))
    narrowed = [offer for offer in older if offer.release_id and offer.share > shares[offer.release_id]]

    going = losses(offers.filter(since__gt=to.wanted), narrowed=narrowed)
    gone = {loss.offer.id for loss in going}
    releases = {offer.release for offer in narrowed if offer.release and offer.id not in gone}
    if not going and not releases:
        found = f"Nothing that stands on {to.channel} was released or widened after list version {to.version}"
        hint = "Choose an earlier version. A rollback brings nothing back: to do that, release it again."
        raise Conflict(Finding(rule="nothing-to-roll-back", found=found, hint=hint))
    narrowings = [Narrowing(release=r, share=shares[r.id]) for r in sorted(releases, key=lambda r: r.id)]
    return Rollback(losses=going, narrowings=narrowings)
